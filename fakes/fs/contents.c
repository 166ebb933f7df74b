/* What an open file can do. */
#include "call.h"

/* Linux moves at most this many bytes in one call. */
enum { LARGEST_TRANSFER = 0x7ffff000 };

static size_t at_most(size_t size, uint64_t limit) { return (size_t)(size < limit ? size : limit); }

/* `offset` is NULL for the file's own position. */
static int check_transfer(const fs_open_file *file, int access, const int64_t *offset,
                          const void *buffer, size_t size) {
    if (offset && *offset < 0) return -EINVAL;
    if (!(file->flags & access)) return -EBADF;
    if (size > PTRDIFF_MAX) return -EFAULT;
    if ((int64_t)size > INT64_MAX - (offset ? *offset : file->position)) return -EINVAL;
    if (file->inode->type == VF_FOLDER) return -EISDIR;
    return !buffer && size > 0 ? -EFAULT : 0;
}

static int read_contents(vf_file self, void *buffer, size_t size, const int64_t *offset) {
    fs_call call;
    int error = vf_fscall_begin_on_file(&call, self, FS_OP_READ);
    fs_open_file *file = call.file;
    if (!error) error = check_transfer(file, VF_OPEN_READ, offset, buffer, size);
    if (error) return vf_fscall_end(&call, error);

    const fs_sparse *data = &file->inode->data;
    const int64_t start = offset ? *offset : file->position;
    size = start < data->size
               ? at_most(at_most(size, LARGEST_TRANSFER), (uint64_t)(data->size - start))
               : 0;
    if (!call.direct) size = at_most(size, call.fake->options.max_read);
    vf_sparse_read(data, start, buffer, size);
    if (!offset) file->position += (int64_t)size;
    return vf_fscall_end(&call, (int)size);
}

static size_t size_within_limits(const fs_call *call, int64_t start, size_t size) {
    vf_fake_fs *fake = call->fake;
    const uint64_t quota = fake->status.quota;
    size = at_most(at_most(size, LARGEST_TRANSFER), (uint64_t)(INT64_MAX - start));
    if (call->direct) return size;
    size = at_most(size, fake->options.max_write);
    if (quota == UINT64_MAX) return size; /* no-mutate: only saves time */
    const size_t fitting =
        vf_sparse_fitting(&call->file->inode->data, start, size, volume_space(fake).available);
    fake->status.limit_was_hit |= fitting < size;
    return fitting;
}

static int write_contents(vf_file self, const void *bytes, size_t size, const int64_t *offset) {
    fs_call call;
    int error = vf_fscall_begin_on_file(&call, self, FS_OP_WRITE);
    fs_open_file *file = call.file;
    if (!error) error = check_transfer(file, VF_OPEN_WRITE, offset, bytes, size);
    if (error || size == 0) return vf_fscall_end(&call, error);

    const int64_t old_size = file->inode->data.size;
    const int64_t start = file->flags & VF_OPEN_APPEND ? old_size
                          : offset                     ? *offset
                                                       : file->position;
    size = size_within_limits(&call, start, size);
    if (size == 0) return vf_fscall_end(&call, start == INT64_MAX ? -EFBIG : -ENOSPC);
    if (!offset) file->position = start + (int64_t)size;
    vf_fscall_change(
        &call, file->inode,
        &(fs_step){.change = {VF_FS_WRITE, file->path, .offset = start, .size = (int64_t)size},
                   .bytes = bytes,
                   .old_size = old_size});
    return vf_fscall_end(&call, (int)size);
}

static ptrdiff_t fake_read(vf_file self, void *buffer, size_t size) {
    return read_contents(self, buffer, size, NULL);
}

static ptrdiff_t fake_pread(vf_file self, void *buffer, size_t size, int64_t offset) {
    return read_contents(self, buffer, size, &offset);
}

static ptrdiff_t fake_write(vf_file self, const void *bytes, size_t size) {
    return write_contents(self, bytes, size, NULL);
}

static ptrdiff_t fake_pwrite(vf_file self, const void *bytes, size_t size, int64_t offset) {
    return write_contents(self, bytes, size, &offset);
}

static int64_t move_position(fs_open_file *file, int64_t offset, vf_seek_origin origin) {
    int64_t base = 0;
    if (origin == VF_SEEK_CUR)
        base = file->position;
    else if (origin == VF_SEEK_END && file->inode->type == VF_REGULAR_FILE)
        base = file->inode->data.size;
    else if (origin != VF_SEEK_SET)
        return -EINVAL;
    if (offset < -base || offset > INT64_MAX - base) return -EINVAL;
    return file->position = base + offset;
}

static int64_t fake_seek(vf_file self, int64_t offset, vf_seek_origin origin) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_SEEK);
    const int64_t result = error ? error : move_position(call.file, offset, origin);
    vf_fscall_end(&call, 0);
    return result;
}

static int fake_truncate(vf_file self, int64_t size) {
    fs_call call;
    int error = vf_fscall_begin_on_file(&call, self, FS_OP_TRUNCATE);
    if (!error && (size < 0 || !(call.file->flags & VF_OPEN_WRITE))) error = -EINVAL;
    if (!error)
        vf_fscall_change(&call, call.file->inode,
                         &(fs_step){.change = {VF_FS_TRUNCATE, call.file->path, .size = size}});
    return vf_fscall_end(&call, error);
}

/* A reservation is an amount, and has no place in the file. A write anywhere may draw on it. */
int vf_detail_file_reserve(vf_file file, int64_t offset, int64_t size, bool keeps_size) {
    if (!vf_volume_has_file(file)) return VF_DETAIL_NOT_FAKE;
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, file, FS_OP_TRUNCATE);
    if (error) return vf_fscall_end(&call, error);
    const fs_sparse *data = &call.file->inode->data;
    const int64_t end = offset + size > data->size ? offset + size : data->size;
    const uint64_t before = sparse_stored(data);
    uint64_t wanted = before + (uint64_t)(size + offset % SPARSE_PAGE);
    if (wanted > (uint64_t)end) wanted = (uint64_t)end > before ? (uint64_t)end : before;
    if (!call.direct && wanted - before > volume_space(call.fake).available) {
        call.fake->status.limit_was_hit = true;
        return vf_fscall_end(&call, -ENOSPC);
    }
    vf_fscall_change(&call, call.file->inode,
                     &(fs_step){.change = {VF_FS_TRUNCATE, call.file->path,
                                           .size = keeps_size ? data->size : end},
                                .reserved = wanted});
    return vf_fscall_end(&call, 0);
}

int vf_detail_file_skip_hole(vf_file file, int64_t *offset) {
    if (!vf_volume_has_file(file)) return VF_DETAIL_NOT_FAKE;
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, file, FS_OP_SEEK);
    if (!error) *offset = vf_sparse_skip_hole(&call.file->inode->data, *offset);
    return vf_fscall_end(&call, error);
}

static int fake_sync(vf_file self) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_SYNC);
    if (error != -EINTR) /* An interrupted sync has neither saved nor dropped anything. */
        vf_fscall_change(
            &call, call.file->inode,
            &(fs_step){.change = {VF_FS_SYNC, .path = call.file->path}, .has_failed = error != 0});
    return vf_fscall_end(&call, error);
}

void vf_volume_provide_contents(vf_fake_fs *fake) {
    vf_file_impl *impl = &fake->files.impl;
    impl->read = fake_read;
    impl->write = fake_write;
    impl->pread = fake_pread;
    impl->pwrite = fake_pwrite;
    impl->seek = fake_seek;
    impl->truncate = fake_truncate;
    impl->sync = fake_sync;
}
