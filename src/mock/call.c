/* A call: it is recorded, and then answered by a stub, by what is spied on, or with zeroes. */
#include <errno.h>

#include "mock/choose.h"
#include "mock/closures.h"
#include "mock/death.h"
#include "mock/disposal.h"
#include "mock/effects.h"
#include "mock/interrupted.h"
#include "mock/leaves.h"
#include "mock/methods.h"
#include "mock/relatives.h"
#include "mock/stuck.h"
#include "mock/unseen.h"
#include "mock/wraps.h"
#include "mock/wrong_call.h"

/* What happens once the lock is given up. A function that never returns leaves in place of
 * CALL_RETURNS. */
typedef enum { CALL_RETURNS, CALL_FORWARDS, CALL_LEAVES, CALL_ENDS_TEST } call_ending;

/* This stands for the stub in a vf_detail_forward when the function itself never returns. */
static const vf_detail_site never_returning;

static vf_detail_function onward_function(const vf_method *method) {
    const vf_impl *inner = method->mock->inner;
    if (method->real || !inner) return method->real;
    return VF_LOAD(vf_detail_function, (const char *)inner + method->signature->slot);
}

static inline call_ending forward_to(vf_detail_function function, void *context,
                                     vf_detail_forward *to) {
    to->function = function;
    to->outer_context = vf_current_context;
    vf_current_context = context;
    return CALL_FORWARDS;
}

static call_ending go_onward(const vf_call *call, char *fields, vf_detail_function function,
                             vf_detail_forward *to) {
    const vf_method *method = call->method;
    if (!method->real) {
        char *self_impl = fields + sizeof(vf_detail_call_head) + offsetof(vf_resource, impl);
        memcpy(self_impl, (const void *)&method->mock->inner, sizeof(const vf_impl *));
        if (method->resource_parameters) vf_hand_resources_inward(call, fields);
    }
    return forward_to(function, NULL, to);
}

static call_ending refuse_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub) {
    vf_report_wrong_call(call, wrong, stub);
    return CALL_RETURNS;
}

/* Shared libraries and sanitizers start before the program can say that it has a runner. */
static bool is_loading_libraries = VF_DETAIL_HAS_FORK;

__attribute__((constructor(101))) static void note_libraries_loaded(void) {
    is_loading_libraries = false;
}

/* docs/mocks.md has this as a table. */
static call_ending answer_without_stub(const vf_call *call, char *fields, vf_detail_forward *to) {
    const vf_method *method = call->method;
    const vf_detail_function onward = onward_function(method);
    if ((vf_program_has_runner || is_loading_libraries) && !vf_test_is_running() && !onward) {
        if (method->result_size && !method->is_lenient) vf_unjudged_call = method->signature->name;
        return CALL_RETURNS;
    }
    if (vf_expected.is_strict) {
        const bool is_wrap = method->mock->type->wrap && onward == method->signature->real;
        const bool is_excused = method->is_lenient || (onward && !is_wrap);
        if (!is_excused || method->stubs.has_expectation)
            return refuse_call(call, VF_CALL_UNEXPECTED, NULL);
    }
    if (onward)
        return method->never_returns && vf_can_leave() ? CALL_RETURNS
                                                       : go_onward(call, fields, onward, to);
    if (method->is_lenient || method->signature == &vf_base_signatures[VF_DISPOSE_MEMBER])
        return CALL_RETURNS;
    if (method->mock->inner) return refuse_call(call, VF_CALL_UNIMPLEMENTED, NULL);
    if (method->result_size) return refuse_call(call, VF_CALL_UNSTUBBED, NULL);
    return method->stubs.has_times ? refuse_call(call, VF_CALL_IN_EXCESS, NULL) : CALL_RETURNS;
}

