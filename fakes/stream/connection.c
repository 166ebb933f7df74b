/* A connection's beginning and end, and the controls of its streams. */
#include "connection.h"

#include <vfake/check/scope.h>

#include <string.h>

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
