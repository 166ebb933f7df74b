/* What a recorder writes, and when. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <pthread.h>
#include <string.h>

#include "alone.h"
#include "board.h"
#include "support/count.h"
#include "support/shell.h"

VF_SUITE("unit.tape.recording");

static const char *path;

VF_BEFORE_EACH { path = scratch_file("board.tape", "old"); }

static board recorder(void) { return board_tape_record(board_new(NO_DRIFT), path); }

static void record_every_method(void) { use_board(recorder()); }

VF_TEST(the_same_calls_give_the_same_bytes) {
    for (int i = 0; i < 2; i++) {
        assert_passes_alone(record_every_method);
        assert_golden(read_text(path), SAMPLE_TAPE);
    }
    VF_ASSERT_EQ(shell("ls %s", scratch_folder()).output, "board.tape\n");
}

static void record_a_long_tape(void) {
    const board it = recorder();
    for (size_t i = 0; i < 30000; i++) board_write(it, i, "bytes", 5);
}

static void fail_an_assertion(void) { record_a_long_tape(), vf_fail("on purpose"); }

static void skip(void) { record_every_method(), vf_skip("on purpose"); }

static void leave_an_older_expectation(void) {
    VF_EXPECT(board_mock_new()->state_of, .returns = IDLE);
    record_every_method();
}

static void leave_a_stand_in_unused(void) { board_tape_replay(SAMPLE_TAPE), record_every_method(); }

static const struct {
    const char *name;
    void (*body)(void);
} failures[] = {{"assertion", fail_an_assertion},
                {"skip", skip},
                {"teardown", leave_an_older_expectation},
                {"stand_in", leave_a_stand_in_unused}};

VF_TEST_EACH(a_test_that_does_not_pass_leaves_the_old_tape, failures) {
    const vf_outcome *outcome = outcome_alone(row->body);
    VF_ASSERT(outcome->failed || outcome->skipped);
    VF_ASSERT_EQ(read_text(path), "old");
    VF_ASSERT_EQ(shell("ls %s", scratch_folder()).output, "board.tape\n");
}

static void check_the_tape(void) { board_tape_check(board_new(NO_DRIFT), path); }

VF_TEST(a_long_tape_is_whole) {
    assert_passes_alone(record_a_long_tape);
    VF_ASSERT_EQ(shell("grep -c '^board#1.write' %s", path).output, "30000\n");
    assert_passes_alone(check_the_tape);
}

VF_TEST(a_link_goes_on_leading_to_the_tape) {
    const char *file = path;
    VF_ASSERT_EQ(shell("ln -s %s %s.link", file, file).status, 0);
    path = vf_format("%s.link", file);
    assert_passes_alone(record_every_method);
    VF_ASSERT_STARTS_WITH(read_text(file), "vfake tape 1 of board\n");
}

static void only_begin(void) { recorder(), vf_fail("it went on"); }

VF_TEST(a_path_that_will_not_do_fails_at_once, .variants = "missing/tape,.,pipe") {
    VF_ASSERT_EQ(shell("mkfifo %s/pipe", scratch_folder()).status, 0);
    path = vf_format("%s/%s", scratch_folder(), vf_variant());
    const char *report = outcome_alone(only_begin)->report;
    VF_ASSERT_STARTS_WITH(report, vf_format("%s: the tape can't be written: ", path));
    VF_ASSERT_LACKS(report, "it went on");
}

static const struct {
    const char *name, *before;
    bool is_saved;
    const char *says;
} endings[] = {
    {"returns", "", true, ""},
    {"disposes_and_never_exits", "", true, ""},
    {"aborts", "", false, ""},
#ifdef __GLIBC__
    {"exits_with_1", "", false, ""},
#endif
    {"fills_the_disk", "trap '' XFSZ; ulimit -f 1;", false, "the tape can't be written"},
    {"changes_its_folder", "", true, ""},
    {"tests", "", false, "0 passed, 8 failed"},
};

VF_TEST_EACH(an_application_saves_only_if_it_succeeds, endings) {
    const char *output =
        shell("program=$(realpath %s); cd %s; ulimit -c 0; %s \"$program\" %s",
              SPECIMEN("unit/tape", "application"), scratch_folder(), row->before, row->name)
            .output;
    VF_ASSERT_CONTAINS(vf_format("it said: %s", output), *row->says ? row->says : "it said");
    VF_ASSERT_EQ(
        read_text(path),
        row->is_saved
            ? "vfake tape 1 of dial\ndeclare dial.turn(int by) -> int\ndial#1.turn(by = 2) -> 4\n"
              "declare dial.dispose() -> vf_status\ndial#1.dispose() -> VF_OK\nend\n"
            : "old",
        "%s", output);
    VF_ASSERT_EQ(shell("ls %s", scratch_folder()).output, "board.tape\n");
    if (strcmp(row->name, "tests") != 0) return;
    VF_ASSERT_EQ(count_of(output, "record in a plain test"), 3);
    VF_ASSERT_CONTAINS(output, "a tape serves only the test that made it");
    VF_ASSERT_CONTAINS(output, "a tape can't follow a call into a forked child");
}

static void *write_and_read(void *it) {
    for (uint8_t i = 0, byte = 0; i < 200; i++)
        board_write(*(board *)it, 0, &i, 1), board_read(*(board *)it, 0, &byte, 1);
    return NULL;
}

static void record_on_threads(void) {
    board it = recorder();
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        VF_ASSERT_EQ(pthread_create(&threads[i], NULL, write_and_read, &it), 0);
    for (size_t i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

VF_TEST(threads_are_recorded_in_the_providers_order) {
    assert_passes_alone(record_on_threads);
    assert_passes_alone(check_the_tape);
}

/* ---- Calls that no tape can hold ---- */

