#include "tree.h"

#include <string.h>

#include "check/containers.h"

static void index_inode(vf_tree *tree, vf_inode *inode) {
    vf_table_add(&tree->by_id, &inode->by_id, (size_t)inode->id);
}

vf_tree *vf_tree_new(vf_tree *below) {
    vf_tree *tree = vf_heap_allocate(sizeof *tree);
    *tree = (vf_tree){.below = below};
    vf_list_init(&tree->inodes);
    if (!below) return tree;
    tree->last_id = below->last_id;
    tree->used = below->used;
    if (below->below || below->by_id.count) return tree;
    VF_LIST_EACH(link, &below->inodes) {
        index_inode(below, VF_CONTAINER(vf_inode, link, link));
    }
    return tree;
}

static void free_inode(vf_inode *inode) {
    if (inode->type == VF_REGULAR_FILE) vf_sparse_resize(&inode->data, 0);
    if (inode->type == VF_SYMLINK) vf_heap_free(inode->target);
    if (inode->type == VF_FOLDER) vf_table_free(&inode->names);
    vf_heap_free(inode);
}

void vf_tree_free(vf_tree *tree) {
    for (vf_link *link = tree->inodes.next, *next; link != &tree->inodes; link = next) {
        next = link->next;
        free_inode(VF_CONTAINER(vf_inode, link, link));
    }
    vf_heap_free(tree->by_id.buckets);
    vf_heap_free(tree);
}

vf_inode *vf_tree_add(vf_tree *tree, uint64_t id, vf_file_type type, unsigned mode,
                      const char *target) {
    static const vf_inode blank = {.names = {0}};
    vf_inode *inode = vf_heap_allocate(sizeof *inode);
    *inode = blank;
    inode->type = type;
    inode->mode = mode;
    inode->id = id;
    if (type == VF_SYMLINK) {
        const size_t size = strlen(target) + 1;
        inode->target = memcpy(vf_heap_allocate(size), target, size);
    }
    if (id > tree->last_id) tree->last_id = id;
    vf_list_append(&tree->inodes, &inode->link);
    if (tree->below) index_inode(tree, inode);
    return inode;
}

vf_inode *vf_tree_inode(vf_tree *tree, uint64_t id) {
    for (vf_entry *entry = NULL; (entry = vf_table_find(&tree->by_id, (size_t)id, entry));)
        if (VF_CONTAINER(vf_inode, by_id, entry)->id == id)
            return VF_CONTAINER(vf_inode, by_id, entry);

    vf_inode *below = vf_tree_inode(tree->below, id);
    vf_inode *inode = vf_tree_add(tree, id, below->type, below->mode, below->target);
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

void vf_tree_collect(vf_tree *tree, vf_inode *inode) {
    if (!inode || inode->links > 0 || inode->opens > 0) return;
    tree->used -= vf_inode_stored(inode);
    vf_list_remove(&inode->link);
    if (tree->below) vf_table_remove(&tree->by_id, &inode->by_id);
    free_inode(inode);
}

static vf_folder_entry *add_entry(vf_inode *folder, const vf_filename *name, vf_inode *inode) {
    vf_folder_entry *entry = vf_heap_allocate(sizeof *entry + name->length + 1);
    entry->inode = inode;
    entry->length = (uint8_t)name->length;
    memcpy(entry->name, name->chars, name->length);
    entry->name[name->length] = '\0';
    vf_table_add(&folder->names, &entry->entry, name->hash);
    return entry;
}

static vf_folder_entry *find_entry(vf_tree *tree, vf_inode *folder, const vf_filename *name) {
    for (vf_entry *found = NULL; (found = vf_table_find(&folder->names, name->hash, found));) {
        vf_folder_entry *entry = (vf_folder_entry *)found;
        if (entry->length == name->length && memcmp(entry->name, name->chars, name->length) == 0)
            return entry;
    }
    const vf_inode *below = folder->below ? vf_folder_get(tree->below, folder->below, name) : NULL;
    return below ? add_entry(folder, name, vf_tree_inode(tree, below->id)) : NULL;
}

vf_inode *vf_folder_get(vf_tree *tree, vf_inode *folder, const vf_filename *name) {
    const vf_folder_entry *entry = find_entry(tree, folder, name);
    return entry ? entry->inode : NULL;
}

static uint64_t hash_of_entry(const vf_filename *name, const vf_inode *inode) {
    return vf_hash_number(name->hash + inode->id * 0x9e3779b97f4a7c15U);
}

vf_inode *vf_folder_set(vf_tree *tree, vf_inode *folder, const vf_filename *name, vf_inode *inode) {
    vf_folder_entry *entry = find_entry(tree, folder, name);
    if (!entry) entry = add_entry(folder, name, NULL);
    vf_inode *old = entry->inode;
    entry->inode = inode;
    if (old) {
        folder->name_count--;
        folder->names_hash -= hash_of_entry(name, old);
        if (--old->links == 0 && old->type == VF_FOLDER) old->parent = NULL;
    }
    if (inode) {
        folder->name_count++;
        folder->names_hash += hash_of_entry(name, inode);
        inode->links++;
        if (inode->type == VF_FOLDER) {
            inode->parent = folder;
            inode->own_name = entry;
        }
    } else if (!folder->below || !vf_folder_get(tree->below, folder->below, name)) {
        vf_table_remove(&folder->names, &entry->entry);
        vf_heap_free(entry);
    }
    return old;
}

const vf_folder_entry *vf_folder_next(vf_tree *tree, vf_inode *folder,
                                      const vf_folder_entry *after) {
    if (!after && folder->below) {
        for (const vf_folder_entry *below = NULL;
             (below = vf_folder_next(tree->below, folder->below, below));) {
            const vf_filename name = vf_entry_filename(below);
            find_entry(tree, folder, &name);
        }
    }
    const vf_folder_entry *entry = after;
    do {
        entry =
            (const vf_folder_entry *)vf_table_next(&folder->names, entry ? &entry->entry : NULL);
    } while (entry && !entry->inode);
    return entry;
}
