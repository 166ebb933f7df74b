/* The running test: its memory, its clean-up and its verdict. C11 and C++17.
 *
 * One test runs in a process at a time. Any thread may call these, unless a contract says
 * otherwise. If the test library runs out of memory, it says so and aborts.
 *
 * With no test running, the whole process is the test: a failure prints and aborts at once, and
 * clean-up runs at exit. */
#ifndef VFAKE_CHECK_SCOPE_H
#define VFAKE_CHECK_SCOPE_H

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* ---- Clean-up and memory ---- */

/* Calls function(context) when the test ends, however it ends short of a crash, last first. The
 * body's locals are gone by then. A failure in one deferred call doesn't stop the others. */
void vf_defer(void (*function)(void *context), void *context);

/* For fakes: as vf_defer, but after all deferred calls, which may still use the fake. */
void vf_at_teardown(void (*function)(void *context), void *context);

/* Zeroed memory, freed last of all when the test ends. Never NULL. */
void *vf_alloc(size_t size);

/* type *VF_NEW(type, initialisers...): a struct in such memory. In C++ each initialiser is
 * `.member = value`, and a destructor runs at teardown. C builds the value on the stack first, so a
 * type of more than 4 MiB takes no initialisers there. */
#define VF_NEW(...)                                                                              \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_NEW_ZEROED, \
                         VF_DETAIL_NEW)                                                          \
    (__VA_ARGS__)

/* Formatted text in such memory. */
char *vf_format(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* For a fake that calls the user's code, such as a timer's callback. The calls to libc in
 * function(context) count as the user's, even if a redirected call led to the fake. Hold no lock.
 */
void vf_call_out(void (*function)(void *context), void *context);

/* ---- The verdict ---- */

/* vf_fail(format, ...) fails the test and ends it. On another thread it fails the test and returns.
 */
#define vf_fail(...) vf_detail_fail(VF_HERE, __VA_ARGS__)

/* vf_skip(format, ...) ends the test as skipped, unless it has failed or its clean-up fails. It
 * needs vfake's runner and the test's own thread; elsewhere it is a failure. */
#define vf_skip(...) vf_detail_skip(VF_HERE, __VA_ARGS__)

/* For fakes: fails the test and returns, so nothing jumps through the code under test. `site` is a
 * "file:line", such as VF_HERE, or NULL. The message may have several lines. */
void vf_record_failure(const char *site, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Adds lines to the test's report, shown whether it passes or not. To explain a failure, call it in
 * clean-up if vf_test_failed(). A report keeps its first 32 KiB. */
void vf_remark(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* For a fake that verifies an expectation: the test now counts as having asserted something. */
void vf_count_check(void);

bool vf_test_failed(void);

/* Whether the test was left early, by a failure or a skip. What it left open or unused is then no
 * news, so a fake's teardown should stay quiet about it. */
bool vf_test_cut_short(void);

/* ---- About the test ---- */

/* Its full name, valid until it ends; "" outside vfake's runner. */
const char *vf_test_name(void);

/* A number that depends only on --seed, the test's full name and, in a property, which run this is.
 * Once it has been asked for, a failure's rerun command carries the seed and the run. */
uint64_t vf_test_seed(void);

/* Whether the test's time is nearly up (the last tenth, at most a second) or Ctrl-C was pressed. */
bool vf_cancelled(void);

/* For a loop over many cases inside one test. vf_set_replay names the case now running: should the
 * test fail or crash, its rerun command has `--replay key=value`. A NULL value withdraws it. In
 * that rerun, vf_replay(key) gives the value, for the life of the test; otherwise it gives NULL.
 * Neither key nor value may hold a comma, and all pairs together have 255 bytes. The test's thread
 * only. */
void vf_set_replay(const char *key, const char *value);
const char *vf_replay(const char *key);

/* ---- Under another runner ---- */

/* Must make that runner's current test fail. The report lasts until the next test begins. */
typedef void (*vf_failure_handler)(const char *report);

/* Call these around each test, on the thread that runs it. vf_test_end runs the clean-up and the
 * fakes' checks, then calls the handler if anything has failed; with no test begun it does nothing.
 * Failures also go to stderr as they happen. After a failed VF_ASSERT, vf_fail or a panic, the test
 * is ended there and the handler must not return. A NULL handler aborts. */
void vf_test_begin(vf_failure_handler on_failure);
void vf_test_end(void);

/* C++ has a second form, for a runner that ends a test by throwing:
 *
 *     void vf_test_begin(vf_failure_reporter report, void (*stop)());
 *
 * `report` must add a failure to the runner's test, and return. It hears of each failure by the
 * time that the test is stopped or ends. `file` lasts as long as the program, and is "" if the
 * failure has no place. `stop` must throw an exception that the runner catches. It is called where
 * C would jump, and the mocks and fakes then last until vf_test_end. */
typedef void (*vf_failure_reporter)(const char *file, int line, const char *text);

/* ---- Called by the macros above ---- */

/* It tells a static analyser that the test doesn't go on. */
#ifdef __clang_analyzer__
#define VF_DETAIL_ENDS_TEST __attribute__((analyzer_noreturn))
#else
#define VF_DETAIL_ENDS_TEST
#endif

#ifndef __cplusplus
// clang-format off
#define VF_DETAIL_NEW_ZEROED(type) \
    ((__typeof__(type) *)vf_detail_new_struct(NULL, sizeof(type), _Alignof(type), #type, "", NULL))
#define VF_DETAIL_NEW(type, ...)                                                                   \
    ((__typeof__(type) *)vf_detail_new_struct(&(type){__VA_ARGS__}, VF_DETAIL_SIZE_ON_STACK(type), \
        _Alignof(type), #type, VF_DETAIL_STRING(VF_DETAIL_FIRST(__VA_ARGS__)), NULL))
#define VF_DETAIL_SIZE_ON_STACK(type)                                                              \
    (sizeof(type) + 0 * sizeof(struct {                                                            \
         _Static_assert(sizeof(type) <= 4UL << 20, "VF_NEW with initialisers would put more than " \
                        "4 MiB on the stack; write VF_NEW(" #type "), and then set its members");  \
         char vf_unused;                                                                           \
     }))
// clang-format on
#endif

void *vf_detail_new_struct(const void *initial, size_t size, size_t alignment, const char *type,
                           const char *first_initialiser, const vf_detail_class *cpp_class);
void *vf_detail_new(const void *initial, size_t size, size_t alignment);
/* If the fake is being made outside any test, `watch` is called, under the fakes' lock, as each
 * test begins and after its teardown. */
void vf_detail_watch_tests(void (*watch)(void *fake, bool has_ended), void *fake);
VF_DETAIL_ENDS_TEST void vf_detail_fail(const char *site, const char *format, ...)
    VF_DETAIL_PRINTF(2, 3);
VF_DETAIL_ENDS_TEST void vf_detail_skip(const char *site, const char *format, ...)
    VF_DETAIL_PRINTF(2, 3);

VF_DETAIL_END_C

#ifdef __cplusplus
#include <vfake/detail/cpp/new.h>
#include <vfake/detail/cpp/test_begin.h>
#endif

#endif
