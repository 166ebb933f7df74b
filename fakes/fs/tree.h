/* Files, folders and their names, with no rules about who may do what.
 *
 * A tree may lie over another, whose contents must not change meanwhile. It copies each inode and
 * name up when it is first needed, so making one costs nothing however much lies below. */
#ifndef VFAKE_FAKES_FS_TREE_H
#define VFAKE_FAKES_FS_TREE_H

#include <vfake/check/containers.h>
#include <vfake/fs.h>

/* ---- sparse.c: a file's bytes ---- */

enum { SPARSE_PAGE_BITS = 12, SPARSE_PAGE = 1 << SPARSE_PAGE_BITS };

typedef struct fs_chunk fs_chunk;

/* A zeroed fs_sparse is an empty file. Copies share the pages that neither has changed. */
typedef struct fs_sparse {
    fs_chunk *root;
    int64_t size;
    uint64_t reserved; /* At least this many bytes count as stored. */
    unsigned height;
} fs_sparse;

/* Gives how many bytes count against the quota. */
uint64_t vf_sparse_stored(const fs_sparse *data);

fs_sparse vf_sparse_copy(const fs_sparse *data);
void vf_sparse_resize(fs_sparse *data, int64_t size);

/* Holes read as zeros. */
void vf_sparse_read(const fs_sparse *data, int64_t offset, void *buffer, size_t size);
void vf_sparse_write(fs_sparse *data, int64_t offset, const void *bytes, size_t size);

/* Gives the first offset from this one on that is in no hole, or else one that is past the data. */
int64_t vf_sparse_skip_hole(const fs_sparse *data, int64_t offset);

/* Gives how much of such a write can be done by storing at most `room` more bytes. */
size_t vf_sparse_fitting(const fs_sparse *data, int64_t offset, size_t size, uint64_t room);

/* Equal contents give equal hashes, holes or not. Only what has changed is hashed again. */
uint64_t vf_sparse_hash(const fs_sparse *data);

/* ---- tree.c: inodes and names ---- */

typedef struct fs_inode fs_inode;

struct fs_inode {
    vf_entry by_id;
    vf_file_type type;
    unsigned mode;
    uint32_t links, opens;
    uint64_t id;
    int64_t modified;
    union {
        fs_sparse data;
        char *target;
        struct {
            vf_table names; /* Its items are fs_folder_entry, copied up as needed. */
            size_t name_count;
            uint64_t names_hash;
            fs_inode *parent;                       /* It is NULL once the folder is removed. */
            const struct fs_folder_entry *own_name; /* The root has none. */
        };
    };
    fs_inode *below; /* The inode is a copy of this one, in the tree below. */
};

/* One part of a path. */
typedef struct fs_filename {
    const char *chars;
    size_t length, hash;
} fs_filename;

typedef struct fs_folder_entry {
    vf_entry entry;
    fs_inode *inode; /* NULL hides a name that the tree below has. */
    uint8_t length;
    char name[];
} fs_folder_entry;

typedef struct fs_tree {
    struct fs_tree *below;
    vf_table by_id;
    uint64_t last_id;
    uint64_t used;           /* Whoever changes a file keeps this sum of the files' stored bytes. */
    int64_t real_times_from; /* Unless this is 0, later times are real, and differ in each run. */
} fs_tree;

/* `below` may be NULL. Freeing a tree leaves it alone. */
fs_tree *vf_tree_new(fs_tree *below);
void vf_tree_free(fs_tree *tree);

/* The new inode has no name yet. `target` is a symlink's, and is copied. */
fs_inode *vf_tree_add(fs_tree *tree, uint64_t id, vf_file_type type, unsigned mode,
                      const char *target);

/* Looks in this tree alone, and gives NULL if the inode is not there. */
fs_inode *vf_tree_find(const fs_tree *tree, uint64_t id);

/* Copies the inode up if need be. Gives NULL if no tree has it. */
fs_inode *vf_tree_inode(fs_tree *tree, uint64_t id);

/* Frees the inode if it has no name and is not open. NULL is ignored. */
void vf_tree_collect(fs_tree *tree, fs_inode *inode);

fs_inode *vf_folder_get(fs_tree *tree, fs_inode *folder, const fs_filename *name);

/* Points the name at `inode`, or removes it for NULL. Gives what it pointed at before. */
fs_inode *vf_folder_set(fs_tree *tree, fs_inode *folder, const fs_filename *name, fs_inode *inode);

/* Walks the folder's names in no set order, from NULL to NULL. Fetch the next name before you
 * remove one. */
const fs_folder_entry *vf_folder_next(fs_tree *tree, fs_inode *folder,
                                      const fs_folder_entry *after);

static inline fs_filename entry_filename(const fs_folder_entry *entry) {
    return (fs_filename){entry->name, entry->length, entry->entry.hash};
}

static inline uint64_t inode_stored(const fs_inode *inode) {
    return inode->type == VF_REGULAR_FILE ? vf_sparse_stored(&inode->data) : 0;
}

/* A write or a truncation also clears set-user-ID, and a set-group-ID that is in effect. */
static inline void inode_note_write(fs_inode *inode, int64_t time) {
    inode->modified = time;
    inode->mode &= inode->mode & 010 ? ~06000U : ~04000U;
}

#endif
