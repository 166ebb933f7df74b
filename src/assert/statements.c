/* The assertions on how a statement ended, and those that wait for a condition. */
#include <vfake/check/wait.h>
#include <vfake/detail/statements.h>

#include <vfake/containers/list.h>

#include "assert/assert.h"
#include "scope/scope.h"

/* ---- Statements that never come back to their assertion ---- */

struct vf_detail_pending {
    vf_link link;
    const char *place, *text;
    const vf_outcome *outcome;
    uint64_t serial;
    vf_jumps outside;
    vf_debt *debt;
    bool is_on_test_thread;
};

static vf_link pending_assertions = {&pending_assertions, &pending_assertions};

typedef struct {
    bool is_set;
    const vf_outcome *outcome;
} pending_watch;

VF_TEST_STATE(pending_watch, watch_on_pending);

static const char never_judged[] =
    "was never judged, since its statement returned, jumped or ended the process\n"
    "    put it round whatever catches that: VF_ASSERT_EXITS, VF_ASSERT_LEAVES, a setjmp or a try";

static void report_unjudged(const vf_detail_pending *pending) {
    if (!vf_test_failed())
        vf_report_unmet(VF_UNMET_RELEASE, pending->place, "%s %s", pending->text, never_judged);
}

/* Fails the test for each assertion that is still open. One that another thread opened is not
 * freed, since that thread may yet close it. */
static void report_pending_assertions(void *unused) {
    (void)unused;
    vf_lock_library();
    watch_on_pending()->is_set = false;
    for (vf_link *link = pending_assertions.next; link != &pending_assertions;) {
        vf_detail_pending *pending = VF_CONTAINER(vf_detail_pending, link, link);
        link = link->next;
        if (pending->outcome != vf_current.outcome || pending->serial != vf_scope_serial) continue;
        report_unjudged(pending);
        if (pending->is_on_test_thread) vf_detail_close_assertion(&pending);
    }
    vf_unlock_library();
}

vf_detail_pending *vf_detail_open_assertion(const char *place, const char *text) {
    vf_detail_pending *pending = vf_heap_allocate(sizeof *pending);
    *pending = (vf_detail_pending){
        .place = place,
        .text = text,
        .outcome = vf_current.outcome,
        .serial = vf_scope_serial,
        .outside = vf_thread_jumps,
        .debt = vf_death_depth() ? vf_death_owe(VF_UNMET_RELEASE, place, text, never_judged) : NULL,
        .is_on_test_thread = vf_is_test_thread};
    vf_lock_library();
    vf_list_append(&pending_assertions, &pending->link);
    pending_watch *watch = watch_on_pending();
    if (!watch->is_set || watch->outcome != vf_current.outcome)
        vf_at_teardown(report_pending_assertions, NULL);
    *watch = (pending_watch){true, vf_current.outcome};
    vf_unlock_library();
    return pending;
}

void vf_detail_close_assertion(vf_detail_pending **pending) {
    if ((*pending)->debt) (*pending)->debt->is_paid = true;
    vf_lock_library();
    vf_list_remove(&(*pending)->link);
    vf_unlock_library();
    vf_heap_free(*pending);
    *pending = NULL;
}

/* This also runs when an exception ends the test. The test's clean-up may have freed the entry by
 * then, so it is left alone. */
void vf_detail_abandon_assertion(vf_detail_pending **pending) {
    if (!*pending || (vf_program_has_runner && !vf_current.outcome) || vf_test_cut_short()) return;
    report_unjudged(*pending);
    vf_jumps_unwind_to((*pending)->outside);
    vf_detail_close_assertion(pending);
}

/* ---- How it ended ---- */

/* A code that no int holds becomes one that no status or signal has. */
static int narrowed_code(long long code) { return code == (int)code ? (int)code : INT_MIN; }

bool vf_detail_assert_panicked(const vf_detail_site *site, long long status) {
    vf_note_check(site->place);
    vf_text problem = {0};
    vf_panic_explain((vf_status)narrowed_code(status), &problem);
    return VF_VERDICT(site, &problem);
}

#if VF_DETAIL_HAS_FORK
bool vf_detail_assert_died(const vf_detail_site *site, vf_detail_death death, long long code,
                           const char *message) {
    vf_note_check(site->place);
    vf_text problem = {0};
    if (death == VF_DETAIL_BY_EXIT && code < 0 && code > -256) code += 256;
    vf_death_explain(death == VF_DETAIL_BY_SIGNAL, narrowed_code(code), message, &problem);
    return VF_VERDICT(site, &problem);
}
#endif

/* ---- Waiting ---- */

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

/* Each nap lasts a hundredth of the time waited so far, so that a short wait ends promptly. */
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

static bool has_unnamed_option(const vf_detail_wait *wait) {
    for (const char *item = wait->written; item && !vf_ends_list(item);
         item = vf_next_argument(item))
        if (vf_argument_names(item, "") == VF_NAMES_NOTHING) return true;
    return false;
}

bool vf_detail_assert_waited(const vf_detail_wait *wait, bool is_pointer) {
    vf_note_check(wait->options.site->place);
    const bool is_misread = has_unnamed_option(wait);
    vf_text details = {0};
    if (!VF_SMALL_MEMORY && vf_refuse_assignment(&details, wait->options.site->text, is_pointer))
        return VF_FAIL_AT(wait->options.site, &details);
    if (wait->holds && !is_misread) return false;
    if (is_misread)
        vf_text_add(&details, "each option needs a name, as in .timeout = 2; to compare, use ==");
    else if (vf_cancelled())
        vf_text_add(&details,
                    "still waiting when the test's time was nearly up, or it was interrupted");
    else
        vf_text_printf(&details, "still waiting after %g s; to wait longer, set .timeout",
                       timeout_of(wait));
    return VF_FAIL_AT(wait->options.site, &details);
}
