/* The scripted peer at work. */
#include <vfake/check/scope.h>

#include "connection.h"

enum { BYTES_SHOWN_BEFORE = 40 };

static const peer_script_step *step_due(const peer_script *script) {
    return script->next < script->steps.count ? &script->steps.items[script->next] : NULL;
}

static void peer_leaves(stream_connection *connection, int error) {
    connection->ends[0].broken = error;
    connection->ends[1].is_closed = connection->ends[1].is_shut_down = true;
}

void vf_script_run(stream_connection *connection) {
    peer_script *script = &connection->script;
    if (connection->ends[0].broken) return;
    for (const peer_script_step *step; (step = step_due(script));
         script->next++, script->matched = 0) {
        switch (step->kind) {
        case SCRIPT_EXPECT:
            if (script->matched < step->bytes.count) return;
            if (script->matched > 0) vf_count_check();
            break;
        case SCRIPT_EXPECT_SHUTDOWN:
            if (!connection->ends[0].is_shut_down) return;
            vf_count_check();
            break;
        case SCRIPT_ANSWER:
            vf_text_add_bytes(&connection->ends[1].written, step->bytes.items, step->bytes.count);
            break;
        case SCRIPT_LEAVE:
            peer_leaves(connection, step->error);
            script->break_is_unmet = step->error != 0;
            break;
        }
    }
}

/* `written` is what came in place of the rest of the step. Long bytes are shown from near there. */
static void report_step(const peer_script *script, bool is_expectation, const char *headline,
                        const char *written, size_t size) {
    const peer_script_step *step = step_due(script);
    const size_t from =
        script->matched > BYTES_SHOWN_BEFORE ? script->matched - BYTES_SHOWN_BEFORE : 0;
    const char *const dots = from ? "..." : "";
    vf_text lines = {0}, actual = {0};
    vf_text_printf(&lines, "%s\n    expected: %s", headline, dots);
    if (step && step->kind == SCRIPT_EXPECT) {
        vf_text_add_quoted(&lines, step->bytes.items + from, step->bytes.count - from);
        vf_text_add_bytes(&actual, step->bytes.items + from, script->matched - from);
    } else {
        vf_text_add(&lines, step ? "vf_stream_shutdown" : "nothing after this step");
    }
    vf_text_add_bytes(&actual, written, size);
    vf_text_printf(&lines, "\n    written:  %s", dots);
    vf_text_add_quoted(&lines, vf_text_chars(&actual), actual.count);
    const char *site = step ? step->site : script->last_expectation;
    if (is_expectation)
        vf_report_unmet(VF_UNMET_EXPECTATION, site, "%s", lines.items);
    else
        vf_record_failure(site, "%s", lines.items);
    vf_text_free(&lines);
    vf_text_free(&actual);
}

/* A peer that answered before it left had the whole request. */
static bool has_left_midway(const stream_connection *connection) {
    const peer_script *script = &connection->script;
    return connection->ends[1].is_closed &&
           (script->next < 2 || script->steps.items[script->next - 2].kind != SCRIPT_ANSWER);
}

ptrdiff_t vf_script_receive(stream_connection *connection, const char *bytes, size_t size) {
    peer_script *script = &connection->script;
    if (!script->last_expectation) return (ptrdiff_t)size;
    size_t taken = 0;
    for (; taken < size && !has_left_midway(connection); taken++) {
        const peer_script_step *step = step_due(script);
        if (step && step->kind == SCRIPT_EXPECT &&
            step->bytes.items[script->matched] == bytes[taken]) {
            if (++script->matched == step->bytes.count) vf_script_run(connection);
            continue;
        }
        if (!script->is_replaying)
            report_step(script, true,
                        vf_format("the stream's peer did not expect the byte at offset %zu",
                                  connection->ends[0].written.count + taken),
                        bytes + taken, size - taken);
        script->break_is_unmet = false;
        peer_leaves(connection, -EPROTO);
        return -EPROTO;
    }
    return (ptrdiff_t)taken;
}

void vf_script_report_deadlock(stream_connection *connection) {
    if (step_due(&connection->script))
        report_step(&connection->script, false,
                    "vf_stream_read would wait for ever: the peer is waiting too", NULL, 0);
    else
        vf_record_failure(NULL, "vf_stream_read would wait for ever, after %s",
                          connection->is_scripted
                              ? "the end of the script\n    add an answer or vf_fake_stream_hang_up"
                              : "all that its peer wrote\n    write more first, or shut that down");
    for (size_t end = 0; end < 2; end++) {
        connection->ends[end].broken = -EDEADLK;
        connection->ends[end].is_shut_down = true;
    }
}

void vf_script_end(stream_connection *connection) {
    peer_script *script = &connection->script;
    if (step_due(script) && !connection->ends[0].broken)
        report_step(script, true, "the stream's peer was still waiting when the test ended", NULL,
                    0);
    if (script->break_is_unmet)
        vf_report_unmet(VF_UNMET_EXPECTATION, script->last_expectation,
                        "no read or write met the break in a fake stream's script");
    for (size_t i = 0; i < script->steps.count; i++) vf_text_free(&script->steps.items[i].bytes);
    vf_heap_free(script->steps.items);
    *script = (peer_script){0};
}
