/* A call on a mock: it is recorded, and then answered by a stub, by what is spied on, or with
 * zeroes. record_and_answer is the place to start. */
#include <vfake/check/fault.h>
#include <vfake/detail/mock_closure.h>

#include <errno.h>

#include "mock/match/match.h"
#include "mock/relatives.h"

/* ---- Choosing the stub, in the order of the table in docs/mocks.md ----
 *
 * A predicate runs with the engine paused, so another call may use a stub up while it is asked. */

__attribute__((always_inline)) static inline bool stub_can_answer(const vf_stub *stub,
                                                                  const vf_call *call) {
    return vf_countdown_is_due(&stub->schedule.countdown) &&
           vf_conditions_hold(stub->conditions, call);
}

static vf_stub *choose_prohibition(const vf_call *call) {
    vf_stub_lists *lists[VF_MOST_LISTS];
    for (size_t i = vf_lists_for_call(call, lists); i-- > 0;)
        for (vf_stub *stub = lists[i]->forbidding; stub; stub = stub->next)
            if (stub_can_answer(stub, call)) return stub;
    return NULL;
}

static vf_stub *choose_fault(const vf_call *call) {
    for (vf_stub *stub = call->method->stubs.faults; stub; stub = stub->next) {
        if (!stub_can_answer(stub, call) || !stub->schedule.countdown.left) continue;
        if (!stub->was_reached && !vf_faults_are_paused())
            vf_stub_undergo(stub, VF_STUB_IS_REACHED);
        if (vf_fault(stub->fault_label)) return stub;
    }
    return NULL;
}

/* After a fault, the error path may skip expected calls. This moves on to the one that it makes. */
static vf_stub *choose_later_expectation(const vf_call *call) {
    if (!vf_faulted()) return NULL;
    vf_stub *stub = vf_next_expectation();
    while (stub && !(stub->method == call->method && stub_can_answer(stub, call)))
        stub = stub->next;
    while (stub && stub->expected_before) vf_dequeue_expectation(vf_expected.first);
    return stub;
}

/* Counts the call for each stub in the lists whose .after has yet to go by. */
static void let_call_pass(vf_stub_lists *lists, const vf_call *call) {
    for (vf_stub *stub = lists->waiting; stub; stub = stub->next_waiting)
        if (stub->schedule.countdown.to_skip && vf_conditions_hold(stub->conditions, call))
            vf_stub_undergo(stub, VF_STUB_IS_PASSED);
    while (lists->waiting && !lists->waiting->schedule.countdown.to_skip)
        lists->waiting = lists->waiting->next_waiting;
}

/* This unlinks the used-up stubs that it passes. It leaves the last one, which `queue_end` points
 * at, until the whole queue is used up. */
__attribute__((always_inline)) static inline vf_stub *best_stub_in(vf_stub_lists *lists,
                                                                   const vf_call *call) {
    while (lists->queue && !lists->queue->schedule.countdown.left)
        lists->queue = lists->queue->next;
    for (vf_stub *stub = lists->queue, *before = NULL; stub; stub = stub->next) {
        if (stub_can_answer(stub, call)) return stub;
        if (before && !stub->schedule.countdown.left && stub->next)
            before->next = stub->next;
        else
            before = stub;
    }
    vf_stub *stub = lists->standing;
    while (stub && !stub_can_answer(stub, call)) stub = stub->next;
    return stub;
}

__attribute__((always_inline)) static inline vf_stub *choose_expectation(const vf_call *call) {
    vf_stub *next = vf_next_expectation();
    return next && next->method == call->method && stub_can_answer(next, call) ? next : NULL;
}

/* Whether an expectation or a .times stub was waiting for a call that a fault point has answered.
 */
__attribute__((cold)) static bool was_wanted(const vf_call *call) {
    for (const vf_stub *stub = vf_next_expectation(); stub; stub = stub->next)
        if (stub->method == call->method && stub_can_answer(stub, call)) return true;
    vf_stub_lists *lists[VF_MOST_LISTS];
    for (size_t i = vf_lists_for_call(call, lists); i-- > 0;)
        for (const vf_stub *stub = lists[i]->queue; stub; stub = stub->next)
            if (stub->role == VF_STUB_COUNTED && stub_can_answer(stub, call)) return true;
    return false;
}

/* Returns the stub that answers, or NULL. It spends one use of the stub, and stores the result that
 * the stub gives. */
