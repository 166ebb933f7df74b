/* What a test leaves behind: its report and its replay pairs. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "scope/scope.h"
#include "support/watch.h"

VF_SUITE("unit.scope.outcome");

static void remarks(void) {
    errno = EDOM;
    vf_remark("%s", "");
    vf_remark("%d\n", 1);
    vf_remark("two");
    if (errno != EDOM) vf_fail("errno changed");
}

VF_TEST(remarks_are_lines_and_fail_nothing) {
    const vf_outcome *outcome = outcome_of(remarks);
    VF_ASSERT_EQ(outcome->report, "\n1\ntwo\n");
    VF_ASSERT(!outcome->failed);
    VF_ASSERT_PRINTS(stderr, "", outcome_of(remarks));
    VF_ASSERT_PRINTS(stderr, "\n1\ntwo\n", outcome_in((vf_scope){.echo = true}, remarks));
}

static void prints_and_fails(void) {
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    printf("first, ");
    vf_current = (vf_scope){0};
    vf_record_failure(NULL, "then this");
}

VF_TEST(an_echoed_failure_comes_after_what_was_printed) {
    VF_ASSERT_DIES(SIGABRT, "first, then this", prints_and_fails());
}

static const char left_out[] = "\n... the rest of the report is left out\n";

static void fills_the_report(void) {
    vf_remark("%0*d", (int)(VF_REPORT_SIZE - sizeof left_out - 1), 1);
}

static void overfills_the_report(void) {
    fills_the_report();
    remarks();
}

VF_TEST(a_report_says_that_it_is_cut_only_when_it_is) {
    VF_ASSERT_EQ(strchr(outcome_of(fills_the_report)->report, '1'), "1\n");
    VF_ASSERT_EQ(strchr(outcome_of(overfills_the_report)->report, '1') + 2, left_out);
}

static void fails_after_many_remarks(void) {
    fills_the_report();
    vf_record_failure(NULL, "1st");
    vf_record_failure(NULL, "2nd");
}

VF_TEST(remarks_give_way_to_a_failure) {
    VF_ASSERT_EQ(outcome_of(fails_after_many_remarks)->report + VF_REPORT_SIZE / 2,
                 "...\n1st\n2nd\n");
}

static void fails_at_length(void) { vf_record_failure(NULL, "%0*d", 4 * VF_REPORT_SIZE, 0); }

VF_TEST(one_long_failure_fills_the_report_and_no_more) {
    const vf_outcome *outcome = outcome_of(fails_at_length);
    VF_ASSERT_EQ(outcome->report + VF_REPORT_SIZE - sizeof left_out, left_out);
    VF_ASSERT_EQ(outcome->appendix, "");
}

static void skips(void) {
    vf_skip("no %s", "disk");
    vf_remark("went on");
}

VF_TEST(a_skip_ends_the_test_with_its_reason) {
    const vf_outcome *outcome = outcome_of(skips);
    VF_ASSERT_EQ(outcome->report, "no disk\n");
    VF_ASSERT(outcome->skipped && outcome->cut_short && !outcome->failed);
    VF_ASSERT_CONTAINS(report_on_thread(skips), "under vfake's runner\nwent on\n");
}

static void fails_and_skips(void) {
    vf_record_failure(NULL, "failed");
    skips();
}

static void skips_in_a_note(void *unused) { VF_ASSERT(unused, "%d", (skips(), 0)); }

VF_TEST(a_skip_hides_no_failure) {
    VF_ASSERT_EQ(outcome_of(fails_and_skips)->report, "failed\n");
    VF_ASSERT_EXITS(1, "", {
        vf_current = (vf_scope){.outcome = VF_NEW(vf_outcome)};
        vf_scope_guard(skips_in_a_note, NULL);
        _exit(vf_test_failed());
    });
}

VF_TEST(a_counted_check_stands_in_for_an_assertion) { vf_count_check(); }

static void reads_pairs(void) {
    vf_remark("%s|%s|%s|%d", vf_replay("cut"), vf_replay("cu"), vf_replay("last"), !vf_replay("c"));
}

VF_TEST(replay_values_are_found_by_their_whole_key) {
    const vf_scope rerun = {.replay = "cut=33,xy=1,cu=,last=z"};
    VF_ASSERT_EQ(outcome_in(rerun, reads_pairs)->report, "33||z|1\n");
}

static void sets_pairs(void) {
    vf_set_replay("a=", "1");
    vf_set_replay("a", "1");
    vf_set_replay("key", vf_format("%0247d", 0));
    vf_set_replay("key", vf_format("%0246d", 0));
    vf_set_replay("a", "2");
}

VF_TEST(replay_pairs_fill_255_bytes_and_no_more) {
    const vf_outcome *outcome = outcome_of(sets_pairs);
    VF_ASSERT_EQ(outcome->replay, vf_format("key=%0246d,a=2,", 0));
    VF_ASSERT_EQ(outcome->report,
                 vf_format("vf_set_replay: a==1 is too long or holds a comma\n"
                           "vf_set_replay: key=%0247d is too long or holds a comma\n",
                           0));
}

static uint64_t seed;

static void asks_for_the_seed(void) { seed = vf_test_seed(); }

VF_TEST(asking_for_the_seed_is_noted) {
    VF_ASSERT(outcome_in((vf_scope){.name = "a"}, asks_for_the_seed)->used_seed);
    const uint64_t seed_of_a = seed;
    outcome_in((vf_scope){.name = "b"}, asks_for_the_seed);
    VF_ASSERT_NE(seed, seed_of_a);
}
