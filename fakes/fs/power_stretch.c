/* Reading the journal: changes become pieces, and syncs take them away. */
#include "power.h"

static void add_piece(vf_stretch *stretch, vf_piece_kind kind, int64_t start, int64_t end) {
    VF_PUSH(stretch->pieces, (vf_piece){.step = stretch->journal->steps.items[stretch->last],
                                        .step_index = stretch->last,
                                        .kind = kind,
                                        .start = start,
                                        .end = end});
}

static void add_write_pieces(vf_stretch *stretch, const vf_step *step) {
    const int64_t write_end = step->change.offset + step->change.size;
    for (int64_t start = step->change.offset, end = 0; start < write_end; start = end) {
        const int64_t room = stretch->sector - start % stretch->sector;
        end = write_end - start < room ? write_end : start + room;
        if (end > step->old_size) add_piece(stretch, VF_PIECE_SIZE, 0, end);
        add_piece(stretch, VF_PIECE_SECTOR, start, end);
    }
}

static void add_step_pieces(vf_stretch *stretch, const vf_step *step) {
    switch (step->change.kind) {
    case VF_FS_WRITE: add_write_pieces(stretch, step); break;
    case VF_FS_TRUNCATE: add_piece(stretch, VF_PIECE_SIZE, 0, step->change.size); break;
    case VF_FS_CHMOD:
    case VF_FS_SET_MODIFIED: add_piece(stretch, VF_PIECE_ATTRIBUTE, 0, 0); break;
    case VF_FS_SYNC: break;
    default:
        add_piece(stretch, VF_PIECE_NAME, 0, 0);
        if (stretch->disk) vf_disk_notice(stretch->disk, step);
    }
}

static bool sync_covers(const vf_step *sync, const vf_piece *piece) {
    if (piece->kind != VF_PIECE_NAME) return piece->step->inode == sync->inode;
    const vf_step *step = piece->step;
    return (step->added.folder ? step->added.folder : step->removed.folder) == sync->inode;
}

static bool ends_stretch(const vf_stretch *stretch, const vf_step *step) {
    for (size_t i = 0; step->change.kind == VF_FS_SYNC && i < stretch->pieces.count; i++)
        if (sync_covers(step, &stretch->pieces.items[i])) return true;
    return !step->change.kind;
}

static void settle_sync(vf_stretch *stretch, const vf_step *sync) {
    vf_piece *pieces = stretch->pieces.items;
    for (size_t i = 0; i < stretch->pieces.count; i++)
        pieces[i].kept = sync_covers(sync, &pieces[i]);
    vf_stretch_keep_needed(stretch);
    if (stretch->disk) vf_disk_settle(stretch->disk, stretch);
    size_t left = 0;
    for (size_t i = 0; i < stretch->pieces.count; i++)
        if (!pieces[i].kept) pieces[left++] = pieces[i];
    stretch->pieces.count = left;
}

bool vf_stretch_next(vf_stretch *stretch) {
    vf_step *const *steps = stretch->journal->steps.items;
    for (bool has_news = false; !has_news;) {
        has_news = true;
        if (stretch->number > 0) {
            if (stretch->last == stretch->step_count) return false;
            const vf_step *border = steps[stretch->last];
            stretch->first = ++stretch->last;
            has_news = !border->change.kind; /* a sync alone only rules states out */
            if (has_news)
                stretch->acknowledged++;
            else
                settle_sync(stretch, border);
        }
        const size_t old_count = stretch->pieces.count;
        for (; stretch->last < stretch->step_count && !ends_stretch(stretch, steps[stretch->last]);
             stretch->last++)
            add_step_pieces(stretch, steps[stretch->last]);
        has_news |= stretch->pieces.count > old_count;
        vf_stretch_find_needs(stretch);
    }
    for (size_t i = 0; i < stretch->pieces.count; i++) stretch->pieces.items[i].kept = false;
    stretch->number++;
    return true;
}

size_t vf_stretch_cut(const vf_stretch *stretch) {
    for (size_t i = stretch->pieces.count; i-- > 0;) {
        const vf_piece *piece = &stretch->pieces.items[i];
        if (piece->kept && piece->step_index >= stretch->first) return piece->step_index + 1;
    }
    return stretch->first;
}

void vf_stretch_free(vf_stretch *stretch) {
    vf_heap_free(stretch->pieces.items);
    vf_heap_free(stretch->needs.items);
}
