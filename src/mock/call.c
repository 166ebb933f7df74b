/* A call: it is recorded, and answered by a stub, by what is spied on, or with zeroes. */
#include <errno.h>

#include "mock/print.h"

VF_THREAD_LOCAL void *vf_mock_context;

void *vf_stub_context(void) { return vf_mock_context; }

void vf_detail_forwarded(void *outer_context) { vf_mock_context = outer_context; }

bool vf_detail_bypasses(void) { return vf_own_depth || !vf_current.outcome; }

static vf_forward forward_to(vf_function function, void *context) {
    const vf_forward to = {function, vf_mock_context};
    vf_mock_context = context;
    return to;
}

static void write_outputs(const vf_stub *stub, vf_call_view call) {
    for (const vf_stub_output *output = stub->outputs; output; output = output->next) {
        void *target = NULL;
        memcpy((void *)&target, call.fields + output->parameter->offset, sizeof target);
        const vf_output *what = &output->what;
        const size_t room = what->room < 0 ? SIZE_MAX : vf_argument_size(call, (size_t)what->room);
        if (target) memcpy(target, what->data, what->size < room ? what->size : room);
    }
}

static vf_forward answer_zeroes(const vf_method *method, void *result) {
    if (result) memset(result, 0, method->signature->result_size);
    return (vf_forward){0};
}

static vf_function inner_method(const vf_mock *mock, size_t index) {
    if (index == VF_DISPOSE_MEMBER) return (vf_function)mock->inner->dispose;
    if (index == VF_NAME_MEMBER) return (vf_function)mock->inner->name;
    vf_function function = NULL;
    memcpy((void *)&function,
           (const char *)(mock->inner + 1) + (index - VF_BASE_MEMBERS) * sizeof function,
           sizeof function);
    return function;
}

static vf_forward answer_unstubbed(vf_method *method, void *fields, void *result) {
    if (method->real) return forward_to(method->real, NULL);
    const vf_mock *mock = method->member->mock;
    const size_t index = (size_t)(method->member - mock->members);
    const vf_function inner = mock->inner ? inner_method(mock, index) : NULL;
    if (inner) {
        memcpy((char *)fields + offsetof(vf_resource, impl), (const void *)&mock->inner,
               sizeof(vf_impl *));
        return forward_to(inner, NULL);
    }
    const bool optional = mock->type->name && index < VF_BASE_MEMBERS;
    if (!method->lenient && !optional && (result || mock->inner))
        vf_report_call(method, fields, mock->inner ? VF_CALL_UNIMPLEMENTED : VF_CALL_UNSTUBBED);
    return answer_zeroes(method, result);
}

static inline vf_forward answer_with_result(const vf_method *method, const vf_stub *stub,
                                            void *result) {
    if (result) vf_copy_small(result, (const char *)stub->end, method->signature->result_size);
    return (vf_forward){0};
}

__attribute__((noinline)) static vf_forward answer_in_full(vf_method *method, const vf_stub *stub,
                                                           void *fields, void *result) {
    if (!stub) return answer_unstubbed(method, fields, result);
    write_outputs(stub, (vf_call_view){method->signature, fields, false});
    if (stub->sets_errno) errno = stub->errno_value;
    return stub->does ? forward_to(stub->does, stub->context)
                      : answer_with_result(method, stub, result);
}

__attribute__((noinline)) static vf_forward answer_with_care(vf_method *method, void *fields,
                                                             void *result) {
    vf_mock *mock = method->member->mock;
    const size_t index = method->member->count - 1;
    if (mock->checks_handles) {
        vf_handle handle = 0;
        memcpy(&handle, fields, sizeof handle);
        if (vf_mock_has_disposed(mock, handle)) {
            vf_report_call(method, fields, VF_CALL_ON_DISPOSED);
            return answer_zeroes(method, result);
        }
    }
    const vf_stub *stub =
        method->special
            ? vf_stub_choose_special(method, fields, index)
            : vf_stub_choose_standing(method, (vf_call_view){method->signature, fields, false});
    return answer_in_full(method, stub, fields, result);
}

__attribute__((always_inline)) static inline vf_forward take_call(vf_member *member, void *fields,
                                                                  void *result) {
    vf_forward to;
    vf_own_lock(&vf_mock_lock);
    vf_method *method = vf_method_of(member);
    vf_history_add(method, member, fields);
    if (method->special || member->mock->checks_handles) {
        to = answer_with_care(method, fields, result);
    } else {
        const vf_stub *stub =
            vf_stub_choose_standing(method, (vf_call_view){method->signature, fields, false});
        to = stub && stub->only_returns ? answer_with_result(method, stub, result)
                                        : answer_in_full(method, stub, fields, result);
    }
    vf_own_unlock(&vf_mock_lock);
    return to;
}

vf_forward vf_detail_function_call(vf_member *member, void *call, void *result) {
    return take_call(member, call, result);
}

vf_forward vf_detail_method_call(size_t member_offset, void *call, void *result) {
    const vf_impl *impl = NULL;
    __builtin_memcpy((void *)&impl, (char *)call + offsetof(vf_resource, impl), sizeof(vf_impl *));
    void *member = (char *)(vf_mock_of(impl) + 1) + member_offset;
    return take_call(member, call, result);
}

VF_DETAIL_PRINTF(2, 0)
const char *vf_detail_formatted(vf_member *member, const char *format, va_list arguments) {
    if (!format) return NULL;
    vf_text text = {0};
    vf_text_vprintf(&text, format, arguments);
    vf_own_lock(&vf_mock_lock);
    const char *kept = vf_history_keep(vf_method_of(member), text.items, text.count, 1);
    vf_own_unlock(&vf_mock_lock);
    vf_text_free(&text);
    return kept;
}
