/* NAME_twin_explore, and who owns what: children, shared resources and borrowed arguments. */
#include <vfake/fakes/factory.h>
#include <vfake/mock.h>
#include <vfake/test.h>
#include <vfake/twin.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.twin.owning");

VF_RESOURCE(lamp, (int, level));
VF_TWIN(lamp, (int, level));
VF_MOCK(lamp, (int, level));
VF_RESOURCE(bell, (int, pitch));
VF_TWIN(bell, (int, pitch));
VF_RESOURCE(horn, (int, pitch));
VF_TWIN(horn, (int, pitch));

// clang-format off
#define ROOM_METHODS                                                               \
    (lamp, add), (size_t, list, (lamp *, out, VF_OUT(VF_COUNTED(most))), (size_t, most)), \
    (lamp, any), (bell, alarm), (horn, siren)
// clang-format on
VF_RESOURCE(room, ROOM_METHODS);
VF_TWIN(room, ROOM_METHODS);
VF_MOCK(room, ROOM_METHODS);
VF_TWIN_DRAW(room, siren) { call->self = (room){0}; }

static int level(lamp self) { return VF_REQUIRE_LIVE(self), 1; }

static lamp_pool *lamps_of(room self) {
    static const lamp_impl impl = {.level = level};
    return VF_POOL(VF_FACTORY_OF(self), lamp, .impl = &impl, .shared = true);
}

static lamp add(room self) {
    lamp made;
    VF_ASSERT_OK(VF_CREATE(lamps_of(self), &made));
    return made;
}

static size_t list(room self, lamp *out, size_t most) { return VF_LIST(lamps_of(self), out, most); }

static lamp any(room self) {
    lamp found;
    return list(self, &found, 1) ? found : add(self);
}

static bell shared_bell(room self) {
    static const bell_impl impl;
    return (void)self, bell_create_custom(1, &impl);
}

static room new_room(void) {
    static const room_impl impl = {.add = add, .list = list, .any = any, .alarm = shared_bell};
    room made;
    VF_ASSERT_OK(VF_CREATE(VF_POOL(vf_fake_factory_new(NULL), room, .impl = &impl), &made));
    return made;
}

static room spied(room inner) {
    room_mock *spy = room_spy_new(inner.impl);
    (void)VF_FOLLOW(spy, lamp);
    return room_create_custom(inner.handle, &spy->impl);
}

VF_TEST(equal_providers_pass_and_leak_nothing, .variants = "plain,first spied,second spied",
        .timeout = 120) {
    const room first = new_room(), second = new_room();
    const room both = room_twin_new(*vf_variant() == 'f' ? spied(first) : first,
                                    *vf_variant() == 's' ? spied(second) : second);
    room_twin_explore(both);
    VF_ASSERT_OK(room_dispose(both));
}

VF_TEST(a_spy_does_not_make_its_provider_track_disposal) {
    static const lamp_impl impl;
    VF_ASSERT_OK(lamp_dispose(lamp_twin_new(lamp_create_custom(1, &lamp_spy_new(&impl)->impl),
                                            lamp_create_custom(2, &impl))));
}

/* ---- Borrowed arguments ---- */

// clang-format off
#define INDEX_METHODS                                                                            \
    (void, add, (const char *, key)), (bool, has, (const char *, key)), (const char *, least),   \
    (void, load, (const void *, bytes, VF_BYTES(size)), (size_t, size)), (unsigned, sum)
// clang-format on
VF_RESOURCE(catalog, INDEX_METHODS);
VF_TWIN(catalog, INDEX_METHODS);

typedef struct {
    catalog_impl impl;
    bool is_sorted, copies_keys, copies_bytes;
    const char *keys[2000];
    const unsigned char *bytes;
    size_t count, size;
} keeper;

static bool has_key(catalog self, const char *key) {
    const keeper *it = VF_PROVIDER(keeper, self);
    size_t i = 0;
    while (i < it->count &&
           (it->is_sorted ? strcmp(it->keys[i], key) < 0 : strcmp(it->keys[i], key) != 0))
        i++;
    return i < it->count && strcmp(it->keys[i], key) == 0;
}

static void add_key(catalog self, const char *key) {
    keeper *it = VF_PROVIDER(keeper, self);
    if (has_key(self, key)) return;
    size_t i = it->count++;
    for (; it->is_sorted && i && strcmp(it->keys[i - 1], key) > 0; i--)
        it->keys[i] = it->keys[i - 1];
    it->keys[i] = it->copies_keys ? vf_format("%s", key) : key;
}

static const char *least(catalog self) {
    const keeper *it = VF_PROVIDER(keeper, self);
    const char *found = it->keys[0];
    for (size_t i = 1; !it->is_sorted && i < it->count; i++)
        if (strcmp(it->keys[i], found) < 0) found = it->keys[i];
    return found;
}

static void load(catalog self, const void *bytes, size_t size) {
    keeper *it = VF_PROVIDER(keeper, self);
    if (it->size > 1) return;
    it->bytes = it->copies_bytes ? memcpy(vf_alloc(size + 1), bytes, size) : bytes;
    it->size = size;
}

static unsigned sum(catalog self) {
    const keeper *it = VF_PROVIDER(keeper, self);
    unsigned total = 0;
    for (size_t i = 0; i < it->size; i++) total += it->bytes[i];
    return total;
}

static void explore_keepers(bool copies_keys, bool copies_bytes) {
    static const catalog_impl impl = {{0}, add_key, has_key, least, load, sum};
    const keeper *first = VF_NEW(keeper, .impl = impl, .is_sorted = true,
                                 .copies_keys = copies_keys, .copies_bytes = copies_bytes),
                 *second = VF_NEW(keeper, .impl = impl);
    catalog_twin_explore(catalog_twin_new(catalog_create_custom(0, &first->impl),
                                          catalog_create_custom(0, &second->impl)));
}

static void keep_keys(void) { explore_keepers(true, false); }
static void keep_bytes(void) { explore_keepers(false, true); }

VF_TEST(sides_that_both_borrow_agree) { explore_keepers(false, false); }

VF_TEST(a_side_that_alone_keeps_the_callers_pointer_differs, .variants = "text,bytes") {
    const char *said = failure_of(*vf_variant() == 't' ? keep_keys : keep_bytes);
    VF_ASSERT_CONTAINS(said, "one side may have kept a pointer");
}
