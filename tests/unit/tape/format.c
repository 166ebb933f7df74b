/* Tapes that people have edited, saved or damaged, and round trips of generated calls. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "alone.h"
#include "board.h"
#include "support/shell.h"

VF_SUITE("unit.tape.format");

static const char *path;

static void replay_every_method(void) { use_board(board_tape_replay(path)); }

static void check_the_tape(void) { board_tape_check(board_new(NO_DRIFT), path); }

static const struct {
    const char *name, *command;
} savings[] = {
    {"crlf", "awk '{ printf \"%s\\r\\n\", $0 }'"},
    {"cr", "tr '\\n' '\\r'"},
    {"bom", "(printf '\\357\\273\\277'; cat)"},
    {"no_last_newline", "awk '{ printf \"%s%s\", (NR > 1 ? \"\\n\" : \"\"), $0 }'"},
    {"blanks_and_comments", "awk '{ print \"\\t\" $0 \" # note\\n\\n  # note\" }'"},
    {"const_in_a_declaration", "sed 's/(char\\* text/( const char *const text/'"},
    {"no_declarations", "grep -v ^declare"},
};

VF_TEST_EACH(a_tape_reads_the_same_with, savings) {
    path = vf_format("%s/saved.tape", scratch_folder());
    VF_ASSERT_EQ(shell("%s <" SAMPLE_TAPE " >%s", row->command, path).status, 0);
    assert_passes_alone(replay_every_method);
    assert_passes_alone(check_the_tape);
}

#define HEADING "vfake tape 1 of board\n"
#define LINE(text) HEADING text "\nend\n", 2

static const struct {
    const char *name, *text;
    int line;
    const char *says;
} bad_tapes[] = {
    {"empty", "", 1, "the tape is empty"},
    {"other_text", "\nhello\n", 2, "this is no tape"},
    {"later_version", "vfake tape 2 of anything\nend\n", 1,
     "the tape has version 2, and this vfake reads version 1"},
    {"other_type", "vfake tape 1 of boards\nend\n", 1, "this is no tape of board"},
    {"no_end", HEADING "board#1.state_of() -> IDLE\r\n\r\n", 2, "the tape is cut short"},
    {"past_the_end", HEADING "end\r\n\r\nend\n", 4, "goes on after its `end`"},
    {"no_calls", HEADING "end\n", 2, "the tape has no calls"},
    {"cut_line", LINE("board#1.write(at = 1, bytes = \"a"), "no closing quote"},
    {"no_answer", LINE("board#1.state_of()"), "expected `->` and the answer, but the line ends"},
    {"unknown_method", LINE("board#1.erase() -> 0"), "board has no method `erase`"},
    {"unknown_declared_method", LINE("declare pin.erase() -> int"), "pin has no method `erase`"},
    {"unknown_type", LINE("declare lamp.on() -> int"), "the type `lamp` has no VF_TWIN"},
    {"changed_type", LINE("declare pin.drive(int is_high) -> void"), "signature has changed"},
    {"changed_result", LINE("declare pin.level() -> int64_t"), "now:  pin.level() -> int\n"},
    {"renamed_parameter", LINE("board#1.scale(by = 1, value = 1) -> 1"),
     "expected the argument factor"},
    {"extra_parameter", LINE("board#1.state_of(at = 1) -> IDLE"), "expected `)`"},
    {"too_large", LINE("board#1.open(number = 256, out = NULL) -> VF_OK"),
     "256 is out of range for uint8_t"},
    {"negative", LINE("board#1.open(number = -1, out = NULL) -> VF_OK"), "-1 is out of range"},
    {"past_64_bits", LINE("board#1.drain(into = NULL, size = 18446744073709551616) -> 0"),
     "is out of range"},
    {"octal", LINE("board#1.drain(into = NULL, size = 010) -> 0"), "expected a whole number"},
    {"fraction", LINE("board#1.drain(into = NULL, size = 1.5) -> 0"), "expected a whole number"},
    {"huge_real", LINE("board#1.scale(factor = 1e39, value = 1) -> 1"),
     "1e39 is out of range for float"},
    {"unknown_enumerator", LINE("board#1.state_of() -> ASLEEP"), "expected a value of board_state"},
    {"unknown_escape", LINE("board#1.find(text = \"\\0\", wanted = 1) -> NULL"),
     "a string's escapes are"},
    {"nul_in_text", LINE("board#1.find(text = \"\\x00\", wanted = 1) -> NULL"), "can't hold a NUL"},
    {"place_outside", LINE("board#1.find(text = \"a\", wanted = 1) -> @text+3"),
     "text has only 2 bytes"},
    {"short_input", LINE("board#1.write(at = 0, bytes = \"a\", size = 2) -> 0"),
     "bytes has 1 bytes, but its mark gives it 2"},
    {"long_output", LINE("board#1.drain(into = out[1], size = 1) -> 2, into = \"ab\""),
     "into has room for 1 bytes, not 2"},
    {"write_to_const", LINE("board#1.write(at = 0, bytes = \"a\", size = 1) -> 0, bytes = \"b\""),
     "bytes is const"},
    {"null_length", LINE("board#1.swap(bytes = \"a\", size = NULL) -> void"),
     "needs size, which is NULL"},
    {"huge_output", LINE("board#1.drain(into = out[99999999], size = 99999999) -> 0"),
     "at most 16 MiB"},
    {"unknown_resource", LINE("pin#2.level() -> 0"), "no earlier answer has given pin#2"},
    {"resource_of_other_type", LINE("board#1.release(it = board#1) -> void"),
     "board#1 does not fit here"},
    {"no_times", LINE("board#1.state_of() -> IDLE; times 0"), "`times` must be from 1"},
    {"panic_that_is_none", LINE("board#1.state_of() -> panic VF_OK"), "other than VF_OK"},
    {"text_after_the_answer", LINE("board#1.state_of() -> IDLE BUSY"), "expected the line's end"},
};

VF_TEST_EACH(a_bad_tape_fails_at_its_line, bad_tapes) {
    path = scratch_file("bad.tape", row->text);
    const char *report = outcome_alone(check_the_tape)->report;
    VF_ASSERT_STARTS_WITH(report, vf_format("%s:%d: ", path, row->line));
    VF_ASSERT_CONTAINS(report, row->says);
}

static const struct {
    const char *name, *command, *says;
} bad_files[] = {
    {"missing", "true", "bad.tape: the tape can't be read: "},
    {"folder", "mkdir bad.tape", "bad.tape: the tape can't be read: "},
    {"endless", "ln -s /dev/zero bad.tape", "bad.tape:1: a tape is UTF-8 text"},
    {"long_line", "(echo; head -c 17000000 /dev/zero | tr '\\0' a) >bad.tape",
     "bad.tape:2: a tape's line may have at most 16 MiB"},
    {"deep",
     "(printf '" HEADING
     "board#1.exchange(parts = '; head -c 999 /dev/zero | tr '\\0' '[') >bad.tape",
     "bad.tape:2: a value on a tape may nest at most 200 deep"},
};

VF_TEST_EACH(a_bad_file_is_refused, bad_files) {
    path = vf_format("%s/bad.tape", scratch_folder());
    VF_ASSERT_EQ(shell("cd %s && %s", scratch_folder(), row->command).status, 0);
    VF_ASSERT_CONTAINS(outcome_alone(check_the_tape)->report, row->says);
}

static void save(const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    VF_ASSERT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void only_open(void) { board_tape_replay(path), vf_skip("it opened"); }

VF_TEST(no_start_of_a_tape_opens) {
    const char *whole = read_text(SAMPLE_TAPE);
    path = scratch_file("cut.tape", "");
    for (size_t size = 0; size < strlen(whole) - 1; size += 1 + size % 3) {
        save(whole, size);
        VF_ASSERT(outcome_alone(only_open)->failed, "%zu bytes", size);
    }
}

static void find_high_char(void) { VF_ASSERT(!board_find(board_tape_replay(path), "", '\xC8')); }

VF_TEST(a_char_reads_with_either_sign, .variants = "200,-56") {
    path = scratch_file(
        "char.tape",
        vf_format(HEADING "board#1.find(text = \"\", wanted = %s) -> NULL\nend", vf_variant()));
    assert_passes_alone(find_high_char);
}

static void swap_other_bytes(void) {
    board_swap(board_tape_replay(path), (uint8_t[]){'b'}, &(size_t){1});
}

VF_TEST(what_a_writable_buffer_held_is_an_argument) {
    path = scratch_file("swap.tape", HEADING "board#1.swap(bytes = \"a\", size = &1) -> void\nend");
    VF_ASSERT_CONTAINS(outcome_alone(swap_other_bytes)->report,
                       "if the method only writes bytes, wrap its mark in VF_OUT");
}

/* ---- Generated tapes ---- */

