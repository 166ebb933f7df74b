/* A real file: a descriptor in a pool. */
#include "system/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <vfake/clock.h>

static int file_descriptor(vf_file self) { return *(const int *)VF_OBJECT(self); }

static ptrdiff_t system_read(vf_file self, void *buffer, size_t size) {
    return (ptrdiff_t)vf_or_errno(read(file_descriptor(self), buffer, size));
}

static ptrdiff_t system_write(vf_file self, const void *bytes, size_t size) {
    return (ptrdiff_t)vf_or_errno(write(file_descriptor(self), bytes, size));
}

static ptrdiff_t system_pread(vf_file self, void *buffer, size_t size, int64_t offset) {
    return (ptrdiff_t)vf_or_errno(pread(file_descriptor(self), buffer, size, offset));
}

static ptrdiff_t system_pwrite(vf_file self, const void *bytes, size_t size, int64_t offset) {
    return (ptrdiff_t)vf_or_errno(pwrite(file_descriptor(self), bytes, size, offset));
}

static int64_t system_seek(vf_file self, int64_t offset, vf_seek_origin origin) {
    static const int whence[] = {
        [VF_SEEK_SET] = SEEK_SET, [VF_SEEK_CUR] = SEEK_CUR, [VF_SEEK_END] = SEEK_END};
    const int descriptor = file_descriptor(self);
    if ((unsigned)origin > VF_SEEK_END) return -EINVAL;
    return vf_or_errno(lseek(descriptor, offset, whence[origin]));
}

static int system_truncate(vf_file self, int64_t size) {
    return (int)vf_or_errno(ftruncate(file_descriptor(self), size));
}

static int system_sync(vf_file self) { return (int)vf_or_errno(fsync(file_descriptor(self))); }

static int64_t nanoseconds_since_1970(struct timespec time) {
    const int64_t seconds = time.tv_sec;
    if (seconds > INT64_MAX / VF_SECOND) return INT64_MAX;
    if (seconds < INT64_MIN / VF_SECOND) return INT64_MIN;
    return vf_time_add(seconds * VF_SECOND, time.tv_nsec);
}

struct timespec vf_time_to_system(int64_t time) {
    const int64_t borrow = time % VF_SECOND < 0;
    return (struct timespec){.tv_sec = time / VF_SECOND - borrow,
                             .tv_nsec = (long)(time % VF_SECOND + borrow * VF_SECOND)};
}

vf_stat vf_stat_from_system(const struct stat *status) {
    vf_stat result = {.type = VF_SPECIAL_FILE,
                      .mode = status->st_mode & 07777,
                      .size = status->st_size,
                      .links = status->st_nlink,
                      .id = status->st_ino,
                      .modified = nanoseconds_since_1970(status->st_mtim)};
    if (S_ISREG(status->st_mode)) result.type = VF_REGULAR_FILE;
    if (S_ISLNK(status->st_mode)) result.type = VF_SYMLINK;
    if (S_ISDIR(status->st_mode)) { /* File systems disagree on a folder's size and links. */
        result.type = VF_FOLDER;
        result.size = 0;
        result.links = result.links > 0;
    }
    return result;
}

static int system_fstat(vf_file self, vf_stat *out) {
    struct stat status;
    if (fstat(file_descriptor(self), &status) != 0) return -errno;
    *out = vf_stat_from_system(&status);
    return 0;
}

static int system_fchmod(vf_file self, unsigned mode) {
    return (int)vf_or_errno(fchmod(file_descriptor(self), mode & 07777));
}

static int system_file_set_modified(vf_file self, int64_t time) {
    const struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, vf_time_to_system(time)};
    return (int)vf_or_errno(futimens(file_descriptor(self), times));
}

int vf_read_link(int start, const char *path, char *buffer, size_t size) {
    char target[VF_PATH_SIZE];
    const ssize_t length = readlinkat(start, path, target, sizeof target - 1);
    if (length < 0) return -errno;
    if ((size_t)length >= size) return -ERANGE;
    memcpy(buffer, target, (size_t)length);
    buffer[length] = '\0';
    return (int)length;
}

/* The kernel adds " (deleted)" to the path of what is removed, so that is checked afterwards. */
int vf_descriptor_path(int descriptor, char *buffer, size_t size) {
    char path[VF_PATH_SIZE];
    const int length = vf_os_descriptor_path(descriptor, path, sizeof path);
    struct stat status;
    if (length < 0) return length;
    if (fstat(descriptor, &status) != 0) return -errno;
    if (status.st_nlink == 0) return -ENOENT;
    if ((size_t)length >= size) return -ERANGE;
    memcpy(buffer, path, (size_t)length + 1);
    return length;
}

static int system_folder_path(vf_file self, char *buffer, size_t size) {
    struct stat status;
    if (fstat(file_descriptor(self), &status) != 0) return -errno;
    if (!S_ISDIR(status.st_mode)) return -ENOTDIR;
    return vf_descriptor_path(file_descriptor(self), buffer, size);
}

static int system_close(vf_file self) {
    int *object = VF_OBJECT(self);
    const int descriptor = *object;
    *object = -1;
    const vf_status status = vf_file_dispose(self);
    if (status == VF_OK) return (int)vf_or_errno(close(descriptor));
    if (status != VF_ERR_IN_USE) vf_panic(status, "%s", vf_last_error());
    *object = descriptor;
    return -EBUSY;
}

void vf_close_descriptor(void *descriptor) {
    if (*(int *)descriptor >= 0) close(*(int *)descriptor);
}

vf_file_pool *vf_system_file_pool(vf_factory *factory) {
    static const vf_file_impl impl = {.read = system_read,
                                      .write = system_write,
                                      .pread = system_pread,
                                      .pwrite = system_pwrite,
                                      .seek = system_seek,
                                      .truncate = system_truncate,
                                      .sync = system_sync,
                                      .stat = system_fstat,
                                      .close = system_close,
                                      .chmod = system_fchmod,
                                      .set_modified = system_file_set_modified,
                                      .folder_path = system_folder_path};
    return VF_POOL(factory, vf_file, .impl = &impl, .object_size = sizeof(int),
                   .destroy = vf_close_descriptor, .shared = true);
}
