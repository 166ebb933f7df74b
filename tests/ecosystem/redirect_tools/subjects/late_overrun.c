/* An exit handler that is kept off the disk has a bug, which a sanitizer must still report. */
#include <stdlib.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

static volatile size_t size = 4;

static void overrun_at_exit(void) {
    char *block = malloc(size);
    if (block) *(volatile char *)&block[size] = 1;
    free(block);
}

VF_TEST_WITH(registers_it, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    VF_ASSERT_EQ(atexit(overrun_at_exit), 0);
}
