/* The scripted peer: how it plays its steps, and how a test adds them. */
#include "stream.h"

#include <string.h>

#include <vfake/check/scope.h>

/* ---- Playing the script ---- */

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

/* `written` is what came in place of the rest of the step. A long step is shown from shortly before
 * the difference. */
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

static void give_up_unmet_steps(stream_connection *connection) {
    peer_script *script = &connection->script;
    if (step_due(script) && !connection->ends[0].broken)
        report_step(script, true, "the stream's peer was still waiting when the test ended", NULL,
                    0);
    if (script->break_is_unmet)
        vf_report_unmet(VF_UNMET_EXPECTATION, script->last_expectation,
                        "no read or write met the break in a fake stream's script");
    script->next = script->steps.count;
    script->matched = 0;
    script->break_is_unmet = false;
}

void vf_script_watch(void *context, bool has_ended) {
    stream_connection *connection = context;
    peer_script *script = &connection->script;
    if (has_ended && script->steps.count > script->steps_before_test)
        give_up_unmet_steps(connection);
    script->steps_before_test = script->steps.count;
}

void vf_script_end(stream_connection *connection) {
    peer_script *script = &connection->script;
    give_up_unmet_steps(connection);
    for (size_t i = 0; i < script->steps.count; i++) vf_text_free(&script->steps.items[i].bytes);
    vf_heap_free(script->steps.items);
    *script = (peer_script){0};
}

/* ---- Writing the script ---- */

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
