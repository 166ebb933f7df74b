/* A stream in memory, whose peer follows a script or is another fake stream. C11 and C++17.
 *
 * It acts as a socket pair does, except that a write never waits for room. A read waits for another
 * thread to bring bytes. If libc says that the process has never had one, the read fails the test
 * instead, and gives -EDEADLK. A thread still waiting when the test ends fails it, and never wakes.
 *
 * It is freed when the test ends. Any thread may call these. */
#ifndef VFAKE_FAKES_STREAM_H
#define VFAKE_FAKES_STREAM_H

#include <vfake/detail/site.h>
#include <vfake/fakes/failure.h>
#include <vfake/stream.h>

VF_DETAIL_BEGIN_C

typedef struct vf_fake_stream vf_fake_stream;

/* By default a read gives all that has arrived, and a write takes all it is given. */
typedef struct vf_fake_stream_options {
    size_t max_read, max_write; /* the most bytes in one call */
    size_t split_at;     /* no call crosses this offset of the bytes read, or those written */
    bool split_randomly; /* each call stops at a place drawn from vf_test_seed(), anew per stream */
    bool nonblocking;    /* a read that would wait gives -EAGAIN */
} vf_fake_stream_options;

/* A stream with a scripted peer. `options` may be NULL, and is copied. */
vf_fake_stream *vf_fake_stream_new(const vf_fake_stream_options *options);
vf_stream vf_fake_stream_resource(vf_fake_stream *fake);

/* A copy of all that was written to it so far, with a NUL after it, which lasts until the test
 * ends. `size` may be NULL. */
const char *vf_fake_stream_written(vf_fake_stream *fake, size_t *size);

/* How many threads are waiting to read it, or the other of its pair. */
size_t vf_fake_stream_readers(vf_fake_stream *fake);

/* ---- The script ----
 *
 * Each call adds a step, and copies its bytes. The peer takes the steps in order, each as soon as
 * it can. They panic with VF_ERR_INVALID on one of a pair, and after a hang-up or a break. A
 * literal or a const array is not cut at a NUL.
 *
 * docs/ready-made-fakes.md lists the rules by which a script fails the test. */

/* (fake, text) and (fake, bytes, size): waits for these, in any number of writes. */
#define vf_fake_stream_expect(fake, ...) \
    vf_detail_stream_expect_text(VF_HERE, fake, VF_DETAIL_CHARS(__VA_ARGS__))
#define vf_fake_stream_expect_bytes(fake, ...) vf_detail_stream_expect(VF_HERE, fake, __VA_ARGS__)

/* (fake): waits for vf_stream_shutdown. */
#define vf_fake_stream_expect_shutdown(fake) vf_detail_stream_expect_shutdown(VF_HERE, fake)

void vf_fake_stream_answer(vf_fake_stream *fake, const char *text);
#define vf_fake_stream_answer(fake, ...) \
    vf_detail_stream_answer_text(fake, VF_DETAIL_CHARS(__VA_ARGS__))
void vf_fake_stream_answer_bytes(vf_fake_stream *fake, const void *bytes, size_t size);

/* From then on writes give -EPIPE, and reads give 0 once the answers have been read. */
void vf_fake_stream_hang_up(vf_fake_stream *fake);

/* The same, but both give this errno, of either sign, negated. */
void vf_fake_stream_break(vf_fake_stream *fake, int error);

/* ---- A connected pair ---- */

typedef struct vf_fake_stream_pair {
    vf_fake_stream *client, *server; /* they differ only in name */
} vf_fake_stream_pair;

/* Each reads what the other writes. The options are for both. */
vf_fake_stream_pair vf_fake_stream_pair_new(const vf_fake_stream_options *options);

/* As closing its descriptor: its own calls give -EBADF, and the other end finds it gone. If it had
 * left bytes unread, the other end's reads give -ECONNRESET once before they give 0. */
void vf_fake_stream_close(vf_fake_stream *fake);

/* ---- Failures ---- */

/* vf_fake_stream_fail(fake, "write", options of vf_failure...)
 *
 * The operations are stream.read (ECONNRESET), stream.write (EPIPE) and stream.shutdown (ENOTCONN).
 * A failed call changes nothing, and the stream goes on working. One of size 0 can't fail. */
#define vf_fake_stream_fail(fake, ...) VF_PLAN_FAILURE(vf_fake_stream_failures(fake), __VA_ARGS__)
vf_failures *vf_fake_stream_failures(vf_fake_stream *fake);

/* ---- Called by the macros above ---- */

void vf_detail_stream_expect_text(const char *site, vf_fake_stream *fake, const char *text,
                                  vf_detail_extent extent);
void vf_detail_stream_answer_text(vf_fake_stream *fake, const char *text, vf_detail_extent extent);

/* A size of SIZE_MAX means text. */
void vf_detail_stream_expect(const char *site, vf_fake_stream *fake, const void *bytes,
                             size_t size);
void vf_detail_stream_expect_shutdown(const char *site, vf_fake_stream *fake);

VF_DETAIL_END_C

#endif
