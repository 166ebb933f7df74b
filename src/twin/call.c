/* One call on a twin: each side gets its own arguments, both are called, and their answers are
 * compared and joined. */
#include <errno.h>

#include "twin/twin.h"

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

/* ---- Calling the sides ---- */

/* How the sides' calls ended. A side that has returned has the panic VF_OK. */
typedef struct {
    vf_status panics[VF_SIDES];
    const char *sentences[VF_SIDES];
    int errno_before, errnos[VF_SIDES];
    const char *second_text; /* The second side's own result, if that is text. */
} call_endings;

static void invoke_side(const vf_twin_call *call, int side, vf_detail_function instead) {
    call->plan->method->invoke(call->sides[side], instead, call->self->sides[VF_SECOND_SIDE]);
}

static vf_status invoke_in_trap(const vf_twin_call *call, int side, struct vf_panic_trap *trap) {
    if (setjmp(*vf_trap_set(trap)) == 0) invoke_side(call, side, NULL);
    return vf_trap_status(trap);
}

static void call_side(vf_twin_call *call, int side, struct vf_panic_trap *trap,
                      call_endings *ends) {
    const vf_twin_part *result = vf_twin_result(call->plan);
    errno = ends->errno_before;
    const vf_status panic = ends->panics[side] = invoke_in_trap(call, side, trap);
    ends->errnos[side] = errno;
    if (side == VF_SECOND_SIDE && result->type.kind == VF_DETAIL_KIND_TEXT)
        ends->second_text = vf_pointer_at(call->sides[side] + result->offset);
    if (!panic && !call->blocks.count && vf_twin_holds_only_values(result)) return;
    vf_lock_library();
    if (panic)
        ends->sentences[side] =
            vf_arena_copy(&call->memory, vf_last_error(), strlen(vf_last_error()));
    vf_twin_side_returned(call, side, !panic);
    vf_unlock_library();
}

/* ---- Judging ---- */

static void explain_panics(vf_text *problem, const call_endings *ends) {
    vf_text_add(problem, "the panics differ; the first is expected, and the second actual\n");
    for (int side = VF_SECOND_SIDE; side >= VF_FIRST_SIDE; side--) {
        vf_text_add(problem, side ? "actual:   " : "expected: ");
        if (ends->panics[side])
            vf_text_printf(problem, "%s: %s\n", vf_status_name(ends->panics[side]),
                           ends->sentences[side]);
        else
            vf_text_add(problem, "no panic\n");
    }
}

/* A rule may read a char pointer's bytes past a NUL. So it gets the second side's own result, and
 * not the copy of its text, unless the first side has used the same memory. */
static bool rule_agrees(const vf_twin_call *call, const call_endings *ends) {
    const size_t offset = vf_twin_result(call->plan)->offset;
    if (ends->second_text &&
        ends->second_text != vf_pointer_at(call->sides[VF_FIRST_SIDE] + offset))
        memcpy(call->sides[VF_SECOND_SIDE] + offset, (const void *)&ends->second_text,
               sizeof(void *));
    return call->plan->method->agree(call->sides[VF_FIRST_SIDE], call->sides[VF_SECOND_SIDE]);
}

static void judge_answers(vf_twin_call *call, const call_endings *ends, bool rule_objects) {
    const vf_twin_plan *plan = call->plan;
    if (ends->panics[0] != ends->panics[1]) {
        explain_panics(&call->problem, ends);
    } else if (!ends->panics[0]) {
        vf_twin_compare(call, plan->compares_values || rule_objects);
        if (ends->errnos[0] != ends->errnos[1] && plan->compares_errno && !call->problem.count)
            vf_twin_compare_errno(call, ends->errno_before, ends->errnos);
    }
    if (rule_objects)
        vf_text_printf(&call->problem, "VF_TWIN_COMPARE(%s, %s) says that they disagree\n",
                       plan->type->name, plan->signature.name);
    else if (!plan->method->may_differ)
        vf_note_check(plan->type->place);
}

static bool has_disposed(const vf_twin_call *call, const call_endings *ends) {
    return vf_twin_is_dispose(call->plan) && !ends->panics[VF_FIRST_SIDE] &&
           VF_LOAD(vf_status, call->caller + vf_twin_result(call->plan)->offset) == VF_OK;
}

