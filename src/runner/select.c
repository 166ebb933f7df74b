/* Filters, shards and order. */
#include <string.h>

#include "base/pattern.h"
#include "runner/cases.h"
#include "runner/filters.h"

typedef struct {
    bool names_a_case;
    bool awaits_section; /* The filter goes on past the name of a case that will run. */
    atomic_bool matched; /* A test's process sets this too, when a section matches. */
} filter_state;

static filter_state *states;
static bool any_awaits_section;

typedef struct {
    const char *below; /* For a section, only filters that go on past this name count. */
    bool included, included_in_part, excluded;
} selection;

static void note_whole_name(size_t filter, vf_filter_relation relation, void *unused) {
    (void)unused;
    states[filter].names_a_case |= relation == VF_FILTER_NAMES;
}

static void apply_filter(size_t index, vf_filter_relation relation, void *context) {
    selection *chosen = context;
    const vf_filter *filter = &vf_settings.filters.items[index];
    if (states[index].names_a_case && (chosen->below || relation == VF_FILTER_NAMES_A_SECTION))
        return;
    if (chosen->below && !vf_is_dotted_prefix(chosen->below, filter->pattern)) return;
    if (relation != VF_FILTER_NAMES_A_SECTION) {
        states[index].matched = true;
        *(filter->excludes ? &chosen->excluded : &chosen->included) = true;
        return;
    }
    if (!chosen->below) states[index].awaits_section = any_awaits_section = true;
    chosen->included_in_part |= !filter->excludes;
}

static bool apply_filters(vf_case *test_case, bool any_include) {
    selection chosen = {0};
    vf_filters_visit(test_case->name, apply_filter, &chosen);
    test_case->in_part = any_include && !chosen.included;
    return !chosen.excluded && (!test_case->in_part || chosen.included_in_part);
}

/* A test that will not run cannot show whether it has the section, so its filter is excused. */
static void excuse(size_t filter, vf_filter_relation relation, void *unused) {
    (void)unused;
    if (relation == VF_FILTER_NAMES_A_SECTION) states[filter].matched = true;
}

static void shuffle(const vf_cases *cases) {
    uint64_t random = vf_settings.seed;
    for (size_t left = cases->count; left > 1; left--) {
        const size_t pick = (size_t)(vf_next_bits(&random) % left);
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
    static size_t states_size;
    if (states_size) vf_shared_free(states, states_size);
    states_size = vf_settings.filters.count * sizeof *states;
    if (states_size) states = vf_shared_new(states_size);
    any_awaits_section = false;
    vf_filters_prepare();
    bool any_include = false;
    for (size_t i = 0; i < vf_settings.filters.count; i++)
        any_include |= !vf_settings.filters.items[i].excludes;
    for (size_t at = 0; at < cases->count; at++)
        vf_filters_visit(cases->items[at].name, note_whole_name, NULL);

    size_t selected = 0, kept = 0;
    for (size_t at = 0; at < cases->count; at++) {
        vf_case test_case = cases->items[at];
        if (!apply_filters(&test_case, any_include)) continue;
        const bool runs = selected++ % vf_settings.shard_count == vf_settings.shard &&
                          (!vf_settings.only || strcmp(test_case.name, vf_settings.only) == 0);
        if (runs) cases->items[kept++] = test_case;
        if (!runs || test_case.test->skip) vf_filters_visit(test_case.name, excuse, NULL);
    }
    cases->count = kept;
    if (!all_matched(false)) return false;
    if (selected == 0) return vf_complain("the filters leave no test to run");
    if (kept == 0 && vf_settings.only)
        return vf_complain("no selected test is named \"%s\"; --list shows their names",
                           vf_settings.only);
    if (vf_settings.shuffle) shuffle(cases);
    return true;
}

bool vf_section_is_selected(const vf_case *test_case, const char *path) {
    if (!any_awaits_section) return true;
    vf_text name = {0};
    vf_text_printf(&name, "%s%s", test_case->name, path);
    selection chosen = {.below = test_case->name};
    vf_filters_visit(name.items, apply_filter, &chosen);
    vf_text_free(&name);
    return !chosen.excluded && (!test_case->in_part || chosen.included || chosen.included_in_part);
}

bool vf_filters_all_matched(void) { return all_matched(true); }
