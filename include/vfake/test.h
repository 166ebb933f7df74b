/* Writing tests, and running them. C only. Tests register themselves, and the test library has a
 * `main` that runs them; `--help` lists its options. */
#ifndef VFAKE_TEST_H
#define VFAKE_TEST_H

#include <vfake/check/assert.h>
#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/check/wait.h>
#include <vfake/inject.h>

#ifndef __cplusplus /* <vfake/check/assert.h> has given C++ its one error. */
#include <vfake/detail/register.h>
#endif

/* VF_TEST(name, options...) { body }
 *
 * A test, whose full name is suite.name. It fails if it asserts nothing. The options are constants,
 * which docs/runner.md explains: .timeout, .skip, .variants, .sweep, .faults and .runs. */
#define VF_TEST(...) VF_DETAIL_TEST(__VA_ARGS__, )

/* VF_TEST_EACH(name, rows) { body }, or VF_TEST_EACH((name, options...), rows)
 *
 * One test for each struct in the file-scope array `rows`, which the body sees as `row`. The struct
 * needs a text member `name`: the test is suite.name.<row's name>, or the row's index if it is
 * NULL. */
#define VF_TEST_EACH(head, rows) VF_DETAIL_WITH_HEAD(VF_DETAIL_TEST_EACH, head, rows)

/* VF_TEST_WITH(name, (type, parameter)...) { body }, or VF_TEST_WITH((name, options...), ...)
 *
 * A test whose parameters, at most 16, are filled in order by their types and names, after
 * before-each. <vfake/inject.h> says where the values come from. */
#define VF_TEST_WITH(head, ...) VF_DETAIL_WITH_HEAD(VF_DETAIL_TEST_WITH, head, __VA_ARGS__)

/* VF_PROVIDERS(clocks, vf_clock, {"real", open_real}, {"fake", open_fake});
 * VF_CONTRACT(never_goes_back, clocks, clock) { body }, or VF_CONTRACT((name, options...), ...)
 *
 * One test for each provider, as suite.name.real and suite.name.fake. Each function takes nothing,
 * runs inside the test and returns the subject, of any type, which the body sees under the last
 * name. */
#define VF_PROVIDERS(list, type, ...)   \
    static const struct {               \
        const char *name;               \
        __typeof__(type) (*open)(void); \
    } list[] = {__VA_ARGS__}
#define VF_CONTRACT(head, list, subject) \
    VF_DETAIL_WITH_HEAD(VF_DETAIL_CONTRACT, head, list, subject)

/* The suite of this source file's tests, such as "unit.camera". The default is the file's stem. */
#define VF_SUITE(name) VF_DETAIL_SUITE(name)

/* VF_BEFORE_EACH { body } and VF_AFTER_EACH { body }: at most one of each in a source file, around
 * every test in it. After-each runs after a failure too, and before the deferred calls. Their
 * assertions don't count as the test's own. */
#define VF_BEFORE_EACH VF_DETAIL_HOOK(before_each)
#define VF_AFTER_EACH VF_DETAIL_HOOK(after_each)

/* VF_DESCRIBE("when empty") { ... VF_IT("pops nothing") { ... } }
 *
 * Sections of a test, nested up to 16 deep, on its own thread. The test runs afresh for each
 * innermost section and enters only that one, which is reported as suite.name.when empty.pops
 * nothing, and fails if nothing is asserted from its start onwards. Every run must meet the same
 * sections. */
#define VF_DESCRIBE(...) VF_DETAIL_SECTION(__VA_ARGS__)
#define VF_IT(...) VF_DETAIL_SECTION(__VA_ARGS__)

/* The running test's variant, or "". Valid until the test ends. */
const char *vf_variant(void);

/* For a `main` of your own: runs the tests as the default one does, and returns the exit status: 0
 * if all passed, 1 if any failed, 2 if the run was not carried out in full. Call it before starting
 * any thread. What was set up before the call is inherited by every test. */
__attribute__((warn_unused_result)) int vf_run_tests(int argc, char **argv);

#endif
