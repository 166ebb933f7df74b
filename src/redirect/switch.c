/* Switching the redirect on and off. This file stands above all its other parts. */
#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"
#include "redirect/time/time.h"

__attribute__((used)) static const char *const files_of_aliases[] = {
    &vf_has_aliases,  &vf_has_file_aliases, &vf_has_narrow_aliases,
    &vf_has_refusals, &vf_has_syscall,      &vf_has_wait_aliases};

static bool has_had_files, may_own_captures, is_thread_confined;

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

static void follow_needs(void) {
    vf_redirect_is_on =
        vf_test_redirects || is_thread_confined || vf_may_have_survivors || vf_paths_are_guarded();
}

static void confine_thread(bool is_confined) {
    static unsigned bits_before;
    if (is_confined == is_thread_confined) return;
    if (is_confined) bits_before = vf_origin_now();
    vf_origin_bits = bits_before | (is_confined ? VF_CONFINED | VF_CLEANING_UP : 0);
    is_thread_confined = is_confined;
    follow_needs();
}

static void release_thread(void *unused) {
    (void)unused;
    confine_thread(false);
}

static void end_redirect(void *unused) {
    (void)unused;
    if (!vf_test_redirects) return;
    /* What a stub's callable has captured may own the provider's files and blocks. */
    if (vf_current.outcome && may_own_captures && vf_watchers.end_closures)
        vf_watchers.end_closures();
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
    /* Teardown that was asked for under an earlier redirect of files is still to come. */
    if (has_had_files) confine_thread(true);
    vf_watchers.confine_thread = NULL;
    vf_shares_memory = vf_test_redirects = has_had_files = may_own_captures = false;
    follow_needs();
    vf_own_leave();
}

static bool stays_in_process(void) { return vf_redirected()->is_in_memory && !vf_shares_memory; }

static void choose(vf_redirect_options options) {
    vf_redirect_is_on = vf_test_redirects = true;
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
    may_own_captures |= options.fs.impl || options.allocator.impl;
    if (has_had_files) vf_watchers.confine_thread = confine_thread;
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
}

/* ---- Layers. `main`, a suite and a test each have one, which gives way to those inside it. ----
 */

typedef struct layer {
    vf_redirect_options options;
    const vf_spy_thunks *spy;
    bool has_options, is_suites;
    uint64_t serial;
    struct layer *outer;
} layer;

static layer *innermost;

static void leave_layer(void *left) {
    if (left != innermost) return;
    confine_thread(false);
    innermost = innermost->outer;
    if (!innermost) return;
    vf_choose_spy(innermost->spy);
    if (!vf_test_redirects) choose(innermost->options);
}

static void end_suites_redirect(void) {
    while (innermost && innermost->is_suites) {
        if (innermost->has_options || !innermost->outer) end_redirect(NULL);
        leave_layer(innermost);
    }
}

static layer *current_layer(void) {
    static const vf_hooks hooks = {vf_monitor_start, vf_waits_note_exit, vf_standard_follow,
                                   vf_relays_collect_now, vf_follow_libraries};
    if (vf_bypassed_symbol)
        vf_panic(
            VF_ERR_INVALID,
            "the redirect is not in effect: shared libraries would call libc's own %s\n"
            "    the program must export the functions of libvfake-redirect.a; link it without "
            "--exclude-libs or a version script that hides them",
            vf_bypassed_symbol);
    const bool is_suites = !vf_current.outcome && vf_is_in_suite;
    if (innermost && innermost->serial == vf_scope_serial && innermost->is_suites == is_suites)
        return innermost;
    vf_upward = &hooks;
    vf_watchers.end_suites_redirect = end_suites_redirect;
    layer *added = vf_alloc(sizeof *added);
    if (innermost) added->options = innermost->options, added->spy = innermost->spy;
    added->is_suites = is_suites, added->serial = vf_scope_serial, added->outer = innermost;
    vf_at_teardown(leave_layer, added);
    return innermost = added;
}

/* Teardown runs last first. Each call asks anew, so that the redirect ends before the teardown of
 * every provider that it was given. */
void vf_detail_redirect(vf_redirect_options options) {
    layer *self = current_layer();
    if (options.fs.impl && !has_had_files) vf_at_teardown(release_thread, NULL);
    vf_at_teardown(end_redirect, NULL);
    if (options.host_paths) options.host_paths = vf_format("%s", options.host_paths);
    self->options = options, self->has_options = true;
    choose(options);
    vf_end_pauses_here();
    vf_faults_allow_fork(stays_in_process);
}

static void remove_spy(void *unused) {
    (void)unused;
    vf_choose_spy(NULL);
    vf_await_threads_in_providers(vf_thread_is_blocked);
}

void vf_redirect_add_spy(const vf_spy_thunks *thunks) {
    layer *self = current_layer();
    if (self->spy) return;
    vf_at_teardown(vf_test_redirects ? remove_spy : end_redirect, NULL);
    vf_redirect_is_on = vf_test_redirects = true;
    vf_choose_spy(self->spy = thunks);
}
