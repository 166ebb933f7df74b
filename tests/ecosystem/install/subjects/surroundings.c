/* Shows what a build system gave the test: its folder and its environment. */
#include <vfake/test.h>

#include <stdio.h>
#include <stdlib.h>

VF_TEST(are_printed) {
    VF_ASSERT_EQ(remove("marker"), 0);
    static const char *const names[] = {"ONE", "TWO", "THREE", "ORDER"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        printf("%s ", value ? value : "unset");
    }
}
