/* Walking trees. A folder's names are all read before any is visited, so nothing stays open. */
#include <stdlib.h>
#include <string.h>

#include "redirect/files/files.h"

/* ---- ftw and nftw ---- */

/* These are glibc's, and musl has no names for them. */
enum { RETURNS_ACTIONS = 16, SKIP_SUBTREE = 2, SKIP_SIBLINGS = 3 };

typedef struct {
    vf_entry entry;
    dev_t device;
    ino_t inode;
} seen_folder;

typedef struct {
    vf_plain_visitor visit_plainly;
    vf_tree_visitor visit;
    int flags;
    dev_t device;
    vf_text path;
    vf_table seen;
    char start[VF_PATH_SIZE]; /* With FTW_CHDIR, this is the working folder of the call. */
} tree_walk;

static bool is_dots(const char *name) { return strcmp(name, ".") == 0 || strcmp(name, "..") == 0; }

/* Adds each of the folder's names, with its NUL. Gives 0 or an errno. */
static int read_folder(const char *path, vf_text *names) {
    DIR *folder = vf_route_opendir(path);
    if (!folder) return errno;
    for (const struct dirent *entry; (errno = 0, entry = vf_route_readdir(folder));)
        vf_text_add_bytes(names, entry->d_name, strlen(entry->d_name) + 1);
    const int error = errno;
    vf_route_closedir(folder);
    return error;
}

/* Symlinks may lead to a folder again, and it is walked only the first time. */
static bool was_seen(tree_walk *walk, const struct stat *status) {
    const size_t hash = (size_t)vf_hash_number(status->st_ino);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&walk->seen, hash, entry));) {
        const seen_folder *seen = (const seen_folder *)(void *)entry;
        if (seen->inode == status->st_ino && seen->device == status->st_dev) return true;
    }
    seen_folder *seen = vf_heap_allocate(sizeof *seen);
    *seen = (seen_folder){.device = status->st_dev, .inode = status->st_ino};
    vf_table_add(&walk->seen, &seen->entry, hash);
    return false;
}

/* Makes the first `length` bytes of the path the working folder. */
static int enter_prefix(tree_walk *walk, size_t length) {
    char *end = walk->path.items + length;
    const char kept = *end;
    *end = '\0';
    const int result = length ? vf_route_chdir(walk->path.items) : 0;
    *end = kept;
    return result;
}

static int report(tree_walk *walk, const struct stat *status, int type, struct FTW place) {
    const char *path = walk->path.items;
    if (!walk->visit) return walk->visit_plainly(path, status, type == FTW_SLN ? FTW_NS : type);
    if (!(walk->flags & FTW_CHDIR)) return walk->visit(path, status, type, &place);
    /* As in glibc, a folder that is visited after its contents is still the working one. */
    if (enter_prefix(walk, type == FTW_DP ? walk->path.count : (size_t)place.base) != 0) return -1;
    const int result = walk->visit(path, status, type, &place), saved_errno = errno;
    if (vf_route_chdir(walk->start) != 0) return -1;
    errno = saved_errno;
    return result;
}

static int unless_action(const tree_walk *walk, int result, int action) {
    return (walk->flags & RETURNS_ACTIONS) && result == action ? 0 : result;
}

static int walk_entry(tree_walk *walk, struct FTW place);

static int walk_names(tree_walk *walk, const vf_text *names, int level) {
    const size_t length = walk->path.count;
    int result = 0;
    for (size_t at = 0; !result && at < names->count; at += strlen(names->items + at) + 1) {
        if (is_dots(names->items + at)) continue;
        if (walk->path.items[length - 1] != '/') vf_text_add(&walk->path, "/");
        const struct FTW place = {.base = (int)walk->path.count, .level = level};
        vf_text_add(&walk->path, names->items + at);
        result = walk_entry(walk, place);
        vf_text_truncate(&walk->path, length);
    }
    return unless_action(walk, result, SKIP_SIBLINGS);
}

