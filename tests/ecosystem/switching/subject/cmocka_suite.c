/* The original suite. The port's and the power's calls are ordered; the others have only their
 * own function's queue. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "modem.h"

void uart_put(char c) { check_expected(c); }

void led(bool on) { check_expected(on); }

void power(bool on) {
    function_called();
    check_expected(on);
}

void log_line(const char *text) {
    function_called();
    check_expected_ptr(text);
}

int port_open(const char *name) {
    function_called();
    check_expected_ptr(name);
    return mock_type(int);
}

bool port_ready(int port) {
    (void)port;
    return mock_type(bool);
}

int port_write(int port, const void *data, size_t size) {
    function_called();
    check_expected(port);
    check_expected_ptr(data);
    check_expected(size);
    return mock_type(int);
}

void port_close(int port) {
    function_called();
    check_expected(port);
}

int adc_read(int channel, int *level) {
    check_expected(channel);
    *level = mock_type(int);
    return mock_type(int);
}

static void expect_power(bool on) {
    expect_function_call(power);
    expect_value(power, on, on);
}

static void expect_opening(int port) {
    expect_power(true);
    expect_function_call(port_open);
    expect_string(port_open, name, "modem");
    will_return(port_open, port);
}

static void expect_closing(int port) {
    expect_function_call(port_close);
    expect_value(port_close, port, port);
    expect_power(false);
}

static void says_hello(void **state) {
    (void)state;
    for (const char *c = "hello"; *c; c++) expect_value(uart_put, c, *c);
    expect_value(led, on, true);
    expect_value(led, on, false);
    modem_say("hello");
}

static void sends(void **state) {
    (void)state;
    expect_opening(7);
    will_return_always(port_ready, true);
    expect_function_call(port_write);
    expect_value(port_write, port, 7);
    expect_memory(port_write, data, "ping", 4);
    expect_value(port_write, size, 4);
    will_return(port_write, 4);
    expect_closing(7);
    assert_int_equal(modem_send("ping", 4), 4);
}

static void gives_up(void **state) {
    (void)state;
    expect_opening(7);
    will_return_count(port_ready, false, 3);
    expect_closing(7);
    assert_int_equal(modem_send("ping", 4), -1);
}

static void cannot_open(void **state) {
    (void)state;
    expect_opening(-1);
    expect_function_call(log_line);
    expect_string(log_line, text, "cannot open");
    expect_power(false);
    assert_int_equal(modem_send("ping", 4), -1);
}

static void sends_nothing(void **state) {
    (void)state;
    assert_int_equal(modem_send("", 0), 0);
}

static void measures(void **state) {
    (void)state;
    expect_value(adc_read, channel, 4);
    will_return(adc_read, 90);
    will_return(adc_read, 0);
    expect_value(adc_read, channel, 5);
    will_return(adc_read, 20);
    will_return(adc_read, 0);
    assert_int_equal(modem_signal(), 70);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(says_hello),  cmocka_unit_test(sends),         cmocka_unit_test(gives_up),
        cmocka_unit_test(cannot_open), cmocka_unit_test(sends_nothing), cmocka_unit_test(measures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
