/* What the examples don't reach on bare metal. Three tests fail on purpose. */
#include <vfake/bare.h>
#include <vfake/data.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#define UART_METHODS (int, send, (const char *, line, VF_STRING), (uint64_t, deadline))
VF_RESOURCE(uart, UART_METHODS);
VF_MOCK(uart, UART_METHODS);
VF_MOCK_FUNCTION(int, gpio_read, (int, pin));

VF_TEST_WITH(mocks, (uart_mock *, mock), (uart, port)) {
    VF_STUB(gpio_read_mock, .when.pin = VF_GT(3), .returns = 1);
    VF_STUB(mock->send, .when.line = VF_CONTAINS("AT"), .times = 1, .returns = 2);
    VF_ASSERT_EQ(gpio_read(4), 1);
    VF_ASSERT_EQ(uart_send(port, "AT", UINT64_MAX), 2);
    VF_ASSERT_EQ(VF_CALL(mock->send, 0).deadline, UINT64_MAX);
    VF_ASSERT_IN_ORDER(VF_CALLS(gpio_read_mock), VF_CALLS(mock->send));
}

VF_TEST(prints_values) {
    VF_ASSERT_ARRAY_EQ(VF_ITEMS(float, 1, 0.1F), VF_ITEMS(uint64_t, 1, UINT64_MAX));
}

VF_TEST(shrinks, .runs = 100) { VF_ASSERT_LT(vf_any_int(0, 1000000), 4321); }

VF_TEST(formats_sizes) {
    VF_ASSERT_EQ(vf_format("%%z %3zu %td %jd", sizeof(char), (ptrdiff_t)-2, INTMAX_MIN),
                 "%z   1 -2 -9223372036854775808");
}

VF_TEST(waits) { VF_ASSERT_EVENTUALLY(true, .min_time = 0.02); }

static int lock_depth, lock_count;

void vf_rtos_lock(void) { lock_depth++, lock_count++; }

void vf_rtos_unlock(void) { lock_depth--; }

VF_TEST(takes_the_rtos_locks) {
    VF_STUB(gpio_read_mock, .returns = 0);
    const int before = lock_count;
    gpio_read(1);
    VF_ASSERT_GT(lock_count, before);
    VF_ASSERT_EQ(lock_depth, 0);
}

VF_TEST(sweeps, .sweep = true) {
    VF_STUB(gpio_read_mock, .returns = 0);
    VF_STUB(gpio_read_mock, .fault = true, .returns = -1);
    VF_ASSERT_EQ(gpio_read(1) < 0, vf_faulted());
}

VF_TEST(trap) {
    VF_ASSERT(true);
    __builtin_trap();
}
