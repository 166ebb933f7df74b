/* The calls on a descriptor that move no bytes: size, flags and locks. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "redirect/files/files.h"

static bool grows_past_limit(const vf_opened *opened, int64_t size) {
    return vf_may_limit_file_size && size > vf_peek_at(opened).size &&
           vf_size_within_limit(size - 1, 1) < 0;
}

static vf_reply truncate_opened(vf_opened *opened, int64_t size) {
    if (grows_past_limit(opened, size)) return -EFBIG;
    const bool is_mapped = vf_mappings_store(opened);
    const int error = vf_file_truncate(opened->file, size);
    if (!error && is_mapped) vf_mappings_reload(opened, size, INT64_MAX);
    return error;
}

vf_reply vf_serve_ftruncate(int fd, int64_t size) {
    return VF_WITH_FILE(opened, fd, truncate_opened(opened, size));
}

vf_reply vf_serve_truncate(const char *path, int64_t size) {
    vf_file file;
    vf_path found;
    vf_reply error = size < 0 ? -EINVAL : vf_path_find_target(&found, path, VF_TO_CHANGE);
    if (!error) error = vf_fs_open(found.fs, found.text, VF_OPEN_WRITE, &file);
    if (error) return error;
    vf_opened *opened = vf_opened_new(found.fs, file, O_WRONLY);
    return vf_opened_release(opened, truncate_opened(opened, size));
}

/* Only the ready-made fake can hold space back. Any other provider is asked whether it has room. */
static vf_reply grow_if_room(vf_opened *opened, int64_t end, bool keeps_size) {
    const int64_t growth = end - vf_peek_at(opened).size;
    vf_space space = {.available = UINT64_MAX};
    if (growth <= 0) return 0;
    if (opened->fs.impl->space) VF_QUIETLY(vf_fs_space(opened->fs, ".", &space));
    if ((uint64_t)growth > space.available) return -ENOSPC;
    return keeps_size ? 0 : truncate_opened(opened, end);
}

/* EOPNOTSUPP is the answer of a file system that cannot punch holes or move ranges. */
static vf_reply allocate_range(vf_opened *opened, int mode, int64_t offset, int64_t size) {
    if (offset < 0 || size <= 0) return -EINVAL;
    if (vf_access_mode(opened->flags) == O_RDONLY) return -EBADF;
    if (size > INT64_MAX - offset) return -EFBIG;
    if (mode & ~FALLOC_FL_KEEP_SIZE) return -EOPNOTSUPP;
    if (!mode && grows_past_limit(opened, offset + size)) return -EFBIG;
    const int error = vf_detail_file_reserve(opened->file, offset, size, mode != 0);
    if (!error) vf_mappings_reload(opened, 0, 0);
    return error == VF_DETAIL_NOT_FAKE ? grow_if_room(opened, offset + size, mode != 0) : error;
}

vf_reply vf_serve_fallocate(int fd, int mode, int64_t offset, int64_t size) {
    return VF_WITH_FILE(opened, fd, allocate_range(opened, mode, offset, size));
}

vf_reply vf_serve_posix_fallocate(int fd, int64_t offset, int64_t size) {
    return vf_reply_as_number(vf_serve_fallocate(fd, 0, offset, size));
}

vf_reply vf_serve_posix_fadvise(int fd, int64_t offset, int64_t size, int advice) {
    (void)offset, (void)size, (void)advice;
    return vf_reply_as_number(VF_WITH_FILE(opened, fd, 0));
}

static vf_reply set_flags(vf_opened *opened, int flags) {
    enum { SETTABLE = O_APPEND | O_NONBLOCK | O_DIRECT };
    if (opened->provider_appends && !(flags & O_APPEND))
        return vf_refuse_call("a provider's file that was opened with O_APPEND always appends");
    opened->flags = (opened->flags & ~SETTABLE) | (flags & SETTABLE);
    return 0;
}

static vf_reply control_opened(vf_opened *opened, int command, intptr_t argument) {
    if (command == F_GETFL) return opened->flags;
    if (opened->flags & O_PATH) return -EBADF;
    if (command == F_SETFL) return set_flags(opened, (int)argument);
    const vf_reply answer =
        vf_control_locks(opened, command, vf_handle_to_pointer((uintptr_t)argument));
    return answer == VF_PASS ? vf_refuse_call("that command is not covered on a redirected file")
                             : answer;
}

