/* The story of one crash state. */
#include "stretch.h"

#include <inttypes.h>
#include <string.h>

/* Further from the cut than this, only the steps that came to harm are shown, and not all those. */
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

void vf_stretch_explain(const power_stretch *stretch, vf_text *report) {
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
