/* VF_POWER_CUTS: hands out the states, and answers for the verdict, the report and the replay. */
#include <vfake/fakes/power.h>

#include <stdlib.h>
#include <string.h>

#include <vfake/check/fault.h>

#include "fake.h"
#include "power_states.h"

enum { DEFAULT_CUT_LIMIT = 10000, DEFAULT_SECTOR = 512 };

typedef struct vf_cut_loop {
    vf_power_cut cut;
    const char *site;
    vf_fake_fs *source;
    vf_crash_states states;
    char replay_key[16];
    bool is_running, is_replay, had_failed;
} vf_cut_loop;

/* One remark for the whole test, since loops may be many. */
static struct {
    bool is_open, took_sample;
    size_t states;
} cut_tally;

static void remark_cut_tally(void *unused) {
    (void)unused;
    if (cut_tally.took_sample)
        vf_remark(
            "power cuts: a seeded sample of %zu states; for others, change --seed or raise .limit",
            cut_tally.states);
    else if (cut_tally.states > 0 && !vf_test_failed())
        vf_remark("power cuts: all %zu states", cut_tally.states);
    memset(&cut_tally, 0, sizeof cut_tally);
}

/* Tells this loop from the test's others, by where it is and the shape of its workload. */
static void name_cut_loop(vf_cut_loop *loop) {
    const vf_journal *journal = &loop->source->journal;
    const char *line = strrchr(loop->site, ':');
    uint64_t hash = vf_hash_bytes(line, strlen(line));
    for (size_t i = 0; i < journal->steps.count; i++) {
        const vf_fs_change *change = &journal->steps.items[i]->change;
        hash =
            vf_hash_number(hash + ((uint64_t)(change->offset + change->size) << 4 | change->kind));
    }
    snprintf(loop->replay_key, sizeof loop->replay_key, "cut-%06x", (unsigned)(hash >> 40));
}

/* Hold the lock. */
static void mount_state(vf_cut_loop *loop, vf_tree *tree) {
    vf_fake_fs *state = loop->cut.fake;
    state->options = loop->source->options;
    state->options.on_change = NULL;
    vf_fake_fs_mount(state, tree, loop->source->root->id, loop->source->folder->id);
}

static void explain_state(vf_cut_loop *loop) {
    vf_text report = {0};
    vf_text_printf(&report, "%s: in the state after this power cut, with %zu acknowledged:\n",
                   loop->site, loop->cut.acknowledged);
    vf_own_lock(loop->source->lock);
    vf_stretch_explain(&loop->states.stretch, &report);
    vf_own_unlock(loop->source->lock);
    vf_text_add(&report, "it left:\n");
    const bool was_used = loop->cut.fake->was_used;
    vf_fake_fs_add_tree(loop->cut.fake, &report);
    loop->cut.fake->was_used = was_used;
    vf_remark("%s", report.items);
    vf_text_free(&report);
}

static void abandon_cut_loop(void *context);

static void end_round(vf_cut_loop *loop) {
    vf_fake_fs *state = loop->cut.fake;
    if (state->journal.loop) abandon_cut_loop(state->journal.loop);
    vf_failures_stop(&state->failures);
    vf_fake_fs_unmount(state);
}

static bool has_just_failed(const vf_cut_loop *loop) {
    return vf_test_failed() && !loop->had_failed;
}

static const vf_power_cut *end_cut_loop(vf_cut_loop *loop) {
    const bool is_to_blame = has_just_failed(loop);
    if (!is_to_blame) vf_set_replay(loop->replay_key, NULL);
    if (is_to_blame && !loop->is_replay) { /* the body may have changed the state */
        vf_own_lock(loop->source->lock);
        mount_state(loop, vf_crash_states_again(&loop->states));
        vf_own_unlock(loop->source->lock);
        explain_state(loop);
        vf_fake_fs_unmount(loop->cut.fake);
    }
    vf_own_lock(loop->source->lock);
    cut_tally.took_sample |= loop->states.took_sample && !loop->is_replay;
    vf_crash_states_end(&loop->states);
    loop->source->journal.loop = NULL;
    vf_own_unlock(loop->source->lock);
    loop->is_running = false;
    return NULL;
}

