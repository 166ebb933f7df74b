/* The pointers that callers pass: explaining a crash at one, and finding one from its copy. */
#ifndef VFAKE_MOCK_POINTERS_H
#define VFAKE_MOCK_POINTERS_H

#include "mock/state.h"

typedef enum vf_purpose { VF_TO_COPY, VF_TO_MATCH, VF_TO_WRITE, VF_PURPOSES } vf_purpose;

extern const vf_detail_parameter *volatile vf_followed[VF_PURPOSES];

/* Says which parameter's pointer the engine is about to follow, or with NULL that it is done. */
static inline void vf_follow(vf_purpose purpose, const vf_detail_parameter *parameter) {
    atomic_signal_fence(memory_order_seq_cst);
    vf_followed[purpose] = parameter;
    atomic_signal_fence(memory_order_seq_cst);
}

/* The address that the caller passed, if this is a copy in a history. Otherwise the pointer. */
const void *vf_address_passed(const void *pointer);

/* Notes that VF_CALL has given this thread that call, whose pointers an assertion may now follow.
 */
void vf_note_call_read(const vf_method *method, size_t index);

/* From now on, crashes are explained, and assertions take a copy for the address that was passed.
 */
void vf_watch_pointers(void);

#endif
