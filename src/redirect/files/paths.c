/* From the folder and path of a call to the path that a provider gets, with the working folder and
 * the umask that this depends on. */
#include <string.h>
#include <sys/statfs.h>

#include "redirect/files/files.h"

enum { USUAL_UMASK = 022 };

/* The working folder is kept as an absolute path, because a provider fails the test if a file of
 * its own stays open. It counts only on the file system of the latest chdir. */
static vf_path working_folder;
static atomic_bool is_in_host_folder;

/* The relative host paths start here, where the provider's own relative paths do. */
static char first_folder[VF_PATH_SIZE];
static atomic_bool knows_first_folder;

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
    out->text = strcpy(out->joined, "");
    if (vf_peek_at_path(opened->fs, name, own.type != VF_SYMLINK, &named) == 0 &&
        named.id == own.id) {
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

static bool append_text(vf_path *out, const char *text, size_t size) {
    size_t length = strlen(out->joined);
    const bool needs_slash = out->joined[length - 1] != '/';
    if (length + needs_slash + size >= sizeof out->joined) return false;
    if (needs_slash) out->joined[length++] = '/';
    memcpy(out->joined + length, text, size);
    out->joined[length + size] = '\0';
    return true;
}

static vf_reply shorten(vf_path *path) {
    char resolved[VF_PATH_SIZE];
    const vf_reply error = vf_peek_real_path(path->fs, path->joined, resolved);
    if (!error) strcpy(path->joined, resolved);
    return error;
}

/* The kernel's limit is on the path that it is given, however deep the folder that it starts at. */
static vf_reply append_part_by_part(vf_path *out, const char *path) {
    if (strlen(path) >= VF_PATH_SIZE) return -ENAMETOOLONG;
    for (size_t size = 0; *(path += strspn(path, "/")); path += size) {
        size = strcspn(path, "/");
        if (size > VF_NAME_MAX) return -ENAMETOOLONG;
        size += path[size] == '/';
        if (append_text(out, path, size)) continue;
        const vf_reply error = shorten(out);
        if (error) return error;
        if (!append_text(out, path, size))
            return vf_refuse_call("a provider takes no file whose whole path exceeds PATH_MAX");
    }
    return 0;
}

static vf_reply append_path(vf_path *out, const char *path) {
    if (!*path) return -ENOENT;
    out->text = out->joined;
    return append_text(out, path, strlen(path)) ? 0 : append_part_by_part(out, path);
}

/* The working folder's path holds no symlink, so ".." at the start can be taken off it. The result
 * then stays good even if the call renames the working folder. */
static vf_reply append_to_working_folder(vf_path *out, const char *path) {
    if (is_in_host_folder && strcmp(path, "..") == 0) path = "../.";
    for (; strncmp(path, "../", 3) == 0 && path[3] && path[3] != '/'; path += 3) {
        char *slash = strrchr(out->joined, '/');
        slash[slash == out->joined] = '\0';
    }
    return append_path(out, path);
}

/* Copies an absolute path without its parts that are "." or empty. */
static void copy_plainly(char *out, const char *path) {
    size_t length = 0;
    for (size_t size = 0; *(path += strspn(path, "/")); path += size) {
        size = strcspn(path, "/");
        if (size == 1 && *path == '.') continue;
        out[length++] = '/';
        memcpy(out + length, path, size);
        length += size;
    }
    if (length == 0) out[length++] = '/';
    out[length] = '\0';
}

/* Gives the real path that a plain absolute path of the provider's stands for, or NULL. */
static const char *host_path_of(const char *path) {
    if (vf_is_host_path(path)) return path;
    vf_lock_library();
    const size_t length = first_folder[1] ? strlen(first_folder) : 0;
    const bool is_below = strncmp(path, first_folder, length) == 0 && path[length] == '/';
    vf_unlock_library();
    return is_below && vf_is_host_path(path + length + 1) ? path + length + 1 : NULL;
}

static bool provider_lacks(const vf_path *path) {
    return vf_peek_at_path(path->fs, path->text, false, &(vf_stat){0}) < 0;
}

/* `given` is the relative path from which `joined` was made. */
static vf_reply look_on_host(vf_path *joined, const char *given) {
    char plain[VF_PATH_SIZE];
    copy_plainly(plain, joined->text);
    const char *real = host_path_of(plain);
    if (!real || !provider_lacks(joined)) return 0;
    if (strcmp(real, given) == 0) return VF_PASS;
    joined->fs = vf_host_fs();
    strcpy(joined->joined, real);
    return joined->fs.impl ? 0 : -EMFILE;
}

static vf_reply join(vf_path *out, const vf_opened *folder, const char *path, vf_intent intent) {
    if (intent == VF_TO_CHANGE && vf_is_host_fs(folder->fs)) return vf_refuse_host_change();
    if (vf_peek_at(folder).type != VF_FOLDER) return -ENOTDIR;
    const vf_reply error = vf_path_of_opened(out, folder);
    return error ? error : append_path(out, path);
}

/* A socket's or a pipe's name on a disk does not count. */
static bool is_of_no_disk(int fd) {
    enum { SOCKETS = 0x534F434B, PIPES = 0x50495045 };
    struct statfs system;
    struct stat status;
    return (fstatfs(fd, &system) == 0 && (system.f_type == SOCKETS || system.f_type == PIPES)) ||
           (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0);
}

vf_reply vf_refuse_real_change(int fd) {
    if (!vf_files_are_redirected()) return vf_guard_real_descriptor(fd);
    return fcntl(fd, F_GETFD) < 0 ? -EBADF : is_of_no_disk(fd) ? VF_PASS : vf_refuse_host_change();
}

static vf_reply find_for_survivor(int folder, const char *path, vf_intent intent) {
    if (!path) return -EFAULT;
    const bool is_open_already = !*path && folder != AT_FDCWD;
    if (intent == VF_TO_LOOK && (is_open_already || vf_is_host_path(path))) return VF_PASS;
    vf_explain_confinement();
    return -ENOENT;
}

static vf_reply find_path(vf_path *out, vf_fs fs, int folder, const char *path, vf_intent intent) {
    out->fs = fs;
    out->text = path;
    vf_relays_collect();
    if (!path) return fs.impl ? -EFAULT : VF_PASS;
    if (*path != '/' && folder != AT_FDCWD) {
        const vf_reply answer =
            VF_WITH_FILE_OR_PATH(opened, folder, join(out, opened, path, intent));
        if (answer != VF_PASS || intent == VF_TO_LOOK || !fs.impl) return answer;
        const vf_reply refusal = vf_refuse_real_change(folder);
        return refusal == VF_PASS ? -ENOTDIR : refusal;
    }
    if (!fs.impl) return VF_PASS;
    if (*path != '/' && copy_working_folder(out, fs)) {
        const vf_reply error = append_to_working_folder(out, path);
        return error || intent == VF_TO_CHANGE ? error : look_on_host(out, path);
    }
    return intent == VF_TO_LOOK && vf_is_host_path(path) && provider_lacks(out) ? VF_PASS : 0;
}

vf_reply vf_path_find(vf_path *out, int folder, const char *path, vf_intent intent) {
    const vf_fs fs = vf_redirected()->to.fs;
    if (fs.impl == &vf_no_files) return find_for_survivor(folder, path, intent);
    const vf_reply answer = find_path(out, fs, folder, path, intent);
    if (answer == VF_PASS && path && intent == VF_TO_CHANGE)
        return vf_guard_real_change(folder, path);
    if (answer == VF_PASS && fs.impl && *path)
        *path == '/' || folder == AT_FDCWD ? vf_note_host_path(path)
                                           : vf_note_path_in_real_folder(folder, path);
    if (answer != 0) return answer;
    if (!vf_fs_equal(out->fs, fs)) {
        if (vf_is_host_fs(out->fs)) vf_note_host_path(out->text);
        return 0;
    }
    vf_note_used_path(out->text, intent);
    if (out->text != path && folder == AT_FDCWD) vf_note_used_path(path, intent);
    return 0;
}

vf_reply vf_path_find_target(vf_path *out, const char *path, vf_intent intent) {
    const int named = vf_descriptor_named(path);
    if (named < 0) return vf_path_find(out, AT_FDCWD, path, intent);
    return VF_WITH_FILE_OR_PATH(opened, named,
                                intent == VF_TO_CHANGE && vf_is_host_fs(opened->fs)
                                    ? vf_refuse_host_change()
                                    : vf_path_of_opened(out, opened));
}

/* ---- Symlinks that lead out of the fake ---- */

enum { MOST_SYMLINKS = 40 };

/* Replaces the first `length` bytes of a path. */
static bool replace_start(char *path, size_t length, const char *start) {
    const size_t size = strlen(start), rest = strlen(path + length) + 1;
    if (size + rest > VF_PATH_SIZE) return false;
    memmove(path + size, path + length, rest);
    memcpy(path, start, size); // NOLINT(bugprone-not-null-terminated-result): the rest follows.
    return true;
}

static size_t start_of_last_part(const char *path, size_t length) {
    while (length > 1 && path[length - 1] == '/') length--;
    while (length > 0 && path[length - 1] != '/') length--;
    return length;
}

/* Copies the longest start of the path that is there, and gives its length or a negative errno. */
static vf_reply find_present_part(vf_fs fs, const char *path, char *out, vf_stat *status) {
    size_t length = strlen(strcpy(out, path));
    for (;; length = start_of_last_part(out, length)) {
        while (length > 1 && out[length - 1] == '/') length--;
        out[length] = '\0';
        const vf_reply error = vf_peek_at_path(fs, length ? out : ".", false, status);
        if (error != -ENOENT || length == 0) return error ? error : (vf_reply)length;
    }
}

/* Another provider would take these questions for the code's own. */
bool vf_path_past_links(const vf_path *path, bool follows, char *out) {
    if (!vf_redirected()->is_in_memory || vf_is_host_fs(path->fs) ||
        strlen(path->text) >= VF_PATH_SIZE)
        return false;
    char present[VF_PATH_SIZE], text[VF_PATH_SIZE];
    strcpy(out, path->text);
    for (int links = 0; links <= MOST_SYMLINKS; links++) {
        vf_stat status;
        const vf_reply found = find_present_part(path->fs, out, present, &status);
        if (found < 0) return false;
        size_t length = (size_t)found;
        if (!out[length] && (status.type != VF_SYMLINK || !follows)) return false;
        if (status.type != VF_SYMLINK) {
            if (!links || vf_peek_real_path(path->fs, length ? present : ".", text)) return false;
            length += strspn(out + length, "/");
            return replace_start(out, length, text[1] ? "/" : "") && replace_start(out, 0, text);
        }
        if (VF_QUIETLY(vf_fs_readlink(vf_fs_bypass(path->fs), present, text, sizeof text)) < 0)
            return false;
        present[*text == '/' ? 0 : start_of_last_part(present, length)] = '\0';
        if (!replace_start(out, length, text) || !replace_start(out, 0, present)) return false;
    }
    return false;
}

bool vf_path_move_to_host(vf_path *path, bool follows) {
    char outside[VF_PATH_SIZE];
    const char *real = vf_path_past_links(path, follows, outside) ? host_path_of(outside) : NULL;
    if (!real || !vf_host_fs().impl) return false;
    vf_note_host_path(real);
    path->fs = vf_host_fs();
    path->text = strcpy(path->joined, real);
    return true;
}

/* ---- The working folder ---- */

static void note_first_folder(vf_fs fs) {
    char first[VF_PATH_SIZE] = "/";
    if (vf_has_changed_folder(fs)) return;
    vf_peek_real_path(fs, ".", first);
    vf_lock_library();
    strcpy(first_folder, first);
    vf_unlock_library();
    vf_guard_first_folder(first);
}

/* Stores the path as the provider would have it, and says whether it stands for a real folder. */
static bool find_host_folder(const vf_path *path, char *out) {
    vf_path whole = {.fs = path->fs};
    const char *text = vf_path_past_links(path, true, out) ? out : path->text;
    vf_lock_library();
    strcpy(whole.joined, *text == '/' ? "/" : first_folder);
    vf_unlock_library();
    if (!*text || !append_text(&whole, text, strlen(text))) return false;
    copy_plainly(out, whole.joined);
    const char *real = host_path_of(out);
    struct stat status;
    return real && stat(real, &status) == 0 && S_ISDIR(status.st_mode);
}

static vf_reply enter_folder(const vf_path *path) {
    note_first_folder(path->fs);
    vf_stat status = {0};
    vf_reply error = vf_fs_stat(path->fs, path->text, &status);
    if (!error && status.type != VF_FOLDER) error = -ENOTDIR;
    if (!error && !(status.mode & S_IXUSR)) error = -EACCES;
    vf_path folder = {.fs = path->fs};
    if (!error) error = vf_peek_real_path(path->fs, path->text, folder.joined);
    const bool is_host = error == -ENOENT && find_host_folder(path, folder.joined);
    if (error && !is_host) return error;
    vf_lock_library();
    working_folder = folder;
    is_in_host_folder = is_host;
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
    if (!vf_files_are_redirected()) return VF_PASS;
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
    vf_lock_library();
    working_folder.fs = (vf_fs){0};
    vf_unlock_library();
    is_in_host_folder = knows_first_folder = false;
    creation_mask = USUAL_UMASK;
}

/* ---- realpath and getcwd ---- */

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
    if (!buffer) buffer = vf_malloc_for_program(size ? size : needed);
    return buffer ? vf_reply_pointer(memcpy(buffer, resolved, needed)) : -ENOMEM;
}

