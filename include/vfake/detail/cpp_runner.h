/* The library's side of a test that a C++ runner runs. Nothing may longjmp in such a test. */
#ifndef VFAKE_DETAIL_CPP_RUNNER_H
#define VFAKE_DETAIL_CPP_RUNNER_H

#include <vfake/detail/site.h>

VF_DETAIL_BEGIN_C

typedef void (*vf_detail_stopper)(void);

typedef struct vf_detail_cpp_runner {
    void (*report)(const char *file, int line, const char *text);
    vf_detail_stopper stop;
    /* It calls the function, and returns false if that threw. It is NULL without exceptions. */
    bool (*guard)(void (*function)(void *context), void *context);
} vf_detail_cpp_runner;

void vf_detail_begin_cpp_test(vf_detail_cpp_runner runner);

/* Says that the runner has ended the test early, so that what it left unmet is no news. */
void vf_detail_cut_test_short(void);

/* The runner has failed the test by a check of its own, so no tape is saved. */
void vf_detail_note_runners_failure(void);

/* A C++ site always has `has_note`, so that the engine never jumps. This reports the failure that
 * is then waiting, and returns false if there is none. The note may be NULL. */
bool vf_detail_report_waiting_failure(const vf_detail_site *site, const char *note);

/* On the thread of a C++ runner's test, it reports the failures so far and returns that runner's
 * `stop`. Anywhere else it returns NULL. */
vf_detail_stopper vf_detail_prepare_stop(void);

/* ---- For <vfake/gtest.h> ---- */

/* From now on, GoogleTest's own calls reach no mock of libc and no redirect. */
void vf_detail_gtest_start(void);

/* Calls `offer` for each of the program's VF_TESTs and their kin. Its texts last for that call. */
typedef void vf_detail_hosted_offer(size_t number, const char *suite, const char *name,
                                    const char *file, int line);
void vf_detail_host_tests(vf_detail_hosted_offer *offer);

/* Runs one of them as vfake's runner would. It calls `report` for each failure, or for a skip. */
typedef void vf_detail_hosted_report(bool has_failed, const char *text);
void vf_detail_run_hosted_test(size_t number, vf_detail_hosted_report *report);

/* Failures outside the tests go to this function. With NULL, they exit with status 1. */
void vf_detail_gtest_report_by(void (*report)(const char *file, int line, const char *text));

/* Stubs that are made between these, outside the tests, last until the second. */
void vf_detail_gtest_begin_suite(void);
void vf_detail_gtest_end_suite(void);

/* Call this just before GoogleTest constructs a test. */
void vf_detail_gtest_expect_test_object(void);

/* These go round a death test. The second makes what happened in its child count in the test. */
void vf_detail_gtest_expect_death(void);
void vf_detail_gtest_settle_death(void);

/* For a death test's child that has run the program anew, and so shares no memory with its parent.
 * At the test's first failure, it calls the function and exits. Using a mock or a fake in the
 * statement is a failure. */
void vf_detail_gtest_fail_death_by(void (*tell_parent)(void));

VF_DETAIL_END_C

#endif