static call_ending apply_effects(const vf_stub *stub, const vf_call *call, char *fields,
                                 vf_detail_forward *to) {
    if (stub->role == VF_STUB_FORBIDDING) return refuse_call(call, VF_CALL_FORBIDDEN, stub);
    if (stub->outputs) vf_write_outputs(stub, call);
    if (stub->sets_errno) errno = stub->errno_value;
    const bool leaves = stub->leaves && vf_stub_can_leave(stub->site);
    if (leaves) to->leaving_stub = stub->site;
    if (stub->closure) return forward_to(stub->does, vf_lend_closure(stub, to), to);
    if (stub->does) return forward_to(stub->does, stub->context, to);
    if (!stub->forwards) return leaves ? CALL_LEAVES : CALL_RETURNS;
    const vf_detail_function onward = onward_function(call->method);
    return onward ? go_onward(call, fields, onward, to)
                  : refuse_call(call, VF_CALL_UNIMPLEMENTED, NULL);
}

/* `result` is NULL unless the call has returned. */
static inline void complete_record(const vf_method *method, size_t index, uint64_t order,
                                   uint64_t flags, const void *result) {
    vf_detail_call_head *head = vf_history_find(method, index, order);
    if (!head) return;
    head->order |= flags;
    if (result) vf_copy_result((char *)head + method->result_offset, result, method->result_size);
    if (vf_death_depth()) vf_log_answer(method, index);
}

static inline call_ending record_and_answer(vf_method *method, char *fields,
                                            vf_detail_forward *to) {
    const vf_call call = vf_history_add(method, fields);
    if (method->copied_parameters) vf_history_copy_contents(&call);
    if (vf_death_depth()) vf_log_call(&call);
    if (vf_all_histories.bytes_written > vf_all_histories.checkpoint && vf_is_stuck(&call))
        return CALL_ENDS_TEST;

    to->leaving_stub = method->never_returns ? &never_returning : NULL;
    char *result = fields + method->result_offset;
    call_ending ending = CALL_RETURNS;
    uint64_t flags = 0;
    const char *stubbed = NULL;
    const vf_stub *stub = NULL;
    if (method->mock->checks_handles &&
        vf_is_disposed_handle(method->mock,
                              VF_LOAD(vf_handle, fields + sizeof(vf_detail_call_head)))) {
        refuse_call(&call, VF_CALL_ON_DISPOSED, NULL);
    } else if ((stub = vf_choose_stub(&call, &stubbed))) {
        if (stubbed) vf_copy_result(result, stubbed, method->result_size);
        if (stub->has_effects) ending = apply_effects(stub, &call, fields, to);
        flags =
            stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_EXPECTED ? VF_CALL_CHECKED : 0;
    } else {
        ending = answer_without_stub(&call, fields, to);
    }
    if (vf_is_child_of_test) vf_note_forked_call(method, stub);
    if (ending == CALL_RETURNS && !to->leaving_stub) {
        complete_record(method, call.index, call.order, flags | VF_CALL_RETURNED, result);
        return CALL_RETURNS;
    }
    if (flags) complete_record(method, call.index, call.order, flags, NULL);
    to->member = method->member;
    to->index = call.index;
    to->order = call.order;
    return ending == CALL_RETURNS ? CALL_LEAVES : ending;
}

VF_DETAIL_NORETURN static void leave_as_told(const vf_detail_forward *to) {
    vf_leave_call(to->member, to->leaving_stub == &never_returning ? NULL : to->leaving_stub);
}

/* Only a function's signature can have a real function. */
static const vf_detail_signature *function_signature(const vf_detail_mocked *member) {
    if (member->function) return member->function->signatures;
    const vf_detail_mock_type *type = member->mock->type;
    return type->thunks ? NULL : &type->signatures[member - member->mock->members];
}

/* Sends a call that is not recorded to the real function, if there is one. */
static bool bypass_mock(const vf_detail_mocked *member, vf_detail_forward *to) {
    const vf_detail_signature *signature = function_signature(member);
    *to = (vf_detail_forward){.function = signature ? signature->real : NULL};
    return to->function != NULL;
}

__attribute__((cold)) static bool call_from_handler(vf_detail_mocked *member, const char *fields,
                                                    vf_detail_forward *to) {
    const bool forwards = bypass_mock(member, to);
#if VF_DETAIL_HAS_FORK
    if (forwards) to->context = vf_postpone_call(member, function_signature(member), fields);
#else
    (void)fields;
#endif
    if (!to->context) vf_note_lost_call(member);
    return forwards;
}

