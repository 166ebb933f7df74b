/* A test program from start to end. */
#include <errno.h>
#include <string.h>

#include "runner/runner.h"

#if VF_DETAIL_HAS_OS
/* A program for an operating system has room for every mode and format. */
__attribute__((constructor(101))) static void link_optional_parts(void) {
    vf_detail_link_sweeps();
    vf_detail_link_properties();
    vf_link_tap();
    vf_link_junit();
}
#endif

/* ---- One case, which runs once for each of its leaves ---- */

typedef struct {
    vf_entry entry;
    char name[];
} leaf;

/* Returns false if the name was there already. */
static bool remember_leaf(vf_table *leaves, const vf_text *name) {
    const size_t hash = (size_t)vf_hash_bytes(name->items, name->count);
    for (vf_entry *entry = NULL; (entry = vf_table_find(leaves, hash, entry));)
        if (strcmp(((leaf *)entry)->name, name->items) == 0) return false;
    leaf *added = vf_heap_allocate(sizeof *added + name->count + 1);
    memcpy(added->name, name->items, name->count + 1);
    vf_table_add(leaves, &added->entry, hash);
    return true;
}

/* The sections that a run saw ahead of it, which the next run must find. */
typedef struct {
    uint64_t next_hash, all; /* These hashes are 0 if it saw none, or ended too soon. */
} sections_ahead;

static bool saw_the_end(const vf_sections *sections, bool ended_early) {
    return !ended_early && sections->open.depth == 0;
}

static bool sections_differ_from(sections_ahead seen, const vf_sections *sections) {
    if (seen.next_hash && sections->from_hash != seen.next_hash) return true;
    return seen.all && saw_the_end(sections, false) && sections->retraced != seen.all;
}

void vf_case_run(const vf_case *test_case) {
    static vf_result result;
    if (test_case->test->skip) {
        vf_result_clear(&result);
        result.verdict = VF_SKIPPED;
        result.ends_job = true;
        vf_text_printf(&result.parts[VF_REPORT], "%s\n", test_case->test->skip);
        vf_emit(&result);
        return;
    }

    vf_table leaves = {0};
    vf_section_path from = {0};
    sections_ahead seen = {0};
    for (bool more = true, probes_after_failure = false; more;) {
        const vf_sections *sections = vf_mode_of(test_case)->run_leaf(test_case, &from, &result);
        if (vf_interrupted()) {
            vf_result_interrupt(&result, test_case);
            result.ends_job = true;
            vf_emit(&result);
            break;
        }
        const bool ended_early = result.verdict == VF_FAILED || result.verdict == VF_SKIPPED;
        const bool in_leaf = sections->found_leaf || vf_sections_left_open(sections);
        more = vf_sections_next(sections, ended_early, &from);
        /* After a failure, an extra run looks for later sections. If it enters none, its own
         * failure doesn't count, since the test's code may rely on a section having run. */
        if (probes_after_failure && !in_leaf) result.verdict = VF_NO_VERDICT;
        probes_after_failure = sections->next.depth == 0 &&
                               (result.verdict == VF_FAILED || (probes_after_failure && !in_leaf));

        if (!ended_early && sections_differ_from(seen, sections))
            vf_result_fail(&result, test_case, VF_SECTIONS_DIFFER);
        seen = (sections_ahead){sections->next_hash,
                                saw_the_end(sections, ended_early) ? sections->ahead : 0};
        if (in_leaf && result.verdict != VF_NO_VERDICT &&
            !remember_leaf(&leaves, &result.parts[VF_LEAF]))
            vf_result_fail(&result, test_case, "two sections have this full name; rename one\n");
        if (result.verdict == VF_FAILED && vf_settings.fail_fast) more = false;
        result.ends_job = !more;
        vf_emit(&result);
    }
    if (leaves.count) vf_table_free(&leaves);
}

/* ---- All the cases ---- */

typedef struct {
    size_t reported;
    bool any_failed;
} program;

