/* The runs of a property, in the test's process. */
#include "runner/property.h"

/* A run may rightly return, or be discarded, before it has met the sections. */
static void learn_sections(vf_property_record *tally, const vf_sections *met) {
    if (!met->met_any || (tally->sections.met_any && vf_sections_cover(&tally->sections, met)))
        return;
    if (tally->sections.met_any && !vf_sections_cover(met, &tally->sections))
        tally->sections_differ = true;
    tally->sections = *met;
}

void vf_property_drive(vf_run *run) {
    vf_property_record *tally = run->property;
    vf_choice_log *choice_log = &tally->choice_log;
    vf_draws_follow(choice_log);
    for (;; choice_log->run++) {
        choice_log->count = 0;
        choice_log->discarded = false;
        tally->failed_in_a_run = true; /* This stays set if the run crashes. */
        vf_run_body(run);
        if (run->outcome.failed || run->outcome.sanitizer[0] || vf_run_is_overdue(run)) break;
        tally->failed_in_a_run = false;
        learn_sections(tally, &run->sections);
        /* A skip that comes before any value is drawn is about the test, and not about one case. */
        if (run->outcome.skipped && choice_log->run == 0 && choice_log->count == 0) break;
        choice_log->discarded |= run->outcome.skipped;
        tally->any_asserted |= run->asserted && !choice_log->discarded;
        ++*(choice_log->discarded ? &tally->discarded : &tally->passed);
        if (tally->passed == tally->wanted || choice_log->shows_values || choice_log->playback ||
            vf_property_discards_too_many(tally))
            break;
        if (vf_interrupts->has_come) break;
        vf_run_start_again(run);
    }
    vf_draws_follow(NULL);
    if (tally->sections.met_any && !tally->failed_in_a_run) run->sections = tally->sections;
    /* One case may rightly assert nothing, as an empty list may. */
    run->asserted = tally->any_asserted || tally->wanted == 0;
}
