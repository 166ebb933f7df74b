/* Opening and making files and folders. */
#include <stdlib.h>
#include <string.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

enum {
    PROVIDERS_UMASK = 022,
    REMEMBERED_FLAGS =
        O_WRONLY | O_RDWR | O_APPEND | O_NONBLOCK | O_SYNC | O_DSYNC | O_PATH | O_DIRECT
};

static int provider_flags(int flags) {
    static const int access[] = {[O_RDONLY] = VF_OPEN_READ,
                                 [O_WRONLY] = VF_OPEN_WRITE,
                                 [O_RDWR] = VF_OPEN_READ | VF_OPEN_WRITE,
                                 [O_WRONLY | O_RDWR] = 0};
    return access[vf_access_mode(flags)] | (flags & O_CREAT ? VF_OPEN_CREATE : 0) |
           (flags & O_EXCL ? VF_OPEN_EXCLUSIVE : 0) | (flags & O_TRUNC ? VF_OPEN_TRUNCATE : 0) |
           (flags & O_APPEND ? VF_OPEN_APPEND : 0) | (flags & O_NOFOLLOW ? VF_OPEN_NO_FOLLOW : 0) |
           (flags & O_DIRECTORY ? VF_OPEN_FOLDER : 0);
}

/* This serves a provider that has no open_with. */
static int check_kind(vf_fs fs, const char *path, int wanted) {
    vf_stat status;
    if (vf_peek_at_path(fs, path, !(wanted & VF_OPEN_NO_FOLLOW), &status) < 0) return 0;
    if ((wanted & VF_OPEN_FOLDER) && status.type != VF_FOLDER) return -ENOTDIR;
    return status.type == VF_SYMLINK && !(wanted & VF_OPEN_EXCLUSIVE) ? -ELOOP : 0;
}

/* The plain method is used wherever it will do, so that a test's stubs of `open` are met. */
static int open_file(vf_fs fs, const char *path, int wanted, mode_t mode, vf_file *out) {
    const int kinds = wanted & (VF_OPEN_NO_FOLLOW | VF_OPEN_FOLDER);
    const bool has_odd_mode = (wanted & VF_OPEN_CREATE) && mode != 0644 && mode != 0600;
    const bool is_rich = fs.impl->open_with && (kinds || has_odd_mode);
    const bool needs_chmod = has_odd_mode && (!is_rich || (mode & PROVIDERS_UMASK)) &&
                             vf_peek_at_path(fs, path, true, &(vf_stat){0}) == -ENOENT;
    int error = kinds && !is_rich ? check_kind(fs, path, wanted) : 0;
    if (error) return error;
    error = is_rich ? vf_fs_open_with(fs, path, wanted, mode, out)
                    : vf_fs_open(fs, path, (wanted & ~kinds) | (mode == 0600 ? VF_OPEN_PRIVATE : 0),
                                 out);
    if (!error && needs_chmod) VF_QUIETLY(vf_fs_chmod(vf_fs_bypass(fs), path, mode));
    return error;
}

/* Another provider's file has a name for a moment, and can be read, so that linkat can copy it. */
static int open_and_unlink(const vf_path *folder, int wanted, mode_t mode, vf_file *out) {
    char path[VF_PATH_SIZE];
    int error = -EEXIST;
    for (unsigned number = 0; error == -EEXIST; number++) {
        if ((size_t)snprintf(path, sizeof path, "%s/#%u", folder->text, number) >= sizeof path)
            return -ENAMETOOLONG;
        error = open_file(folder->fs, path,
                          wanted | VF_OPEN_READ | VF_OPEN_CREATE | VF_OPEN_EXCLUSIVE, mode, out);
    }
    if (!error) VF_QUIETLY(vf_fs_unlink(folder->fs, path));
    return error;
}

static vf_reply open_nameless(const vf_path *folder, int flags, mode_t mode) {
    if (vf_access_mode(flags) == O_RDONLY || (flags & O_CREAT)) return -EINVAL;
    if (!*folder->text) return -ENOENT;
    const int wanted = provider_flags(flags & (O_WRONLY | O_RDWR | O_APPEND));
    vf_file file;
    mode = vf_creation_mode(mode);
    int error = vf_detail_fs_open_nameless(folder->fs, folder->text, wanted, mode, &file);
    if (error == VF_DETAIL_NOT_FAKE) error = open_and_unlink(folder, wanted, mode, &file);
    if (error) return error;
    vf_opened *opened = vf_opened_new(folder->fs, file, flags & REMEMBERED_FLAGS);
    opened->awaits_name = !(flags & O_EXCL);
    return vf_descriptor_new(opened, flags & O_CLOEXEC);
}

