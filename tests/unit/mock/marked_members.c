/* A struct's marked members are compared by their contents, and a history keeps those. */
#include <string.h>

#include "verdict.h"

VF_SUITE("unit.mock.marked_members");

VF_RESOURCE(lamp, (int, level));

typedef struct packet {
    const uint8_t *bytes;
    size_t size;
    const struct packet *next;
    const char *label;
    void *context;
    lamp owner;
} packet;
VF_STRUCT(packet, (const uint8_t *, bytes, VF_BYTES(self->size)), size,
          (const packet *, next, VF_POINTEE), (const char *, label, VF_STRING),
          (void *, context, VF_BYTES(0)), (lamp, owner));

VF_MOCK_STATIC(void, transmit, (const packet *, it, VF_POINTEE));

typedef struct {
    const uint8_t *begin, *end;
} range;
VF_STRUCT(range, (const uint8_t *, begin, VF_BYTES(self->end - self->begin)), end);
VF_MOCK_STATIC(void, scan, (range, it));

static uint8_t buffer[3];
static char text[4];
static const lamp_impl lamps = {0};

#define BYTES(literal) .bytes = (const uint8_t *)(literal), .size = sizeof(literal) - 1

static void transmit_and_overwrite(void) {
    const packet last = {.bytes = memcpy(buffer, "AT", 3), 2};
    transmit(&(packet){.bytes = buffer, 1, &last, strcpy(text, "hi"), text, {3, &lamps}});
    memset(buffer, 0, sizeof buffer);
    memset(text, 0, sizeof text);
}

static const packet sent_last = {BYTES("AT")};
static packet ring = {.next = &ring};

// clang-format off
PASSES(a_history_keeps_them_at_any_depth, transmit_and_overwrite();
       VF_ASSERT_CALLED(transmit_mock, 1, .it = VF_EQ_AS(packet, {BYTES("A"), &sent_last, "hi", text, {3, &lamps}}));
       VF_ASSERT_CALLED(transmit_mock, 1, .it = VF_FIELD(packet, bytes, VF_BYTES_EQ("A", 1)));
       VF_ASSERT_CALLED(transmit_mock, 0, .it = VF_FIELD(packet, bytes, VF_BYTES_EQ("B", 1)));
       VF_ASSERT_BYTES(VF_CALL(transmit_mock, 0).it->next->bytes, 2, "AT", 2))
FAILS(a_failure_shows_them, ".next = &{.bytes = \"AT\", .size = 2", transmit_and_overwrite(); VF_ASSERT_CALLED(transmit_mock, 0))
PASSES(a_matcher_keeps_its_own_copy,
       VF_EXPECT(transmit_mock, .when.it = VF_EQ_AS(packet, {.bytes = memcpy(buffer, "AT", 3), 2}));
       buffer[0] = 0; transmit(&sent_last))
FAILS(other_bytes_differ, "they differ in next.bytes[1]",
      VF_ASSERT_EQ_AS(packet, {.next = &sent_last}, {.next = &(packet){BYTES("AX")}}))
FAILS(another_length_differs, "they differ in size", VF_ASSERT_EQ_AS(packet, {BYTES("A")}, {BYTES("AT")}))
FAILS(a_missing_target_differs, "they differ in next", VF_ASSERT_EQ_AS(packet, {.next = &sent_last}, {0}))
FAILS(a_context_is_its_address, "they differ in context", VF_ASSERT_EQ_AS(packet, {.context = text}, {.context = buffer}))
FAILS(a_resource_is_compared_whole, "they differ in owner", VF_ASSERT_EQ_AS(packet, {.owner = {1, &lamps}}, {.owner = {2, &lamps}}))
PASSES(no_bytes_are_no_bytes, VF_ASSERT_EQ_AS(packet, {.bytes = buffer}, {0}))
FAILS(a_ring_is_refused, "is it a ring?", transmit(&ring))
FAILS(so_is_a_length_that_wrapped, "did a subtraction wrap round?", transmit(&(packet){.bytes = buffer, SIZE_MAX}))
FAILS(so_is_one_that_would_move_with_its_copy, "depends on where its bytes lie", scan((range){buffer, buffer + 2}))
// clang-format on
