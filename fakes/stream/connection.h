/* Every fake stream is one of the two ends of a connection. A script plays the other end. */
#ifndef VFAKE_FAKES_STREAM_CONNECTION_H
#define VFAKE_FAKES_STREAM_CONNECTION_H

#include <vfake/fakes/stream.h>

#include "check/own.h"
#include "check/text.h"

typedef enum {
    VF_SCRIPT_EXPECT,
    VF_SCRIPT_EXPECT_SHUTDOWN,
    VF_SCRIPT_ANSWER,
    VF_SCRIPT_LEAVE
} vf_script_step_kind;

typedef struct vf_script_step {
    vf_script_step_kind kind;
    const char *site;
    vf_text bytes;
    int error; /* of a leave; 0 hangs up */
} vf_script_step;

typedef struct vf_script {
    VF_ARRAY(vf_script_step) steps;
    size_t next;
    size_t matched;               /* bytes of the next step */
    const char *last_expectation; /* its site; NULL while any bytes are accepted */
    bool break_is_unmet;
} vf_script;

typedef struct vf_connection vf_connection;

struct vf_fake_stream {
    vf_stream_impl impl;
    vf_failures failures;
    vf_connection *connection;
    vf_fake_stream *peer;
    vf_text written;
    size_t read; /* of the peer's `written` */
    uint64_t split_state;
    int broken;    /* a negative errno for reads and writes, or 0 */
    bool is_reset; /* a read has yet to give -ECONNRESET */
    bool is_shut_down, is_closed;
};

struct vf_connection {
    vf_fake_stream_options options;
    uint64_t split_seed;
    bool is_scripted; /* the script plays ends[1] */
    vf_lock lock;     /* over both ends and all below */
    vf_fake_stream ends[2];
    vf_script script;
    VF_ARRAY(bool *) waiting_readers;
};

void vf_fake_stream_init(vf_connection *connection, size_t end);

/* Unlocks after a change, and wakes the readers to look again. */
void vf_connection_unlock(vf_connection *connection);

/* ---- script.c; the lock is held ---- */

/* Takes the steps that wait for nothing. */
void vf_script_run(vf_connection *connection);

/* Gives the peer bytes that were just written. Returns how many it took before it left, or an
 * error.
 */
ptrdiff_t vf_script_receive(vf_connection *connection, const char *bytes, size_t size);

/* Fails the test for a read that nothing can end. It breaks the stream, so that a caller who tries
 * again is not reported again. */
void vf_script_report_deadlock(vf_connection *connection);

/* Reports an expectation that was never met, and frees the steps. */
void vf_script_end(vf_connection *connection);

#endif
