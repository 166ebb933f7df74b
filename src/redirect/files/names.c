/* Removing, renaming and linking. */
#include <stdlib.h>
#include <string.h>

#include "redirect/files/files.h"

vf_reply vf_serve_unlinkat(int fd, const char *path, int flags) {
    return VF_WITH_PATH(found, fd, path, VF_TO_CHANGE,
                        flags == AT_REMOVEDIR ? vf_fs_rmdir(found.fs, found.text)
                        : flags == 0          ? vf_fs_unlink(found.fs, found.text)
                                              : -EINVAL);
}

vf_reply vf_serve_unlink(const char *path) { return vf_serve_unlinkat(AT_FDCWD, path, 0); }

vf_reply vf_serve_rmdir(const char *path) {
    return vf_serve_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

vf_reply vf_serve_remove(const char *path) {
    const vf_reply answer = vf_serve_unlink(path);
    return answer == -EISDIR ? vf_serve_rmdir(path) : answer;
}

typedef struct {
    vf_path from, to;
} path_pair;

static vf_reply find_pair(path_pair *out, int from_fd, const char *from, int to_fd,
                          const char *to) {
    const vf_reply first = vf_path_find(&out->from, from_fd, from, VF_TO_CHANGE);
    if (first && first != VF_PASS) return first;
    const vf_reply second = vf_path_find(&out->to, to_fd, to, VF_TO_CHANGE);
    if (second && second != VF_PASS) return second;
    return first != second || (!first && !vf_fs_equal(out->from.fs, out->to.fs)) ? -EXDEV : first;
}

static bool resolves_to_folder(const vf_path *path, char *out) {
    vf_stat status;
    return vf_peek_at_path(path->fs, path->text, false, &status) == 0 && status.type == VF_FOLDER &&
           vf_peek_real_path(path->fs, path->text, out) == 0;
}

static vf_reply rename_pair(const vf_path *from, const vf_path *to) {
    const vf_fs fs = from->fs;
    char before[VF_PATH_SIZE], after[VF_PATH_SIZE];
    const bool may_move_us = vf_has_changed_folder(fs) && resolves_to_folder(from, before);
    const int error = vf_fs_rename(fs, from->text, to->text);
    if (!error && may_move_us && resolves_to_folder(to, after))
        vf_paths_note_rename(fs, before, after);
    return error;
}

/* A provider cannot exchange two names, so a third stands in. Only the first step is a fault point.
 */
static vf_reply exchange_names(const vf_path *first, const vf_path *second) {
    vf_stat one, other;
    vf_reply error = vf_peek_at_path(first->fs, first->text, false, &one);
    if (!error) error = vf_peek_at_path(second->fs, second->text, false, &other);
    if (error || (one.id && one.id == other.id)) return error;
    size_t folder = strlen(first->text);
    while (folder > 0 && first->text[folder - 1] == '/') folder--;
    while (folder > 0 && first->text[folder - 1] != '/') folder--;
    vf_path spare = {.fs = first->fs};
    spare.text = spare.joined;
    if ((size_t)snprintf(spare.joined, sizeof spare.joined, "%.*s#exchange", (int)folder,
                         first->text) >= sizeof spare.joined)
        return -ENAMETOOLONG;
    if ((error = rename_pair(first, &spare))) return error;
    error = VF_QUIETLY(rename_pair(second, first));
    const vf_reply last = VF_QUIETLY(rename_pair(&spare, error ? first : second));
    /* The second name has gone if it was inside the first. */
    return error == -ENOENT ? -EINVAL : error ? error : last;
}

/* The lock keeps other threads from seeing the fake between the steps. */
static vf_reply exchange_at_once(const path_pair *paths) {
    const bool is_in_memory = vf_redirected()->is_in_memory;
    if (is_in_memory) vf_lock_library();
    const vf_reply error = exchange_names(&paths->from, &paths->to);
    if (is_in_memory) vf_unlock_library();
    return error;
}

vf_reply vf_serve_renameat2(int from_fd, const char *from, int to_fd, const char *to,
                            unsigned flags) {
    enum { NO_REPLACING = 1, EXCHANGING = 2 };
    path_pair paths;
    const vf_reply error = find_pair(&paths, from_fd, from, to_fd, to);
    if (error) return error;
    if (flags == EXCHANGING) return exchange_at_once(&paths);
    if (flags > NO_REPLACING) return -EINVAL;
    if (flags && vf_peek_at_path(paths.to.fs, paths.to.text, false, &(vf_stat){0}) == 0)
        return -EEXIST;
    return rename_pair(&paths.from, &paths.to);
}

vf_reply vf_serve_renameat(int from_fd, const char *from, int to_fd, const char *to) {
    return vf_serve_renameat2(from_fd, from, to_fd, to, 0);
}

vf_reply vf_serve_rename(const char *from, const char *to) {
    return vf_serve_renameat(AT_FDCWD, from, AT_FDCWD, to);
}

static vf_reply copy_contents(vf_file from, vf_file to) {
    char bytes[VF_BLOCK_SIZE];
    ptrdiff_t count = 0;
    for (int64_t at = 0; (count = vf_file_pread(from, bytes, sizeof bytes, at)) > 0; at += count) {
        const int error = vf_file_write_all(to, bytes, (size_t)count);
        if (error) return error;
    }
    if (count == 0) vf_file_seek(to, vf_file_seek(from, 0, VF_SEEK_CUR), VF_SEEK_SET);
    return count ? count : vf_file_sync(to);
}

/* Only the ready-made fake can name a file that has no name. For another, a copy takes its place.
 */
static vf_reply link_by_copying(vf_opened *opened, const vf_path *to) {
    const int flags = VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE | VF_OPEN_EXCLUSIVE;
    vf_file copy;
    vf_reply error = vf_fs_open(to->fs, to->text, flags, &copy);
    if (error) return error;
    error = VF_QUIETLY(copy_contents(opened->file, copy));
    VF_QUIETLY(error ? vf_fs_unlink(to->fs, to->text)
                     : vf_fs_chmod(to->fs, to->text, vf_peek_at(opened).mode));
    VF_QUIETLY(vf_file_close(error ? copy : opened->file));
    if (!error) opened->file = copy, opened->provider_appends = false;
    return error;
}

static vf_reply link_opened(vf_opened *opened, const vf_path *to) {
    if (!vf_fs_equal(opened->fs, to->fs)) return -EXDEV;
    if (!opened->awaits_name && vf_peek_at(opened).links == 0) return -ENOENT;
    vf_reply error = vf_detail_file_link(opened->file, to->fs, to->text);
    if (error == VF_DETAIL_NOT_FAKE && opened->awaits_name) error = link_by_copying(opened, to);
    if (error == VF_DETAIL_NOT_FAKE) {
        vf_path from;
        error = vf_path_of_opened(&from, opened);
        if (!error) error = vf_fs_link(to->fs, from.text, to->text);
    }
    if (!error) opened->awaits_name = false;
    return error;
}

vf_reply vf_serve_linkat(int from_fd, const char *from, int to_fd, const char *to, int flags) {
    const int source = from && !*from && (flags & AT_EMPTY_PATH) ? from_fd
                       : flags & AT_SYMLINK_FOLLOW               ? vf_descriptor_named(from)
                                                                 : -1;
    if (vf_descriptor_is_provided(source)) {
        const vf_reply answer =
            VF_WITH_PATH(found, to_fd, to, VF_TO_CHANGE,
                         VF_WITH_FILE_OR_PATH(opened, source, link_opened(opened, &found)));
        return answer == VF_PASS ? -EXDEV : answer;
    }
    flags &= ~AT_EMPTY_PATH;
    path_pair paths;
    char followed[VF_PATH_SIZE];
    vf_reply error = find_pair(&paths, from_fd, from, to_fd, to);
    if (!error && (flags & ~AT_SYMLINK_FOLLOW)) error = -EINVAL;
    if (!error && flags) error = vf_path_resolve_fully(paths.from.fs, paths.from.text, followed);
    return error ? error
                 : vf_fs_link(paths.to.fs, flags ? followed : paths.from.text, paths.to.text);
}

vf_reply vf_serve_link(const char *from, const char *to) {
    return vf_serve_linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

vf_reply vf_serve_symlinkat(const char *target, int fd, const char *path) {
    return VF_WITH_PATH(found, fd, path, VF_TO_CHANGE, vf_fs_symlink(found.fs, target, found.text));
}

vf_reply vf_serve_symlink(const char *target, const char *path) {
    return vf_serve_symlinkat(target, AT_FDCWD, path);
}

static vf_reply give_target(const char *target, size_t length, char *buffer, size_t size) {
    if (size > length) size = length;
    memcpy(buffer, target, size);
    return (vf_reply)size;
}

static vf_reply read_target(const vf_path *path, char *buffer, size_t size) {
    char target[VF_PATH_SIZE];
    const int length = size ? vf_fs_readlink(path->fs, path->text, target, sizeof target) : -EINVAL;
    return length < 0 ? length : give_target(target, (size_t)length, buffer, size);
}

/* This is realpath for all but the last part of a path that is in `joined`. */
static vf_reply find_link_itself(vf_path *path, char *out) {
    char *slash = strrchr(path->joined, '/');
    const char *name = slash ? slash + 1 : path->joined;
    if (slash) *slash = '\0';
    const vf_reply error = vf_peek_real_path(path->fs,
                                             !slash          ? "."
                                             : *path->joined ? path->joined
                                                             : "/",
                                             out);
    if (error) return error;
    const size_t length = out[1] ? strlen(out) : 0, room = VF_PATH_SIZE - length;
    return (size_t)snprintf(out + length, room, "/%s", name) < room ? 0 : -ENAMETOOLONG;
}

static vf_reply read_name(const vf_opened *opened, char *buffer, size_t size) {
    char target[VF_PATH_SIZE];
    vf_path path;
    vf_reply error = size ? vf_path_of_opened(&path, opened) : -EINVAL;
    if (!error)
        error = vf_link_target(opened) ? find_link_itself(&path, target)
                                       : vf_peek_real_path(path.fs, path.text, target);
    return error ? error : give_target(target, strlen(target), buffer, size);
}

static vf_reply read_open_link(const vf_opened *opened, char *buffer, size_t size) {
    const char *target = vf_link_target(opened);
    return !size ? -EINVAL : target ? give_target(target, strlen(target), buffer, size) : -ENOENT;
}

vf_reply vf_serve_readlinkat(int fd, const char *path, char *buffer, size_t size) {
    const int named = vf_descriptor_named(path);
    if (named >= 0) return VF_WITH_FILE_OR_PATH(opened, named, read_name(opened, buffer, size));
    if (path && !*path && vf_descriptor_is_provided(fd))
        return VF_WITH_FILE_OR_PATH(opened, fd, read_open_link(opened, buffer, size));
    return VF_WITH_PATH(found, fd, path, VF_TO_LOOK,
                        VF_THROUGH_LINKS(&found, false, read_target(&found, buffer, size)));
}

vf_reply vf_serve_readlink(const char *path, char *buffer, size_t size) {
    return vf_serve_readlinkat(AT_FDCWD, path, buffer, size);
}
