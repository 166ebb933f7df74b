/* Reading, writing, seeking and syncing. */
#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

atomic_bool vf_may_limit_file_size;

/* In this file a NULL offset stands for the file's own position. */

/* O_DIRECT needs whole sectors, in the file and in memory. */
static bool is_misaligned(const void *buffer, size_t size, int64_t start) {
    return size > 0 && ((uintptr_t)buffer | size | (uint64_t)start) % VF_SECTOR_SIZE != 0;
}

static vf_reply read_opened(vf_opened *opened, void *buffer, size_t size, const int64_t *offset) {
    if (opened->flags & O_DIRECT) {
        const int64_t start = offset ? *offset : vf_peek_position(opened, VF_SEEK_CUR);
        if (is_misaligned(buffer, size, start) && start < vf_peek_at(opened).size) return -EINVAL;
    }
    vf_mappings_store(opened);
    return offset ? vf_file_pread(opened->file, buffer, size, *offset)
                  : vf_file_read(opened->file, buffer, size);
}

vf_reply vf_size_within_limit(int64_t start, size_t size) {
    struct rlimit limit;
    if (size > SSIZE_MAX) size = SSIZE_MAX;
    if (!vf_may_limit_file_size || size == 0 || start < 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0)
        return (vf_reply)size;
    const rlim_t room = (rlim_t)start < limit.rlim_cur ? limit.rlim_cur - (rlim_t)start : 0;
    if (room > 0) return (vf_reply)(room < size ? room : size);
    VF_AS_PROGRAM(raise(SIGXFSZ));
    return -EFBIG;
}

static vf_reply write_opened(vf_opened *opened, const void *bytes, size_t size,
                             const int64_t *offset) {
    const int flags = opened->flags;
    if (((flags & O_DIRECT) || vf_may_limit_file_size) && vf_access_mode(flags) != O_RDONLY) {
        const int64_t start = flags & O_APPEND ? vf_peek_at(opened).size
                              : offset         ? *offset
                                               : vf_peek_position(opened, VF_SEEK_CUR);
        const vf_reply allowed = vf_size_within_limit(start, size);
        if (allowed < 0) return allowed;
        size = (size_t)allowed;
        if ((flags & O_DIRECT) && is_misaligned(bytes, size, start)) return -EINVAL;
    }
    const bool is_mapped = vf_mappings_store(opened);
    int64_t at = offset ? *offset : 0;
    if ((flags & O_APPEND) && !opened->provider_appends && at >= 0)
        at = offset ? vf_peek_at(opened).size : vf_peek_position(opened, VF_SEEK_END);
    const ptrdiff_t count = offset ? vf_file_pwrite(opened->file, bytes, size, at)
                                   : vf_file_write(opened->file, bytes, size);
    if (count <= 0) return count;
    if (is_mapped) {
        const int64_t end = flags & O_APPEND ? vf_peek_at(opened).size
                            : offset         ? *offset + count
                                             : vf_peek_position(opened, VF_SEEK_CUR);
        vf_mappings_reload(opened, end - count, end);
    }
    const int error = flags & O_DSYNC ? vf_file_sync(opened->file) : 0;
    return error ? error : count;
}

static vf_reply read_from(int fd, void *buffer, size_t size, const int64_t *offset) {
    const vf_reply answer = VF_WITH_FILE(opened, fd, read_opened(opened, buffer, size, offset));
    const bool is_random =
        answer == VF_PASS && vf_redirected()->to.random.impl && vf_descriptor_is_random(fd);
    return is_random ? vf_serve_getrandom(buffer, size, 0) : answer;
}

static vf_reply write_to(int fd, const void *bytes, size_t size, const int64_t *offset) {
    const vf_reply answer = VF_WITH_FILE(opened, fd, write_opened(opened, bytes, size, offset));
    if (answer == VF_PASS) vf_note_real_change(fd, NULL);
    return answer;
}

vf_reply vf_serve_read(int fd, void *buffer, size_t size) {
    const vf_reply answer = read_from(fd, buffer, size, NULL);
    return answer == VF_PASS ? vf_read_in_time(fd, &(struct iovec){buffer, size}, 1) : answer;
}

vf_reply vf_serve_pread(int fd, void *buffer, size_t size, int64_t offset) {
    return read_from(fd, buffer, size, &offset);
}

