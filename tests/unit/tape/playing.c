/* Replaying and checking. The sample is what users have stored, so these must pass on it for good.
 */
#include <vfake/factory.h>
#include <vfake/test.h>

#include <stdio.h>

#include "alone.h"
#include "board.h"

VF_SUITE("unit.tape.playing");

VF_TEST(a_stand_in_answers_as_the_real_one_did) { use_board(board_tape_replay(SAMPLE_TAPE)); }

VF_TEST(a_faithful_fake_passes_the_check) { board_tape_check(board_new(NO_DRIFT), SAMPLE_TAPE); }

VF_TEST(a_stand_in_may_be_a_twins_side) {
    use_board(board_twin_new(board_tape_replay(SAMPLE_TAPE), board_new(NO_DRIFT)));
}

static const struct {
    const char *name;
    drift how;
    const char *line, *says;
} drifts[] = {
    {"result", WRONG_RESULT,
     ":3: the fake's answer differs from the tape's\n    board#1.write(at = 1,",
     "the result differs"},
    {"output", WRONG_OUTPUT, "    board#1.read(at = 1,", "what was written through buffer differs"},
    {"errno", WRONG_ERRNO, "    board#1.write(at = SIZE_MAX,", "errno differs"},
    {"member", WRONG_MEMBER, "    board#1.describe(", "they differ in trims[1]"},
    {"child", WRONG_CHILD, "    pin#2.level() -> 1", "the result differs"},
    {"panic", NO_PANIC, "    pin#2.level() -> panic", "the panics differ"},
    {"disposal", NEVER_RELEASED, "    pin#2.level() -> panic", "the panics differ"},
    {"overrun", OVERRUN, "    board#1.read(at = 1,", "wrote past the 2 bytes of buffer"},
};
static drift chosen;

static void check_drifting_fake(void) {
    board_tape_check(board_new(chosen), SAMPLE_TAPE), vf_fail("it went on");
}

VF_TEST_EACH(a_check_finds_the_drift_in, drifts) {
    if (row->how == OVERRUN && vf_heap_is_checked()) vf_skip("the checker reports it first");
    chosen = row->how;
    const char *report = outcome_alone(check_drifting_fake)->report;
    VF_ASSERT_STARTS_WITH(report, SAMPLE_TAPE ":");
    VF_ASSERT_CONTAINS(report, row->line);
    VF_ASSERT_CONTAINS(report, row->says);
    VF_ASSERT_LACKS(report, "it went on");
}

static void write_other_bytes(void) {
    board_write(board_tape_replay(SAMPLE_TAPE), 1, "a\0\r\xFF", 4), vf_fail("it went on");
}

VF_TEST(another_call_fails_at_the_tapes_line) {
    const char *report = outcome_alone(write_other_bytes)->report;
    VF_ASSERT_STARTS_WITH(
        report,
        SAMPLE_TAPE ":3: the call differs from the tape's next\n"
                    "    actual:   board#1.write(at = 1, bytes = \"a\\x00\\r\\xff\", size = 4)\n"
                    "    expected: board#1.write(at = 1, bytes = \"a\\x00\\n\\xff\", size = 4)\n"
                    "                                                   ^\n");
    VF_ASSERT_LACKS(report, "it went on");
}

static void stop_early(void) { board_write(board_tape_replay(SAMPLE_TAPE), 1, "a\0\n\xFF", 4); }

VF_TEST(a_tape_must_be_used_up) {
    VF_ASSERT_STARTS_WITH(outcome_alone(stop_early)->report,
                          SAMPLE_TAPE ":4: the tape was not used up: 31 of its calls never came\n"
                                      "    the first: board#1.write(at = SIZE_MAX,");
}

static void go_on_too_long(void) {
    const board it = board_tape_replay(SAMPLE_TAPE);
    use_board(it);
    board_state_of(it);
}

VF_TEST(a_call_after_the_last_fails) {
    VF_ASSERT_CONTAINS(outcome_alone(go_on_too_long)->report,
                       "a call came after the tape's last\n    actual:   board#1.state_of()\n");
}

static void pass_the_stand_in_to_a_factory(void) {
    vf_factory *factory = vf_factory_new(NULL);
    const vf_status status =
        vf_factory_accept(factory, board_as_resource(board_tape_replay(SAMPLE_TAPE)));
    vf_factory_free(factory);
    vf_fail("%s", vf_status_name(status));
}

VF_TEST(a_real_factory_refuses_a_stand_in) {
    VF_ASSERT_CONTAINS(outcome_alone(pass_the_stand_in_to_a_factory)->report, "VF_ERR_FAKE");
}

/* It tries the whole job twice, and always drives the pin low at the end. */
static bool store(board it, pin *enable) {
    if (board_open(it, 0, enable) != VF_OK) return false;
    bool is_stored = false;
    for (int tries = 0; tries < 2 && !is_stored; tries++)
        is_stored = board_write(it, 0, "a", 1) == 0 && board_write(it, 1, "b", 1) == 0;
    pin_drive(*enable, false);
    return is_stored;
}

VF_TEST(a_spy_in_front_can_be_swept, .sweep = true) {
    const board stand_in = board_tape_replay("tests/unit/tape/store.tape");
    board_mock *spy = board_spy_new(stand_in.impl);
    VF_STUB(spy->write, .fault = true, .returns = -1);
    VF_ASSERT(store(board_create_custom(stand_in.handle, &spy->impl), &(pin){0}) || vf_faulted());
}

#define NEW_TAPE BUILD_DIR "/tests/unit/tape/new.tape"

static void record_anew(void) { use_board(board_tape_record(board_new(NO_DRIFT), NEW_TAPE)); }

static void replay_anew(void) { use_board(board_tape_replay(NEW_TAPE)); }

/* This needs no shell, so it runs on Windows too. */
VF_TEST(a_tape_replaces_an_older_one) {
    for (int i = 0; i < 2; i++) assert_passes_alone(record_anew);
    assert_passes_alone(replay_anew);
    VF_ASSERT_EQ(remove(NEW_TAPE), 0);
}
