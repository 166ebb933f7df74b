/* What a predicate in a check is given once the call is over, and the calls that it can't judge. */
#include <vfake/check/containers.h>

#include <string.h>

#include "camera.h"
#include "support/machine.h"
#include "verdict.h"

VF_SUITE("unit.mock.predicates");

typedef struct {
    int id;
    const char *name;
} guest;

typedef struct {
    int id;
    guest first;
} party;

typedef struct {
    int width, height;
    size_t bytes;
} picture;

typedef struct {
    const char *name;
} host;
VF_STRUCT(host, name);

VF_MOCK_STATIC(void, send_bytes, (const char *, data, VF_BYTES(size)), (size_t, size));
VF_MOCK_STATIC(void, admit, (guest, who));
VF_MOCK_STATIC(void, admit_all, (const guest *, all, VF_COUNTED(count)), (int, count));
VF_MOCK_STATIC(void, gather, (const party *, it, VF_POINTEE));
VF_MOCK_STATIC(void, spell, (const char *const *, words, VF_COUNTED(count)), (int, count));
VF_MOCK_STATIC(void, thank, (host, by_value), (const host *, as_bytes, VF_BYTES(sizeof(host))));
VF_MOCK_STATIC(void, hang, (picture, it));
VF_MOCK_STATIC(void, borrow, (camera, it));

static char shared[8];

static bool is_the_context(const void *argument, void *context) { return argument == context; }

static bool is_anything(const void *argument, void *context) { return argument != context; }

static bool is_named_ada(const void *argument, void *context) {
    (void)context;
    return strcmp(((const guest *)argument)->name, "ada") == 0;
}

static bool begins_with_ada(const void *argument, void *context) {
    (void)context;
    return strcmp(*(const char *const *)argument, "ada") == 0;
}

VF_TEST(a_predicate_that_holds_the_address_gets_that_address) {
    char first[] = "ab", second[] = "ab";
    send_bytes(first, 2);
    send_bytes(second, 2);
    send_bytes(second, 0);
    VF_ASSERT_CALLED(send_bytes_mock, 1, .data = VF_WHERE(is_the_context, first));
    VF_ASSERT_CALLED(send_bytes_mock, 2, .data = VF_WHERE(is_the_context, second));
}

VF_TEST(what_was_kept_can_be_judged) {
    thank((host){strcpy(shared, "ada")}, NULL);
    hang((picture){640, 480, 640 * 480 * 16});
    admit((guest){1, NULL});
    MOCK_CAMERA;
    borrow(cam);
    VF_LENIENT(mock);
    camera_zoom(cam, 1, 0);
    strcpy(shared, "bob");
    VF_ASSERT_CALLED(thank_mock, 1, .by_value = VF_WHERE(begins_with_ada));
    VF_ASSERT_CALLED(hang_mock, 1, .it = VF_WHERE(is_anything));
    VF_ASSERT_CALLED(admit_mock, 1, .who = VF_WHERE(is_anything));
    VF_ASSERT_CALLED(borrow_mock, 1, .it = VF_WHERE(is_anything));
    VF_ASSERT_CALLED(mock->zoom, 1, .self = VF_WHERE(is_anything));
}

VF_MOCK_STATIC(void, invite, (const host *, it, VF_POINTEE));

VF_TEST(a_struct_with_text_is_as_it_was) {
    host ada = {strcpy(shared, "ada")};
    invite(&ada);
    VF_ASSERT_CALLED(invite_mock, 1, .it = VF_WHERE(is_the_context, &ada));
}

static bool begins_alike(const void *argument, void *context) {
    return (*(const char *)argument | 32) == (*(const char *)context | 32);
}

VF_TEST(a_context_may_stand_where_the_argument_did) {
    send_bytes(strcpy(shared, "A"), 1);
    VF_ASSERT_CALLED(send_bytes_mock, 1, .data = VF_WHERE(begins_alike, strcpy(shared, "a")));
    VF_ASSERT_CALLED(send_bytes_mock, 0, .data = VF_WHERE(begins_alike, strcpy(shared, "b")));
}

#if VF_LINUX_EXTRAS /* Other platforms can't tell a literal by its address. */
VF_TEST(a_literal_never_goes_stale) {
    admit((guest){1, "ada"});
    VF_ASSERT_CALLED(admit_mock, 1, .who = VF_WHERE(is_named_ada));
}
#endif

VF_TEST(a_stubs_predicate_may_follow_any_pointer) {
    VF_EXPECT(admit_mock, .when.who = VF_WHERE(is_named_ada));
    admit((guest){1, strcpy(shared, "ada")});
}

#define STALE(name, place, call, ...)                                                           \
    FAILS(name, "a pointer whose target was not kept", char *text = strcpy(place, "ada"); call; \
          strcpy(text, "bob"); __VA_ARGS__)
#define NO_ADA VF_ASSERT_CALLED(admit_mock, 0, .who = VF_WHERE(is_named_ada))

// clang-format off
FAILS(a_held_address_whose_bytes_have_changed, "have changed since", send_bytes(strcpy(shared, "a"), 1);
      shared[0] = 'b'; VF_ASSERT_CALLED(send_bytes_mock, 0, .data = VF_WHERE(is_the_context, shared)))
FAILS(a_held_address_that_is_unwanted, "have changed since", send_bytes(strcpy(shared, "a"), 1);
      shared[0] = 'b'; VF_ASSERT_CALLED(send_bytes_mock, 1, .data = VF_WHERE(is_anything, shared)))
FAILS(a_held_struct_whose_text_has_changed, "have changed since", host ada = {strcpy(shared, "ada")}; invite(&ada);
      shared[0] = 'b'; VF_ASSERT_CALLED(invite_mock, 1, .it = VF_WHERE(is_the_context, &ada)))
STALE(static_text_in_a_struct, shared, admit((guest){1, text}), NO_ADA)
STALE(text_on_the_stack, (char[8]){0}, admit((guest){1, text}), NO_ADA)
STALE(text_on_the_heap, vf_keep(vf_heap_allocate(8)), admit((guest){1, text}), NO_ADA)
STALE(text_in_a_later_item, shared, admit_all((guest[]){{1, NULL}, {2, text}}, 2),
      VF_ASSERT_CALLED(admit_all_mock, 1, .all = VF_WHERE(is_anything)))
STALE(text_in_a_field, shared, gather(&(party){1, {2, text}}),
      VF_ASSERT_CALLED(gather_mock, 0, .it = VF_FIELD(party, first, VF_WHERE(is_named_ada))))
STALE(an_array_of_text, shared, spell((const char *[]){text}, 1),
      VF_ASSERT_CALLED(spell_mock, 0, .words = VF_WHERE(begins_with_ada)))
STALE(a_described_struct_that_was_kept_as_bytes, shared, thank((host){""}, &(host){text}),
      VF_ASSERT_CALLED(thank_mock, 0, .as_bytes = VF_WHERE(begins_with_ada)))
STALE(a_wait, shared, admit((guest){1, text}),
      VF_ASSERT_CALLED_WITHIN(admit_mock, 1, 0.01, .who = VF_NOT(VF_WHERE(is_named_ada))))
// clang-format on
