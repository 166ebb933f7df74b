/* Under GoogleTest and cmocka, nothing round a redirected test reaches the real file "precious". */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.redirect_runners");

#define TAPING BUILD_DIR "/obj/tests/ecosystem/redirect_runners/subject/taping.c.o "
#define SUBJECT " tests/ecosystem/redirect_runners/subject/"

static const struct {
    const char *name, *compiler, *inputs, *summary;
} runners[] = {
    {"googletest", TEST_CXX " -std=c++17 -Iinclude " TEST_CFLAGS,
     SUBJECT "googletest.cc " TAPING "-lgtest_main -lgtest", "[  PASSED  ] 6 tests"},
    {"cmocka", USER_CC, SUBJECT "cmocka.c " TAPING "-lcmocka", "[  PASSED  ] 1 test"},
};

VF_TEST_EACH((the_real_file_is_kept, .timeout = 300), runners) {
    const char *path = scratch_file("precious", "kept"), *folder = scratch_folder();
    const char *output = shell("%s -O0 %s " BUILD_DIR "/libvfake-redirect.a " USER_LIBS
                               " -o %s/subject && cd %s && ./subject",
                               row->compiler, row->inputs, folder, folder)
                             .output;
    VF_ASSERT_CONTAINS(output, row->summary);
    VF_ASSERT_EQ(read_text(path), "kept", "%s", output);
}
