/* From registered tests to the cases that will run. */
#ifndef VFAKE_RUNNER_CASES_H
#define VFAKE_RUNNER_CASES_H

#include <vfake/test.h>

#include "runner/options.h"

/* A source file, whose tests share a suite and hooks. A header's tests join their includer's. */
typedef struct vf_source {
    const char *path; /* It is not ended by a NUL. */
    size_t path_length;
    const char *suite; /* NULL for the file's stem */
    void (*before_each)(void), (*after_each)(void);
    bool has_tests, has_settings, stands_alone;
    struct vf_source *next; /* in its translation unit, whose own file comes first */
} vf_source;

/* A case is a test, or one row or variant of it. */
typedef struct vf_case {
    const vf_detail_test *test;
    const vf_source *source;
    const char *name;
    uint32_t row;
    uint32_t suite_length;
    uint32_t variant_length; /* The variant is the end of the name. */
    bool in_part;            /* The filters select only some of its sections. */
    bool needs_exact;        /* As a filter, its name could match a sibling too. */
} vf_case;

typedef VF_ARRAY(vf_case) vf_cases;

/* ---- sources.c ---- */

/* Finds each test's source file, and gives those files their suites and hooks. Returns false after
 * a complaint. */
bool vf_sources_find(const vf_detail_test *const *tests, size_t count);

/* After vf_sources_find. */
const vf_source *vf_source_of_test(const vf_detail_test *test);

/* ---- registry.c ---- */

/* Says that a runner answers for the tests that have registered so far. If there are others when
 * the program exits, it fails. */
void vf_tests_take(void);

bool vf_program_has_tests(void);

/* Gives all cases, by file and line. Returns false after a complaint. The names last until the next
 * call.
 */
bool vf_cases_collect(vf_cases *cases);

/* Makes text fit to be part of a name, which is always one line. */
void vf_tidy_name(char *name);

/* ---- select.c ---- */

/* Keeps what the filters and the shard select, in running order. Returns false after a complaint.
 */
bool vf_cases_select(vf_cases *cases);

/* Whether the filters let the test enter its section of that path, such as ".when empty". */
bool vf_section_is_selected(const vf_case *test_case, const char *path);

/* Call this after the run. It complains and returns false if a filter for sections matched none. */
bool vf_filters_all_matched(void);

#endif