static vf_reply open_descriptor(const vf_path *path, int flags, mode_t mode) {
    if ((flags & (O_TMPFILE | O_PATH)) == O_TMPFILE) return open_nameless(path, flags, mode);
    if (flags & O_PATH) flags &= O_PATH | O_NOFOLLOW | O_DIRECTORY | O_CLOEXEC;
    const vf_reply shortage = vf_descriptors_check_room();
    if (shortage) return shortage;
    vf_file file;
    int error = open_file(flags & O_PATH ? vf_fs_bypass(path->fs) : path->fs, path->text,
                          provider_flags(flags), vf_creation_mode(mode), &file);
    if (error == -ELOOP && (flags & O_PATH) && (flags & O_NOFOLLOW))
        error = vf_link_open(path, &file);
    if (error == -ENOENT && !(flags & O_CREAT)) vf_host_note_missing(path->text);
    if (error) return error;
    vf_opened *opened = vf_opened_new(path->fs, file, flags & REMEMBERED_FLAGS);
    if (flags & O_TRUNC) vf_mappings_reload(opened, 0, INT64_MAX);
    return vf_descriptor_new(opened, flags & O_CLOEXEC);
}

/* Reopening a standard stream could truncate a real file. */
static vf_reply open_standard(int fd, int flags) {
    return vf_descriptor_control(fd, flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

/* Writing to one of these changes no disk. */
static vf_reply open_device(const char *name, int flags, bool *is_device) {
    static const char *const names[] = {"stdin", "stdout", "stderr", "urandom", "random",
                                        "null",  "zero",   "full",   "tty",     "ptmx"};
    enum { STREAMS = 3, RANDOM_DEVICES = 5, DEVICES = sizeof names / sizeof *names };
    const char *last = name + strlen("/dev/"), *slash = strchr(last, '/');
    int index = slash ? DEVICES : 0;
    while (index < DEVICES && strcmp(last, names[index]) != 0) index++;
    const bool is_terminal = slash && strncmp(last, "pts/", strlen("pts/")) == 0 && slash[1] &&
                             !strpbrk(slash + 1, "/.");
    *is_device = index < DEVICES || is_terminal;
    if (index < STREAMS && vf_files_are_redirected()) return open_standard(index, flags);
    if (index >= STREAMS && index < RANDOM_DEVICES && vf_redirected()->to.random.impl)
        return vf_descriptor_new_random(name, flags);
    return VF_PASS;
}

static bool changes_file(int flags) {
    return vf_access_mode(flags) != O_RDONLY || (flags & (O_CREAT | O_TRUNC));
}

static vf_reply open_again(const vf_opened *opened, int flags, mode_t mode) {
    vf_path path;
    if ((flags & O_NOFOLLOW) || vf_link_target(opened)) return -ELOOP;
    const vf_reply error = vf_path_of_opened(&path, opened);
    if (error == -ENOENT) return vf_refuse_call("a file with no name cannot be reopened; use dup");
    if (vf_is_host_fs(opened->fs) && changes_file(flags)) return vf_refuse_host_change();
    return error ? error : open_descriptor(&path, flags, mode);
}

enum { NOT_SPECIAL = -VF_LARGEST_ERRNO - 1 };

/* Opens a device, or a path that names a descriptor. */
static vf_reply open_special(const char *path, int flags, mode_t mode) {
    if (path && strncmp(path, "/dev/", strlen("/dev/")) == 0) {
        bool is_device = false;
        const vf_reply device = open_device(path, flags, &is_device);
        if (is_device) return device;
    }
    const int named = vf_number_in_descriptor_path(path);
    if (named >= 0 && vf_descriptor_is_provided(named))
        return VF_WITH_FILE_OR_PATH(opened, named, open_again(opened, flags, mode));
    if (named >= 0 && changes_file(flags) && vf_files_are_redirected())
        return named < VF_STANDARD_COUNT ? open_standard(named, flags)
                                         : vf_refuse_real_change(named);
    return NOT_SPECIAL;
}

__attribute__((noinline)) static vf_reply open_past_links(vf_path *path, int flags, mode_t mode) {
    const bool follows = !(flags & O_NOFOLLOW) && (~flags & (O_CREAT | O_EXCL));
    char outside[VF_PATH_SIZE];
    if (!vf_path_past_links(path, follows, outside)) return NOT_SPECIAL;
    const vf_reply answer = open_special(outside, flags, mode);
    if (answer == VF_PASS)
        return vf_descriptors_drop_spares(), vf_reply_of(open(outside, flags, mode));
    return answer == NOT_SPECIAL && !changes_file(flags) && vf_path_move_to_host(path, follows)
               ? open_descriptor(path, flags, mode)
               : answer;
}

/* A call that creates looks at the links first, or it would make a file in the device's place. */
static vf_reply open_found(vf_path *path, int flags, mode_t mode) {
    const vf_reply answer = flags & O_CREAT ? -ENOENT : open_descriptor(path, flags, mode);
    const vf_reply linked = answer == -ENOENT ? open_past_links(path, flags, mode) : NOT_SPECIAL;
    if (linked != NOT_SPECIAL) return linked;
    return flags & O_CREAT ? open_descriptor(path, flags, mode) : answer;
}

static vf_reply open_at(int fd, const char *path, int flags, mode_t mode) {
    if (vf_is_coverage_data(path)) return VF_PASS;
    const vf_reply special = open_special(path, flags, mode);
    if (special != NOT_SPECIAL) return special;
    return VF_WITH_PATH(found, fd, path, changes_file(flags) ? VF_TO_CHANGE : VF_TO_LOOK,
                        open_found(&found, flags, mode));
}

/* Opening a file that exists changes it only by truncating it. */
static vf_reply open_real_file(int folder, const char *path, int flags, mode_t mode) {
    struct stat status;
    const bool exists = fstatat(folder, path, &status, 0) == 0;
    if (exists && (!(flags & O_TRUNC) || !S_ISREG(status.st_mode))) return VF_PASS;
    const vf_reply fd = vf_reply_of(openat(folder, path, flags, mode));
    if (fd >= 0) vf_note_real_change((int)fd, NULL);
    return fd;
}

vf_reply vf_serve_openat(int fd, const char *path, int flags, mode_t mode) {
    const vf_reply answer = open_at(fd, path, flags, mode);
    if (answer != VF_PASS) return answer;
    vf_descriptors_drop_spares();
    return (flags & (O_CREAT | O_TRUNC)) && vf_real_files_have_other_times()
               ? open_real_file(fd, path, flags, mode)
               : VF_PASS;
}

vf_reply vf_serve_open(const char *path, int flags, mode_t mode) {
    return vf_serve_openat(AT_FDCWD, path, flags, mode);
}

vf_reply vf_serve_mkdirat(int fd, const char *path, mode_t mode) {
    vf_path found;
    vf_reply error = vf_path_find(&found, fd, path, VF_TO_CHANGE);
    if (error == VF_PASS && vf_real_files_have_other_times()) {
        if ((error = vf_reply_of(mkdirat(fd, path, mode))) == 0) vf_note_real_change(fd, path);
        return error;
    }
    if (error) return error;
    const vf_fs fs = found.fs;
    mode = vf_creation_mode(mode) & 01777;
    const bool is_rich = mode != 0755 && fs.impl->mkdir_with;
    error = is_rich ? vf_fs_mkdir_with(fs, found.text, mode) : vf_fs_mkdir(fs, found.text);
    if (!error && (is_rich ? (mode & PROVIDERS_UMASK) != 0 : mode != 0755))
        VF_QUIETLY(vf_fs_chmod(vf_fs_bypass(fs), found.text, mode));
    return error;
}

vf_reply vf_serve_mkdir(const char *path, mode_t mode) {
    return vf_serve_mkdirat(AT_FDCWD, path, mode);
}

/* ---- Temporary files. Their names are the same on every run, as a sweep needs. ---- */

static const char placeholder[] = "XXXXXX";
enum { PLACEHOLDER_LENGTH = sizeof placeholder - 1 };

VF_TEST_STATE(uint64_t, naming_state);

static void invent_name(char *place) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    vf_lock_library();
    uint64_t bits = vf_next_bits(naming_state());
    vf_unlock_library();
    for (size_t i = 0; i < PLACEHOLDER_LENGTH; i++, bits /= sizeof letters - 1)
        place[i] = letters[bits % (sizeof letters - 1)];
}

static vf_reply check_absence(const char *path) {
    const vf_reply error =
        VF_QUIETLY(vf_serve_faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW));
    return error == 0 ? -EEXIST : error == -ENOENT || error == VF_PASS ? 0 : error;
}

