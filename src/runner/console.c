/* The report that people read. */
#include "runner/report.h"

#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define RED "\033[1;31m"
#define PLAIN "\033[0m"

void vf_console_result(vf_text *out, const vf_case *test_case, const vf_result *result,
                       const vf_text *account, bool colour) {
    static const char *const labels[][2] = {[VF_PASSED] = {"ok    ", GREEN "ok" PLAIN "    "},
                                            [VF_SKIPPED] = {"skip  ", YELLOW "skip" PLAIN "  "},
                                            [VF_FAILED] = {"FAIL  ", RED "FAIL" PLAIN "  "}};
    vf_text_add(out, labels[result->verdict][colour]);
    vf_text_add(out, test_case->name);
    vf_text_add_bytes(out, result->parts[VF_LEAF].items, result->parts[VF_LEAF].count);
    if (result->verdict == VF_SKIPPED)
        vf_text_printf(out, ": %s", vf_text_chars(&result->parts[VF_REPORT]));
    else
        vf_text_add_bytes(out, "\n", 1);
    if (account->count == 0) return;
    /* A failure's lines start at the margin, where editors look for file:line. */
    vf_text_add_lines(out, result->verdict == VF_FAILED ? "" : "      ", account->items,
                      account->count);
    if (result->verdict == VF_FAILED) vf_text_add(out, "\n");
}

void vf_console_totals(vf_text *out, const vf_totals *totals, bool colour) {
    if (colour) vf_text_add(out, totals->failed ? RED : GREEN);
    vf_text_printf(out, "%zu passed, %zu failed, %zu skipped%s\n", totals->passed, totals->failed,
                   totals->skipped, colour ? PLAIN : "");
}
