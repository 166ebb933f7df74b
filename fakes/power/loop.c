/* vf_power_watch starts a journal. VF_POWER_CUTS hands out its crash states one by one, and gives
 * the verdict. */
#include <stdlib.h>

#include <vfake/check/fault.h>

#include "cuts.h"

static void collect_unless_open(fs_tree *frozen, const fs_tree *live, uint64_t id) {
    if (!vf_tree_find(live, id)) vf_tree_collect(frozen, vf_tree_find(frozen, id));
}

/* A second vf_power_watch applies the journal to the tree that the first one froze. Laying a new
 * tree over the old one each time would make every call slower. */
static fs_tree *catch_up(const fs_journal *journal, const fs_tree *live) {
    fs_tree *frozen = journal->start;
    for (size_t i = 0; i < journal->steps.count; i++) {
        const fs_step *step = journal->steps.items[i];
        fs_inode *inode = step_creates(step) ? vf_step_add_inode(step, frozen)
                                             : vf_tree_inode(frozen, step->inode);
        if (inode) vf_step_apply(step, frozen, inode);
    }
    for (size_t i = 0; i < journal->steps.count; i++) {
        collect_unless_open(frozen, live, journal->steps.items[i]->inode);
        collect_unless_open(frozen, live, journal->steps.items[i]->replaced);
    }
    frozen->used = live->used;
    return frozen;
}

/* The tree as it stands becomes the start of the journal, and the fake carries on over it. */
static void freeze_tree(vf_fake_fs *fake) {
    fs_tree *old = fake->tree, *frozen = fake->journal.start ? catch_up(&fake->journal, old) : old;
    vf_journal_clear(&fake->journal);
    fake->journal.start = frozen;
    fake->status.limit_was_hit = false;
    vf_volume_mount(fake, vf_tree_new(frozen), fake);
    VF_LIST_EACH(link, &fake->files.oldest_first) {
        fs_open_file *file = VF_CONTAINER(fs_open_file, link, link);
        file->inode->opens--;
        file->inode = vf_tree_inode(fake->tree, file->inode->id);
        /* A file with no name does not outlive a cut. */
        if (file->inode->opens++ == 0 && file->inode->links == 0)
            frozen->used -= inode_stored(file->inode);
    }
    if (old != frozen) vf_tree_free(old);
}

static void replay_watch(void *fake, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    vf_power_watch(fake);
}

void vf_power_watch(vf_fake_fs *fake) {
    vf_fakes_lock();
    const bool is_gone = !fake->tree, in_loop = fake->journal.running_loop;
    if (!is_gone && !in_loop) {
        freeze_tree(fake);
        vf_death_log(fake->born, replay_watch, fake, NULL, 0);
    }
    vf_fakes_unlock();
    if (is_gone) vf_panic(VF_ERR_DISPOSED, "vf_power_watch on a crash state whose loop is over");
    if (in_loop)
        vf_panic(VF_ERR_IN_USE, "vf_power_watch on a fake whose VF_POWER_CUTS loop has not ended; "
                                "to cut the recovery, watch cut->fake");
}

void vf_power_acknowledge(vf_fake_fs *fake) {
    vf_fakes_lock();
    const bool is_watched = fake->journal.start;
    if (is_watched) vf_volume_take_step(fake, &(fs_step){0}, NULL);
    vf_fakes_unlock();
    if (!is_watched)
        vf_panic(VF_ERR_INVALID, "vf_power_acknowledge needs vf_power_watch before the workload");
}

/* ---- The loop ---- */

enum { DEFAULT_CUT_LIMIT = 10000, DEFAULT_SECTOR = 512 };

/* Hold the lock. */
static void mount_state(cut_loop *loop, fs_tree *tree) {
    vf_fake_fs *state = loop->cut.fake;
    state->options = loop->source->options;
    state->options.on_change = NULL;
    state->status.quota = loop->source->status.quota;
    vf_volume_mount(state, tree, loop->source);
}

static void abandon_cut_loop(void *context);

static void end_round(cut_loop *loop) {
    vf_fake_fs *state = loop->cut.fake;
    if (state->journal.running_loop) abandon_cut_loop(state->journal.running_loop);
    vf_failures_stop(&state->failures);
    vf_volume_unmount(state);
}

static bool has_just_failed(const cut_loop *loop) { return vf_test_failed() && !loop->had_failed; }

