/* Generated arrays and structs. */
#include <vfake/data.h>

#include <string.h>

#include "data/data.h"
#include "value/value.h"

/* ---- Drawing items until enough differ ---- */

/* The keys of the items so far. Its memory lasts until the test ends, so a failure leaks nothing.
 */
typedef struct {
    const char *site;
    size_t wanted, repeats;
    vf_entry *entries;
    vf_table keys;
    vf_attempt attempt;
} distinct_items;

enum { LEAST_PATIENCE = 1000, PATIENCE_PER_ITEM = 40, MOST_ITEMS = 100000000 };

static void *new_items(const char *site, size_t count, size_t size, size_t alignment) {
    if (count > MOST_ITEMS || count > SIZE_MAX / 2 / size)
        VF_REFUSE(
            site,
            "%zu items are more than the 100,000,000 that can be generated; is the count negative?",
            count);
    return vf_detail_new(NULL, (count ? count : 1) * size, alignment);
}

static void distinct_begin(distinct_items *set, const char *site, size_t wanted) {
    *set = (distinct_items){
        .site = site, .wanted = wanted, .entries = new_items(site, wanted, sizeof(vf_entry), 1)};
}

static void distinct_try(distinct_items *set) {
    if (set->repeats == 0) set->attempt = vf_draw_attempt();
}

/* Says whether the item that was drawn since distinct_try is new. It fails the test when no more
 * items can be found. */
static bool distinct_accept(distinct_items *set, uint64_t key) {
    const size_t found = set->keys.count;
    if (!vf_table_find(&set->keys, (size_t)key, NULL)) {
        vf_table_add_for_test(&set->keys, &set->entries[found], (size_t)key);
        vf_draw_keep(&set->attempt);
        set->repeats = 0;
        return true;
    }
    vf_draw_reject(&set->attempt);
    /* After this many repeats, any other item would have been drawn, even with a property's bias.
     */
    if (++set->repeats > LEAST_PATIENCE + (uint64_t)PATIENCE_PER_ITEM * found)
        VF_REFUSE(set->site,
                  "%zu distinct items were asked for, but only %zu exist%s; ask for fewer, or "
                  "widen the range",
                  set->wanted, found, found == 1 ? "s" : "");
    return false;
}

vf_value vf_distinct_read(const vf_detail_type *type, const void *at) {
    vf_value value = vf_value_read(type, at);
    if (value.kind != VF_DETAIL_KIND_REAL) return value;
    if (type->size == sizeof(float) ? (float)value.real == 0 : (double)value.real == 0)
        value.real = 0;
    return value;
}

/* Equal values have equal keys. A value that can't be read gets the hash of its choices. */
static uint64_t distinct_key(const vf_detail_type *type, const void *value) {
    const vf_value loaded = vf_distinct_read(type, value);
    switch (loaded.kind) {
    case VF_DETAIL_KIND_SIGNED:
    case VF_DETAIL_KIND_UNSIGNED:
    case VF_DETAIL_KIND_BOOL: return vf_hash_number(loaded.as_unsigned);
    case VF_DETAIL_KIND_REAL: {
        const double real = (double)loaded.real;
        return vf_hash_number(vf_load_bits(&real, sizeof real));
    }
    case VF_DETAIL_KIND_TEXT:
        return loaded.text ? vf_hash_bytes(loaded.text, strlen(loaded.text)) : 1;
    default: return vf_draw_digest();
    }
}

/* ---- VF_ANY_ARRAY ---- */

enum { DEFAULT_COUNT = 3 };

struct vf_detail_array {
    char *items;
    size_t count, filled;
    vf_detail_type item;
    bool must_differ;
    distinct_items distinct;
};

static bool names_count(const char *spelling) {
    for (; *spelling; spelling = vf_next_argument(spelling))
        if (vf_argument_names(spelling, "count") != VF_NAMES_OTHER) return true;
    return false;
}

vf_detail_array *vf_detail_array_begin(const vf_detail_array_options *options, const char *spelling,
                                       const vf_detail_type *item, size_t alignment) {
    const size_t count = names_count(spelling) ? options->count : DEFAULT_COUNT;
    vf_detail_array *array =
        VF_NEW(vf_detail_array, .items = new_items(options->site, count, item->size, alignment),
               .count = count, .item = *item, .must_differ = options->distinct);
    if (array->must_differ) distinct_begin(&array->distinct, options->site, count);
    return array;
}

