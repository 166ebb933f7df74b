/* VF_ANY_ARRAY. */
#include <vfake/data.h>

#include <string.h>

#include "check/spelling.h"
#include "data/distinct.h"

enum { DEFAULT_COUNT = 3 };

struct vf_fill {
    char *items;
    size_t count, filled;
    vf_shape shape;
    bool must_differ;
    vf_distinct distinct;
};

/* A count of 0 is a count, and only its spelling tells it from none. */
static bool names_count(const char *spelling) {
    for (; *spelling; spelling = vf_next_argument(spelling))
        if (vf_argument_names(spelling, "count") != VF_NAMES_OTHER) return true;
    return false;
}

vf_fill *vf_detail_array_begin(const vf_array_options *options, const char *spelling,
                               vf_shape shape, size_t alignment) {
    const size_t count = names_count(spelling) ? options->count : DEFAULT_COUNT;
    vf_fill *fill =
        VF_NEW(vf_fill, .items = vf_new_items(options->site, count, shape.size, alignment),
               .count = count, .shape = shape, .must_differ = options->distinct);
    if (fill->must_differ) vf_distinct_begin(&fill->distinct, options->site, count);
    return fill;
}

bool vf_detail_array_wants(vf_fill *fill) {
    if (fill->filled == fill->count) return false;
    if (fill->must_differ) vf_distinct_try(&fill->distinct);
    return true;
}

void vf_detail_array_offer(vf_fill *fill, const void *item) {
    if (fill->must_differ &&
        !vf_distinct_accept(&fill->distinct, vf_distinct_key(fill->shape, item)))
        return;
    memcpy(fill->items + fill->filled++ * fill->shape.size, item, fill->shape.size);
}

void *vf_detail_array_end(const vf_fill *fill, size_t *count) {
    *count = fill->count;
    return fill->items;
}
