/* vf_stub_context, after jumps that vfake does not see. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <setjmp.h>
#include <string.h>

#include "support/machine.h"

VF_SUITE("unit.mock.contexts");

#if defined(__GLIBC__) && VF_READS_CODE
VF_MOCK_STATIC(int, outer);
VF_MOCK_STATIC(int, inner);

static jmp_buf back;

static int jump_back(void) { longjmp(back, 1); }

__attribute__((noinline)) static int context_from_deep_down(void) {
    volatile char room[4096];
    room[0] = 0;
    return *(const int *)vf_stub_context() + room[0];
}

static int survive_inner(void) {
    if (!setjmp(back)) inner();
    return *(const int *)vf_stub_context() + context_from_deep_down();
}

VF_TEST(a_longjmp_out_of_an_inner_does_brings_the_outer_context_back) {
    VF_STUB(outer_mock, .does = survive_inner, .context = VF_NEW(int, 7));
    VF_STUB(inner_mock, .does = jump_back, .context = VF_NEW(int, 9));
    for (int i = 0; i < 100; i++) VF_ASSERT_EQ(outer(), 14);
}

#include <ucontext.h>

static ucontext_t scheduler, task;

static int yield(void) {
    swapcontext(&task, &scheduler);
    VF_ASSERT_EQ(context_from_deep_down(), 9);
    return 0;
}

static void run_task(void) {
    for (int i = 0; i < 10; i++) inner();
}

static int resume_task(void) {
    swapcontext(&scheduler, &task);
    return context_from_deep_down();
}

VF_TEST(each_coroutine_has_its_own_context) {
    if (strstr(TEST_CFLAGS, "-fsanitize")) vf_skip("sanitizers must be told of a switch of stacks");
    static char stack[1 << 18];
    VF_STUB(outer_mock, .does = resume_task, .context = VF_NEW(int, 7));
    VF_STUB(inner_mock, .does = yield, .context = VF_NEW(int, 9));
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&task, run_task, 0);
    for (int i = 0; i < 3; i++) VF_ASSERT_EQ(outer(), 7);
}
#endif
