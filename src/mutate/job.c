#include "mutate/job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mutate/command.h"
#include "mutate/copy.h"
#include "mutate/snapshot.h"
#include "tools/problem.h"

enum { TIMES_USUAL = 4, SPARE_TEST_SECONDS = 2, SPARE_BUILD_SECONDS = 30 };

static const char error_line[] = "\n#error vfake-mutate checks that this is compiled\n";

static struct {
    workplace place;
    path_buffer work;  /* This holds the copy and its temporary folder. */
    path_buffer store; /* This holds the snapshot of `work`. */
    snapshot *built;
    command build, test;
} self;

static void remove_folder(void) { remove_tree(self.place.job->folder.chars); }

static void restore(void) { restore_snapshot(self.built, self.work.chars, self.store.chars); }

static void write_source(const source_file *file, const char *bytes, size_t size) {
    const path_buffer path = join(self.place.copy.chars, file->path);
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
    const run_plan *plan = self.place.plan;
    must(mkdir(self.work.chars, 0700) == 0 && mkdir(self.place.temporary.chars, 0700) == 0,
         "create", self.work.chars);
    copy_project(plan, self.place.copy.chars);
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
    self.place.plan = plan;
    self.place.job = job;
    self.build = (command){.place = &self.place, .option = "--build", .text = plan->build};
    self.test = (command){.place = &self.place, .option = "--test", .text = plan->test};
    self.work = join(job->folder.chars, "work");
    self.store = join(job->folder.chars, "saved");
    self.place.temporary = join(self.work.chars, ".tmp");
    self.place.copy = join(self.work.chars, strrchr(plan->root.chars, '/') + 1);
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
