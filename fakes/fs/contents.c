/* What an open file can do. */
#include "fake.h"

enum { LARGEST_TRANSFER = 0x7ffff000 }; /* Linux's */

static size_t at_most(size_t size, uint64_t limit) { return (size_t)(size < limit ? size : limit); }

/* `offset` is NULL for the file's own position. */
static int check_transfer(const vf_open_file *file, int access, const int64_t *offset,
                          const void *buffer, size_t size) {
    if (offset && *offset < 0) return -EINVAL;
    if (!(file->flags & access)) return -EBADF;
    if (size > PTRDIFF_MAX) return -EFAULT;
    if ((int64_t)size > INT64_MAX - (offset ? *offset : file->position)) return -EINVAL;
    if (file->inode->type == VF_FOLDER) return -EISDIR;
    return !buffer && size > 0 ? -EFAULT : 0;
}

static int read_contents(vf_file self, void *buffer, size_t size, const int64_t *offset) {
    vf_fs_call call;
    int error = vf_file_call_begin(&call, self, VF_FS_OP_READ);
    vf_open_file *file = call.file;
    if (!error) error = check_transfer(file, VF_OPEN_READ, offset, buffer, size);
    if (error) return vf_fs_call_end(&call, error);

    const vf_sparse *data = &file->inode->data;
    const int64_t start = offset ? *offset : file->position;
    size = start < data->size
               ? at_most(at_most(size, LARGEST_TRANSFER), (uint64_t)(data->size - start))
               : 0;
    if (!call.direct) size = at_most(size, call.fake->options.max_read);
    vf_sparse_read(data, start, buffer, size);
    if (!offset) file->position += (int64_t)size;
    return vf_fs_call_end(&call, (int)size);
}

static size_t size_within_limits(const vf_fs_call *call, int64_t start, size_t size) {
    const vf_fake_fs_options *limits = &call->fake->options;
    const uint64_t used = call->fake->tree->used;
    size = at_most(at_most(size, LARGEST_TRANSFER), (uint64_t)(INT64_MAX - start));
    if (call->direct) return size;
    size = at_most(size, limits->max_write);
    if (limits->quota == UINT64_MAX) return size; /* no-mutate: only saves time */
    return vf_sparse_fitting(&call->file->inode->data, start, size,
                             limits->quota > used ? limits->quota - used : 0);
}

static int write_contents(vf_file self, const void *bytes, size_t size, const int64_t *offset) {
    vf_fs_call call;
    int error = vf_file_call_begin(&call, self, VF_FS_OP_WRITE);
    vf_open_file *file = call.file;
    if (!error) error = check_transfer(file, VF_OPEN_WRITE, offset, bytes, size);
    if (error || size == 0) return vf_fs_call_end(&call, error);

    vf_sparse *data = &file->inode->data;
    const int64_t start = file->flags & VF_OPEN_APPEND ? data->size
                          : offset                     ? *offset
                                                       : file->position;
    const int64_t old_size = data->size;
    size = size_within_limits(&call, start, size);
    if (size == 0) return vf_fs_call_end(&call, start == INT64_MAX ? -EFBIG : -ENOSPC);
    call.fake->tree->used -= vf_sparse_stored(data);
    vf_sparse_write(data, start, bytes, size);
    call.fake->tree->used += vf_sparse_stored(data);
    vf_inode_mark_written(file->inode, call.now);
    if (!offset) file->position = start + (int64_t)size;
    VF_FS_NOTE(&call, file->inode, .bytes = bytes, .old_size = old_size,
               .change = {VF_FS_WRITE, file->path.items, .offset = start, .size = (int64_t)size});
    return vf_fs_call_end(&call, (int)size);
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

static int64_t move_position(vf_open_file *file, int64_t offset, vf_seek_origin origin) {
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
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_SEEK);
    const int64_t result = error ? error : move_position(call.file, offset, origin);
    vf_fs_call_end(&call, 0);
    return result;
}

void vf_fs_resize(vf_fs_call *call, vf_inode *inode, const char *path, int64_t size) {
    call->fake->tree->used -= vf_inode_stored(inode);
    vf_sparse_resize(&inode->data, size);
    call->fake->tree->used += vf_inode_stored(inode);
    vf_inode_mark_written(inode, call->now);
    VF_FS_NOTE(call, inode, .change = {VF_FS_TRUNCATE, path, .size = size});
}

static int fake_truncate(vf_file self, int64_t size) {
    vf_fs_call call;
    int error = vf_file_call_begin(&call, self, VF_FS_OP_TRUNCATE);
    if (!error && (size < 0 || !(call.file->flags & VF_OPEN_WRITE))) error = -EINVAL;
    if (!error) vf_fs_resize(&call, call.file->inode, call.file->path.items, size);
    return vf_fs_call_end(&call, error);
}

static int fake_sync(vf_file self) {
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_SYNC);
    if (!error)
        VF_FS_NOTE(&call, call.file->inode, .change = {VF_FS_SYNC, .path = call.file->path.items});
    return vf_fs_call_end(&call, error);
}

static int fake_fstat(vf_file self, vf_stat *out) {
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_STAT);
    if (!error) *out = vf_inode_stat(call.file->inode);
    return vf_fs_call_end(&call, error);
}

void vf_fake_fs_provide_contents(vf_fake_fs *fake) {
    vf_file_impl *impl = &fake->files.impl;
    impl->read = fake_read;
    impl->write = fake_write;
    impl->pread = fake_pread;
    impl->pwrite = fake_pwrite;
    impl->seek = fake_seek;
    impl->truncate = fake_truncate;
    impl->sync = fake_sync;
    impl->stat = fake_fstat;
}
