#include <errno.h>

#include "port/port.h"

int vf_own_memcmp(const void *a, const void *b, size_t size) { return VF_OWN(memcmp, a, b, size); }

char *vf_own_strchr(const char *text, int wanted) { return VF_OWN(strchr, text, wanted); }

int vf_own_strcmp(const char *a, const char *b) { return VF_OWN(strcmp, a, b); }

size_t vf_own_strlen(const char *text) { return VF_OWN(strlen, text); }

int vf_own_strncmp(const char *a, const char *b, size_t most) {
    return VF_OWN(strncmp, a, b, most);
}

static char *as_libc_returns(const char *text) {
    return (char *)(uintptr_t)text; // NOLINT(performance-no-int-to-ptr): it drops const
}

void *vf_find_bytes(const void *whole, size_t size, const void *part, size_t part_size) {
    for (const char *at = whole; size >= part_size; at++, size--)
        if (memcmp(at, part, part_size) == 0) return as_libc_returns(at);
    return NULL;
}

char *vf_find_text(const char *whole, const char *part) {
    return vf_find_bytes(whole, strlen(whole), part, strlen(part));
}

/* This is Shell's sort. */
void vf_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t next = gap; next < count; next++) {
            for (size_t at = next; at >= gap; at -= gap) {
                char *high = (char *)items + at * size, *low = high - gap * size;
                if (compare(low, high) <= 0) break;
                for (size_t i = 0; i < size; i++) {
                    const char moved = low[i];
                    low[i] = high[i];
                    high[i] = moved;
                }
            }
        }
    }
}

unsigned long long vf_read_digits(const char *text, char **end) {
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)*text - '0') < 10; text++) {
        const bool overflows = number > UINT64_MAX / 10 || number * 10 + digit < digit;
        if (overflows) errno = ERANGE;
        number = overflows ? UINT64_MAX : number * 10 + digit;
    }
    if (end) *end = as_libc_returns(text);
    return number;
}

/* ---- Reals, with integers only ---- */

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, MOST_EXACT_DIGITS = 15, MOST_EXACT_POWER = 22 };

/* The double nearest to `whole` times two to the `twos`, which must be in the normal range. */
static double nearest_real(uint64_t whole, int twos) {
    enum { DROPPED = 63 - FRACTION_BITS, HALF = 1 << (DROPPED - 1) };
    if (whole == 0) return 0;
    for (; whole <= INT64_MAX; twos--) whole *= 2;
    const unsigned rest = (unsigned)whole % (2 * HALF);
    whole >>= DROPPED;
    whole += rest + (whole & 1) > HALF;
    whole += (uint64_t)(twos + DROPPED + EXPONENT_BIAS - 1) << FRACTION_BITS;
    double real;
    memcpy(&real, &whole, sizeof real);
    return real;
}

#if VF_CONVERTS_REALS_BY_BITS
long double vf_real_of_whole(uint64_t whole) { return nearest_real(whole, 0); }

/* The real's magnitude is the result times two to the `twos`. */
static uint64_t split_real(long double real, int *twos) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    const int biased = (int)(bits << 1 >> (FRACTION_BITS + 1));
    *twos = biased + !biased - EXPONENT_BIAS;
    return bits % (UINT64_C(1) << FRACTION_BITS) | (uint64_t)(biased != 0) << FRACTION_BITS;
}

bool vf_real_is_close(long double a, long double b, uint32_t parts) {
    int a_twos, b_twos;
    uint64_t first = split_real(a, &a_twos), second = split_real(b, &b_twos);
    if ((a < 0) != (b < 0) || abs(a_twos - b_twos) > 1) return false;
    first <<= a_twos > b_twos;
    second <<= b_twos > a_twos;
    return (first < second ? second - first : first - second) <= second / parts;
}

uint64_t vf_whole_of_product(long double real, uint32_t factor) {
    int twos;
    const uint64_t whole = split_real(real, &twos);
    const uint64_t low = (uint64_t)(uint32_t)whole * factor, high = (whole >> 32) * factor;
    if (twos <= -32) return twos <= -96 ? 0 : (high + (low >> 32)) >> (-32 - twos);
    return (high << (32 + twos)) + (twos < 0 ? low >> -twos : low << twos);
}
#endif

/* The lowest bit that goes to nearest_real says whether anything was cut off below it. */
static double nearest_to_decimal(uint64_t digits, int tens) {
    enum { LOW_BITS = 60 };
    uint64_t high = 0, divisor = 1;
    int twos = tens;
    for (; tens > 0; tens--, digits %= UINT64_C(1) << LOW_BITS)
        high = high * 5 + ((digits *= 5) >> LOW_BITS);
    for (; high; high /= 2, twos++)
        digits = (high & 1) << (LOW_BITS - 1) | digits / 2 | (digits & 1);
    for (; tens < 0; tens++) divisor *= 5;
    uint64_t rest = digits % divisor;
    for (digits /= divisor; rest && digits >> LOW_BITS == 0; twos--, rest %= divisor)
        digits = digits * 2 + ((rest *= 2) >= divisor);
    return nearest_real(digits | (rest != 0), twos);
}

double vf_read_short_real(const char *text, char **end) {
    const bool is_negative = *text == '-';
    uint64_t digits = 0;
    int count = 0, tens = 0;
    bool has_point = false;
    for (text += is_negative; (*text >= '0' && *text <= '9') || (*text == '.' && !has_point);
         text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        digits = digits * 10 + (unsigned)(*text - '0');
        count += count > 0 || digits > 0;
        tens -= has_point;
    }
    char *rest = as_libc_returns(text);
    if (*text == 'e') {
        const uint64_t power = vf_read_digits(text + 1 + (text[1] == '-' || text[1] == '+'), &rest);
        tens += (text[1] == '-' ? -1 : 1) * (power < INT16_MAX ? (int)power : INT16_MAX);
    }
    if (end) *end = rest;
    if (count > MOST_EXACT_DIGITS || abs(tens) > MOST_EXACT_POWER) return NAN;
    const double magnitude = nearest_to_decimal(digits, tens);
    return is_negative ? -magnitude : magnitude;
}

/* ---- Writing to newlib's streams ---- */

#ifdef VF_BYPASSES_STDIO
#include <reent.h>

/* A stream has no flags until something has used stdio. */
size_t vf_write_unbuffered(const char *bytes, size_t size, FILE *stream) {
    if (fflush(stream->_flags ? stream : stdout) != 0) return 0;
    const int descriptor = stream == stderr ? STDERR_FILENO : STDOUT_FILENO;
    size_t done = 0;
    vf_own_enter();
    while (done < size) {
        const int written =
            stream->_flags
                ? stream->_write(_REENT, stream->_cookie, bytes + done, (int)(size - done))
                : _write_r(_REENT, descriptor, bytes + done, size - done);
        if (written <= 0) break;
        done += (size_t)written;
    }
    vf_own_leave();
    return done;
}

int vf_put_unbuffered(const char *text, FILE *stream) {
    const size_t size = strlen(text);
    return vf_write_unbuffered(text, size, stream) == size ? 0 : EOF;
}
#endif
