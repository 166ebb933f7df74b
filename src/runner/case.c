/* Runs one case, once for each of its leaves. A leaf is a section that holds no other, or the whole
 * body of a test that has no sections. */
#include <string.h>

#include "runner/jobs.h"
#include "runner/optional.h"

typedef struct {
    vf_entry entry;
    char name[];
} leaf;

/* Returns false if the name was there already. */
static bool remember_leaf(vf_table *leaves, const vf_text *name) {
    const size_t hash = (size_t)vf_hash_bytes(name->items, name->count);
    for (vf_entry *entry = NULL; (entry = vf_table_find(leaves, hash, entry));)
        if (strcmp(((leaf *)entry)->name, name->items) == 0) return false;
    leaf *added = vf_heap_allocate(sizeof *added + name->count + 1);
    memcpy(added->name, name->items, name->count + 1);
    vf_table_add(leaves, &added->entry, hash);
    return true;
}

/* Returns what its first run learned about the sections, valid until the next run. */
static const vf_sections *run_leaf(const vf_case *test_case, const vf_section_path *from,
                                   vf_result *result) {
    static vf_sections learned;
    if (test_case->test->sweep || test_case->test->runs) {
        (test_case->test->sweep ? vf_sweep_run : vf_property_run)(test_case, from, &learned,
                                                                  result);
        return &learned;
    }
    vf_run *run = vf_run_prepare(test_case, from);
    vf_run_execute(run, result);
    return &run->sections;
}

/* The sections that a run saw ahead of it, which the next run must find. */
typedef struct {
    uint64_t next_hash, all; /* These hashes are 0 if it saw none, or ended too soon. */
} sections_ahead;

static bool saw_the_end(const vf_sections *sections, bool ended_early) {
    return !ended_early && sections->open.depth == 0;
}

static bool sections_differ_from(sections_ahead seen, const vf_sections *sections) {
    if (seen.next_hash && sections->from_hash != seen.next_hash) return true;
    return seen.all && saw_the_end(sections, false) && sections->retraced != seen.all;
}

void vf_case_run(const vf_case *test_case) {
    static vf_result result;
    if (test_case->test->skip) {
        vf_result_clear(&result);
        result.verdict = VF_SKIPPED;
        result.ends_job = true;
        vf_text_printf(&result.parts[VF_REPORT], "%s\n", test_case->test->skip);
        vf_emit(&result);
        return;
    }

    vf_table leaves = {0};
    vf_section_path from = {0};
    sections_ahead seen = {0};
    for (bool more = true, probes_after_failure = false; more;) {
        const vf_sections *sections = run_leaf(test_case, &from, &result);
        if (vf_interrupted()) {
            vf_result_interrupt(&result, test_case);
            result.ends_job = true;
            vf_emit(&result);
            break;
        }
        const bool ended_early = result.verdict == VF_FAILED || result.verdict == VF_SKIPPED;
        const bool in_leaf = sections->found_leaf || vf_sections_left_open(sections);
        more = vf_sections_next(sections, ended_early, &from);
        /* A run that only looks for more sections may trip over code that relies on one having run.
         */
        if (probes_after_failure && !in_leaf) result.verdict = VF_NO_VERDICT;
        probes_after_failure = sections->next.depth == 0 &&
                               (result.verdict == VF_FAILED || (probes_after_failure && !in_leaf));

        if (!ended_early && sections_differ_from(seen, sections))
            vf_result_fail(&result, test_case, VF_SECTIONS_DIFFER);
        seen = (sections_ahead){sections->next_hash,
                                saw_the_end(sections, ended_early) ? sections->ahead : 0};
        if (in_leaf && result.verdict != VF_NO_VERDICT &&
            !remember_leaf(&leaves, &result.parts[VF_LEAF]))
            vf_result_fail(&result, test_case, "two sections have this full name; rename one\n");
        if (result.verdict == VF_FAILED && vf_settings.fail_fast) more = false;
        result.ends_job = !more;
        vf_emit(&result);
    }
    if (leaves.count) vf_table_free(&leaves);
}
