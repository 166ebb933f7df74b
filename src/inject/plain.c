/* Parameters that are plain numbers, text or described enums. */
#include <vfake/data.h>

#include <float.h>
#include <string.h>

#include "check/objects.h"
#include "data/distinct.h"
#include "inject/inject.h"

enum { LOWEST = 2, HIGHEST = 1000, PATIENCE = 10000 };

typedef struct given {
    const struct given *earlier;
    vf_value value;
} given;

VF_TEST_STATE(const given *, latest_given);

static vf_value draw_number(const char *site, const vf_detail_type *type) {
    const vf_detail_kind kind = vf_kind_of(type);
    const bool whole_range = vf_draw_is_property();
    if (kind == VF_DETAIL_KIND_BOOL)
        return (vf_value){.kind = kind, .as_unsigned = vf_detail_any_bool(site)};
    if (kind == VF_DETAIL_KIND_REAL) {
        const double largest = type->size == sizeof(float) ? FLT_MAX : DBL_MAX;
        return (vf_value){.kind = kind,
                          .real = whole_range
                                      ? vf_detail_any_real(site, (double[]){-largest, largest})
                                      : vf_detail_any_real(site, (double[]){LOWEST, HIGHEST})};
    }
    const uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + (kind == VF_DETAIL_KIND_SIGNED));
    if (whole_range && kind == VF_DETAIL_KIND_SIGNED)
        return (vf_value){.kind = kind,
                          .as_signed = vf_detail_any_int(
                              site, (int64_t[]){-(int64_t)largest - 1, (int64_t)largest})};
    return (vf_value){
        .kind = kind,
        .as_unsigned =
            whole_range ? vf_detail_any_uint(site, (uint64_t[]){0, largest})
                        : vf_detail_any_uint(
                              site, (uint64_t[]){LOWEST, largest < HIGHEST ? largest : HIGHEST})};
}

/* There are only two bools, so one is compared with the one before it alone. */
static bool was_given(const vf_value *value) {
    for (const given *it = *latest_given(); it; it = it->earlier) {
        if ((it->value.kind == VF_DETAIL_KIND_BOOL) != (value->kind == VF_DETAIL_KIND_BOOL))
            continue;
        const bool equal = vf_value_compare(&it->value, value) == VF_ORDER_EQUAL;
        if (equal || value->kind == VF_DETAIL_KIND_BOOL) return equal;
    }
    return false;
}

static vf_provision provide_enumerator(const vf_injection *request) {
    const vf_detail_type type = vf_type_described(request->wanted.type, request->wanted.source);
    size_t count = 0;
    while (type.members && type.members[count].name) count++;
    if (count == 0) return VF_UNKNOWN_TYPE;
    vf_draw_begin(request->wanted.site);
    const vf_detail_member *picked = &type.members[vf_draw_even(count - 1)];
    if (vf_draw_is_shown()) vf_draw_show(picked->name);
    vf_draw_end();
    vf_value_write(&(vf_value){.kind = vf_kind_of(&type), .as_signed = picked->position}, &type,
                   request->value);
    return VF_FRESH_VALUE;
}

vf_provision vf_provide_plain(const vf_injection *request) {
    const char *site = request->wanted.site;
    const vf_detail_type *type = &request->wanted.type;
    void *value = request->value;
    if (vf_kind_of(type) == VF_DETAIL_KIND_TEXT) {
        *(char **)value = vf_detail_any_name(site, VF_DETAIL_SLUG);
        return VF_FRESH_VALUE;
    }
    if (request->wanted.is_enum) return provide_enumerator(request);
    if (!vf_kind_is_number(vf_kind_of(type))) return VF_UNKNOWN_TYPE;

    vf_draw_mark mark = vf_draw_attempt();
    for (int tries = 0; tries < PATIENCE; tries++) {
        const vf_value drawn = draw_number(site, type);
        vf_value_write(&drawn, type, value);
        const vf_value stored = vf_distinct_read(type, value);
        /* A property that never saw two bools alike would prove too little. */
        if (!was_given(&stored) || (stored.kind == VF_DETAIL_KIND_BOOL && vf_draw_is_property())) {
            vf_draw_keep(&mark);
            *latest_given() = VF_NEW(given, .earlier = *latest_given(), .value = stored);
            return VF_FRESH_VALUE;
        }
        vf_draw_reject(&mark);
    }
    VF_REFUSE(site, "no %s is left that differs from all the others", type->name);
}
