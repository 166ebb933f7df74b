/* realpath and getcwd. */
#include <string.h>

#include "redirect/files/paths.h"

enum { MOST_SYMLINKS = 40 };

/* Puts the target of the symlink at `link` in front of `rest`, which lies in `pending`. */
static vf_reply splice_target(vf_fs fs, const char *link, const char *rest, char *pending) {
    char target[VF_PATH_SIZE];
    const int length = vf_fs_readlink(fs, link, target, sizeof target);
    if (length < 0) return length;
    if ((size_t)length + strlen(rest) >= VF_PATH_SIZE) return -ENAMETOOLONG;
    memmove(pending + length, rest, strlen(rest) + 1);
    memcpy(pending, target, (size_t)length);
    return 0;
}

/* This serves a provider that has no real_path. Its relative paths are taken to start at "/". */
static vf_reply walk_to_real_path(vf_fs fs, const char *path, char *out) {
    char pending[VF_PATH_SIZE];
    vf_stat status;
    vf_reply error = vf_fs_stat(fs, path, &status);
    snprintf(pending, sizeof pending, "%s", path);
    size_t length = 0, symlinks = 0;
    for (const char *name = pending; !error && *(name += strspn(name, "/"));) {
        const size_t size = strcspn(name, "/");
        const char *rest = name + size;
        if (size <= 2 && strncmp(name, "..", size) == 0) {
            while (size == 2 && length > 0 && out[--length] != '/') continue;
        } else if (length + size + 2 > VF_PATH_SIZE || symlinks > MOST_SYMLINKS) {
            error = symlinks > MOST_SYMLINKS ? -ELOOP : -ENAMETOOLONG;
        } else {
            snprintf(out + length, VF_PATH_SIZE - length, "/%.*s", (int)size, name);
            error = vf_fs_lstat(fs, out, &status);
            if (!error && status.type == VF_SYMLINK) {
                symlinks++;
                error = splice_target(fs, out, rest, pending);
                rest = pending;
                if (*rest == '/') length = 0;
            } else {
                length += size + 1;
            }
        }
        name = rest;
    }
    if (length == 0) out[length++] = '/';
    out[length] = '\0';
    return error;
}

vf_reply vf_path_resolve_fully(vf_fs fs, const char *path, char *out) {
    if (!fs.impl->real_path) return walk_to_real_path(fs, path, out);
    const int length = vf_fs_real_path(fs, path, out, VF_PATH_SIZE);
    return length == -ERANGE ? -ENAMETOOLONG : length < 0 ? length : 0;
}

/* With no buffer, the result is a new block of `size` bytes, or of its own size if that is 0. */
static vf_reply give_text(const char *resolved, char *buffer, size_t size) {
    const size_t needed = strlen(resolved) + 1;
    if (size > 0 && size < needed) return -ERANGE;
    if (!buffer) {
        const unsigned mark = vf_lift_mark();
        buffer = vf_entry_malloc(size ? size : needed);
        vf_own_depth = mark;
    }
    return buffer ? vf_reply_pointer(memcpy(buffer, resolved, needed)) : -ENOMEM;
}

static vf_reply give_real_path(const vf_path *path, char *buffer, size_t size) {
    char resolved[VF_PATH_SIZE];
    const vf_reply error = vf_path_resolve_fully(path->fs, path->text, resolved);
    return error ? error : give_text(resolved, buffer, size);
}

vf_reply vf_serve_realpath(const char *path, char *buffer) {
    if (!path) return VF_PASS;
    return VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_LOOK, give_real_path(&found, buffer, 0));
}

vf_reply vf_serve_getcwd(char *buffer, size_t size) {
    if (!vf_files_are_redirected()) return VF_PASS;
    if (buffer && size == 0) return -EINVAL;
    vf_path host;
    if (vf_copy_host_folder(&host)) return give_text(host.joined, buffer, size);
    return VF_WITH_PATH(found, AT_FDCWD, ".", VF_TO_CHANGE, give_real_path(&found, buffer, size));
}
