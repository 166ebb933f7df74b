/* Parameters that are plain numbers, text or described enums. */
#include <vfake/data.h>

#include <float.h>
#include <string.h>

#include "data/distinct.h"
#include "inject/inject.h"
#include "value/objects.h"

enum { LOWEST = 2, HIGHEST = 1000, PATIENCE = 10000 };

typedef struct {
    vf_entry entry;
    vf_value value;
} given_number;

typedef struct {
    vf_table numbers;
    bool has_bool, last_bool;
} given_values;

VF_TEST_STATE(given_values, given);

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

/* There are only two bools, so one need only differ from the one before it. In a property it need
 * not, since a property that never saw two alike would prove too little. */
static bool claim_bool(bool value) {
    if (given()->has_bool && given()->last_bool == value && !vf_draw_is_property()) return false;
    given()->has_bool = true;
    given()->last_bool = value;
    return true;
}

/* Returns false if the test has been given that value already, as any type. */
static bool claim_value(vf_value value) {
    if (value.kind == VF_DETAIL_KIND_BOOL) return claim_bool(value.as_unsigned);
    const double rounded = (double)vf_value_as_real(&value);
    const size_t hash = (size_t)vf_hash_number(vf_load_bits(&rounded, sizeof rounded));
    for (const vf_entry *it = NULL; (it = vf_table_find(&given()->numbers, hash, it));)
        if (vf_value_compare(&((const given_number *)it)->value, &value) == VF_ORDER_EQUAL)
            return false;
    vf_table_add_for_test(&given()->numbers, &VF_NEW(given_number, .value = value)->entry, hash);
    return true;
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
        if (claim_value(vf_distinct_read(type, value))) {
            vf_draw_keep(&mark);
            return VF_FRESH_VALUE;
        }
        vf_draw_reject(&mark);
    }
    VF_REFUSE(site, "no %s is left that differs from all the others", type->name);
}