static uint64_t random_state;

static size_t below(size_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(random_state >> 33) % limit;
}

/* The fake may be handed anything, so this only opens the tape. */
VF_TEST(a_damaged_tape_opens_or_names_its_line) {
    static const char marks[] = "\"\\[]{}(),;.#&@_=+-0 9xe\n";
    const char *whole = read_text(SAMPLE_TAPE);
    const size_t size = strlen(whole);
    char *damaged = vf_alloc(size + 1);
    size_t refused = 0;
    path = scratch_file("damaged.tape", "");
    for (int round = 0; round < 1000; round++) {
        memcpy(damaged, whole, size + 1);
        const size_t length = below(20), from = below(size - length), to = below(size - length);
        if (round % 2)
            memcpy(damaged + to, whole + from, length);
        else
            damaged[to] = marks[below(sizeof marks - 1)];
        save(damaged, size);
        const vf_outcome *outcome = outcome_alone(only_open);
        if (outcome->failed) VF_ASSERT_STARTS_WITH(outcome->report, vf_format("%s:", path));
        refused += outcome->failed;
    }
    VF_ASSERT_GT(refused, 500);
}

static const char *copy_path;

static void record_exploring(void) {
    board_twin_explore(board_tape_record(board_new(NO_DRIFT), path));
}

