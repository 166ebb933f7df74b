/* JUnit XML. */
#include <string.h>

#include "runner/report.h"

static const char *entity(unsigned char byte, bool in_attribute) {
    switch (byte) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\r': return "&#13;";
    case '\n': return in_attribute ? "&#10;" : "\n";
    case '\t': return in_attribute ? "&#9;" : "\t";
    default: return NULL;
    }
}

/* XML 1.0 has no way to hold most control characters, U+FFFE, U+FFFF or stray bytes. */
static void add_xml(vf_text *out, const char *text, size_t length, bool in_attribute) {
    for (size_t at = 0; at < length;) {
        const unsigned char *bytes = (const unsigned char *)text + at;
        size_t size = vf_utf8_size(bytes, length - at);
        if (entity(*bytes, in_attribute)) {
            vf_text_add(out, entity(*bytes, in_attribute));
        } else if (size == 0 || *bytes < ' ' ||
                   (size == 3 && bytes[0] == 0xEF && bytes[1] == 0xBF && bytes[2] >= 0xBE)) {
            vf_text_printf(out, "\\x%02x", *bytes);
            size = 1;
        } else {
            vf_text_add_bytes(out, bytes, size);
        }
        at += size;
    }
}

static void add_attribute(vf_text *out, const char *name, const char *text, size_t length) {
    vf_text_printf(out, " %s=\"", name);
    add_xml(out, text, length, true);
    vf_text_add(out, "\"");
}

/* Not %f, which a test's setlocale could give a decimal comma. */
static void add_time(vf_text *out, int64_t nanoseconds) {
    vf_text_printf(out, " time=\"%lld.%06lld\"", (long long)(nanoseconds / 1000000000),
                   (long long)(nanoseconds / 1000 % 1000000));
}

void vf_junit_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                     const vf_text *account) {
    const char *name = test_case->name + test_case->suite_length + 1,
               *site = vf_test_site(test_case->test);
    const char *report = vf_text_chars(&result->parts[VF_REPORT]);
    vf_text_add(out, "<testcase");
    add_attribute(out, "classname", test_case->name, test_case->suite_length);
    vf_text_add(out, " name=\"");
    add_xml(out, name, strlen(name), true);
    add_xml(out, result->parts[VF_LEAF].items, result->parts[VF_LEAF].count, true);
    vf_text_add(out, "\"");
    add_attribute(out, "file", site, (size_t)(strrchr(site, ':') - site));
    vf_text_printf(out, " line=\"%lu\"", (unsigned long)test_case->test->line);
    add_time(out, result->duration);
    vf_text_add(out, ">");
    if (result->verdict == VF_SKIPPED) {
        vf_text_add(out, "<skipped");
        add_attribute(out, "message", report, strcspn(report, "\n"));
        vf_text_add(out, "/>");
    }
    if (account->count) {
        const char *element = result->verdict == VF_FAILED ? "failure" : "system-out";
        vf_text_printf(out, "<%s", element);
        if (result->verdict == VF_FAILED)
            add_attribute(out, "message", report, strcspn(report, "\n"));
        vf_text_add(out, ">");
        add_xml(out, account->items, account->count, false);
        vf_text_printf(out, "</%s>", element);
    }
    vf_text_add(out, "</testcase>\n");
}

static void add_totals(vf_text *out, const vf_totals *totals, size_t errors) {
    vf_text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
                   totals->passed + totals->failed + totals->skipped + errors, totals->failed,
                   errors, totals->skipped);
    add_time(out, totals->duration);
    vf_text_add(out, ">\n");
}

void vf_junit_document(vf_text *out, const vf_text *results, const vf_totals *totals,
                       const char *shortfall) {
    vf_text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_totals(out, totals, shortfall != NULL);
    vf_text_add(out, "<testsuite");
    add_attribute(out, "name", vf_settings.program, strlen(vf_settings.program));
    add_totals(out, totals, shortfall != NULL);
    vf_text_add_bytes(out, results->items, results->count);
    if (shortfall) {
        vf_text_add(out, "<testcase classname=\"vfake\" name=\"the run\"><error");
        add_attribute(out, "message", shortfall, strlen(shortfall));
        vf_text_add(out, "/></testcase>\n");
    }
    vf_text_add(out, "</testsuite>\n</testsuites>\n");
}