__attribute__((always_inline)) static inline vf_stub *choose_stub(const vf_call *call,
                                                                  const char **result) {
    struct vf_method_stubs *stubs = &call->method->stubs;
    vf_stub_lists *filed[VF_MOST_KEY_SHAPES];
    const size_t filed_count = vf_has_index(stubs) ? vf_index_find(call, filed) : 0;
    vf_stub *stub = NULL;
    do {
        stub = stubs->has_prohibition ? choose_prohibition(call) : NULL;
        if (!stub && stubs->faults) stub = choose_fault(call);
        if (!stub && stubs->has_expectation) stub = choose_expectation(call);
        if (stub) continue;
        stub = best_stub_in(&stubs->lists, call);
        for (size_t i = 0; i < filed_count; i++) {
            vf_stub *rival = best_stub_in(filed[i], call);
            if (rival && (!stub || rival->rank < stub->rank)) stub = rival;
        }
        if (!stubs->has_expectation) continue;
        if (stub && stub->role == VF_STUB_STANDING && vf_overriding_expectation(stub, call))
            stub = NULL;
        if (!stub) stub = choose_later_expectation(call);
    } while (stub && !stub->schedule.countdown.left);

    if (stub) {
        *result = stub->result;
        vf_stub_undergo(stub, VF_STUB_IS_USED);
    }
    if (stubs->lists.waiting) let_call_pass(&stubs->lists, call);
    for (size_t i = 0; i < filed_count; i++)
        if (filed[i]->waiting) let_call_pass(filed[i], call);
    return stub;
}

/* ---- Answering ---- */

/* This says what happens once the lock is given up. A function that never returns leaves in place
 * of CALL_RETURNS. */
typedef enum { CALL_RETURNS, CALL_FORWARDS, CALL_LEAVES, CALL_ENDS_TEST } call_ending;

/* This stands for the stub in a vf_detail_forward when the function itself never returns. */
static const vf_detail_site never_returning;

static vf_resource inner_self(const vf_call *call) {
    return vf_inner_resource(call->method->mock,
                             VF_LOAD(vf_handle, call->fields + sizeof(vf_detail_call_head)));
}

static vf_detail_function onward_function(const vf_call *call) {
    const vf_method *method = call->method;
    if (method->real || !method->mock->inner) return method->real;
    return VF_LOAD(vf_detail_function,
                   (const char *)inner_self(call).impl + method->signature->slot);
}

static inline call_ending forward_to(vf_detail_function function, void *context,
                                     vf_detail_forward *to) {
    to->function = function;
    to->bring_back = NULL;
    to->outer_context = vf_current_context;
    vf_current_context = context;
    return CALL_FORWARDS;
}

/* The call takes a reference to the closure. The closure's function finds the call as its context.
 */
static call_ending forward_to_closure(const vf_stub *stub, vf_detail_forward *to) {
    stub->closure->references++;
    stub->closure->was_called = true;
    to->closure = stub->closure;
    to->context = stub->context;
    return forward_to(stub->does, to, to);
}

static call_ending go_onward(const vf_call *call, char *fields, vf_detail_function function,
                             vf_detail_forward *to) {
    vf_method *method = call->method;
    forward_to(function, NULL, to);
    if (method->real) return CALL_FORWARDS;
    const vf_resource inner = inner_self(call);
    memcpy(fields + sizeof(vf_detail_call_head), &inner, sizeof inner);
    if (method->resource_parts) method->mock->extension->ops->hand_inward(method, fields, to);
    return CALL_FORWARDS;
}

static call_ending refuse_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub) {
    vf_report_wrong_call(call, wrong, stub);
    return CALL_RETURNS;
}

/* Shared libraries and sanitizers start before the program can say that it has a runner. The
 * flag is volatile, or clang would run its constructor at compile time. */
static volatile bool is_loading_libraries = VF_DETAIL_HAS_FORK;

__attribute__((constructor(101))) static void note_libraries_loaded(void) {
    is_loading_libraries = false;
}

/* Outside a test, expectations rule all calls while one is waiting, and then their own members'. */
static bool is_ruled_by_expectations(const vf_method *method) {
    return !VF_SMALL_MEMORY && !vf_current.outcome && !vf_runner_has_ended &&
           (method->stubs.has_expectation || vf_next_expectation());
}

