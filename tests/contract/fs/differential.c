/* Random steps on the fake and on the kernel, which must agree. For a long run:
 *
 *     FS_STEPS=1000000 TMPDIR=/dev/shm build/tests/contract/fs/run '*.kernel.*_at_length'
 *
 * It cannot leave its temporary folder, whatever the fake does. Steps run at the bottom of a well
 * of WELL_DEPTH folders named "w". No step holds that name, so none can move them. Resolving a path
 * climbs only by "..": those in the path, and those in the targets of the 40 symlinks that Linux
 * follows at most. Together they are fewer than the well is deep. stays_in_the_well checks each
 * step before the kernel sees it. */
#include <vfake/data.h>
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "generate.h"
#include "support/shell.h"
#include "unprivileged.h"

VF_SUITE("contract.fs.kernel");

enum { WELL_DEPTH = MOST_PATH_CLIMBS + 40 * MOST_TARGET_CLIMBS + 2, ROUND_STEPS = 400 };

static bool is_safe_path(const char *path, int climbs) {
    for (const char *at = path; (at = strstr(at, "..")); at += 2) climbs--;
    return climbs >= 0 && *path != '/' && !strchr(path, 'w');
}

static bool stays_in_the_well(char *const *words, size_t count) {
    if (strstr(words[0], "open")) return is_safe_path(words[2], MOST_PATH_CLIMBS);
    if (strstr(words[0], "write")) return true;
    for (size_t i = 1; i < count; i++) {
        const bool is_target = i == 1 && strcmp(words[0], "symlink") == 0;
        if (!is_safe_path(words[i], is_target ? MOST_TARGET_CLIMBS : MOST_PATH_CLIMBS))
            return false;
    }
    return true;
}

/* Renaming a file onto a folder above it, with a slash at the end, is wrong twice over. Kernels
 * differ in which error they find first. */
static bool is_known_difference(char *const *words, const char *fake, const char *kernel) {
    return strcmp(words[0], "rename") == 0 && strcmp(fake, "ENOTEMPTY") == 0 &&
           strcmp(kernel, "ENOTDIR") == 0 &&
           (words[1][strlen(words[1]) - 1] == '/' || words[2][strlen(words[2]) - 1] == '/');
}

typedef struct {
    const char *top_path, *well;
    vf_factory *factory;
    vf_fs top;
    player real, fake;
    vf_text line, history, errors_seen;
    size_t steps, failed_steps;
} comparison;

static void end_comparison(void *context) {
    comparison *self = context;
    if (vf_test_failed()) vf_remark("case differs\n%s", vf_text_chars(&self->history));
    player_finish(&self->real);
    player_finish(&self->fake);
    vf_text_free(&self->line);
    vf_text_free(&self->history);
    vf_text_free(&self->errors_seen);
}

static void compare_step(comparison *self) {
    char *words[MOST_WORDS];
    vf_text_truncate(&self->line, 0);
    generate_step(&self->fake, &self->line);
    const size_t start = self->history.count;
    vf_text_add(&self->history, self->line.items);
    const size_t count = split_words(self->line.items, words, MOST_WORDS);
    VF_ASSERT(stays_in_the_well(words, count));
    VF_ASSERT_EQ(play_step(&self->real, words, count), STEP_RAN, "%s", self->real.result.items);
    VF_ASSERT_EQ(play_step(&self->fake, words, count), STEP_RAN);
    const char *kernel = self->real.result.items, *fake = self->fake.result.items;
    vf_text_printf(&self->history, " => %s\n", kernel);
    if (!is_known_difference(words, fake, kernel))
        VF_ASSERT_EQ(fake, kernel, "%s", self->history.items + start);

    self->steps++;
    if (*kernel != 'E') return;
    self->failed_steps++;
    vf_text_truncate(&self->history, start); /* it changed nothing */
    if (!strstr(vf_text_chars(&self->errors_seen), kernel))
        vf_text_printf(&self->errors_seen, "%s ", kernel);
}

static void compare_round(comparison *self, int64_t steps) {
    VF_ASSERT_EQ(vf_fs_make_parents(self->top, self->well), 0);
    const vf_fs real = self->real.fs =
        open_system_fs(self->factory, vf_format("%s/%s", self->top_path, self->well));
    vf_fake_fs *fake = vf_fake_fs_new(
        &(vf_fake_fs_options){.folder = vf_format("%s/%s", self->top_path, self->well),
                              .max_read = getenv("FS_PLANT") ? 2 : 0});
    self->fake.fs = vf_fake_fs_resource(fake);
    vf_text_truncate(&self->history, 0);
    vf_stat status;
    for (int step = 0, locked_out = 0; step < steps && locked_out < 20; step++) {
        compare_step(self);
        locked_out += vf_fs_stat(self->fake.fs, ".", &status) < 0;
    }
    player_finish(&self->real);
    player_finish(&self->fake);
    VF_ASSERT_EQ(take_apart(vf_fake_fs_resource(fake), vf_format("%s/w", self->top_path)),
                 take_apart(self->top, "w"), "the trees that were left differ");
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 0);
    VF_ASSERT_OK(vf_fs_dispose(real));
}

static comparison *begin_comparison(void) {
    comparison *self = VF_NEW(comparison, .top_path = enter_unprivileged_folder(), .well = "");
    VF_ASSERT_NE(geteuid(), 0);
    self->factory = factory_for_test();
    self->top = open_system_fs(self->factory, self->top_path);
    vf_defer(end_comparison, self);
    for (int depth = 0; depth < WELL_DEPTH; depth++) self->well = vf_format("w/%s", self->well);
    return self;
}

VF_TEST(agrees_with_the_fake_on_random_steps, .runs = 40, .timeout = 200) {
    comparison *self = begin_comparison();
    compare_round(self, vf_any_int(0, ROUND_STEPS));
}

/* FS_PLANT makes the fake's reads short. Seeing that takes an open and a write, and perhaps a read.
 * On a disk the tries would take too long. */
VF_TEST(a_planted_difference_shrinks_to_a_few_steps, .timeout = 300) {
    const char *report = shell("[ -w /dev/shm ] && export TMPDIR=/dev/shm; FS_PLANT=1 " BUILD_DIR
                               "/tests/contract/fs/run '*.kernel.*_random_steps'")
                             .output;
    VF_ASSERT_CONTAINS(report, "this is its case, shrunk");
    const char *steps = strstr(report, "case differs\n");
    int count = 0;
    while (steps && (steps = strstr(steps + 1, " => "))) count++;
    VF_ASSERT(count >= 2 && count <= 5, "%s", report);
}

VF_TEST(agrees_with_the_fake_at_length, .timeout = 1800) {
    const char *wanted = getenv("FS_STEPS");
    const size_t steps = wanted ? strtoul(wanted, NULL, 10) : 15000;
    comparison *self = begin_comparison();
    while (self->steps < steps) compare_round(self, ROUND_STEPS);
    if (wanted)
        vf_remark("%zu steps in %s; %zu failed alike, with %s", self->steps, self->top_path,
                  self->failed_steps, vf_text_chars(&self->errors_seen));
    VF_ASSERT_LT(self->failed_steps, self->steps * 4 / 5, "too few steps did anything");
    VF_ASSERT_CONTAINS(vf_text_chars(&self->errors_seen), "EACCES");
}

VF_TEST(no_step_that_could_leave_the_well_is_run) {
    VF_ASSERT(stays_in_the_well((char *[]){"symlink", "../a", "../../../../b"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"symlink", "../..", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"symlink", "/a", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"rename", "../w", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"open", "0", "../../../../..", "read"}, 4));
}