#if VF_DETAIL_HAS_FORK
/* It reports a call that a strict test does not allow, as it would have at the time. */
static bool would_have_gone_to_real(const vf_call *call) {
    const vf_method *method = call->method;
    const char *stubbed = NULL;
    if (method->real != method->signature->real || vf_choose_stub(call, &stubbed)) return false;
    vf_detail_forward to = {.outer_context = vf_current_context};
    answer_without_stub(call, NULL, &to);
    vf_current_context = to.outer_context;
    return true;
}

void vf_catch_up(void) {
    const int saved_errno = errno;
    vf_engine_enter();
    vf_record_postponed_calls(would_have_gone_to_real);
    vf_engine_leave();
    errno = saved_errno;
}
#endif

/* Inlined into a thunk by link-time optimisation, this draws false warnings about the call's size.
 */
__attribute__((noinline)) bool vf_detail_call_function(vf_detail_mocked *member, void *call,
                                                       vf_detail_forward *to) {
    if (vf_is_in_engine) return call_from_handler(member, call, to);
    vf_engine_enter();
    const call_ending ending = record_and_answer(vf_method_of(member), call, to);
    vf_engine_leave();
    if (ending <= CALL_FORWARDS) return ending == CALL_FORWARDS;
    if (ending == CALL_LEAVES) leave_as_told(to);
    vf_end_test_now();
}

void vf_mock_keep_relatives(const vf_impl *mock, const vf_impl *relatives) {
    vf_mock_of(mock)->relatives = vf_mock_of(relatives);
    vf_mock_of(relatives)->is_of_relatives = true;
}

bool vf_note_call_of_relative(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (vf_is_in_engine) return call_from_handler(vf_relatives_of(member), call, to), false;
    vf_engine_enter();
    const vf_call restated = vf_history_add(vf_method_of(vf_relatives_of(member)), call);
    if (restated.method->copied_parameters) vf_history_copy_contents(&restated);
    if (vf_death_depth()) vf_log_call(&restated);
    vf_call own = restated;
    own.method = vf_method_of(member);
    const vf_stub *stub = own.method->stubs.has_prohibition ? vf_choose_prohibition(&own) : NULL;
    if (stub) refuse_call(&restated, VF_CALL_FORBIDDEN, stub);
    vf_engine_leave();
    return false;
}

bool vf_detail_call_public(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (!vf_call_is_own() && !vf_recognise_runners_call && vf_test_is_running())
        return vf_detail_call_function(member, call, to);
    const vf_detail_function libc = vf_detail_call_for_libc(member);
    if (!libc) return !vf_is_looking_for_libc && vf_detail_call_function(member, call, to);
    *to = (vf_detail_forward){.function = libc};
    return true;
}

bool vf_detail_call_wrap(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (!vf_test_is_running() || vf_call_is_runners()) return bypass_mock(member, to);
    return vf_detail_call_function(member, call, to);
}

bool vf_detail_call_method(size_t member_offset, void *call, vf_detail_forward *to) {
    const char *self = (const char *)call + sizeof(vf_detail_call_head);
    vf_mock *mock = vf_mock_of(VF_LOAD(const vf_impl *, self + offsetof(vf_resource, impl)));
    return vf_detail_call_function((void *)((char *)vf_impl_of(mock) + member_offset), call, to);
}

void vf_detail_forwarded(const vf_detail_forward *to, const void *result) {
    if (!to->member) {
#if VF_DETAIL_HAS_FORK
        if (to->context) vf_postponed_call_returned(to->context, result);
#endif
        return;
    }
    vf_current_context = to->outer_context;
    if (to->leaving_stub) leave_as_told(to);
    if (!result) return;
    vf_engine_enter();
    if (to->member->method)
        complete_record(to->member->method, to->index, to->order, VF_CALL_RETURNED, result);
    vf_engine_leave();
}
