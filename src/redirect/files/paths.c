/* Finding paths, and the working folder and umask that they depend on. */
#include "redirect/files/paths.h"

#include <string.h>

#include "check/lock.h"

enum { USUAL_UMASK = 022 };

/* The working folder is kept as an absolute path, because a provider fails the test if a file of
 * its own stays open. It counts only on the file system of the latest chdir. */
static vf_path working_folder;
static _Atomic mode_t creation_mask = USUAL_UMASK;

static bool copy_working_folder(vf_path *out, vf_fs fs) {
    vf_lock_library();
    const bool has_moved = vf_fs_equal(working_folder.fs, fs);
    if (has_moved) strcpy(out->joined, working_folder.joined);
    vf_unlock_library();
    return has_moved;
}

vf_reply vf_path_of_opened(vf_path *out, const vf_opened *opened) {
    const char *name = vf_file_name(opened->file);
    const vf_stat own = vf_peek_at(opened);
    vf_stat named = {0};
    out->fs = opened->fs;
    out->text = out->joined;
    if (vf_peek_at_path(opened->fs, name, true, &named) == 0 && named.id == own.id) {
        snprintf(out->joined, sizeof out->joined, "%s", name);
        return 0;
    }
    if (own.links == 0) return -ENOENT;
    if (own.type != VF_FOLDER || !opened->file.impl->folder_path)
        return vf_refuse_call("the provider cannot say where an open file has moved to");
    const int64_t length = VF_QUIETLY(
        vf_file_folder_path(vf_file_bypass(opened->file), out->joined, sizeof out->joined));
    return length < 0 ? length : 0;
}

static vf_reply append_path(vf_path *out, const char *path) {
    if (!*path) return -ENOENT;
    const size_t length = strlen(out->joined), room = sizeof out->joined - length;
    const char *slash = out->joined[length - 1] == '/' ? "" : "/";
    out->text = out->joined;
    return (size_t)snprintf(out->joined + length, room, "%s%s", slash, path) < room ? 0
                                                                                    : -ENAMETOOLONG;
}

/* The working folder's path holds no symlink, so ".." at the start can be taken off it. The result
 * then stays good even if the call renames the working folder. */
static vf_reply append_to_working_folder(vf_path *out, const char *path) {
    for (; strncmp(path, "../", 3) == 0 && path[3] && path[3] != '/'; path += 3) {
        char *slash = strrchr(out->joined, '/');
        slash[slash == out->joined] = '\0';
    }
    return append_path(out, path);
}

static vf_reply join(vf_path *out, const vf_opened *folder, const char *path) {
    if (vf_peek_at(folder).type != VF_FOLDER) return -ENOTDIR;
    const vf_reply error = vf_path_of_opened(out, folder);
    return error ? error : append_path(out, path);
}

vf_reply vf_refuse_real_change(int fd) {
    if (!vf_files_are_redirected()) return VF_PASS;
    return fcntl(fd, F_GETFD) < 0 ? -EBADF
                                  : vf_refuse_call("its descriptor is of a real file or folder");
}

vf_reply vf_path_find(vf_path *out, int folder, const char *path, vf_intent intent) {
    const vf_fs fs = vf_redirected()->to.fs;
    out->fs = fs;
    out->text = path;
    if (!path) return fs.impl ? -EFAULT : VF_PASS;
    if (*path != '/' && folder != AT_FDCWD) {
        const vf_reply answer = VF_WITH_FILE_OR_PATH(opened, folder, join(out, opened, path));
        return answer == VF_PASS && intent == VF_TO_CHANGE ? vf_refuse_real_change(folder) : answer;
    }
    if (!fs.impl) return VF_PASS;
    if (*path != '/' && copy_working_folder(out, fs)) return append_to_working_folder(out, path);
    if (intent == VF_TO_LOOK && vf_is_host_path(path) &&
        vf_peek_at_path(fs, path, false, &(vf_stat){0}) < 0)
        return VF_PASS;
    return 0;
}

static vf_reply enter_folder(const vf_path *path) {
    vf_stat status = {0};
    vf_reply error = vf_fs_stat(path->fs, path->text, &status);
    if (!error && status.type != VF_FOLDER) error = -ENOTDIR;
    if (!error && !(status.mode & S_IXUSR)) error = -EACCES;
    vf_path folder = {.fs = path->fs};
    if (!error)
        error =
            VF_QUIETLY(vf_path_resolve_fully(vf_fs_bypass(path->fs), path->text, folder.joined));
    if (error) return error;
    vf_lock_library();
    working_folder = folder;
    vf_unlock_library();
    return 0;
}

void vf_paths_note_rename(vf_fs fs, const char *from, const char *to) {
    const size_t length = strlen(from);
    vf_lock_library();
    const char *rest = working_folder.joined + length;
    if (vf_fs_equal(working_folder.fs, fs) && strncmp(working_folder.joined, from, length) == 0 &&
        (*rest == '/' || !*rest) && strlen(to) + strlen(rest) < VF_PATH_SIZE) {
        memmove(working_folder.joined + strlen(to), rest, strlen(rest) + 1);
        memcpy(working_folder.joined, to, strlen(to));
    }
    vf_unlock_library();
}

bool vf_has_changed_folder(vf_fs fs) { return copy_working_folder(&(vf_path){0}, fs); }

vf_reply vf_serve_chdir(const char *path) {
    return VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_CHANGE, enter_folder(&found));
}

vf_reply vf_serve_fchdir(int fd) {
    return VF_WITH_PATH(found, fd, ".", VF_TO_CHANGE, enter_folder(&found));
}

vf_reply vf_serve_umask(mode_t mask) {
    return vf_files_are_redirected() ? atomic_exchange(&creation_mask, mask & 0777) : VF_PASS;
}

mode_t vf_creation_mode(mode_t mode) { return mode & 07777 & ~creation_mask; }

void vf_paths_end(void) {
    working_folder.fs = (vf_fs){0};
    creation_mask = USUAL_UMASK;
}
