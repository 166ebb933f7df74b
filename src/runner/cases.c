/* Collecting the tests that have registered, and naming their cases. */
#include <stdlib.h>
#include <string.h>

#include "runner/runner.h"
#include "scope/scope.h"

static VF_ARRAY(const vf_detail_test *) tests;
static vf_text names; /* These are in the cases' order, and each ends with a NUL. */

static size_t taken_count;
static long registering_process;

void vf_tests_take(void) {
    vf_runner_has_begun = true;
    taken_count = tests.count;
}

bool vf_program_has_tests(void) { return tests.count > 0; }

__attribute__((constructor(101))) static void expect_tests(void) { vf_program_has_runner = true; }

static void fail_for_hidden_tests(void) {
    if (taken_count == tests.count || (VF_DETAIL_HAS_OS && vf_process_id() != registering_process))
        return;
    fflush(NULL);
    vf_complain(
        "%s: this test never ran, and %lu in all did not: the program's main is not vfake's\n"
        "    leave the other main out, or have it call vf_run_tests; with GoogleTest, "
        "include <vfake/gtest.h>",
        tests.items[taken_count]->site, (unsigned long)(tests.count - taken_count));
    _Exit(VF_EXIT_INCOMPLETE);
}

/* Each source file of a program offers the same array, and they do so one after another. */
void vf_detail_register(const vf_detail_test *first, const vf_detail_test *end) {
    if (first == end || (tests.count && tests.items[tests.count - 1] == end - 1)) return;
    if (tests.count == 0) {
        if (VF_DETAIL_HAS_OS) registering_process = vf_process_id();
        atexit(fail_for_hidden_tests);
    }
    VF_RESERVE(tests, (size_t)(end - first));
    while (first < end) tests.items[tests.count++] = first++;
}

/* ---- Source files ---- */

/* A test has the suite and hooks of its translation unit, unless the unit is a unity build: one
 * that includes several C files, each of which keeps its own. */

static size_t path_length_in(const char *site) { return (size_t)(strrchr(site, ':') - site); }

static vf_source *new_source(const char *path, size_t length, vf_source *next) {
    vf_source *source = vf_heap_allocate(sizeof *source);
    *source = (vf_source){.path = path, .path_length = length, .next = next};
    return source;
}

/* Returns the file that holds the site. An included file moves to the front of the included ones,
 * since the next search most likely wants it too. */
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

static const vf_source *source_of_test(const vf_detail_test *test) {
    return source_at(test->unit, test->site);
}

static bool is_c_file_of_tests(const vf_source *file) {
    return file->has_tests && file->path_length > 2 &&
           memcmp(file->path + file->path_length - 2, ".c", 2) == 0;
}

/* A unit that includes just one C file may be sharing that file's tests with other units. It counts
 * as a unity build only if its name has "unity" in it, as CMake's and Meson's do. */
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

/* Finds each test's source file, and gives those files their suites and hooks. Returns false after
 * a complaint. */
static bool find_sources(void) {
    for (size_t i = 0; i < tests.count; i++) {
        const vf_detail_test *test = tests.items[i];
        if (!test->unit->sources)
            test->unit->sources = new_source(test->unit_path, strlen(test->unit_path), NULL);
        file_holding(test->unit, test->site)->has_tests = true;
    }
    for (size_t i = 0; i < tests.count; i++)
        if (!tests.items[i]->unit->sources->stands_alone && !settle_unit(tests.items[i]->unit))
            return false;
    return true;
}

/* ---- Naming the cases ---- */

void vf_tidy_name(char *name) {
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || *name == 0x7F) *name = ' ';
}

static int by_path(const vf_source *a, const vf_source *b) {
    const size_t common = a->path_length < b->path_length ? a->path_length : b->path_length;
    const int order = a == b ? 0 : memcmp(a->path, b->path, common);
    return order ? order : (a->path_length > common) - (b->path_length > common);
}

static int by_file_and_line(const void *left, const void *right) {
    const vf_detail_test *a = *(const vf_detail_test *const *)left,
                         *b = *(const vf_detail_test *const *)right;
    int order = by_path(source_of_test(a), source_of_test(b));
    if (order == 0) order = (a->line > b->line) - (a->line < b->line);
    return order ? order : strcmp(a->identifier, b->identifier);
}

static void sort_tests(void) {
    for (size_t i = 1; i < tests.count; i++) {
        if (by_file_and_line(&tests.items[i - 1], &tests.items[i]) <= 0) continue;
        qsort(tests.items, tests.count, sizeof(const vf_detail_test *), by_file_and_line);
        return;
    }
}

