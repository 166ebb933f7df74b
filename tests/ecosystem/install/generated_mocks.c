/* Running vfake-mock from make, CMake and Meson. */
#include <vfake/test.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.mocks");

#define TOOLS COMPILER "export PATH=~/.local/bin:$PATH PKG_CONFIG_PATH=~/.local/lib/pkgconfig\n"
#define TEST_OF(function)                                                            \
    "#include <vfake/test.h>\n#include \"mock_hal.h\"\n"                             \
    "VF_TEST(it) { VF_STUB(" function "_mock, .returns = 7); VF_ASSERT_EQ(" function \
    "(1), 7); }\n"

VF_BEFORE_EACH {
    install();
    scratch_file("hal.h", "#include \"board.h\"\nint hal_read(int pin);\n"
                          "#ifdef HAS_ADC\nint hal_sample(int channel);\n#endif\n");
    scratch_file("board.h", "\n");
    scratch_file("hal_test.c", TEST_OF("hal_read"));
}

static const struct {
    const char *name, *file, *heading, *snippet, *set_up, *build;
} recipes[] = {
#define CMAKE_HEADING "cmake_minimum_required(VERSION 3.17)\nproject(a C)\nfind_package(vfake)\n"
    {"make", "Makefile", "", "mocks/mock_%.c", "ln -s . build", "make"},
    {"cmake with make", "CMakeLists.txt", CMAKE_HEADING, "vfake_add_mocks(", "cmake -B build",
     "cmake --build build"},
    {"cmake with ninja", "CMakeLists.txt", CMAKE_HEADING, "vfake_add_mocks(",
     "cmake -B build -G Ninja", "cmake --build build"},
    {"meson", "meson.build", "project('a', 'c')\n", "custom_target(", "meson setup build",
     "ninja -C build"},
};

VF_TEST_EACH((follow_an_included_header, .timeout = 300), recipes) {
    scratch_file(row->file, vf_format("%s%s", row->heading, snippet_with(PAGE, row->snippet)));
    const char *build_and_run = vf_format(TOOLS "%s; build/hal_test", row->build);
    succeeds(vf_format(TOOLS "%s", row->set_up));
    VF_ASSERT_CONTAINS(succeeds(build_and_run), "1 passed");

    scratch_file("board.h", "#define HAS_ADC\n");
    scratch_file("hal_test.c", TEST_OF("hal_sample"));
    VF_ASSERT_CONTAINS(succeeds(build_and_run), "1 passed");

    VF_ASSERT_EQ(succeeds(vf_format(TOOLS "touch built; %s >log; find build/hal_test -newer built",
                                    row->build)),
                 "");

    scratch_file("board.h", "int int int (;\n");
    VF_ASSERT_CONTAINS(fails(build_and_run), "board.h:1:");
}

VF_TEST(cmake_passes_on_the_flags_of_the_target, .timeout = 300) {
    scratch_file("board.h", "#if defined FROM_LIBRARY && defined FOR_C && defined NDEBUG && \\\n"
                            "    defined FROM_FLAGS && defined __STRICT_ANSI__\n"
                            "#define HAS_ADC\n#endif\n");
    scratch_file("hal_test.c", TEST_OF("hal_sample"));
    succeeds("mkdir 'the headers'; mv hal.h board.h 'the headers'");
    write_cmake_project(
        "C CXX",
        "find_package(vfake REQUIRED)\n"
        "string(APPEND CMAKE_C_FLAGS \" -DFROM_FLAGS\")\n"
        "add_library(hal INTERFACE)\n"
        "target_include_directories(hal INTERFACE \"the headers\")\n"
        "target_compile_definitions(hal INTERFACE \"FROM_LIBRARY=\\\"a b\\\"\")\n"
        "add_executable(hal_test hal_test.c)\n"
        "vfake_add_mocks(hal_test hal.h)\n"
        "target_link_libraries(hal_test vfake::test hal)\n"
        "target_compile_options(hal_test PRIVATE \"$<$<COMPILE_LANGUAGE:C>:SHELL:-D FOR_C>\")\n"
        "set_target_properties(hal_test PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)");
    VF_ASSERT_CONTAINS(succeeds(CONFIGURE " -G 'Ninja Multi-Config'\n"
                                          "cmake --build 'the build' --config Release\n"
                                          "'the build'/Release/hal_test"),
                       "1 passed");
}

VF_TEST(cmake_passes_on_options_and_links_wraps, .timeout = 300) {
    scratch_file("hal.h", "int hal_read(int pin);\nint hal_log(const char *line, int level);\n");
    scratch_file("hal.c", "#include \"hal.h\"\nint hal_read(int pin) { return -pin; }\n");
    scratch_file("marks", "hal_log.line=VF_BYTES(level)\n");
    scratch_file("hal_test.c",
                 TEST_OF("hal_read") "VF_TEST(real) { VF_ASSERT_EQ(hal_read(2), -2); }\n");
    write_cmake_project("C", "find_package(vfake REQUIRED)\n"
                             "add_executable(hal_test hal_test.c hal.c)\n"
                             "target_link_libraries(hal_test vfake::test)\n"
                             "vfake_add_mocks(hal_test hal.h OPTIONS --wrap *_read --marks marks)");
    VF_ASSERT_CONTAINS(succeeds(CONFIGURE "; cd 'the build'; make; ./hal_test"), "2 passed");
    VF_ASSERT_CONTAINS(succeeds("cat 'the build'/*.mocks/mock_hal.[ch]"), "VF_BYTES(level)");
}

static const struct {
    const char *name, *languages, *lines, *message;
} misuses[] = {
    {"no header", "C", "vfake_add_mocks(it)", "name at least one header"},
    {"no C", "CXX", "vfake_add_mocks(it hal.h)", "add C to the project's"},
    {"another folder", "C",
     "file(WRITE below/CMakeLists.txt \"vfake_add_mocks(it hal.h)\")\nadd_subdirectory(below)",
     "call it in the folder that makes it"},
    {"no tool for the host", "C", "set(CMAKE_CROSSCOMPILING TRUE)\nvfake_add_mocks(it hal.h)",
     "VFAKE_MOCK_TOOL"},
};

VF_TEST_EACH((cmake_refuses, .timeout = 300), misuses) {
    write_cmake_project(row->languages, vf_format("find_package(vfake REQUIRED)\n"
                                                  "add_executable(it hal_test.c)\n%s",
                                                  row->lines));
    VF_ASSERT_CONTAINS(fails(CONFIGURE), row->message);
}
