/* The model of a disk that loses power: which pieces a journal has, the order that they keep, and
 * the tree that a choice of them leaves. */
#include "cuts.h"

/* ---- The only order that the disk keeps: which earlier pieces each piece needs ---- */

/* Pieces that affect each other are found by a key, which is a hash of an inode, a part of it, and
 * either a power_piece_kind or one of these. */
enum { SHARES_TRUNCATION = PIECE_ATTRIBUTE + 1, SHARES_EMPTYING, SHARES_FOLDER_MOVES };

enum { MOST_KEYS_OF_A_PIECE = 4 };

typedef struct {
    vf_entry entry;
    uint64_t key;
    size_t piece;
} keyed_piece;

typedef struct {
    power_stretch *stretch;
    size_t piece; /* The needs of this piece are being found. */
    vf_table table;
    keyed_piece *unused;
} need_finder;

static uint64_t order_key(unsigned what, uint64_t inode, uint64_t part) {
    return vf_hash_number(vf_hash_number(inode << 3 | what) ^ part);
}

static keyed_piece *find_keyed(const need_finder *finder, uint64_t key, const keyed_piece *after) {
    vf_entry *entry = vf_table_find(&finder->table, (size_t)key, after ? &after->entry : NULL);
    while (entry && ((keyed_piece *)entry)->key != key)
        entry = vf_table_find(&finder->table, (size_t)key, entry);
    return (keyed_piece *)entry;
}

static void add_keyed(need_finder *finder, uint64_t key) {
    keyed_piece *keyed = finder->unused++;
    *keyed = (keyed_piece){.key = key, .piece = finder->piece};
    vf_table_insert(&finder->table, &keyed->entry, (size_t)key);
}

/* The pieces with this key reach the disk in their order. */
static void join_chain(need_finder *finder, uint64_t key) {
    keyed_piece *latest = find_keyed(finder, key, NULL);
    if (!latest) {
        add_keyed(finder, key);
        return;
    }
    VF_PUSH(finder->stretch->needs, latest->piece);
    latest->piece = finder->piece;
}

static void need_emptying(need_finder *finder, uint64_t folder) {
    const uint64_t key = order_key(SHARES_EMPTYING, folder, 0);
    for (const keyed_piece *removal = NULL; (removal = find_keyed(finder, key, removal));)
        VF_PUSH(finder->stretch->needs, removal->piece);
}

static void find_name_needs(need_finder *finder, const fs_step *step) {
    const fs_step_name *added = &step->added, *removed = &step->removed;
    if (added->folder) join_chain(finder, order_key(PIECE_NAME, added->folder, added->name.hash));
    if (!removed->folder) return;
    join_chain(finder, order_key(PIECE_NAME, removed->folder, removed->name.hash));
    if (step->type == VF_FOLDER) {
        if (added->folder) join_chain(finder, order_key(SHARES_FOLDER_MOVES, 0, 0));
        need_emptying(finder, added->folder ? step->replaced : step->inode);
    }
    add_keyed(finder, order_key(SHARES_EMPTYING, removed->folder, 0));
}

static void find_piece_needs(need_finder *finder, const power_piece *piece) {
    const fs_step *step = piece->step;
    if (piece->kind == PIECE_NAME) {
        find_name_needs(finder, step);
        return;
    }
    const int64_t sector = piece->start / finder->stretch->sector;
    join_chain(finder, order_key(piece->kind, step->inode, (uint64_t)sector));
    const uint64_t truncation = order_key(SHARES_TRUNCATION, step->inode, 0);
    if (step->change.kind == VF_FS_TRUNCATE && !find_keyed(finder, truncation, NULL))
        add_keyed(finder, truncation);
    /* A sector past the file's old end can't be seen until the file has grown, so it needs the size
     * piece that comes just before it. That need only spares choices that would look the same. */
    const bool follows_its_size =
        finder->piece > 0 && piece[-1].step == step && piece[-1].kind == PIECE_SIZE;
    if (piece->kind == PIECE_SECTOR && follows_its_size &&
        sector * finder->stretch->sector >= step->old_size && !find_keyed(finder, truncation, NULL))
        VF_PUSH(finder->stretch->needs, finder->piece - 1);
}

static void find_stretch_needs(power_stretch *stretch) {
    const size_t count = stretch->pieces.count;
    keyed_piece *keyed = vf_heap_allocate(count * MOST_KEYS_OF_A_PIECE * sizeof *keyed);
    need_finder finder = {.stretch = stretch, .table = vf_table_with_room(count), .unused = keyed};

    stretch->needs.count = 0;
    for (; finder.piece < count; finder.piece++) {
        power_piece *piece = &stretch->pieces.items[finder.piece];
        piece->first_need = stretch->needs.count;
        find_piece_needs(&finder, piece);
        piece->end_need = stretch->needs.count;
    }
    vf_heap_free(finder.table.buckets);
    vf_heap_free(keyed);
}

bool vf_piece_is_supported(const power_stretch *stretch, const power_piece *piece) {
    for (size_t need = piece->first_need; need < piece->end_need; need++)
        if (!stretch->pieces.items[stretch->needs.items[need]].kept) return false;
    return true;
}

