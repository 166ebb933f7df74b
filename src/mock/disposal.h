/* Which of a mock's handles are disposed. */
#ifndef VFAKE_MOCK_DISPOSAL_H
#define VFAKE_MOCK_DISPOSAL_H

#include "mock/state.h"

/* It asks a spy's provider too, with the lock dropped. */
bool vf_is_disposed_handle(const vf_mock *mock, vf_handle handle);

/* Returns false if it was listed already. */
bool vf_list_as_disposed(vf_mock *mock, vf_handle handle);

#endif
