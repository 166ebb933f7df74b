/* From a choice of pieces to a tree. */
#include "power.h"

void vf_disk_notice(vf_disk *disk, const vf_step *step) {
    const vf_fs_change_kind kind = step->change.kind;
    if (kind != VF_FS_CREATE && kind != VF_FS_MKDIR && kind != VF_FS_SYMLINK) return;
    vf_tree_add(disk->tree, step->inode, step->type, step->mode, step->change.from)->modified =
        step->time;
}

static void apply_name(vf_tree *tree, const vf_step_name *name, vf_inode *inode, int64_t time) {
    if (!name->folder) return;
    vf_inode *folder = vf_tree_inode(tree, name->folder);
    vf_folder_set(tree, folder, &name->name, inode);
    folder->modified = time;
}

/* What lies past the end is dropped: the size that would show it was lost, and so are later ones.
 */
static void apply_sector(vf_inode *inode, const vf_piece *piece) {
    const vf_step *step = piece->step;
    const int64_t end = piece->end < inode->data.size ? piece->end : inode->data.size;
    if (end <= piece->start) return;
    vf_sparse_write(&inode->data, piece->start,
                    (const char *)step->bytes + (piece->start - step->change.offset),
                    (size_t)(end - piece->start));
    vf_inode_mark_written(inode, step->time);
}

static void apply_kept_pieces(vf_tree *tree, const vf_stretch *stretch) {
    for (size_t i = 0; i < stretch->pieces.count; i++) {
        const vf_piece *piece = &stretch->pieces.items[i];
        if (!piece->kept) continue;
        const vf_step *step = piece->step;
        vf_inode *inode = vf_tree_inode(tree, step->inode);
        switch (piece->kind) {
        case VF_PIECE_NAME:
            apply_name(tree, &step->added, inode, step->time);
            apply_name(tree, &step->removed, NULL, step->time);
            break;
        case VF_PIECE_SECTOR: apply_sector(inode, piece); break;
        case VF_PIECE_SIZE:
            vf_sparse_resize(&inode->data, piece->end);
            vf_inode_mark_written(inode, step->time);
            break;
        case VF_PIECE_ATTRIBUTE:
            if (step->change.kind == VF_FS_CHMOD) inode->mode = step->mode;
            if (step->change.kind == VF_FS_SET_MODIFIED) inode->modified = step->time;
            break;
        }
    }
}

static void empty_lost_folder(vf_tree *tree, vf_inode *folder) {
    for (const vf_folder_entry *entry = vf_folder_next(tree, folder, NULL), *next; entry;
         entry = next) {
        next = vf_folder_next(tree, folder, entry);
        const vf_filename name = vf_entry_filename(entry);
        vf_inode *child = vf_folder_set(tree, folder, &name, NULL);
        if (child->type == VF_FOLDER) empty_lost_folder(tree, child);
    }
}

static uint64_t inode_fingerprint(const vf_inode *inode) {
    if (inode->links == 0) return 0;
    uint64_t contents = 0;
    if (inode->type == VF_REGULAR_FILE) contents = vf_sparse_hash(&inode->data);
    if (inode->type == VF_FOLDER) contents = inode->names_hash;
    const uint64_t facts[] = {inode->id, inode->mode, (uint64_t)inode->modified, contents};
    return vf_hash_bytes(facts, sizeof facts);
}

/* A fingerprint and `used` are sums over the inodes that have a name, so only those that were
 * copied up need a look. */
static uint64_t tally_changes(const vf_disk *disk, vf_tree *state) {
    uint64_t fingerprint = disk->fingerprint;
    VF_LIST_EACH(link, &state->inodes) {
        const vf_inode *inode = VF_CONTAINER(vf_inode, link, link);
        fingerprint -= inode_fingerprint(inode->below);
        fingerprint += inode_fingerprint(inode);
        if (inode->below->links > 0) state->used -= vf_inode_stored(inode->below);
        if (inode->links > 0) state->used += vf_inode_stored(inode);
    }
    return fingerprint;
}

vf_tree *vf_disk_state(const vf_disk *disk, const vf_stretch *stretch, uint64_t *fingerprint) {
    vf_tree *state = vf_tree_new(disk->tree);
    apply_kept_pieces(state, stretch);
    for (size_t i = 0; i < stretch->pieces.count; i++) {
        const vf_piece *piece = &stretch->pieces.items[i];
        if (!piece->kept && piece->step->change.kind == VF_FS_MKDIR)
            empty_lost_folder(state, vf_tree_inode(state, piece->step->inode));
    }
    *fingerprint = tally_changes(disk, state);
    return state;
}

void vf_disk_settle(vf_disk *disk, const vf_stretch *stretch) {
    vf_tree *after = vf_tree_new(disk->tree);
    apply_kept_pieces(after, stretch);
    disk->fingerprint = tally_changes(disk, after);
    disk->tree->used = after->used;
    vf_tree_free(after);
    apply_kept_pieces(disk->tree, stretch);
}
