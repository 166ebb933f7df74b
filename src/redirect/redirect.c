/* Switching the redirect on and off. */
#include "redirect/redirect.h"

#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/check/stack.h>
#include <vfake/fakes/fs.h>

#include "check/lock.h"
#include "redirect/entry/symbols.h"
#include "redirect/files/files.h"
#include "redirect/memory/memory.h"
#include "redirect/time/waits.h"

static const vf_redirection nothing_redirected;

atomic_bool vf_redirect_is_on;
_Atomic(const vf_redirection *) vf_redirection_now = &nothing_redirected;
_Atomic(const vf_spy_thunks *) vf_spy_now;
VF_THREAD_LOCAL const char *vf_function_served;

static const vf_redirection *chosen = &nothing_redirected;
static const vf_spy_thunks *chosen_spy;
static unsigned pause_count;
static atomic_bool shares_memory;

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

static void end_redirect(void *unused) {
    (void)unused;
    if (!vf_redirect_is_on) return;
    vf_own_enter();
    pause_count = 0;
    chosen_spy = NULL;
    choose(&nothing_redirected);
    vf_waits_end();
    vf_host_end();
    vf_streams_end();
    vf_folders_end();
    vf_mappings_end();
    vf_paths_end();
    vf_descriptors_end();
    vf_memory_end();
    shares_memory = false;
    vf_redirect_is_on = false;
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
    vf_redirect_is_on = true;
}

static bool stays_in_process(void) { return vf_redirected()->is_in_memory && !shares_memory; }

void vf_forbid_forking(void) { shares_memory = true; }

void vf_detail_redirect(vf_redirect_options options) {
    switch_on();
    if (options.host_paths) options.host_paths = vf_format("%s", options.host_paths);
    const vf_redirection *redirection =
        VF_NEW(vf_redirection, .to = options, .owner = vf_memory_owner(options.allocator),
               .is_in_memory = !vf_fs_equal(vf_fs_bypass(options.fs), options.fs));
    choose(redirection);
    vf_faults_allow_fork(stays_in_process);
}

void vf_redirect_add_spy(const vf_spy_thunks *thunks) {
    switch_on();
    vf_lock_library();
    chosen_spy = thunks;
    publish();
    vf_unlock_library();
}

void vf_redirect_pause(void) {
    vf_lock_library();
    pause_count++;
    publish();
    vf_unlock_library();
}

void vf_redirect_resume(void) {
    vf_lock_library();
    const bool was_paused = pause_count > 0;
    if (was_paused) pause_count--;
    publish();
    vf_unlock_library();
    if (!was_paused)
        vf_panic(VF_ERR_INVALID, "vf_redirect_resume has no vf_redirect_pause to undo");
}

vf_reply vf_refuse_call(const char *why) {
    vf_stack stack;
    vf_stack_capture(&stack);
    vf_record_failure(vf_redirected()->to.site,
                      "the redirect refused a call of %s: %s\n%s"
                      "    if the test itself needs the real call, put it between "
                      "vf_redirect_pause() and vf_redirect_resume()",
                      vf_function_served, why, vf_stack_text(&stack));
    return -ENOSYS;
}
