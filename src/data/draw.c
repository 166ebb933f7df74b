/* Making and logging the choices behind generated values. */
#include <vfake/data.h>
#include <vfake/random.h>

#include <stdio.h>
#include <string.h>

#include "data/data.h"

/* ---- The list of drawn values that follows a failed test's report ---- */

static const char and_more[] = "\n    and more";

enum { SHOWN_ROOM = VF_APPENDIX_SIZE - sizeof and_more };

static bool shown_has_room(void) {
    return vf_current.outcome && vf_current.outcome->appendix_length <= SHOWN_ROOM;
}

static void show_bytes(const char *bytes, size_t size) {
    if (!shown_has_room()) return;
    vf_outcome *outcome = vf_current.outcome;
    vf_outcome_make_room(outcome);
    const size_t room = SHOWN_ROOM - outcome->appendix_length, kept = size < room ? size : room;
    memcpy(outcome->appendix + outcome->appendix_length, bytes, kept);
    outcome->appendix_length += kept;
    if (kept == size) return;
    memcpy(outcome->appendix + SHOWN_ROOM, and_more, sizeof and_more);
    outcome->appendix_length += sizeof and_more - 1;
}

static void show_text(const char *text) { show_bytes(text, strlen(text)); }

/* Cuts the list after the last value of `shown`, and then says how often that value came. */
static void shown_rewind(const vf_shown *shown) {
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome) return;
    outcome->appendix_length = shown->value_end;
    if (shown->repeats == 1) {
        show_text(", ");
        show_bytes(outcome->appendix + shown->value_start, shown->value_end - shown->value_start);
    } else if (shown->repeats > 1) {
        char times[32];
        snprintf(times, sizeof times, " (%lu times)", (unsigned long)shown->repeats + 1);
        show_text(times);
    }
}

static void shown_add(vf_shown *shown, const char *site, const char *value) {
    const vf_outcome *outcome = vf_current.outcome;
    const size_t size = strlen(value);
    if (site == shown->site && size == shown->value_end - shown->value_start &&
        memcmp(value, outcome->appendix + shown->value_start, size) == 0) {
        shown->repeats++;
        shown_rewind(shown);
        return;
    }
    if (!shown->site) {
        char heading[64];
        snprintf(heading, sizeof heading,
                 "values drawn, with seed %llu:", (unsigned long long)vf_current.seed);
        show_text(heading);
    }
    if (site != shown->site) {
        show_text("\n    ");
        show_text(site);
    }
    show_text(site == shown->site ? ", " : ": ");
    *shown = (vf_shown){.site = site, .value_start = outcome->appendix_length};
    show_bytes(value, size);
    shown->value_end = outcome->appendix_length;
}

/* ---- Choices ---- */

/* A property's first EAGER_RUNS runs draw edge values twice as often as later runs do. */
enum { EAGER_RUNS = 20, RECENT_COUNT = 4 };

/* Early runs repeat a range's end. They stop after this many draws, so that a loop that waits for
 * another value can finish. */
enum { MOST_REPEATED_ENDS = 10000 };

static vf_choice_log *choice_log;

typedef struct {
    bool is_seeded;
    uint64_t random, serial;
    uintptr_t origin;
    const char *site;
    vf_shown shown;
    size_t played;
    uint64_t digest;
    unsigned retrying;
    uint64_t recent[RECENT_COUNT], proposals, repeated_ends;
} draw_state;

VF_TEST_STATE(draw_state, draws);

void (*vf_after_last_run)(void);

void vf_draws_follow(vf_choice_log *followed) { choice_log = followed; }

void vf_draw_begin(const char *site) {
    vf_lock_library();
    if (!draws()->is_seeded)
        draws()->random = vf_hash_number(
            vf_seed_of_all_runs() + (choice_log && !choice_log->playback ? choice_log->run : 0));
    draws()->is_seeded = true;
    draws()->site = site;
    draws()->origin = (uintptr_t)site;
}

void vf_draw_end(void) { vf_unlock_library(); }

bool vf_draw_is_property(void) { return choice_log != NULL; }

uint64_t vf_draw_random(uint64_t most) {
    const uint64_t half = UINT64_C(1) << 63; /* Flipping this bit turns 0 into INT64_MIN. */
    int64_t number = 0;
    while (!vf_bits_to_range(vf_next_bits(&draws()->random), INT64_MIN, (int64_t)(most ^ half),
                             &number))
        continue;
    return (uint64_t)number ^ half;
}