vf_reply vf_serve_write(int fd, const void *buffer, size_t size) {
    const vf_reply answer = write_to(fd, buffer, size, NULL);
    const struct iovec whole = {vf_handle_to_pointer((uintptr_t)buffer), size};
    return answer == VF_PASS ? vf_write_in_time(fd, &whole, 1) : answer;
}

vf_reply vf_serve_pwrite(int fd, const void *buffer, size_t size, int64_t offset) {
    return write_to(fd, buffer, size, &offset);
}

vf_reply vf_serve_fsync(int fd) { return VF_WITH_FILE(opened, fd, vf_mappings_sync(opened)); }

vf_reply vf_serve_fdatasync(int fd) { return vf_serve_fsync(fd); }

/* A file system may call all of a file data, with its one hole at the end. */
static vf_reply seek_opened(vf_opened *opened, int64_t offset, int whence) {
    if (opened->listed.names.count && whence != SEEK_END)
        return vf_names_seek(&opened->listed,
                             offset + (whence == SEEK_CUR ? (int64_t)opened->listed.next : 0));
    if (whence == SEEK_DATA || whence == SEEK_HOLE) {
        const int64_t size = vf_peek_at(opened).size;
        if (offset < 0 || offset >= size) return -ENXIO;
        return vf_file_seek(opened->file, whence == SEEK_DATA ? offset : size, VF_SEEK_SET);
    }
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return -EINVAL;
    return vf_file_seek(opened->file, offset,
                        whence == SEEK_SET   ? VF_SEEK_SET
                        : whence == SEEK_CUR ? VF_SEEK_CUR
                                             : VF_SEEK_END);
}

vf_reply vf_serve_lseek(int fd, int64_t offset, int whence) {
    return VF_WITH_FILE(opened, fd, seek_opened(opened, offset, whence));
}

/* ---- Several buffers. The provider gets one call, so that they stay together. ---- */

static vf_reply transfer_parts(int fd, const struct iovec *parts, int count, const int64_t *offset,
                               bool writes) {
    if (writes) vf_note_real_change(fd, NULL);
    if (!vf_descriptor_is_provided(fd) && !vf_descriptor_is_random(fd)) return VF_PASS;
    if (count < 0 || count > IOV_MAX) return -EINVAL;
    size_t total = 0;
    for (int i = 0; i < count; i++)
        if (__builtin_add_overflow(total, parts[i].iov_len, &total) || total > SSIZE_MAX)
            return -EINVAL;
    bool has_odd_part = false;
    for (int i = 0; i < count; i++)
        has_odd_part |= is_misaligned(parts[i].iov_base, parts[i].iov_len, 0);
    /* The copy is aligned only if every part is, so that O_DIRECT can judge by it. */
    char *block = vf_heap_allocate(total + VF_SECTOR_SIZE);
    char *whole = block + -(uintptr_t)block % VF_SECTOR_SIZE + has_odd_part;
    for (size_t i = 0, at = 0; writes && at < total; at += parts[i++].iov_len)
        if (parts[i].iov_len) memcpy(whole + at, parts[i].iov_base, parts[i].iov_len);
    const vf_reply answer =
        writes ? write_to(fd, whole, total, offset) : read_from(fd, whole, total, offset);
    for (size_t i = 0, at = 0; !writes && (vf_reply)at < answer; at += parts[i++].iov_len) {
        const size_t left = (size_t)answer - at, size = parts[i].iov_len;
        if (size) memcpy(parts[i].iov_base, whole + at, size < left ? size : left);
    }
    vf_heap_free(block);
    return answer;
}

vf_reply vf_serve_readv(int fd, const struct iovec *parts, int count) {
    const vf_reply answer = transfer_parts(fd, parts, count, NULL, false);
    return answer == VF_PASS ? vf_read_in_time(fd, parts, count) : answer;
}

vf_reply vf_serve_preadv(int fd, const struct iovec *parts, int count, int64_t offset) {
    return transfer_parts(fd, parts, count, &offset, false);
}

vf_reply vf_serve_writev(int fd, const struct iovec *parts, int count) {
    const vf_reply answer = transfer_parts(fd, parts, count, NULL, true);
    return answer == VF_PASS ? vf_write_in_time(fd, parts, count) : answer;
}

