/* Copies of marked pointers are as usable as what they were made from. */
#include <string.h>

#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.copies");

typedef struct {
    _Alignas(64) char bytes[64];
} cache_line;

VF_MOCK_FUNCTION(void, keep, (const char *, text, VF_STRING),
                 (const cache_line *, line, VF_POINTEE), (const void *, data, VF_BYTES(size)),
                 (size_t, size));

VF_TEST(they_are_aligned_like_the_originals) {
    const cache_line line = {"line"};
    for (size_t size = 0; size < 20; size++) {
        keep(&"0123456789abcdefghij"[size], &line, &line, size);
        VF_ASSERT_EQ((uintptr_t)VF_LAST_CALL(keep_mock).line % _Alignof(cache_line), 0);
        VF_ASSERT_EQ((uintptr_t)VF_LAST_CALL(keep_mock).data % _Alignof(max_align_t), 0);
    }
}

VF_TEST(large_ones_do_not_overlap) {
    enum { SIZE = 100000 };
    char *data = vf_alloc(SIZE);
    for (int letter = 'a'; letter < 'e'; letter++)
        keep(NULL, NULL, memset(data, letter, SIZE), SIZE);
    for (int letter = 'a'; letter < 'e'; letter++)
        VF_ASSERT_CALLED(keep_mock, 1, .data = VF_BYTES_EQ(memset(data, letter, SIZE), SIZE));
}

VF_TEST(each_compares_as_the_address_that_was_passed) {
    static cache_line shared = {"first"}, other;
    static const char text[] = "text";
    keep(text, &shared, NULL, 0);
    VF_ASSERT_EQ(VF_CALL(keep_mock, 0).line, &shared);
    VF_ASSERT_NE(VF_CALL(keep_mock, 0).line, &other);
    VF_ASSERT_EQ(VF_CALL(keep_mock, 0).text, (const void *)text);

    shared = (cache_line){"second"};
    keep(NULL, &shared, NULL, 0);
    keep(NULL, VF_CALL(keep_mock, 0).line, NULL, 0);
    VF_ASSERT_EQ(keep_mock.calls[1].line, keep_mock.calls[0].line);
    VF_ASSERT_EQ(keep_mock.calls[2].line, keep_mock.calls[0].line);
    VF_ASSERT_CALLED(keep_mock, 2, .line = VF_EQ(VF_CALL(keep_mock, 1).line));
    VF_ASSERT_EQ(keep_mock.calls[0].line->bytes, "first");
}

static const cache_line lent;

FAILS(it_is_not_unequal_to_that_address, vf_format("%p", (const void *)&lent),
      keep(NULL, &lent, NULL, 0);
      VF_ASSERT_NE(VF_CALL(keep_mock, 0).line, &lent))
