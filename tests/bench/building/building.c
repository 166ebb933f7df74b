/* The loop of edit, build and run: compiling a typical test file, linking it against the installed
 * libraries, including generated mocks, and the flash that tests take. */
#include <stdio.h>
#include <stdlib.h>

#include <vfake/check/scope.h>
#include <vfake/check/text.h>

#include "bench/support/bench.h"
#include "support/shell.h"

#define FOLDER BUILD_DIR "/tests/bench/building/"
#define INSTALLED FOLDER "installed/"
#define SMALL_FIRMWARE_FLAGS \
    "-mcpu=cortex-m0 -Os -ffunction-sections -fdata-sections --specs=nano.specs"

enum { MOCKS = 10, TESTS = 30, ROUNDS = 15 };

/* The mocks take one, two or three of these parameters in turn. */
static const struct {
    const char *ours, *theirs, *their_check, *argument, *our_matcher, *their_matcher;
} parameters[] = {
    {"(int, pin)", "int pin", "check_expected(pin);", "4", ".when.pin = VF_EQ(4)",
     "expect_value(f%d, pin, 4);"},
    {"(const char *, name, VF_STRING)", "const char *name", "check_expected(name);", "\"led\"",
     ".when.name = VF_EQ(\"led\")", "expect_string(f%d, name, \"led\");"},
    {"(size_t, size)", "size_t size", "check_expected(size);", "8", NULL, "expect_any(f%d, size);"},
};

static int parameter_count(int mock) { return 1 + mock % 3; }

/* Appends a copy of `pattern` with its one %d replaced. */
static void add_numbered(vf_text *text, const char *pattern, int number) {
    for (const char *at = pattern; *at; at++) {
        if (*at == '%')
            vf_text_printf(text, "%d", number), at++;
        else
            vf_text_add_bytes(text, at, 1);
    }
}

static void add_call(vf_text *text, int mock) {
    vf_text_printf(text, "f%d(", mock);
    for (int p = 0; p < parameter_count(mock); p++)
        vf_text_printf(text, "%s%s", p ? ", " : "", parameters[p].argument);
    vf_text_add(text, ")");
}

/* Each test has two stubs and three assertions. */
static void add_test_body(vf_text *text, int test, void (*add_stub)(vf_text *, int mock, int value),
                          const char *assertion) {
    const int mocks[] = {test % MOCKS, (test + 4) % MOCKS};
    for (int i = 0; i < 2; i++) add_stub(text, mocks[i], test + i);
    for (int i = 0; i < 2; i++) {
        vf_text_printf(text, "    %s(", assertion);
        add_call(text, mocks[i]);
        vf_text_printf(text, ", %d);\n", test + i);
    }
    vf_text_printf(text, "    %s(abs(-%d), %d);\n}\n", assertion, test, test);
}

static void add_our_stub(vf_text *text, int mock, int value) {
    vf_text_printf(text, "    VF_EXPECT(f%d_mock, ", mock);
    for (int p = 0; p < parameter_count(mock); p++)
        if (parameters[p].our_matcher) vf_text_printf(text, "%s, ", parameters[p].our_matcher);
    vf_text_printf(text, ".returns = %d);\n", value);
}

static void add_their_stub(vf_text *text, int mock, int value) {
    for (int p = 0; p < parameter_count(mock); p++)
        add_numbered(text, parameters[p].their_matcher, mock);
    vf_text_printf(text, "will_return(f%d, %d);\n", mock, value);
}

static const char *write_file(const char *name, vf_text *text) {
    const char *path = vf_format(FOLDER "%s", name);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text->items, file) < 0 || fclose(file) != 0) abort();
    vf_text_free(text);
    return path;
}

static const char *our_typical_file(void) {
    vf_text text = {0};
    vf_text_add(&text, "#include <stdlib.h>\n#include <vfake/mock.h>\n#include <vfake/test.h>\n");
    for (int mock = 0; mock < MOCKS; mock++) {
        vf_text_printf(&text, "VF_MOCK_FUNCTION(int, f%d", mock);
        for (int p = 0; p < parameter_count(mock); p++)
            vf_text_printf(&text, ", %s", parameters[p].ours);
        vf_text_add(&text, ");\n");
    }
    for (int test = 0; test < TESTS; test++) {
        vf_text_printf(&text, "VF_TEST(t%d) {\n", test);
        add_test_body(&text, test, add_our_stub, "VF_ASSERT_EQ");
    }
    return write_file("vfake.c", &text);
}

