/* VF_ANY_ARRAY. */
#include <vfake/data.h>

#include <string.h>

#include "data/distinct.h"
#include "value/spelling.h"

enum { DEFAULT_COUNT = 3 };

struct vf_detail_array {
    char *items;
    size_t count, filled;
    vf_detail_type item;
    bool must_differ;
    vf_distinct distinct;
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
        VF_NEW(vf_detail_array, .items = vf_new_items(options->site, count, item->size, alignment),
               .count = count, .item = *item, .must_differ = options->distinct);
    if (array->must_differ) vf_distinct_begin(&array->distinct, options->site, count);
    return array;
}

bool vf_detail_array_wants(vf_detail_array *array) {
    if (array->filled == array->count) return false;
    if (array->must_differ) vf_distinct_try(&array->distinct);
    return true;
}

void vf_detail_array_offer(vf_detail_array *array, const void *item) {
    if (array->must_differ &&
        !vf_distinct_accept(&array->distinct, vf_distinct_key(&array->item, item)))
        return;
    memcpy(array->items + array->filled++ * array->item.size, item, array->item.size);
}

void *vf_detail_array_end(const vf_detail_array *array, size_t *count) {
    *count = array->count;
    return array->items;
}