static void name_suite(vf_text *name, const vf_source *source) {
    vf_text_truncate(name, 0);
    if (source->suite) {
        vf_text_add(name, source->suite);
    } else {
        const char *end = source->path + source->path_length, *file = end, *dot = NULL;
        for (; file > source->path && file[-1] != '/'; file--)
            if (!dot && file[-1] == '.') dot = file - 1;
        vf_text_add_bytes(name, file, (size_t)((dot ? dot : end) - file));
    }
    vf_text_add(name, ".");
    vf_tidy_name(name->items);
}

static void add_case(vf_cases *cases, vf_case test_case, const vf_text *name) {
    vf_text_add_bytes(&names, name->items, name->count + 1);
    VF_PUSH(*cases, test_case);
}

static void add_variants(vf_cases *cases, vf_case test_case, vf_text *name) {
    const size_t stem = name->count;
    for (const char *variant = test_case.test->variants;; variant++) {
        variant += strspn(variant, " ");
        test_case.variant_length = (uint32_t)strcspn(variant, ",");
        vf_text_truncate(name, stem);
        vf_text_printf(name, ".%.*s", (int)test_case.variant_length, variant);
        vf_tidy_name(name->items + stem);
        add_case(cases, test_case, name);
        variant += test_case.variant_length;
        if (!*variant) return;
    }
}

static bool is_pattern_like(const char *text) {
    return text && (strchr(text, '.') || vf_is_glob(text));
}

static void add_test(vf_cases *cases, vf_case test_case, vf_text *name) {
    const vf_detail_rows *rows = test_case.test->rows;
    test_case.needs_exact = is_pattern_like(test_case.test->variants);
    for (size_t row = 0; rows && row < rows->count; row++)
        test_case.needs_exact |= is_pattern_like(rows->name(row));

    const size_t stem = name->count;
    for (; test_case.row < (rows ? rows->count : 1); test_case.row++) {
        if (rows) {
            const char *row_name = rows->name(test_case.row);
            vf_text_truncate(name, stem);
            if (row_name && *row_name)
                vf_text_printf(name, ".%s", row_name);
            else
                vf_text_printf(name, ".%lu", (unsigned long)test_case.row);
            vf_tidy_name(name->items + stem);
        }
        if (test_case.test->variants)
            add_variants(cases, test_case, name);
        else
            add_case(cases, test_case, name);
    }
}

static const char *flaw_in_options(const vf_detail_test *test) {
    if (test->timeout < 0) return "its .timeout is negative";
    if (test->rows && test->rows->count == 0) return "it has no rows";
    if (test->faults && !test->sweep) return "it has .faults but not .sweep = true";
    if (test->runs && test->sweep) return "it has both .runs and .sweep; choose one";
    return NULL;
}

static bool name_cases_uniquely(const vf_cases *cases) {
    vf_entry *entries = vf_heap_allocate(cases->count * sizeof *entries);
    vf_table seen = vf_table_with_room(cases->count);

    bool unique = true;
    const char *name = names.items;
    for (size_t i = 0; i < cases->count && unique; i++) {
        const size_t length = strlen(name), hash = (size_t)vf_hash_bytes(name, length);
        cases->items[i].name = name;
        for (const vf_entry *entry = NULL; unique && (entry = vf_table_find(&seen, hash, entry));) {
            const vf_case *first = &cases->items[entry - entries];
            unique = strcmp(first->name, name) != 0 ||
                     vf_complain("two tests are named %s: at %s and at %s", name, first->test->site,
                                 cases->items[i].test->site);
        }
        vf_table_insert(&seen, &entries[i], hash);
        name += length + 1;
    }
    vf_heap_free(seen.buckets);
    vf_heap_free(entries);
    return unique;
}

bool vf_cases_collect(vf_cases *cases) {
    if (tests.count == 0)
        return vf_complain("this program has no tests; link the files that hold its VF_TESTs");
    if (!find_sources()) return false;
    sort_tests();
    vf_text_truncate(&names, 0);
    VF_RESERVE(*cases, tests.count);

    vf_text name = {0};
    size_t suite_length = 0;
    const char *flaw = NULL;
    const vf_source *named = NULL;
    for (size_t i = 0; i < tests.count && !flaw; i++) {
        const vf_detail_test *test = tests.items[i];
        const vf_source *source = source_of_test(test);
        if (source != named) {
            named = source;
            name_suite(&name, source);
            suite_length = name.count - 1;
        }
        vf_text_truncate(&name, suite_length + 1);
        vf_text_add(&name, test->identifier);
        flaw = flaw_in_options(test);
        if (flaw) vf_complain("%s: %s can't run: %s", test->site, name.items, flaw);
        add_test(cases,
                 (vf_case){.test = test, .source = source, .suite_length = (uint32_t)suite_length},
                 &name);
    }
    vf_text_free(&name);
    return !flaw && name_cases_uniquely(cases);
}
