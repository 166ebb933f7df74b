/* ftw and nftw. A folder's names are all read before any is visited, so nothing stays open. */
#include <string.h>

#include <vfake/check/containers.h>

#include "redirect/files/rare.h"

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

int vf_read_folder(const char *path, vf_text *names) {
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
        if (vf_is_dots(names->items + at)) continue;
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
    const int error = vf_read_folder(walk->path.items, &names);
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