static int walk_folder(tree_walk *walk, const struct stat *status, struct FTW place) {
    const bool is_last = walk->flags & FTW_DEPTH;
    vf_text names = {0};
    const int error = read_folder(walk->path.items, &names);
    int result = -1;
    if (error == EACCES) result = report(walk, status, FTW_DNR, place);
    if (!error) result = is_last ? 0 : report(walk, status, FTW_D, place);
    if (!error && !result) result = walk_names(walk, &names, place.level + 1);
    if (!error && !result && is_last) result = report(walk, status, FTW_DP, place);
    vf_text_free(&names);
    if (error) errno = error;
    return result;
}

/* Gives -1 for an error that ends the walk. */
static int find_type(const tree_walk *walk, bool is_root, struct stat *out) {
    const char *path = walk->path.items;
    const bool follows = !(walk->flags & FTW_PHYS);
    if ((follows ? vf_route_stat : vf_route_lstat)(path, out) == 0)
        return S_ISDIR(out->st_mode) ? FTW_D : S_ISLNK(out->st_mode) ? FTW_SL : FTW_F;
    const int error = errno;
    if (error != ENOENT && error != EACCES) return -1;
    if (follows && vf_route_lstat(path, out) == 0 && S_ISLNK(out->st_mode)) return FTW_SLN;
    errno = error;
    return is_root ? -1 : FTW_NS;
}

static int walk_entry(tree_walk *walk, struct FTW place) {
    struct stat status = {0};
    const int type = find_type(walk, place.level == 0, &status);
    if (type < 0) return -1;
    if (place.level == 0) walk->device = status.st_dev;
    if (type != FTW_NS && (walk->flags & FTW_MOUNT) && status.st_dev != walk->device) return 0;
    if (type == FTW_D && !(walk->flags & FTW_PHYS) && was_seen(walk, &status)) return 0;
    return unless_action(walk,
                         type == FTW_D ? walk_folder(walk, &status, place)
                                       : report(walk, &status, type, place),
                         SKIP_SUBTREE);
}

int vf_walk_tree(const char *path, vf_plain_visitor visit_plainly, vf_tree_visitor visit,
                 int flags) {
    tree_walk walk = {.visit_plainly = visit_plainly, .visit = visit, .flags = flags};
    if (!*path) return errno = ENOENT, -1;
    if ((flags & FTW_CHDIR) && !vf_route_getcwd(walk.start, sizeof walk.start)) return -1;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    vf_text_add_bytes(&walk.path, path, length);
    while (length > 0 && path[length - 1] != '/') length--;
    const int result = walk_entry(&walk, (struct FTW){.base = (int)length, .level = 0});
    vf_text_free(&walk.path);
    vf_table_free(&walk.seen);
    return unless_action(&walk, result, SKIP_SIBLINGS);
}

/* ---- fts, as with FTS_NOCHDIR. libc's fts_set serves, since it only writes to the entry. ---- */

#ifdef __GLIBC__

typedef struct {
    vf_entry entry;
    FTS state;
    vf_fts_order compare;
    FTSENT *above_roots; /* It is the current entry until the first read. */
} fts_walk;

static vf_table fts_walks;

static fts_walk *walk_of(FTS *state) { return VF_CONTAINER(fts_walk, state, state); }

bool vf_fts_is_provided(const FTS *walk) { return vf_registry_find(&fts_walks, walk) != NULL; }

static char *name_of(FTSENT *entry) { return (char *)entry + offsetof(FTSENT, fts_name); }

/* One block holds the entry, its name, its path and its status. */
static FTSENT *new_entry(FTSENT *parent, const char *name) {
    const size_t length = strlen(name), before = parent ? parent->fts_pathlen : 0;
    const size_t path_size = before + length + 2, texts = sizeof(FTSENT) + length + path_size;
    const size_t status_at = texts + -texts % _Alignof(struct stat);
    char *block = vf_heap_allocate(status_at + sizeof(struct stat));
    FTSENT *entry = memset(block, 0, status_at + sizeof(struct stat));
    entry->fts_path = entry->fts_accpath = block + sizeof(FTSENT) + length;
    entry->fts_statp = (void *)(block + status_at);
    entry->fts_parent = parent;
    entry->fts_level = (short)(parent ? parent->fts_level + 1 : FTS_ROOTPARENTLEVEL);
    entry->fts_instr = FTS_NOINSTR;
    entry->fts_namelen = (unsigned short)length;
    memcpy(name_of(entry), name, length);
    entry->fts_pathlen = (unsigned short)snprintf(
        entry->fts_path, path_size, "%s%s%s", before ? parent->fts_path : "",
        before && parent->fts_path[before - 1] != '/' ? "/" : "", name);
    return entry;
}

