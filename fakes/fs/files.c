/* The methods that open a file, work on its contents, and close it. */
#include "volume.h"

/* Leaves `place` at the file that exists, or where a new one would go. As in Linux, a dangling
 * symlink is followed, and the new file goes where it points. */
static int find_place_to_create(const fs_call *call, const char *path, int flags, fs_place *place) {
    int error = vf_place_find(call, path, place);
    for (; !error; error = vf_place_follow(call, place)) {
        if (place->last == FS_LAST_NAME && place->has_slash) return -EISDIR;
        error = vf_place_look(call, place);
        if (error || !place->inode) return error;
        if (flags & VF_OPEN_EXCLUSIVE) return -EEXIST;
        if (place->inode->type != VF_SYMLINK) return place->inode->type == VF_FOLDER ? -EISDIR : 0;
        if (flags & VF_OPEN_NO_FOLLOW) return -ELOOP;
    }
    return error;
}

static int open_inode(fs_call *call, const char *path, int flags, unsigned mode, fs_place *place) {
    int error = flags & VF_OPEN_CREATE
                    ? find_place_to_create(call, path, flags, place)
                    : vf_path_resolve(call, path, !(flags & VF_OPEN_NO_FOLLOW), place);
    if (error) return error;
    if (!place->inode)
        return vf_place_create(call, place, (vf_fs_change){VF_FS_CREATE, .path = path},
                               mode & 07755);
    if ((flags & VF_OPEN_FOLDER) && place->inode->type != VF_FOLDER) return -ENOTDIR;
    if (place->inode->type == VF_SYMLINK) return -ELOOP;
    const unsigned rights = (flags & VF_OPEN_READ ? FS_MAY_READ : 0U) |
                            (flags & (VF_OPEN_WRITE | VF_OPEN_TRUNCATE) ? FS_MAY_WRITE : 0U);
    if (place->inode->type == VF_FOLDER && (rights & FS_MAY_WRITE)) return -EISDIR;
    error = permit_access(call, place->inode, rights);
    if (!error && (flags & VF_OPEN_TRUNCATE))
        vf_fscall_change(call, place->inode, &(fs_step){.change = {VF_FS_TRUNCATE, .path = path}});
    return error;
}

int vf_detail_fs_open_nameless(vf_fs fs, const char *folder, int flags, unsigned mode,
                               vf_file *out) {
    if (!vf_volume_behind(fs)) return VF_DETAIL_NOT_FAKE;
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin_at(&call, fs, FS_OP_OPEN, folder, true, &place);
    if (!error) error = vf_path_check_for_open(&call, folder);
    if (!error && place.inode->type != VF_FOLDER) error = -ENOTDIR;
    if (!error) error = permit_access(&call, place.inode, FS_MAY_WRITE | FS_MAY_SEARCH);
    if (error) return vf_fscall_end(&call, error);
    fs_step step = {.change = {VF_FS_CREATE, .path = folder},
                    .inode = call.fake->tree->last_id + 1,
                    .type = VF_REGULAR_FILE,
                    .mode = (uint16_t)mode};
    *out =
        vf_volume_open(call.fake, vf_fscall_change(&call, NULL, &step), folder, flags, call.direct);
    return vf_fscall_end(&call, 0);
}

static int fake_open_with(vf_fs self, const char *path, int flags, unsigned mode, vf_file *out) {
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin(&call, self, FS_OP_OPEN, path, NULL);
    if (!error && !vf_open_with_flags_are_valid(flags)) error = -EINVAL;
    if (!error) error = vf_path_check_for_open(&call, path);
    if (!error) error = open_inode(&call, path, flags, mode, &place);
    if (!error) *out = vf_volume_open(call.fake, place.inode, path, flags, call.direct);
    return vf_fscall_end(&call, error);
}

static int fake_open(vf_fs self, const char *path, int flags, vf_file *out) {
    return fake_open_with(self, path, vf_open_flags_are_valid(flags) ? flags : 0,
                          flags & VF_OPEN_PRIVATE ? 0600 : 0666, out);
}

static int fake_close(vf_file self) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_CLOSE);
    vf_volume_close(call.fake, call.file);
    call.file = NULL;
    return vf_fscall_end(&call, error);
}

/* ---- Contents ---- */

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

/* The fake records how many bytes are reserved, but not where. A write anywhere in the file may use
 * them. */
int vf_detail_file_reserve(vf_file file, int64_t offset, int64_t size, bool keeps_size) {
    if (!vf_volume_has_file(file)) return VF_DETAIL_NOT_FAKE;
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, file, FS_OP_TRUNCATE);
    if (error) return vf_fscall_end(&call, error);
    const fs_sparse *data = &call.file->inode->data;
    const int64_t end = offset + size > data->size ? offset + size : data->size;
    const uint64_t before = vf_sparse_stored(data);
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

void vf_volume_provide_files(vf_fake_fs *fake) {
    vf_file_impl *impl = &fake->files.impl;
    fake->impl.open = fake_open;
    fake->impl.open_with = fake_open_with;
    impl->close = fake_close;
    impl->read = fake_read;
    impl->write = fake_write;
    impl->pread = fake_pread;
    impl->pwrite = fake_pwrite;
    impl->seek = fake_seek;
    impl->truncate = fake_truncate;
    impl->sync = fake_sync;
}
