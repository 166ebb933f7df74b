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

/* ---- Structs behind marks that have no description under their spelling ---- */

typedef struct user_s {
    const char *name;
} user;
VF_STRUCT(user, name);
typedef struct {
    const struct user_s *who;
} request;
VF_STRUCT(request, (const struct user_s *, who, VF_POINTEE));
VF_MOCK_STATIC(void, submit, (request, it));

typedef struct node_s {
    int value;
    const struct node_s *next;
} node;
VF_STRUCT(node, value, (const struct node_s *, next, VF_POINTEE));

typedef struct {
    const lamp *first;
} lighting;
VF_STRUCT(lighting, (const lamp *, first, VF_POINTEE));

static void submit_ada(void) { submit((request){&(user){strcpy(text, "ada")}}); }

static bool accepts_any_request(const void *it, void *context) { return it != context; }

/* ---- Resources ---- */

#define GATE_METHODS (void, shut)
VF_RESOURCE(gate, GATE_METHODS);
VF_MOCK(gate, GATE_METHODS);
typedef lamp light;
VF_MOCK_STATIC(void, dim, (light, it));

typedef struct {
    lamp_impl impl;
} fake_lamp;
#define FAKE_LAMP fake_lamp

#define A_LAMP(handle) lamp_create_custom(handle, &lamps)
#define A_GATE gate_create_custom(1, &gate_mock_new()->impl)

// clang-format off
FAILS(an_assertion_refuses_an_unknown_struct, "no VF_STRUCT has that name",
      const user ada = {"ada"}; VF_ASSERT_EQ_AS(request, {&ada}, {&ada}))
FAILS(so_does_a_matcher, "no VF_STRUCT has that name",
      const user ada = {"ada"}; submit_ada(); VF_ASSERT_CALLED(submit_mock, 0, .it = VF_EQ_AS(request, {&ada})))
FAILS(so_does_a_predicate_in_a_check, "was not kept", submit_ada(); VF_ASSERT_CALLED(submit_mock, 1, .it = VF_WHERE(accepts_any_request)))
FAILS(its_text_is_not_read_from_a_history, "was not kept", submit_ada(); VF_ASSERT_EQ(VF_CALL(submit_mock, 0).it.who->name, "ada"))
PASSES(a_list_may_spell_its_own_type_by_its_tag,
       const node a = {3, NULL}, b = {3, NULL}, c = {2, &a}, d = {2, &b}; VF_ASSERT_EQ_AS(node, {1, &c}, {1, &d}))
PASSES(a_resource_needs_no_description, const lamp a = A_LAMP(1), b = a; VF_ASSERT_EQ_AS(lighting, {&a}, {&b}))

FAILS(a_check_refuses_a_resource_of_another_type, "another type", dim(A_LAMP(1)); VF_ASSERT_CALLED(dim_mock, 0, .it = VF_SAME(A_GATE)))
FAILS(so_does_a_prohibition, "another type",
      const gate front = A_GATE; VF_STUB(dim_mock); VF_STUB(dim_mock, .when.it = VF_SAME(front), .times = 0); dim(A_LAMP(2)))
PASSES(a_resources_type_may_have_another_name, dim(A_LAMP(1));
       VF_ASSERT_CALLED(dim_mock, 1, .it = VF_SAME(A_LAMP(1)));
       VF_ASSERT_CALLED(dim_mock, 0, .it = VF_SAME(lamp_create_custom(1, VF_NEW(lamp_impl)))))
PASSES(self_has_fields, gate_mock *mock = gate_mock_new(); gate_shut(gate_create_custom(7, &mock->impl));
       VF_ASSERT_CALLED(mock->shut, 1, .self = VF_FIELD(gate, handle, VF_EQ(7))))
PASSES(a_macro_may_name_a_provider, FAKE_LAMP *fake = VF_NEW(FAKE_LAMP); const lamp it = lamp_create_custom(1, &fake->impl);
       VF_ASSERT_EQ(VF_PROVIDER(FAKE_LAMP, it), fake))
// clang-format on
