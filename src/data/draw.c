#include "data/draw.h"

#include <vfake/data.h>
#include <vfake/random.h>

enum { EAGER_RUNS = 20, RECENT_COUNT = 4 };

/* A loop may draw until it gets some value, so no run gives one value for ever. */
enum { MOST_FIXED_LEANS = 10000 };

static vf_tape *tape;

typedef struct {
    bool is_seeded;
    uint64_t random, serial;
    uintptr_t origin;
    const char *site;
    vf_shown shown;
    size_t played;
    uint64_t digest;
    unsigned retrying;
    uint64_t recent[RECENT_COUNT], proposals, fixed_leans;
} draw_state;

VF_TEST_STATE(draw_state, draws);

void vf_draws_follow(vf_tape *followed) { tape = followed; }

void vf_draw_begin(const char *site) {
    vf_lock_library();
    if (!draws()->is_seeded)
        draws()->random =
            vf_hash_number(vf_test_seed() + (tape && !tape->playback ? tape->run : 0));
    draws()->is_seeded = true;
    draws()->site = site;
    draws()->origin = (uintptr_t)site;
}

void vf_draw_end(void) { vf_unlock_library(); }

bool vf_draw_is_property(void) { return tape != NULL; }

uint64_t vf_draw_random(uint64_t most) {
    const uint64_t half = UINT64_C(1) << 63; /* Flipping this bit turns 0 into INT64_MIN. */
    int64_t number = 0;
    while (!vf_bits_to_range(vf_next_bits(&draws()->random), INT64_MIN, (int64_t)(most ^ half),
                             &number))
        continue;
    return (uint64_t)number ^ half;
}

vf_lean vf_draw_lean(void) {
    if (!tape || tape->playback) return VF_LEAN_NOWHERE;
    if (tape->run < 3 && !draws()->retrying && draws()->fixed_leans++ < MOST_FIXED_LEANS)
        return (vf_lean)(VF_LEAN_LOW + tape->run);
    static const vf_lean leans[] = {VF_LEAN_LOW,  VF_LEAN_HIGH, VF_LEAN_SIMPLEST,
                                    VF_LEAN_EDGE, VF_LEAN_EDGE, VF_LEAN_EDGE};
    const uint64_t pick = vf_draw_random(tape->run < EAGER_RUNS ? 7 : 15);
    return pick < sizeof leans / sizeof *leans ? leans[pick] : VF_LEAN_NOWHERE;
}

/* Returns an edge value as its distance from the simplest value, modulo 2^64. */
static uint64_t propose_edge(uint64_t most, uint64_t simplest) {
    const uint64_t nudge = vf_draw_random(2) - 1;
    uint64_t size = 0;
    switch (vf_draw_random(4)) {
    case 0: return (vf_draw_random(1) ? most - 1 : 1) - simplest;
    case 1:
        return draws()->recent[vf_draw_random(RECENT_COUNT - 1)] + (vf_draw_random(1) ? nudge : 0);
    case 2: size = vf_draw_random(8); break;
    case 3:
        size = (UINT64_C(1) << vf_draw_random(most ? 63 - (uint64_t)__builtin_clzll(most) : 0)) +
               nudge;
        break;
    default:
        size =
            vf_draw_random(most >> vf_draw_random(most ? 63 - (uint64_t)__builtin_clzll(most) : 0));
    }
    return simplest && vf_draw_random(1) ? 0 - size : size;
}

uint64_t vf_draw_proposal(uint64_t most, uint64_t simplest) {
    uint64_t proposal = simplest;
    switch (vf_draw_lean()) {
    case VF_LEAN_LOW: proposal = 0; break;
    case VF_LEAN_HIGH: proposal = most; break;
    case VF_LEAN_SIMPLEST: break;
    case VF_LEAN_EDGE:
        proposal += propose_edge(most, simplest);
        if (proposal > most) proposal = vf_draw_random(most);
        break;
    case VF_LEAN_NOWHERE: proposal = vf_draw_random(most); break;
    }
    draws()->recent[draws()->proposals++ % RECENT_COUNT] = proposal - simplest;
    return proposal;
}

uint64_t vf_draw_choice(uint64_t proposal, uint64_t most) {
    uint64_t value = proposal;
    if (tape && tape->playback) {
        if (draws()->played < tape->playback_count)
            value = tape->playback[draws()->played++].value;
        else if (!draws()->retrying && tape->count < VF_TAPE_LENGTH)
            value = 0;
    }
    if (value > most) value = most;
    if (tape && tape->count++ < VF_TAPE_LENGTH)
        tape->choices[tape->count - 1] = (vf_choice){value, draws()->origin};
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

bool vf_draw_is_shown(void) { return (!tape || tape->shows_values) && vf_shown_has_room(); }

void vf_draw_show(const char *text) { vf_shown_add(&draws()->shown, draws()->site, text); }

vf_draw_mark vf_draw_attempt(void) {
    vf_lock_library();
    const vf_draw_mark mark = {tape ? tape->count : 0, draws()->shown, draws()->digest, false};
    draws()->digest = 0;
    vf_unlock_library();
    return mark;
}

uint64_t vf_draw_digest(void) {
    vf_lock_library();
    const uint64_t digest = draws()->digest;
    vf_unlock_library();
    return digest;
}

void vf_draw_reject(vf_draw_mark *mark) {
    vf_lock_library();
    if (tape) tape->count = mark->count;
    draws()->shown = mark->shown;
    vf_shown_rewind(&mark->shown);
    draws()->digest = 0;
    draws()->retrying += !mark->rejected;
    mark->rejected = true;
    vf_unlock_library();
}

void vf_draw_keep(const vf_draw_mark *mark) {
    vf_lock_library();
    draws()->digest += vf_hash_number(mark->digest);
    draws()->retrying -= mark->rejected;
    vf_unlock_library();
}

void vf_detail_discard(const char *site) {
    if (!tape || !vf_on_test_thread())
        VF_REFUSE(site, "vf_discard works only in a test with .runs, on its own thread; to "
                        "skip a test, use vf_skip");
    tape->discarded = true;
    vf_detail_leave();
}
