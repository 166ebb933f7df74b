/* A double's exact decimal digits, found with integers only. */
#include <stdint.h>
#include <string.h>

#include "port/bare/core/format.h"

/* A double is at most 53 bits times 2^971, or 53 bits times 5^1074 over a power of ten. */
enum {
    LIMB = 10000,
    MOST_LIMBS = 194,
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1075,
    NOT_FINITE = 0x7FF
};

/* The value is the integer in `limbs`, lowest first, times ten to the `scale`. */
typedef struct {
    uint16_t limbs[MOST_LIMBS];
    int count, scale;
} exact_decimal;

static const uint16_t limb_places[] = {1, 10, 100, 1000};

static void multiply_and_add(exact_decimal *number, int from, uint32_t factor, uint32_t carry) {
    for (int i = from; i < number->count || carry; i++) {
        if (i >= number->count) number->count = i + 1;
        carry += number->limbs[i] * factor;
        number->limbs[i] = (uint16_t)(carry % LIMB);
        carry /= LIMB;
    }
}

/* The digit that stands for that power of ten. */
static int digit_at(const exact_decimal *number, int power) {
    const int at = power - number->scale;
    if (at < 0 || at >= 4 * number->count) return 0;
    return (int)((unsigned)number->limbs[at / 4] / limb_places[at % 4] % 10);
}

/* The first power in the direction of `step`, from `power` to `last`, whose digit is not 0. */
static int next_nonzero(const exact_decimal *number, int power, int last, int step) {
    while ((last - power) * step > 0 && !digit_at(number, power)) power += step;
    return power;
}

static int leading_power(const exact_decimal *number) {
    const int top = number->scale + 4 * number->count;
    return number->count ? next_nonzero(number, top, number->scale, -1) : 0;
}

/* Rounds to a multiple of that power, with ties to even. The digits below it become meaningless. */
static void round_at(exact_decimal *number, int power) {
    const int next = digit_at(number, power - 1), at = power - number->scale;
    const bool is_tie = next == 5 && next_nonzero(number, number->scale, power, 1) == power - 1;
    if (is_tie ? digit_at(number, power) % 2 : next >= 5)
        multiply_and_add(number, at / 4, 1, limb_places[at % 4]);
}

static void put_exponent(format_output *out, char letter, int power) {
    vf_format_put(out, letter);
    vf_format_put(out, power < 0 ? '-' : '+');
    const unsigned size = (unsigned)(power < 0 ? -power : power);
    if (size >= 100) vf_format_put(out, (char)('0' + size / 100));
    vf_format_put(out, (char)('0' + size / 10 % 10));
    vf_format_put(out, (char)('0' + size % 10));
}

static void put_decimal(format_output *out, const format_spec *spec, exact_decimal *number) {
    const char kind = (char)(spec->kind | ' ');
    int places = spec->precision < 0 ? 6 : spec->precision;
    if (kind == 'g' && places > 0) places--;
    round_at(number, (kind == 'f' ? 0 : leading_power(number)) - places);

    const int leading = leading_power(number);
    const bool is_plain = kind == 'f' || (kind == 'g' && leading >= -4 && leading <= places);
    const int units = is_plain ? 0 : leading;
    int last = (kind == 'f' ? 0 : leading) - places;
    if (kind == 'g' && !spec->alternate) last = next_nonzero(number, last, units, 1);
    for (int power = leading > units ? leading : units; power >= last; power--) {
        vf_format_put(out, (char)('0' + digit_at(number, power)));
        if (power == units && (last < units || spec->alternate)) vf_format_put(out, '.');
    }
    if (!is_plain) put_exponent(out, spec->kind == kind ? 'e' : 'E', leading);
}

bool vf_format_real(format_output *out, const format_spec *spec, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int biased = (int)(bits >> FRACTION_BITS & NOT_FINITE);
    bits &= (UINT64_C(1) << FRACTION_BITS) - 1;
    if (biased == NOT_FINITE) {
        for (const char *word = bits ? "nan" : "inf"; *word; word++)
            vf_format_put(out, spec->kind & ' ' ? *word : (char)(*word - ' '));
        return false;
    }
    if (biased) bits |= UINT64_C(1) << FRACTION_BITS;

    exact_decimal number = {.count = 0};
    for (int shift = 48; shift >= 0; shift -= 16)
        multiply_and_add(&number, 0, 1 << 16, (uint16_t)(bits >> shift));
    int twos = bits ? biased + !biased - EXPONENT_BIAS : 0;
    for (; twos > 0; twos--) multiply_and_add(&number, 0, 2, 0);
    for (number.scale = twos; twos < 0; twos++) multiply_and_add(&number, 0, 5, 0);
    put_decimal(out, spec, &number);
    return true;
}
