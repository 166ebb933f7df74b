/* Writing the script. */
#include <string.h>

#include "connection.h"

static const char *why_no_step(const stream_connection *connection) {
    const peer_script *script = &connection->script;
    if (!connection->is_scripted) return "one of a pair has no script; use the other end";
    if (script->steps.count && script->steps.items[script->steps.count - 1].kind == SCRIPT_LEAVE)
        return "its script has ended in a hang-up or a break; make another stream";
    return NULL;
}

static void append_step(vf_fake_stream *fake, peer_script_step step, const void *bytes,
                        size_t size) {
    peer_script *script = &fake->connection->script;
    vf_text_add_bytes(&step.bytes, bytes, size);
    VF_PUSH(script->steps, step);
    if (step.kind == SCRIPT_EXPECT) script->last_expectation = step.site;
    vf_script_run(fake->connection);
}

/* The entry is a step, and then its bytes. */
static void replay_step(void *context, const void *entry, size_t size) {
    vf_fake_stream *fake = context;
    const peer_script_step *step = entry;
    vf_fakes_lock();
    append_step(fake, *step, step + 1, size - sizeof *step);
    vf_connection_unlock(fake->connection);
}

static void log_step(vf_fake_stream *fake, peer_script_step step, const void *bytes, size_t size) {
    vf_text entry = {0};
    vf_text_add_bytes(&entry, &step, sizeof step);
    vf_text_add_bytes(&entry, bytes, size);
    vf_death_log(fake->connection->born, replay_step, fake, entry.items, entry.count);
    vf_text_free(&entry);
}

/* A size of SIZE_MAX means text. */
static void add_script_step(vf_fake_stream *fake, peer_script_step step, const void *bytes,
                            size_t size) {
    if (!bytes && size) vf_panic(VF_ERR_INVALID, "cannot script a fake stream: the bytes are null");
    stream_connection *connection = fake->connection;
    vf_fakes_lock();
    const char *refusal = why_no_step(connection);
    if (size == SIZE_MAX) size = strlen(bytes);
    if (!refusal) append_step(fake, step, bytes, size);
    if (!refusal && vf_death_depth() > connection->born) log_step(fake, step, bytes, size);
    vf_connection_unlock(connection);
    if (refusal) vf_panic(VF_ERR_INVALID, "cannot script a fake stream: %s", refusal);
}

void vf_detail_stream_expect(const char *site, vf_fake_stream *fake, const void *bytes,
                             size_t size) {
    add_script_step(fake, (peer_script_step){.kind = SCRIPT_EXPECT, .site = site}, bytes, size);
}

void vf_detail_stream_expect_shutdown(const char *site, vf_fake_stream *fake) {
    add_script_step(fake, (peer_script_step){.kind = SCRIPT_EXPECT_SHUTDOWN, .site = site}, NULL,
                    0);
}

void vf_detail_stream_expect_text(const char *site, vf_fake_stream *fake, const char *text,
                                  vf_detail_extent extent) {
    vf_detail_stream_expect(site, fake, text, text ? vf_detail_text_size(text, extent) : SIZE_MAX);
}

void vf_detail_stream_answer_text(vf_fake_stream *fake, const char *text, vf_detail_extent extent) {
    vf_fake_stream_answer_bytes(fake, text, text ? vf_detail_text_size(text, extent) : SIZE_MAX);
}

void(vf_fake_stream_answer)(vf_fake_stream *fake, const char *text) {
    vf_fake_stream_answer(fake, text);
}

void vf_fake_stream_answer_bytes(vf_fake_stream *fake, const void *bytes, size_t size) {
    add_script_step(fake, (peer_script_step){.kind = SCRIPT_ANSWER}, bytes, size);
}

void vf_fake_stream_hang_up(vf_fake_stream *fake) {
    add_script_step(fake, (peer_script_step){.kind = SCRIPT_LEAVE}, NULL, 0);
}

void vf_fake_stream_break(vf_fake_stream *fake, int error) {
    if (error == 0) vf_panic(VF_ERR_INVALID, "vf_fake_stream_break needs an errno, not 0");
    add_script_step(fake,
                    (peer_script_step){.kind = SCRIPT_LEAVE, .error = error < 0 ? error : -error},
                    NULL, 0);
}
