/* Filing a method's stubs in its lists.
 *
 * Once a method has many stubs, each is filed under the values that it demands exactly, so that a
 * call meets only those that could match. Stubs that merely share a hash share their lists. */
#ifndef VFAKE_MOCK_INDEX_H
#define VFAKE_MOCK_INDEX_H

#include "mock/stub.h"

enum { VF_MOST_KEY_SHAPES = 8 };

/* Adds a new stub or expectation to its method. */
void vf_file_stub(vf_stub *stub);

/* For a method that has an index: stores the lists in it whose stubs could match the call, at most
 * VF_MOST_KEY_SHAPES, and says how many. */
size_t vf_index_find(const vf_call *call, vf_stub_lists **found);

#endif
