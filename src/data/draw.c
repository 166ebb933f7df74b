#include "data/draw.h"

#include <vfake/data.h>
#include <vfake/random.h>

#include <string.h>

enum { EAGER_RUNS = 20, RECENT_COUNT = 4 };

static vf_lock lock = VF_LOCK_INIT;
static vf_tape *tape;

static struct {
    uint64_t test; /* the vf_scope_serial that the rest is for */
    uint64_t random, serial;
    uintptr_t origin;
    const char *site, *shown_site;
    size_t played;
    uint64_t digest;
    unsigned retrying;
    uint64_t recent[RECENT_COUNT], proposals;
} draws;

void vf_draws_follow(vf_tape *followed) { tape = followed; }

static void lock_draws(void) {
    vf_own_lock(&lock);
    if (draws.test == vf_scope_serial) return;
    memset(&draws, 0, sizeof draws);
    draws.test = vf_scope_serial;
    draws.random = vf_hash_number(vf_test_seed() + (tape && !tape->playback ? tape->run : 0));
}

void vf_draw_begin(const char *site) {
    lock_draws();
    draws.site = site;
    draws.origin = (uintptr_t)site;
}

void vf_draw_end(void) { vf_own_unlock(&lock); }

bool vf_draw_is_property(void) { return tape != NULL; }

uint64_t vf_draw_random(uint64_t most) {
    const uint64_t half = UINT64_C(1) << 63; /* moves 0 to INT64_MIN and back */
    int64_t number = 0;
    while (!vf_bits_to_range(vf_hash_number(draws.random += 0x9e3779b97f4a7c15U), INT64_MIN,
                             (int64_t)(most ^ half), &number))
        continue;
    return (uint64_t)number ^ half;
}

vf_lean vf_draw_lean(void) {
    if (!tape || tape->playback) return VF_LEAN_NOWHERE;
    if (tape->run < 3 && !draws.retrying) return (vf_lean)(VF_LEAN_LOW + tape->run);
    static const vf_lean leans[] = {VF_LEAN_LOW,  VF_LEAN_HIGH, VF_LEAN_SIMPLEST,
                                    VF_LEAN_EDGE, VF_LEAN_EDGE, VF_LEAN_EDGE};
    const uint64_t pick = vf_draw_random(tape->run < EAGER_RUNS ? 7 : 15);
    return pick < sizeof leans / sizeof *leans ? leans[pick] : VF_LEAN_NOWHERE;
}

/* As a distance from the simplest value, modulo 2^64. */
static uint64_t edge(uint64_t most, uint64_t simplest) {
    const uint64_t nudge = vf_draw_random(2) - 1;
    uint64_t size = 0;
    switch (vf_draw_random(4)) {
    case 0: return (vf_draw_random(1) ? most - 1 : 1) - simplest;
    case 1: return draws.recent[vf_draw_random(RECENT_COUNT - 1)] + (vf_draw_random(1) ? nudge : 0);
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
        proposal += edge(most, simplest);
        if (proposal > most) proposal = vf_draw_random(most);
        break;
    case VF_LEAN_NOWHERE: proposal = vf_draw_random(most); break;
    }
    draws.recent[draws.proposals++ % RECENT_COUNT] = proposal - simplest;
    return proposal;
}

uint64_t vf_draw_choice(uint64_t proposal, uint64_t most) {
    uint64_t value = proposal;
    if (tape && tape->playback) {
        if (draws.played < tape->playback_count)
            value = tape->playback[draws.played++].value;
        else if (!draws.retrying)
            value = 0;
    }
    if (value > most) value = most;
    if (tape && tape->count++ < VF_TAPE_LENGTH)
        tape->choices[tape->count - 1] = (vf_choice){value, draws.origin};
    draws.origin = (uintptr_t)draws.site + 1; /* a value's first choice stands out from the rest */
    draws.digest = vf_hash_number(draws.digest + value + 1);
    return value;
}

uint64_t vf_draw_even(uint64_t most) { return vf_draw_choice(vf_draw_random(most), most); }

uint64_t vf_draw_serial(void) {
    draws.digest = vf_hash_number(draws.digest + ++draws.serial);
    return draws.serial;
}

bool vf_draw_is_shown(void) {
    return vf_current.outcome && (!tape || tape->shows_values) &&
           vf_current.outcome->draws_length < VF_DRAWS_SIZE;
}

void vf_draw_show(const char *text) {
    vf_outcome *outcome = vf_current.outcome;
    const bool same_line = draws.shown_site == draws.site;
    const char *const parts[] = {same_line ? "" : draws.site, "\t", text, "\n"};
    draws.shown_site = draws.site;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const size_t size = strnlen(parts[i], VF_DRAWS_SIZE - outcome->draws_length);
        memcpy(outcome->draws + outcome->draws_length, parts[i], size);
        outcome->draws_length += size;
    }
}

vf_draw_mark vf_draw_attempt(void) {
    lock_draws();
    const vf_draw_mark mark = {tape ? tape->count : 0,
                               vf_current.outcome ? vf_current.outcome->draws_length : 0,
                               draws.shown_site, draws.digest, false};
    draws.digest = 0;
    vf_own_unlock(&lock);
    return mark;
}

uint64_t vf_draw_digest(void) {
    lock_draws();
    const uint64_t digest = draws.digest;
    vf_own_unlock(&lock);
    return digest;
}

void vf_draw_reject(vf_draw_mark *mark) {
    lock_draws();
    if (tape) tape->count = mark->count;
    if (vf_current.outcome) vf_current.outcome->draws_length = mark->shown;
    draws.shown_site = mark->shown_site;
    draws.digest = 0;
    draws.retrying += !mark->rejected;
    mark->rejected = true;
    vf_own_unlock(&lock);
}

void vf_draw_keep(const vf_draw_mark *mark) {
    lock_draws();
    draws.digest += vf_hash_number(mark->digest);
    draws.retrying -= mark->rejected;
    vf_own_unlock(&lock);
}

void vf_draw_refuse(const char *site, const char *format, ...) {
    vf_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&reason, format, arguments);
    va_end(arguments);
    const char *kept = vf_keep(reason.items);
    VF_DETAIL_STOP(vf_detail_fail(site, "%s", kept));
    vf_panic(VF_ERR_INVALID, "%s: %s", site, kept);
}

void vf_detail_discard(const char *site) {
    if (!tape || !vf_on_test_thread())
        vf_draw_refuse(site, "vf_discard works only in a test with .runs, on its own thread; to "
                             "skip a test, use vf_skip");
    tape->discarded = true;
    vf_detail_leave();
}
