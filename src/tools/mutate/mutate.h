/* vfake-mutate. Unless it returns a bool, a function gives up if it can't do its job. */
#ifndef VFAKE_TOOLS_MUTATE_MUTATE_H
#define VFAKE_TOOLS_MUTATE_MUTATE_H

#include <dirent.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "port/platform.h"
#include "tools/tools.h"

/* ---- source.c: a source file as tokens ---- */

typedef struct {
    token_list list;
    vf_text spellings; /* The tokens point into this copy, whose continued lines are joined. */
} source_tokens;

source_tokens read_tokens(const vf_text *source);
void free_tokens(source_tokens *tokens);

/* ---- mutants.c: the changes that can be made to a source file ---- */

typedef struct {
    size_t first, last;
} line_range;

/* Where two reports disagree about a line, the later of these values holds. */
typedef enum { LINE_UNKNOWN, LINE_NEVER_RUNS, LINE_RUNS } line_coverage;

typedef struct {
    const char *name; /* The user spelled the file so. */
    char *path;       /* This leads from the root to the file, through no link. */
    vf_text text;
    VF_ARRAY(line_range) ranges;
    VF_ARRAY(line_coverage) lines; /* This is indexed by line number, and may end early. */
} source_file;

/* An edit puts `text` in place of the bytes from start up to end. */
typedef struct {
    size_t start, end;
    const char *text;
} edit;

typedef struct {
    const source_file *file;
    const char *what;
    size_t line, offset;
    size_t deciding_line; /* Unless this line runs, the mutant can make no difference. */
    bool is_conditional;
    size_t edit_count;
    edit edits[3]; /* These are in the file's order. */
} mutant;

typedef VF_ARRAY(mutant) mutant_list;

/* Appends the mutants within the file's ranges, in the file's order. */
void find_mutants(const source_file *file, mutant_list *out);

/* Appends the file's bytes from start up to end, which must span the edits, as changed. */
void apply_mutant(const mutant *change, size_t start, size_t end, vf_text *out);

/* ---- plan.c and coverage.c: which mutants to try ---- */

typedef struct {
    const char *build, *test;
    size_t jobs;
    double timeout;     /* This is in seconds. 0 takes it from the unchanged code's run. */
    size_t sample_size; /* 0 takes every mutant. */
    uint64_t seed;
    bool only_lists;
    VF_ARRAY(const char *) excluded, coverage_files;

    path_buffer root;
    const char *root_alias; /* The user's shell spells the root so, perhaps through a link. */
    VF_ARRAY(source_file) named_files;
    size_t found_count;    /* There were this many mutants before sampling. */
    mutant_list never_run; /* These are on lines that the tests never run, and are not built. */
    mutant_list mutants;   /* These are to be tried. They are in order of file and line. */
    VF_ARRAY(const source_file *) files; /* Each of these has a mutant to try. */
} run_plan;

/* Gives up on bad arguments or if there are no mutants, and exits after --help. */
void read_plan(run_plan *plan, int argc, char **argv);

/* Fills in each named file's `lines` from the output of gcov. Gives up if that is out of date. */
void read_coverage(const run_plan *plan);

/* ---- folders.c: files, folders and snapshots ---- */

/* Returns the next name other than "." and "..", or NULL. */
const char *next_name(DIR *folder);

/* Makes a new file in place of the old, which may be read-only. */
void replace_file(const char *path, const char *bytes, size_t size);

/* Makes the new file `to`, with the mode and modification time in `like`. */
void copy_file(const char *from, const char *to, const struct stat *like);

/* Follows no link. Returns false and sets errno if anything is left. */
bool remove_tree(const char *path);

/* A snapshot puts a folder back as it was, with its build output and its times. Every mutant starts
 * from the same state, so nothing that one has built or left behind can reach the next. */
typedef struct snapshot snapshot;

/* Keeps the contents of `folder` in the new folder `store`. Returns once the file system's clock
 * has reached a new second, so that any later write is newer, however coarsely times are compared.
 */
snapshot *take_snapshot(const char *folder, const char *store);

void restore_snapshot(const snapshot *saved, const char *folder, const char *store);

/* Returns how many of its files were last written in or after that second. */
size_t count_written_since(const snapshot *saved, time_t second);

/* Touches the path, and returns the time that the file system gave it. */
time_t touch(const char *path);

/* ---- copy.c: a job's copy of the project ---- */

/* Copies the project to the new folder `to`, so that no link there leads to a file or folder
 * outside it. Files keep their order in time, and are all older than any that is written later. */
void copy_project(const run_plan *plan, const char *to);

/* Gives up if --build or --test names the project's absolute path. */
void check_commands(const run_plan *plan);

/* Points variables such as PATH and LD_LIBRARY_PATH at the copy. */
void redirect_environment(const run_plan *plan, const char *copy);

/* ---- job.c: a process that tries mutants in its own copy ---- */

/* A mutant's command may take this many times the unchanged code's time or memory, and a bit more.
 */
enum { TIMES_USUAL = 4 };

typedef enum { UNTRIED, KILLED, TIMED_OUT, NOT_BUILT, SURVIVED, VERDICT_COUNT } verdict;

/* Both structs are in memory that the main process shares with the jobs. */
typedef struct {
    pid_t pid; /* This is 0 once the job has ended. */
    path_buffer folder;
    _Alignas(8) _Atomic int64_t deadline; /* The running command is ended then. 0 means never. */
    uint64_t usual_usage; /* This is the most that a command without a deadline used. */
} job_state;

typedef struct {
    atomic_size_t jobs_built, jobs_passed, next_file, files_checked, next_mutant;
    _Atomic verdict verdicts[];
} run_state;

/* Exits 0 when no mutant is left, or 2. Removes the job's folder either way. */
_Noreturn void run_job(const run_plan *plan, run_state *run, job_state *job);

/* ---- report.c ---- */

void print_mutant(const mutant *change, const char *label);

/* Prints new survivors in order, and on a terminal the progress. */
void report_progress(const run_plan *plan, const run_state *run);

/* Takes the progress off the terminal, and prints the survivors that were still waiting. */
void end_progress(const run_plan *plan, const run_state *run);

/* Prints each stretch of lines whose mutants were not built because it never runs. */
void report_lines_never_run(const run_plan *plan);

/* Says how the mutants were chosen, if they are a sample. */
void report_sample(const run_plan *plan);

/* Prints both of those and the totals, and returns the exit status. */
int report_totals(const run_plan *plan, const run_state *run);

#endif