vf_bias vf_draw_bias(void) {
    if (!choice_log || choice_log->playback) return VF_BIAS_NONE;
    if (choice_log->run < 3 && !draws()->retrying && draws()->repeated_ends++ < MOST_REPEATED_ENDS)
        return (vf_bias)(VF_BIAS_LOW + choice_log->run);
    static const vf_bias biases[] = {VF_BIAS_LOW,  VF_BIAS_HIGH, VF_BIAS_SIMPLEST,
                                     VF_BIAS_EDGE, VF_BIAS_EDGE, VF_BIAS_EDGE};
    const uint64_t pick = vf_draw_random(choice_log->run < EAGER_RUNS ? 7 : 15);
    return pick < sizeof biases / sizeof *biases ? biases[pick] : VF_BIAS_NONE;
}

/* Returns an edge value as its distance from the simplest value, modulo 2^64. */
static uint64_t propose_edge(uint64_t most, uint64_t simplest) {
    const uint64_t top_bit = most ? 63 - (uint64_t)__builtin_clzll(most) : 0;
    const uint64_t nudge = vf_draw_random(2) - 1;
    uint64_t size = 0;
    switch (vf_draw_random(4)) {
    case 0: return (vf_draw_random(1) ? most - 1 : 1) - simplest;
    case 1:
        return draws()->recent[vf_draw_random(RECENT_COUNT - 1)] + (vf_draw_random(1) ? nudge : 0);
    case 2: size = vf_draw_random(8); break;
    case 3: size = (UINT64_C(1) << vf_draw_random(top_bit)) + nudge; break;
    default: size = vf_draw_random(most >> vf_draw_random(top_bit));
    }
    return simplest && vf_draw_random(1) ? 0 - size : size;
}

uint64_t vf_draw_proposal(uint64_t most, uint64_t simplest) {
    uint64_t proposal = simplest;
    switch (vf_draw_bias()) {
    case VF_BIAS_LOW: proposal = 0; break;
    case VF_BIAS_HIGH: proposal = most; break;
    case VF_BIAS_SIMPLEST: break;
    case VF_BIAS_EDGE:
        proposal += propose_edge(most, simplest);
        if (proposal > most) proposal = vf_draw_random(most);
        break;
    case VF_BIAS_NONE: proposal = vf_draw_random(most); break;
    }
    draws()->recent[draws()->proposals++ % RECENT_COUNT] = proposal - simplest;
    return proposal;
}

uint64_t vf_draw_choice(uint64_t proposal, uint64_t most) {
    uint64_t value = proposal;
    if (choice_log && choice_log->playback) {
        if (draws()->played < choice_log->playback_count)
            value = choice_log->playback[draws()->played++].value;
        else if (!draws()->retrying && choice_log->count < VF_MOST_CHOICES)
            value = 0;
    }
    if (value > most) value = most;
    if (choice_log && choice_log->count++ < VF_MOST_CHOICES)
        choice_log->choices[choice_log->count - 1] = (vf_choice){value, draws()->origin};
    /* A value's first choice has another origin than the rest, so the shrinker sees its start. */
    draws()->origin = (uintptr_t)draws()->site + 1;
    draws()->digest = vf_hash_number(draws()->digest + value + 1);
    return value;
}

uint64_t vf_draw_even(uint64_t most) { return vf_draw_choice(vf_draw_random(most), most); }

uint64_t vf_draw_serial(void) {
    draws()->digest = vf_hash_number(draws()->digest + ++draws()->serial);
    return draws()->serial;
}

bool vf_draw_is_shown(void) {
    return (!choice_log || choice_log->shows_values) && shown_has_room();
}

void vf_draw_show(const char *text) { shown_add(&draws()->shown, draws()->site, text); }

/* ---- Drawing again until a value suits ---- */

vf_attempt vf_draw_attempt(void) {
    vf_lock_library();
    const vf_attempt attempt = {choice_log ? choice_log->count : 0, draws()->shown, draws()->digest,
                                false};
    draws()->digest = 0;
    vf_unlock_library();
    return attempt;
}

uint64_t vf_draw_digest(void) {
    vf_lock_library();
    const uint64_t digest = draws()->digest;
    vf_unlock_library();
    return digest;
}

void vf_draw_reject(vf_attempt *attempt) {
    vf_lock_library();
    if (choice_log) choice_log->count = attempt->count;
    draws()->shown = attempt->shown;
    shown_rewind(&attempt->shown);
    draws()->digest = 0;
    draws()->retrying += !attempt->rejected;
    attempt->rejected = true;
    vf_unlock_library();
}

void vf_draw_keep(const vf_attempt *attempt) {
    vf_lock_library();
    draws()->digest += vf_hash_number(attempt->digest);
    draws()->retrying -= attempt->rejected;
    vf_unlock_library();
}

void vf_detail_discard(const char *site) {
    if (!choice_log || !vf_on_test_thread())
        VF_REFUSE(site, "vf_discard works only in a test with .runs, on its own thread; to "
                        "skip a test, use vf_skip");
    choice_log->discarded = true;
    vf_detail_leave();
}
