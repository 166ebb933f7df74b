/* JUnit XML. It uses only what the strictest reader, the Jenkins xUnit plugin, has in its schema.
 */
#include <errno.h>
#include <string.h>

#include "runner/runner.h"

/* libxml2 refuses a text node of over 10,000,000 bytes, and one byte may be written as four. */
enum { XML_KEPT_AT_EACH_END = 1 << 20 };

static FILE *junit_file;
static vf_text junit_cases; /* The totals come first in the file, so the cases wait here. */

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

static void add_xml_content(vf_text *out, const vf_text *text) {
    if (text->count <= 2 * (size_t)XML_KEPT_AT_EACH_END) {
        add_xml(out, text->items, text->count, false);
        return;
    }
    add_xml(out, text->items, XML_KEPT_AT_EACH_END, false);
    vf_text_add(out, "\n... output left out ...\n");
    add_xml(out, text->items + text->count - XML_KEPT_AT_EACH_END, XML_KEPT_AT_EACH_END, false);
}

static void add_attribute(vf_text *out, const char *name, const char *text, size_t length) {
    vf_text_printf(out, " %s=\"", name);
    add_xml(out, text, length, true);
    vf_text_add(out, "\"");
}

/* The time is not printed with %f, which a test's setlocale could give a decimal comma. */
static void add_time(vf_text *out, int64_t nanoseconds) {
    vf_text_printf(out, " time=\"%lld.%03lld\"", (long long)(nanoseconds / 1000000000),
                   (long long)(nanoseconds / 1000000 % 1000));
}

static bool begin_junit(vf_text *unused) {
    (void)unused;
    junit_file = fopen(vf_settings.junit, "we");
    return junit_file || vf_complain_of_write(vf_settings.junit, errno);
}

static void add_junit_result(vf_text *unused, const vf_case *test_case, const vf_result *result,
                             const vf_text *account, const vf_totals *so_far) {
    (void)unused, (void)so_far;
    vf_text *out = &junit_cases;
    const char *name = test_case->name + test_case->suite_length + 1;
    const char *report = vf_text_chars(&result->parts[VF_REPORT]);
    vf_text_add(out, "<testcase");
    add_attribute(out, "classname", test_case->name, test_case->suite_length);
    vf_text_add(out, " name=\"");
    add_xml(out, name, strlen(name), true);
    add_xml(out, result->parts[VF_LEAF].items, result->parts[VF_LEAF].count, true);
    if (vf_settings.repeat > 1)
        vf_text_printf(out, " (repeat %zu)", result->job / vf_selected_cases.count + 1);
    vf_text_add(out, "\"");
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
        add_xml_content(out, account);
        vf_text_printf(out, "</%s>", element);
    }
    vf_text_add(out, "</testcase>\n");
}

static void add_totals(vf_text *out, const vf_totals *totals, size_t errors) {
    vf_text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                   totals->passed + totals->failed + totals->skipped + errors, totals->failed,
                   errors);
    add_time(out, totals->duration);
    vf_text_add(out, ">\n");
}

static void add_junit_document(vf_text *out, const vf_totals *totals, const char *shortfall) {
    vf_text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_totals(out, totals, shortfall != NULL);
    vf_text_add(out, "<testsuite");
    add_attribute(out, "name", vf_settings.program, strlen(vf_settings.program));
    vf_text_printf(out, " skipped=\"%zu\"", totals->skipped);
    add_totals(out, totals, shortfall != NULL);
    vf_text_add_bytes(out, junit_cases.items, junit_cases.count);
    if (shortfall) {
        vf_text_add(out, "<testcase classname=\"vfake\" name=\"the run\"><error");
        add_attribute(out, "message", shortfall, strlen(shortfall));
        vf_text_add(out, "/></testcase>\n");
    }
    vf_text_add(out, "</testsuite>\n</testsuites>\n");
}

static bool end_junit(vf_text *unused, const vf_totals *totals, const char *shortfall) {
    (void)unused;
    vf_text document = {0};
    add_junit_document(&document, totals, shortfall);
    const bool written = fwrite(document.items, 1, document.count, junit_file) == document.count;
    const bool closed = fclose(junit_file) == 0;
    vf_text_free(&document);
    vf_text_free(&junit_cases);
    return (written && closed) || vf_complain_of_write(vf_settings.junit, errno);
}

__attribute__((constructor)) void vf_link_junit(void) {
    static const vf_report_format format = {begin_junit, add_junit_result, end_junit};
    vf_junit_format = &format;
}
