/* A tree's inodes, and the names in its folders. */
#include <string.h>

#include "tree.h"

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

/* ---- Folders ---- */

static fs_folder_entry *add_entry(fs_inode *folder, const fs_filename *name, fs_inode *inode) {
    fs_folder_entry *entry = vf_heap_allocate(sizeof *entry + name->length + 1);
    entry->inode = inode;
    entry->length = (uint8_t)name->length;
    memcpy(entry->name, name->chars, name->length);
    entry->name[name->length] = '\0';
    vf_table_add(&folder->names, &entry->entry, name->hash);
    return entry;
}

static fs_folder_entry *find_entry(fs_tree *tree, fs_inode *folder, const fs_filename *name) {
    for (vf_entry *found = NULL; (found = vf_table_find(&folder->names, name->hash, found));) {
        fs_folder_entry *entry = (fs_folder_entry *)found;
        if (entry->length == name->length && memcmp(entry->name, name->chars, name->length) == 0)
            return entry;
    }
    const fs_inode *below = folder->below ? vf_folder_get(tree->below, folder->below, name) : NULL;
    return below ? add_entry(folder, name, vf_tree_inode(tree, below->id)) : NULL;
}

fs_inode *vf_folder_get(fs_tree *tree, fs_inode *folder, const fs_filename *name) {
    const fs_folder_entry *entry = find_entry(tree, folder, name);
    return entry ? entry->inode : NULL;
}

static uint64_t hash_of_entry(const fs_filename *name, const fs_inode *inode) {
    return vf_hash_number(name->hash + inode->id * 0x9e3779b97f4a7c15U);
}

fs_inode *vf_folder_set(fs_tree *tree, fs_inode *folder, const fs_filename *name, fs_inode *inode) {
    fs_folder_entry *entry = find_entry(tree, folder, name);
    if (!entry) entry = add_entry(folder, name, NULL);
    fs_inode *old = entry->inode;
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

/* A walk passes every bucket, so a folder that was once large must give its buckets up. */
static void shrink_names(vf_table *names) {
    size_t buckets = names->bucket_count;
    while (buckets > 8 && buckets / 8 > names->count) buckets /= 2;
    if (buckets < names->bucket_count)
        vf_heap_free(
            vf_table_rehash(names, vf_heap_allocate(buckets * sizeof(vf_entry *)), buckets));
}

const fs_folder_entry *vf_folder_next(fs_tree *tree, fs_inode *folder,
                                      const fs_folder_entry *after) {
    if (!after) shrink_names(&folder->names);
    if (!after && folder->below) {
        for (const fs_folder_entry *below = NULL;
             (below = vf_folder_next(tree->below, folder->below, below));) {
            const fs_filename name = entry_filename(below);
            find_entry(tree, folder, &name);
        }
    }
    const fs_folder_entry *entry = after;
    do {
        entry =
            (const fs_folder_entry *)vf_table_next(&folder->names, entry ? &entry->entry : NULL);
    } while (entry && !entry->inode);
    return entry;
}
