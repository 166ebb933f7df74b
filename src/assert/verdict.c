#include "assert/assert.h"

#include <string.h>

#include <vfake/detail/cpp_runner.h>
#include <vfake/detail/statements.h>

/* A failure that waits for its note. The note's arguments may assert in their turn. */
typedef struct noted_failure {
    vf_detail_site site;
    vf_text details;
    struct noted_failure *outer;
} noted_failure;

static VF_THREAD_LOCAL noted_failure *newest_noted_failure;

static void report_with_details(vf_text *lines, vf_text *details) {
    vf_text_add(lines, "\n");
    vf_text_add_lines(lines, "    ", details->items, details->count);
    vf_text_free(details);
    vf_report_failure(lines);
}

static bool report_and_stop(vf_text *lines, vf_text *details) {
    report_with_details(lines, details);
    return vf_stop_test();
}

void vf_add_statement(vf_text *out, const char *text) {
    const char *item =
        VF_SMALL_MEMORY || !strstr(text, "vf_detail_") ? NULL : vf_argument_of_call(text, 0);
    for (; item && !vf_ends_list(item); item = vf_next_argument(item)) {
        const size_t length = vf_argument_length(item);
        if (!memmem(item, length, "vf_detail_", strlen("vf_detail_"))) continue;
        const char *equals = *item == '.' ? memchr(item, '=', length) : NULL;
        vf_text_add_bytes(out, text, (size_t)((equals ? vf_next_token(equals) : item) - text));
        vf_text_add(out, "...");
        text = item + length;
    }
    vf_text_add(out, text);
}

static vf_text headline_of(const vf_detail_site *site) {
    vf_text lines = {0};
    vf_text_printf(&lines, "%s: ", site->place);
    vf_add_statement(&lines, site->text);
    vf_text_add(&lines, " failed");
    return lines;
}

bool vf_fail_at(const vf_detail_site *site, vf_text *details) {
    if (!site->has_note) {
        vf_text lines = headline_of(site);
        return report_and_stop(&lines, details);
    }
    noted_failure *failure = vf_heap_allocate(sizeof *failure);
    *failure = (noted_failure){*site, *details, newest_noted_failure};
    newest_noted_failure = failure;
    /* The test has failed already, in case the note's arguments skip or exit. */
    if (vf_current.outcome) vf_current.outcome->failed = true;
    return false;
}

static noted_failure take_noted_failure(void) {
    const noted_failure failure = *newest_noted_failure;
    vf_heap_free(newest_noted_failure);
    newest_noted_failure = failure.outer;
    return failure;
}

bool vf_detail_report_waiting_failure(const vf_detail_site *site, const char *note) {
    if (!newest_noted_failure || newest_noted_failure->site.text != site->text) return false;
    noted_failure failure = take_noted_failure();
    vf_text lines = headline_of(site);
    if (note) vf_text_printf(&lines, ": %s", note);
    report_with_details(&lines, &failure.details);
    return true;
}

void vf_detail_add_note(const char *format, ...) {
    noted_failure failure = take_noted_failure();
    vf_text lines = headline_of(&failure.site);
    vf_text_add(&lines, ": ");
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&lines, format, arguments);
    va_end(arguments);
    if (!report_and_stop(&lines, &failure.details)) return;
    VF_TRAP();
    vf_detail_leave();
}
