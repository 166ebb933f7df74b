/* A two-way stream of bytes, as a resource: a socket, a pipe or a serial port. C11 and C++17. */
#ifndef VFAKE_STREAM_H
#define VFAKE_STREAM_H

#include <vfake/detail/platform.h>
#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* read      Waits for bytes, and gives how many it stored: perhaps fewer than were sent together.
 *           0 once the peer has shut down or gone, and all that it sent has been read.
 * write     Gives how many bytes it took, at least 1. -EPIPE if the peer has gone, or after
 *           shutdown; it never raises SIGPIPE.
 * shutdown  Ends the writing: the peer reads what was sent, then 0. Reading goes on. Gives 0.
 *
 * Failure is a negative errno, such as -ECONNRESET, -EINTR, or -EAGAIN if the stream doesn't block.
 * A size of 0 gives 0 at once. Any other read or write is a cancellation point. Providers are safe
 * from several threads. */
#define VF_STREAM_METHODS                                                        \
    (ptrdiff_t, read, (void *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size)), \
        (ptrdiff_t, write, (const void *, bytes, VF_BYTES(size)), (size_t, size)), (int, shutdown)
VF_RESOURCE(vf_stream, VF_STREAM_METHODS);

/* Borrows the descriptor: close it yourself, after the last call. It needs no disposing.
 *
 * To shut down the writing end of a pipe, it puts a broken pipe under the same number. What has no
 * end to signal, such as a serial port, gives -ENOTSOCK and goes on working. */
vf_stream vf_system_stream(int descriptor) VF_DETAIL_NEEDS_POSIX;

/* Writes it all, through short writes and -EINTR. Gives 0, or the errno of the write that failed,
 * and some bytes may then have gone: so it is for streams that block. */
int vf_stream_write_all(vf_stream stream, const void *bytes, size_t size);

/* Fills the buffer likewise. Gives `size`, fewer if the stream ended first, or a negative errno. */
ptrdiff_t vf_stream_read_all(vf_stream stream, void *buffer, size_t size);

VF_DETAIL_END_C

#endif
