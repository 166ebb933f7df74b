/* What every format says about a result: its report, its output and the command that reruns it. */
#include <string.h>

#include "runner/report.h"

static void add_rerun_command(vf_text *out, const vf_case *test_case, const vf_result *result) {
    const vf_text *replay = &result->parts[VF_REPLAY];
    const char *leaf = vf_text_chars(&result->parts[VF_LEAF]);
    vf_text word = {0};
    vf_text_add(out, "rerun:");
    vf_add_shell_word(out, vf_settings.program);
    if (test_case->needs_exact && !*leaf) vf_text_add(out, " --exact");
    if (vf_settings.no_fork && !vf_settings.debugging) vf_text_add(out, " --no-fork");
    if (vf_settings.timeout != VF_DEFAULT_TIMEOUT)
        vf_text_printf(out, " --timeout %g", vf_settings.timeout);
    if (result->used_seed)
        vf_text_printf(out, " --seed %llu", (unsigned long long)vf_settings.seed);
    if (replay->count) {
        vf_text_add(out, " --replay");
        /* The comma after the last pair is left out. */
        vf_text_add_bytes(&word, replay->items, replay->count - 1);
        vf_add_shell_word(out, word.items);
        vf_text_truncate(&word, 0);
    }
    if (test_case->name[0] == '-') vf_text_add(out, " --");
    vf_text_printf(&word, "%s%s", test_case->name, leaf);
    vf_add_shell_word(out, word.items);
    vf_text_add(out, "\n");
    vf_text_free(&word);
}

void vf_account_add(vf_text *account, const vf_case *test_case, const vf_result *result) {
    const vf_text *output = &result->parts[VF_OUTPUT];
    if (result->verdict != VF_SKIPPED)
        vf_text_add_bytes(account, result->parts[VF_REPORT].items, result->parts[VF_REPORT].count);
    if (output->count) {
        vf_text_add(account, "output:\n");
        vf_text_add_lines(account, "  | ", output->items, output->count);
    }
    if (result->verdict == VF_FAILED) add_rerun_command(account, test_case, result);
}
