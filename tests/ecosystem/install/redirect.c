/* The installed redirect library, by each of its names. */
#include <vfake/test.h>

#include "user.h"

VF_SUITE("ecosystem.install.redirect");

#define RUN "; ./redirected; test ! -e notes.gz"

VF_BEFORE_EACH { install(); }

VF_TEST(links_by_pkg_config, .timeout = 300) {
    VF_ASSERT_CONTAINS(succeeds(COMPILER "export PKG_CONFIG_PATH=~/.local/lib/pkgconfig\n"
                                         "$CC $CFLAGS redirected.c $(pkg-config --cflags --libs "
                                         "zlib vfake-redirect) -o redirected" RUN),
                       "1 passed, 0 failed");
}

VF_TEST(links_by_cmake, .timeout = 300) {
    write_cmake_project("C", "find_package(vfake REQUIRED)\n"
                             "add_executable(redirected redirected.c)\n"
                             "target_link_libraries(redirected vfake::test z vfake::redirect)");
    VF_ASSERT_CONTAINS(succeeds(CONFIGURE "; cd 'the build'; make" RUN), "1 passed, 0 failed");
}
