#include <vfake/check/wait.h>

#include "assert/verdict.h"

enum { DEFAULT_WAIT_SECONDS = 5, EAGER_TICKS = 100, LONGEST_NAP = 1000000 };

struct vf_done {
    bool signalled;
};

vf_done *vf_done_new(void) { return VF_NEW(vf_done); }

void vf_done_signal(void *done) {
    vf_lock_library();
    ((vf_done *)done)->signalled = true;
    vf_unlock_library();
}

bool vf_detail_is_done(const vf_done *done) {
    vf_lock_library();
    const bool signalled = done->signalled;
    vf_unlock_library();
    return signalled;
}

static double timeout_of(const vf_detail_wait *wait) {
    return wait->options.timeout > 0 ? wait->options.timeout : (double)DEFAULT_WAIT_SECONDS;
}

static double seconds_waited(const vf_detail_wait *wait) {
    return (double)(vf_now() - wait->started) / 1e9;
}

/* Each nap is a hundredth of the time so far, so what comes soon is seen soon. */
static void nap_and_pump(vf_detail_wait *wait) {
    if (wait->ticks >= EAGER_TICKS && wait->ticks >= wait->options.min_ticks) {
        const int64_t nap = (vf_now() - wait->started) / 100;
        vf_sleep(nap < LONGEST_NAP ? nap : LONGEST_NAP);
    }
    if (wait->options.pump) wait->options.pump(wait->options.context);
    wait->ticks++;
}

static bool must_give_up(const vf_detail_wait *wait) {
    return vf_cancelled() || (!vf_current.debugging &&
                              seconds_waited(wait) >= wait->options.min_time + timeout_of(wait));
}

bool vf_detail_wait_tick(vf_detail_wait *wait) {
    if (wait->holds) return false;
    if (wait->started) {
        if (must_give_up(wait)) return false;
        nap_and_pump(wait);
        return true;
    }
    wait->started = vf_now();
    while (wait->ticks < wait->options.min_ticks || seconds_waited(wait) < wait->options.min_time) {
        if (vf_cancelled()) return false;
        nap_and_pump(wait);
    }
    return true;
}

bool vf_detail_assert_waited(const vf_detail_wait *wait) {
    vf_note_check(wait->options.site->place);
    if (wait->holds) return false;
    vf_text details = {0};
    if (vf_cancelled())
        vf_text_add(&details,
                    "still waiting when the test's time was nearly up, or it was interrupted");
    else
        vf_text_printf(&details, "still waiting after %g s; to wait longer, set .timeout",
                       timeout_of(wait));
    return VF_FAIL_AT(wait->options.site, &details);
}
