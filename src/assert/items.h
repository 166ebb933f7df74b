/* What the assertions on arrays share. */
#ifndef VFAKE_CHECK_ITEMS_H
#define VFAKE_CHECK_ITEMS_H

#include <vfake/detail/assert.h>

#include "value/value.h"

enum { VF_ITEMS_SHOWN = 12 };

static inline vf_value vf_item_at(const vf_detail_items *items, size_t index) {
    vf_value item =
        vf_value_read(&items->type, (const char *)items->first + index * items->type.size);
    if (items->has_const_chars) item.origin = VF_TEXT_IN_CONSTANT;
    return item;
}

/* Returns false, with the reason, if the items can't be read. They are the site's argument of that
 * index. */
bool vf_items_are_sound(const vf_detail_site *site, int index, const vf_detail_items *items,
                        vf_text *problem);

/* Lines with a window on each array, around the index `focus`. */
void vf_add_both_arrays(vf_text *details, const vf_detail_items *actual,
                        const vf_detail_items *expected, size_t focus);

#endif
