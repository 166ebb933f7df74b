#include "tree.h"

#include <string.h>

fs_tree *vf_tree_new(fs_tree *below) {
    fs_tree *tree = vf_heap_allocate(sizeof *tree);
    *tree = below ? *below : (fs_tree){0};
    tree->below = below;
    tree->by_id = (vf_table){0};
    return tree;
}

static void free_inode(fs_inode *inode) {
    if (inode->type == VF_REGULAR_FILE) vf_sparse_resize(&inode->data, 0);
    if (inode->type == VF_SYMLINK) vf_heap_free(inode->target);
    if (inode->type == VF_FOLDER) vf_table_free(&inode->names);
    vf_heap_free(inode);
}

void vf_tree_free(fs_tree *tree) {
    for (vf_entry *entry = vf_table_next(&tree->by_id, NULL), *next; entry; entry = next) {
        next = vf_table_next(&tree->by_id, entry);
        free_inode((fs_inode *)entry);
    }
    vf_heap_free(tree->by_id.buckets);
    vf_heap_free(tree);
}

fs_inode *vf_tree_add(fs_tree *tree, uint64_t id, vf_file_type type, unsigned mode,
                      const char *target) {
    static const fs_inode blank = {.names = {0}};
    fs_inode *inode = vf_heap_allocate(sizeof *inode);
    *inode = blank;
    inode->type = type;
    inode->mode = mode;
    inode->id = id;
    if (type == VF_SYMLINK) {
        const size_t size = strlen(target) + 1;
        inode->target = memcpy(vf_heap_allocate(size), target, size);
    }
    if (id > tree->last_id) tree->last_id = id;
    vf_table_add(&tree->by_id, &inode->by_id, (size_t)id);
    return inode;
}

fs_inode *vf_tree_find(const fs_tree *tree, uint64_t id) {
    vf_entry *entry = NULL;
    while ((entry = vf_table_find(&tree->by_id, (size_t)id, entry)))
        if (((fs_inode *)entry)->id == id) break;
    return (fs_inode *)entry;
}

fs_inode *vf_tree_inode(fs_tree *tree, uint64_t id) {
    fs_inode *inode = vf_tree_find(tree, id);
    fs_inode *below = inode || !tree->below ? NULL : vf_tree_inode(tree->below, id);
    if (!below) return inode;
    inode = vf_tree_add(tree, id, below->type, below->mode, below->target);
    inode->below = below;
    inode->links = below->links;
    inode->modified = below->modified;
    if (inode->type == VF_REGULAR_FILE) inode->data = vf_sparse_copy(&below->data);
    if (inode->type == VF_FOLDER) {
        inode->name_count = below->name_count;
        inode->names_hash = below->names_hash;
        inode->own_name = below->own_name;
        if (below->parent) inode->parent = vf_tree_inode(tree, below->parent->id);
    }
    return inode;
}

void vf_tree_collect(fs_tree *tree, fs_inode *inode) {
    if (!inode || inode->links > 0 || inode->opens > 0) return;
    tree->used -= inode_stored(inode);
    vf_table_remove(&tree->by_id, &inode->by_id);
    free_inode(inode);
}
