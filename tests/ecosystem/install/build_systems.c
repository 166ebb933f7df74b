/* Verdicts as CTest and Meson show them, from an installed tree whose path has a space. */
#include <vfake/test.h>
#include <vfake/version.h>

#include <string.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.build_systems");

#define COMPILER "export CC='" TEST_CC "' CFLAGS='" TEST_CFLAGS "'\n"
#define CONFIGURE COMPILER "cmake -B 'the build' -DCMAKE_PREFIX_PATH=\"$HOME/moved here\""

VF_BEFORE_EACH {
    succeeds(MAKE_HERE " install PREFIX=\"$HOME/first place\"; cp " SUBJECTS "/*.c .");
}

static void write_cmake_project(const char *body) {
    succeeds("test -e 'moved here' || mv 'first place' 'moved here'");
    scratch_file("CMakeLists.txt", vf_format("cmake_minimum_required(VERSION 3.5)\n"
                                             "project(mine C)\nenable_testing()\n%s\n",
                                             body));
}

/* What follows the name and the dots on CTest's line for that test. */
static const char *ctest_verdict(const char *output, const char *name) {
    const char *line = strstr(output, vf_format(": %s ..", name));
    if (!line) vf_fail("no result for \"%s\" in:\n%s", name, output);
    line += strlen(": ") + strlen(name);
    line += strspn(line, " .*");
    return vf_format("%.*s", (int)strcspn(line, " "), line);
}

VF_TEST(ctest_shows_each_verdict, .variants = "Unix Makefiles,Ninja Multi-Config", .timeout = 300) {
    write_cmake_project("find_package(vfake " VF_VERSION " EXACT REQUIRED)\n"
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

VF_TEST(ctest_takes_options, .timeout = 300) {
    scratch_file("where.c",
                 "#include <vfake/test.h>\n"
                 "VF_TEST(it) { VF_ASSERT(puts(\"spoken\") && !remove(\"marker\")); }\n");
    write_cmake_project(
        "find_package(vfake REQUIRED)\n"
        "add_executable(where where.c)\n"
        "target_link_libraries(where vfake::test)\n"
        "set_property(TARGET where PROPERTY CROSSCOMPILING_EMULATOR env A=b)\n"
        "vfake_discover_tests(where TEST_PREFIX \"a;b \" WORKING_DIRECTORY ../data\n"
        "  EXTRA_ARGS --verbose --jobs 1 PROPERTIES LABELS quick)\n"
        "add_executable(silent silent.c)\n"
        "vfake_discover_tests(silent)");
    scratch_file("silent.c", "int main(void) { return 0; }\n");
    succeeds(CONFIGURE "; cmake --build 'the build'; mkdir data; touch data/marker");
    const char *output = succeeds("cd 'the build'; ctest -V -L quick");
    VF_ASSERT_CONTAINS(output, ": a;b where.it ..");
    VF_ASSERT_CONTAINS(output, "\"A=b\"");
    VF_ASSERT_CONTAINS(output, "spoken");
    VF_ASSERT_CONTAINS(fails("cd 'the build'; ctest -LE quick"), "silent.cannot_list_its_tests");

    write_cmake_project("find_package(vfake REQUIRED)\nvfake_discover_tests(where PREFIX a)");
    VF_ASSERT_CONTAINS(fails(CONFIGURE), "unknown arguments: PREFIX");
}

VF_TEST(cmake_accepts_only_compatible_versions, .timeout = 300) {
    write_cmake_project(vf_format("foreach(wanted %d.%d 0...99 0.0.1 99 0...<" VF_VERSION ")\n"
                                  "  unset(vfake_DIR CACHE)\n"
                                  "  find_package(vfake ${wanted} QUIET)\n"
                                  "  string(APPEND found ${vfake_FOUND})\n"
                                  "endforeach()\nmessage(\"found: ${found}\")",
                                  VF_VERSION_MAJOR, VF_VERSION_MINOR));
    VF_ASSERT_CONTAINS(succeeds(CONFIGURE), "found: 11000\n");
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

VF_TEST(meson_shows_each_verdict, .timeout = 300) {
    scratch_file("meson.build", snippet_with(PAGE, "protocol:"));
    const char *output =
        fails(COMPILER "mv names.c my_test.c\n"
                       "meson setup build --pkg-config-path \"$HOME/first place/lib/pkgconfig\"\n"
                       "meson test -C build -v");
    VF_ASSERT_EQ(occurrences(output, " OK "), 11, "%s", output);
    VF_ASSERT_EQ(occurrences(output, " FAIL "), 7, "%s", output);
    VF_ASSERT_EQ(occurrences(output, " SKIP "), 2, "%s", output);
}
