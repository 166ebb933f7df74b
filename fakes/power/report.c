/* What a loop adds to the test's report: the story of a state, its replay key, and the tally. */
#include <inttypes.h>
#include <string.h>

#include <vfake/check/scope.h>

#include "cuts.h"

/* A report shows the RECENT_STEPS before the cut. Of the earlier steps, it shows only the first
 * MOST_EARLY_STEPS that were lost or torn. */
enum { RECENT_STEPS = 40, MOST_EARLY_STEPS = 40 };

typedef struct {
    size_t pieces, kept, sectors, kept_sectors;
    int64_t first_lost; /* The first lost sector starts here. */
    bool lost_to_failed_sync;
} step_fate;

static void add_step_path(vf_text *report, const char *before, const char *path) {
    vf_text_add(report, before);
    vf_text_add_quoted(report, path, strlen(path));
}

static void describe_step(vf_text *report, const fs_step *step) {
    static const char *const verbs[] = {
        [0] = "acknowledge",       [VF_FS_CREATE] = "create",
        [VF_FS_MKDIR] = "mkdir",   [VF_FS_SYMLINK] = "symlink",
        [VF_FS_LINK] = "link",     [VF_FS_RENAME] = "rename",
        [VF_FS_UNLINK] = "unlink", [VF_FS_RMDIR] = "rmdir",
        [VF_FS_WRITE] = "write",   [VF_FS_TRUNCATE] = "truncate",
        [VF_FS_CHMOD] = "chmod",   [VF_FS_SET_MODIFIED] = "set_modified",
        [VF_FS_SYNC] = "sync"};
    const vf_fs_change *change = &step->change;
    vf_text_add(report, step == &vf_workload_end ? "end, which counts as an acknowledgement"
                                                 : verbs[change->kind]);
    if (change->from) add_step_path(report, " ", change->from);
    if (change->path)
        add_step_path(report,
                      !change->from                  ? " "
                      : change->kind == VF_FS_RENAME ? " to "
                                                     : " as ",
                      change->path);
    if (change->kind == VF_FS_WRITE)
        vf_text_printf(report, ", %" PRId64 " byte%s at %" PRId64, change->size,
                       change->size == 1 ? "" : "s", change->offset);
    if (change->kind == VF_FS_TRUNCATE) vf_text_printf(report, " to %" PRId64, change->size);
    if (change->kind == VF_FS_CHMOD) vf_text_printf(report, " to %03o", (unsigned)step->mode);
    if (step->has_failed) vf_text_add(report, ", which failed");
}

/* `next` is the step's first piece, and is moved past its last. */
static step_fate fate_of_step(const power_stretch *stretch, size_t step_index, size_t *next) {
    step_fate fate = {0};
    for (; *next < stretch->pieces.count; ++*next) {
        const power_piece *piece = &stretch->pieces.items[*next];
        if (piece->step_index != step_index) break;
        fate.pieces++;
        fate.kept += piece->kept;
        fate.lost_to_failed_sync |= piece->dropped && !piece->kept;
        if (piece->kind != PIECE_SECTOR) continue;
        if (fate.sectors++ == fate.kept_sectors) fate.first_lost = piece->start;
        fate.kept_sectors += piece->kept;
    }
    return fate;
}

static void describe_fate(vf_text *report, const fs_step *step, step_fate fate) {
    if (fate.pieces == 0) return;
    if (fate.kept == fate.pieces)
        vf_text_add(report, ": kept, though not synced");
    else if (fate.lost_to_failed_sync)
        vf_text_printf(report, ": %s; a failed sync dropped it, and it was not written again",
                       fate.kept ? "TORN" : "LOST");
    else if (fate.kept == 0)
        vf_text_printf(report, ": LOST; its %s was not synced",
                       step->added.folder || step->removed.folder || step->type == VF_FOLDER
                           ? "folder"
                           : "file");
    else if (fate.kept_sectors == 0)
        vf_text_add(report, ": TORN; the file grew, but none of the data arrived");
    else if (fate.kept_sectors == fate.sectors)
        vf_text_add(report, ": TORN; the data arrived, but not the file's new size");
    else
        vf_text_printf(report,
                       ": TORN; %zu of %zu sectors arrived, but not the one with byte %" PRId64,
                       fate.kept_sectors, fate.sectors, fate.first_lost);
}

/* Lists the steps up to the cut, and what became of each. */
static void explain_stretch(const power_stretch *stretch, vf_text *report) {
    const fs_step *const *steps = stretch->steps;
    const size_t cut = vf_stretch_cut(stretch);
    size_t next_piece = 0, shown = 0, left_out = 0, harmed_left_out = 0;
    for (size_t i = 0; i < cut; i++) {
        const step_fate fate = fate_of_step(stretch, i, &next_piece);
        const bool is_harmed = fate.kept < fate.pieces;
        if (cut - i > RECENT_STEPS && !(is_harmed && shown++ < MOST_EARLY_STEPS)) {
            left_out++;
            harmed_left_out += is_harmed;
            continue;
        }
        if (left_out)
            vf_text_printf(report, "    ... %zu step%s, %zu lost or torn\n", left_out,
                           left_out == 1 ? "" : "s", harmed_left_out);
        left_out = harmed_left_out = 0;
        vf_text_printf(report, "    %zu. ", i + 1);
        describe_step(report, steps[i]);
        describe_fate(report, steps[i], fate);
        vf_text_add(report, "\n");
    }
    vf_text_add(report, "    -- the power fails");
    if (cut < stretch->step_count && steps[cut] != &vf_workload_end) {
        vf_text_add(report, ", before: ");
        describe_step(report, steps[cut]);
    }
    vf_text_add(report, "\n");
}

/* The key comes from the loop's line and the shape of its workload. */
void vf_cut_loop_name(cut_loop *loop) {
    const fs_journal *journal = &loop->source->journal;
    const char *line = strrchr(loop->site, ':');
    uint64_t hash = vf_hash_bytes(line, strlen(line));
    for (size_t i = 0; i < journal->steps.count; i++) {
        const vf_fs_change *change = &journal->steps.items[i]->change;
        hash = vf_hash_number(
            hash + ((uint64_t)(change->offset + change->size) << 4 | (uint64_t)change->kind));
    }
    snprintf(loop->replay_key, sizeof loop->replay_key, "cut-%06x", (unsigned)(hash >> 40));
}

void vf_cut_loop_explain(cut_loop *loop) {
    vf_text report = {0};
    vf_text_printf(&report, "%s: in the state after this power cut, with %zu acknowledged:\n",
                   loop->site, loop->cut.acknowledged);
    vf_fakes_lock();
    explain_stretch(&loop->states.stretch, &report);
    vf_fakes_unlock();
    vf_text_add(&report, "it left:\n");
    const fs_status status = loop->cut.fake->status;
    vf_volume_add_tree(loop->cut.fake, &report);
    loop->cut.fake->status = status;
    vf_remark("%s", report.items);
    vf_text_free(&report);
}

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

void vf_cut_tally_open(void) {
    if (!cut_tally.is_open) vf_at_teardown(remark_cut_tally, NULL);
    cut_tally.is_open = true;
}

void vf_cut_loop_tally(const cut_loop *loop) {
    cut_tally.took_sample |= loop->states.took_sample;
    cut_tally.states += loop->cut.number;
}
