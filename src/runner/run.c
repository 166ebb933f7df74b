/* Carrying out one run, so that it gets its result even if it crashes, hangs or exits. */
#include <errno.h>
#include <string.h>

#include "runner/runner.h"

/* ---- Crashes, hangs and exits ---- */

/* The watchdog waits a little past the deadline. A test that ends meanwhile fails, but doesn't end
 * the program. */
enum { DEADLINE_SLACK = VF_BILLION / 20, INTERRUPT_GRACE = VF_BILLION / 2 };

static _Atomic(vf_run *) watched_run;
static VF_SHARED_64 int64_t watched_deadline;
static atomic_bool program_is_ending;
static long runner_process;
static bool forked_during_run;
#if VF_DETAIL_HAS_OS
static uint64_t blocked_before_tests;
#endif

static bool is_running_here(void) {
    return VF_IN_PROCESS && watched_run && (!VF_DETAIL_HAS_OS || vf_process_id() == runner_process);
}

static void report_fatal_run(const vf_run *run, vf_text *cause) {
    vf_result result = {0};
    vf_run_judge(run, cause, &result);
    result.verdict = VF_FAILED;
    const vf_mode *mode = vf_mode_of(vf_case_of(run));
    if (mode->explain_fatal_run) mode->explain_fatal_run(run, &result);
    vf_emit_fatal_result(&result);
    vf_report_end("with --no-fork, that test ended the run");
}

/* The process is about to end anyway, so this risks calls that a signal handler should avoid. */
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
        report_fatal_run(run, cause);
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

static void name_crash(const vf_run *run, int code, vf_text *cause) {
    if (run->outcome.abort_is_explained) return;
    vf_text_add(cause, "the test crashed with ");
    vf_describe_end(cause, VF_CHILD_SIGNALLED, code);
    vf_text_add(cause, run->overflowed_stack ? ": stack overflow\n" : "\n");
}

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
        name_crash(run, code, &cause);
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

static void on_exec(void) { end_program_because("called exec", ""); }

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
    if (VF_DETAIL_HAS_FORK && vf_settings.no_fork) vf_exec_watcher = on_exec;
    blocked_before_tests = vf_signals_blocked();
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

