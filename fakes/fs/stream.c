/* A FILE * over a fake file. */
#include "fake.h"

#include <stdio_ext.h>
#include <string.h>

typedef struct {
    vf_file file;
    FILE *stream;
    bool appends;
} stream_cookie;

/* Each libc treats a cookie a little differently from a descriptor. */
#ifdef __GLIBC__
typedef off64_t cookie_offset;
enum { APPENDING_STARTS_AT_THE_END = true };

/* It keeps a stale position after a write, which would send the next SEEK_CUR astray. */
static ssize_t end_cookie_write(FILE *stream, size_t done, bool failed) {
    (void)failed;
    stream->_offset = -1;
    return (ssize_t)done;
}
#else
typedef off_t cookie_offset;
enum { APPENDING_STARTS_AT_THE_END = false };

static ssize_t end_cookie_write(FILE *stream, size_t done, bool failed) {
    (void)stream;
    return failed ? -1 : (ssize_t)done;
}
#endif

static int64_t stdio_result(int64_t result) {
    if (result >= 0) return result;
    errno = (int)-result;
    return -1;
}

static ssize_t cookie_read(void *context, char *buffer, size_t size) {
    const stream_cookie *cookie = context;
    return (ssize_t)stdio_result(vf_file_read(cookie->file, buffer, size));
}

/* Over a descriptor stdio carries on after a short write. Here it takes one for an error. */
static ssize_t cookie_write(void *context, const char *bytes, size_t size) {
    const stream_cookie *cookie = context;
    size_t done = 0;
    while (done < size) {
        const int64_t count = stdio_result(vf_file_write(cookie->file, bytes + done, size - done));
        if (count < 0) break;
        done += (size_t)count;
    }
    return end_cookie_write(cookie->stream, done, done < size);
}

static int cookie_seek(void *context, cookie_offset *offset, int whence) {
    const stream_cookie *cookie = context;
    vf_seek_origin origin = whence == SEEK_SET   ? VF_SEEK_SET
                            : whence == SEEK_CUR ? VF_SEEK_CUR
                                                 : VF_SEEK_END;
    if (origin == VF_SEEK_CUR && cookie->appends && __fpending(cookie->stream) > 0)
        origin = VF_SEEK_END; /* ftell counts the buffer from where it will go */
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

static int flags_for_mode(const char *mode) {
    if (!mode || !*mode || !strchr("rwa", *mode) || mode[1 + strspn(mode + 1, "+xbe")]) return 0;
    int flags = *mode == 'r' ? VF_OPEN_READ : VF_OPEN_WRITE | VF_OPEN_CREATE;
    if (*mode != 'r') flags |= *mode == 'w' ? VF_OPEN_TRUNCATE : VF_OPEN_APPEND;
    if (strchr(mode, '+')) flags |= VF_OPEN_READ | VF_OPEN_WRITE;
    if (strchr(mode, 'x')) flags |= VF_OPEN_EXCLUSIVE;
    return flags;
}

FILE *vf_fake_fs_fopen(vf_fake_fs *fake, const char *path, const char *mode) {
    const int flags = flags_for_mode(mode);
    vf_file file;
    if (stdio_result(vf_fs_open(vf_fake_fs_resource(fake), path, flags, &file)) < 0) return NULL;
    stream_cookie *cookie = vf_heap_allocate(sizeof *cookie);
    *cookie = (stream_cookie){.file = file, .appends = *mode == 'a'};

    vf_own_enter();
    FILE *stream =
        fopencookie(cookie, (const char[]){*mode, strchr(mode, '+') ? '+' : '\0', '\0'},
                    (cookie_io_functions_t){cookie_read, cookie_write, cookie_seek, cookie_close});
    vf_own_leave();
    if (!stream) {
        vf_heap_free(cookie);
        vf_file_dispose(file);
        return NULL;
    }
    vf_own_lock(fake->lock);
    vf_open_file *opened = vf_open_file_find(fake, file.handle);
    opened->stream = cookie->stream = stream;
    if (APPENDING_STARTS_AT_THE_END && cookie->appends && !(flags & VF_OPEN_READ))
        opened->position = opened->inode->data.size;
    vf_own_unlock(fake->lock);
    return stream;
}
