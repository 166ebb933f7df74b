/* Files, folders and their names, with no rules about who may do what.
 *
 * A tree may lie over another, whose contents must not change meanwhile. It copies each inode and
 * name up when it is first needed, so making one costs nothing however much lies below. */
#ifndef VFAKE_FAKES_FS_TREE_H
#define VFAKE_FAKES_FS_TREE_H

#include <vfake/fs.h>

#include "core/list.h"
#include "core/table.h"
#include "sparse.h"

typedef struct vf_inode vf_inode;

struct vf_inode {
    vf_file_type type;
    unsigned mode;
    uint32_t links, opens;
    uint64_t id;
    int64_t modified;
    union {
        vf_sparse data;
        char *target;
        struct {
            vf_table names; /* of vf_folder_entry; those below come on demand */
            size_t name_count;
            uint64_t names_hash;
            vf_inode *parent;                       /* NULL once removed */
            const struct vf_folder_entry *own_name; /* in the parent; NULL for the root */
        };
    };
    vf_inode *below; /* what this is a copy of */
    vf_link link;
    vf_entry by_id;
};

/* One part of a path. */
typedef struct vf_filename {
    const char *chars;
    size_t length, hash;
} vf_filename;

typedef struct vf_folder_entry {
    vf_entry entry;
    vf_inode *inode; /* NULL hides a name below */
    uint8_t length;
    char name[];
} vf_folder_entry;

typedef struct vf_tree {
    struct vf_tree *below;
    vf_link inodes;
    vf_table by_id; /* kept only in trees that lie over or under another */
    uint64_t last_id;
    uint64_t used; /* the files' stored bytes; whoever changes a file keeps it up */
} vf_tree;

/* `below` may be NULL. Freeing a tree leaves it alone. */
vf_tree *vf_tree_new(vf_tree *below);
void vf_tree_free(vf_tree *tree);

/* With no name yet. `target` is a symlink's, and is copied. */
vf_inode *vf_tree_add(vf_tree *tree, uint64_t id, vf_file_type type, unsigned mode,
                      const char *target);

/* Only in a tree that lies over another. */
vf_inode *vf_tree_inode(vf_tree *tree, uint64_t id);

/* Frees the inode if it has no name and is not open. NULL is ignored. */
void vf_tree_collect(vf_tree *tree, vf_inode *inode);

vf_inode *vf_folder_get(vf_tree *tree, vf_inode *folder, const vf_filename *name);

/* Points the name at `inode`, or removes it for NULL. Gives what it pointed at before. */
vf_inode *vf_folder_set(vf_tree *tree, vf_inode *folder, const vf_filename *name, vf_inode *inode);

/* Walks the folder's names in no set order, from NULL to NULL. Fetch the next before removing one.
 */
const vf_folder_entry *vf_folder_next(vf_tree *tree, vf_inode *folder,
                                      const vf_folder_entry *after);

static inline vf_filename vf_entry_filename(const vf_folder_entry *entry) {
    return (vf_filename){entry->name, entry->length, entry->entry.hash};
}

static inline uint64_t vf_inode_stored(const vf_inode *inode) {
    return inode->type == VF_REGULAR_FILE ? vf_sparse_stored(&inode->data) : 0;
}

/* What a write or a truncation does besides: it clears set-user-ID, and a working set-group-ID. */
static inline void vf_inode_mark_written(vf_inode *inode, int64_t time) {
    inode->modified = time;
    inode->mode &= inode->mode & 010 ? ~06000U : ~04000U;
}

#endif
