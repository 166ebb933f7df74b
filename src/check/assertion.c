#include "check/assertion.h"

#include <string.h>

/* A failure that waits for its note. The note's arguments may assert in their turn. */
typedef struct waiting {
    const char *headline;
    vf_text details;
    struct waiting *outer;
} waiting;

static VF_THREAD_LOCAL waiting *awaiting_note;

static vf_detail_stop conclude(vf_text *lines, vf_text *details) {
    vf_text_add_lines(lines, "    ", details->items, details->count);
    vf_text_free(details);
    vf_report_failure(lines);
    return vf_stop();
}

vf_detail_stop vf_assertion_fail(const char *headline, vf_text *details) {
    const bool has_note = headline[strlen(headline) - 1] == ' ';
    vf_own_leave();
    if (has_note) {
        waiting *failure = vf_heap_allocate(sizeof *failure);
        *failure = (waiting){headline, *details, awaiting_note};
        awaiting_note = failure;
        /* Failed already, in case the note's arguments skip or exit. */
        if (vf_current.outcome) vf_current.outcome->failed = true;
        return vf_detail_leave;
    }
    vf_text lines = {0};
    vf_text_add(&lines, headline);
    return conclude(&lines, details);
}

vf_detail_stop vf_assertion_failf(const char *headline, const char *format, ...) {
    vf_text details = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&details, format, arguments);
    va_end(arguments);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_note(const char *format, ...) {
    waiting failure = *awaiting_note;
    vf_heap_free(awaiting_note);
    awaiting_note = failure.outer;

    vf_text lines = {0};
    vf_text_add(&lines, failure.headline);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&lines, format, arguments);
    va_end(arguments);
    vf_text_add(&lines, "\n");
    return conclude(&lines, &failure.details);
}
