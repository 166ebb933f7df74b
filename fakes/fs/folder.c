/* The names in a folder of a tree. */
#include "tree.h"

#include <string.h>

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