/* Fails the test and ends the process, if one that the test forked comes back to the runner. */
static void end_if_forked(bool failed) {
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

/* ---- The test's hooks, body and clean-up ---- */

/* Waits are cancelled a tenth of the limit before the deadline, or this long if that is less. */
enum { LONGEST_WARNING = VF_BILLION };

static vf_run *driven_run;
static const vf_case *running;
static bool checks_are_noted;

size_t vf_detail_row(void) { return running->row; }

const char *vf_variant(void) {
    return running ? running->name + strlen(running->name) - running->variant_length : "";
}

static void note_checks(void *unused) {
    (void)unused;
    if (checks_are_noted) return;
    checks_are_noted = true;
    driven_run->asserted = vf_check_count() > 0;
}

/* Checks that set-up makes, now or in the calls that it deferred, don't count as the test's. */
void vf_detail_end_set_up(void) {
    vf_set_check_count(0);
    vf_defer(note_checks, NULL);
}

static void before_and_body(void *context) {
    const vf_run *run = context;
    const vf_case *test_case = vf_case_of(run);
    checks_are_noted = false;
    if (test_case->source->before_each) {
        test_case->source->before_each();
        vf_detail_end_set_up();
    }
    test_case->test->body();
}

static void after(void *context) {
    const vf_run *run = context;
    vf_case_of(run)->source->after_each();
}

void vf_run_body(vf_run *run) {
    const uint64_t tenth = (uint64_t)run->limit / 10;
    const int64_t warning = tenth < LONGEST_WARNING ? (int64_t)tenth : LONGEST_WARNING;
    running = vf_case_of(run);
    vf_scope_begin(&(vf_scope){.outcome = &run->outcome,
                               .name = running->name,
                               .site = running->test->site,
                               .replay = vf_settings.replay,
                               .seed = vf_settings.seed,
                               .cancel_at = run->limit ? run->deadline - warning : 0,
                               .interrupted = &vf_interrupts->has_come,
                               .takes_drafts = VF_DETAIL_HAS_OS,
                               .echo = vf_settings.debugging && vf_settings.no_fork,
                               .debugging = vf_settings.debugging && vf_settings.no_fork});
    vf_sections_follow(running, &run->sections);
    const vf_mode *mode = vf_mode_of(running);
    if (mode->follow) mode->follow(run);

    vf_scope_guard(before_and_body, run);
    vf_end_pauses();
    end_if_forked(run->outcome.failed);
    if (running->source->after_each) {
        const unsigned checks = vf_check_count();
        vf_scope_guard(after, run);
        vf_set_check_count(checks);
    }
    vf_scope_clean_up();
    note_checks(NULL);

    if (mode->follow) mode->follow(NULL);
    vf_sections_follow(NULL, NULL);
    run->ended = vf_now();
}

static void drive_run(vf_run *run) {
    driven_run = run;
    vf_mode_of(vf_case_of(run))->drive(run);
    run->completed = true;
    running = NULL;
}

void vf_run_start_again(vf_run *run) {
    vf_scope_end();
    vf_outcome_reset(&run->outcome);
    if (run->sections.met_any) run->sections = (vf_sections){.from = run->sections.from};
    if (run->limit) run->deadline = run->ended + run->limit;
    vf_watch_run(run);
}

/* ---- A run in this process, or in a child ---- */

/* If the watchdog has begun to end the program, this waits, so that only it writes the report. */
static void stop_watching(void) {
    watched_run = NULL;
    while (VF_DETAIL_HAS_OS && program_is_ending) vf_sleep(DEADLINE_SLACK);
}

static void run_in_this_process(vf_run *run, vf_result *result) {
    vf_capture reports;
    const bool reads_reports =
        vf_checkers_need_reading() && !vf_settings.debugging && vf_capture_start(&reports, stderr);
    vf_watch_run(run);
    drive_run(run);
    if (run->outcome.cut_short) vf_signals_unblock_all_but(blocked_before_tests);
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

#if VF_DETAIL_HAS_OS
void vf_run_as_child(void *request) {
    vf_run *run = request;
    vf_watch_run(run);
    drive_run(run);
    (void)vf_checkers_finish(true);
    vf_test_runs = false;
    vf_test_process_exit();
}

static void explain_childs_end(const vf_run *run, const vf_child *child, vf_text *cause) {
    if (child->end == VF_CHILD_TIMED_OUT) {
        vf_run_explain_timeout(run, cause);
    } else if (run->outcome.sanitizer[0] || child->end == VF_CHILD_STOPPED) {
        return;
    } else if (child->end == VF_CHILD_SIGNALLED) {
        name_crash(run, child->code, cause);
    } else if (!run->completed) {
        vf_text_printf(cause, "the test exited midway, with status %d\n", child->code);
    } else if (child->code != 0) {
        vf_text_printf(cause, "the test finished, but its process then exited with status %d\n",
                       child->code);
    }
}

static void run_in_child(vf_run *run, vf_result *result) {
    vf_child child;
    vf_text cause = {0};
    if (vf_test_process_start(&child, vf_run_as_child, run)) {
        vf_child_wait(&child, &run->deadline);
        vf_checkers_read(child.output.items, child.output.count, run->outcome.sanitizer);
        explain_childs_end(run, &child, &cause);
    } else {
        vf_text_printf(&cause, "cannot start a process for the test: %s\n", strerror(errno));
    }
    vf_run_judge(run, &cause, result);
    if (result->verdict == VF_FAILED || vf_settings.verbose)
        vf_text_add_bytes(&result->parts[VF_OUTPUT], child.output.items, child.output.count);
    vf_text_free(&child.output);
}
#endif

void vf_run_execute(vf_run *run, vf_result *result) {
    run->started = vf_now();
    run->deadline = run->limit ? run->started + run->limit : 0;
#if VF_DETAIL_HAS_OS
    if (!vf_settings.no_fork) {
        run_in_child(run, result);
        return;
    }
#endif
    run_in_this_process(run, result);
}

static const vf_sections *run_plain_leaf(const vf_case *test_case, const vf_section_path *from,
                                         vf_result *result) {
    vf_run *run = vf_run_prepare(test_case, from);
    vf_run_execute(run, result);
    return &run->sections;
}

vf_mode vf_modes[VF_MODE_COUNT] = {
    [VF_MODE_PLAIN] = {.run_leaf = run_plain_leaf, .drive = vf_run_body}};
