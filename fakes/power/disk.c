/* From a choice of pieces to a tree. */
#include "stretch.h"

/* Bytes past the end are left out: the size that would show them was lost, and so were the later
 * sizes. */
static void apply_sector(fs_inode *inode, const power_piece *piece) {
    const fs_step *step = piece->step;
    const int64_t end = piece->end < inode->data.size ? piece->end : inode->data.size;
    if (end <= piece->start) return;
    vf_sparse_write(&inode->data, piece->start,
                    (const char *)step->bytes + (piece->start - step->change.offset),
                    (size_t)(end - piece->start));
    if (!piece->dropped) inode_mark_written(inode, step->time);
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
            inode_mark_written(inode, step->time);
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

/* A fingerprint and `used` are sums over the inodes that have a name, so only those that were
 * copied up need a look. */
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

void vf_disk_settle(power_disk *disk, const power_stretch *stretch) {
    fs_tree *after = vf_tree_new(disk->tree);
    apply_kept_pieces(after, stretch);
    disk->fingerprint = tally_changes(disk, after);
    disk->tree->used = after->used;
    vf_tree_free(after);
    apply_kept_pieces(disk->tree, stretch);
}
