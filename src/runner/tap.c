/* The Test Anything Protocol, version 13. The plan comes last, since sections are found on the way.
 */
#include "runner/runner.h"

static bool begin_tap(vf_text *out) {
    vf_text_add(out, "TAP version 13\n");
    return true;
}

/* A # could turn a failure into a TODO. Meson ignores TAP's own escape, so none is left in. */
static void add_description(vf_text *out, const char *text) {
    for (; *text; text++) {
        if (*text == '#' || *text == '\\')
            vf_text_add(out, *text == '#' ? "\\x23" : "\\\\");
        else
            vf_text_add_bytes(out, (unsigned char)*text < ' ' ? " " : text, 1);
    }
}

/* Some readers end a line at a carriage return too, and some insist on UTF-8. */
static void add_comment(vf_text *out, const vf_text *text) {
    for (size_t at = 0; at < text->count;) {
        const unsigned char *bytes = (const unsigned char *)text->items + at;
        if (at == 0 || bytes[-1] == '\n') vf_text_add(out, "# ");
        const size_t size = vf_utf8_size(bytes, text->count - at);
        if (size == 0 || (*bytes < ' ' && *bytes != '\n' && *bytes != '\t'))
            vf_text_add_escaped(out, bytes, 1);
        else
            vf_text_add_bytes(out, bytes, size);
        at += size ? size : 1;
    }
}

static void add_tap_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                           const vf_text *account, const vf_totals *so_far) {
    const size_t number = so_far->passed + so_far->failed + so_far->skipped;
    vf_text_printf(out, "%sok %zu - ", result->verdict == VF_FAILED ? "not " : "", number);
    add_description(out, test_case->name);
    add_description(out, vf_text_chars(&result->parts[VF_LEAF]));
    if (result->verdict == VF_SKIPPED) {
        vf_text_add(out, " # SKIP ");
        add_description(out, vf_text_chars(&result->parts[VF_REPORT]));
        vf_text_truncate(out, out->count - 1); /* This drops the reason's line break. */
    }
    vf_text_add(out, "\n");
    add_comment(out, account);
}

static bool end_tap(vf_text *out, const vf_totals *totals, const char *shortfall) {
    if (shortfall)
        vf_text_printf(out, "Bail out! %s\n", shortfall);
    else
        vf_text_printf(out, "1..%zu\n", totals->passed + totals->failed + totals->skipped);
    vf_text_add(out, "# ");
    vf_totals_add(out, totals, false);
    return true;
}

__attribute__((constructor)) void vf_link_tap(void) {
    static const vf_report_format format = {begin_tap, add_tap_result, end_tap};
    vf_tap_format = &format;
}
