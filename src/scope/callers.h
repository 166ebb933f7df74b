/* Telling another runner's calls to libc from those of the code under test, by the stack. */
#ifndef VFAKE_SCOPE_CALLERS_H
#define VFAKE_SCOPE_CALLERS_H

#include "port/code.h"

typedef enum {
    VF_FRAME_SAYS_NOTHING,
    VF_FRAME_OF_RUNNER,
    VF_FRAME_OF_USER,
    VF_FRAME_KINDS
} vf_frame_kind;

typedef vf_frame_kind vf_frame_judge(const vf_code_place *place, uintptr_t return_address);

/* The innermost frame that says something decides. Answers are kept, so a program has one judge. */
bool vf_stack_shows_runner(vf_frame_judge *judge);

/* Recognises the calls of cmocka, Check and Unity. */
bool vf_is_c_runners_call(void);

#endif
