/* cmocka at its quickest: one expectation with a count serves all the calls. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "disk.h"

static int mocked_write(int unit, long offset, size_t size) {
    check_expected(unit);
    check_expected(offset);
    check_expected(size);
    return mock_type(int);
}

static void expect_and_call(int calls) {
    expect_value_count(mocked_write, unit, UNIT, calls);
    expect_value_count(mocked_write, offset, OFFSET, calls);
    expect_value_count(mocked_write, size, SIZE, calls);
    will_return_count(mocked_write, 1, calls);
    use_function(mocked_write, (size_t)calls);
}

void cmocka_calls(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) expect_and_call(CALLS_PER_MOCK);
}

void cmocka_lives(size_t count) {
    while (count--) expect_and_call(1);
}

int inside_cmocka(void (*test)(void **state)) {
    /* Its own report goes to a file, which must be new, and not into the table. */
    remove(BUILD_DIR "/bench_cmocka.xml");
    setenv("CMOCKA_MESSAGE_OUTPUT", "xml", 1);
    setenv("CMOCKA_XML_FILE", BUILD_DIR "/bench_cmocka.xml", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(test)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
