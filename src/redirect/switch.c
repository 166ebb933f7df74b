/* Switching the redirect on and off. This file stands above all its other parts. */
#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"
#include "redirect/time/time.h"

__attribute__((used)) static const char *const files_of_aliases[] = {
    &vf_has_aliases,  &vf_has_file_aliases, &vf_has_narrow_aliases,
    &vf_has_refusals, &vf_has_syscall,      &vf_has_wait_aliases};

static bool has_had_files;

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
    vf_follow_libraries();
    vf_choose_nothing();
    vf_time_follow_choice();
    vf_await_threads_in_providers(vf_thread_is_blocked);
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
    vf_shares_memory = vf_test_redirects = has_had_files = false;
    vf_redirect_is_on = vf_may_have_survivors || vf_paths_are_guarded();
    vf_own_leave();
}

/* Teardown runs last first. Each call asks anew, so that the redirect ends before the teardown of
 * every provider that it was given. */
static void switch_on(void) {
    static const vf_hooks hooks = {vf_monitor_start, vf_waits_note_exit, vf_standard_follow,
                                   vf_relays_collect_now, vf_follow_libraries};
    if (vf_bypassed_symbol)
        vf_panic(
            VF_ERR_INVALID,
            "the redirect is not in effect: shared libraries would call libc's own %s\n"
            "    the program must export the functions of libvfake-redirect.a; link it without "
            "--exclude-libs or a version script that hides them",
            vf_bypassed_symbol);
    vf_at_teardown(end_redirect, NULL);
    vf_upward = &hooks;
    vf_redirect_is_on = vf_test_redirects = true;
}

static bool stays_in_process(void) { return vf_redirected()->is_in_memory && !vf_shares_memory; }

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
    vf_follow_libraries();
    if (options.fs.impl) vf_guard_begin();
    vf_own_leave();
    vf_choose_redirection(redirection);
    if (options.fs.impl) vf_confine_threads_of_test();
    vf_own_enter();
    vf_time_follow_choice();
    vf_file_times_follow_choice();
    vf_own_leave();
    vf_faults_allow_fork(stays_in_process);
}

void vf_redirect_add_spy(const vf_spy_thunks *thunks) {
    switch_on();
    vf_choose_spy(thunks);
}
