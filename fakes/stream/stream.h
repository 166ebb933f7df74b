/* Every fake stream is one of the two ends of a connection. A script plays the other end. */
#ifndef VFAKE_FAKES_STREAM_STREAM_H
#define VFAKE_FAKES_STREAM_STREAM_H

#include <vfake/fakes/stream.h>

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/text.h>

#include "../waiters.h"

typedef enum {
    SCRIPT_EXPECT,
    SCRIPT_EXPECT_SHUTDOWN,
    SCRIPT_ANSWER,
    SCRIPT_LEAVE
} peer_script_step_kind;

typedef struct {
    peer_script_step_kind kind;
    const char *site;
    vf_text bytes;
    int error; /* A peer that leaves gives this errno, or hangs up if it is 0. */
} peer_script_step;

typedef struct {
    VF_ARRAY(peer_script_step) steps;
    size_t next, steps_before_test;
    size_t matched;               /* This many bytes of the next step have come. */
    const char *last_expectation; /* This site is NULL while any bytes are accepted. */
    bool break_is_unmet;
    bool is_replaying; /* A death test's child has already reported these bytes. */
} peer_script;

typedef struct stream_connection stream_connection;

struct vf_fake_stream {
    vf_stream_impl impl;
    vf_failures failures;
    stream_connection *connection;
    vf_fake_stream *peer;
    vf_text written;
    const char *written_copy; /* vf_fake_stream_written last gave this, with `copied` bytes. */
    size_t copied;
    size_t read; /* This many bytes of the peer's `written` have been read. */
    uint64_t split_state;
    int broken;    /* Unless this is 0, reads and writes give it. */
    bool is_reset; /* A read has yet to give -ECONNRESET. */
    bool is_shut_down, is_closed;
};

struct stream_connection {
    vf_fake_stream_options options;
    unsigned born;
    bool is_scripted; /* The script plays ends[1]. */
    vf_fake_stream ends[2];
    peer_script script;
    fake_waiters readers;
};

/* Unlocks after a change, and wakes the readers to look again. */
static inline void vf_connection_unlock(stream_connection *connection) {
    vf_waiters_wake(&connection->readers, 0);
    vf_fakes_unlock();
}

/* ---- script.c. Hold the lock for each call. ---- */

/* Takes the steps that wait for nothing. */
void vf_script_run(stream_connection *connection);

/* Gives the peer bytes that were just written. Returns how many it took before it left, or a
 * negative errno. */
ptrdiff_t vf_script_receive(stream_connection *connection, const char *bytes, size_t size);

/* Fails the test for a read that nothing can end. It breaks the stream, so that a caller who tries
 * again is not reported again. */
void vf_script_report_deadlock(stream_connection *connection);

/* For vf_detail_watch_tests: a test must finish a script that it has added to. */
void vf_script_watch(void *context, bool has_ended);

/* Reports an expectation that was never met, and frees the steps. */
void vf_script_end(stream_connection *connection);

#endif
