/* Calls that don't return, variadic ones, and loops that are stuck. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>

#include "verdict.h"

VF_SUITE("unit.mock.leaves");

VF_MOCK_STATIC(void, delay, (int, ticks)); // NOLINT(*-signal-handler): that use is under test.
VF_MOCK_STATIC(int, ready);
VF_MOCK_STATIC(void, store, (const void *, data, VF_BYTES(size)), (size_t, size));

__attribute__((noreturn)) void fatal(int code);
VF_MOCK_NORETURN(fatal, (int, code));
VF_MOCK_NORETURN_PRINTF(die);
VF_MOCK_VARIADIC(int, command, (const char *, device), (int, id));

static void task(void) {
    for (;;) delay(10);
}

VF_TEST(a_stub_ends_a_task_loop) {
    VF_STUB(delay_mock, .after = 2, .leaves = true);
    VF_ASSERT_LEAVES(task(), "a note");
    VF_ASSERT_CALLED(delay_mock, 3);
}

static void count_in_context(int code) { *(int *)vf_stub_context() += code; }

VF_TEST(a_function_that_never_returns_leaves_after_its_stub) {
    int *total = VF_NEW(int);
    VF_ASSERT_LEAVES(fatal(1));
    VF_STUB(fatal_mock, .does = count_in_context, .context = total);
    VF_ASSERT_LEAVES({
        VF_ASSERT_LEAVES(fatal(2));
        die("%0300d", 3);
    });
    VF_ASSERT_EQ(*total, 2);
    VF_ASSERT_EQ(vf_stub_context(), NULL);
    VF_ASSERT_CALLED(fatal_mock, 2);
    VF_ASSERT_CALLED(die_mock, 1, .text = VF_CONTAINS("003"));
}

static void count_ticks(int count) { *(int *)vf_stub_context() += count; }

VF_TEST(a_stub_can_do_something_and_then_leave) {
    int *total = VF_NEW(int);
    VF_STUB(delay_mock, .does = count_ticks, .context = total, .leaves = true);
    VF_ASSERT_LEAVES(delay(4));
    VF_ASSERT_EQ(*total, 4);
}

VF_TEST(leaving_is_an_assertion) { VF_ASSERT_LEAVES(fatal(1)); }

static int add_the_rest(const char *device, int id, va_list rest) {
    const int first = va_arg(rest, int);
    return *device + id + first + (int)va_arg(rest, double);
}

VF_TEST(does_gets_the_variadic_arguments) {
    VF_STUB(command_mock, .when.id = VF_EQ(1), .does = add_the_rest);
    VF_ASSERT_EQ(command("", 1, 20, 300.0), 321);
}

static void leave_in_clean_up(void *unused) {
    (void)unused;
    fatal(1);
}

static char page[4096];

// clang-format off
FAILS(a_statement_that_returns, "the statement returned", VF_ASSERT_LEAVES(delay(1)))
FAILS(leaving_outside_the_assertion, "no VF_ASSERT_LEAVES on this thread", VF_STUB(delay_mock, .leaves = true); task())
FAILS(a_stub_that_leaves_is_named, ".leaves = true)", VF_STUB(delay_mock, .leaves = true); delay(1))
FAILS(never_returning_outside_the_assertion, "fatal was called, and it never returns", fatal(1))
FAILS(leaving_after_a_failure_in_the_statement, "fatal was called", vf_defer(leave_in_clean_up, NULL); VF_ASSERT_LEAVES(vf_fail("early")))
FAILS(a_variadic_call_prints_its_fixed_arguments, "id = 1, ...)", command(NULL, 1, 2))

PASSES(a_long_text_is_freed_though_its_call_never_returns, VF_ASSERT_LEAVES(die("%01000d", 1)); VF_ASSERT_LEAVES(die("%02000d", 2)))

FAILS(a_poll_after_the_failure, "ended at ready(): it has made 10000 calls since it failed", while (!ready()) continue)
FAILS(a_poll_that_fills_the_history, "limit of 100000 bytes\n    the calls before it:\n      ...\n",
      vf_limit_history(100000); VF_STUB(ready_mock); while (!ready()) delay(1))
FAILS(one_copy_past_the_limit, "limit of 100000 bytes", vf_limit_history(100000); store(page, 1 << 30))
PASSES(forgotten_calls_free_their_copies, vf_limit_history(100000);
       for (int i = 0; i < 1000; i++) { store(page, sizeof page); VF_FORGET_CALLS(store_mock); })
// clang-format on

static atomic_int ticks;

static void on_tick(int number) {
    delay(number);
    ticks++;
}

static void poll_under_a_timer(void) {
    struct sigaction before;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick}, &before);
    VF_STUB(ready_mock);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int i = 1; ticks < 200 && !vf_test_failed(); i++) {
        ready();
        if (i % 1000 == 0) VF_FORGET_CALLS(ready_mock);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    sigaction(SIGALRM, &before, NULL);
    if (!vf_test_failed()) VF_ASSERT_CALLED(delay_mock, ticks);
}

VF_TEST(a_signal_handlers_call_is_recorded_or_reported) {
    const vf_outcome *outcome = outcome_of(poll_under_a_timer);
    VF_ASSERT_CONTAINS(outcome->report,
                       outcome->failed ? "a signal handler called the mock of delay" : "");
}

/* ThreadSanitizer reports a handler that calls malloc, as it might to store one more teardown. */
VF_TEST(a_signal_between_calls_is_recorded, .variants = "0,2,3,4,8") {
    for (int left = *vf_variant() - '0'; left > 0; left--) vf_at_teardown(free, NULL);
    signal(SIGUSR1, on_tick);
    raise(SIGUSR1);
    VF_ASSERT_CALLED(delay_mock, 1, .ticks = VF_EQ(SIGUSR1));
}
