/* Files' times agree with `time`, whichever providers are redirected. */
#include <ftw.h>
#include <sys/time.h>

#include <vfake/fakes/clock.h>
#include <vfake/fakes/power.h>
#include <vfake/mock.h>

#ifdef __GLIBC__
#include <fts.h>
#endif

#include "places.h"

VF_SUITE("redirect.file_times");

VF_MOCK(vf_fs, VF_FS_METHODS);

static time_t age_of(const char *path) { return time(NULL) - status_of(path).st_mtime; }

static vf_clock new_clock(int64_t wall) {
    return vf_fake_clock_resource(vf_fake_clock_new(&(vf_fake_clock_options){.wall = wall}));
}

VF_TEST_WITH((a_fake_follows_real_time, .variants = "direct,behind_a_spy"), (vf_fake_fs *, fake),
             (vf_fs, fs), (vf_fake_clock *, its_clock)) {
    vf_fake_fs_put(fake, "old", "");
    vf_fake_clock_advance(its_clock, VF_HOUR);
    vf_fake_fs_put(fake, "dated", "");
    VF_ASSERT_EQ(vf_fs_set_modified(fs, "dated", 5 * VF_SECOND), 0);
    const bool has_spy = strcmp(vf_variant(), "direct") != 0;
    vf_redirect(.fs = has_spy ? vf_fs_create_custom(fs.handle, &vf_fs_spy_new(fs.impl)->impl) : fs);
    put("new", "");
    vf_fake_fs_put(fake, "put", "");
    VF_ASSERT_NEAR(age_of("new"), 30, 30);
    VF_ASSERT_NEAR(age_of("put"), 30, 30);
    VF_ASSERT_NEAR(age_of("old"), 3630, 30);
    VF_ASSERT_EQ(status_of("dated").st_mtime, 5);
}

VF_TEST(a_fake_follows_a_clock_that_is_not_its_own) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "old", "");
    vf_redirect(.fs = vf_fake_fs_resource(fake), .clock = new_clock(1234567890 * VF_SECOND));
    sleep(60);
    put("new", "");
    VF_ASSERT_EQ(age_of("new"), 0);
    VF_ASSERT_EQ(age_of("old"), 60);
}

VF_TEST(real_files_follow_the_redirected_clock) {
    on_the_kernel();
    put("old", ""), put("dated", "");
    VF_ASSERT_EQ(utimes("dated", (struct timeval[]){{5, 0}, {5, 0}}), 0);
    vf_redirect(.clock = new_clock(0));
    sleep(10);
    put("written", "x");
    VF_ASSERT_EQ(mkdir("folder", 0700) | close(creat("empty", 0600)), 0);
    FILE *stream = fopen("stream", "w");
    sleep(20);
    VF_ASSERT_EQ(age_of("stream"), 20);
    fputs("x", stream), fclose(stream);
    VF_ASSERT_EQ(close(open("empty", O_WRONLY | O_CREAT, 0600)), 0);
    sleep(5);
    VF_ASSERT_EQ(age_of("old"), 35);
    VF_ASSERT_EQ(age_of("written"), 25);
    VF_ASSERT_EQ(age_of("folder"), 25);
    VF_ASSERT_EQ(age_of("empty"), 25);
    VF_ASSERT_EQ(age_of("stream"), 5);
    VF_ASSERT_EQ(status_of("dated").st_mtime, 5);
    VF_ASSERT(utimes("old", NULL) == 0 && age_of("old") == 0);
}

static int give_age(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)path, (void)type, (void)place;
    return (int)(time(NULL) - status->st_mtime);
}

VF_TEST(walks_show_real_files_on_the_redirected_clock) {
    on_the_kernel();
    vf_redirect(.clock = new_clock(0));
    put("file", "x");
    sleep(10);
    VF_ASSERT_EQ(nftw("file", give_age, 4, 0), 10);
#ifdef __GLIBC__
    FTS *walk = fts_open((char *[]){(char[]){"file"}, NULL}, FTS_PHYSICAL, NULL);
    VF_ASSERT_EQ(time(NULL) - fts_read(walk)->fts_statp->st_mtime, 10);
    VF_ASSERT_EQ(fts_close(walk), 0);
#endif
}

static size_t count_states(unsigned real_pause) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    size_t states = 0;
    vf_fake_fs_put(fake, "f", "a");
    vf_redirect(.fs = vf_fake_fs_resource(fake));
    vf_power_watch(fake);
    for (int i = 0; i < 3; i++) usleep(real_pause), put("f", "a");
    vf_power_acknowledge(fake);
    VF_POWER_CUTS(cut, fake) {
        states += vf_fs_stat(cut->fs, "f", &(vf_stat){0}) == 0;
    }
    return states;
}

VF_TEST(real_time_adds_no_states_to_a_power_cut) {
    VF_ASSERT_EQ(count_states(20000), count_states(0));
}