static const vf_power_cut *end_cut_loop(cut_loop *loop) {
    const bool is_to_blame = has_just_failed(loop);
    if (!is_to_blame) vf_set_replay(loop->replay_key, NULL);
    if (is_to_blame && !loop->is_replay) { /* The body may have changed the state. */
        vf_fakes_lock();
        mount_state(loop, vf_crash_states_again(&loop->states));
        vf_fakes_unlock();
        vf_cut_loop_explain(loop);
        vf_volume_unmount(loop->cut.fake);
    }
    vf_fakes_lock();
    if (!loop->is_replay) vf_cut_loop_tally(loop);
    vf_crash_states_end(&loop->states);
    loop->source->journal.running_loop = NULL;
    vf_fakes_unlock();
    loop->is_running = false;
    return NULL;
}

static void abandon_cut_loop(void *context) {
    cut_loop *loop = context;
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
static bool begin_round(cut_loop *loop, const char *replay) {
    crash_states *states = &loop->states;
    char *dot = NULL, name[48];
    vf_fakes_lock();
    const size_t stretch = replay ? strtoul(replay, &dot, 10) : 0;
    fs_tree *tree =
        replay ? vf_crash_states_seek(states, stretch, strtoul(dot + (*dot == '.'), NULL, 10))
               : vf_crash_states_next(states);
    if (tree) mount_state(loop, tree);
    snprintf(name, sizeof name, "%zu.%zu", states->stretch.number, states->attempt);
    vf_fakes_unlock();
    if (!tree) return false;

    loop->cut.fs = vf_fake_fs_resource(loop->cut.fake);
    loop->cut.acknowledged = states->stretch.acknowledged;
    loop->cut.steps = vf_stretch_cut(&states->stretch);
    loop->cut.number++;
    vf_set_replay(loop->replay_key, name);
    return true;
}

static bool has_changes(const fs_journal *journal) {
    for (size_t i = 0; i < journal->steps.count; i++) {
        const vf_fs_change_kind kind = journal->steps.items[i]->change.kind;
        if (kind && kind != VF_FS_SYNC) return true;
    }
    return false;
}

/* If a workload never calls vf_power_acknowledge, its end counts as an acknowledgement, unless the
 * test has made it fail. */
static bool end_acknowledges(const vf_fake_fs *fake) {
    for (size_t i = 0; i < fake->journal.steps.count; i++)
        if (!fake->journal.steps.items[i]->change.kind) return false;
    return !vf_faulted() && !vf_failure_came() && !fake->status.limit_was_hit;
}

const vf_power_cut *vf_detail_first_cut(vf_power_options options) {
    vf_fake_fs *source = options.fake;
    if (!source || !source->journal.start)
        vf_panic(VF_ERR_INVALID, "%s: VF_POWER_CUTS needs vf_power_watch before the workload",
                 options.site);
    if (source->journal.running_loop) abandon_cut_loop(source->journal.running_loop);
    vf_cut_tally_open();

    cut_loop *loop = VF_NEW(cut_loop, .cut.fake = vf_volume_new(), .site = options.site,
                            .source = source, .is_running = true);
    vf_at_teardown(abandon_cut_loop, loop);
    vf_fakes_lock();
    source->journal.running_loop = loop;
    vf_cut_loop_name(loop);
    vf_crash_states_begin(&loop->states, &source->journal, end_acknowledges(source),
                          options.limit ? options.limit : DEFAULT_CUT_LIMIT,
                          options.sector ? options.sector : DEFAULT_SECTOR);
    loop->cut.fake->borrowed = loop->states.disk.tree;
    const bool is_pointless = !has_changes(&source->journal);
    vf_fakes_unlock();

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
    /* A replay is explained first, in case the body crashes. */
    if (replay) vf_cut_loop_explain(loop);
    return &loop->cut;
}

const vf_power_cut *vf_detail_next_cut(const vf_power_cut *cut) {
    cut_loop *loop = vf_handle_to_pointer(vf_handle_from_pointer(cut));
    if (!loop->is_running) return NULL;
    end_round(loop);
    if (has_just_failed(loop) || loop->is_replay) return end_cut_loop(loop);
    if (begin_round(loop, NULL)) return cut;
    if (!cut->fake->status.was_used && !vf_faulted()) {
        vf_record_failure(loop->site,
                          "VF_POWER_CUTS checked no state: its body never used cut->fs");
        loop->had_failed = true;
    }
    return end_cut_loop(loop);
}
