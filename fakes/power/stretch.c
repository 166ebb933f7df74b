/* Reading the journal: changes become pieces, and syncs take them away. */
#include "stretch.h"

const fs_step vf_workload_end = {0};

static void add_piece(power_stretch *stretch, power_piece_kind kind, int64_t start, int64_t end) {
    VF_PUSH(stretch->pieces, (power_piece){.step = stretch->steps[stretch->last],
                                           .step_index = stretch->last,
                                           .kind = kind,
                                           .start = start,
                                           .end = end});
}

static void add_write_pieces(power_stretch *stretch, const fs_step *step) {
    const int64_t write_end = step->change.offset + step->change.size;
    for (int64_t start = step->change.offset, end = 0; start < write_end; start = end) {
        const int64_t room = stretch->sector - start % stretch->sector;
        end = write_end - start < room ? write_end : start + room;
        if (end > step->old_size) add_piece(stretch, PIECE_SIZE, 0, end);
        add_piece(stretch, PIECE_SECTOR, start, end);
    }
}

static void drop_unsynced_data(power_stretch *stretch, const fs_step *failed_sync) {
    for (size_t i = 0; i < stretch->pieces.count; i++) {
        power_piece *piece = &stretch->pieces.items[i];
        piece->dropped |= piece->kind == PIECE_SECTOR && piece->step->inode == failed_sync->inode;
    }
}

static void add_step_pieces(power_stretch *stretch, const fs_step *step) {
    switch (step->change.kind) {
    case VF_FS_WRITE: add_write_pieces(stretch, step); break;
    case VF_FS_TRUNCATE: add_piece(stretch, PIECE_SIZE, 0, step->change.size); break;
    case VF_FS_CHMOD:
    case VF_FS_SET_MODIFIED: add_piece(stretch, PIECE_ATTRIBUTE, 0, 0); break;
    case VF_FS_SYNC:
        if (step->has_failed) drop_unsynced_data(stretch, step);
        break;
    default:
        if (step->added.folder || step->removed.folder) add_piece(stretch, PIECE_NAME, 0, 0);
        /* A new inode is on the disk at once, but out of sight until it has a name. */
        if (stretch->disk && step_creates(step)) vf_step_add_inode(step, stretch->disk->tree);
    }
}

static bool sync_covers(const fs_step *sync, const power_piece *piece) {
    if (sync->has_failed || piece->dropped) return false;
    if (piece->kind != PIECE_NAME) return piece->step->inode == sync->inode;
    const fs_step *step = piece->step;
    return (step->added.folder ? step->added.folder : step->removed.folder) == sync->inode;
}

static bool ends_stretch(const power_stretch *stretch, const fs_step *step) {
    for (size_t i = 0; step->change.kind == VF_FS_SYNC && i < stretch->pieces.count; i++)
        if (sync_covers(step, &stretch->pieces.items[i])) return true;
    return !step->change.kind;
}

/* Dropped data is settled when a synced truncation cuts into it, so that it cannot come back. */
static void settle_sync(power_stretch *stretch, const fs_step *sync) {
    power_piece *pieces = stretch->pieces.items;
    int64_t shortest = INT64_MAX;
    for (size_t i = stretch->pieces.count; i-- > 0;) {
        power_piece *piece = &pieces[i];
        piece->kept = sync_covers(sync, piece) ||
                      (piece->step->inode == sync->inode && piece->end > shortest);
        if (piece->kept && piece->step->change.kind == VF_FS_TRUNCATE && piece->end < shortest)
            shortest = piece->end;
    }
    vf_stretch_keep_needed(stretch);
    if (stretch->disk) vf_disk_settle(stretch->disk, stretch);
    size_t left = 0;
    for (size_t i = 0; i < stretch->pieces.count; i++)
        if (!pieces[i].kept) pieces[left++] = pieces[i];
    stretch->pieces.count = left;
}

bool vf_stretch_next(power_stretch *stretch) {
    const fs_step *const *steps = stretch->steps;
    for (bool has_news = false; !has_news;) {
        has_news = true;
        if (stretch->number > 0) {
            if (stretch->last == stretch->step_count) return false;
            const fs_step *border = steps[stretch->last];
            stretch->first = ++stretch->last;
            has_news = !border->change.kind; /* A sync alone only rules states out. */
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

size_t vf_stretch_cut(const power_stretch *stretch) {
    for (size_t i = stretch->pieces.count; i-- > 0;) {
        const power_piece *piece = &stretch->pieces.items[i];
        if (piece->kept && piece->step_index >= stretch->first) return piece->step_index + 1;
    }
    return stretch->first;
}

void vf_stretch_free(power_stretch *stretch) {
    vf_heap_free(stretch->pieces.items);
    vf_heap_free(stretch->needs.items);
}
