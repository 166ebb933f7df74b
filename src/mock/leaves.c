/* VF_ASSERT_LEAVES, and the calls that leave its statement. */
#include <vfake/detail/mock_options.h>

#include "mock/engine.h"

/* This is a VF_ASSERT_LEAVES that is under way. */
typedef struct vf_leave_target {
    jmp_buf jump;
    vf_jumps inside; /* as they were when the statement began */
    struct vf_leave_target *outer;
    const vf_detail_unwinder *unwinder; /* NULL if it was written in C */
    void *context;
    uint64_t blocked_signals;
    unsigned death_depth;
    bool was_reached;
} vf_leave_target;

jmp_buf *vf_detail_expect_unwinding(const vf_detail_unwinder *unwinder) {
    vf_leave_target *target =
        VF_NEW(vf_leave_target, .outer = vf_thread_jumps.leave_target, .unwinder = unwinder,
               .context = vf_current_context, .death_depth = vf_death_depth());
    target->blocked_signals = vf_signals_blocked();
    vf_thread_jumps.leave_target = target;
    target->inside = vf_thread_jumps;
    return &target->jump;
}

jmp_buf *vf_detail_expect_leaving(void) { return vf_detail_expect_unwinding(NULL); }

void vf_detail_end_leaving(jmp_buf *jump) {
    vf_leave_target *innermost = vf_thread_jumps.leave_target;
    if (innermost && &innermost->jump == jump) vf_thread_jumps.leave_target = innermost->outer;
}

bool vf_detail_assert_unwound(const vf_detail_site *site, bool was_swallowed) {
    vf_note_check(site->place);
    const vf_leave_target *target = vf_thread_jumps.leave_target;
    if (!target) return false; /* The statement has caught the exception that ended its test. */
    vf_thread_jumps.leave_target = target->outer;
    vf_signals_unblock_all_but(target->blocked_signals);
    if (target->was_reached && !was_swallowed) return false;
    vf_text details = {0};
    vf_text_add(&details,
                was_swallowed
                    ? "a call left by an exception, but a `catch (...)` did not throw it on"
                    : "the statement returned; no call in it met a stub with .leaves, or a "
                      "function that never returns");
    return VF_FAIL_AT(site, &details);
}

bool vf_detail_assert_left(const vf_detail_site *site) {
    return vf_detail_assert_unwound(site, false);
}

bool vf_can_leave(void) {
    return vf_thread_jumps.leave_target &&
           vf_thread_jumps.leave_target->death_depth == vf_death_depth();
}

#define NOWHERE_TO_GO "but no VF_ASSERT_LEAVES on this thread is round it"

static void report_stray_stub(const vf_detail_site *stub) {
    vf_record_failure(stub->place, "a call met %s, " NOWHERE_TO_GO, stub->text);
}

bool vf_stub_can_leave(const vf_detail_site *stub) {
    if (vf_can_leave()) {
        const vf_detail_unwinder *unwinder = vf_thread_jumps.leave_target->unwinder;
        return !unwinder || !unwinder->is_unwinding();
    }
    if (!vf_current.cpp_runner) return true;
    if (!vf_test_failed()) report_stray_stub(stub);
    return false;
}

void vf_leave_call(const vf_detail_mocked *member, const vf_detail_site *stub) {
    if (vf_can_leave()) {
        vf_leave_target *target = vf_thread_jumps.leave_target;
        target->was_reached = true;
        vf_current_context = target->context;
        vf_jumps_unwind_to(target->inside);
        if (target->unwinder) target->unwinder->unwind();
        longjmp(target->jump, 1);
    }
    if (stub)
        report_stray_stub(stub);
    else
        vf_record_failure(member->function->place,
                          "%s was called, and it never returns, " NOWHERE_TO_GO,
                          member->function->signatures->name);
    vf_end_test_now();
}

void vf_detail_leave_function(const vf_detail_mocked *member) { vf_leave_call(member, NULL); }
