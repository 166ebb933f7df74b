#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

#include "board.h"

VF_SUITE("unit.mock.functions");

VF_MOCK_FUNCTION(long, uptime);
VF_MOCK_FUNCTION(void, reboot);
VF_MOCK_FUNCTION(int, compare, (const void *, self), (const void *, other));
VF_MOCK_PRINTF(int, say);
VF_MOCK_FUNCTION(int, sixteen, (int, a), (int, b), (int, c), (int, d), (int, e), (int, f), (int, g),
                 (int, h), (int, i), (int, j), (int, k), (int, l), (int, m), (int, n), (int, o),
                 (int *, p));

VF_TEST(a_declared_mock_is_shared) {
    VF_STUB(gpio_read_mock, .returns = 0);
    VF_STUB(gpio_read_mock, .when.pin = VF_GT(3), .returns = 1);
    VF_ASSERT_EQ(gpio_read(3), 0);
    VF_ASSERT_EQ(gpio_read(4), 1);
    VF_ASSERT_EQ(gpio_read_mock.calls[1].pin, 4);
}

VF_TEST(none_or_many_parameters) {
    int out = 0;
    VF_STUB(uptime_mock, .returns = 60);
    VF_STUB(sixteen_mock, .when.o = VF_EQ(15), VF_SETS(p, 16), .returns = 1);
    VF_ASSERT_EQ(uptime(), 60);
    reboot();
    VF_ASSERT_EQ(sixteen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, &out), 1);
    VF_ASSERT_EQ(out, 16);
    VF_ASSERT_IN_ORDER(VF_CALLS(uptime_mock), VF_CALLS(reboot_mock), VF_CALLS(sixteen_mock));
}

static int compare_ints(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

VF_TEST(a_callback_can_spy_on_a_function) {
    int numbers[] = {3, 1, 2};
    VF_SPY(compare_mock, compare_ints);
    qsort(numbers, 3, sizeof *numbers, compare);
    VF_ASSERT_ARRAY_EQ(numbers, 3, VF_ITEMS(int, 1, 2, 3));
    VF_ASSERT_GE(compare_mock.count, 2);
}

static int length_of_text(const char *format, const char *text) {
    (void)format;
    return (int)strlen(text);
}

VF_TEST(printf_style_calls_record_their_text) {
    log_line(2, "disk %s is %d%% full", "sda", 93);
    VF_ASSERT_EQ(VF_CALL(log_line_mock, 0).text, "disk sda is 93% full");
    VF_ASSERT_CALLED(log_line_mock, 1, .level = VF_EQ(2), .text = VF_CONTAINS("93%"),
                     .format = VF_CONTAINS("%s"));
    VF_STUB(say_mock, .does = length_of_text);
    VF_ASSERT_EQ(say("%100000d", 1), 100000);
    VF_ASSERT_EQ(say(""), 0);
}

VF_TEST(it_starts_afresh, .variants = "once,again") {
    VF_ASSERT_EQ(gpio_read_mock.count, 0);
    VF_LENIENT(gpio_read_mock);
    VF_ASSERT_EQ(gpio_read(4), 0);
    VF_STUB(gpio_read_mock, .returns = 1);
}

VF_TEST(a_null_format_is_recorded_as_it_is) {
    log_line(1, NULL);
    VF_ASSERT_CALLED(log_line_mock, 1, .format = VF_NULL, .text = VF_NULL);
}

VF_MOCK_FUNCTION(void, receive, (int, room), (char *, buffer), (const char *, key, VF_BYTES(room)));

VF_TEST(a_size_may_come_first_and_a_negative_one_is_none) {
    char buffer[] = "....";
    VF_STUB(receive_mock, VF_FILLS(buffer, room, "abcd", 4));
    receive(-1, buffer, "key");
    VF_ASSERT_EQ(buffer, "....");
    receive(2, buffer, "key");
    VF_ASSERT_EQ(buffer, "ab..");
    VF_ASSERT_IN_ORDER(VF_CALLS(receive_mock, .key = VF_BYTES_EQ(NULL, 0)),
                       VF_CALLS(receive_mock, .key = VF_EQ("ke")));
}
