/* cmocka_suite.c, translated by the tables in docs/switching.md. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include "modem.h"

VF_MOCK_FUNCTION(void, uart_put, (char, c));
VF_MOCK_FUNCTION(void, led, (bool, on));
VF_MOCK_FUNCTION(void, power, (bool, on));
VF_MOCK_FUNCTION(void, log_line, (const char *, text, VF_STRING));
VF_MOCK_FUNCTION(int, port_open, (const char *, name, VF_STRING));
VF_MOCK_FUNCTION(bool, port_ready, (int, port));
VF_MOCK_FUNCTION(int, port_write, (int, port), (const void *, data, VF_BYTES(size)),
                 (size_t, size));
VF_MOCK_FUNCTION(void, port_close, (int, port));
VF_MOCK_FUNCTION(int, adc_read, (int, channel), (int *, level));

static void expect_power(bool on) { VF_EXPECT(power_mock, .when.on = VF_EQ(on)); }

static void expect_opening(int port) {
    expect_power(true);
    VF_EXPECT(port_open_mock, .when.name = VF_EQ("modem"), .returns = port);
}

static void expect_closing(int port) {
    VF_EXPECT(port_close_mock, .when.port = VF_EQ(port));
    expect_power(false);
}

VF_TEST(says_hello) {
    VF_STUB(uart_put_mock, .times = 5);
    VF_STUB(led_mock, .times = 2);
    modem_say("hello");
    for (int i = 0; i < 5; i++) VF_ASSERT_EQ(VF_CALL(uart_put_mock, i).c, "hello"[i]);
    VF_ASSERT_EQ(VF_CALL(led_mock, 0).on, true);
    VF_ASSERT_EQ(VF_CALL(led_mock, 1).on, false);
    VF_ASSERT_NO_OTHER_CALLS();
}

VF_TEST(sends) {
    expect_opening(7);
    VF_STUB(port_ready_mock, .returns = true);
    VF_EXPECT(port_write_mock, .when.port = VF_EQ(7), .when.data = VF_BYTES_EQ("ping", 4),
              .when.size = VF_EQ(4), .returns = 4);
    expect_closing(7);
    VF_ASSERT_EQ(modem_send("ping", 4), 4);
    VF_ASSERT_GE(VF_CALL_COUNT(port_ready_mock), 1);
}

VF_TEST(gives_up) {
    expect_opening(7);
    VF_STUB(port_ready_mock, .times = 3, .returns = false);
    expect_closing(7);
    VF_ASSERT_EQ(modem_send("ping", 4), -1);
}

VF_TEST(cannot_open) {
    expect_opening(-1);
    VF_EXPECT(log_line_mock, .when.text = VF_EQ("cannot open"));
    expect_power(false);
    VF_ASSERT_EQ(modem_send("ping", 4), -1);
}

VF_TEST(sends_nothing) {
    VF_ASSERT_EQ(modem_send("", 0), 0);
    VF_ASSERT_NO_OTHER_CALLS();
}

VF_TEST(measures) {
    VF_STUB(adc_read_mock, .times = 1, VF_SETS(level, 90), .returns = 0);
    VF_STUB(adc_read_mock, .times = 1, VF_SETS(level, 20), .returns = 0);
    VF_ASSERT_EQ(modem_signal(), 70);
    VF_ASSERT_EQ(VF_CALL(adc_read_mock, 0).channel, 4);
    VF_ASSERT_EQ(VF_CALL(adc_read_mock, 1).channel, 5);
    VF_ASSERT_NO_OTHER_CALLS();
}
