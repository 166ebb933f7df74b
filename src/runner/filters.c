#include "runner/filters.h"

#include <string.h>

#include "base/pattern.h"

typedef struct {
    vf_entry entry;
    size_t filter, length; /* The key is the first `length` bytes of that filter. */
} filter_key;

static vf_table whole_filters, filter_prefixes;
static VF_ARRAY(size_t) globs;

static const char *pattern_of(size_t filter) { return vf_settings.filters.items[filter].pattern; }

static void add_key(vf_table *table, size_t filter, size_t length) {
    filter_key *key = vf_heap_allocate(sizeof *key);
    *key = (filter_key){.filter = filter, .length = length};
    vf_table_add(table, &key->entry, (size_t)vf_hash_bytes(pattern_of(filter), length));
}

void vf_filters_prepare(void) {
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
    void (*visit)(size_t filter, vf_filter_relation relation, void *context);
    void *context;
} visitor;

static void visit_keys(const visitor *self, const vf_table *table, size_t length,
                       vf_filter_relation relation) {
    const size_t hash = (size_t)vf_hash_bytes(self->name, length);
    for (const vf_entry *entry = NULL; (entry = vf_table_find(table, hash, entry));) {
        const filter_key *key = (const filter_key *)entry;
        if (key->length == length && memcmp(pattern_of(key->filter), self->name, length) == 0)
            self->visit(key->filter, relation, self->context);
    }
}

void vf_filters_visit(const char *name,
                      void (*visit)(size_t filter, vf_filter_relation relation, void *context),
                      void *context) {
    if (vf_settings.filters.count == 0) return;
    const visitor self = {name, visit, context};
    visit_keys(&self, &whole_filters, strlen(name), VF_FILTER_NAMES);
    visit_keys(&self, &filter_prefixes, strlen(name), VF_FILTER_NAMES_A_SECTION);
    for (const char *dot = name; !vf_settings.exact && (dot = strchr(dot, '.')); dot++)
        visit_keys(&self, &whole_filters, (size_t)(dot - name), VF_FILTER_MATCHES);
    for (size_t i = 0; i < globs.count; i++)
        if (vf_pattern_matches(pattern_of(globs.items[i]), name))
            visit(globs.items[i], VF_FILTER_MATCHES, context);
}
