/* Grouping a sweep's failed attempts by the call that was failed and by what went wrong. */
#include <stdlib.h>
#include <string.h>

#include "runner/sweep/sweep.h"
#include "scope/scope.h"

/* Later findings give only their first line, their call and their rerun command. */
enum { FINDINGS_IN_FULL = 20 };

static bool is_decimal_digit(char character) { return character >= '0' && character <= '9'; }

/* The hash leaves out the s that ends a plural, and any number that doesn't follow a colon.
 */
static uint64_t gist_of_line(const char *line) {
    uint64_t hash = 0;
    for (const char *at = line; *at && *at != '\n'; at++) {
        if (is_decimal_digit(*at) && (at == line || at[-1] != ':'))
            at += strspn(at, "0123456789abcdefx") - 1;
        else if (is_decimal_digit(*at))
            for (hash += strtoul(at, NULL, 10); is_decimal_digit(at[1]);) at++;
        else if (*at != 's' || (at[1] >= 'a' && at[1] <= 'z'))
            hash = vf_hash_number(hash + (unsigned char)*at);
    }
    return hash;
}

/* Each failure in a report begins at the margin, and its details are indented. */
uint64_t vf_gist_of_report(const char *report) {
    uint64_t hash = 0, previous = 0;
    for (const char *line = report; *line; line += *line == '\n') {
        const uint64_t gist = *line == ' ' ? previous : gist_of_line(line);
        if (gist != previous) hash = vf_hash_number(hash + gist);
        previous = gist;
        line += strcspn(line, "\n");
    }
    return hash;
}

static vf_finding *new_finding(vf_findings *findings, uint64_t key, const vf_result *failure) {
    vf_finding *finding = vf_heap_allocate(sizeof *finding);
    *finding = (vf_finding){.key = key};
    vf_result_copy(&finding->first, failure);
    vf_table_add(&findings->by_key, &finding->entry, (size_t)key);
    VF_PUSH(findings->in_order, finding);
    if (findings->in_order.count > FINDINGS_IN_FULL) {
        vf_text *report = &finding->first.parts[VF_REPORT];
        vf_text_truncate(report, strcspn(vf_text_chars(report), "\n") + 1);
        vf_text_free(&finding->first.parts[VF_OUTPUT]);
    }
    return finding;
}

vf_finding *vf_findings_add(vf_findings *findings, const vf_result *failure, const vf_trace *trace,
                            size_t traced) {
    size_t length = 0;
    const char *point = vf_replay_find(vf_text_chars(&failure->parts[VF_REPLAY]), "fault", &length);
    const bool fired = point && traced < trace->count;
    const char *label = fired ? vf_trace_label(trace, traced) : "";
    vf_text callers = {0};
    if (fired) vf_stack_describe(&callers, label + strlen(label) + 1);
    const uint64_t key = vf_gist_of_report(vf_text_chars(&failure->parts[VF_REPORT])) +
                         vf_hash_bytes(label, strlen(label)) +
                         vf_hash_number(vf_hash_bytes(vf_text_chars(&callers), callers.count));

    vf_finding *found = NULL;
    while ((found = (vf_finding *)vf_table_find(&findings->by_key, (size_t)key, (vf_entry *)found)))
        if (found->key == key) break;
    if (!found) found = new_finding(findings, key, failure);
    if (found->attempts++ == 0 && fired) {
        const bool onwards = point[length - 1] == '+';
        vf_text_printf(&found->first.parts[VF_REPORT], "sweep: point %.*s, \"%s\", failing %s\n%s",
                       (int)length - onwards, point, label,
                       onwards ? "that call and all later ones" : "only that call",
                       vf_text_chars(&callers));
    }
    vf_text_free(&callers);
    return found;
}

/* Earlier findings go into the report's text in full. The last one's output and replay stay in the
 * result's own parts, and are printed as any failure's are. */
void vf_findings_report(vf_findings *findings, const vf_case *test_case, size_t attempts,
                        vf_result *result) {
    const size_t count = findings->in_order.count;
    vf_text all = {0};
    for (size_t i = 0; i < count; i++) {
        vf_finding *finding = findings->in_order.items[i];
        vf_result_copy(result, &finding->first);
        vf_result_free(&finding->first);
        vf_text *report = &result->parts[VF_REPORT];
        if (count > 1 || finding->attempts > 1)
            vf_text_printf(report, "sweep: failure %zu of %zu, met in %zu of %zu runs\n", i + 1,
                           count, finding->attempts, attempts + 1);
        if (i + 1 < count) {
            vf_account_add(&all, test_case, result);
            vf_text_add(&all, "\n");
        } else {
            vf_text_add_bytes(&all, report->items, report->count);
            vf_text_free(report);
            *report = all;
        }
    }
    vf_table_free(&findings->by_key);
    vf_heap_free(findings->in_order.items);
}
