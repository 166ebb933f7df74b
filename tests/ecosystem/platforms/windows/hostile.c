/* Built for Windows by ../windows.c. Each test but the last must fail alone, with its cause. */
#include <windows.h>

#include <vfake/clock.h>
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/mock.h>
#include <vfake/random.h>
#include <vfake/test.h>

#include <io.h>
#include <stdlib.h>

VF_SUITE("hostile");

VF_MOCK_FUNCTION(int, set_gain, (double, gain));
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
VF_MOCK_WRAP(void *, malloc, (size_t, size));

static int *volatile nowhere;
static volatile int depth_limit = -1;

VF_TEST(crashes) {
    VF_ASSERT(printf("unfinished line") > 0);
    *nowhere = 1;
}

VF_TEST(prints_past_a_capture) {
    const int copy = _dup(1);
    VF_ASSERT_PRINTS(stdout, "", _write(copy, "x", 1));
}

VF_TEST(aborts) { abort(); }

static int recurse(int depth, volatile char *outer) {
    volatile char frame[256] = {0};
    *outer = 1;
    return depth == depth_limit ? 0 : recurse(depth + 1, frame) + frame[0];
}

VF_TEST(overflows) { VF_ASSERT_EQ(recurse(0, &(char){0}), 0); }

VF_TEST(exits) { exit(0); }

VF_TEST(hangs, .timeout = 2) { Sleep(INFINITE); }

VF_TEST(shrinks, .runs = 100) { VF_ASSERT_LT(vf_any_int(0, 20), 7); }

VF_TEST_WITH((leaks, .sweep = true, .faults = "allocator"), (vf_allocator, memory)) {
    void *first = vf_allocator_allocate(memory, 1), *second = vf_allocator_allocate(memory, 2);
    if (first && !second) return;
    vf_allocator_free(memory, first);
    vf_allocator_free(memory, second);
    VF_ASSERT(true);
}

static DWORD WINAPI call_often(void *unused) {
    (void)unused;
    for (int i = 0; i < 5000; i++) set_gain(0.5);
    return 0;
}

VF_TEST(good) {
    static int runs;
    VF_ASSERT_EQ(++runs, 1, "each section has a process of its own");
    VF_IT("locks") {
        VF_STUB(set_gain_mock, .when.gain = VF_NEAR(0.5, 0.1), .returns = 0);
        HANDLE thread = CreateThread(NULL, 0, call_often, NULL, 0, NULL);
        call_often(NULL);
        WaitForSingleObject(thread, INFINITE);
        VF_ASSERT_EQ(VF_CALL_COUNT(set_gain_mock), 10000);
    }
    VF_IT("wraps") {
        VF_STUB(malloc_mock, .times = 1, .returns = NULL);
        void *volatile block = malloc(1);
        VF_ASSERT_EQ(block, NULL);
    }
    VF_IT("has a real clock and real randomness") {
        const vf_clock real = vf_system_clock();
        const int64_t start = vf_clock_monotonic(real);
        vf_clock_sleep(real, VF_MILLISECOND);
        VF_ASSERT_GE(vf_clock_monotonic(real) - start, VF_MILLISECOND);
        VF_ASSERT_GT(vf_clock_wall(real), 1700000000 * VF_SECOND);
        uint64_t bits = 0;
        VF_ASSERT_EQ(vf_random_bytes(vf_system_random(), &bits, sizeof bits), 0);
        VF_ASSERT_NE(bits, 0);
    }
    VF_IT("captures") {
        VF_ASSERT_PRINTS(stdout, "1\n", printf("%zu\n", sizeof(char)));
    }
}
