/* Files' times agree with what `time` gives, whichever providers are redirected. */
#include <fcntl.h>
#include <stdio_ext.h>

#include <vfake/check/containers.h>
#include <vfake/fakes/fs.h>

#include "redirect/time/time.h"
#include "scope/scope.h"

/* The kernel stamps its files with this clock too, and `time` reads it. */
static int64_t coarse_real_time(void) {
    struct timespec now = {0};
    vf_real_clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return vf_nanoseconds_of(now);
}

/* ---- A fake file system takes this clock when it is first redirected to. ---- */

static bool time_is_real(void) { return !vf_redirection_chosen()->to.clock.impl; }

static int64_t time_for_fake(vf_clock self) {
    (void)self;
    const vf_clock clock = vf_redirection_chosen()->to.clock;
    if (!clock.impl) return coarse_real_time();
    vf_own_enter();
    const int64_t now = vf_wall_time(clock);
    vf_own_leave();
    return now;
}

static bool is_serving_files(void) { return vf_call_is_own() && vf_files_are_redirected(); }

/* ---- The kernel stamps real files with real time. So each change that the code makes to one is
 * noted with its time on the redirected clock. ---- */

typedef struct {
    vf_entry entry;
    dev_t device;
    ino_t inode;
    int64_t real_until; /* A later real time belongs to a change that was not seen. */
    int64_t shown;
} file_change;

typedef struct {
    vf_table changes;
    int64_t real_start, shown_start; /* The second is 0 if it is not known. */
} real_files;

VF_TEST_STATE(real_files, real_file_times);

static int64_t start_of_program;

__attribute__((constructor)) static void note_start(void) { start_of_program = coarse_real_time(); }

void vf_file_times_follow_choice(void) {
    static const vf_detail_file_clock clock = {
        {.wall = time_for_fake}, is_serving_files, time_is_real};
    const vf_redirect_options *to = &vf_redirection_chosen()->to;
    vf_detail_file_clock_now = &clock;
    if (to->fs.impl) vf_detail_fs_take_clock(to->fs);
    vf_fake_clock *fake = vf_known_fake_clock;
    if (to->fs.impl || !fake) return;
    const int64_t now = vf_clock_wall(vf_fake_clock_resource(fake));
    vf_lock_library();
    real_files *files = real_file_times();
    if (!files->shown_start)
        files->real_start = vf_wall_time((vf_clock){0}), files->shown_start = now;
    vf_unlock_library();
}

bool vf_real_files_have_other_times(void) {
    const vf_clock clock = vf_time_source();
    return clock.impl && !vf_files_are_redirected() && clock.impl != vf_system_clock().impl;
}

/* Hold the lock. A new record has a `real_until` of 0. */
static file_change *change_of(dev_t device, ino_t inode) {
    vf_table *changes = &real_file_times()->changes;
    const size_t hash = (size_t)vf_hash_number(inode);
    for (vf_entry *entry = NULL; (entry = vf_table_find(changes, hash, entry));) {
        file_change *change = (file_change *)(void *)entry;
        if (change->device == device && change->inode == inode) return change;
    }
    file_change *change = VF_NEW(file_change, .device = device, .inode = inode);
    vf_table_add_for_test(changes, &change->entry, hash);
    return change;
}

void vf_note_real_change(int fd, const char *path) {
    struct stat status;
    if (!vf_real_files_have_other_times()) return;
    if (fstatat(fd, path ? path : "", &status, path ? 0 : AT_EMPTY_PATH) != 0) return;
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return;
    const int64_t now = vf_wall_time(vf_time_source());
    vf_lock_library();
    file_change *change = change_of(status.st_dev, status.st_ino);
    change->real_until = coarse_real_time() + VF_SECOND;
    change->shown = now;
    vf_unlock_library();
}

void vf_note_real_flush(FILE *stream) {
    if (stream && vf_real_files_have_other_times() && __fpending(stream) > 0)
        vf_note_real_change(fileno(stream), NULL);
}

/* A time from before the program began, or one that is yet to come, was not stamped in this run. */
struct timespec vf_shown_file_time(dev_t device, ino_t inode, struct timespec real) {
    const int64_t time = vf_nanoseconds_of(real);
    if (time < start_of_program || time > coarse_real_time() + VF_SECOND) return real;
    const int64_t now = vf_wall_time(vf_time_source());
    vf_lock_library();
    const real_files *files = real_file_times();
    file_change *change = change_of(device, inode);
    if (time > change->real_until) {
        change->real_until = time;
        change->shown = time <= files->real_start ? files->shown_start : now;
    }
    const int64_t shown = change->shown;
    vf_unlock_library();
    return vf_timespec_of(shown);
}
