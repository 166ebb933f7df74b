/* Calls, matchers and stubs in words. No pointer is followed unless it is marked or a matcher asks.
 */
#ifndef VFAKE_MOCK_PRINT_H
#define VFAKE_MOCK_PRINT_H

#include "mock/stub.h"

enum { VF_CALLS_SHOWN = 20 };

/* ---- print.c ---- */

/* camera.save */
void vf_print_method(vf_text *out, const vf_method *method);

/* camera.save(self = #7, path = "a.cam") */
void vf_print_call(vf_text *out, const vf_method *method, vf_call_view call);

/* path is "a.cam", wanted "b.cam" */
void vf_print_mismatch(vf_text *out, const vf_condition *condition, vf_call_view call);

/* file:line: VF_STUB(...) */
void vf_print_stub(vf_text *out, const vf_stub *stub);

/* ---- explain.c ---- */

/* Lines that list the method's calls, and how each stands with the selection, which may be NULL. */
void vf_print_history(vf_text *out, const vf_method *method, const vf_selection *selection);

typedef enum { VF_CALL_UNSTUBBED, VF_CALL_UNIMPLEMENTED, VF_CALL_ON_DISPOSED } vf_call_fault;

/* Fails the test, without a jump, for a call that is running. */
void vf_report_call(vf_method *method, const void *fields, vf_call_fault fault);

#endif
