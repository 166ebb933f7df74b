/* Switching the redirect on and off. */
#include "redirect/redirect.h"

#include <vfake/check/containers.h>
#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/check/stack.h>
#include <vfake/fakes/fs.h>

#include "redirect/entry/entry.h"
#include "redirect/files/files.h"
#include "redirect/memory/memory.h"
#include "redirect/threads.h"
#include "redirect/time/time.h"
#include "scope/scope.h"

const vf_fs_impl vf_no_files;

static const vf_redirection nothing_but_no_files = {.to.fs.impl = &vf_no_files};
static const vf_redirection nothing_redirected = {.confined = &nothing_but_no_files};

atomic_bool vf_test_redirects, vf_redirect_is_on;
_Atomic(const vf_redirection *) vf_redirection_now = &nothing_redirected;
_Atomic(const vf_spy_thunks *) vf_spy_now;
VF_THREAD_LOCAL const char *vf_function_served;
VF_THREAD_LOCAL bool vf_is_serving;
VF_THREAD_LOCAL atomic_uint vf_origin_bits;

static _Atomic(const vf_redirection *) chosen = &nothing_redirected;
static const vf_spy_thunks *chosen_spy;
static atomic_uint pause_count;
static VF_THREAD_LOCAL unsigned pauses_of_this_thread;
static atomic_bool shares_memory, keeps_watching;
static bool has_had_files;

static void publish(void) {
    vf_redirection_now = pause_count ? &nothing_redirected : chosen;
    vf_spy_now = pause_count ? NULL : chosen_spy;
}

static void choose(const vf_redirection *redirection) {
    vf_lock_library();
    chosen = redirection;
    publish();
    vf_unlock_library();
}

const vf_redirection *vf_redirection_chosen(void) { return chosen; }

const vf_redirection *vf_redirection_by_origin(void) {
    const unsigned origin = vf_origin_now();
    if (pauses_of_this_thread && pause_count) return &nothing_redirected;
    if (origin & VF_INTERRUPTING)
        return origin & VF_CONFINED ? &nothing_but_no_files : &nothing_redirected;
    const vf_redirection *current = origin & VF_BEGAN_REDIRECTED ? chosen : vf_redirection_now;
    return origin & VF_CONFINED ? current->confined : current;
}

unsigned vf_origin_to_pass_on(void) {
    const vf_redirection *current = vf_redirected();
    if (current == &nothing_redirected) return 0;
    if (!current->to.fs.impl) return VF_BEGAN_REDIRECTED;
    vf_keep_watching();
    return VF_BEGAN_REDIRECTED | VF_CONFINED;
}

void vf_keep_watching(void) { vf_redirect_is_on = keeps_watching = true; }

bool vf_may_have_survivors(void) { return keeps_watching; }

/* A thread that outlives the test may be reading one, so they last until there is no such thread.
 */
static VF_ARRAY(vf_redirection *) kept_redirections;

static vf_redirection *keep_redirection(vf_redirection redirection) {
    vf_own_enter();
    vf_redirection *kept = vf_heap_allocate(sizeof *kept);
    *kept = redirection;
    VF_PUSH(kept_redirections, kept);
    vf_own_leave();
    return kept;
}

static void free_redirections(void) {
    if (vf_program_thread_count > 0) return;
    while (kept_redirections.count > 0)
        vf_heap_free(kept_redirections.items[--kept_redirections.count]);
}

static void end_redirect(void *unused) {
    (void)unused;
    if (!vf_test_redirects) return;
    vf_own_enter();
    pause_count = pauses_of_this_thread = 0;
    chosen_spy = NULL;
    choose(&nothing_redirected);
    vf_time_follow_choice();
    vf_await_threads_in_providers();
    vf_host_end();
    vf_streams_end();
    vf_folders_end();
    vf_mappings_end();
    vf_paths_end();
    vf_locks_end();
    vf_descriptors_end();
    vf_host_fs_end();
    vf_memory_end();
    free_redirections();
    if (has_had_files) vf_guard_end(), vf_guard_exit();
    /* A signal handler that left by longjmp did not take its bits back. */
    if (vf_is_test_thread) vf_origin_bits &= VF_CLEANING_UP;
    shares_memory = vf_test_redirects = has_had_files = false;
    vf_redirect_is_on = keeps_watching || vf_paths_are_guarded();
    vf_own_leave();
}

/* Teardown runs last first. Each call asks anew, so that the redirect ends before the teardown of
 * every provider that it was given. */
static void switch_on(void) {
    const char *bypassed = vf_symbol_bypassed();
    if (bypassed)
        vf_panic(
            VF_ERR_INVALID,
            "the redirect is not in effect: shared libraries would call libc's own %s\n"
            "    the program must export the functions of libvfake-redirect.a; link it without "
            "--exclude-libs or a version script that hides them",
            bypassed);
    vf_at_teardown(end_redirect, NULL);
    vf_redirect_is_on = vf_test_redirects = true;
}

static bool stays_in_process(void) { return vf_redirected()->is_in_memory && !shares_memory; }

void vf_forbid_forking(void) { shares_memory = true; }

void vf_detail_redirect(vf_redirect_options options) {
    switch_on();
    if (options.host_paths) options.host_paths = vf_format("%s", options.host_paths);
    vf_redirection *redirection = keep_redirection(
        (vf_redirection){.to = options,
                         .owner = vf_memory_owner(options.allocator),
                         .is_in_memory = !vf_fs_equal(vf_fs_bypass(options.fs), options.fs)});
    redirection->confined = redirection;
    if (!options.fs.impl) {
        vf_redirection *confined = keep_redirection(*redirection);
        confined->to.fs.impl = &vf_no_files;
        redirection->confined = confined;
    }
    has_had_files |= options.fs.impl != NULL;
    vf_own_enter();
    if (options.fs.impl) vf_guard_begin();
    vf_own_leave();
    choose(redirection);
    if (options.fs.impl) vf_confine_threads_of_test();
    vf_own_enter();
    vf_time_follow_choice();
    vf_file_times_follow_choice();
    vf_own_leave();
    vf_faults_allow_fork(stays_in_process);
}

void vf_redirect_add_spy(const vf_spy_thunks *thunks) {
    switch_on();
    vf_lock_library();
    chosen_spy = thunks;
    publish();
    vf_unlock_library();
}

bool vf_is_paused(void) { return pause_count > 0; }

unsigned vf_swap_own_pauses(unsigned count) {
    const unsigned before = pauses_of_this_thread;
    pauses_of_this_thread = count;
    return before;
}

/* The test's clean-up was written for the redirect, and the resume has been skipped. */
static void end_pauses(void) {
    if (!vf_test_redirects) return;
    vf_lock_library();
    pause_count = pauses_of_this_thread = 0;
    publish();
    vf_unlock_library();
}

void vf_redirect_pause(void) {
    vf_on_cutting_short = end_pauses;
    vf_lock_library();
    pause_count++;
    pauses_of_this_thread++;
    publish();
    vf_unlock_library();
}

void vf_redirect_resume(void) {
    vf_lock_library();
    const bool was_paused = pause_count > 0;
    vf_note_channel();
    if (was_paused) pause_count--;
    if (pauses_of_this_thread > 0) pauses_of_this_thread--;
    publish();
    vf_unlock_library();
    if (!was_paused)
        vf_panic(VF_ERR_INVALID, "vf_redirect_resume has no vf_redirect_pause to undo");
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
