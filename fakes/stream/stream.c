/* Reading, writing and shutting down. */
#include <string.h>

#include "connection.h"

enum { STREAM_READ, STREAM_WRITE, STREAM_SHUTDOWN };
static const vf_operation stream_operations[] = {{"stream.read", ECONNRESET, false},
                                                 {"stream.write", EPIPE, false},
                                                 {"stream.shutdown", ENOTCONN, false}};

/* What a read or a write changes, other than the bytes written. */
typedef struct {
    size_t read;
    uint64_t split_state;
    bool is_reset, break_is_unmet;
} stream_progress;

static void replay_progress(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fake_stream *fake = context;
    const stream_progress *progress = bytes;
    vf_fakes_lock();
    if (progress->read <= fake->peer->written.count) fake->read = progress->read;
    fake->split_state = progress->split_state;
    fake->is_reset = progress->is_reset;
    fake->connection->script.break_is_unmet = progress->break_is_unmet;
    vf_fakes_unlock();
}

static void log_progress(vf_fake_stream *fake) {
    const stream_progress progress = {fake->read, fake->split_state, fake->is_reset,
                                      fake->connection->script.break_is_unmet};
    vf_death_log(fake->connection->born, replay_progress, fake, &progress, sizeof progress);
}

static size_t split_transfer(vf_fake_stream *fake, size_t size, size_t offset, size_t most) {
    const vf_fake_stream_options *options = &fake->connection->options;
    if (most && size > most) size = most;
    if (offset < options->split_at && size > options->split_at - offset)
        size = options->split_at - offset;
    if (!options->split_randomly) return size;
    return 1 + (size_t)(vf_hash_number(++fake->split_state) % size);
}

static ptrdiff_t read_arrived(vf_fake_stream *fake, void *buffer, size_t size) {
    if (fake->is_closed) return -EBADF;
    const vf_text *sent = &fake->peer->written;
    if (fake->read < sent->count) {
        if (size > sent->count - fake->read) size = sent->count - fake->read;
        size = split_transfer(fake, size, fake->read, fake->connection->options.max_read);
        memcpy(buffer, sent->items + fake->read, size);
        fake->read += size;
        return (ptrdiff_t)size;
    }
    const int end = fake->is_reset ? -ECONNRESET : fake->broken;
    fake->is_reset = fake->connection->script.break_is_unmet = false;
    return end;
}

static bool must_wait_to_read(const vf_fake_stream *fake) {
    return !fake->is_closed && !fake->peer->is_shut_down && fake->read == fake->peer->written.count;
}

static int wait_for_bytes(vf_fake_stream *fake) {
    stream_connection *connection = fake->connection;
    while (must_wait_to_read(fake)) {
        if (connection->options.nonblocking) return -EAGAIN;
        if (vf_fakes_is_alone()) {
            vf_script_report_deadlock(connection);
            return -EDEADLK;
        }
        vf_waiters_wait(&connection->readers, 0);
    }
    return 0;
}

static ptrdiff_t fake_stream_read(vf_stream self, void *buffer, size_t size) {
    vf_fake_stream *fake = VF_PROVIDER(vf_fake_stream, self);
    if (size == 0) return 0;
    vf_fakes_test_cancel();
    vf_fakes_lock();
    ptrdiff_t result = vf_failures_check(&fake->failures, STREAM_READ);
    if (result == 0) result = wait_for_bytes(fake);
    if (result == 0) result = read_arrived(fake, buffer, size);
    log_progress(fake);
    vf_fakes_unlock();
    return result;
}

static ptrdiff_t deliver_bytes(vf_fake_stream *fake, const void *bytes, size_t size) {
    stream_connection *connection = fake->connection;
    const ptrdiff_t taken =
        connection->is_scripted ? vf_script_receive(connection, bytes, size) : (ptrdiff_t)size;
    if (taken > 0) vf_text_add_bytes(&fake->written, bytes, (size_t)taken);
    return taken;
}

static void replay_delivery(void *context, const void *bytes, size_t size) {
    vf_fake_stream *fake = context;
    vf_fakes_lock();
    fake->connection->script.is_replaying = true;
    deliver_bytes(fake, bytes, size);
    fake->connection->script.is_replaying = false;
    vf_connection_unlock(fake->connection);
}

static ptrdiff_t send_to_peer(vf_fake_stream *fake, const void *bytes, size_t size) {
    if (fake->is_closed) return -EBADF;
    if (fake->broken) {
        fake->connection->script.break_is_unmet = false;
        return fake->broken;
    }
    if (fake->is_shut_down || fake->peer->is_closed) return -EPIPE;
    size = split_transfer(fake, size, fake->written.count, fake->connection->options.max_write);
    vf_death_log(fake->connection->born, replay_delivery, fake, bytes, size);
    return deliver_bytes(fake, bytes, size);
}

static ptrdiff_t fake_stream_write(vf_stream self, const void *bytes, size_t size) {
    vf_fake_stream *fake = VF_PROVIDER(vf_fake_stream, self);
    if (size == 0) return 0;
    vf_fakes_test_cancel();
    vf_fakes_lock();
    ptrdiff_t result = vf_failures_check(&fake->failures, STREAM_WRITE);
    if (result == 0) result = send_to_peer(fake, bytes, size);
    log_progress(fake);
    vf_connection_unlock(fake->connection);
    return result;
}

static void shut_stream_down(void *context, const void *bytes, size_t size) {
    vf_fake_stream *fake = context;
    vf_fakes_lock();
    fake->is_shut_down = true;
    vf_script_run(fake->connection);
    vf_death_log(fake->connection->born, shut_stream_down, fake, bytes, size);
    vf_connection_unlock(fake->connection);
}

static int fake_stream_shutdown(vf_stream self) {
    vf_fake_stream *fake = VF_PROVIDER(vf_fake_stream, self);
    vf_fakes_lock();
    const int error =
        fake->is_closed ? -EBADF : vf_failures_check(&fake->failures, STREAM_SHUTDOWN);
    if (!error) shut_stream_down(fake, NULL, 0);
    vf_fakes_unlock();
    return error;
}

void vf_fake_stream_init(stream_connection *connection, size_t end) {
    connection->ends[end] = (vf_fake_stream){
        .impl = {.read = fake_stream_read,
                 .write = fake_stream_write,
                 .shutdown = fake_stream_shutdown},
        .failures = VF_FAILURES(stream_operations),
        .connection = connection,
        .peer = &connection->ends[1 - end],
        .split_state = vf_hash_number(connection->split_seed ^ end),
    };
}
