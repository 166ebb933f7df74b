/* VF_BUILD: the named members as given, and the rest from the builder. */
#include <vfake/data.h>

#include <string.h>

#include "data/distinct.h"
#include "value/spelling.h"
#include "value/value.h"

struct vf_detail_building {
    const vf_detail_build_order *order;
    char *object;
    const char *member;
    vf_draw_mark mark;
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
    building->mark = vf_draw_attempt();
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
    const uint64_t key = vf_kind_is_number(vf_kind_of(member)) ? vf_distinct_key(member, at)
                                                               : vf_distinct_key(type, value);
    building->key = vf_hash_number(building->key) + key;
    vf_draw_keep(&building->mark);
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
    char *objects = vf_new_items(order->site, order->count, order->size, order->alignment);
    if (order->count == 1) {
        build_one(order, objects);
        return objects;
    }
    vf_distinct distinct;
    vf_distinct_begin(&distinct, order->site, order->count);
    for (size_t built = 0; built < order->count;) {
        vf_distinct_try(&distinct);
        built += vf_distinct_accept(&distinct, build_one(order, objects + built * order->size));
    }
    return objects;
}
