/* The runner on bare metal: one process, no signals and no terminal. A hang is left to whatever
 * runs the program. */
#include "runner/system.h"

#include <stdlib.h>

#include "runner/report.h"

static vf_run *watched;

uint64_t vf_core_count(void) { return 1; }

void *vf_runner_shared(size_t size) { return vf_heap_zeroed(size, 1); }

void vf_runner_shared_free(void *memory, size_t size) {
    (void)size;
    vf_heap_free(memory);
}

unsigned vf_terminal_width(FILE *stream) {
    (void)stream;
    return 0;
}

FILE *vf_divert_stdout(void) {
    FILE *real = stdout;
    stdout = stderr;
    return real;
}

const char *vf_readable_headline(const char *headline) { return headline; }

static void on_exit_midway(void) {
    if (!watched) return;
    vf_text cause = {0};
    vf_text_add(&cause, "the test exited midway\n");
    vf_report_last_words(watched, &cause);
    _Exit(VF_EXIT_INCOMPLETE);
}

void vf_signals_begin(void) { atexit(on_exit_midway); }

void vf_signals_end(void) {}

void vf_end_if_forked(bool failed) { (void)failed; }

void vf_signals_watch(vf_run *run) { watched = run; }

const atomic_bool *vf_interrupt_flag(void) {
    static const atomic_bool never;
    return &never;
}

bool vf_interrupted(void) { return false; }

void vf_sanitizers_check_leaks(bool at_exit) { (void)at_exit; }
