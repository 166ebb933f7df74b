/* Passes only if vfake's own calls to libc are kept apart from the test's. */
#include <vfake/mock.h>
#include <vfake/test.h>

/* The wrap declares malloc, and clang-tidy objects to a second declaration from <stdlib.h>. */
void free(void *block);

VF_MOCK_WRAP(void *, malloc, (size_t, size));

VF_TEST(sees_only_its_own_call) {
    VF_ASSERT_CONTAINS(vf_format("%10000s", "text"), "text");
    free(malloc(1));
    VF_ASSERT_CALLED(malloc_mock, 1);
}
