/* Verdicts as CTest shows them, from an installed tree that was moved to a path with a space. */
#include <vfake/test.h>
#include <vfake/version.h>

#include <string.h>

#include "user.h"

VF_SUITE("ecosystem.install.cmake.ctest");

VF_BEFORE_EACH { install(); }

/* What follows the name and the dots on CTest's line for that test. */
static const char *ctest_verdict(const char *output, const char *name) {
    const char *line = strstr(output, vf_format(": %s ..", name));
    if (!line) vf_fail("no result for \"%s\" in:\n%s", name, output);
    line += strlen(": ") + strlen(name);
    line += strspn(line, " .*");
    return vf_format("%.*s", (int)strcspn(line, " "), line);
}

VF_TEST(shows_each_verdict, .variants = "Unix Makefiles,Ninja Multi-Config", .timeout = 300) {
    write_cmake_project("C", "find_package(vfake " VF_VERSION " EXACT REQUIRED)\n"
                             "find_package(vfake REQUIRED)\n"
                             "add_executable(names names.c)\n"
                             "target_link_libraries(names vfake::test)\n"
                             "vfake_discover_tests(names)\n"
                             "add_executable(production production.c)\n"
                             "target_link_libraries(production vfake::vfake)");
    succeeds(vf_format(CONFIGURE " -G '%s'", vf_variant()));
    VF_ASSERT_CONTAINS(fails("cd 'the build'; ctest -C Debug"), "names.cannot_list_its_tests");

    succeeds("cmake --build 'the build'");
    const char *output = fails("cd 'the build'; ctest -C Debug --max-width 80");
    char *names = vf_format("%s", succeeds("find . -name names -type f -exec {} --list ';'"));
    for (const char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n"))
        VF_ASSERT_EQ(ctest_verdict(output, name),
                     strstr(name, "fail")   ? "Failed"
                     : strstr(name, "skip") ? "Skipped"
                                            : "Passed",
                     "for %s", name);
    VF_ASSERT_CONTAINS(output, "7 tests failed out of 20");
}

#define PROGRAM(name)                \
    "find_package(vfake REQUIRED)\n" \
    "add_executable(" name " " name ".c)\ntarget_link_libraries(" name " vfake::test)\n"

VF_TEST(takes_options, .timeout = 300) {
    write_cmake_project(
        "C", PROGRAM("surroundings") //
        "vfake_discover_tests(surroundings TEST_PREFIX \"a;b \" WORKING_DIRECTORY ../data\n"
        "  EXTRA_ARGS --verbose --jobs 1\n"
        "  PROPERTIES ENVIRONMENT \"ONE=1;TWO=2\" LABELS \"unit;quick\")\n"
        "set_property(TARGET surroundings PROPERTY TEST_LAUNCHER env ORDER=launcher THREE=$<1:3>)\n"
        "set_property(TARGET surroundings PROPERTY CROSSCOMPILING_EMULATOR env ORDER=emulator)\n"
        "add_executable(silent silent.c)\n"
        "vfake_discover_tests(silent)");
    scratch_file("silent.c", "int main(void) { return 0; }\n");
    succeeds(CONFIGURE "; cmake --build 'the build'; mkdir data; touch data/marker");
    const char *output = succeeds("cd 'the build'; ctest -V -L quick");
    VF_ASSERT_CONTAINS(output, ": a;b surroundings.are_printed ..");
    VF_ASSERT_CONTAINS(output, "1 2 3 emulator");
    VF_ASSERT_CONTAINS(fails("cd 'the build'; ctest -LE quick"), "silent.cannot_list_its_tests");

    write_cmake_project("C", PROGRAM("silent") "vfake_discover_tests(silent PREFIX a)");
    VF_ASSERT_CONTAINS(fails(CONFIGURE), "unknown arguments: PREFIX");
    write_cmake_project("C",
                        PROGRAM("silent") "vfake_discover_tests(silent PROPERTIES LABELS a b)");
    VF_ASSERT_CONTAINS(fails(CONFIGURE), "PROPERTIES takes pairs");
}

VF_TEST(extra_args_select_tests, .timeout = 300) {
    write_cmake_project(
        "C", PROGRAM("paces") //
        "vfake_discover_tests(paces TEST_PREFIX some.\n"
        "  EXTRA_ARGS --exclude *.slow* --exclude paces.mixed.tedious)\n"
        "vfake_discover_tests(paces TEST_PREFIX one. EXTRA_ARGS -- *.quick)\n"
        "vfake_discover_tests(paces TEST_PREFIX typo. EXTRA_ARGS --exclude *.sluggish)");
    const char *output =
        fails(CONFIGURE "; cmake --build 'the build'; cd 'the build'; ctest --output-on-failure");
    VF_ASSERT_EQ(ctest_verdict(output, "some.paces.quick"), "Passed");
    VF_ASSERT_EQ(ctest_verdict(output, "some.paces.mixed"), "Passed");
    VF_ASSERT_EQ(ctest_verdict(output, "one.paces.quick"), "Passed");
    VF_ASSERT_CONTAINS(output, "no test matches the filter \"*.sluggish\"");
    VF_ASSERT_CONTAINS(output, "1 tests failed out of 4");
}

VF_TEST(tests_of_one_name_keep_their_own_properties, .timeout = 300) {
    write_cmake_project("C", PROGRAM("paces") //
                        "vfake_discover_tests(paces EXTRA_ARGS paces.slow)\n"
                        "add_subdirectory(below)");
    succeeds("mkdir below; echo 'vfake_discover_tests(paces EXTRA_ARGS paces.slow\n"
             "  PROPERTIES WILL_FAIL TRUE)' >below/CMakeLists.txt");
    const char *output = fails(CONFIGURE "; cmake --build 'the build'; cd 'the build'; ctest");
    VF_ASSERT_EQ(ctest_verdict(output, "paces.slow"), "Failed");
    VF_ASSERT_EQ(ctest_verdict(output, "paces.slow (paces)"), "Passed");
}
