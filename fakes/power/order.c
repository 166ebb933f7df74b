/* The only order that the disk keeps: which earlier pieces each piece needs. */
#include "stretch.h"

/* A key names something that pieces have in common: a kind of piece, or one of these. */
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
    /* This rules out no state: a sector past the end of the file shows only once the size has
     * reached it. That size is the piece before, unless it has been synced. */
    const bool follows_its_size =
        finder->piece > 0 && piece[-1].step == step && piece[-1].kind == PIECE_SIZE;
    if (piece->kind == PIECE_SECTOR && follows_its_size &&
        sector * finder->stretch->sector >= step->old_size && !find_keyed(finder, truncation, NULL))
        VF_PUSH(finder->stretch->needs, finder->piece - 1);
}

void vf_stretch_find_needs(power_stretch *stretch) {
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
