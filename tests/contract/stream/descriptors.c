/* The real stream on what is not a socket. */
#include <vfake/test.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "pairs.h"

VF_SUITE("contract.stream.descriptors");

enum { READER, WRITER };

static void mask_sigpipe(int how) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    pthread_sigmask(how, &set, NULL);
}

static void write_or_exit(vf_stream stream) {
    signal(SIGPIPE, SIG_DFL);
    mask_sigpipe(SIG_UNBLOCK);
    _exit(vf_stream_write(stream, "x", 1) == -EPIPE ? 7 : 1);
}

VF_TEST(a_broken_pipe_or_socket_raises_no_signal) {
    stream_end *pipe_ends = open_pipe(), *socket_ends = open_real_pair(false);
    close_end(&pipe_ends[READER]);
    close_end(&socket_ends[READER]);
    VF_ASSERT_EXITS(7, "", write_or_exit(pipe_ends[WRITER].stream));
    VF_ASSERT_EXITS(7, "", write_or_exit(socket_ends[WRITER].stream));
}

static void *read_a_byte_and_leave(void *end) {
    VF_ASSERT_EQ(vf_stream_read(((stream_end *)end)->stream, &(char){0}, 1), 1);
    close_end(end);
    return NULL;
}

VF_TEST(nor_does_a_pipe_that_breaks_during_a_write) {
    stream_end *ends = open_pipe();
    pthread_t thread;
    pthread_create(&thread, NULL, read_a_byte_and_leave, &ends[READER]);
    VF_ASSERT_EQ(vf_stream_write_all(ends[WRITER].stream, vf_alloc(4 << 20), 4 << 20), -EPIPE);
    pthread_join(thread, NULL);
}

VF_TEST(a_sigpipe_that_was_pending_stays_so) {
    stream_end *ends = open_pipe();
    close_end(&ends[READER]);
    mask_sigpipe(SIG_BLOCK);
    raise(SIGPIPE);
    VF_ASSERT_EQ(vf_stream_write(ends[WRITER].stream, "x", 1), -EPIPE);
    sigset_t pending;
    sigpending(&pending);
    VF_ASSERT(sigismember(&pending, SIGPIPE));
    sigtimedwait(&pending, NULL, &(struct timespec){0});
    mask_sigpipe(SIG_UNBLOCK);
}

VF_TEST(shutdown_ends_a_pipe_and_keeps_the_descriptor) {
    stream_end *ends = open_pipe();
    char buffer[8];
    fcntl(ends[WRITER].descriptor, F_SETFD, FD_CLOEXEC);
    VF_ASSERT_EQ(vf_stream_write(ends[WRITER].stream, "hi", 2), 2);
    VF_ASSERT_EQ(vf_stream_shutdown(ends[READER].stream), -ENOTSOCK);
    VF_ASSERT_EQ(vf_stream_shutdown(ends[WRITER].stream), 0);
    VF_ASSERT_EQ(vf_stream_write(ends[WRITER].stream, "x", 1), -EPIPE);
    VF_ASSERT_EQ(vf_stream_read_all(ends[READER].stream, buffer, sizeof buffer), 2);
    VF_ASSERT_EQ(fcntl(ends[WRITER].descriptor, F_GETFD), FD_CLOEXEC);
}

VF_TEST(a_terminal_carries_bytes_and_has_no_end_to_signal) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0) vf_skip("there are no pseudo-terminals here");
    VF_ASSERT_EQ(unlockpt(master), 0);
    const int port = open(ptsname(master), O_RDWR | O_NOCTTY);
    char buffer[2];
    VF_ASSERT_EQ(vf_stream_shutdown(vf_system_stream(port)), -ENOTSOCK);
    VF_ASSERT_EQ(vf_stream_write_all(vf_system_stream(port), "AT", 2), 0);
    VF_ASSERT_EQ(vf_stream_read_all(vf_system_stream(master), buffer, 2), 2);
    VF_ASSERT_BYTES(buffer, 2, "AT", 2);
    close(port);
    close(master);
}