static const char *their_typical_file(void) {
    vf_text text = {0};
    vf_text_add(&text, "#include <setjmp.h>\n#include <stdarg.h>\n#include <stdint.h>\n"
                       "#include <stdlib.h>\n#include <cmocka.h>\n");
    for (int mock = 0; mock < MOCKS; mock++) {
        vf_text_printf(&text, "int f%d(", mock);
        for (int p = 0; p < parameter_count(mock); p++)
            vf_text_printf(&text, "%s%s", p ? ", " : "", parameters[p].theirs);
        vf_text_add(&text, ") {");
        for (int p = 0; p < parameter_count(mock); p++)
            vf_text_add(&text, parameters[p].their_check);
        vf_text_add(&text, "return mock_type(int); }\n");
    }
    for (int test = 0; test < TESTS; test++) {
        vf_text_printf(&text, "static void t%d(void **state) {\n", test);
        add_test_body(&text, test, add_their_stub, "assert_int_equal");
    }
    vf_text_add(&text, "int main(void) { const struct CMUnitTest all[] = {");
    for (int test = 0; test < TESTS; test++) vf_text_printf(&text, "cmocka_unit_test(t%d),", test);
    vf_text_add(&text, "};\nreturn cmocka_run_group_tests(all, NULL, NULL); }\n");
    return write_file("cmocka.c", &text);
}

static double compile(const char *compiler, const char *source) {
    return bench_command(ROUNDS, "exec %s -std=c11 -O0 -I" INSTALLED "include -c %s -o %s.o",
                         compiler, source, source);
}

static double link_and_run(const char *source, const char *libraries) {
    const double time =
        bench_command(ROUNDS, "exec gcc %s.o %s -o %s.run", source, libraries, source);
    bench_command(1, "%s.run", source);
    return time;
}

static void compare_typical_files(void) {
    const char *ours = our_typical_file(), *theirs = their_typical_file();
    bench_within("Compiling 30 tests with 10 mocks and 60 stubs, clang", "cmocka",
                 (bench_pair){compile("clang", ours), compile("clang", theirs)}, BENCH_NANOSECONDS,
                 1.7);
    bench_within("Compiling 30 tests with 10 mocks and 60 stubs, gcc", "cmocka",
                 (bench_pair){compile("gcc", ours), compile("gcc", theirs)}, BENCH_NANOSECONDS,
                 1.5);
    const char *libraries = shell("PKG_CONFIG_PATH=" INSTALLED "lib/pkgconfig "
                                  "pkg-config --libs vfake-test | tr -d '\\n'")
                                .output;
    bench_within("Linking them against the installed libraries", "cmocka",
                 (bench_pair){link_and_run(ours, libraries), link_and_run(theirs, "-lcmocka")},
                 BENCH_NANOSECONDS, 2);
}

static const char *file_of(const char *name, const char *contents) {
    vf_text text = {0};
    vf_text_add(&text, contents);
    return write_file(name, &text);
}

static void compare_includes(void) {
    bench_command(1, INSTALLED "bin/vfake-mock --out " FOLDER " sqlite3.h");
    const char *mocks = file_of("with_mocks.c", "#include \"mock_sqlite3.h\"\n");
    const char *bare = file_of("without.c", "#include <sqlite3.h>\n#include <vfake/mock.h>\n");
    bench_within("Including the mocks of sqlite3.h", "sqlite3.h and `<vfake/mock.h>`",
                 (bench_pair){compile("gcc", mocks), compile("gcc", bare)}, BENCH_NANOSECONDS, 3.5);
}

/* The flash that a program takes on Cortex-M0, if each of its tests has one expectation. */
static double flash_for(int tests) {
    vf_text text = {0};
    vf_text_add(&text, "#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                       "VF_MOCK_FUNCTION(void, gpio_set, (int, pin));\n");
    for (int test = 0; test < tests; test++)
        vf_text_printf(&text,
                       "VF_TEST(sets_pin_%d) {\n"
                       "    VF_EXPECT(gpio_set_mock, .when.pin = VF_EQ(%d));\n"
                       "    gpio_set(%d);\n}\n",
                       test, test, test);
    write_file("gpio_test.c", &text);
    bench_command(1, "cd " FOLDER " && arm-none-eabi-gcc " SMALL_FIRMWARE_FLAGS
                     " -Iinstalled/include gpio_test.c ../../../arm-small/libvfake-test.a "
                     "../../../arm-small/libvfake.a -lm --specs=rdimon.specs -Wl,--gc-sections");
    return strtod(
        shell("arm-none-eabi-size " FOLDER "a.out | awk 'NR == 2 { print $1 + $2 }'").output, NULL);
}

int main(void) {
    compare_typical_files();
    compare_includes();
    const double first = flash_for(1);
    bench_limit("Flash for one test with one expectation, with libc", first, BENCH_BYTES, 56e3);
    bench_limit("Flash for each further such test", (flash_for(21) - first) / 20, BENCH_BYTES, 300);
    return 0;
}
