#include "compare.h"

#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <string.h>
#include <unistd.h>

#include "generate.h"
#include "twin.h"
#include "unprivileged.h"

enum { WELL_DEPTH = MOST_PATH_CLIMBS + 40 * MOST_TARGET_CLIMBS + 2 };

static bool is_safe_path(const char *path, int climbs) {
    for (const char *at = path; (at = strstr(at, "..")); at += 2) climbs--;
    return climbs >= 0 && *path != '/' && !strchr(path, 'w');
}

bool stays_in_the_well(char *const *words, size_t count) {
    if (strstr(words[0], "open")) return is_safe_path(words[2], MOST_PATH_CLIMBS);
    if (strstr(words[0], "write")) return true;
    for (size_t i = 1; i < count; i++) {
        const bool is_target = i == 1 && strcmp(words[0], "symlink") == 0;
        if (!is_safe_path(words[i], is_target ? MOST_TARGET_CLIMBS : MOST_PATH_CLIMBS))
            return false;
    }
    return true;
}

/* The steps are listed in the format of scenarios.txt. */
static void stop_at_a_difference(const comparison *self) {
    if (vf_test_failed())
        vf_fail("with the kernel's results, the steps were:\ncase differs\n%s",
                vf_text_chars(&self->history));
}

static void compare_step(comparison *self) {
    char *words[MOST_WORDS];
    vf_text_truncate(&self->line, 0);
    generate_step(&self->player, &self->line);
    if (self->never_climbs && strstr(self->line.items, "..")) return;
    vf_text_add(&self->history, self->line.items);
    const size_t count = split_words(self->line.items, words, MOST_WORDS);
    VF_ASSERT(stays_in_the_well(words, count));
    VF_ASSERT_EQ(play_step(&self->player, words, count), STEP_RAN, "%s", self->player.result.items);
    const char *result = self->player.result.items;
    vf_text_printf(&self->history, " => %s\n", result);
    if (*result != 'E' && (strstr(words[0], "read") || strstr(words[0], "write")) &&
        strcmp(words[0], "readlink") != 0)
        vf_file_seek(self->player.slots[*words[1] - '0'], 0,
                     VF_SEEK_CUR); /* The twin compares the positions. */
    stop_at_a_difference(self);

    self->steps++;
    if (*result != 'E') return;
    self->failed_steps++;
    if (!strstr(vf_text_chars(&self->errors_seen), result))
        vf_text_printf(&self->errors_seen, "%s ", result);
}

void compare_round(comparison *self, int64_t steps) {
    const vf_fs top = open_system_fs(self->factory, self->top_path);
    VF_ASSERT_EQ(vf_fs_make_parents(top, self->well), 0);
    VF_ASSERT_OK(vf_fs_dispose(top));
    const char *bottom = vf_format("%s/%s", self->top_path, self->well);
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.folder = bottom});
    if (self->tamper) self->tamper(vf_fake_fs_resource(fake));
    const vf_fs both =
        strict_twin(open_system_fs(self->factory, bottom), vf_fake_fs_resource(fake));

    self->player.fs = both;
    vf_text_truncate(&self->history, 0);
    vf_stat status;
    for (int step = 0, locked_out = 0; step < steps && locked_out < 20; step++) {
        compare_step(self);
        locked_out += vf_fs_stat(vf_fake_fs_resource(fake), ".", &status) < 0;
    }
    player_finish(&self->player);
    take_apart(both, vf_format("%s/w", self->top_path));
    stop_at_a_difference(self);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 0);
    VF_ASSERT_OK(vf_fs_dispose(both));
}

static void end_comparison(void *context) {
    comparison *self = context;
    player_finish(&self->player);
    vf_text_free(&self->line);
    vf_text_free(&self->history);
    vf_text_free(&self->errors_seen);
}

comparison *begin_comparison(bool never_climbs) {
    comparison *self = VF_NEW(comparison, .top_path = enter_unprivileged_folder(), .well = "w/",
                              .never_climbs = never_climbs);
    VF_ASSERT_NE(geteuid(), 0);
    self->factory = factory_for_test();
    vf_defer(end_comparison, self);
    for (int depth = 1; !never_climbs && depth < WELL_DEPTH; depth++)
        self->well = vf_format("w/%s", self->well);
    return self;
}