bool vf_detail_array_wants(vf_detail_array *array) {
    if (array->filled == array->count) return false;
    if (array->must_differ) distinct_try(&array->distinct);
    return true;
}

void vf_detail_array_offer(vf_detail_array *array, const void *item) {
    if (array->must_differ && !distinct_accept(&array->distinct, distinct_key(&array->item, item)))
        return;
    memcpy(array->items + array->filled++ * array->item.size, item, array->item.size);
}

void *vf_detail_array_end(const vf_detail_array *array, size_t *count) {
    *count = array->count;
    return array->items;
}

/* ---- VF_BUILD: the named members as given, and the rest from the builder ---- */

struct vf_detail_building {
    const vf_detail_build_order *order;
    char *object;
    const char *member;
    vf_attempt attempt;
    uint64_t key;
};

bool vf_detail_build_wants(vf_detail_building *building, const char *member) {
    const vf_detail_build_order *order = building->order;
    for (const char *argument = order->spelling; *argument; argument = vf_next_argument(argument)) {
        const int length = (int)vf_argument_length(argument);
        switch (vf_argument_names(argument, member)) {
        case VF_NAMES_OTHER: break;
        case VF_NAMES_WHOLE: return false;
        case VF_NAMES_PART:
            VF_REFUSE(order->site,
                      "`%.*s` is only a part of %s, which the builder of %s generates whole; "
                      "name all of it, or list its parts in the builder",
                      length, argument, member, order->type);
        case VF_NAMES_NOTHING:
            VF_REFUSE(order->site, "`%.*s` must name its member, as in `.%s = ...`", length,
                      argument, member);
        }
    }
    building->member = member;
    building->attempt = vf_draw_attempt();
    return true;
}

static bool store_member(char *at, const vf_detail_type *member, const vf_detail_type *type,
                         const void *source) {
    const vf_value value = vf_value_read(type, source);
    if (vf_kind_of(member) == VF_DETAIL_KIND_CHARS && value.kind == VF_DETAIL_KIND_TEXT) {
        if (!value.text || strlen(value.text) >= member->size) return false;
        memcpy(at, value.text, strlen(value.text) + 1);
        return true;
    }
    if (vf_kind_is_number(value.kind)) return vf_value_write(&value, member, at);
    /* A member that is an array must not get the bytes of a pointer. */
    if (type->size != member->size ||
        vf_kind_is_address(value.kind) != vf_kind_is_address(vf_kind_of(member)))
        return false;
    memcpy(at, source, type->size);
    return true;
}

void vf_detail_build_store(vf_detail_building *building, size_t offset,
                           const vf_detail_type *member, const vf_detail_type *type,
                           const void *value) {
    char *at = building->object + offset;
    if (!store_member(at, member, type, value)) {
        vf_text text = {0};
        const vf_value made = vf_value_read(type, value);
        vf_value_print(&text, &made);
        const char *shown = vf_keep(text.items);
        VF_REFUSE(building->order->site,
                  "the builder of %s made %s, which does not fit its member %s",
                  building->order->type, shown, building->member);
    }
    /* A number counts as it was stored, since a float may have rounded it. */
    const uint64_t key = vf_kind_is_number(vf_kind_of(member)) ? distinct_key(member, at)
                                                               : distinct_key(type, value);
    building->key = vf_hash_number(building->key) + key;
    vf_draw_keep(&building->attempt);
}

static uint64_t build_one(const vf_detail_build_order *order, char *object) {
    vf_detail_building building = {.order = order, .object = object};
    if (order->initial)
        memcpy(object, order->initial, order->size);
    else
        memset(object, 0, order->size);
    order->generate(&building, object);
    return building.key;
}

void *vf_detail_build(const vf_detail_build_order *order) {
    char *objects = new_items(order->site, order->count, order->size, order->alignment);
    if (order->count == 1) {
        build_one(order, objects);
        return objects;
    }
    distinct_items distinct;
    distinct_begin(&distinct, order->site, order->count);
    for (size_t built = 0; built < order->count;) {
        distinct_try(&distinct);
        built += distinct_accept(&distinct, build_one(order, objects + built * order->size));
    }
    return objects;
}
