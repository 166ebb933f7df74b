/* Calls that no history here holds: those of a forked child, and those of tests that have ended. */
#ifndef VFAKE_MOCK_UNSEEN_H
#define VFAKE_MOCK_UNSEEN_H

#include "mock/stub.h"

/* Gives the reason if "no such call came" could not fail here. */
void vf_refuse_ended_calls(vf_text *problem);

#if VF_DETAIL_HAS_FORK
/* The code under test has forked this process. */
extern bool vf_is_child_of_test;

/* Tells the test's process of a call in such a child. `stub` answered it, or is NULL. */
void vf_note_forked_call(const vf_method *method, const vf_stub *stub);

/* Gives the reason if a child has called one of these members. A null `first` stands for all. */
void vf_refuse_forked_calls(const vf_detail_mocked *first, size_t count, vf_text *problem);

/* Fails the test if one of the method's counted stubs has answered in a child. */
void vf_settle_forked_calls(const vf_method *method);

void vf_forget_forked_calls(const vf_detail_mocked *member);
#else
#define vf_is_child_of_test false
#define vf_note_forked_call(method, stub) ((void)0)
#define vf_refuse_forked_calls(first, count, problem) ((void)0)
#define vf_settle_forked_calls(method) ((void)0)
#define vf_forget_forked_calls(member) ((void)0)
#endif

#endif
