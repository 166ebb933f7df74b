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

vf_detail_stop vf_detail_true(const char *headline, bool condition) {
    vf_assertion_begin(headline);
    return condition ? vf_assertion_pass() : vf_assertion_fail(headline, &(vf_text){0});
}

vf_detail_stop vf_detail_same_text(const char *headline, const char *actual, const char *expected) {
    vf_assertion_begin(headline);
    const vf_value a = {.kind = VF_KIND_TEXT, .text = actual},
                   b = {.kind = VF_KIND_TEXT, .text = expected};
    if (vf_value_compare(&a, &b) == VF_ORDER_EQUAL) return vf_assertion_pass();
    vf_text details = {0};
    vf_explain_values(&details, &a, VF_EQUAL, &b);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_bytes(const char *headline, const void *actual, size_t actual_size,
                               const void *expected, size_t expected_size) {
    vf_assertion_begin(headline);
    if (!expected && expected_size)
        return vf_assertion_failf(headline, "expected is NULL, with a size of %zu", expected_size);
    if (vf_bytes_compare(actual, actual_size, expected, expected_size) == VF_ORDER_EQUAL)
        return vf_assertion_pass();
    vf_text details = {0};
    vf_explain_bytes(&details, actual, actual_size, expected, expected_size);
    return vf_assertion_fail(headline, &details);
}

static vf_value taken_real(long double number, size_t size) {
    return (vf_value){.kind = VF_KIND_REAL, .real_size = (unsigned char)size, .real = number};
}

vf_value vf_value_take(int passed, va_list *arguments) {
    switch (passed) {
    case VF_PASSED_SIGNED:
        return (vf_value){.kind = VF_KIND_SIGNED, .as_signed = va_arg(*arguments, long long)};
    case VF_PASSED_UNSIGNED:
        return (vf_value){.kind = VF_KIND_UNSIGNED,
                          .as_unsigned = va_arg(*arguments, unsigned long long)};
    case VF_PASSED_FLOAT: return taken_real(va_arg(*arguments, double), sizeof(float));
    case VF_PASSED_DOUBLE: return taken_real(va_arg(*arguments, double), sizeof(double));
    case VF_PASSED_LONG_DOUBLE:
        return taken_real(va_arg(*arguments, long double), sizeof(long double));
    case VF_PASSED_TEXT:
        return (vf_value){.kind = VF_KIND_TEXT, .text = va_arg(*arguments, const char *)};
    case VF_PASSED_POINTER:
        return (vf_value){.kind = VF_KIND_POINTER, .pointer = va_arg(*arguments, void *)};
    default: return (vf_value){.kind = VF_KIND_OPAQUE};
    }
}
