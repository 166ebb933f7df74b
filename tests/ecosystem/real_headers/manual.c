/* The examples in docs/mocks-from-headers.md. */
#include "support/snippet.h"
#include "unit/mockgen/tool.h"

VF_SUITE("ecosystem.real_headers.manual");

static const char *example(const char *part) {
    return snippet_with("docs/mocks-from-headers.md", part);
}

static void assert_passes(const char *test, const char *mocks) {
    const char *folder = scratch_folder();
    const shell_result result =
        shell(USER_CC " -O0 -I%s/mocks %s %s/mocks/%s " USER_LIBS " -o %s/test && %s/test", folder,
              scratch_file("test.c", test), folder, mocks, folder, folder);
    VF_ASSERT_CONTAINS(result.output, "1 passed, 0 failed", "%s", result.output);
}

VF_TEST(the_first_example_works, .timeout = 120) {
    scratch_file("hal.h", example("typedef enum { HAL_OK"));
    VF_ASSERT_EQ(in_scratch("PATH=${mock%%/*}:$PATH; %s", example("-DSTM32F4")).output, "");
    VF_ASSERT_CONTAINS(in_scratch("cat mocks/mock_hal.h").output, example("VF_ENUM("));
    assert_passes(example("a_busy_port_is_logged"), "mock_hal.c");
}

VF_TEST(googletest_can_use_the_mocks, .timeout = 300) {
    mocks_of("typedef struct { int x, y; } point;\ntypedef struct { int (*read)(int reg); } bus;\n"
             "int plot(const point *at, const char *label);",
             "");
    const char *test = scratch_file(
        "test.cc", "#include \"out/mock_hal.h\"\n#include <vfake/gtest.h>\n"
                   "TEST(hal, passes) {\n"
                   "    VF_STUB(bus_read_mock, .does = [](int reg) { return reg + 1; });\n"
                   "    EXPECT_EQ(bus_mocks.read(2), 3);\n"
                   "}\n"
                   "TEST(hal, fails) {\n"
                   "    const point at = {3, 4};\n"
                   "    plot(&at, \"here\");\n"
                   "}\n");
    const char *folder = scratch_folder();
    const shell_result result = shell(
        USER_CC " -c %s/out/mock_hal.c -o %s/mocks.o && g++ -std=c++17 -Iinclude %s %s/mocks.o "
                "-lgtest_main -lgtest " USER_LIBS " -o %s/test && %s/test",
        folder, folder, test, folder, folder, folder);
    VF_ASSERT_CONTAINS(result.output, "[       OK ] hal.passes", "%s", result.output);
    VF_ASSERT_CONTAINS(result.output, "[  FAILED  ] hal.fails");
    VF_ASSERT_CONTAINS(result.output, "{.x = 3, .y = 4}, label = \"here\"");
}

VF_TEST(the_table_works, .timeout = 120) {
    VF_ASSERT_EQ(in_scratch("\"$mock\" --out mocks --only sqlite3_io_methods sqlite3.h").status, 0);
    assert_passes(example("a_sync_can_fail"), "mock_sqlite3.c");
}

VF_TEST(the_marks_are_read) {
    scratch_file("marks", example("*.label"));
    const char *mocks = mocks_of("void spi_transfer(void *tx, int words, char *label);\n"
                                 "void set_key(const char *key);",
                                 "--marks marks");
    VF_ASSERT_CONTAINS(mocks, "(void *, tx, VF_BYTES(words * 2))");
    VF_ASSERT_CONTAINS(mocks, "(const char *, key)");
}