vf_reply vf_serve_pwritev(int fd, const struct iovec *parts, int count, int64_t offset) {
    return transfer_parts(fd, parts, count, &offset, true);
}

/* EOPNOTSUPP is the answer of a kernel that does not know a flag. */
vf_reply vf_serve_transfer_with_flags(int fd, const struct iovec *parts, int count, int64_t offset,
                                      int flags, bool writes) {
    enum { HIGH_PRIORITY = 1, SYNCS = 2 | 4, NO_WAIT = 8 };
    if (flags & ~(HIGH_PRIORITY | SYNCS | NO_WAIT)) return VF_WITH_FILE(opened, fd, -EOPNOTSUPP);
    const vf_reply done = transfer_parts(fd, parts, count, offset == -1 ? NULL : &offset, writes);
    const vf_reply error = done > 0 && writes && (flags & SYNCS) ? vf_serve_fsync(fd) : 0;
    return error ? error : done;
}

/* ---- From one descriptor to another, of which either may be real ---- */

static bool both_are_real(int from_fd, int to_fd) {
    return !vf_descriptor_is_provided(from_fd) && !vf_descriptor_is_provided(to_fd);
}

static vf_reply copy_in_chunks(int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset,
                               size_t size) {
    const int64_t start = from_offset ? *from_offset : vf_reroute_lseek(from_fd, 0, SEEK_CUR);
    if (start < 0) return from_offset ? -EINVAL : -errno;
    _Alignas(VF_SECTOR_SIZE) char chunk[16384];
    size_t done = 0;
    ssize_t count = 1;
    for (; done < size; done += (size_t)count) {
        count = vf_reroute_pread(from_fd, chunk,
                                 size - done < sizeof chunk ? size - done : sizeof chunk,
                                 start + (int64_t)done);
        if (count > 0 && to_offset)
            count = vf_reroute_pwrite(to_fd, chunk, (size_t)count, *to_offset + (int64_t)done);
        else if (count > 0)
            count = vf_reroute_write(to_fd, chunk, (size_t)count);
        if (count <= 0) break;
    }
    if (count < 0 && done == 0) return -errno;
    if (to_offset) *to_offset += (int64_t)done;
    if (from_offset) *from_offset += (int64_t)done;
    if (!from_offset) VF_QUIETLY(vf_reroute_lseek(from_fd, start + (int64_t)done, SEEK_SET));
    return (vf_reply)done;
}

vf_reply vf_serve_copy_file_range(int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset,
                                  size_t size, unsigned flags) {
    if (both_are_real(from_fd, to_fd)) return VF_PASS;
    return flags ? -EINVAL : copy_in_chunks(from_fd, from_offset, to_fd, to_offset, size);
}

vf_reply vf_serve_sendfile(int to_fd, int from_fd, int64_t *offset, size_t size) {
    if (both_are_real(from_fd, to_fd) && !vf_sends_with_timeout(to_fd))
        return size && !offset ? vf_await_input_in_time(from_fd) : VF_PASS;
    return copy_in_chunks(from_fd, offset, to_fd, NULL, size);
}

/* One side is a pipe. Moving at most PIPE_BUF bytes never waits for a pipe that has room. */
vf_reply vf_serve_splice(int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset,
                         size_t size, unsigned flags) {
    if (both_are_real(from_fd, to_fd))
        return size && !from_offset && !to_offset ? vf_splice_in_time(from_fd, to_fd, size, flags)
                                                  : VF_PASS;
    const bool reads_file = vf_descriptor_is_provided(from_fd);
    struct stat other;
    if (fstat(reads_file ? to_fd : from_fd, &other) != 0) return -errno;
    if (!S_ISFIFO(other.st_mode)) return -EINVAL;
    if (reads_file ? to_offset : from_offset) return -ESPIPE;
    char chunk[PIPE_BUF];
    if (size > sizeof chunk) size = sizeof chunk;
    if (reads_file) return vf_serve_sendfile(to_fd, from_fd, from_offset, size);
    const ssize_t count = vf_reroute_read(from_fd, chunk, size);
    if (count < 0) return -errno;
    for (vf_reply done = 0, written = 0; done < count; done += written) {
        written = write_to(to_fd, chunk + done, (size_t)(count - done), to_offset);
        if (written <= 0) return written;
        if (to_offset) *to_offset += written;
    }
    return count;
}
