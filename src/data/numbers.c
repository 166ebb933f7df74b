/* Generated numbers. */
#include <vfake/data.h>

#include <float.h>
#include <math.h>
#include <string.h>

#include "data/data.h"
#include "value/value.h"

#define BILLION INT64_C(1000000000)
#define START_OF_2000 (INT64_C(946684800) * BILLION)
#define START_OF_2038 (INT64_C(2145916800) * BILLION)

static void show_and_end(vf_value value) {
    if (vf_draw_is_shown()) {
        vf_text text = {0};
        vf_value_print(&text, &value);
        vf_draw_show(text.items);
        vf_text_free(&text);
    }
    vf_draw_end();
}

/* A place is a value's offset in its range, from 0 to `most`. It is logged as two choices: its side
 * of `simplest`, and its distance from there. So a smaller choice is always a simpler value. */
static uint64_t choose_place(uint64_t proposal, uint64_t most, uint64_t simplest) {
    bool below = simplest == most && most > 0;
    if (simplest > 0 && simplest < most) below = vf_draw_choice(proposal < simplest, 1);
    if (!below) return simplest + vf_draw_choice(proposal - simplest, most - simplest);
    const uint64_t nearest = simplest < most ? simplest - 1 : simplest;
    return nearest - vf_draw_choice(nearest - proposal, nearest);
}

static uint64_t draw_place(uint64_t most, uint64_t simplest) {
    return choose_place(vf_draw_proposal(most, simplest), most, simplest);
}

static int64_t nearest_zero(int64_t low, int64_t high) {
    return low > 0 ? low : high < 0 ? high : 0;
}

int64_t vf_detail_any_int(const char *site, const int64_t range[2]) {
    const int64_t low = range[0], high = range[1];
    if (low > high)
        VF_REFUSE(site, "vf_any_int(%lld, %lld): the range is empty; give the low end first",
                  (long long)low, (long long)high);
    vf_draw_begin(site);
    const uint64_t base = (uint64_t)low;
    const int64_t value = (int64_t)(base + draw_place((uint64_t)high - base,
                                                      (uint64_t)nearest_zero(low, high) - base));
    show_and_end((vf_value){.kind = VF_DETAIL_KIND_SIGNED, .as_signed = value});
    return value;
}

#undef vf_any_int
int64_t vf_any_int(int64_t low, int64_t high) {
    return vf_detail_any_int("vf_any_int", (int64_t[]){low, high});
}

uint64_t vf_detail_any_uint(const char *site, const uint64_t range[2]) {
    const uint64_t low = range[0], high = range[1];
    if (low > high)
        VF_REFUSE(site, "vf_any_uint(%llu, %llu): the range is empty; give the low end first",
                  (unsigned long long)low, (unsigned long long)high);
    vf_draw_begin(site);
    const uint64_t value = low + draw_place(high - low, 0);
    show_and_end((vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = value});
    return value;
}

int64_t vf_detail_any_timestamp(const char *site) {
    return vf_detail_any_int(site, (int64_t[]){START_OF_2000, START_OF_2038 - 1});
}

bool vf_detail_any_bool(const char *site) {
    vf_draw_begin(site);
    const bool value = vf_draw_even(1);
    show_and_end((vf_value){.kind = VF_DETAIL_KIND_BOOL, .as_unsigned = value});
    return value;
}

void *vf_detail_any_of(const char *site, const volatile void *items, size_t count, size_t size,
                       const char *spelling, bool is_array) {
    vf_draw_begin(site);
    const size_t index = (size_t)vf_draw_even(count - 1);
    if (vf_draw_is_shown()) {
        vf_text text = {0};
        size_t spelt = 0;
        for (const char *item = spelling; *item; item = vf_next_argument(item))
            if (spelt++ == index) vf_text_add_bytes(&text, item, vf_argument_length(item));
        if (spelt != count) { /* A macro in the list stood for several items. */
            vf_text_truncate(&text, 0);
            vf_text_printf(&text, "item %zu of %s", index, spelling);
        }
        vf_draw_show(text.items);
        vf_text_free(&text);
    }
    vf_draw_end();
    /* The macro gives the item its qualifiers back. */
    void *item = (void *)((uintptr_t)items + index * size); // NOLINT(performance-no-int-to-ptr)
    /* An array is used by its address, which may be kept after the macro's literal has ended. */
    return is_array ? memcpy(vf_alloc(size), item, size) : item;
}

/* A double's rank is its place among all doubles in order, with 0 at 0. Ranks are compared in place
 * of doubles, because -ffast-math assumes NaN away and takes the smallest numbers for 0. */
static int64_t rank_of(double number) {
    int64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

static double real_at(int64_t rank) {
    const int64_t bits = rank < 0 ? INT64_MIN - rank : rank;
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* This uses fma, which rounds the same everywhere and can't overflow here. */
static double evenly_between(double low, double high) {
    const double part = ldexp((double)vf_draw_random((UINT64_C(1) << 53) - 1), -53);
    return fma(part, high, fma(1 - part, low, 0));
}

static double propose_real(double low, double high) {
    static const double edges[] = {1,      0.5,    0.1,   2, DBL_MIN, DBL_EPSILON, 1 + DBL_EPSILON,
                                   0x1p31, 0x1p53, 0x1p63};
    switch (vf_draw_bias()) {
    case VF_BIAS_LOW: return low;
    case VF_BIAS_HIGH: return high;
    case VF_BIAS_SIMPLEST: return 0;
    case VF_BIAS_NONE: return evenly_between(low, high);
    case VF_BIAS_EDGE: break;
    }
    const uint64_t ranks = (uint64_t)rank_of(high) - (uint64_t)rank_of(low);
    switch (vf_draw_random(2)) {
    case 0: return trunc(evenly_between(low, high));
    case 1: return real_at((int64_t)((uint64_t)rank_of(low) + vf_draw_random(ranks)));
    default: {
        const double size = edges[vf_draw_random(sizeof edges / sizeof *edges - 1)];
        return vf_draw_random(1) ? size : -size;
    }
    }
}

double vf_detail_any_real(const char *site, const double range[2]) {
    const double low = range[0], high = range[1];
    const int64_t first = rank_of(low), last = rank_of(high);
    if (first > last || first < -rank_of(DBL_MAX) || last > rank_of(DBL_MAX))
        VF_REFUSE(site, "vf_any_real(%g, %g): the range is empty or not finite", low, high);
    vf_draw_begin(site);
    const uint64_t base = (uint64_t)first, most = (uint64_t)last - base;
    const int64_t rank = rank_of(propose_real(low, high));
    const uint64_t proposal = rank < first ? 0 : rank > last ? most : (uint64_t)rank - base;
    const double value = real_at(
        (int64_t)(base + choose_place(proposal, most, (uint64_t)nearest_zero(first, last) - base)));
    show_and_end((vf_value){.kind = VF_DETAIL_KIND_REAL, .real_size = sizeof value, .real = value});
    return value;
}
