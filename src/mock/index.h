/* Once a method has many stubs, new ones are filed under the values that they demand exactly, so
 * that a call meets only those that could match. Stubs that merely share a hash share their lists.
 */
#ifndef VFAKE_MOCK_INDEX_H
#define VFAKE_MOCK_INDEX_H

#include "mock/stub.h"

enum { VF_STUBS_BEFORE_INDEX = 16, VF_MOST_KEY_SHAPES = 8 };

/* The lists for that stub, or NULL if it demands no exact value. The method has special stubs. */
vf_stub_lists *vf_index_lists_of(vf_method *method, const vf_stub *stub);

/* Stores the lists whose stubs could match the call, at most VF_MOST_KEY_SHAPES, and says how many.
 */
size_t vf_index_find(const vf_stub_index *index, vf_call_view call, vf_stub_lists **found);

#endif
