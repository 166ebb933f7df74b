/* A FILE * over a vf_file. */
#include "volume.h"

#include <string.h>

#if VF_DETAIL_HAS_CUSTOM_STREAMS

typedef struct {
    vf_file file;
    FILE *stream;
    bool appends, refuses_to_seek;
} stream_cookie;

static int64_t stdio_result(int64_t result) {
    if (result >= 0) return result;
    errno = (int)-result;
    return -1;
}

static ssize_t cookie_read(void *context, char *buffer, size_t size) {
    const stream_cookie *cookie = context;
    return (ssize_t)stdio_result(vf_file_read(cookie->file, buffer, size));
}

/* glibc does not move its cached position after a cookie's write, so the next SEEK_CUR would go
 * astray. Asking for the position drops that cache, even if there is no answer. */
static void forget_stream_position(stream_cookie *cookie) {
    const int error = errno;
    cookie->refuses_to_seek = true;
    (void)ftell(cookie->stream);
    cookie->refuses_to_seek = false;
    errno = error;
}

/* stdio carries on after a descriptor's short write, but takes a cookie's for an error. */
static ssize_t cookie_write(void *context, const char *bytes, size_t size) {
    stream_cookie *cookie = context;
    size_t done = 0;
    while (done < size) {
        const int64_t count = stdio_result(vf_file_write(cookie->file, bytes + done, size - done));
        if (count < 0) break;
        done += (size_t)count;
    }
    forget_stream_position(cookie);
    return done == size || A_FAILED_WRITE_GIVES_ITS_COUNT ? (ssize_t)done : -1;
}

static int cookie_seek(void *context, cookie_offset *offset, int whence) {
    const stream_cookie *cookie = context;
    if (cookie->refuses_to_seek) return -1;
    vf_seek_origin origin = whence == SEEK_SET   ? VF_SEEK_SET
                            : whence == SEEK_CUR ? VF_SEEK_CUR
                                                 : VF_SEEK_END;
    if (origin == VF_SEEK_CUR && cookie->appends && has_unwritten_output(cookie->stream))
        origin = VF_SEEK_END; /* ftell counts the buffer from where it will be written. */
    const int64_t position = stdio_result(vf_file_seek(cookie->file, *offset, origin));
    if (position < 0) return -1;
    *offset = (cookie_offset)position;
    return 0;
}

static int cookie_close(void *cookie) {
    const vf_file file = ((stream_cookie *)cookie)->file;
    vf_heap_free(cookie);
    return (int)stdio_result(vf_file_close(file));
}

/* As in libc, unknown letters are ignored, and the letters end at a comma. */
static int flags_for_mode(const char *mode) {
    if (!mode || !*mode || !strchr("rwa", *mode)) return 0;
    const size_t letters = strcspn(mode, ",");
    int flags = *mode == 'r' ? VF_OPEN_READ : VF_OPEN_WRITE | VF_OPEN_CREATE;
    if (*mode != 'r') flags |= *mode == 'w' ? VF_OPEN_TRUNCATE : VF_OPEN_APPEND;
    if (memchr(mode, '+', letters)) flags |= VF_OPEN_READ | VF_OPEN_WRITE;
    if (memchr(mode, 'x', letters)) flags |= VF_OPEN_EXCLUSIVE;
    return flags;
}

FILE *vf_file_stream(vf_file file, const char *mode) {
    const int flags = flags_for_mode(mode);
    if (!flags) {
        errno = EINVAL;
        return NULL;
    }
    const bool updates = (flags & VF_OPEN_READ) && (flags & VF_OPEN_WRITE);
    stream_cookie *cookie = vf_heap_allocate(sizeof *cookie);
    *cookie = (stream_cookie){.file = file, .appends = *mode == 'a'};
    FILE *stream = cookie->stream =
        fopencookie(cookie, (const char[]){*mode, updates ? '+' : '\0', '\0'},
                    (cookie_io_functions_t){cookie_read, cookie_write, cookie_seek, cookie_close});
    if (!stream) vf_heap_free(cookie);
    if (vf_volume_has_file(file)) {
        vf_fakes_lock();
        fs_open_file *opened =
            find_open_file(&volume_of_file(vf_file_as_resource(file))->files, file.handle);
        if (opened) opened->stream = stream;
        vf_fakes_unlock();
    }
    return stream;
}

FILE *vf_fake_fs_fopen(vf_fake_fs *fake, const char *path, const char *mode) {
    const int flags = flags_for_mode(mode);
    vf_file file;
    if (stdio_result(vf_fs_open(vf_fake_fs_resource(fake), path, flags, &file)) < 0) return NULL;
    if (APPENDING_STARTS_AT_THE_END && (flags & VF_OPEN_APPEND) && !(flags & VF_OPEN_READ))
        vf_file_seek(vf_file_bypass(file), 0, VF_SEEK_END);
    FILE *stream = vf_file_stream(file, mode);
    if (!stream) vf_file_dispose(file);
    return stream;
}
#endif