static void record_a_check(void) {
    board_tape_check(board_tape_record(board_new(NO_DRIFT), copy_path), path);
}

static void explore_a_twin_of_a_recorder(void) {
    board_twin_explore(
        board_twin_new(board_tape_record(board_new(NO_DRIFT), path), board_new(NO_DRIFT)));
}

static void assert_passes_with_seed(uint64_t seed, void (*body)(void)) {
    VF_ASSERT_EQ(outcome_with_seed(seed, body)->report, "");
}

/* A check makes the very calls that were recorded, so recording it gives the same calls again. */
VF_TEST(generated_calls_go_round, .variants = "1,2,3") {
    const uint64_t seed = (uint64_t)*vf_variant();
    path = scratch_file("first.tape", ""), copy_path = scratch_file("second.tape", "");
    assert_passes_with_seed(seed, seed % 2 ? record_exploring : explore_a_twin_of_a_recorder);
    VF_ASSERT_GT(strlen(read_text(path)), 50000);
    assert_passes_alone(record_a_check);
    VF_ASSERT_EQ(read_text(copy_path), read_text(path));
}

static double reals[200];

static void scale_reals(board it) {
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
        const double answer = board_scale(it, 1, reals[i]);
        VF_ASSERT_BYTES(&answer, sizeof answer, &reals[i], sizeof answer);
    }
}

static void record_reals(void) { scale_reals(board_tape_record(board_new(NO_DRIFT), path)); }

static void replay_reals(void) { scale_reals(board_tape_replay(path)); }

VF_TEST(reals_go_round_in_any_locale) {
    path = scratch_file("reals.tape", "");
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
        const uint64_t bits = (below(2) ? UINT64_C(1) << 63 : 0) |
                              (i ? (uint64_t)below(0x7FF) << 52 | random_state >> 12 : 0);
        memcpy(&reals[i], &bits, sizeof bits);
    }
    assert_passes_alone(record_reals);
    const char *in_c = read_text(path);
    if (setlocale(LC_NUMERIC, "de_DE.UTF-8")) assert_passes_alone(record_reals);
    assert_passes_alone(replay_reals);
    setlocale(LC_NUMERIC, "C");
    VF_ASSERT_EQ(read_text(path), in_c);
}
