/* Assertions on statements: nested in each other, left early, and beside the test's open files. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/failure.h"
#include "support/machine.h"
#include "verdict.h"

VF_SUITE("unit.mock.statements");

VF_MOCK_STATIC(void, halt);

static void print_and_halt(void) {
    VF_STUB(halt_mock, .leaves = true);
    fputs("usage", stdout);
    halt();
}

static void print_and_exit(void) {
    fputs("usage", stdout);
    fputs("sorry", stderr);
    _Exit(1);
}

static jmp_buf outside;

static void jump_out(void) { longjmp(outside, 1); }

#define UNJUDGED "was never judged"

// clang-format off
FAILS(prints_inside_leaves, UNJUDGED, VF_ASSERT_LEAVES(VF_ASSERT_PRINTS(stdout, "x", print_and_halt())))
FAILS(panics_inside_leaves, UNJUDGED, VF_ASSERT_LEAVES(VF_ASSERT_PANICS(VF_ERR_INVALID, print_and_halt())))
FAILS(prints_inside_exits, UNJUDGED, VF_ASSERT_EXITS(1, "", VF_ASSERT_PRINTS(stdout, "x", print_and_exit())))
FAILS(leaves_inside_dies, UNJUDGED, VF_ASSERT_DIES(SIGKILL, "", VF_ASSERT_LEAVES(raise(SIGKILL))))
FAILS(longjmp_out_of_prints, UNJUDGED, if (!setjmp(outside)) VF_ASSERT_PRINTS(stdout, "x", jump_out()))
FAILS(return_out_of_prints, UNJUDGED, VF_ASSERT_PRINTS(stdout, "x", return))
FAILS(break_out_of_leaves, UNJUDGED, VF_ASSERT_LEAVES(break))
FAILS(return_out_of_exits, "it returned", VF_ASSERT_EXITS(0, "", return); _Exit(0))
FAILS(longjmp_out_of_exits, "it returned", if (!setjmp(outside)) VF_ASSERT_EXITS(0, "", jump_out()))

FAILS(a_capture_hears_a_death, "usage", VF_ASSERT_PRINTS(stdout, "", VF_ASSERT_EXITS(1, "", print_and_exit())))
FAILS(a_death_does_not_hear_earlier_text, "never printed",
      VF_ASSERT_PRINTS(stdout, "earlyusage", { fputs("early", stdout); VF_ASSERT_EXITS(1, "early", print_and_exit()); }))
// clang-format on

VF_TEST(a_capture_may_stand_round_the_others) {
    VF_ASSERT_PRINTS(stdout, "usage", VF_ASSERT_LEAVES(print_and_halt()));
    VF_ASSERT_PRINTS(stdout, "<usageusage>", {
        fputs("<", stdout);
        VF_ASSERT_EXITS(1, "usage", print_and_exit());
        VF_ASSERT_PRINTS(stderr, "sorry", VF_ASSERT_EXITS(1, "sorry", print_and_exit()));
        fputs(">", stdout);
    });
    VF_ASSERT_PRINTS(stdout, "a", VF_ASSERT_DIES(SIGABRT, "a", (fputs("a", stdout), abort())));
}

#if VF_LINUX_EXTRAS
static void print_by_path(const char *mode) {
    fputs("a", stderr);
    FILE *again = fopen("/dev/stderr", mode);
    fputs("b", again);
    fclose(again);
    fputs("c", stderr);
}

VF_TEST(a_captured_stream_may_be_reopened_to_append) {
    VF_ASSERT_PRINTS(stderr, "abc", print_by_path("a"));
}

VF_TEST(a_capture_hears_a_second_stream_on_its_descriptor) {
    FILE *log = NULL;
    VF_ASSERT_PRINTS(stdout, "x", fputs("x", log = fdopen(dup(STDOUT_FILENO), "w")));
    fclose(log);
}

static FILE *earlier_copy;

static void prints_to_earlier_copy(void) { VF_ASSERT_PRINTS(stderr, "", fputs("x", earlier_copy)); }

VF_TEST(an_earlier_copy_of_the_descriptor_is_heard) {
    earlier_copy = fdopen(dup(STDERR_FILENO), "w");
    VF_ASSERT_PRINTS(stderr, "a", fputs("a", stderr));
    VF_ASSERT_CONTAINS(failure_of(prints_to_earlier_copy), "an earlier copy of a descriptor");
    VF_ASSERT_DIES(SIGABRT, "boom", (fputs("boom", earlier_copy), fflush(earlier_copy), abort()));
    fclose(earlier_copy);
}

static void reopens_to_write(void) { VF_ASSERT_PRINTS(stderr, "bc", print_by_path("w")); }

VF_TEST(erasing_a_capture_fails) {
    VF_ASSERT_CONTAINS(failure_of(reopens_to_write), "the captured stream was reopened");
}

VF_TEST(a_death_leaves_the_tests_place_in_a_stream) {
    FILE *rows = tmpfile();
    fputs("ab", rows);
    rewind(rows);
    VF_ASSERT_EQ(getc(rows), 'a');
    VF_ASSERT_EXITS(1, "", exit(1));
    VF_ASSERT_EQ(getc(rows), 'b');
    VF_ASSERT_EQ(getc(rows), EOF);
    fclose(rows);
}
#endif

VF_TEST(a_negative_status_means_what_it_does_to_exit) { VF_ASSERT_EXITS(-1, "", _Exit(-1)); }
