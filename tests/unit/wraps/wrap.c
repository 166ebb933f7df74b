/* Mocks of the very functions that vfake calls. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scope/scope.h"
#include "support/failure.h"

VF_SUITE("unit.wraps");

VF_MOCK_WRAP(void *, malloc, (size_t, size));
VF_MOCK_WRAP(void *, calloc, (size_t, count), (size_t, size));
VF_MOCK_WRAP(void *, realloc, (void *, block), (size_t, size));
VF_MOCK_WRAP(void, free, (void *, block));
VF_MOCK_WRAP(ssize_t, write, (int, fd), (const void *, data, VF_BYTES(size)), (size_t, size));
VF_MOCK_WRAP(int, memcmp, (const void *, a), (const void *, b, VF_BYTES(size)), (size_t, size));
VF_MOCK_WRAP(size_t, strlen, (const char *, text, VF_STRING));
VF_MOCK_WRAP(int, pthread_mutex_lock, (pthread_mutex_t *, mutex));
VF_MOCK_PRINTF(void, note);

VF_TEST(unstubbed_calls_reach_the_real_function) {
    char *block = malloc(6);
    memcpy(block, "hello", 6);
    const size_t length = strlen(block);
    const int order = memcmp(block, "help", 4);
    const void *const address = block;
    VF_ASSERT_EQ(VF_RETURNED(malloc_mock, 0), address);
    free(block);
    VF_ASSERT_LT(order, 0);
    VF_ASSERT_EQ(length, 5);
    VF_ASSERT_CALLED(malloc_mock, 1, .size = VF_EQ(6));
    VF_ASSERT_CALLED(strlen_mock, 1, .text = VF_EQ("hello"));
    VF_ASSERT_IN_ORDER(VF_CALLS(malloc_mock), VF_CALLS(memcmp_mock, .b = VF_CONTAINS("help")),
                       VF_CALLS(free_mock));
    VF_ASSERT_EQ(free_mock.count, 1);
}

static void *do_nothing(void *unused) { return unused; }

static void start_a_second_thread(void) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, do_nothing, NULL), 0);
    pthread_join(thread, NULL);
}

VF_TEST(vfake_works_while_all_of_them_fail) {
    start_a_second_thread();
    VF_STUB(malloc_mock, .sets_errno = ENOMEM);
    VF_STUB(calloc_mock);
    VF_STUB(realloc_mock);
    VF_STUB(free_mock);
    VF_STUB(memcmp_mock);
    VF_STUB(strlen_mock);
    VF_STUB(pthread_mutex_lock_mock, .returns = EINVAL);
    VF_STUB(write_mock, .returns = -1, .sets_errno = EIO);
    for (int i = 0; i < 1000; i++) {
        note("line %d", i);
        VF_ASSERT_EQ(write(1, vf_format("%d", i), 1), -1);
    }
    VF_ASSERT_CALLED(note_mock, 1, .text = VF_EQ("line 999"));
    VF_ASSERT_CALLED(write_mock, 111, .data = VF_EQ("9"));
    VF_ASSERT_EQ(malloc_mock.count + calloc_mock.count + realloc_mock.count + free_mock.count, 0);
    VF_ASSERT_EQ(strlen_mock.count + memcmp_mock.count + pthread_mutex_lock_mock.count, 0);

    void *block = malloc(1);
    const bool refused = !block && errno == ENOMEM;
    free(block);
    VF_ASSERT(refused);
}

static void *allocate_zeroed(size_t size) { return calloc(1, size); }

VF_TEST(calls_from_does_are_the_users_own) {
    VF_STUB(malloc_mock, .does = allocate_zeroed);
    free(malloc(8));
    VF_ASSERT_CALLED(calloc_mock, 1, .size = VF_EQ(8));
}

VF_TEST(a_sweep_fails_each_allocation, .sweep = true, .faults = "malloc") {
    VF_STUB(malloc_mock, .fault = true);
    void *first = malloc(1), *second = malloc(2);
    const bool failed = !first || !second;
    free(first);
    free(second);
    VF_ASSERT_EQ(failed, vf_faulted());
}

static void expect_a_write(void) { VF_ASSERT_CALLED(write_mock, 1); }

VF_TEST(a_call_that_never_came_gets_a_hint) {
    VF_ASSERT_CONTAINS(failure_of(expect_a_write), "try -fno-builtin");
}

VF_TEST(outside_a_test_a_check_is_refused) {
    VF_ASSERT_DIES(SIGABRT, "call vf_test_begin first",
                   (vf_scope_end(), VF_CALL_COUNT(write_mock)));
}

static void writes_out_of_turn(void) {
    VF_ASSERT_PRINTS(stdout, "", VF_ASSERT_EQ(write(1, "b", 1), 0));
}

VF_TEST(a_strict_test_never_reaches_the_real_function) {
    VF_EXPECT(write_mock, .when.data = VF_EQ("a"), .forwards = true);
    const char *report = failure_of(writes_out_of_turn);
    VF_ASSERT_CONTAINS(report, "was not expected");
    VF_ASSERT_LACKS(report, "VF_ASSERT_");
    VF_ASSERT_PRINTS(stdout, "a", VF_ASSERT_EQ(write(1, "a", 1), 1));
}