/* With O_DIRECTORY it makes a folder, and with O_PATH only a name. */
static vf_reply make_temporary(char *path, int suffix, int flags) {
    if (!vf_files_are_redirected()) return VF_PASS;
    const size_t length = strlen(path);
    if (suffix < 0 || length < PLACEHOLDER_LENGTH + (size_t)suffix) return -EINVAL;
    char *place = path + length - (size_t)suffix - PLACEHOLDER_LENGTH;
    if (memcmp(place, placeholder, PLACEHOLDER_LENGTH) != 0) return -EINVAL;
    vf_reply answer = -EEXIST;
    for (int tries = 0; answer == -EEXIST && tries < TMP_MAX; tries++) {
        invent_name(place);
        answer = flags & O_PATH ? check_absence(path)
                 : flags & O_DIRECTORY
                     ? vf_serve_mkdir(path, 0700)
                     : vf_serve_open(path, flags | O_RDWR | O_CREAT | O_EXCL, 0600);
    }
    return answer;
}

vf_reply vf_serve_mkostemps(char *path, int suffix, int flags) {
    return make_temporary(path, suffix, flags & ~(O_WRONLY | O_DIRECTORY | O_PATH));
}

vf_reply vf_serve_mkstemp(char *path) { return vf_serve_mkostemps(path, 0, 0); }

