#include <vfake/stream.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int stream_descriptor(vf_stream self) { return (int)(uint32_t)self.handle; }

static ptrdiff_t count_or_errno(ssize_t result) { return result < 0 ? -errno : result; }

static ptrdiff_t system_stream_read(vf_stream self, void *buffer, size_t size) {
    return size ? count_or_errno(read(stream_descriptor(self), buffer, size)) : 0;
}

/* The signal goes to the writing thread, which holds it back and takes it off again. A write that
 * loses its reader halfway raises it too, and still gives a count. */
static ptrdiff_t write_without_sigpipe(int descriptor, const void *bytes, size_t size) {
    sigset_t sigpipe, blocked, pending;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe, &blocked);
    const bool was_pending = sigismember(&blocked, SIGPIPE) && sigpending(&pending) == 0 &&
                             sigismember(&pending, SIGPIPE);
    const ptrdiff_t result = count_or_errno(write(descriptor, bytes, size));
    if (!was_pending && (result == -EPIPE || (result >= 0 && (size_t)result < size)) &&
        sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&sigpipe, &(int){0});
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    return result;
}

static ptrdiff_t system_stream_write(vf_stream self, const void *bytes, size_t size) {
    if (size == 0) return 0;
    const int descriptor = stream_descriptor(self);
    const ptrdiff_t sent = count_or_errno(send(descriptor, bytes, size, MSG_NOSIGNAL));
    return sent == -ENOTSOCK ? write_without_sigpipe(descriptor, bytes, size) : sent;
}

/* Only closing ends a pipe, but the number must stay taken until its owner closes it. */
static int replace_with_broken_pipe(int descriptor) {
    int broken[2];
    if (pipe(broken) != 0) return -errno;
    close(broken[0]);
    const int flags = fcntl(descriptor, F_GETFD);
    const int error = dup2(broken[1], descriptor) < 0 ? -errno : 0;
    fcntl(descriptor, F_SETFD, flags);
    close(broken[1]);
    return error;
}

static int system_stream_shutdown(vf_stream self) {
    const int descriptor = stream_descriptor(self);
    const int error = (int)count_or_errno(shutdown(descriptor, SHUT_WR));
    struct stat status;
    if (error == -ENOTSOCK && fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY)
        return replace_with_broken_pipe(descriptor);
    return error;
}

static const char *system_stream_name(vf_resource self) {
    (void)self;
    return "descriptor";
}

vf_stream vf_system_stream(int descriptor) {
    static const vf_stream_impl impl = {.base = {.name = system_stream_name},
                                        .read = system_stream_read,
                                        .write = system_stream_write,
                                        .shutdown = system_stream_shutdown};
    return vf_stream_create_custom((uint32_t)descriptor, &impl);
}