static void abandon_cut_loop(void *context) {
    vf_cut_loop *loop = context;
    if (!loop->is_running) return;
    if (!vf_test_cut_short() && !has_just_failed(loop)) {
        vf_record_failure(
            loop->site,
            "VF_POWER_CUTS was left in round %zu, so the other states went unchecked; "
            "use continue to pass over a state, or .limit for fewer",
            loop->cut.number);
        loop->had_failed = true;
    }
    end_round(loop);
    end_cut_loop(loop);
}

/* `replay` is NULL for the next state. */
static bool begin_round(vf_cut_loop *loop, const char *replay) {
    vf_crash_states *states = &loop->states;
    char *dot = NULL, name[48];
    vf_own_lock(loop->source->lock);
    const size_t stretch = replay ? strtoul(replay, &dot, 10) : 0;
    vf_tree *tree =
        replay ? vf_crash_states_seek(states, stretch, strtoul(dot + (*dot == '.'), NULL, 10))
               : vf_crash_states_next(states);
    if (tree) mount_state(loop, tree);
    snprintf(name, sizeof name, "%zu.%zu", states->stretch.number, states->attempt);
    vf_own_unlock(loop->source->lock);
    if (!tree) return false;

    loop->cut.fs = vf_fake_fs_resource(loop->cut.fake);
    loop->cut.acknowledged = states->stretch.acknowledged;
    loop->cut.steps = vf_stretch_cut(&states->stretch);
    loop->cut.number++;
    cut_tally.states += !replay;
    vf_set_replay(loop->replay_key, name);
    return true;
}

static bool has_changes(const vf_journal *journal) {
    for (size_t i = 0; i < journal->steps.count; i++) {
        const vf_fs_change_kind kind = journal->steps.items[i]->change.kind;
        if (kind && kind != VF_FS_SYNC) return true;
    }
    return false;
}

const vf_power_cut *vf_detail_first_cut(vf_power_options options) {
    vf_fake_fs *source = options.fake;
    if (!source || !source->journal.start)
        vf_panic(VF_ERR_INVALID, "%s: VF_POWER_CUTS needs vf_power_watch before the workload",
                 options.site);
    if (source->journal.loop) abandon_cut_loop(source->journal.loop);
    if (!cut_tally.is_open) vf_at_teardown(remark_cut_tally, NULL);
    cut_tally.is_open = true;

    vf_cut_loop *loop = VF_NEW(vf_cut_loop, .cut.fake = vf_fake_fs_shell(NULL),
                               .site = options.site, .source = source, .is_running = true);
    vf_at_teardown(abandon_cut_loop, loop);
    vf_own_lock(source->lock);
    source->journal.loop = loop;
    name_cut_loop(loop);
    vf_crash_states_begin(&loop->states, &source->journal,
                          options.limit ? options.limit : DEFAULT_CUT_LIMIT,
                          options.sector ? options.sector : DEFAULT_SECTOR);
    loop->cut.fake->lock = source->lock;
    loop->cut.fake->borrowed = loop->states.disk.tree;
    const bool is_pointless = !has_changes(&source->journal);
    vf_own_unlock(source->lock);

    /* A workload that a fault stopped, or a recovery with nothing to mend, may change nothing. */
    if (is_pointless && !vf_faulted() && !source->borrowed)
        vf_record_failure(loop->site, "VF_POWER_CUTS has nothing to cut: no file has changed since "
                                      "vf_power_watch; call that before the workload");
    loop->had_failed = vf_test_failed();
    const char *replay = vf_replay(loop->replay_key);
    loop->is_replay = replay;
    if (!begin_round(loop, replay)) {
        vf_record_failure(loop->site, "--replay %s=%s names no state of this loop",
                          loop->replay_key, replay);
        return end_cut_loop(loop);
    }
    if (replay) explain_state(loop); /* first, in case the body crashes */
    return &loop->cut;
}

const vf_power_cut *vf_detail_next_cut(const vf_power_cut *cut) {
    vf_cut_loop *loop = vf_handle_to_pointer(vf_handle_from_pointer(cut));
    if (!loop->is_running) return NULL;
    end_round(loop);
    if (has_just_failed(loop) || loop->is_replay) return end_cut_loop(loop);
    if (begin_round(loop, NULL)) return cut;
    if (!cut->fake->was_used && !vf_faulted()) {
        vf_record_failure(loop->site,
                          "VF_POWER_CUTS checked no state: its body never used cut->fs");
        loop->had_failed = true;
    }
    return end_cut_loop(loop);
}
