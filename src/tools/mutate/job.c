/* A job is a process that tries mutants in its own copy of the project. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/process.h"
#include "tools/mutate/mutate.h"

typedef struct {
    const char *option, *text;
    int64_t usual_time, limit; /* A limit of 0 is none. */
    vf_child last_run;
} command;

/* Each process runs one job. */
static struct {
    const run_plan *plan;
    job_state *job;
    path_buffer copy, temporary;
    path_buffer work;  /* This holds the copy and its temporary folder. */
    path_buffer store; /* This holds the snapshot of `work`. */
    snapshot *built;
    command build, test;
} self;

/* ---- Running the user's build and test commands ---- */

enum { OUTPUT_SHOWN = 8000 };

/* Exits if the main process has asked the job to stop, or has died. */
static void stop_if_asked(void) {
    if (vf_supervisor_must_stop()) exit(2);
}

static _Noreturn void execute(const command *step, const source_file *file) {
    redirect_environment(self.plan, self.copy.chars);
    setenv("TMPDIR", self.temporary.chars, 1);
    if (getenv("TEST_TMPDIR")) setenv("TEST_TMPDIR", self.temporary.chars, 1);
    setenv("VFAKE_MUTATE_FILE", file ? file->path : "", 1);
    vf_child_expect_death();
    if (chdir(self.copy.chars) == 0 && freopen("/dev/null", "r", stdin))
        execl("/bin/sh", "sh", "-c", step->text, (char *)NULL);
    perror("vfake-mutate: cannot start the command");
    _exit(127);
}

/* `file` is the one that is being mutated, or NULL. */
static bool succeeds(command *step, const source_file *file) {
    stop_if_asked();
    vf_text_free(&step->last_run.output);
    self.job->deadline = step->limit ? vf_now() + step->limit : 0;
    const pid_t pid = vf_child_start(&step->last_run);
    must(pid >= 0, "start", step->text);
    if (pid == 0) execute(step, file);
    vf_child_wait(&step->last_run, &self.job->deadline);
    stop_if_asked();
    return step->last_run.end == VF_CHILD_EXITED && step->last_run.code == 0;
}

/* Runs the command on unchanged code and notes its time. Gives up if it fails, saying `when`. */
static void must_succeed(command *step, const source_file *file, const char *when) {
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
            self.plan->jobs > 1 ? " If copies can't run side by side, use --jobs 1." : "");
}

/* ---- Trying mutants ---- */

enum { SPARE_TEST_SECONDS = 2, SPARE_BUILD_SECONDS = 30 };

static const char error_line[] = "\n#error vfake-mutate checks that this is compiled\n";

static void remove_folder(void) { remove_tree(self.job->folder.chars); }

static void restore(void) { restore_snapshot(self.built, self.work.chars, self.store.chars); }

static void write_source(const source_file *file, const char *bytes, size_t size) {
    const path_buffer path = join(self.copy.chars, file->path);
    if (access(path.chars, F_OK) != 0)
        give_up("%s is not in the copy: it is excluded, or the build removes it", file->name);
    replace_file(path.chars, bytes, size);
}

static void write_unchanged(const source_file *file) {
    write_source(file, file->text.items, file->text.count);
}

static void wait_for(const atomic_size_t *counter, size_t goal) {
    for (; *counter < goal; vf_sleep(vf_nanoseconds(0.002))) stop_if_asked();
}

static void build_unchanged(void) {
    const run_plan *plan = self.plan;
    must(mkdir(self.work.chars, 0700) == 0 && mkdir(self.temporary.chars, 0700) == 0, "create",
         self.work.chars);
    copy_project(plan, self.copy.chars);
    stop_if_asked();
    const time_t started = touch(self.work.chars);
    for (size_t i = 0; i < plan->files.count; i++) write_unchanged(plan->files.items[i]);
    must_succeed(&self.build, NULL, "");
    self.built = take_snapshot(self.work.chars, self.store.chars);
    if (count_written_since(self.built, started) <= plan->files.count)
        give_up("--build wrote no file in its copy of this folder, though the sources were new.\n"
                "It must compile them, and keep its output below the current folder.");
}

static void check_file(const source_file *file) {
    restore();
    write_source(file, error_line, sizeof error_line - 1);
    if (succeeds(&self.build, file))
        give_up("--build succeeds even with an #error in %s, so its mutants would not be tested.\n"
                "It must compile that file whenever it changes, and fail if the compiler does.",
                file->name);
    restore();
    write_unchanged(file);
    must_succeed(&self.build, file, " when it runs again");
    must_succeed(&self.test, file, " when it runs again");
}

static bool builds(const mutant *change) {
    vf_text text = {0};
    apply_mutant(change, 0, change->file->text.count, &text);
    restore();
    write_source(change->file, text.items, text.count);
    vf_text_free(&text);
    return succeeds(&self.build, change->file);
}

static bool is_left_out_by_preprocessor(mutant probe) {
    probe.edits[0] = (edit){probe.offset, probe.offset, error_line};
    probe.edit_count = 1;
    return probe.is_conditional && builds(&probe);
}

static verdict try_mutant(const mutant *change) {
    if (!builds(change)) return NOT_BUILT;
    if (succeeds(&self.test, change->file))
        return is_left_out_by_preprocessor(*change) ? NOT_BUILT : SURVIVED;
    return self.test.last_run.end == VF_CHILD_TIMED_OUT ? TIMED_OUT : KILLED;
}

static void set_limits(void) {
    self.build.limit = TIMES_USUAL * self.build.usual_time + vf_nanoseconds(SPARE_BUILD_SECONDS);
    if (self.test.limit) return;
    self.test.limit = TIMES_USUAL * self.test.usual_time + vf_nanoseconds(SPARE_TEST_SECONDS);
}

void run_job(const run_plan *plan, run_state *run, job_state *job) {
    self.plan = plan;
    self.job = job;
    self.build = (command){.option = "--build", .text = plan->build};
    self.test = (command){.option = "--test", .text = plan->test};
    self.work = join(job->folder.chars, "work");
    self.store = join(job->folder.chars, "saved");
    self.temporary = join(self.work.chars, ".tmp");
    self.copy = join(self.work.chars, strrchr(plan->root.chars, '/') + 1);
    atexit(remove_folder);

    /* The jobs first run the tests together, to show up tests that can't share the machine. */
    build_unchanged();
    run->jobs_built++;
    wait_for(&run->jobs_built, plan->jobs);
    must_succeed(&self.test, NULL, "");
    run->jobs_passed++;
    for (size_t i; (i = run->next_file++) < plan->files.count; run->files_checked++)
        check_file(plan->files.items[i]);
    wait_for(&run->jobs_passed, plan->jobs);
    wait_for(&run->files_checked, plan->files.count);

    if (plan->timeout > 0) self.test.limit = vf_nanoseconds(plan->timeout) + 1;
    set_limits();
    for (size_t i; (i = run->next_mutant++) < plan->mutants.count;)
        run->verdicts[i] = try_mutant(&plan->mutants.items[i]);
    restore();
    must_succeed(&self.test, NULL, " after the mutants, so their verdicts can't be trusted");
    exit(0);
}
