#include "step.h"

#include <string.h>

fs_inode *vf_step_add_inode(const fs_step *step, fs_tree *tree) {
    fs_inode *inode = vf_tree_add(tree, step->inode, step->type, step->mode, step->change.from);
    inode->modified = step->time;
    return inode;
}

static void set_step_name(const fs_step *step, const fs_step_name *name, fs_tree *tree,
                          fs_inode *inode) {
    if (!name->folder) return;
    fs_inode *folder = vf_tree_inode(tree, name->folder);
    vf_folder_set(tree, folder, &name->name, inode);
    folder->modified = step->time;
}

void vf_step_apply(const fs_step *step, fs_tree *tree, fs_inode *inode) {
    const vf_fs_change *change = &step->change;
    switch (change->kind) {
    case VF_FS_WRITE:
        vf_sparse_write(&inode->data, change->offset, step->bytes, (size_t)change->size);
        inode_note_write(inode, step->time);
        break;
    case VF_FS_TRUNCATE:
        vf_sparse_resize(&inode->data, change->size);
        if (step->reserved) inode->data.reserved = step->reserved;
        inode_note_write(inode, step->time);
        break;
    case VF_FS_CHMOD: inode->mode = step->mode; break;
    case VF_FS_SET_MODIFIED: inode->modified = step->time; break;
    default:
        set_step_name(step, &step->added, tree, inode);
        set_step_name(step, &step->removed, tree, NULL);
    }
}

static const char *pack_bytes(char **end, const void *bytes, size_t size) {
    if (!bytes) return NULL;
    *end += size;
    return memcpy(*end - size, bytes, size);
}

fs_step *vf_step_pack(const fs_step *step, size_t *size) {
    const vf_fs_change *change = &step->change;
    const size_t path = change->path ? strlen(change->path) + 1 : 0,
                 from = change->from ? strlen(change->from) + 1 : 0,
                 bytes = step->bytes ? (size_t)change->size : 0, added = step->added.name.length,
                 removed = step->removed.name.length;
    *size = sizeof *step + path + from + bytes + added + removed;
    fs_step *copy = vf_heap_allocate(*size);
    char *end = (char *)(copy + 1);
    *copy = *step;
    copy->change.path = pack_bytes(&end, change->path, path);
    copy->change.from = pack_bytes(&end, change->from, from);
    copy->bytes = pack_bytes(&end, step->bytes, bytes);
    copy->added.name.chars = pack_bytes(&end, step->added.name.chars, added);
    copy->removed.name.chars = pack_bytes(&end, step->removed.name.chars, removed);
    return copy;
}

/* A step that points at anything has a path, which is packed first. */
static const char *moved_text(const fs_step *packed, const void *text) {
    const uintptr_t offset = (uintptr_t)text - (uintptr_t)packed->change.path;
    return text ? (const char *)(packed + 1) + offset : NULL;
}

fs_step vf_step_unpack(const void *block) {
    fs_step step = *(const fs_step *)block;
    step.change.path = moved_text(block, step.change.path);
    step.change.from = moved_text(block, step.change.from);
    step.bytes = moved_text(block, step.bytes);
    step.added.name.chars = moved_text(block, step.added.name.chars);
    step.removed.name.chars = moved_text(block, step.removed.name.chars);
    return step;
}
