/* A call: it is recorded, and answered by a stub, by what is spied on, or with zeroes. */
#include <vfake/check/fault.h>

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

/* Another thread may use the stub up while its predicate runs. */
static inline bool stub_can_answer(const vf_stub *stub, vf_call_view call) {
    return !stub->calls_to_skip && stub->uses_left && vf_stub_matches(stub, call) &&
           stub->uses_left;
}

static vf_stub *take_fault_stub(const vf_method *method, vf_call_view call) {
    vf_stub *stub = method->faults;
    while (stub && !(stub_can_answer(stub, call) && vf_fault(stub->fault))) stub = stub->next;
    if (stub && stub->counted) stub->uses_left--;
    return stub;
}

/* Used-up stubs leave the queue from its head, so that its end stays in place. */
static vf_stub *take_queued_stub(vf_method *method, vf_call_view call) {
    vf_stub *stub = method->queue;
    for (vf_stub *before = NULL; stub && !stub_can_answer(stub, call); stub = stub->next) {
        if (before && !stub->uses_left && stub->next)
            before->next = stub->next;
        else
            before = stub;
    }
    if (stub) stub->uses_left--;
    while (method->queue && !method->queue->uses_left) method->queue = method->queue->next;
    return stub;
}

static void let_call_go_by(vf_method *method, vf_call_view call) {
    for (vf_stub *stub = method->waiting; stub; stub = stub->next_waiting)
        if (stub->calls_to_skip && vf_stub_matches(stub, call) && stub->calls_to_skip)
            stub->calls_to_skip--;
    while (method->waiting && !method->waiting->calls_to_skip)
        method->waiting = method->waiting->next_waiting;
}

static inline const vf_stub *choose_stub(vf_method *method, vf_call_view call, size_t index) {
    const vf_stub *stub = method->faults ? take_fault_stub(method, call) : NULL;
    if (!stub && method->queue) {
        stub = take_queued_stub(method, call);
        if (stub && index < method->member->count) vf_history_check(method, index);
    }
    if (!stub) {
        stub = method->standing;
        while (stub && (stub->calls_to_skip || !vf_stub_matches(stub, call))) stub = stub->next;
    }
    if (method->waiting) let_call_go_by(method, call);
    return stub;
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

static inline vf_forward answer_call(vf_member *member, void *fields, void *result) {
    vf_method *method = vf_method_of(member);
    vf_mock *mock = member->mock;
    const vf_call_view call = {method->signature, fields, false};
    const size_t index = vf_history_add(method, fields);
    if ((mock->disposed.count || mock->inner) && is_on_disposed_handle(mock, fields)) {
        vf_report_call(method, fields, VF_CALL_ON_DISPOSED);
        return answer_zeroes(method, result);
    }
    const vf_stub *stub = choose_stub(method, call, index);
    if (!stub) return answer_unstubbed(method, fields, result);
    if (stub->outputs) write_outputs(stub, call);
    if (stub->sets_errno) errno = stub->errno_value;
    if (stub->does) return forward_to(stub->does, stub->context);
    if (result) memcpy(result, stub->returns, call.signature->result_size);
    return (vf_forward){0};
}

vf_forward vf_detail_function_call(vf_member *member, void *call, void *result) {
    vf_own_lock(&vf_mock_lock);
    const vf_forward to = answer_call(member, call, result);
    vf_own_unlock(&vf_mock_lock);
    return to;
}

vf_forward vf_detail_method_call(size_t member_offset, void *call, void *result) {
    const vf_impl *impl = NULL;
    __builtin_memcpy((void *)&impl, (char *)call + offsetof(vf_resource, impl), sizeof(vf_impl *));
    void *member = (char *)(vf_mock_of(impl) + 1) + member_offset;
    return vf_detail_function_call(member, call, result);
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
