#include "mock/interrupted.h"

#include "mock/death.h"
#include "mock/methods.h"
#include "mock/parameters.h"

static const vf_detail_mock_type *volatile type_of_lost_call;

void vf_note_lost_call(const vf_detail_mocked *member) {
    type_of_lost_call = member->function ? member->function : member->mock->type;
    if (vf_current.outcome) vf_current.outcome->failed = true;
}

void vf_report_lost_call(void) {
    const vf_detail_mock_type *type = type_of_lost_call;
    if (!type) return;
    type_of_lost_call = NULL;
    vf_record_failure(
        type->place,
        "a signal handler called the mock of %s while its thread was inside a mock, so "
        "no stub could answer the call\n"
        "    raise the signal between calls, or from a stub's .does",
        type->name ? type->name : type->signatures->name);
}

#if VF_DETAIL_HAS_FORK /* Elsewhere, nothing can give a handler memory. */

/* The record follows this, and then a head and the bytes for each marked pointer that is not NULL.
 */
struct vf_postponed_call {
    _Alignas(max_align_t) vf_postponed_call *next;
    vf_detail_mocked *member;
    const vf_detail_parameter *result;
    size_t size;
    bool has_returned;
};

VF_THREAD_LOCAL vf_postponed_call *_Atomic vf_newest_postponed_call;

/* Its size is SIZE_MAX if the call's length is impossible. */
static vf_copy_head head_for(const vf_detail_signature *signature, const char *fields,
                             size_t index) {
    const vf_detail_parameter *parameter = &signature->parameters[index];
    const char *address = parameter->pointee ? vf_pointer_at(fields + parameter->offset) : NULL;
    if (!address) return (vf_copy_head){0};
    switch (parameter->pointee->mark) {
    case VF_DETAIL_AS_STRING: return (vf_copy_head){address, strlen(address)};
    case VF_DETAIL_AS_POINTEE: return (vf_copy_head){address, parameter->pointee->size};
    default: return (vf_copy_head){address, vf_measured_size(fields, index, parameter->pointee)};
    }
}

vf_postponed_call *vf_postpone_call(vf_detail_mocked *member, const vf_detail_signature *signature,
                                    const char *fields) {
    size_t size = sizeof(vf_postponed_call) + signature->call_size;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const vf_copy_head head = head_for(signature, fields, i);
        if (head.size > PTRDIFF_MAX - size - sizeof head) return NULL;
        size += sizeof head + head.size;
    }
    vf_postponed_call *call = vf_pages_new(size);
    if (!call) return NULL;
    *call = (vf_postponed_call){.member = member,
                                .result = &signature->parameters[signature->parameter_count],
                                .size = size};
    char *next = (char *)memcpy(call + 1, fields, signature->call_size) + signature->call_size;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const vf_copy_head head = head_for(signature, fields, i);
        if (!head.address) continue;
        memcpy(next, &head, sizeof head);
        next = (char *)memcpy(next + sizeof head, head.address, head.size) + head.size;
    }
    /* A handler may be interrupted in turn, but the list is only read once all have returned. */
    call->next = atomic_exchange(&vf_newest_postponed_call, call);
    return call;
}

void vf_postponed_call_returned(vf_postponed_call *call, const void *result) {
    if (!result) return;
    vf_copy_result((char *)(call + 1) + call->result->offset, result, call->result->type.size);
    call->has_returned = true;
}

static bool has_struct_texts(const vf_method *method) {
    for (size_t i = 0; method->structs && i < method->signature->parameter_count; i++)
        if (vf_type_has_text(&method->structs[i])) return true;
    return false;
}

/* The text in a described struct was not copied in time. */
static bool record_postponed(const vf_postponed_call *postponed,
                             bool (*went_the_right_way)(const vf_call *call)) {
    vf_method *method = vf_method_of(postponed->member);
    if (has_struct_texts(method)) return false;
    const char *entry = (const char *)(postponed + 1);
    const vf_call call = vf_add_logged_call(method, entry);
    vf_detail_call_head *head = vf_record_at(method, call.index);
    vf_copy_result((char *)head + method->result_offset, entry + method->result_offset,
                   method->result_size);
    if (postponed->has_returned) head->order |= VF_CALL_RETURNED;
    if (vf_death_depth()) vf_log_call(&call), vf_log_answer(method, call.index);
    return went_the_right_way(&call);
}

void vf_record_postponed_calls(bool (*went_the_right_way)(const vf_call *call)) {
    vf_postponed_call *oldest = NULL, *next = NULL;
    for (vf_postponed_call *call = atomic_exchange(&vf_newest_postponed_call, NULL); call;
         call = next) {
        next = call->next;
        call->next = oldest;
        oldest = call;
    }
    for (vf_postponed_call *call = oldest; call; call = next) {
        next = call->next;
        if (!record_postponed(call, went_the_right_way)) vf_note_lost_call(call->member);
        vf_pages_free(call, call->size);
    }
}

#endif
