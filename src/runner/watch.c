#include "runner/watch.h"

#include "runner/report.h"

/* The slack lets a test that ends just past its limit fail alone. */
enum { DEADLINE_SLACK = VF_BILLION / 20, INTERRUPT_GRACE = VF_BILLION / 2 };

const char *vf_why_run_is_spoiled;

static _Atomic(vf_run *) watched_run;
static VF_SHARED_64 int64_t watched_deadline;
static atomic_bool program_is_ending;
static long runner_process;
static bool forked_during_run;

static bool is_running_here(void) {
    return VF_IN_PROCESS && watched_run && (!VF_DETAIL_HAS_OS || vf_process_id() == runner_process);
}

/* The process is past saving, so this risks calls that a signal handler should avoid. */
static void end_program(vf_text *cause) {
    program_is_ending = true;
    const vf_run *run = watched_run;
    if (!run) { /* The run has just ended after all. */
        program_is_ending = false;
        return;
    }
    watched_run = NULL;
    if (VF_DETAIL_HAS_OS) {
        vf_limit_remaining_life();
        vf_captures_give_back(NULL);
    }
    if (vf_interrupts->has_come && !vf_interrupts->signal)
        vf_report_end("interrupted");
    else
        vf_report_fatal_run(run, cause);
    _Exit(VF_EXIT_INCOMPLETE);
}

static void end_program_because(const char *what, const char *detail) {
    if (!is_running_here()) return;
    vf_text cause = {0};
    vf_text_printf(&cause, "the test %s%s\n", what, detail);
    end_program(&cause);
}

static void on_exit_midway(void) { end_program_because("exited midway", ""); }

#if VF_DETAIL_HAS_OS

static void on_checker_death(void) {
    bool (*const explain)(void) = vf_crash_explainer;
    if (watched_run && explain) explain();
    if (watched_run) vf_captures_give_back(NULL);
    if (is_running_here()) end_program(&(vf_text){0});
}

static void on_crash(int code, bool overflowed_stack) {
    vf_run *run = watched_run;
    if (!run) return;
    vf_survive_explained_crash(code, overflowed_stack);
    run->overflowed_stack = overflowed_stack;
    vf_text cause = {0};
    if (is_running_here()) {
        vf_run_explain_crash(run, code, &cause);
        end_program(&cause);
    }
    vf_captures_give_back(NULL);
}

static void on_watchdog_tick(void) {
    static int64_t end_of_grace;
    const int64_t now = vf_now(), deadline = watched_deadline;
    const vf_run *run = watched_run;
    if (!vf_interrupts->has_come || !end_of_grace) end_of_grace = now + INTERRUPT_GRACE;
    vf_text cause = {0};
    if (run && deadline && now > deadline + DEADLINE_SLACK) vf_run_explain_timeout(run, &cause);
    if (run && (cause.count || now > end_of_grace)) end_program(&cause);
    vf_text_free(&cause);
}

/* Without this, the child's exit would print the buffered report again. */
static void flush_before_fork(void) {
    if (watched_run && vf_settings.no_fork) fflush(stdout);
}

static void note_fork(void) { forked_during_run = true; }

void vf_watch_begin(void) {
    if (!runner_process) {
        vf_keep_exit_handlers_here();
        vf_crashes_catch(on_crash);
        vf_checkers_begin(on_checker_death);
        vf_around_fork(flush_before_fork, NULL, note_fork);
        vf_on_any_exit(on_exit_midway);
    }
    runner_process = vf_process_id();
    vf_why_run_is_spoiled = NULL;
    vf_interrupts_catch(vf_settings.no_fork);
    if (vf_settings.no_fork && !vf_settings.debugging) vf_watchdog_start(on_watchdog_tick);
}

void vf_watch_end(void) {
    vf_watchdog_stop();
    vf_interrupts_release();
}

#else

void vf_watch_begin(void) { atexit(on_exit_midway); }

void vf_watch_end(void) {}

void vf_report_crash(const char *cause) { end_program_because("crashed with ", cause); }

#endif

void vf_end_if_forked(bool failed) {
    if (!VF_DETAIL_HAS_FORK || !forked_during_run) return;
    if (!failed && !vf_current.outcome->skipped)
        vf_record_failure(vf_current.site, "a forked child ran on to the end of the test; end the "
                                           "child with _exit, also where exec fails");
    _Exit(vf_test_failed());
}

void vf_watch_run(vf_run *run) {
    forked_during_run = false;
    watched_deadline = run->deadline;
    watched_run = run;
}

/* The watchdog may have begun to end the program, and then the report is its to write. */
static void stop_watching(void) {
    watched_run = NULL;
    while (VF_DETAIL_HAS_OS && program_is_ending) vf_sleep(DEADLINE_SLACK);
}

void vf_run_in_this_process(vf_run *run, vf_result *result) {
    vf_capture reports;
    const bool reads_reports =
        vf_checkers_need_reading() && !vf_settings.debugging && vf_capture_start(&reports, stderr);
    vf_watch_run(run);
    vf_run_drive(run);
    const bool leaked = vf_checkers_finish(vf_settings.debugging);
    if (VF_DETAIL_HAS_OS && reads_reports) vf_captures_give_back(NULL);
    vf_scope_end();
    stop_watching();

    char *summary = run->outcome.sanitizer;
    if (VF_DETAIL_HAS_OS && leaked && !*summary)
        stpcpy(summary, "LeakSanitizer: memory was leaked");
    if (VF_DETAIL_HAS_OS && *summary)
        vf_why_run_is_spoiled = "with --no-fork, a checker's report ends the run, since it would "
                                "not report the same error in a later test";
    vf_run_judge(run, &(vf_text){0}, result);
}
