/* What is redirected now, and for which code. Every other file of the redirect may ask this one. */
#include "redirect/redirect.h"

#include <vfake/check/scope.h>

#include "scope/scope.h"

const vf_fs_impl vf_no_files;

static const vf_redirection nothing_but_no_files = {.to.fs.impl = &vf_no_files};
static const vf_redirection nothing_redirected = {.confined = &nothing_but_no_files};

atomic_bool vf_test_redirects, vf_redirect_is_on, vf_may_have_survivors, vf_shares_memory;
atomic_bool vf_may_have_channels;
_Atomic(const vf_hooks *) vf_upward;
_Atomic(const vf_redirection *) vf_redirection_now = &nothing_redirected;
_Atomic(const vf_spy_thunks *) vf_spy_now;
VF_THREAD_LOCAL const char *vf_function_served;
VF_THREAD_LOCAL bool vf_is_serving;
VF_THREAD_LOCAL atomic_uint vf_origin_bits;

static _Atomic(const vf_redirection *) chosen = &nothing_redirected;
static const vf_spy_thunks *chosen_spy;
static atomic_uint pause_count;
static VF_THREAD_LOCAL unsigned pauses_of_this_thread;

/* These are those of a thread's pauses that pause_count leaves out. A new era ends them all. */
static atomic_uint pause_era;
static VF_THREAD_LOCAL struct { unsigned count, ended, era; } lone_pauses;

static bool has_lone_pause(void) {
    return pauses_of_this_thread && lone_pauses.count > lone_pauses.ended &&
           lone_pauses.era == pause_era;
}

/* The C++ ABI keeps this for each thread. A program in C alone has none. */
typedef struct {
    void *caught;
    unsigned uncaught;
} exception_state;
__attribute__((weak)) exception_state *__cxa_get_globals(void);

static VF_THREAD_LOCAL struct {
    const exception_state *now;
    unsigned at_first_pause, at_last_pause;
} exceptions;

/* The destructors that an exception runs may be older than the pause, whose resume it skips. */
static bool exception_leaves_pause(void) {
    return pauses_of_this_thread && exceptions.now &&
           exceptions.now->uncaught > exceptions.at_last_pause;
}

static void follow_libraries(void) {
    if (vf_test_redirects) vf_upward->follow_libraries();
}

static void publish(void) {
    vf_redirection_now = pause_count ? &nothing_redirected : chosen;
    vf_spy_now = pause_count ? NULL : chosen_spy;
}

void vf_choose_redirection(const vf_redirection *redirection) {
    vf_lock_library();
    chosen = redirection;
    publish();
    vf_unlock_library();
}

void vf_choose_spy(const vf_spy_thunks *thunks) {
    vf_lock_library();
    chosen_spy = thunks;
    publish();
    vf_unlock_library();
}

void vf_choose_nothing(void) {
    pause_count = pauses_of_this_thread = lone_pauses.count = 0;
    pause_era++;
    chosen_spy = NULL;
    vf_choose_redirection(&nothing_redirected);
}

const vf_redirection *vf_redirection_chosen(void) { return chosen; }

const vf_redirection *vf_redirection_by_origin(void) {
    const unsigned origin = vf_origin_now();
    const bool is_in_own_pause =
        has_lone_pause() || (pauses_of_this_thread > lone_pauses.count && pause_count);
    if (is_in_own_pause && !exception_leaves_pause()) return &nothing_redirected;
    if (origin & VF_INTERRUPTING)
        return origin & VF_CONFINED ? &nothing_but_no_files : &nothing_redirected;
    const vf_redirection *current =
        is_in_own_pause || (origin & VF_BEGAN_REDIRECTED) ? chosen : vf_redirection_now;
    return origin & VF_CONFINED ? current->confined : current;
}

unsigned vf_origin_to_pass_on(void) {
    const vf_redirection *current = vf_redirected();
    if (current == &nothing_redirected) return 0;
    if (!current->to.fs.impl) return VF_BEGAN_REDIRECTED;
    vf_keep_watching();
    return VF_BEGAN_REDIRECTED | VF_CONFINED;
}

