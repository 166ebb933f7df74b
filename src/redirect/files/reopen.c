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

/* A failure leaves the stream without a file, as glibc's does. */
static vf_reply reopen_own(vf_stdio *self, const char *path, const char *mode) {
    char own_path[VF_PATH_SIZE];
    vf_reply fd = path ? 0 : VF_WITH_FILE(opened, self->fd, copy_path(opened, own_path));
    if (fd) return fd == VF_PASS ? -EBADF : fd;
    if (!path) path = own_path;
    fflush(self->stream);
    __fpurge(self->stream);
    VF_QUIETLY(vf_route_close(self->fd));
    fd = vf_open_with_mode(path, mode);
    const int flags = vf_flags_of_mode(mode);
    if (fd == VF_PASS) fd = vf_reply_of(open(path, flags, 0666));
    self->fd = fd < 0 ? -1 : (int)fd;
    if (fd < 0) return fd;
    VF_QUIETLY(fseek(self->stream, 0, SEEK_CUR));
    set_stream_access(self->stream, flags);
    clearerr(self->stream);
    return vf_reply_pointer(self->stream);
}

/* glibc's standard streams are variables, which its own printf and scanf read. */
static FILE **variable_of(const FILE *stream) {
#ifdef __GLIBC__
    if (stream == stdin) return &stdin;
    if (stream == stdout) return &stdout;
    if (stream == stderr) return &stderr;
#endif
    (void)stream;
    return NULL;
}

static vf_reply replace_standard(FILE **variable, const char *path, const char *mode) {
    fflush(*variable);
    const vf_reply answer = vf_serve_fopen(path, mode);
    if (answer < 0) return answer;
    vf_stdio *self = vf_stdio_of(vf_handle_to_pointer((vf_handle)answer));
    self->standard = variable;
    self->displaced = *variable;
    *variable = self->stream;
    return answer;
}

vf_reply vf_serve_freopen(const char *path, const char *mode, FILE *stream) {
    vf_stdio *own = vf_stdio_of(stream);
    if (own) return reopen_own(own, path, mode);
    if (!vf_files_are_redirected()) return VF_PASS;
    if (!path)
        return *mode == 'r' && !strchr(mode, '+') ? VF_PASS
                                                  : vf_refuse_call("its stream is of a real file");
    if (strcmp(path, "/dev/null") == 0) return VF_PASS;
    FILE **variable = variable_of(stream);
    return variable ? replace_standard(variable, path, mode)
                    : vf_refuse_call("a stream that libc opened cannot move to a redirected file");
}
