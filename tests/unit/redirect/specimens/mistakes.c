/* Each of these tests must fail, unless its name begins with "none". */
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

/* The compiler and the linter cannot see through these. */
static void *(*volatile allocate)(size_t) = malloc;
static void (*volatile release)(void *) = free;

VF_BEFORE_EACH {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)),
                .allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)),
                .clock = vf_fake_clock_resource(vf_fake_clock_new(NULL)));
}

VF_TEST(leak) { VF_ASSERT(allocate(10)); }

VF_TEST(leak_with_a_pointer_just_past_it) {
    static char *volatile end;
    end = (char *)allocate(10) + 10;
    VF_ASSERT(end);
}

VF_TEST(leak_after_strtok) { VF_ASSERT_EQ(strtok(strcpy(allocate(4), "a b"), " "), "a"); }

VF_TEST(leak_that_the_spy_recorded) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_ASSERT(allocate(10));
    VF_ASSERT(VF_RETURNED(libc->malloc, 0));
}

VF_TEST(leaked_ring) {
    void **first = allocate(sizeof *first), **second = allocate(sizeof *second);
    *first = second, *second = first;
    VF_ASSERT(*first);
}

VF_TEST(leak_behind_a_freed_block) {
    static void **volatile table;
    table = allocate(sizeof *table);
    VF_ASSERT(*table = allocate(10));
    release(table);
}

VF_TEST(double_free) {
    void *block = allocate(10);
    VF_ASSERT(block);
    release(block);
    release(block);
}

VF_TEST(overrun) {
    char *block = allocate(10);
    VF_ASSERT(block);
    block[10] = 0;
    release(block);
}

VF_TEST(open_descriptor) { VF_ASSERT_GE(creat("a", 0600), 0); }

VF_TEST(open_stream) { VF_ASSERT_GE(fputs("unsaved", fopen("b", "w")), 0); }

VF_TEST(open_folder) { VF_ASSERT(opendir(".")); }

VF_TEST(slewing_the_clock) { VF_ASSERT_EQ(adjtime(NULL, &(struct timeval){0}), 0); }

VF_TEST(real_fixture) { VF_ASSERT(fopen("Makefile", "r")); }

static void give_up(void *detail) { vf_fail("the timer gave up%s", (const char *)detail); }

VF_TEST(timer_in_a_wait) {
    vf_fake_clock *fake = vf_fake_clock_new(NULL);
    vf_redirect(.clock = vf_fake_clock_resource(fake));
    vf_fake_clock_after(fake, VF_SECOND, give_up, vf_alloc(1));
    VF_ASSERT_EQ(poll(NULL, 0, 2000), 0);
}

VF_TEST(two_unchecked_flushes, .sweep = true, .faults = "fs.write") {
    FILE *file = fopen("a", "w");
    (void)fputs("first", file);
    (void)fflush(file);
    (void)fputs("second", file);
    (void)fflush(file);
    (void)fclose(file);
    VF_ASSERT(!vf_faulted());
}