/* The code may make other paths of the answer. Only the fake is asked a question more for that. */
static void note_name_of_first_folder(const vf_path *path, const char *resolved) {
    if (*path->text == '/' || vf_is_host_fs(path->fs)) return;
    if (strcmp(path->text, ".") == 0)
        vf_guard_first_folder(resolved);
    else if (vf_redirected()->is_in_memory && !atomic_exchange(&knows_first_folder, true))
        note_first_folder(path->fs);
}

static vf_reply give_real_path(const vf_path *path, char *buffer, size_t size) {
    char resolved[VF_PATH_SIZE];
    const vf_reply error = vf_path_resolve_fully(path->fs, path->text, resolved);
    if (!error) note_name_of_first_folder(path, resolved);
    return error ? error : give_text(resolved, buffer, size);
}

vf_reply vf_serve_realpath(const char *path, char *buffer) {
    if (!path) return VF_PASS;
    vf_path found;
    const vf_reply error = vf_path_find_target(&found, path, VF_TO_LOOK);
    return error ? error : VF_THROUGH_LINKS(&found, true, give_real_path(&found, buffer, 0));
}

vf_reply vf_serve_getcwd(char *buffer, size_t size) {
    if (!vf_files_are_redirected()) return VF_PASS;
    if (buffer && size == 0) return -EINVAL;
    vf_path host;
    if (is_in_host_folder && copy_working_folder(&host, vf_redirected()->to.fs))
        return give_text(host.joined, buffer, size);
    return VF_WITH_PATH(found, AT_FDCWD, ".", VF_TO_CHANGE, give_real_path(&found, buffer, size));
}
