/* vfake as a part of a CMake project, built from its sources. */
#include <vfake/test.h>
#include <vfake/version.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.cmake.sources");

static void write_project(const char *languages, const char *body) {
    succeeds("cp -R " SUBJECTS "/* .");
    write_cmake_project(languages, body);
}

/* The project's flags must not change a verdict. */
VF_TEST(fetch_content_gives_the_targets, .timeout = 900) {
    if (cmake_is_older_than("3.18")) vf_skip("SOURCE_SUBDIR came with CMake 3.18");
    write_project("C", vf_format("add_compile_options(-ffast-math)\n%s"
                                 "add_executable(flags flags.c)\n"
                                 "target_link_libraries(flags vfake::test)\n"
                                 "vfake_discover_tests(flags)\n"
                                 "add_executable(redirected redirected.c)\n"
                                 "target_link_libraries(redirected vfake::redirect z)\n"
                                 "file(WRITE hal.h \"int hal_read(void);\")\n"
                                 "vfake_add_mocks(flags hal.h)",
                                 snippet_with(PAGE, "FetchContent_Declare")));
    succeeds("make -s -C \"$REPOSITORY\" dist BUILD=$HOME; mv vfake-*.tar.gz vfake.tar.gz\n"
             "cmake -G Ninja -B 'the build'; cd 'the build'; ninja -j2");
    VF_ASSERT_CONTAINS(succeeds("nm 'the build'/flags"), " T hal_read\n");
    VF_ASSERT_CONTAINS(succeeds("readelf -d 'the build'/flags"), "BIND_NOW");
    VF_ASSERT_CONTAINS(succeeds("'the build'/redirected"), "1 passed, 0 failed");
    assert_verdicts_of_flags("'the build'/flags");
    VF_ASSERT_CONTAINS(succeeds("cd 'the build'; ctest -R pass_"), " out of 3\n");
}

/* The brackets in the folder's name must not be read as a glob. */
VF_TEST(a_cpp_project_builds_only_what_it_links, .timeout = 900) {
    write_project("CXX", "add_subdirectory([vfake]/src/package)\n"
                         "add_executable(production production.cc)\n"
                         "target_link_libraries(production vfake::shared)");
    succeeds("ln -s \"$REPOSITORY\" '[vfake]'; mv production.c production.cc\n"
             "cmake -G Ninja -B build; ninja -j2 -C build");
    VF_ASSERT_EQ(succeeds("build/production; find build -name '*.a'"), VF_VERSION "\n");

#define NAMES(library) "readelf -d " library " | grep SONAME; nm -Dj --defined-only " library
    VF_ASSERT_EQ(succeeds(NAMES("build/?vfake?/src/package/libvfake.so")),
                 succeeds("cd \"$REPOSITORY\"; " NAMES(BUILD_DIR "/libvfake-shared.so")));
}

VF_TEST(firmware_gets_the_bare_metal_port, .timeout = 900) {
    write_project("C", "add_subdirectory(vfake/src/package)\n"
                       "add_executable(production production.c)\n"
                       "target_link_libraries(production vfake::vfake)");
    succeeds("ln -s \"$REPOSITORY\" vfake\n"
             "CC=arm-none-eabi-gcc CFLAGS=-mcpu=cortex-m3 LDFLAGS=--specs=nosys.specs \\\n"
             "  cmake -G Ninja -B build -DCMAKE_SYSTEM_NAME=Generic; ninja -j2 -C build");
    VF_ASSERT_CONTAINS(succeeds("arm-none-eabi-nm build/production"), " T vf_factory_new\n");
}
