#include "mock/leaves.h"

#include "check/verdict.h"
#include "mock/state.h"

/* A VF_ASSERT_LEAVES that is under way. */
typedef struct vf_landing {
    jmp_buf jump;
    vf_jumps inside; /* as they were when the statement began */
    struct vf_landing *outer;
    void *context;
    unsigned death_depth;
    bool was_reached;
} vf_landing;

jmp_buf *vf_detail_expect_leaving(void) {
    vf_landing *landing = VF_NEW(vf_landing, .outer = vf_thread_jumps.landing,
                                 .context = vf_current_context, .death_depth = vf_death_depth());
    vf_thread_jumps.landing = landing;
    landing->inside = vf_thread_jumps;
    return &landing->jump;
}

bool vf_detail_assert_left(const vf_detail_site *site) {
    vf_note_check(site->place);
    const vf_landing *landing = vf_thread_jumps.landing;
    vf_thread_jumps.landing = landing->outer;
    if (landing->was_reached) return false;
    vf_text details = {0};
    vf_text_add(&details, "the statement returned; no call in it met a stub with .leaves, or a "
                          "function that never returns");
    return VF_FAIL_AT(site, &details);
}

bool vf_can_leave(void) {
    return vf_thread_jumps.landing && vf_thread_jumps.landing->death_depth == vf_death_depth();
}

void vf_leave_call(const vf_detail_mocked *member, const vf_detail_site *stub) {
    if (vf_can_leave()) {
        vf_landing *landing = vf_thread_jumps.landing;
        landing->was_reached = true;
        vf_current_context = landing->context;
        vf_jumps_unwind_to(landing->inside);
        longjmp(landing->jump, 1);
    }
    static const char advice[] = "but no VF_ASSERT_LEAVES on this thread is round it";
    if (stub)
        vf_record_failure(stub->place, "a call met %s, %s", stub->text, advice);
    else
        vf_record_failure(member->function->place, "%s was called, and it never returns, %s",
                          member->function->signatures->name, advice);
    vf_end_test_now();
}

void vf_detail_leave_function(const vf_detail_mocked *member) { vf_leave_call(member, NULL); }
