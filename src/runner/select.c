/* Which cases run, and in what order. */
#include <string.h>

#include "runner/runner.h"

/* ---- Finding the filters that concern a name ---- */

typedef enum {
    FILTER_NAMES,          /* The filter is the whole name. */
    FILTER_MATCHES,        /* The filter is a dotted prefix of the name, or a glob for it. */
    FILTER_NAMES_A_SECTION /* The name is a dotted prefix of the filter. */
} filter_relation;

typedef struct {
    vf_entry entry;
    size_t filter, length; /* The key is the first `length` bytes of that filter. */
} filter_key;

/* Filters other than globs are looked up in tables, so that thousands of them cost little. */
static vf_table whole_filters, filter_prefixes;
static VF_ARRAY(size_t) globs;

static const char *pattern_of(size_t filter) { return vf_settings.filters.items[filter].pattern; }

static void add_key(vf_table *table, size_t filter, size_t length) {
    filter_key *key = vf_heap_allocate(sizeof *key);
    *key = (filter_key){.filter = filter, .length = length};
    vf_table_add(table, &key->entry, (size_t)vf_hash_bytes(pattern_of(filter), length));
}

static void index_filters(void) {
    vf_table_free(&whole_filters);
    vf_table_free(&filter_prefixes);
    whole_filters = filter_prefixes = (vf_table){0};
    globs.count = 0;
    for (size_t filter = 0; filter < vf_settings.filters.count; filter++) {
        const char *pattern = pattern_of(filter);
        add_key(&whole_filters, filter, strlen(pattern));
        /* A test's name has a dot of its own, so a section can start only at a later one. */
        for (const char *dot = strchr(pattern, '.'); dot && (dot = strchr(dot + 1, '.'));)
            add_key(&filter_prefixes, filter, (size_t)(dot - pattern));
        if (!vf_settings.exact && vf_is_glob(pattern)) VF_PUSH(globs, filter);
    }
}

typedef struct {
    const char *name;
    void (*visit)(size_t filter, filter_relation relation, void *context);
    void *context;
} visitor;

static void visit_keys(const visitor *self, const vf_table *table, size_t length,
                       filter_relation relation) {
    const size_t hash = (size_t)vf_hash_bytes(self->name, length);
    for (const vf_entry *entry = NULL; (entry = vf_table_find(table, hash, entry));) {
        const filter_key *key = (const filter_key *)entry;
        if (key->length == length && memcmp(pattern_of(key->filter), self->name, length) == 0)
            self->visit(key->filter, relation, self->context);
    }
}

/* Calls `visit` with the index of each filter that has a relation to the name. */
static void visit_filters(const char *name,
                          void (*visit)(size_t filter, filter_relation relation, void *context),
                          void *context) {
    if (vf_settings.filters.count == 0) return;
    const visitor self = {name, visit, context};
    visit_keys(&self, &whole_filters, strlen(name), FILTER_NAMES);
    visit_keys(&self, &filter_prefixes, strlen(name), FILTER_NAMES_A_SECTION);
    for (const char *dot = name; !vf_settings.exact && (dot = strchr(dot, '.')); dot++)
        visit_keys(&self, &whole_filters, (size_t)(dot - name), FILTER_MATCHES);
    for (size_t i = 0; i < globs.count; i++)
        if (vf_pattern_matches(pattern_of(globs.items[i]), name))
            visit(globs.items[i], FILTER_MATCHES, context);
}

/* ---- Selecting ---- */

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

static void note_whole_name(size_t filter, filter_relation relation, void *unused) {
    (void)unused;
    states[filter].names_a_case |= relation == FILTER_NAMES;
}

static void apply_filter(size_t index, filter_relation relation, void *context) {
    selection *chosen = context;
    const vf_filter *filter = &vf_settings.filters.items[index];
    if (states[index].names_a_case && (chosen->below || relation == FILTER_NAMES_A_SECTION)) return;
    if (chosen->below && !vf_is_dotted_prefix(chosen->below, filter->pattern)) return;
    if (relation != FILTER_NAMES_A_SECTION) {
        states[index].matched = true;
        *(filter->excludes ? &chosen->excluded : &chosen->included) = true;
        return;
    }
    if (!chosen->below) states[index].awaits_section = any_awaits_section = true;
    chosen->included_in_part |= !filter->excludes;
}

static bool apply_filters(vf_case *test_case, bool any_include) {
    selection chosen = {0};
    visit_filters(test_case->name, apply_filter, &chosen);
    test_case->in_part = any_include && !chosen.included;
    return !chosen.excluded && (!test_case->in_part || chosen.included_in_part);
}

/* A test that will not run cannot show whether it has the section, so its filter is excused. */
static void excuse(size_t filter, filter_relation relation, void *unused) {
    (void)unused;
    if (relation == FILTER_NAMES_A_SECTION) states[filter].matched = true;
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
    index_filters();
    bool any_include = false;
    for (size_t i = 0; i < vf_settings.filters.count; i++)
        any_include |= !vf_settings.filters.items[i].excludes;
    for (size_t at = 0; at < cases->count; at++)
        visit_filters(cases->items[at].name, note_whole_name, NULL);

    size_t selected = 0, kept = 0;
    for (size_t at = 0; at < cases->count; at++) {
        vf_case test_case = cases->items[at];
        if (!apply_filters(&test_case, any_include)) continue;
        const bool runs = selected++ % vf_settings.shard_count == vf_settings.shard &&
                          (!vf_settings.only || strcmp(test_case.name, vf_settings.only) == 0);
        if (runs) cases->items[kept++] = test_case;
        if (!runs || test_case.test->skip) visit_filters(test_case.name, excuse, NULL);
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
    visit_filters(name.items, apply_filter, &chosen);
    vf_text_free(&name);
    return !chosen.excluded && (!test_case->in_part || chosen.included || chosen.included_in_part);
}

bool vf_filters_all_matched(void) { return all_matched(true); }