static const vf_case *case_of_job(size_t job) {
    return &vf_selected_cases.items[job % vf_selected_cases.count];
}

static void work(size_t job, void *context) {
    (void)context;
    vf_case_run(case_of_job(job));
}

static void receive(const vf_result *result, void *context) {
    program *self = context;
    self->any_failed |= result->verdict == VF_FAILED;
    self->reported += result->verdict != VF_NO_VERDICT;
    vf_report_result(case_of_job(result->job), result);
}

static void tick(size_t finished, void *context) {
    (void)context;
    vf_report_tick(finished);
}

static const char *shortfall_of(const program *self, size_t finished, size_t count) {
    if (vf_why_run_is_spoiled) return vf_why_run_is_spoiled;
    if (vf_interrupted()) return "interrupted";
    if (self->any_failed && vf_settings.fail_fast) return NULL;
    if (finished < count)
        return "a worker process was killed or could not start, and results are missing";
    if (!vf_filters_all_matched()) return "a filter matched nothing";
    return count > 0 && self->reported == 0 ? "the filters leave no section to run" : NULL;
}

static vf_exit_status run_cases(program *self) {
    if (vf_selected_cases.count > SIZE_MAX / 2 / vf_settings.repeat) {
        vf_complain("--repeat is too large for this many tests");
        return VF_EXIT_INCOMPLETE;
    }
    const size_t count = vf_selected_cases.count * (size_t)vf_settings.repeat;
    if (!vf_report_begin(count)) return VF_EXIT_INCOMPLETE;
    if (count == 0) vf_complain("this shard is empty: there are more shards than selected tests");
    vf_watch_begin();
    const size_t finished =
        vf_jobs_run(&(vf_jobs){count, work, receive, tick, self, vf_settings.fail_fast});
    const vf_exit_status status = vf_report_end(shortfall_of(self, finished, count));
    vf_watch_end();
    if (VF_DETAIL_HAS_OS) vf_runner_has_ended = vf_calls_have_ended = true;
    return status;
}

static vf_exit_status print_listing(vf_text *listing) {
    const bool is_written = fputs(vf_text_chars(listing), stdout) >= 0 && fflush(stdout) == 0;
    if (!is_written) vf_complain_of_write("to stdout", errno);
    vf_text_free(listing);
    return is_written ? VF_EXIT_PASSED : VF_EXIT_INCOMPLETE;
}

static vf_exit_status list_cases(const vf_cases *cases) {
    vf_text names = {0};
    for (size_t i = 0; i < cases->count; i++) vf_text_printf(&names, "%s\n", cases->items[i].name);
    return print_listing(&names);
}

int vf_run_tests(int argc, char **argv) {
    vf_tests_take();
    if (!vf_options_parse(argc, argv)) return VF_EXIT_INCOMPLETE;
    if (vf_settings.help) {
        vf_text help = {0};
        vf_options_add_help(&help);
        return (int)print_listing(&help);
    }
    /* Without fork, a test's process starts main afresh, and would never get past its first call of
     * this function. So later calls run their tests here. */
    static bool is_later_call;
    if (!VF_DETAIL_HAS_FORK && is_later_call) vf_settings.no_fork = true;
    is_later_call = true;

    if (vf_watchers.on_suite_begin) vf_watchers.on_suite_begin();
    program self = {0};
    vf_exit_status status = VF_EXIT_INCOMPLETE;
    /* A spawned process must select the same cases as its parent, in the same order. */
    vf_run *request = VF_DETAIL_HAS_OS ? vf_spawned_request() : NULL;
    if (request) vf_settings.seed = request->seed;
    if (vf_cases_collect(&vf_selected_cases) && vf_cases_select(&vf_selected_cases)) {
        if (VF_DETAIL_HAS_OS && request) {
            vf_watch_begin();
            vf_run_as_child(request);
        }
        status = vf_settings.list ? list_cases(&vf_selected_cases) : run_cases(&self);
    }
    vf_heap_free(vf_selected_cases.items);
    vf_selected_cases = (vf_cases){0};
    return (int)status;
}
