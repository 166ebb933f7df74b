/* vfake-mutate starts the jobs, watches them, and cleans up after them. */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "port/process.h"
#include "tools/mutate/mutate.h"

/* ---- The limit on a command's memory and writing ---- */

enum { SPARE_BYTES = 512 << 20 };

static uint64_t read_figure(long pid, const char *file, const char *key) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", pid, file);
    vf_text text = {0};
    const char *at = read_file(path, &text) ? strstr(vf_text_chars(&text), key) : NULL;
    const uint64_t figure = at ? strtoull(at + strlen(key), NULL, 10) : 0;
    vf_text_free(&text);
    return figure;
}

/* Returns the bytes that the process's descendants hold in memory, plus those that they have
 * written. */
static uint64_t usage_below(long pid) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%ld/task/*/children", pid);
    glob_t lists;
    if (glob(pattern, GLOB_NOSORT, NULL, &lists) != 0) return 0;
    vf_text children = {0};
    for (size_t i = 0; i < lists.gl_pathc; i++) read_file(lists.gl_pathv[i], &children);
    globfree(&lists);

    uint64_t total = 0;
    char *at = children.items;
    for (long child; at && (child = strtol(at, &at, 10)) > 0;)
        total += read_figure(child, "status", "\nVmRSS:") * 1024 +
                 read_figure(child, "io", "\nwchar:") + usage_below(child);
    vf_text_free(&children);
    return total;
}

/* Ends the job's command if that takes far more memory, or writes far more, than the unchanged code
 * did. Usage is measured from outside, because sanitizers can't start under a limit on address
 * space. */
static void limit_usage(job_state *job) {
    int64_t deadline = job->deadline;
    const uint64_t usage = usage_below(job->pid);
    if (!deadline) {
        if (!job->deadline && usage > job->usual_usage) job->usual_usage = usage;
    } else if (usage > TIMES_USUAL * job->usual_usage + SPARE_BYTES &&
               atomic_compare_exchange_strong(&job->deadline, &deadline, 1)) {
        kill(job->pid, SIGCHLD); /* The job wakes, and sees the new deadline. */
    }
}

/* ---- The jobs ---- */

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static run_plan plan;
static run_state *run;
static job_state *jobs;
static sigset_t mask_before;

static path_buffer temporary_folder(void) {
    const char *const choices[] = {vf_temporary_folder(), "/tmp", "/var/tmp"};
    path_buffer real;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        must(realpath(choices[i], real.chars), "use the temporary folder", choices[i]);
        if (!path_within(real.chars, plan.root.chars)) return real;
    }
    give_up("every temporary folder is inside %s; run from the project's root", plan.root.chars);
}

/* A signal that would end the run stays pending until the jobs have been cleaned up after. */
static void hold_signals(void) {
    sigset_t held;
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&held, endings[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &mask_before);
}

static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (sigismember(&pending, endings[i])) return true;
    return false;
}

static void start_job(job_state *job, const char *temporary) {
    const pid_t parent = getpid(), pid = fork();
    if (pid < 0) perror("vfake-mutate: cannot start a job");
    if (pid != 0) {
        job->pid = pid > 0 ? pid : 0;
        return;
    }
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    vf_supervisor_begin(parent);
    path_buffer folder = join(temporary, "vfake-mutate-XXXXXX");
    must(mkdtemp(folder.chars), "create a folder in", temporary);
    job->folder = folder;
    run_job(&plan, run, job);
}

/* Returns whether the job has done its part. */
static bool end_job(job_state *job, int status) {
    job->pid = 0;
    if (WIFSIGNALED(status))
        fprintf(stderr, "vfake-mutate: a job was ended: %s\n", strsignal(WTERMSIG(status)));
    if (*job->folder.chars && !remove_tree(job->folder.chars))
        fprintf(stderr, "vfake-mutate: cannot remove %s: %s\n", job->folder.chars, strerror(errno));
    return status == 0;
}

static void watch_jobs(bool *all_is_well) {
    for (;;) {
        vf_sleep(vf_nanoseconds(0.05));
        bool any_runs = false;
        for (job_state *job = jobs; job < jobs + plan.jobs; job++) {
            int status;
            if (job->pid && waitpid(job->pid, &status, WNOHANG) > 0)
                *all_is_well &= end_job(job, status);
            if (!job->pid) continue;
            any_runs = true;
            limit_usage(job);
            if (is_interrupted() || !*all_is_well) kill(job->pid, SIGTERM);
        }
        if (!any_runs) return;
        report_progress(&plan, run);
    }
}

static int try_mutants(void) {
    if (!plan.mutants.count) return report_totals(&plan, NULL);
    const path_buffer temporary = temporary_folder();
    check_commands(&plan);
    run = vf_shared_new(sizeof *run + plan.mutants.count * sizeof *run->verdicts);
    jobs = vf_shared_new(plan.jobs * sizeof *jobs);
    hold_problems();
    hold_signals();
    bool all_is_well = true;
    for (size_t i = 0; i < plan.jobs && all_is_well; i++) {
        start_job(&jobs[i], temporary.chars);
        all_is_well = jobs[i].pid != 0;
    }
    report_progress(&plan, run);
    watch_jobs(&all_is_well);
    end_progress(&plan, run);
    const int status = print_held_problem() || !run->next_mutant ? 2 : report_totals(&plan, run);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    return all_is_well ? status : 2;
}

static int list_mutants(void) {
    for (size_t i = 0; i < plan.mutants.count; i++) print_mutant(&plan.mutants.items[i], "");
    report_lines_never_run(&plan);
    report_sample(&plan);
    printf("%zu mutant%s\n", plan.mutants.count, plan.mutants.count == 1 ? "" : "s");
    return 0;
}

int main(int argc, char **argv) {
    tool_name = "vfake-mutate";
    read_plan(&plan, argc, argv);
    const int status = plan.only_lists ? list_mutants() : try_mutants();
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("vfake-mutate: cannot write the report\n", stderr);
    return 2;
}