void vf_stretch_keep_needed(power_stretch *stretch) {
    power_piece *pieces = stretch->pieces.items;
    for (size_t i = stretch->pieces.count; i-- > 0;)
        for (size_t need = pieces[i].first_need; pieces[i].kept && need < pieces[i].end_need;
             need++)
            pieces[stretch->needs.items[need]].kept = true;
}

void vf_stretch_lose_unsupported(power_stretch *stretch) {
    power_piece *pieces = stretch->pieces.items;
    for (size_t i = 0; i < stretch->pieces.count; i++)
        pieces[i].kept = pieces[i].kept && vf_piece_is_supported(stretch, &pieces[i]);
}

/* ---- From a choice of pieces to a tree ---- */

/* Bytes past the file's end are left out, because the piece that grew the file was lost, and so was
 * every later change of its size. */
static void apply_sector(fs_inode *inode, const power_piece *piece) {
    const fs_step *step = piece->step;
    const int64_t end = piece->end < inode->data.size ? piece->end : inode->data.size;
    if (end <= piece->start) return;
    vf_sparse_write(&inode->data, piece->start,
                    (const char *)step->bytes + (piece->start - step->change.offset),
                    (size_t)(end - piece->start));
    if (!piece->dropped) inode_note_write(inode, step->time);
}

static void apply_kept_pieces(fs_tree *tree, const power_stretch *stretch) {
    for (size_t i = 0; i < stretch->pieces.count; i++) {
        const power_piece *piece = &stretch->pieces.items[i];
        if (!piece->kept) continue;
        const fs_step *step = piece->step;
        fs_inode *inode = vf_tree_inode(tree, step->inode);
        if (!inode) continue; /* Only the child of a death test had this removed file open. */
        if (piece->kind == PIECE_SECTOR) {
            apply_sector(inode, piece);
        } else if (piece->kind == PIECE_SIZE) {
            vf_sparse_resize(&inode->data, piece->end);
            inode_note_write(inode, step->time);
        } else {
            vf_step_apply(step, tree, inode);
        }
    }
}

static void empty_lost_folder(fs_tree *tree, fs_inode *folder) {
    for (const fs_folder_entry *entry = vf_folder_next(tree, folder, NULL), *next; entry;
         entry = next) {
        next = vf_folder_next(tree, folder, entry);
        const fs_filename name = entry_filename(entry);
        fs_inode *child = vf_folder_set(tree, folder, &name, NULL);
        if (child->type == VF_FOLDER) empty_lost_folder(tree, child);
    }
}

static uint64_t inode_fingerprint(const fs_tree *tree, const fs_inode *inode) {
    if (inode->links == 0) return 0;
    uint64_t contents = 0;
    if (inode->type == VF_REGULAR_FILE) contents = vf_sparse_hash(&inode->data);
    if (inode->type == VF_FOLDER) contents = inode->names_hash;
    const bool has_real_time = tree->real_times_from && inode->modified >= tree->real_times_from;
    const uint64_t time = has_real_time ? 0 : (uint64_t)inode->modified;
    const uint64_t facts[] = {inode->id, inode->mode, time, contents};
    return vf_hash_bytes(facts, sizeof facts);
}

/* Gives the state's fingerprint, and corrects its `used`. Both are sums over the inodes that have a
 * name, so they differ from the disk's only by the inodes that the state has copied up. */
static uint64_t tally_changes(const power_disk *disk, fs_tree *state) {
    uint64_t fingerprint = disk->fingerprint;
    for (const vf_entry *entry = NULL; (entry = vf_table_next(&state->by_id, entry));) {
        const fs_inode *inode = (const fs_inode *)entry;
        fingerprint -= inode_fingerprint(state, inode->below);
        fingerprint += inode_fingerprint(state, inode);
        if (inode->below->links > 0) state->used -= inode_stored(inode->below);
        if (inode->links > 0) state->used += inode_stored(inode);
    }
    return fingerprint;
}

fs_tree *vf_disk_state(const power_disk *disk, const power_stretch *stretch,
                       uint64_t *fingerprint) {
    fs_tree *state = vf_tree_new(disk->tree);
    apply_kept_pieces(state, stretch);
    for (size_t i = 0; i < stretch->pieces.count; i++) {
        const power_piece *piece = &stretch->pieces.items[i];
        if (!piece->kept && piece->step->change.kind == VF_FS_MKDIR)
            empty_lost_folder(state, vf_tree_inode(state, piece->step->inode));
    }
    *fingerprint = tally_changes(disk, state);
    return state;
}

/* Makes the kept pieces part of the disk. No state may lie over it. */
static void settle_disk(power_disk *disk, const power_stretch *stretch) {
    fs_tree *after = vf_tree_new(disk->tree);
    apply_kept_pieces(after, stretch);
    disk->fingerprint = tally_changes(disk, after);
    disk->tree->used = after->used;
    vf_tree_free(after);
    apply_kept_pieces(disk->tree, stretch);
}

/* ---- Reading the journal: changes become pieces, and syncs take them away ---- */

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

/* Moves the pieces that the sync covers on to the disk. Sectors that a failed sync dropped go too
 * if a synced truncation cuts into them, or they could reappear in a later state. */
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
    if (stretch->disk) settle_disk(stretch->disk, stretch);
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
            has_news = !border->change.kind; /* A sync adds no state of its own. */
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
        find_stretch_needs(stretch);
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