bool vf_is_paused_alone(void) { return has_lone_pause() && !exception_leaves_pause(); }

bool vf_is_paused(void) {
    return (pause_count > 0 || has_lone_pause()) && !exception_leaves_pause();
}

unsigned vf_swap_own_pauses(unsigned count) {
    const unsigned before = pauses_of_this_thread;
    pauses_of_this_thread = count;
    return before;
}

/* The test's clean-up may still resume these pauses, which have been ended for it. */
VF_TEST_STATE(unsigned, ended_pause_count);

void vf_end_pauses_here(void) {
    if (pause_count) follow_libraries();
    vf_lock_library();
    *ended_pause_count() += pause_count + lone_pauses.count;
    pause_count = pauses_of_this_thread = lone_pauses.count = 0;
    publish();
    vf_unlock_library();
}

static void end_pauses(void) {
    vf_end_pauses_here();
    pause_era++;
}

static void add_lone_pause(void) {
    const unsigned era = pause_era;
    if (lone_pauses.era != era || lone_pauses.ended > lone_pauses.count)
        lone_pauses.ended = lone_pauses.count;
    lone_pauses.era = era;
    lone_pauses.count++;
}

void vf_redirect_pause(void) {
    vf_watchers.end_pauses = end_pauses;
    follow_libraries();
    if (__cxa_get_globals) {
        exceptions.now = __cxa_get_globals();
        exceptions.at_last_pause = exceptions.now->uncaught;
        if (!pauses_of_this_thread) exceptions.at_first_pause = exceptions.at_last_pause;
        vf_origin_bits |= VF_MAY_THROW;
    }
    vf_lock_library();
    if (vf_origin_now() & VF_BEGAN_REDIRECTED)
        add_lone_pause();
    else
        pause_count++;
    pauses_of_this_thread++;
    publish();
    vf_unlock_library();
}

void vf_redirect_resume(void) {
    follow_libraries();
    vf_lock_library();
    const bool was_paused = lone_pauses.count > 0 || pause_count > 0 || *ended_pause_count() > 0;
    vf_note_channel();
    if (lone_pauses.count > 0)
        lone_pauses.count--;
    else if (pause_count > 0)
        pause_count--;
    else if (was_paused)
        --*ended_pause_count();
    if (pauses_of_this_thread > 0) pauses_of_this_thread--;
    if (!pauses_of_this_thread) vf_origin_bits &= ~(unsigned)VF_MAY_THROW;
    exceptions.at_last_pause = exceptions.at_first_pause;
    publish();
    vf_unlock_library();
    if (!was_paused)
        vf_panic(VF_ERR_INVALID, "vf_redirect_resume has no vf_redirect_pause to undo");
}

void vf_explain_confinement(void) {
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    if (vf_origin_now() & VF_INTERRUPTING) return;
    if (atomic_flag_test_and_set(&has_explained)) return;
    fprintf(stderr,
            "vfake: code that outlived a redirect of files called %s, and was kept off the real "
            "disk\n%s",
            vf_function_served,
            vf_origin_now() & VF_CLEANING_UP ? ""
            : !(vf_origin_now() & VF_CONFINED)
                ? "    if it needs the real file, put it between vf_redirect_pause() and "
                  "vf_redirect_resume()\n"
                : "    stop each thread before its test ends; if later tests need one on the real "
                  "disk, start it during a pause\n");
}

vf_reply vf_refuse_call(const char *why) {
    if (vf_files_are_gone()) return vf_explain_confinement(), -ENOSYS;
    vf_stack stack;
    vf_stack_capture(&stack);
    vf_record_failure(vf_redirected()->to.site,
                      "the redirect refused a call of %s: %s\n%s"
                      "    if the test itself needs the real call, put it between "
                      "vf_redirect_pause() and vf_redirect_resume()",
                      vf_function_served, why, vf_stack_text(&stack));
    return -ENOSYS;
}
