/* Filters, shards and order. */
#include <string.h>

#include "check/pattern.h"
#include "runner/cases.h"
#include "runner/system.h"

typedef struct {
    bool names_a_case;
    bool awaits_section; /* it goes on past the name of a case that will run */
    atomic_bool matched; /* written by a test's process too, when a section matches */
} filter_state;

static filter_state *states;
static bool any_awaits_section;

static bool matches(const vf_filter *filter, const char *name) {
    return vf_settings.exact ? strcmp(filter->pattern, name) == 0
                             : vf_pattern_matches(filter->pattern, name);
}

static bool reaches_below(size_t index, const char *name) {
    const char *pattern = vf_settings.filters.items[index].pattern;
    return !states[index].names_a_case && vf_is_dotted_prefix(name, pattern) &&
           pattern[strlen(name)];
}

static void find_whole_names(const vf_cases *cases) {
    for (size_t i = 0; i < vf_settings.filters.count; i++)
        for (size_t at = 0; at < cases->count && !states[i].names_a_case; at++)
            states[i].names_a_case =
                strcmp(vf_settings.filters.items[i].pattern, cases->items[at].name) == 0;
}

static bool apply_filters(vf_case *test_case) {
    bool any_include = false, included = false, included_in_part = false, excluded = false;
    for (size_t i = 0; i < vf_settings.filters.count; i++) {
        const vf_filter *filter = &vf_settings.filters.items[i];
        any_include |= !filter->excludes;
        if (matches(filter, test_case->name)) {
            states[i].matched = true;
            *(filter->excludes ? &excluded : &included) = true;
        } else if (reaches_below(i, test_case->name)) {
            states[i].awaits_section = any_awaits_section = true;
            included_in_part |= !filter->excludes;
        }
    }
    test_case->in_part = any_include && !included;
    return !excluded && (!test_case->in_part || included_in_part);
}

/* What this run doesn't execute can't show whether it has the section. */
static void excuse_filters_below(const vf_case *test_case) {
    for (size_t i = 0; i < vf_settings.filters.count; i++)
        if (reaches_below(i, test_case->name)) states[i].matched = true;
}

static void shuffle(const vf_cases *cases) {
    for (size_t left = cases->count; left > 1; left--) {
        const size_t pick =
            (size_t)(vf_hash_number(vf_hash_number(vf_settings.seed) + left) % left);
        const vf_case picked = cases->items[pick];
        cases->items[pick] = cases->items[left - 1];
        cases->items[left - 1] = picked;
    }
}

static bool all_matched(bool sections_are_known) {
    bool all = true;
    for (size_t i = 0; i < vf_settings.filters.count; i++)
        if (!states[i].matched && (sections_are_known || !states[i].awaits_section))
            all = vf_complain("no test matches the filter \"%s\"; --list shows their names",
                              vf_settings.filters.items[i].pattern);
    return all;
}

bool vf_cases_select(vf_cases *cases) {
    if (vf_settings.filters.count)
        states = vf_runner_shared(vf_settings.filters.count * sizeof *states);
    any_awaits_section = false;
    find_whole_names(cases);

    size_t selected = 0, kept = 0;
    for (size_t at = 0; at < cases->count; at++) {
        vf_case test_case = cases->items[at];
        if (!apply_filters(&test_case)) continue;
        const bool in_shard = selected++ % vf_settings.shard_count == vf_settings.shard;
        if (in_shard) cases->items[kept++] = test_case;
        if (!in_shard || test_case.test->skip) excuse_filters_below(&test_case);
    }
    cases->count = kept;
    if (!all_matched(false)) return false;
    if (selected == 0) return vf_complain("the filters leave no test to run");
    if (vf_settings.shuffle) shuffle(cases);
    return true;
}

bool vf_section_is_selected(const vf_case *test_case, const char *path) {
    if (!any_awaits_section) return true;
    vf_text name = {0};
    vf_text_printf(&name, "%s%s", test_case->name, path);
    bool included = !test_case->in_part, excluded = false;
    for (size_t i = 0; i < vf_settings.filters.count; i++) {
        const vf_filter *filter = &vf_settings.filters.items[i];
        if (!reaches_below(i, test_case->name)) continue;
        if (matches(filter, name.items)) {
            states[i].matched = true;
            *(filter->excludes ? &excluded : &included) = true;
        } else if (!filter->excludes && reaches_below(i, name.items)) {
            included = true;
        }
    }
    vf_text_free(&name);
    return included && !excluded;
}

bool vf_filters_all_matched(void) { return all_matched(true); }