vf_reply vf_serve_fcntl(int fd, int command, intptr_t argument) {
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC || command == F_GETFD ||
        command == F_SETFD)
        return vf_descriptor_control(fd, command, (int)argument);
    return VF_WITH_FILE_OR_PATH(opened, fd, control_opened(opened, command, argument));
}

vf_reply vf_serve_flock(int fd, int operation) {
    return VF_WITH_FILE(opened, fd, vf_lock_whole_file(opened, operation));
}

vf_reply vf_serve_lockf(int fd, int command, int64_t size) {
    struct flock request = {
        .l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
    const int action = command == F_TEST ? F_GETLK : command == F_LOCK ? F_SETLKW : F_SETLK;
    const vf_reply error = VF_WITH_FILE(opened, fd, vf_control_locks(opened, action, &request));
    return !error && command == F_TEST && request.l_type != F_UNLCK ? -EACCES : error;
}

static vf_reply count_unread(const vf_opened *opened, int *out) {
    *out = (int)(vf_peek_at(opened).size - vf_peek_position(opened, VF_SEEK_CUR));
    return 0;
}

static vf_reply answer_request(vf_opened *opened, unsigned long request, int *argument) {
    if (request != FIONREAD && request != FIONBIO) return -ENOTTY;
    if (!argument) return -EFAULT;
    if (request == FIONREAD) return count_unread(opened, argument);
    return set_flags(opened, (opened->flags & ~O_NONBLOCK) | (*argument ? O_NONBLOCK : 0));
}

/* Requests of these kinds can change a real file through a descriptor that only reads it. */
static bool may_change_file(int fd, unsigned long request) {
    enum { WRITES_TO_KERNEL = 1 << 30 };
    struct stat status;
    return (request & WRITES_TO_KERNEL) && (vf_files_are_redirected() || vf_paths_are_guarded()) &&
           fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

vf_reply vf_serve_ioctl(int fd, unsigned long request, void *argument) {
    if (request == FIOCLEX || request == FIONCLEX)
        return vf_descriptor_control(fd, F_SETFD, request == FIOCLEX ? FD_CLOEXEC : 0);
    const vf_reply answer = VF_WITH_FILE(opened, fd, answer_request(opened, request, argument));
    return answer == VF_PASS && may_change_file(fd, request) ? vf_refuse_real_change(fd) : answer;
}

vf_reply vf_serve_isatty(int fd) {
    const vf_reply answer = VF_WITH_FILE(opened, fd, -ENOTTY);
    if (answer == VF_PASS) return VF_PASS;
    errno = (int)-answer;
    return VF_ZERO;
}

/* ---- sync and syncfs. A provider syncs one file at a time, so these visit them all. ---- */

typedef struct {
    vf_fs fs;
    vf_text path;
} sync_walk;

/* A folder is synced after what it holds. */
static int sync_tree(const char *name, void *context) {
    sync_walk *walk = context;
    const size_t length = walk->path.count;
    vf_text_add(&walk->path, name);
    vf_stat status = {0};
    vf_fs_lstat(walk->fs, walk->path.items, &status);
    if (status.type == VF_FOLDER) {
        vf_text folder = {0};
        vf_text_add(&folder, walk->path.items);
        if (*name != '/') vf_text_add(&walk->path, "/");
        vf_fs_list(walk->fs, folder.items, sync_tree, walk);
        vf_text_free(&folder);
    }
    vf_file file;
    if ((status.type == VF_FOLDER || status.type == VF_REGULAR_FILE) &&
        vf_fs_open(walk->fs, walk->path.items, VF_OPEN_READ, &file) == 0) {
        vf_file_sync(file);
        vf_file_close(file);
    }
    vf_text_truncate(&walk->path, length);
    return 0;
}

/* The root of a provider other than the fake may be the real one, with all that lies below it. */
static vf_reply sync_provider(vf_fs fs) {
    sync_walk walk = {.fs = vf_fs_bypass(fs)};
    vf_mappings_store_all();
    VF_QUIETLY(sync_tree(vf_fs_equal(walk.fs, fs) ? "." : "/", &walk));
    vf_text_free(&walk.path);
    return 0;
}

vf_reply vf_serve_sync(void) {
    const vf_fs fs = vf_redirected()->to.fs;
    return !fs.impl ? VF_PASS : vf_files_are_gone() ? 0 : sync_provider(fs);
}

vf_reply vf_serve_syncfs(int fd) {
    return VF_WITH_FILE(opened, fd, vf_is_host_fs(opened->fs) ? 0 : sync_provider(opened->fs));
}
