/* A *relative* of a mocked function does the same job under another name, as unlinkat does for
 * unlink. Its calls are restated as the function's own, and kept in a second mock of the same type.
 * Only prohibitions and counts of 0 look at them. These two need no vf_engine_enter. */
#ifndef VFAKE_MOCK_RELATIVES_H
#define VFAKE_MOCK_RELATIVES_H

#include <vfake/mock.h>

void vf_mock_keep_relatives(const vf_impl *mock, const vf_impl *relatives);

/* `call` is a record of that member. Gives whether a prohibition forbids it. */
bool vf_note_call_of_relative(vf_detail_mocked *member, void *call, vf_detail_forward *to);

#endif
