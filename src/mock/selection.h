/* The calls of one method that a check is about. */
#ifndef VFAKE_MOCK_SELECTION_H
#define VFAKE_MOCK_SELECTION_H

#include "mock/listing.h"

typedef struct vf_selection {
    vf_method *method;
    const vf_condition *conditions;
    bool only_counts; /* It leaves the calls that it finds unchecked. */
} vf_selection;

/* Returns false, with the reason, if the member or a matcher is unusable. The conditions are in
 * `memory`, which the caller clears. */
bool vf_selection_make(vf_selection *selection, const vf_detail_calls *calls, vf_arena *memory,
                       vf_text *problem);

/* Moves `*index` to the next selected call below `end`, and marks that call as checked unless the
 * selection only counts. Returns false if there is none. */
bool vf_selection_find(const vf_selection *selection, size_t *index, size_t end);

#endif