static void free_entries(FTSENT *entry) {
    for (FTSENT *next; entry; entry = next) {
        next = entry->fts_link;
        vf_heap_free(entry);
    }
}

static unsigned short kind_of_folder(FTSENT *entry) {
    if (entry->fts_level > FTS_ROOTLEVEL && is_dots(name_of(entry))) return FTS_DOT;
    for (FTSENT *above = entry->fts_parent; above->fts_parent; above = above->fts_parent) {
        if (above->fts_ino != entry->fts_ino || above->fts_dev != entry->fts_dev) continue;
        entry->fts_cycle = above;
        return FTS_DC;
    }
    return FTS_D;
}

static unsigned short find_kind(const FTS *walk, FTSENT *entry, bool follows) {
    struct stat *status = entry->fts_statp;
    follows |= (walk->fts_options & FTS_LOGICAL) != 0;
    if ((follows ? vf_route_stat : vf_route_lstat)(entry->fts_path, status) != 0) {
        const int error = errno;
        if (follows && vf_route_lstat(entry->fts_path, status) == 0 && S_ISLNK(status->st_mode))
            return FTS_SLNONE;
        entry->fts_errno = error;
        return FTS_NS;
    }
    entry->fts_ino = status->st_ino, entry->fts_dev = status->st_dev;
    entry->fts_nlink = status->st_nlink;
    if (S_ISDIR(status->st_mode)) return kind_of_folder(entry);
    if (!follows && (walk->fts_options & FTS_NOSTAT) && entry->fts_level > FTS_ROOTLEVEL)
        return FTS_NSOK;
    return S_ISLNK(status->st_mode) ? FTS_SL : S_ISREG(status->st_mode) ? FTS_F : FTS_DEFAULT;
}

static int compare_fts_entries(const void *a, const void *b, void *walk) {
    const FTSENT *left = *(FTSENT *const *)a, *right = *(FTSENT *const *)b;
    return ((const fts_walk *)walk)->compare(&left, &right);
}

/* Gives the entries of those names, in order and linked. */
static FTSENT *new_entries(fts_walk *walk, FTSENT *parent, const vf_text *names) {
    const int options = walk->state.fts_options;
    const bool are_roots = parent == walk->above_roots;
    VF_ARRAY(FTSENT *) entries = {0};
    for (size_t at = 0; at < names->count; at += strlen(names->items + at) + 1) {
        if (!are_roots && !(options & FTS_SEEDOT) && is_dots(names->items + at)) continue;
        FTSENT *entry = new_entry(parent, names->items + at);
        entry->fts_info = find_kind(&walk->state, entry, are_roots && (options & FTS_COMFOLLOW));
        VF_PUSH(entries, entry);
    }
    if (walk->compare && entries.count > 1)
        qsort_r(entries.items, entries.count, sizeof(FTSENT *), compare_fts_entries, walk);
    FTSENT *first = NULL;
    for (size_t i = entries.count; i-- > 0; first = entries.items[i])
        entries.items[i]->fts_link = first;
    vf_heap_free(entries.items);
    return first;
}

FTS *vf_fts_open(char *const *roots, int options, vf_fts_order compare) {
    if (options & ~FTS_OPTIONMASK) return errno = EINVAL, NULL;
    for (char *const *root = roots; *root; root++)
        if (!**root) return errno = ENOENT, NULL;
    vf_text names = {0};
    for (; *roots; roots++) vf_text_add_bytes(&names, *roots, strlen(*roots) + 1);
    fts_walk *walk = vf_heap_allocate(sizeof *walk);
    *walk = (fts_walk){.state.fts_options = options | FTS_NOCHDIR, .compare = compare};
    walk->state.fts_cur = walk->above_roots = new_entry(NULL, "");
    walk->state.fts_child = new_entries(walk, walk->above_roots, &names);
    vf_text_free(&names);
    vf_registry_add(&fts_walks, &walk->entry, &walk->state);
    return &walk->state;
}

