/* Which suite and hooks a test has. They are those of its translation unit, unless the unit is a
 * unity build: one that includes several C files, each of which keeps its own. */
#include <string.h>

#include "runner/cases.h"

static size_t path_length_in(const char *site) { return (size_t)(strrchr(site, ':') - site); }

static vf_source *new_source(const char *path, size_t length, vf_source *next) {
    vf_source *source = vf_heap_allocate(sizeof *source);
    *source = (vf_source){.path = path, .path_length = length, .next = next};
    return source;
}

/* The file that holds the site. It moves to the second place, where the next search soon finds it.
 */
static vf_source *file_holding(vf_detail_unit *unit, const char *site) {
    const size_t length = path_length_in(site);
    vf_source *own = unit->sources, **link = &unit->sources;
    while (*link && ((*link)->path_length != length || memcmp((*link)->path, site, length) != 0))
        link = &(*link)->next;
    vf_source *found = *link;
    if (found == own) return own;
    if (!found) return own->next = new_source(site, length, own->next);
    *link = found->next;
    found->next = own->next;
    return own->next = found;
}

static vf_source *source_at(vf_detail_unit *unit, const char *site) {
    vf_source *file = file_holding(unit, site);
    return file->stands_alone ? file : unit->sources;
}

const vf_source *vf_source_of_test(const vf_detail_test *test) {
    return source_at(test->unit, test->site);
}

static bool is_c_file_of_tests(const vf_source *file) {
    return file->has_tests && file->path_length > 2 &&
           memcmp(file->path + file->path_length - 2, ".c", 2) == 0;
}

/* A unit that includes just one C file may be sharing that file's tests with other units. CMake and
 * Meson have "unity" in the names of theirs. */
static bool is_unity_build(const vf_source *own) {
    size_t count = 0;
    for (const vf_source *file = own->next; file; file = file->next)
        count += is_c_file_of_tests(file);
    const char *slash = strrchr(own->path, '/');
    return !own->has_tests && !own->has_settings &&
           count > (strstr(slash ? slash : own->path, "unity") ? 0U : 1U);
}

static bool apply_setting(vf_source *source, const vf_detail_setting *setting) {
    const char *doubled = setting->suite && source->suite               ? "VF_SUITE"
                          : setting->before_each && source->before_each ? "VF_BEFORE_EACH"
                          : setting->after_each && source->after_each   ? "VF_AFTER_EACH"
                                                                        : NULL;
    if (setting->suite) source->suite = setting->suite;
    if (setting->before_each) source->before_each = setting->before_each;
    if (setting->after_each) source->after_each = setting->after_each;
    return !doubled || vf_complain("%s: %.*s has more than one %s", setting->site,
                                   (int)source->path_length, source->path, doubled);
}

static bool settle_unit(vf_detail_unit *unit) {
    for (const vf_detail_setting *setting = unit->settings; setting; setting = setting->next)
        file_holding(unit, setting->site)->has_settings = true;
    vf_source *own = unit->sources;
    const bool is_unity = is_unity_build(own);
    for (vf_source *file = own->next; file; file = file->next) {
        file->stands_alone = is_c_file_of_tests(file) && (is_unity || file->has_settings);
        if (is_unity && !file->stands_alone)
            return vf_complain("%.*s has tests, hooks or a suite for its includer, which the unity "
                               "build %s hides; build the files that include it apart",
                               (int)file->path_length, file->path, own->path);
    }
    for (const vf_detail_setting *setting = unit->settings; setting; setting = setting->next)
        if (!apply_setting(source_at(unit, setting->site), setting)) return false;
    unit->settings = NULL;
    return own->stands_alone = true;
}

bool vf_sources_find(const vf_detail_test *const *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const vf_detail_test *test = tests[i];
        if (!test->unit->sources)
            test->unit->sources = new_source(test->unit_path, strlen(test->unit_path), NULL);
        file_holding(test->unit, test->site)->has_tests = true;
    }
    for (size_t i = 0; i < count; i++)
        if (!tests[i]->unit->sources->stands_alone && !settle_unit(tests[i]->unit)) return false;
    return true;
}
