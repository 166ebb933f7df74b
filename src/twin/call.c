/* One call on a twin. */
#include <errno.h>

#include "twin/twin.h"

enum { LARGEST_TWIN_BUFFER = 1 << 30 };

/* ---- Turns. One thread at a time is inside a twin's providers, unless its method blocks. ---- */

static atomic_bool turn_is_taken;

/* This is the frame of the call that took this thread's turn, or 0. */
static VF_THREAD_LOCAL uintptr_t turn_frame;

static void end_turn(void) {
    if (turn_frame) atomic_store_explicit(&turn_is_taken, false, memory_order_release);
    turn_frame = 0;
}

/* Returns false for a call that a provider makes within the turn. If the user's own longjmp has
 * left a turn, the thread's next call from no deeper a frame takes it over. */
static bool take_turn(uintptr_t frame) {
    if (frame < turn_frame) return false;
    if (VF_SINGLE_THREADED)
        atomic_store_explicit(&turn_is_taken, true, memory_order_relaxed);
    else
        for (unsigned attempt = 0; !turn_frame && atomic_exchange(&turn_is_taken, true); attempt++)
            vf_thread_back_off(attempt);
    turn_frame = frame;
    vf_on_unwind = end_turn;
    return true;
}

/* ---- The call ---- */

/* Measures the buffers. Adds to `refusal` if the call cannot be made twice, or compared. */
static void check_arguments(vf_twin_call *call, vf_text *refusal) {
    const vf_twin_plan *plan = call->plan;
    const bool is_mine = !call->method->instead;
    VF_EACH_BIT(index, is_mine ? plan->unsafe : 0) {
        const bool is_pointer =
            vf_kind_is_address(vf_kind_of(&vf_twin_parameter(call, index)->type));
        if (!refusal->count && (!is_pointer || vf_twin_pointer(call, call->caller, index)))
            vf_twin_explain_refusal(refusal, call->type, call->method, index);
    }
    if (is_mine && plan->result_is_unknown && !refusal->count)
        vf_twin_explain_refusal(refusal, call->type, call->method,
                                call->method->signature.parameter_count);

    VF_EACH_BIT(index, plan->buffers) {
        const bool is_copied =
            is_mine && !(plan->unsafe >> index & 1) && vf_twin_pointer(call, call->caller, index);
        call->sizes[index] = is_copied ? vf_twin_measure(call, index) : 0;
        if (call->sizes[index] <= LARGEST_TWIN_BUFFER) continue;
        call->sizes[index] = 0;
        vf_text_printf(
            refusal,
            "%s is longer than the 1 GiB that a twin copies; did a subtraction wrap round?\n",
            vf_twin_parameter(call, index)->name);
    }
}

/* The second side goes first, so that errno and vf_last_error are the first side's. */
static void call_sides(const vf_twin_call *call, bool calls_both) {
    const vf_detail_twin_method *method = call->method;
    char *const second = call->sides[VF_SECOND_SIDE];
    if (calls_both && !method->instead) {
        const int saved_errno = errno;
        method->invoke(second, NULL, (vf_resource){0});
        errno = saved_errno;
    }
    method->invoke(call->sides[VF_FIRST_SIDE], calls_both ? method->instead : NULL,
                   VF_LOAD(vf_resource, second + sizeof(vf_detail_call_head)));
}

static void judge_answers(vf_text *details, const vf_twin_call *call, bool users_rule_agrees) {
    const vf_detail_twin_method *method = call->method;
    vf_twin_compare(details, call, !users_rule_agrees || !(method->may_differ || method->agree));
    if (!users_rule_agrees)
        vf_text_printf(details, "VF_TWIN_COMPARE(%s, %s) says that they disagree\n",
                       call->type->name, method->signature.name);
    else if (!method->may_differ)
        vf_note_check(call->type->place);
}

void vf_detail_twin_call(vf_detail_twin_method *method, void *records) {
    const bool has_turn = !method->blocks && take_turn((uintptr_t)__builtin_frame_address(0));
    const vf_twin_pair *pair =
        vf_handle_to_pointer(VF_LOAD(vf_handle, (char *)records + sizeof(vf_detail_call_head)));
    vf_twin_call call;
    call.type = pair->type;
    call.method = method;
    call.caller = records;
    call.sides[VF_FIRST_SIDE] = call.caller + method->signature.call_size;
    call.sides[VF_SECOND_SIDE] = call.sides[VF_FIRST_SIDE] + method->signature.call_size;
    vf_text details = {0};

    vf_lock_library();
    call.plan = vf_twin_plan_of(method, call.type->source);
    check_arguments(&call, &details);
    const bool is_refused = details.count > 0, calls_both = !is_refused && !vf_twins_have_parted();
    vf_twin_split_arguments(&call);
    vf_unlock_library();

    call_sides(&call, calls_both);
    const int first_errno = errno;
    const bool is_judged = calls_both && !method->instead;
    const bool agrees = !is_judged || !method->agree || method->agree(call.sides[0], call.sides[1]);

    vf_lock_library();
    if (is_judged) judge_answers(&details, &call, agrees);
    vf_twin_join_answers(&call);
    vf_twin_note_call(&call);
    if (details.count && !vf_twins_have_parted())
        vf_twin_report(&call, is_refused ? "a twin cannot check" : "a twin's sides differ at",
                       &details);
    if (details.count) vf_text_free(&details);
    vf_twin_free_buffers(&call);
    vf_unlock_library();
    if (has_turn) end_turn();
    errno = first_errno;
}
