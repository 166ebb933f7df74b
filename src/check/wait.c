#include <vfake/check/wait.h>

#include "check/assertion.h"
#include "check/host.h"

enum { DEFAULT_TIMEOUT = 5, EAGER_TICKS = 100, LONGEST_NAP = 1000000 };

struct vf_done {
    vf_lock lock;
    bool signalled;
};

vf_done *vf_done_new(void) { return VF_NEW(vf_done, .lock = VF_LOCK_INIT); }

void vf_done_signal(void *done) {
    vf_done *flag = done;
    vf_own_lock(&flag->lock);
    flag->signalled = true;
    vf_own_unlock(&flag->lock);
}

bool vf_detail_is_done(vf_done *done) {
    vf_own_lock(&done->lock);
    const bool signalled = done->signalled;
    vf_own_unlock(&done->lock);
    return signalled;
}

static double timeout_of(const vf_wait *wait) {
    return wait->options.timeout > 0 ? wait->options.timeout : DEFAULT_TIMEOUT;
}

static double seconds_waited(const vf_wait *wait) {
    return (double)(vf_now() - wait->started) / 1e9;
}

/* Naps for a hundredth of the time so far: what comes soon is seen soon, and a long wait is idle.
 */
static void tick(vf_wait *wait) {
    if (wait->ticks >= EAGER_TICKS && wait->ticks >= wait->options.min_ticks) {
        const int64_t nap = (vf_now() - wait->started) / 100;
        vf_sleep(nap < LONGEST_NAP ? nap : LONGEST_NAP);
    }
    if (wait->options.pump) wait->options.pump(wait->options.context);
    wait->ticks++;
}

static bool must_give_up(const vf_wait *wait) {
    return vf_cancelled() || (!vf_current.debugging &&
                              seconds_waited(wait) >= wait->options.min_time + timeout_of(wait));
}

bool vf_detail_wait_tick(vf_wait *wait) {
    if (wait->holds) return false;
    if (wait->started) {
        if (must_give_up(wait)) return false;
        tick(wait);
        return true;
    }
    wait->started = vf_now();
    while (wait->ticks < wait->options.min_ticks || seconds_waited(wait) < wait->options.min_time) {
        if (vf_cancelled()) return false;
        tick(wait);
    }
    return true;
}

vf_detail_stop vf_detail_waited(const vf_wait *wait) {
    const char *headline = wait->options.headline;
    vf_assertion_begin(headline);
    if (wait->holds) return vf_assertion_pass();
    if (vf_cancelled())
        return vf_assertion_failf(
            headline, "still waiting when the test's time was nearly up, or it was interrupted");
    return vf_assertion_failf(headline, "still waiting after %g s; to wait longer, set .timeout",
                              timeout_of(wait));
}
