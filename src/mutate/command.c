#include "mutate/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mutate/origin.h"
#include "tools/problem.h"

enum { OUTPUT_SHOWN = 8000 };

void stop_if_asked(void) {
    if (vf_supervisor_must_stop()) exit(2);
}

static _Noreturn void execute(const command *step, const source_file *file) {
    redirect_environment(step->place->plan, step->place->copy.chars);
    setenv("TMPDIR", step->place->temporary.chars, 1);
    if (getenv("TEST_TMPDIR")) setenv("TEST_TMPDIR", step->place->temporary.chars, 1);
    setenv("VFAKE_MUTATE_FILE", file ? file->path : "", 1);
    vf_child_expect_death();
    if (chdir(step->place->copy.chars) == 0 && freopen("/dev/null", "r", stdin))
        execl("/bin/sh", "sh", "-c", step->text, (char *)NULL);
    perror("vfake-mutate: cannot start the command");
    _exit(127);
}

bool succeeds(command *step, const source_file *file) {
    stop_if_asked();
    vf_text_free(&step->last_run.output);
    step->place->job->deadline = step->limit ? vf_now() + step->limit : 0;
    const pid_t pid = vf_child_start(&step->last_run);
    must(pid >= 0, "start", step->text);
    if (pid == 0) execute(step, file);
    vf_child_wait(&step->last_run, &step->place->job->deadline);
    stop_if_asked();
    return step->last_run.end == VF_CHILD_EXITED && step->last_run.code == 0;
}

void must_succeed(command *step, const source_file *file, const char *when) {
    const int64_t started = vf_now();
    if (succeeds(step, file)) {
        if (vf_now() - started > step->usual_time) step->usual_time = vf_now() - started;
        return;
    }
    static vf_text why;
    if (step->last_run.end == VF_CHILD_TIMED_OUT)
        vf_text_add(&why, "timed out");
    else
        vf_describe_end(&why, step->last_run.end, step->last_run.code);
    vf_text_printf(&why, "): %s\n", step->text);
    const vf_text *output = &step->last_run.output;
    const size_t skipped = output->count > OUTPUT_SHOWN ? output->count - OUTPUT_SHOWN : 0;
    vf_text_add_lines(&why, "  | ", vf_text_chars(output) + skipped, output->count - skipped);
    if (file) vf_text_printf(&why, "VFAKE_MUTATE_FILE was %s. ", file->path);
    give_up("%s fails on the unchanged code%s (%sIt ran in a copy of this folder.%s", step->option,
            when, why.items,
            step->place->plan->jobs > 1 ? " If copies can't run side by side, use --jobs 1." : "");
}
