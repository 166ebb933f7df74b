/* Parameters that are plain numbers or text. */
#include <vfake/data.h>

#include <float.h>
#include <string.h>

#include "check/value.h"
#include "data/draw.h"
#include "inject/inject.h"

enum { LOWEST = 2, HIGHEST = 1000, PATIENCE = 10000 };

typedef struct given {
    const struct given *earlier;
    vf_value value;
} given;

static const given *latest;
static uint64_t test; /* the vf_scope_serial that `latest` is for */

static vf_value draw_number(const char *site, vf_shape shape) {
    const bool whole_range = vf_draw_is_property();
    if (shape.kind == VF_KIND_BOOL)
        return (vf_value){.kind = shape.kind, .as_unsigned = vf_detail_any_bool(site)};
    if (shape.kind == VF_KIND_REAL) {
        const double largest = shape.size == sizeof(float) ? FLT_MAX : DBL_MAX;
        return (vf_value){.kind = shape.kind,
                          .real = whole_range
                                      ? vf_detail_any_real(site, (double[]){-largest, largest})
                                      : vf_detail_any_real(site, (double[]){LOWEST, HIGHEST})};
    }
    const uint64_t largest = UINT64_MAX >> (64 - 8 * shape.size + (shape.kind == VF_KIND_SIGNED));
    if (whole_range && shape.kind == VF_KIND_SIGNED)
        return (vf_value){.kind = shape.kind,
                          .as_signed = vf_detail_any_int(
                              site, (int64_t[]){-(int64_t)largest - 1, (int64_t)largest})};
    return (vf_value){
        .kind = shape.kind,
        .as_unsigned =
            whole_range ? vf_detail_any_uint(site, (uint64_t[]){0, largest})
                        : vf_detail_any_uint(
                              site, (uint64_t[]){LOWEST, largest < HIGHEST ? largest : HIGHEST})};
}

/* There are only two bools, so one is compared with the one before it alone. */
static bool was_given(const vf_value *value) {
    for (const given *it = latest; it; it = it->earlier) {
        if ((it->value.kind == VF_KIND_BOOL) != (value->kind == VF_KIND_BOOL)) continue;
        const bool equal = vf_value_compare(&it->value, value) == VF_ORDER_EQUAL;
        if (equal || value->kind == VF_KIND_BOOL) return equal;
    }
    return false;
}

vf_provision vf_provide_plain(const vf_request *request, void *value) {
    if (request->shape.kind == VF_KIND_TEXT) {
        *(char **)value = vf_detail_any_name(request->site, VF_DETAIL_SLUG);
        return VF_FRESH_VALUE;
    }
    if (!vf_kind_is_number(request->shape.kind) || request->is_enum) return VF_UNKNOWN_TYPE;
    if (test != vf_scope_serial) latest = NULL;
    test = vf_scope_serial;

    vf_draw_mark mark = vf_draw_attempt();
    for (int tries = 0; tries < PATIENCE; tries++) {
        const vf_value drawn = draw_number(request->site, request->shape);
        vf_value_store(&drawn, request->shape, value);
        const vf_value stored = vf_value_load(request->shape, value);
        /* A property that never saw two bools alike would prove too little. */
        if (!was_given(&stored) || (stored.kind == VF_KIND_BOOL && vf_draw_is_property())) {
            vf_draw_keep(&mark);
            latest = VF_NEW(given, .earlier = latest, .value = stored);
            return VF_FRESH_VALUE;
        }
        vf_draw_reject(&mark);
    }
    VF_REFUSE(request->site, "no %s is left that differs from all the others", request->type);
}
