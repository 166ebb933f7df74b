/* This goes ahead of each test file on Windows. A test that reaches a death assertion is skipped.
 */
#include <vfake/check/assert.h>
#include <vfake/check/scope.h>

#undef VF_ASSERT_DIES
#undef VF_ASSERT_EXITS
#define VF_ASSERT_DIES(...) vf_skip("Windows has no fork")
#define VF_ASSERT_EXITS(...) vf_skip("Windows has no fork")

/* Tests name these, in parts that are skipped or that only pass the number on. */
#define SIGKILL 9
#define SIGTRAP 5
#define EDQUOT 122