typedef struct node {
    const struct node *next;
} node;
VF_STRUCT(node, (const node *, next, VF_POINTEE));

typedef struct {
    int hidden;
} plain;

#define AWKWARD_METHODS                                                              \
    (void, point, (const void *, where)), (char *, copy), (void, take, (plain, it)), \
        (void, follow, (const node *, first, VF_POINTEE)),                           \
        (void, fill, (const char *, bytes, VF_BYTES(size)), (size_t, size)),         \
        (void, lend, (pin, it)), (void, each)
VF_RESOURCE(awkward, AWKWARD_METHODS);
VF_MOCK(awkward, AWKWARD_METHODS);
VF_TWIN(awkward, AWKWARD_METHODS);
VF_TAPE(awkward, AWKWARD_METHODS);

static void each_of_first(awkward first, awkward second) { (void)second, awkward_each(first); }
VF_TWIN_INSTEAD(awkward, each, each_of_first);

static const struct {
    const char *name, *says;
} refusals[] = {{"address", "where is an address or a callback"},
                {"owned_text", "the result points at the provider's writable memory"},
                {"undescribed", "it has a type that is not described"},
                {"ring", "may nest at most 200 deep"},
                {"large_buffer", "may have at most 16 MiB"},
                {"long_line", "a tape's line may have at most 16 MiB"},
                {"other_resource", "it is a resource that did not come from this tape"},
                {"instead", "it has a VF_TWIN_INSTEAD"}};
static size_t refusal;

static void make_awkward_call(void) {
    static const node ring = {&ring};
    static const pin_impl other;
    static char text[] = "mine";
    awkward_mock *mock = awkward_mock_new();
    VF_LENIENT(mock);
    VF_STUB(mock->copy, .returns = text);
    const awkward it = awkward_tape_record(awkward_create_custom(1, &mock->impl), path);
    switch (refusal) {
    case 0: awkward_point(it, text); break;
    case 1: awkward_copy(it); break;
    case 2: awkward_take(it, (plain){1}); break;
    case 3: awkward_follow(it, &ring); break;
    case 4: awkward_fill(it, text, (16 << 20) + 1); break;
    case 5: awkward_fill(it, vf_alloc(5 << 20), 5 << 20); break;
    case 6: awkward_lend(it, pin_create_custom(1, &other)); break;
    default: awkward_each(it);
    }
}

VF_TEST_EACH(a_call_is_refused, refusals) {
    refusal = (size_t)(row - refusals);
    const char *report = outcome_alone(make_awkward_call)->report;
    VF_ASSERT_CONTAINS(report, "a tape can't hold this call of awkward.");
    VF_ASSERT_CONTAINS(report, row->says);
    VF_ASSERT_EQ(read_text(path), "old");
}