/* ---- The call ---- */

static vf_twin_pair *pair_called(const char *records) {
    return vf_handle_to_pointer(VF_LOAD(vf_handle, records + sizeof(vf_detail_call_head)));
}

static void report_problem(const vf_twin_call *call, const vf_text *problem) {
    if (call->self->root->differences)
        vf_text_add(call->self->root->differences, problem->items);
    else if (!vf_twins_have_parted())
        vf_twin_report(call->plan->type,
                       call->is_refused ? "a twin cannot check" : "a twin's sides differ at",
                       problem);
}

vf_status vf_twin_call_sides(vf_detail_twin_method *method, char *records, bool arguments_last) {
    const size_t size = method->signature.call_size;
    vf_twin_call call = {.self = pair_called(records),
                         .caller = records,
                         .sides = {records + size, records + 2 * size}};
    const int callers_errno = errno;
    call_endings ends = {.errno_before = callers_errno};

    vf_lock_library();
    call.plan = vf_twin_plan_of(call.self->type, method);
    vf_twin_split(&call);
    const bool calls_both = !call.is_refused && !vf_twins_have_parted() && !call.self->root->tape;
    struct vf_panic_trap *trap = method->instead && calls_both ? NULL : vf_trap_open();
    vf_unlock_library();

    if (trap && callers_errno && call.plan->compares_errno) ends.errno_before = VF_UNSET_ERRNO;

    /* The second side goes first, so that vf_last_error is the first side's. */
    if (trap && calls_both) call_side(&call, VF_SECOND_SIDE, trap, &ends);
    if (trap) call_side(&call, VF_FIRST_SIDE, trap, &ends);
    if (trap) vf_trap_close();
    if (!trap) errno = ends.errno_before, invoke_side(&call, VF_FIRST_SIDE, method->instead);
    const int first_errno = trap ? ends.errnos[VF_FIRST_SIDE] : errno;
    const bool is_judged = trap && calls_both && !call.problem.count;
    const bool rule_objects = is_judged && method->agree && !ends.panics[0] && !ends.panics[1] &&
                              !rule_agrees(&call, &ends);
    vf_text disposal = {0};
    if (is_judged) vf_twin_compare_disposal(&disposal, call.self);

    vf_lock_library();
    if (is_judged) judge_answers(&call, &ends, rule_objects);
    vf_twin_join(&call);
    if (has_disposed(&call, &ends)) vf_twin_end(call.self);
    vf_twin_note_call(call.plan, call.caller, arguments_last, ends.panics[VF_FIRST_SIDE]);
    const vf_text *problem = call.problem.count ? &call.problem : &disposal;
    if (problem->count) report_problem(&call, problem);
    if (problem->count) vf_text_free(&call.problem), vf_text_free(&disposal);
    if (ends.panics[VF_FIRST_SIDE])
        vf_error(ends.panics[VF_FIRST_SIDE], "%s", ends.sentences[VF_FIRST_SIDE]);
    vf_twin_free_sides(&call);
    vf_unlock_library();
    errno = first_errno == ends.errno_before ? callers_errno : first_errno;
    return ends.panics[VF_FIRST_SIDE];
}

vf_status vf_twin_make_call(vf_detail_twin_method *method, char *records, bool arguments_last) {
    const bool has_turn = !method->blocks && take_turn((uintptr_t)__builtin_frame_address(0));
    vf_twin_pair *pair = pair_called(records);
    const vf_status panic = pair->root->tape ? pair->root->tape->call(pair, method, records)
                                             : vf_twin_call_sides(method, records, arguments_last);
    if (has_turn) end_turn();
    return panic;
}

void vf_detail_twin_call(vf_detail_twin_method *method, void *records) {
    uint64_t lengths[VF_MOST_TWIN_PARAMETERS];
    ((vf_detail_call_head *)records)->lengths = lengths;
    method->measure(records, lengths);
    const vf_status panic = vf_twin_make_call(method, records, false);
    if (panic) vf_panic(panic, "%s", vf_last_error());
}
