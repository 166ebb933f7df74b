/* Tests with `.runs`. All of a property's runs share one process. A failure is then shrunk, with a
 * process for each try. */
#include <stdlib.h>

#include "data/data.h"
#include "runner/runner.h"
#include "scope/scope.h"

/* What the runner shares with the process that carries out a property's runs. */
typedef struct vf_property_record {
    uint64_t wanted, passed, discarded;
    bool any_asserted, failed_in_a_run, sections_differ;
    vf_sections sections; /* These are from the run that met the most. */
    vf_choice_log choice_log;
    vf_choice playback[VF_DETAIL_HAS_OS ? VF_MOST_CHOICES : 1]; /* A child reads its case here. */
} vf_property_record;

/* A property may discard 19 runs for each that it wants, which is 95%. */
static bool property_discards_too_many(const vf_property_record *shared) {
    return shared->discarded > 19 * (shared->wanted + 1);
}

/* ---- In the test's process ---- */

/* A run may rightly return, or be discarded, before it has met the sections. */
static void learn_sections(vf_property_record *shared, const vf_sections *met) {
    if (!met->met_any || (shared->sections.met_any && vf_sections_cover(&shared->sections, met)))
        return;
    if (shared->sections.met_any && !vf_sections_cover(met, &shared->sections))
        shared->sections_differ = true;
    shared->sections = *met;
}

static void follow_property(vf_run *run) {
    if (run) vf_current.property_run = run->property->choice_log.run;
}

static void drive_property(vf_run *run) {
    vf_property_record *shared = run->property;
    vf_choice_log *choice_log = &shared->choice_log;
    vf_draws_follow(choice_log);
    vf_after_last_run = NULL;
    for (;; choice_log->run++) {
        choice_log->count = 0;
        choice_log->discarded = false;
        shared->failed_in_a_run = true; /* This stays set if the run crashes. */
        vf_run_body(run);
        if (run->outcome.failed || run->outcome.sanitizer[0] || vf_run_is_overdue(run)) break;
        shared->failed_in_a_run = false;
        learn_sections(shared, &run->sections);
        /* A skip that comes before any value is drawn is about the test, and not about one case. */
        if (run->outcome.skipped && choice_log->run == 0 && choice_log->count == 0) break;
        choice_log->discarded |= run->outcome.skipped;
        shared->any_asserted |= run->asserted && !choice_log->discarded;
        ++*(choice_log->discarded ? &shared->discarded : &shared->passed);
        if (shared->passed == shared->wanted || choice_log->shows_values || choice_log->playback ||
            property_discards_too_many(shared))
            break;
        if (vf_interrupts->has_come) break;
        vf_run_start_again(run);
    }
    vf_draws_follow(NULL);
    if (vf_after_last_run && shared->wanted && shared->passed == shared->wanted)
        vf_after_last_run();
    if (shared->sections.met_any && !shared->failed_in_a_run) run->sections = shared->sections;
    /* One case may rightly assert nothing, as an empty list may. */
    run->asserted = shared->any_asserted || shared->wanted == 0;
}

/* ---- In the runner ---- */

enum { SHRINK_SECONDS = 10, LONGEST_SPELT_CASE = 160 };

typedef struct {
    const vf_case *test_case;
    const vf_section_path *from;
    vf_result trial;
    int64_t give_up_at;
    uint64_t failed_run; /* Each try has this run's seed, and so the same fakes. */
    size_t trials;
    bool gave_up;
    bool fails_in_the_run; /* It is false for a failure at exit, such as a leak. */
} property;

static vf_property_record *shared_record;

static void add_run_replay(uint64_t number, vf_text *pairs) {
    vf_text_printf(pairs, "run=%llu,", (unsigned long long)number);
}

/* Prepares `count` runs from the run `first` on. A count of 0 stands for one case on its own. */
static vf_run *prepare_runs(const property *self, uint64_t first, uint64_t count,
                            const vf_choices *playback) {
    vf_run *run = vf_run_prepare(self->test_case, self->from);
    run->property = shared_record;
    shared_record->wanted = count;
    shared_record->passed = shared_record->discarded = 0;
    shared_record->any_asserted = shared_record->failed_in_a_run = shared_record->sections_differ =
        shared_record->sections.met_any = false;
    shared_record->choice_log.run = first;
    shared_record->choice_log.playback = playback ? playback->items : NULL;
    if (playback && !VF_IN_PROCESS)
        shared_record->choice_log.playback =
            memcpy(shared_record->playback, playback->items, playback->count * sizeof(vf_choice));
    shared_record->choice_log.playback_count = playback ? playback->count : 0;
    shared_record->choice_log.shows_values = false;
    return run;
}

