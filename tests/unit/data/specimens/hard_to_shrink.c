/* Properties that are hard to shrink, or to judge. golden/hard_to_shrink.txt pins the report. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SOME_RUNS .runs = 10, .timeout = 300

static int *failures; /* This outlives a run, as a file would. */

__attribute__((constructor)) static void share_failures(void) {
    failures = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

VF_TEST(fails_only_twice, SOME_RUNS) { VF_ASSERT(!vf_any_bool() || ++*failures > 2); }

VF_TEST(has_one_smaller_case, SOME_RUNS) { VF_ASSERT(!vf_any_bool()); }

VF_TEST(draws_too_much_to_shrink, SOME_RUNS) { VF_ASSERT_NE(vf_any_bytes((1 << 20) + 1)[0], 0); }

static void exit_with_three(void) { _exit(3); }

VF_TEST(does_not_shrink_to_a_failure_at_exit, SOME_RUNS) {
    const int64_t number = vf_any_int(0, 7);
    VF_ASSERT_LT(number, 5);
    if (number > 0) atexit(exit_with_three);
}

VF_TEST(fails_only_at_exit, SOME_RUNS) { VF_ASSERT_EQ(atexit(exit_with_three), 0); }

VF_TEST(does_not_shrink_to_a_discarded_case, SOME_RUNS) {
    const int64_t number = vf_any_int(0, 7);
    vf_count_check();
    if (number > 0) vf_record_failure(VF_HERE, "on purpose");
    if (number < 5) vf_discard();
}

VF_TEST(asserts_only_in_discarded_cases, SOME_RUNS) {
    if (vf_any_bool()) return;
    vf_count_check();
    vf_discard();
}

VF_TEST(passes_once_among_discards, SOME_RUNS) {
    static int runs;
    vf_any_bool();
    if (runs++) vf_discard();
    vf_count_check();
}

VF_TEST(skips_a_later_run_before_it_draws, SOME_RUNS) {
    static int runs;
    if (runs++ == 1) vf_skip("not this one");
    vf_count_check();
}

VF_TEST(hangs_on_one_value, .runs = 10, .timeout = 0.5) {
    vf_count_check();
    if (vf_any_bool()) sleep(60);
}

VF_TEST(meets_its_sections_late, SOME_RUNS) {
    static int runs;
    if (runs++ % 2 == 0) return;
    VF_IT("first") {
        vf_count_check();
    }
    if (runs % 4 == 0) return;
    VF_IT("second") {
        vf_count_check();
    }
}

VF_TEST(renames_a_later_section, SOME_RUNS) {
    VF_IT("first") {
        vf_count_check();
    }
    VF_IT(vf_any_bool() ? "heads" : "tails") {
        vf_count_check();
    }
}

static void fail_after_choices(int count) {
    for (int i = 1; i < count; i++) vf_any_int(0, 0);
    VF_ASSERT(!vf_any_bool());
}

VF_TEST(spells_its_longest_case, SOME_RUNS) { fail_after_choices(77); }

VF_TEST(names_the_run_of_a_longer_case, SOME_RUNS) { fail_after_choices(78); }
