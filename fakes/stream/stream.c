/* A fake stream's methods, its beginning and end, and its controls. */
#include "stream.h"

#include <string.h>

#include <vfake/check/scope.h>

/* ---- Reading, writing and shutting down ---- */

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

/* ---- The connection ---- */

static unsigned live_connections;

static void tear_down_connection(void *context) {
    stream_connection *connection = context;
    vf_fakes_lock();
    const size_t readers = vf_waiters_abandon(&connection->readers);
    if (readers > 0)
        vf_report_unmet(VF_UNMET_RELEASE, NULL,
                        "threads still reading a fake stream when the test ended: %zu\n"
                        "    hang up, shut down or close its peer, or cancel them, and join them",
                        readers);
    vf_script_end(connection);
    for (size_t end = 0; end < 2; end++) {
        vf_text_free(&connection->ends[end].written);
        connection->ends[end].is_closed = true;
    }
    live_connections--;
    vf_fakes_unlock();
}

static stream_connection *new_connection(const vf_fake_stream_options *options, bool is_scripted) {
    stream_connection *connection =
        VF_NEW(stream_connection, .is_scripted = is_scripted, .born = vf_death_depth());
    if (options) connection->options = *options;
    vf_list_init(&connection->readers.list);
    vf_fakes_lock();
    const unsigned older_connections = live_connections++;
    vf_fakes_unlock();
    const uint64_t seed =
        connection->options.split_randomly ? vf_test_seed() ^ vf_hash_number(older_connections) : 0;
    for (size_t end = 0; end < 2; end++)
        connection->ends[end] = (vf_fake_stream){
            .impl = {.read = fake_stream_read,
                     .write = fake_stream_write,
                     .shutdown = fake_stream_shutdown},
            .failures = VF_FAILURES(stream_operations),
            .connection = connection,
            .peer = &connection->ends[1 - end],
            .split_state = vf_hash_number(seed ^ end),
        };
    vf_at_teardown(tear_down_connection, connection);
    vf_detail_watch_tests(vf_script_watch, connection);
    return connection;
}

vf_fake_stream *vf_fake_stream_new(const vf_fake_stream_options *options) {
    return &new_connection(options, true)->ends[0];
}

vf_fake_stream_pair vf_fake_stream_pair_new(const vf_fake_stream_options *options) {
    stream_connection *connection = new_connection(options, false);
    return (vf_fake_stream_pair){&connection->ends[0], &connection->ends[1]};
}

vf_stream vf_fake_stream_resource(vf_fake_stream *fake) {
    return vf_stream_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_stream_failures(vf_fake_stream *fake) { return &fake->failures; }

/* The copy is in the test's memory, which a stream that was made in `main` outlives. */
static void forget_written_copy(void *fake) { ((vf_fake_stream *)fake)->written_copy = NULL; }

const char *vf_fake_stream_written(vf_fake_stream *fake, size_t *size) {
    vf_fakes_lock();
    const size_t count = fake->written.count;
    if (!fake->written_copy) vf_at_teardown(forget_written_copy, fake);
    if (!fake->written_copy || fake->copied != count)
        fake->written_copy = memcpy(vf_alloc(count + 1), vf_text_chars(&fake->written), count);
    fake->copied = count;
    const char *copy = fake->written_copy;
    vf_fakes_unlock();
    if (size) *size = count;
    return copy;
}

size_t vf_fake_stream_readers(vf_fake_stream *fake) {
    vf_fakes_lock();
    const size_t readers = fake->connection->readers.count;
    vf_fakes_unlock();
    return readers;
}

static void replay_close(void *fake, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    vf_fake_stream_close(fake);
}

void vf_fake_stream_close(vf_fake_stream *fake) {
    vf_fakes_lock();
    if (!fake->is_closed) fake->peer->is_reset = fake->read < fake->peer->written.count;
    fake->is_closed = fake->is_shut_down = true;
    vf_script_run(fake->connection);
    vf_death_log(fake->connection->born, replay_close, fake, NULL, 0);
    vf_connection_unlock(fake->connection);
}
