/* The survivors, the progress and the totals. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "port/port.h"
#include "tools/mutate/mutate.h"

static size_t reported;
static bool shows_progress;

static void print_lines(char sign, const char *text, size_t size, size_t indent) {
    for (size_t at = 0; at < size;) {
        const size_t blank = strspn(text + at, " \t"), length = strcspn(text + at, "\r\n");
        const size_t skipped = blank < indent ? blank : indent;
        printf("  %c %.*s\n", sign, (int)(length - skipped), text + at + skipped);
        at += length + (text[at + length] && !ends_line(text + at + length) ? 2 : 1);
    }
}

void print_mutant(const mutant *change, const char *label) {
    const char *text = change->file->text.items;
    size_t start = change->edits[0].start, end = change->edits[change->edit_count - 1].end;
    while (start > 0 && !ends_line(text + start - 1)) start--;
    if (start == 0) start = bom_size(text);
    end += strcspn(text + end, "\r\n");
    vf_text changed = {0};
    apply_mutant(change, start, end, &changed);
    const size_t indent = strspn(text + start, " \t");
    printf("%s:%zu: %s%s\n", change->file->name, change->line, label, change->what);
    print_lines('-', text + start, end - start, indent);
    print_lines('+', changed.items, changed.count, indent);
    vf_text_free(&changed);
}

static void clear_progress(void) {
    if (shows_progress) fputs("\r\033[K", stderr);
    shows_progress = false;
}

static void print_survivors(const run_plan *plan, const run_state *run, bool skips_untried) {
    for (; reported < plan->mutants.count && (skips_untried || run->verdicts[reported]); reported++)
        if (run->verdicts[reported] == SURVIVED)
            print_mutant(&plan->mutants.items[reported], "survived: ");
    fflush(stdout);
}

static void count_verdicts(const run_plan *plan, const run_state *run, size_t *counts) {
    for (size_t i = 0; i < plan->mutants.count; i++) counts[run->verdicts[i]]++;
}

void report_progress(const run_plan *plan, const run_state *run) {
    static int64_t started;
    clear_progress();
    print_survivors(plan, run, false);
    shows_progress = isatty(STDERR_FILENO);
    if (!shows_progress) return;
    if (!run->next_mutant) {
        started = vf_now();
        fprintf(stderr, "checking the unchanged code: %zu/%zu files", (size_t)run->files_checked,
                plan->files.count);
        return;
    }
    size_t counts[VERDICT_COUNT] = {0};
    count_verdicts(plan, run, counts);
    const size_t tried = plan->mutants.count - counts[UNTRIED];
    fprintf(stderr, "%zu/%zu mutants, %zu survived", tried, plan->mutants.count, counts[SURVIVED]);
    if (!tried) return;
    const long left =
        (long)((double)(vf_now() - started) / 1e9 * (double)counts[UNTRIED] / (double)tried);
    fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
}

void end_progress(const run_plan *plan, const run_state *run) {
    clear_progress();
    print_survivors(plan, run, true);
}

void report_lines_never_run(const run_plan *plan) {
    const mutant *all = plan->never_run.items;
    for (size_t i = 0, count; i < plan->never_run.count; i += count) {
        const source_file *file = all[i].file;
        size_t last = all[i].deciding_line;
        for (count = 1; i + count < plan->never_run.count && all[i + count].file == file; count++) {
            const size_t next = all[i + count].deciding_line;
            while (last < next && file->lines.items[last + 1] != LINE_RUNS) last++;
            if (last < next) break;
        }
        printf("%s:%zu: never run: %zu mutant%s", file->name, all[i].deciding_line, count,
               count == 1 ? "" : "s");
        last = all[i + count - 1].deciding_line;
        last > all[i].deciding_line ? printf(", up to line %zu\n", last) : putchar('\n');
    }
}

void report_sample(const run_plan *plan) {
    if (!plan->sample_size) return;
    printf("a sample of %zu of the %zu mutants, with --seed %llu\n",
           plan->mutants.count + plan->never_run.count, plan->found_count,
           (unsigned long long)plan->seed);
}

int report_totals(const run_plan *plan, const run_state *run) {
    report_lines_never_run(plan);
    report_sample(plan);
    size_t counts[VERDICT_COUNT] = {0};
    count_verdicts(plan, run, counts);
    const size_t caught = counts[KILLED] + counts[TIMED_OUT];
    const size_t missed = counts[SURVIVED] + plan->never_run.count, judged = caught + missed;
    printf("%zu killed, %zu timed out, %zu not built, %zu survived", counts[KILLED],
           counts[TIMED_OUT], counts[NOT_BUILT], counts[SURVIVED]);
    if (plan->never_run.count) printf(", %zu never run", plan->never_run.count);
    if (counts[UNTRIED]) printf(", %zu not tried", counts[UNTRIED]);
    if (judged) printf(": %zu%% caught", caught * 100 / judged);
    putchar('\n');
    fflush(stdout);
    if (counts[UNTRIED]) return 2;
    if (judged) return missed > 0;
    fputs("vfake-mutate: no mutant was built, so nothing was tested\n", stderr);
    return 2;
}
