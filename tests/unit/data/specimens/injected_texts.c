/* Properties of text parameters. All but the last fail. */
#include <vfake/data.h>
#include <vfake/test.h>

#define MANY_RUNS .runs = 500, .timeout = 300

VF_TEST_WITH((is_not_empty, MANY_RUNS), (const char *, text)) { VF_ASSERT_NE(text, ""); }

VF_TEST_WITH((has_no_space, MANY_RUNS), (char *, text)) { VF_ASSERT_LACKS(text, " "); }

VF_TEST_WITH((has_no_quote, MANY_RUNS), (const char *, text)) { VF_ASSERT_LACKS(text, "\""); }

VF_TEST_WITH((is_ascii, MANY_RUNS), (const char *, text)) { VF_ASSERT_LACKS(text, "\xc3\xa9"); }

VF_TEST_WITH((differ, MANY_RUNS), (const char *, text), (int, number), (char *, other)) {
    VF_ASSERT_NE(text, other, "beside %d", number);
}