static int64_t when_to_give_up(const property *self) {
    const double timeout = self->test_case->test->timeout;
    return vf_now() +
           vf_nanoseconds(timeout > (double)SHRINK_SECONDS ? timeout : (double)SHRINK_SECONDS);
}

static vf_run *show_case(const property *self, uint64_t number, const vf_choices *playback,
                         vf_result *result) {
    vf_run *run = prepare_runs(self, number, 0, playback);
    shared_record->choice_log.shows_values = true;
    vf_run_execute(run, result);
    if (shared_record->choice_log.discarded && result->verdict == VF_PASSED) {
        result->verdict = VF_SKIPPED;
        vf_text_add(&result->parts[VF_REPORT], "the test discards this case\n");
    }
    return run;
}

static vf_trial try_case(const vf_choices *candidate, void *context) {
    property *self = context;
    self->gave_up = vf_now() > self->give_up_at || vf_interrupted();
    if (self->gave_up) return VF_TRIAL_NOT_RUN;
    self->trials++;
    vf_run *run = prepare_runs(self, self->failed_run, 0, candidate);
    vf_run_execute(run, &self->trial);
    const bool fails_alike = !shared_record->choice_log.discarded &&
                             shared_record->failed_in_a_run == self->fails_in_the_run;
    return self->trial.verdict == VF_FAILED && fails_alike ? VF_TRIAL_FAILED : VF_TRIAL_PASSED;
}

/* A short case is replayed from its choices. A long one is replayed from the number of the run that
 * found it, and is then shrunk again. A case that used that run's seed needs its number too. */
static void add_case_replay(const vf_run *shown, const vf_choices *best, uint64_t number,
                            vf_text *pairs) {
    const size_t start = pairs->count;
    size_t count = best->count;
    while (count > 0 && best->items[count - 1].value == 0) count--;
    vf_text_printf(pairs, "case=%s", count ? "" : "0");
    for (size_t i = 0; i < count && pairs->count - start <= LONGEST_SPELT_CASE; i++)
        vf_text_printf(pairs, "%s%llu", i ? "." : "", (unsigned long long)best->items[i].value);
    vf_text_add(pairs, ",");
    const bool is_long = pairs->count - start > LONGEST_SPELT_CASE;
    if (is_long) vf_text_truncate(pairs, start);
    if (is_long || (number && shown->outcome.used_seed_of_run)) add_run_replay(number, pairs);
}

static void swap_results(vf_result *a, vf_result *b) {
    const vf_result held = *a;
    *a = *b;
    *b = held;
}

/* `result` holds the failure that the run gave on its own, and gets the shrunk one. */
static void shrink_failure(property *self, uint64_t number, vf_result *result) {
    const unsigned long long ordinal = number + 1;
    if (shared_record->choice_log.count > VF_MOST_CHOICES) {
        vf_text_printf(&result->parts[VF_REPORT],
                       "property: run %llu failed, and drew too many values to shrink\n", ordinal);
        add_run_replay(number, &result->parts[VF_REPLAY]);
        return;
    }
    vf_choices best = {0};
    vf_choices_set(&best, shared_record->choice_log.choices, shared_record->choice_log.count);
    self->failed_run = number;
    self->fails_in_the_run = shared_record->failed_in_a_run;
    self->give_up_at = when_to_give_up(self);
    vf_shrink(&best, &shared_record->choice_log, try_case, self);

    const vf_run *shown = show_case(self, number, &best, &self->trial);
    if (self->trial.verdict == VF_FAILED) {
        swap_results(result, &self->trial);
        vf_text_printf(&result->parts[VF_REPORT],
                       "property: run %llu failed; this is its case, shrunk in %zu run%s%s\n",
                       ordinal, self->trials, self->trials == 1 ? "" : "s",
                       self->gave_up ? ", which used up the time for that" : "");
        add_case_replay(shown, &best, number, &result->parts[VF_REPLAY]);
    } else {
        vf_text_printf(&result->parts[VF_REPORT],
                       "property: run %llu failed; it is not shrunk, since a smaller case fails "
                       "only sometimes\n",
                       ordinal);
        add_run_replay(number, &result->parts[VF_REPLAY]);
    }
    vf_heap_free(best.items);
}

