/* cmocka at its quickest: one expectation with a count serves all the calls. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "disk.h"

#define MOCKED_WRITE(name)                                \
    static int name(int unit, long offset, size_t size) { \
        check_expected(unit);                             \
        check_expected(offset);                           \
        check_expected(size);                             \
        return mock_type(int);                            \
    }                                                     \
    static void expect_##name(int calls) {                \
        expect_value_count(name, unit, UNIT, calls);      \
        expect_value_count(name, offset, OFFSET, calls);  \
        expect_value_count(name, size, SIZE, calls);      \
        will_return_count(name, 1, calls);                \
    }

MOCKED_WRITE(first_write)
MOCKED_WRITE(second_write)
MOCKED_WRITE(third_write)

static int mocked_open(const char *path) {
    check_expected_ptr(path);
    return mock_type(int);
}

static int mocked_send(const void *data, size_t size) {
    (void)size;
    check_expected_ptr(data);
    return mock_type(int);
}

void cmocka_calls(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        expect_first_write(CALLS_PER_MOCK);
        use_function(first_write, CALLS_PER_MOCK);
    }
}

void cmocka_calls_by_turns(size_t count) {
    for (size_t done = 0; done < count; done += 3 * (size_t)CALLS_PER_MOCK) {
        expect_first_write(CALLS_PER_MOCK);
        expect_second_write(CALLS_PER_MOCK);
        expect_third_write(CALLS_PER_MOCK);
        use_functions_by_turns((write_function *[]){first_write, second_write, third_write},
                               CALLS_PER_MOCK);
    }
}

void cmocka_texts(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        expect_string_count(mocked_open, path, PATH, CALLS_PER_MOCK);
        will_return_count(mocked_open, 1, CALLS_PER_MOCK);
        use_open_function(mocked_open, CALLS_PER_MOCK);
    }
}

void cmocka_packets(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        expect_memory_count(mocked_send, data, packet, sizeof packet, CALLS_PER_MOCK);
        will_return_count(mocked_send, 1, CALLS_PER_MOCK);
        use_send_function(mocked_send, CALLS_PER_MOCK);
    }
}

void cmocka_lives(size_t count) {
    while (count--) {
        expect_first_write(1);
        use_function(first_write, 1);
    }
}

int inside_cmocka(void (*test)(void **state)) {
    /* Its own report goes to a file, which must be new, and not into the table. */
    remove(BUILD_DIR "/bench_cmocka.xml");
    setenv("CMOCKA_MESSAGE_OUTPUT", "xml", 1);
    setenv("CMOCKA_XML_FILE", BUILD_DIR "/bench_cmocka.xml", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(test)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
