/* Structs that a mock gets as marked bytes. */
#include <string.h>

#include "verdict.h"

VF_SUITE("unit.mock.structs_in_bytes");

typedef struct {
    int id;
    char flag;
} padded;
VF_STRUCT(padded, id, flag);

typedef struct {
    int size;
    char data[];
} flexible;

VF_MOCK_STATIC(void, enqueue, (const void *, item, VF_BYTES(size)), (size_t, size));
VF_MOCK_STATIC(void, take_head, (const flexible *, one, VF_POINTEE),
               (const flexible *, some, VF_COUNTED(1)));
VF_MOCK_STATIC(void, set_address, (const char *, address, VF_BYTES(6)));
VF_MOCK_STATIC(void, put_pair, (const void *, pair, VF_BYTES(sizeof(padded) * 2)));

static bool is_named_b(const void *item, void *unused) {
    (void)unused;
    return strcmp(*(const char *const *)item, "b") == 0;
}

// clang-format off
FAILS(a_predicate_reads_no_stale_text, "was not kept", static char name[] = "a"; const char *item = name;
      enqueue((const void *)&item, sizeof item); VF_ASSERT_CALLED(enqueue_mock, 0, .item = VF_WHERE(is_named_b)))
#define OTHER_SIZE(name, ...) FAILS(name, "another size", set_address("abcdef"); put_pair((padded[2]){{0}}); __VA_ARGS__)
OTHER_SIZE(too_few_bytes, VF_ASSERT_CALLED(set_address_mock, 0, .address = VF_BYTES_EQ("abc", 3)))
OTHER_SIZE(too_short_a_text, VF_ASSERT_CALLED(set_address_mock, 0, .address = VF_EQ("abc")))
OTHER_SIZE(too_few_structs, VF_ASSERT_CALLED(put_pair_mock, 0, .pair = VF_EQ_AS(padded, {0, 0})))
FAILS(too_few_bytes_to_forbid, "is forbidden", VF_STUB(set_address_mock, .when.address = VF_BYTES_EQ("abc", 3), .times = 0); set_address("abcdef"))
PASSES(a_length_that_varies_may_differ, enqueue("abcdef", 6); VF_ASSERT_CALLED(enqueue_mock, 0, .item = VF_BYTES_EQ("abc", 3)))
// clang-format on

VF_TEST(the_last_padding_may_be_left_out) {
    const padded item = {1, 2};
    enqueue(&item, offsetof(padded, flag) + 1);
    enqueue(&item, offsetof(padded, flag));
    VF_ASSERT_CALLED(enqueue_mock, 1, .item = VF_EQ_AS(padded, {1, 2}));
}

VF_TEST(a_struct_with_a_flexible_array_can_be_marked) {
    take_head(&(flexible){3}, NULL);
    VF_ASSERT_EQ(VF_CALL(take_head_mock, 0).one->size, 3);
}
