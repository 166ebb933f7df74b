/* Which projects find_package serves, and which it turns away. */
#include <vfake/test.h>
#include <vfake/version.h>

#include "user.h"

VF_SUITE("ecosystem.install.cmake.package");

VF_BEFORE_EACH { install(); }

static const char *found(const char *versions) {
    write_cmake_project("NONE", vf_format("foreach(wanted %s)\n"
                                          "  unset(vfake_DIR CACHE)\n"
                                          "  find_package(vfake ${wanted} QUIET)\n"
                                          "  string(APPEND found ${vfake_FOUND})\n"
                                          "endforeach()\nmessage(\"found: ${found}\")",
                                          versions));
    return succeeds(CONFIGURE);
}

VF_TEST(stands_in_for_earlier_versions_only, .timeout = 300) {
    VF_ASSERT_CONTAINS(
        found(vf_format(VF_VERSION " 0.1 0.0.1 %d.%d 99", VF_VERSION_MAJOR, VF_VERSION_MINOR + 1)),
        "found: 11100\n");
}

VF_TEST(takes_a_range_of_versions, .timeout = 300) {
    if (cmake_is_older_than("3.19")) vf_skip("ranges came with CMake 3.19");
    VF_ASSERT_CONTAINS(found("0...99 0..." VF_VERSION " 0...<" VF_VERSION), "found: 110\n");
}

VF_TEST(passes_over_another_pointer_size, .timeout = 300) {
    succeeds(vf_format(MAKE_HERE " install prefix=$HOME/other CFLAGS=%s",
                       sizeof(void *) == 8 ? "-m32" : "-m64"));
    write_cmake_project("C", "find_package(vfake REQUIRED)\nmessage(\"chose ${vfake_DIR}\")");
    VF_ASSERT_CONTAINS(fails(CONFIGURE " -DCMAKE_PREFIX_PATH=$HOME/other"), "-byte pointers)");
    VF_ASSERT_CONTAINS(succeeds(CONFIGURE " -DCMAKE_PREFIX_PATH=\"$HOME/other;$HOME/moved here\""),
                       "/moved here/lib/cmake/vfake\n");
}

/* The project asks for too old a standard, which the package has to raise. */
VF_TEST(serves_a_project_with_only_cpp, .timeout = 300) {
    write_cmake_project("CXX", "set(CMAKE_CXX_STANDARD 11)\n"
                               "find_package(vfake REQUIRED)\n"
                               "add_executable(production production.cc)\n"
                               "target_link_libraries(production vfake::vfake)");
    VF_ASSERT_CONTAINS(succeeds("cp production.c production.cc\n"
                                "echo 'static_assert(__cplusplus >= 201703L);' >>production.cc\n" //
                                CONFIGURE "; cmake --build 'the build'; 'the build'/production"),
                       "\n" VF_VERSION "\n");
}

VF_TEST(follows_libdir_and_includedir, .timeout = 300) {
    write_cmake_project("C", "find_package(vfake REQUIRED)\n"
                             "add_executable(production production.c)\n"
                             "target_link_libraries(production vfake::shared)");
    succeeds(MAKE_HERE " install prefix=$HOME/one libdir=$HOME/one/a/b includedir=$HOME/one/c\n"
                       "mv one two\n" //
             CONFIGURE " -Dvfake_DIR=$HOME/two/a/b/cmake/vfake; cmake --build 'the build'");
    VF_ASSERT_EQ(succeeds("'the build'/production"), VF_VERSION "\n");
}
