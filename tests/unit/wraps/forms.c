/* Wraps of functions that are variadic or never return. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <fcntl.h>
#include <stdlib.h>

#include "support/failure.h"

VF_SUITE("unit.wraps.forms");

VF_MOCK_WRAP_PRINTF(int, fprintf, (FILE *, to));
VF_MOCK_WRAP_VARIADIC(int, fcntl, (int, fd), (int, command));
VF_MOCK_WRAP(void, exit, (int, status));

VF_TEST(the_real_function_gets_the_formatted_text) {
    VF_ASSERT_PRINTS(stdout, "1 2.5 100%", fprintf(stdout, "%d %.1f %s", 1, 2.5, "100%"));
    VF_ASSERT_CALLED(fprintf_mock, 1, .text = VF_EQ("1 2.5 100%"));
    VF_ASSERT_EQ(VF_RETURNED(fprintf_mock, 0), 10);
}

VF_TEST(the_real_function_prints_each_nul) {
    VF_ASSERT_PRINTS(stdout, "5%d\0b", fprintf(stdout, "%s%cb", "5%d", 0));
#if VF_DETAIL_HAS_FORK
    VF_ASSERT_PRINTS(stdout, "\0%s\0", fprintf(stdout, "%c%s%c", 0, "%s", 0));
#endif
}

VF_TEST(the_real_function_gets_the_variadic_arguments) {
    VF_ASSERT_EQ(fcntl(1, F_DUPFD, 77), 77);
    VF_ASSERT_CALLED(fcntl_mock, 1, .command = VF_EQ(F_DUPFD));
}

static void exits(void) { exit(2); }

VF_TEST(a_stubbed_exit_never_returns) {
    VF_ASSERT_EXITS(2, "", exits());
    VF_ASSERT_LEAVES(exits());
    VF_STUB(exit_mock, .times = 1);
    VF_ASSERT_CONTAINS(failure_of(exits), "exit was called, and it never returns");
}
