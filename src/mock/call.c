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

static bool is_on_disposed_handle(vf_mock *mock, const void *fields) {
    vf_handle handle = 0;
    memcpy(&handle, fields, sizeof handle);
    return vf_mock_has_disposed(mock, handle);
}

__attribute__((noinline)) static vf_forward answer_call(vf_member *member, void *fields,
                                                        void *result) {
    vf_method *method = vf_method_of(member);
    const vf_call_view call = {method->signature, fields, false};
    const size_t index = member->count;
    vf_history_add(method, member, fields);
    if (member->mock->checks_handles && is_on_disposed_handle(member->mock, fields)) {
        vf_report_call(method, fields, VF_CALL_ON_DISPOSED);
        return answer_zeroes(method, result);
    }
    const vf_stub *stub = method->special ? vf_stub_choose_special(method, fields, index)
                                          : vf_stub_choose_standing(method->newest, call);
    if (!stub) return answer_unstubbed(method, fields, result);
    if (stub->outputs) write_outputs(stub, call);
    if (stub->sets_errno) errno = stub->errno_value;
    if (stub->does) return forward_to(stub->does, stub->context);
    if (result) vf_copy_small(result, (const char *)stub->end, call.signature->result_size);
    return (vf_forward){0};
}

/* The same outcome as answer_call for the commonest call, in code that calls nothing: the method
 * was also the last to be called, and its newest stub matches and only returns a word. */
__attribute__((always_inline)) static inline bool answer_quickly(vf_member *member,
                                                                 const char *fields, void *result) {
    const vf_method *method = vf_last_called;
    if (!method || method != member->method) return false;
    const vf_stub *stub = method->quick;
    const size_t count = member->count;
    if (!stub || count == method->capacity) return false;
    for (const vf_condition *condition = stub->conditions; condition != stub->end; condition++)
        if (!vf_word_in_range(condition, fields)) return false;
    const size_t size = method->call_size;
    member->count = count + 1;
    vf_copy_pieces((char *)member->calls + count * size, fields, size);
    if (result) vf_copy_word(result, (const char *)stub->end, method->signature->result_size);
    return true;
}

__attribute__((noinline)) static vf_forward answer_under_lock(vf_member *member, void *call,
                                                              void *result) {
    vf_own_lock(&vf_mock_lock);
    const vf_forward to = !VF_SINGLE_THREADED && answer_quickly(member, call, result)
                              ? (vf_forward){0}
                              : answer_call(member, call, result);
    vf_own_unlock(&vf_mock_lock);
    return to;
}

__attribute__((always_inline)) static inline vf_forward take_call(vf_member *member, void *call,
                                                                  void *result) {
    if (VF_SINGLE_THREADED && answer_quickly(member, call, result)) return (vf_forward){0};
    return answer_under_lock(member, call, result);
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
