/* A connection's beginning and end, and the controls of its streams. */
#include "connection.h"

#include <vfake/check/scope.h>

#include <stdatomic.h>
#include <string.h>

#include "../wake.h"

static atomic_uint live_connections;

void vf_connection_unlock(vf_connection *connection) {
    while (connection->waiting_readers.count > 0)
        vf_wake(connection->waiting_readers.items[--connection->waiting_readers.count]);
    vf_own_unlock(&connection->lock);
}

static void tear_down_connection(void *context) {
    vf_connection *connection = context;
    vf_own_lock(&connection->lock);
    if (connection->waiting_readers.count > 0 && !vf_test_cut_short())
        vf_record_failure(NULL,
                          "threads still reading a fake stream when the test ended: %zu\n"
                          "    hang up, shut down or close its peer, and join them",
                          connection->waiting_readers.count);
    vf_heap_free(connection->waiting_readers.items);
    connection->waiting_readers = (__typeof__(connection->waiting_readers)){0};
    vf_script_end(connection);
    for (size_t end = 0; end < 2; end++) {
        vf_text_free(&connection->ends[end].written);
        connection->ends[end].is_closed = true;
    }
    vf_own_unlock(&connection->lock);
    live_connections--;
}

static vf_connection *new_connection(const vf_fake_stream_options *options, bool is_scripted) {
    vf_connection *connection =
        VF_NEW(vf_connection, .is_scripted = is_scripted, .lock = VF_LOCK_INIT);
    if (options) connection->options = *options;
    const unsigned older_connections = live_connections++;
    if (connection->options.split_randomly)
        connection->split_seed = vf_test_seed() ^ vf_hash_number(older_connections);
    vf_fake_stream_init(connection, 0);
    vf_fake_stream_init(connection, 1);
    vf_at_teardown(tear_down_connection, connection);
    return connection;
}

vf_fake_stream *vf_fake_stream_new(const vf_fake_stream_options *options) {
    return &new_connection(options, true)->ends[0];
}

vf_fake_stream_pair vf_fake_stream_pair_new(const vf_fake_stream_options *options) {
    vf_connection *connection = new_connection(options, false);
    return (vf_fake_stream_pair){&connection->ends[0], &connection->ends[1]};
}

vf_stream vf_fake_stream_resource(vf_fake_stream *fake) {
    return vf_stream_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_stream_failures(vf_fake_stream *fake) { return &fake->failures; }

const char *vf_fake_stream_written(vf_fake_stream *fake, size_t *size) {
    vf_own_lock(&fake->connection->lock);
    const size_t count = fake->written.count;
    const char *copy = memcpy(vf_alloc(count + 1), vf_text_chars(&fake->written), count);
    vf_own_unlock(&fake->connection->lock);
    if (size) *size = count;
    return copy;
}

size_t vf_fake_stream_readers(vf_fake_stream *fake) {
    vf_own_lock(&fake->connection->lock);
    const size_t readers = fake->connection->waiting_readers.count;
    vf_own_unlock(&fake->connection->lock);
    return readers;
}

void vf_fake_stream_close(vf_fake_stream *fake) {
    vf_own_lock(&fake->connection->lock);
    if (!fake->is_closed) fake->peer->is_reset = fake->read < fake->peer->written.count;
    fake->is_closed = fake->is_shut_down = true;
    vf_script_run(fake->connection);
    vf_connection_unlock(fake->connection);
}