FTSENT *vf_fts_children(FTS *walk, int options) {
    FTSENT *current = walk->fts_cur;
    errno = options && options != FTS_NAMEONLY ? EINVAL : 0;
    if (errno || !current) return NULL;
    if (!current->fts_parent) return walk->fts_child;
    if (current->fts_info != FTS_D) return NULL;
    vf_text names = {0};
    const int error = read_folder(current->fts_path, &names);
    free_entries(walk->fts_child);
    walk->fts_child = error ? NULL : new_entries(walk_of(walk), current, &names);
    vf_text_free(&names);
    errno = error;
    return walk->fts_child;
}

/* Once its turn has come, a root is named by the last part of its path. */
static void begin_root(FTS *walk, FTSENT *root) {
    const char *slash = strrchr(root->fts_path, '/');
    if (slash && root->fts_pathlen > 1) {
        root->fts_namelen = (unsigned short)strlen(slash + 1);
        memcpy(name_of(root), slash + 1, root->fts_namelen + 1U);
    }
    walk->fts_dev = root->fts_dev;
}

/* Moves to `next`, or to the first sibling after it that is not skipped, or else up to `parent`. */
static FTSENT *move_to(FTS *walk, FTSENT *next, FTSENT *parent) {
    while (next && next->fts_instr == FTS_SKIP) {
        FTSENT *skipped = next;
        next = next->fts_link;
        vf_heap_free(skipped);
    }
    if (!next) {
        parent->fts_info = FTS_DP;
        errno = 0;
        return walk->fts_cur = parent->fts_parent ? parent : NULL;
    }
    if (next->fts_instr == FTS_FOLLOW) next->fts_info = find_kind(walk, next, true);
    next->fts_instr = FTS_NOINSTR;
    if (next->fts_level == FTS_ROOTLEVEL) begin_root(walk, next);
    return walk->fts_cur = next;
}

static FTSENT *take_children(FTS *walk) {
    FTSENT *children = walk->fts_child;
    walk->fts_child = NULL;
    return children;
}

static FTSENT *descend(FTS *walk, FTSENT *folder, bool skips) {
    if (skips || ((walk->fts_options & FTS_XDEV) && folder->fts_dev != walk->fts_dev)) {
        free_entries(take_children(walk));
    } else if (!walk->fts_child && !vf_fts_children(walk, 0) && errno) {
        folder->fts_info = FTS_DNR;
        folder->fts_errno = errno;
        return folder;
    }
    return move_to(walk, take_children(walk), folder);
}

FTSENT *vf_fts_read(FTS *walk) {
    FTSENT *current = walk->fts_cur;
    if (!current) return NULL;
    if (!current->fts_parent) return move_to(walk, take_children(walk), current);
    const int instruction = current->fts_instr, kind = current->fts_info;
    current->fts_instr = FTS_NOINSTR;
    const bool follows = instruction == FTS_FOLLOW && (kind == FTS_SL || kind == FTS_SLNONE);
    if (follows || instruction == FTS_AGAIN) {
        free_entries(take_children(walk));
        current->fts_info = find_kind(walk, current, follows);
        return current;
    }
    if (kind == FTS_D) return descend(walk, current, instruction == FTS_SKIP);
    FTSENT *next = current->fts_link, *parent = current->fts_parent;
    vf_heap_free(current);
    return move_to(walk, next, parent);
}

int vf_fts_close(FTS *walk) {
    fts_walk *self = walk_of(walk);
    free_entries(walk->fts_child);
    for (FTSENT *entry = walk->fts_cur, *parent; entry && entry->fts_parent; entry = parent) {
        parent = entry->fts_parent;
        free_entries(entry);
    }
    vf_heap_free(self->above_roots);
    vf_registry_remove(&fts_walks, &self->entry);
    vf_heap_free(self);
    return 0;
}

#endif
