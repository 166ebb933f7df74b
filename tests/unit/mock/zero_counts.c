/* What .times and .after mean when they come to 0. */
#include "support/shell.h"
#include "verdict.h"

VF_SUITE("unit.mock.zero_counts");

VF_MOCK_STATIC(int, erase_page);
VF_MOCK_STATIC(void, pulse);
VF_MOCK_STATIC(void, rest);

enum { NO_CALLS };
static int none;
typedef struct {
    char head, rest[2];
} frame;
__attribute__((unused)) static frame *sent;

#define NEVER .times = 0
#define TIMES(n) .times = (size_t)(n)
#define BESIDE_AN_ANSWER(...)                             \
    VF_STUB(erase_page_mock, .returns = 0);               \
    VF_STUB(erase_page_mock, __VA_ARGS__, .returns = -1); \
    VF_ASSERT_EQ(erase_page(), 0)
#define FORBIDS(name, ...) FAILS(name, "is forbidden", BESIDE_AN_ANSWER(__VA_ARGS__))

// clang-format off
FORBIDS(a_suffix, .times = 0U)
FORBIDS(a_cast, TIMES(0))
FORBIDS(a_difference, .times = 2 - 0x2)
FORBIDS(an_enumerator, .times = NO_CALLS)
FORBIDS(two_casts, .times = (size_t)(int)0)
FORBIDS(a_size, .times = sizeof(frame) - 3)
FORBIDS(a_size_behind_a_cast, .times = (int)sizeof(frame) - 3)
FORBIDS(sizes_of_objects, .times = sizeof sent->rest + sizeof sent[none].rest[0] - sizeof *sent)
FORBIDS(an_offset, .times = offsetof(frame, head))
FORBIDS(an_alignment, .times = _Alignof(frame) - __alignof__(char))
PASSES(a_size_times_a_variable, BESIDE_AN_ANSWER(.times = sizeof(frame) * (size_t)none))
PASSES(an_objects_size_times_a_variable, BESIDE_AN_ANSWER(.times = sizeof sent->head * (size_t)none))
FAILS(a_macro_for_the_option, "is forbidden", VF_STUB(erase_page_mock, NEVER, .returns = 1); erase_page())
FAILS(a_variable_with_no_answer, "is forbidden", VF_STUB(pulse_mock); VF_STUB(pulse_mock, .times = none); pulse())
PASSES(a_variable_answers_none, BESIDE_AN_ANSWER(TIMES(none)))
PASSES(a_variable_expects_none, VF_EXPECT(pulse_mock, .times = none); VF_EXPECT(rest_mock); VF_EXPECT(pulse_mock); rest(); pulse())
FAILS(what_expects_none_allows_none, "pulse()", VF_STUB(pulse_mock); VF_EXPECT(pulse_mock, .times = none); pulse())
FAILS(after_none_must_answer, "never answered", VF_STUB(erase_page_mock, .after = none, .returns = -1))
// clang-format on

VF_TEST(a_prohibition_after_the_call_is_no_check) {
    const shell_result result = shell(SPECIMEN("unit/mock", "late"));
    VF_ASSERT_CONTAINS(result.output, "came after a call, and forbids only later ones");
    VF_ASSERT_CONTAINS(result.output, "2 passed, 1 failed");
}
