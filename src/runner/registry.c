/* Collecting and naming the tests that have registered. */
#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"
#include "runner/cases.h"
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
    int order = by_path(vf_source_of_test(a), vf_source_of_test(b));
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
    if (!vf_sources_find(tests.items, tests.count)) return false;
    sort_tests();
    vf_text_truncate(&names, 0);
    VF_RESERVE(*cases, tests.count);

    vf_text name = {0};
    size_t suite_length = 0;
    const char *flaw = NULL;
    const vf_source *named = NULL;
    for (size_t i = 0; i < tests.count && !flaw; i++) {
        const vf_detail_test *test = tests.items[i];
        const vf_source *source = vf_source_of_test(test);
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