/* docs/mocks.md has these rules as a table. */
static call_ending answer_without_stub(const vf_call *call, char *fields, vf_detail_forward *to) {
    const vf_method *method = call->method;
    const vf_detail_function onward = onward_function(call);
    if ((vf_program_has_runner || is_loading_libraries) && !vf_test_is_running() && !onward &&
        !is_ruled_by_expectations(method)) {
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
    if (stub->outputs) stub->outputs->ops->write(stub, call);
    if (stub->sets_errno) errno = stub->errno_value;
    const bool leaves = stub->leaves && vf_stub_can_leave(stub->site);
    if (leaves) to->leaving_stub = stub->site;
    if (stub->closure) return forward_to_closure(stub, to);
    if (stub->does) return forward_to(stub->does, stub->context, to);
    if (!stub->forwards) return leaves ? CALL_LEAVES : CALL_RETURNS;
    const vf_detail_function onward = onward_function(call);
    return onward ? go_onward(call, fields, onward, to)
                  : refuse_call(call, VF_CALL_UNIMPLEMENTED, NULL);
}

/* ---- The call ---- */

static inline void finish_recording(const vf_method *method, const vf_call *call) {
    if (method->layout.copied) vf_history_copy_contents(call);
    if (vf_death_depth()) vf_log_call(call);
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
    finish_recording(method, &call);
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
    } else if ((stub = choose_stub(&call, &stubbed))) {
        if (stubbed) vf_copy_result(result, stubbed, method->result_size);
        if (stub->has_effects) ending = apply_effects(stub, &call, fields, to);
        flags = stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_EXPECTED ||
                        (stub->role == VF_STUB_FAULT && was_wanted(&call))
                    ? VF_CALL_CHECKED
                    : 0;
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

bool vf_bypass_mock(const vf_detail_mocked *member, vf_detail_forward *to) {
    const vf_detail_signature *signature = function_signature(member);
    *to = (vf_detail_forward){.function = signature ? signature->real : NULL};
    return to->function != NULL;
}

#if VF_DETAIL_HAS_FORK
/* If a strict test does not allow the call, this reports it, as it would have at the time. */
static bool would_have_gone_to_real(const vf_call *call) {
    const vf_method *method = call->method;
    const char *stubbed = NULL;
    if (method->real != method->signature->real || choose_stub(call, &stubbed)) return false;
    vf_detail_forward to = {.outer_context = vf_current_context};
    answer_without_stub(call, NULL, &to);
    vf_current_context = to.outer_context;
    return true;
}

static void catch_up_with_handlers(void) {
    const int saved_errno = errno;
    vf_engine_enter();
    vf_after_leaving = (vf_detail_function)0;
    vf_record_postponed_calls(would_have_gone_to_real);
    vf_engine_leave();
    errno = saved_errno;
}
#endif

__attribute__((cold)) static bool call_from_handler(vf_detail_mocked *member, const char *fields,
                                                    vf_detail_forward *to) {
    const bool forwards = vf_bypass_mock(member, to);
    to->context = vf_postpone_call(member, forwards ? function_signature(member) : NULL, fields);
#if VF_DETAIL_HAS_FORK
    if (to->context) vf_after_leaving = catch_up_with_handlers;
#endif
    return forwards;
}

/* If link-time optimisation inlined this into a thunk, gcc would warn falsely of the call's size.
 */
__attribute__((noinline)) bool vf_detail_call_function(vf_detail_mocked *member, void *call,
                                                       vf_detail_forward *to) {
    if (vf_is_in_engine) return call_from_handler(member, call, to);
    vf_engine_enter();
    const call_ending ending = record_and_answer(vf_method_of(member), call, to);
    if (VF_READS_CODE && ending == CALL_FORWARDS && (vf_current_context || vf_open_call_count))
        vf_open_call(to);
    vf_engine_leave();
    if (ending <= CALL_FORWARDS) return ending == CALL_FORWARDS;
    if (ending == CALL_LEAVES) leave_as_told(to);
    vf_end_test_now();
}

bool vf_detail_call_method(size_t member_offset, void *call, vf_detail_forward *to) {
    const char *self = (const char *)call + sizeof(vf_detail_call_head);
    vf_mock *mock = vf_mock_of(VF_LOAD(const vf_impl *, self + offsetof(vf_resource, impl)));
    return vf_detail_call_function((void *)((char *)vf_impl_of(mock) + member_offset), call, to);
}

void vf_detail_forwarded(const vf_detail_forward *to, void *result) {
    if (!to->member) {
        if (to->context) vf_postponed_call_returned(to->context, result);
        return;
    }
    vf_current_context = to->outer_context;
    if (VF_READS_CODE && vf_open_call_count) vf_close_call(to);
    if (to->leaving_stub) leave_as_told(to);
    if (to->bring_back) to->bring_back(to, result);
    if (!result) return;
    vf_engine_enter();
    if (to->member->method)
        complete_record(to->member->method, to->index, to->order, VF_CALL_RETURNED, result);
    vf_engine_leave();
}

void vf_mock_keep_relatives(const vf_impl *mock, const vf_impl *relatives) {
    vf_mock_of(mock)->relatives = vf_mock_of(relatives);
    vf_mock_of(relatives)->is_of_relatives = true;
}

bool vf_note_call_of_relative(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (vf_is_in_engine) return call_from_handler(vf_relatives_of(member), call, to), false;
    vf_engine_enter();
    const vf_call restated = vf_history_add(vf_method_of(vf_relatives_of(member)), call);
    finish_recording(restated.method, &restated);
    vf_call own = restated;
    own.method = vf_method_of(member);
    const vf_stub *stub = own.method->stubs.has_prohibition ? choose_prohibition(&own) : NULL;
    if (stub) refuse_call(&restated, VF_CALL_FORBIDDEN, stub);
    vf_engine_leave();
    return stub != NULL;
}