/* A leak shows only when the process ends, so the runs are tried one by one. */
static bool find_leaky_run(property *self, uint64_t *number) {
    const uint64_t last = *number;
    const int64_t give_up_at = when_to_give_up(self);
    for (*number = 0; *number <= last && vf_now() < give_up_at && !vf_interrupted(); ++*number) {
        show_case(self, *number, NULL, &self->trial);
        if (self->trial.verdict == VF_FAILED) return true;
    }
    return false;
}

static void investigate_failure(property *self, vf_result *result) {
    uint64_t number = shared_record->choice_log.run;
    if (!shared_record->failed_in_a_run) {
        if (vf_settings.no_fork || !find_leaky_run(self, &number)) return;
    } else {
        show_case(self, number, NULL, &self->trial);
    }
    if (self->trial.verdict == VF_FAILED) {
        swap_results(result, &self->trial);
        shrink_failure(self, number, result);
        return;
    }
    result->used_seed = true;
    vf_text_printf(&result->parts[VF_REPORT],
                   "property: run %llu failed, but passes alone; look for state that one run "
                   "leaves to the next, or for timing\n",
                   (unsigned long long)number + 1);
}

static void run_all_cases(property *self, vf_sections *learned, vf_result *result) {
    vf_run *run = prepare_runs(self, 0, self->test_case->test->runs, NULL);
    vf_run_execute(run, result);
    *learned = run->sections;
    const bool has_failed = shared_record->failed_in_a_run || run->outcome.sanitizer[0];
    if (!has_failed && property_discards_too_many(shared_record) && !vf_interrupted()) {
        vf_text_truncate(&result->parts[VF_REPORT], 0);
        vf_result_fail(result, self->test_case,
                       "%llu of %llu cases were discarded%s; generate valid ones instead%s\n",
                       (unsigned long long)shared_record->discarded,
                       (unsigned long long)shared_record->discarded + shared_record->passed,
                       run->outcome.skipped ? " by vf_skip" : "",
                       run->outcome.skipped ? ", or skip the whole test before it draws a value"
                                            : "");
    } else if (!has_failed && shared_record->sections_differ) {
        vf_result_fail(result, self->test_case, VF_SECTIONS_DIFFER);
    } else if (result->verdict == VF_FAILED && has_failed && !vf_settings.debugging &&
               !vf_interrupted()) {
        investigate_failure(self, result);
    }
}

static void replay_case(const property *self, const char *spelling, uint64_t number,
                        vf_sections *learned, vf_result *result) {
    vf_choices choices = {0};
    char *end = NULL;
    const char *at = spelling;
    do {
        VF_PUSH(choices, (vf_choice){.value = strtoull(at, &end, 10)});
        at = end + 1;
    } while (*end == '.');
    const vf_run *shown = show_case(self, number, &choices, result);
    *learned = shown->sections;
    if (result->verdict == VF_FAILED)
        add_case_replay(shown, &choices, number, &result->parts[VF_REPLAY]);
    vf_heap_free(choices.items);
}

static void explain_fatal_property_run(const vf_run *run, vf_result *result) {
    (void)run;
    vf_text_printf(&result->parts[VF_REPORT],
                   "property: not shrunk; without --no-fork it would be\n");
    if (!shared_record->choice_log.playback)
        add_run_replay(shared_record->choice_log.run, &result->parts[VF_REPLAY]);
}

static const vf_sections *run_property_leaf(const vf_case *test_case, const vf_section_path *from,
                                            vf_result *result) {
    static vf_sections learned;
    property self = {.test_case = test_case, .from = from};
    const int64_t started = vf_now();
    shared_record = vf_shared_new(sizeof *shared_record);
    size_t length = 0;
    const char *spelt_case = vf_replay_find(vf_settings.replay, "case", &length);
    const char *spelt_run = vf_replay_find(vf_settings.replay, "run", &length);
    const uint64_t number = spelt_run ? strtoull(spelt_run, NULL, 10) : 0;
    if (spelt_case) {
        replay_case(&self, spelt_case, number, &learned, result);
    } else if (spelt_run) {
        learned = show_case(&self, number, NULL, result)->sections;
        if (result->verdict == VF_FAILED && !vf_settings.debugging)
            shrink_failure(&self, number, result);
    } else {
        run_all_cases(&self, &learned, result);
    }
    result->duration = vf_now() - started;
    vf_result_free(&self.trial);
    vf_shared_free(shared_record, sizeof *shared_record);
    return &learned;
}

void vf_detail_link_properties(void) {
    vf_modes[VF_MODE_PROPERTY] = (vf_mode){.run_leaf = run_property_leaf,
                                           .drive = drive_property,
                                           .follow = follow_property,
                                           .explain_fatal_run = explain_fatal_property_run};
}
