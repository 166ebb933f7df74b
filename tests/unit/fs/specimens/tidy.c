/* Uses the fake file system and power cuts, rightly and wrongly, and prints each block that they
 * keep. A lock that they keep hangs it. */
#include <vfake/check/lock.h>
#include <vfake/fakes/power.h>
#include <vfake/test.h>

#include <pthread.h>
#include <setjmp.h>

#include "support/meter.h"

static bool stdio_is_out_of_memory;

FILE *__real_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions);
FILE *__wrap_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions);
FILE *__wrap_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    return stdio_is_out_of_memory ? NULL : __real_fopencookie(cookie, mode, functions);
}

static vf_fake_fs *fake;
static vf_fs fs;

static void *take_the_lock(void *unused) {
    vf_fakes_lock();
    vf_fakes_unlock();
    return unused;
}

/* If this thread has kept the lock, the other never ends, and the test times out. */
static void check_for_locks(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, take_the_lock, NULL) == 0) pthread_join(thread, NULL);
}

static void change_files(vf_fs files) {
    vf_file file;
    vf_fs_mkdir(files, "d");
    vf_fs_symlink(files, "f", "d/l");
    vf_fs_write_file(files, "d/f", "text", 4);
    vf_fs_open(files, "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file);
    for (int64_t at = 2; at < 1000000; at *= 60) vf_file_pwrite(file, "xy", 2, at);
    vf_file_sync(file);
    vf_file_seek(file, 1, VF_SEEK_SET);
    vf_file_truncate(file, 1);
    vf_file_dispose(file);
    VF_ASSERT_DISPOSED(file);
    vf_fs_rename(files, "d/f", "f");
}

static void use_files(void) {
    change_files(fs);
    vf_fake_fs_set_quota(fake, vf_fake_fs_used(fake));
    vf_fake_fs_tree(fake);
    VF_ASSERT_FILE(fs, "f", "text");
    fclose(vf_fake_fs_fopen(fake, "f", "r"));
    stdio_is_out_of_memory = true;
    if (vf_fake_fs_fopen(fake, "f", "r")) puts("untidy: a stream from nowhere");
    stdio_is_out_of_memory = false;
    if (vf_fs_dispose(fs) != VF_OK) puts("untidy: a file is still open");
    VF_ASSERT_DISPOSED(fs);
}

static void remove_what_was_made(void) {
    vf_fake_fs_put(fake, "d/f", "text");
    const long before = meter.blocks;
    for (int i = 0; i < 10; i++) {
        const char path[] = {(char)('0' + i), '\0'};
        vf_fs_write_file(fs, path, "x", 1);
        vf_fs_unlink(fs, path);
    }
    if (meter.blocks != before) puts("untidy: removed files take memory");
}

static void watch_again_and_again(void) {
    long before = 0;
    for (int i = 0; i < 10; i++) {
        vf_fs_write_file(fs, "new", "x", 1);
        vf_fs_rename(fs, "new", "f");
        vf_power_watch(fake);
        if (i == 1) before = meter.blocks;
    }
    if (meter.blocks != before) puts("untidy: old watches take memory");
}

static void compare_wrongly(void) {
    vf_fake_fs_put(fake, "f", "text");
    VF_ASSERT_FILE(fs, "f", "other");
}

static void miss_a_file(void) { VF_ASSERT_EXISTS(fs, "f"); }

static void cut_the_power(void) {
    vf_power_watch(fake);
    vf_fake_fs_put(fake, "f", "old");
    vf_power_watch(fake);
    change_files(fs);
    vf_power_acknowledge(fake);
    VF_POWER_CUTS(cut, fake, .limit = 30) {
        check_for_locks();
        vf_file file;
        change_files(cut->fs);
        if (!cut->acknowledged) continue;
        vf_fs_open(cut->fs, "f", VF_OPEN_READ, &file);
        vf_fake_fs_fopen(cut->fake, "f", "r");
    }
}

static void ignore_change(const vf_fs_change *change, void *context) {
    (void)change;
    (void)context;
}

static jmp_buf test_is_over;

static void leave_test(const char *report) {
    (void)report;
    longjmp(test_is_over, 1);
}

static void run_as_test(void (*use)(void)) {
    if (setjmp(test_is_over)) return;
    vf_test_begin(leave_test);
    fake = vf_fake_fs_new(&(vf_fake_fs_options){.on_change = ignore_change});
    fs = vf_fake_fs_resource(fake);
    use();
    check_for_locks();
    vf_test_end();
}

int main(void) {
    void (*const uses[])(void) = {use_files,       remove_what_was_made, watch_again_and_again,
                                  compare_wrongly, miss_a_file,          cut_the_power};
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        run_as_test(uses[i]); /* The test library keeps some memory from a first use. */
        meter.blocks = 0;
        run_as_test(uses[i]);
        if (meter.blocks) printf("untidy: use %zu keeps %ld blocks\n", i, meter.blocks);
    }
    return 0;
}
