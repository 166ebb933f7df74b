/* freopen. */
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "redirect/files/paths.h"
#include "redirect/files/streams.h"

/* No function changes a stream's mode. In glibc and in musl, a FILE begins with these flags. */
static void set_stream_access(FILE *stream, int flags) {
    enum { NO_READS = 4, NO_WRITES = 8 };
    unsigned *bits = (unsigned *)(void *)stream;
    const int access = vf_access_mode(flags);
    *bits = (*bits & ~(unsigned)(NO_READS | NO_WRITES)) | (access == O_WRONLY ? NO_READS : 0U) |
            (access == O_RDONLY ? NO_WRITES : 0U);
}

static vf_reply copy_path(const vf_opened *opened, char *out) {
    vf_path path;
    const vf_reply error = vf_path_of_opened(&path, opened);
    if (!error) strcpy(out, path.text);
    return error;
}

/* Opens the file under the number `fd`, or under a new one if that is -1. With no path, it opens
 * the file of `fd` again. */
static vf_reply open_as(int fd, const char *path, const char *mode) {
    char own_path[VF_PATH_SIZE];
    vf_reply made = path ? 0 : VF_WITH_FILE(opened, fd, copy_path(opened, own_path));
    if (made) return made == VF_PASS ? -EBADF : made;
    if (!path) path = own_path;
    const int flags = vf_flags_of_mode(mode);
    made = vf_open_with_mode(path, mode);
    if (made == VF_PASS) made = vf_reply_of(open(path, flags, 0666));
    if (made < 0 || fd < 0 || made == fd) return made;
    const vf_reply answer = VF_QUIETLY(vf_serve_dup3((int)made, fd, flags & O_CLOEXEC));
    VF_QUIETLY(vf_route_close((int)made));
    return answer;
}

static vf_reply start_afresh(FILE *stream, const char *mode) {
    VF_QUIETLY(fseek(stream, 0, SEEK_CUR));
    set_stream_access(stream, vf_flags_of_mode(mode));
    clearerr(stream);
    return vf_reply_pointer(stream);
}

static void empty_stream(FILE *stream) {
    fflush(stream);
    vf_relays_flush(NULL);
    __fpurge(stream);
}

/* A failure to open a path leaves the stream without a file, as glibc's does. */
static vf_reply reopen_own(vf_stdio *self, const char *path, const char *mode) {
    empty_stream(self->stream);
    const vf_reply fd = open_as(self->fd, path, mode);
    if (fd < 0 && !path) return fd;
    if (fd < 0) VF_QUIETLY(vf_route_close(self->fd));
    self->fd = fd < 0 ? -1 : (int)fd;
    return fd < 0 ? fd : start_afresh(self->stream, mode);
}

/* A failure leaves the stream as it was, because the runner may need it. */
static vf_reply reopen_standard(FILE *stream, const char *path, const char *mode) {
    FILE *before = vf_stand_in_for(stream);
    empty_stream(before ? before : stream);
    const vf_reply fd = open_as(vf_standard_descriptor_of(stream), path, mode);
    FILE *stand_in = vf_stand_in_for(stream);
    return fd < 0 ? fd : start_afresh(stand_in ? stand_in : stream, mode);
}

vf_reply vf_serve_freopen(const char *path, const char *mode, FILE *stream) {
    if (vf_stand_in_for(stream)) return reopen_standard(stream, path, mode);
    vf_stdio *own = vf_stdio_of(stream);
    if (own) return reopen_own(own, path, mode);
    if (!vf_files_are_redirected()) return VF_PASS;
    if (!path)
        return *mode == 'r' && !strchr(mode, '+') ? VF_PASS
                                                  : vf_refuse_call("its stream is of a real file");
    if (strcmp(path, "/dev/null") == 0) return VF_PASS;
    return vf_standard_descriptor_of(stream) >= 0
               ? reopen_standard(stream, path, mode)
               : vf_refuse_call("a stream that libc opened cannot move to a redirected file; "
                                "close it, and call fopen");
}