vf_reply vf_serve_mkostemp(char *path, int flags) { return vf_serve_mkostemps(path, 0, flags); }

vf_reply vf_serve_mkstemps(char *path, int suffix) { return vf_serve_mkostemps(path, suffix, 0); }

vf_reply vf_serve_mkdtemp(char *path) {
    const vf_reply error = make_temporary(path, 0, O_DIRECTORY);
    return error ? error : vf_reply_pointer(path);
}

vf_reply vf_serve_mktemp(char *path) {
    const vf_reply error = make_temporary(path, 0, O_PATH);
    if (error == VF_PASS) return VF_PASS;
    if (error) *path = '\0';
    return vf_reply_pointer(path);
}

vf_reply vf_serve_tmpnam(char *buffer) {
    static char last[L_tmpnam];
    char path[] = "/tmp/fileXXXXXX";
    const vf_reply error = make_temporary(path, 0, O_PATH);
    return error ? error : vf_reply_pointer(strcpy(buffer ? buffer : last, path));
}

static bool is_folder(const char *path) {
    struct stat status;
    return path && VF_QUIETLY(vf_serve_stat(path, &status)) == 0 && S_ISDIR(status.st_mode);
}

vf_reply vf_serve_tempnam(const char *folder, const char *prefix) {
    if (!vf_files_are_redirected()) return VF_PASS;
    const char *preferred = getenv("TMPDIR");
    folder = is_folder(preferred) ? preferred : is_folder(folder) ? folder : "/tmp";
    char path[VF_PATH_SIZE];
    if ((size_t)snprintf(path, sizeof path, "%s/%.5sXXXXXX", folder,
                         prefix && *prefix ? prefix : "file") >= sizeof path)
        return -EINVAL;
    const vf_reply error = make_temporary(path, 0, O_PATH);
    if (error) return error;
    char *copy = vf_malloc_for_program(strlen(path) + 1);
    return copy ? vf_reply_pointer(strcpy(copy, path)) : -ENOMEM;
}

/* ---- Shared memory. As on Linux, each object is a file in /dev/shm. ---- */

static vf_reply find_shared_memory(const char *name, char out[static VF_PATH_SIZE]) {
    name += strspn(name, "/");
    if (!*name || strchr(name, '/')) return -EINVAL;
    return snprintf(out, VF_PATH_SIZE, "/dev/shm/%s", name) < VF_PATH_SIZE ? 0 : -ENAMETOOLONG;
}

/* The code can't know of the folder, so the ready-made fake gets one when it is first needed. */
vf_reply vf_serve_shm_open(const char *name, int flags, mode_t mode) {
    char path[VF_PATH_SIZE];
    const vf_reply error = find_shared_memory(name, path);
    if (error) return error;
    if (!vf_files_are_redirected())
        return changes_file(flags) ? vf_guard_real_change(AT_FDCWD, path) : VF_PASS;
    if ((flags & O_CREAT) && vf_redirected()->is_in_memory) {
        const vf_fs fs = vf_fs_bypass(vf_redirected()->to.fs);
        VF_QUIETLY(vf_fs_mkdir(fs, "/dev"));
        VF_QUIETLY(vf_fs_mkdir(fs, "/dev/shm"));
    }
    return vf_serve_open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

vf_reply vf_serve_shm_unlink(const char *name) {
    char path[VF_PATH_SIZE];
    const vf_reply error = find_shared_memory(name, path);
    return error ? error : vf_serve_unlink(path);
}
