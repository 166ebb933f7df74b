/* Writing the script. */
#include <string.h>

#include "connection.h"

static const char *why_no_step(const vf_connection *connection) {
    const vf_script *script = &connection->script;
    if (!connection->is_scripted) return "one of a pair has no script; use the other end";
    if (script->steps.count && script->steps.items[script->steps.count - 1].kind == VF_SCRIPT_LEAVE)
        return "its script has ended in a hang-up or a break; make another stream";
    return NULL;
}

/* A size of SIZE_MAX means text. */
static void add_step(vf_fake_stream *fake, vf_script_step step, const void *bytes, size_t size) {
    if (!bytes && size) vf_panic(VF_ERR_INVALID, "cannot script a fake stream: the bytes are null");
    vf_connection *connection = fake->connection;
    vf_own_lock(&connection->lock);
    const char *refusal = why_no_step(connection);
    if (!refusal) {
        vf_text_add_bytes(&step.bytes, bytes, size == SIZE_MAX ? strlen(bytes) : size);
        VF_PUSH(connection->script.steps, step);
        if (step.kind == VF_SCRIPT_EXPECT) connection->script.last_expectation = step.site;
        vf_script_run(connection);
    }
    vf_connection_unlock(connection);
    if (refusal) vf_panic(VF_ERR_INVALID, "cannot script a fake stream: %s", refusal);
}

void vf_detail_stream_expect(const char *site, vf_fake_stream *fake, const void *bytes,
                             size_t size) {
    add_step(fake, (vf_script_step){.kind = VF_SCRIPT_EXPECT, .site = site}, bytes, size);
}

void vf_detail_stream_expect_shutdown(const char *site, vf_fake_stream *fake) {
    add_step(fake, (vf_script_step){.kind = VF_SCRIPT_EXPECT_SHUTDOWN, .site = site}, NULL, 0);
}

void vf_fake_stream_answer(vf_fake_stream *fake, const char *text) {
    vf_fake_stream_answer_bytes(fake, text, SIZE_MAX);
}

void vf_fake_stream_answer_bytes(vf_fake_stream *fake, const void *bytes, size_t size) {
    add_step(fake, (vf_script_step){.kind = VF_SCRIPT_ANSWER}, bytes, size);
}

void vf_fake_stream_hang_up(vf_fake_stream *fake) {
    add_step(fake, (vf_script_step){.kind = VF_SCRIPT_LEAVE}, NULL, 0);
}

void vf_fake_stream_break(vf_fake_stream *fake, int error) {
    if (error == 0) vf_panic(VF_ERR_INVALID, "vf_fake_stream_break needs an errno, not 0");
    add_step(fake, (vf_script_step){.kind = VF_SCRIPT_LEAVE, .error = error < 0 ? error : -error},
             NULL, 0);
}
