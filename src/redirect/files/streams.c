#include "redirect/files/streams.h"

#include <stdio_ext.h>
#include <string.h>

#include "redirect/entry/leak_checker.h"
#include "redirect/files/registry.h"
#include "redirect/time/time.h"

#ifdef __GLIBC__
enum { APPENDING_STARTS_AT_THE_END = true };
#define HOLD_CANCELLATION_AS_STDIO_DOES (void)0
#else
enum { APPENDING_STARTS_AT_THE_END = false };
#define HOLD_CANCELLATION_AS_STDIO_DOES VF_HOLD_CANCELLATION
#endif

static vf_table streams;

vf_stdio *vf_stdio_of(const FILE *stream) {
    return (vf_stdio *)(void *)vf_registry_find(&streams, stream);
}

bool vf_stream_is_provided(const FILE *stream) { return vf_stdio_of(stream) != NULL; }

/* ---- The descriptor, as the vf_file that vf_file_stream needs ---- */

static int descriptor_of(vf_file self) {
    return ((vf_stdio *)vf_handle_to_pointer(self.handle))->fd;
}

static ptrdiff_t stdio_read(vf_file self, void *buffer, size_t size) {
    HOLD_CANCELLATION_AS_STDIO_DOES;
    return (ptrdiff_t)vf_reply_of(vf_route_read(descriptor_of(self), buffer, size));
}

static ptrdiff_t stdio_write(vf_file self, const void *bytes, size_t size) {
    HOLD_CANCELLATION_AS_STDIO_DOES;
    return (ptrdiff_t)vf_reply_of(vf_route_write(descriptor_of(self), bytes, size));
}

static int64_t stdio_seek(vf_file self, int64_t offset, vf_seek_origin origin) {
    static const int whence[] = {
        [VF_SEEK_SET] = SEEK_SET, [VF_SEEK_CUR] = SEEK_CUR, [VF_SEEK_END] = SEEK_END};
    return vf_reply_of(vf_route_lseek(descriptor_of(self), offset, whence[origin]));
}

static int stdio_close(vf_file file) {
    VF_HOLD_CANCELLATION;
    vf_stdio *self = vf_handle_to_pointer(file.handle);
    const int fd = self->fd;
    const bool is_stand_in = vf_standard_put_back(self->stream);
    if (self->stream) vf_registry_remove(&streams, &self->entry);
    vf_heap_free(self);
    return (int)(is_stand_in ? vf_descriptor_uncover(fd) : vf_reply_of(vf_route_close(fd)));
}

/* ASan hides a stream's cookie from its own search, and would call it a leak at exit. */
static FILE *stream_that_may_stay_open(vf_file file, const char *mode) {
    VF_EXCUSE_NEW_BLOCKS;
    return vf_file_stream(file, mode);
}

vf_reply vf_stdio_new(int fd, const char *mode) {
    static const vf_file_impl impl = {
        .read = stdio_read, .write = stdio_write, .seek = stdio_seek, .close = stdio_close};
    vf_stdio *self = vf_heap_allocate(sizeof *self);
    *self = (vf_stdio){.fd = fd};
    const vf_file file = vf_file_create_custom(vf_handle_from_pointer(self), &impl);
    self->stream = stream_that_may_stay_open(file, mode);
    if (!self->stream) return stdio_close(file), -ENOMEM;
    vf_registry_add(&streams, &self->entry, self->stream);
    return vf_reply_pointer(self->stream);
}

/* ---- Opening ---- */

int vf_flags_of_mode(const char *mode) {
    if (!*mode || !strchr("rwa", *mode)) return -EINVAL;
    const size_t letters = strcspn(mode, ",");
    return (memchr(mode, '+', letters) ? O_RDWR
            : *mode == 'r'             ? O_RDONLY
                                       : O_WRONLY) |
           (*mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND)) |
           (memchr(mode, 'x', letters) ? O_EXCL : 0) | (memchr(mode, 'e', letters) ? O_CLOEXEC : 0);
}

static void find_start(int fd, int flags) {
    if (APPENDING_STARTS_AT_THE_END && (flags & O_APPEND) && !(flags & O_RDWR))
        VF_WITH_FILE(opened, fd,
                     VF_QUIETLY(vf_file_seek(vf_file_bypass(opened->file), 0, VF_SEEK_END)));
}

vf_reply vf_open_with_mode(const char *path, const char *mode) {
    const int flags = vf_flags_of_mode(mode);
    const vf_reply fd = flags < 0 ? flags : vf_serve_open(path, flags, 0666);
    if (fd >= 0) find_start((int)fd, flags);
    return fd;
}

vf_reply vf_serve_fopen(const char *path, const char *mode) {
    const vf_reply fd = vf_open_with_mode(path, mode);
    if (fd != VF_PASS || *mode != 'w' || !vf_real_files_have_other_times())
        return fd < 0 ? fd : vf_stdio_new((int)fd, mode);
    FILE *real = fopen(path, mode);
    if (!real) return -errno;
    vf_note_real_change(fileno(real), NULL);
    return vf_reply_pointer(real);
}

static vf_reply adopt_file(vf_opened *opened, int fd, int flags) {
    const int access = vf_access_mode(opened->flags);
    if (flags < 0 || (access != O_RDWR && access != vf_access_mode(flags))) return -EINVAL;
    opened->flags |= flags & O_APPEND;
    find_start(fd, flags);
    return 0;
}

vf_reply vf_serve_fdopen(int fd, const char *mode) {
    const vf_reply error =
        vf_descriptor_is_random(fd)
            ? 0
            : VF_WITH_FILE(opened, fd, adopt_file(opened, fd, vf_flags_of_mode(mode)));
    return error ? error : vf_stdio_new(fd, mode);
}

vf_reply vf_serve_fflush(FILE *stream) {
    vf_relays_flush(stream);
    vf_note_real_flush(stream);
    return VF_PASS;
}

vf_reply vf_serve_fclose(FILE *stream) {
    FILE *stand_in = vf_stand_in_for(stream);
    if (stand_in) return vf_reply_of(fclose(stand_in));
    if (!vf_stdio_of(stream)) vf_descriptors_drop_spares();
    vf_note_real_flush(stream);
    return VF_PASS;
}

vf_reply vf_serve_fileno(FILE *stream) {
    if (vf_stand_in_for(stream)) return vf_standard_descriptor_of(stream);
    const vf_stdio *self = vf_stdio_of(stream);
    return !self ? VF_PASS : self->fd < 0 ? -EBADF : self->fd;
}

/* A stream that was left open stays valid, since a library may still point at it, but every call on
 * it fails. One on a real device goes on working. */
void vf_streams_end(void) {
    for (vf_entry *entry = vf_table_next(&streams, NULL), *next; entry; entry = next) {
        next = vf_table_next(&streams, entry);
        vf_stdio *self = (vf_stdio *)(void *)entry;
        if (!vf_stand_in_for(self->stream) && vf_descriptor_is_provided(self->fd)) {
            __fpurge(self->stream);
            self->fd = -1;
        }
    }
    vf_standard_end();
}
