#include "port/port.h"

enum { MOST_EXACT_DIGITS = 15, MOST_EXACT_POWER = 22 };

double vf_read_short_real(const char *text, char **end) {
    const bool is_negative = *text == '-';
    double digits = 0, power = 1;
    int count = 0, scale = 0;
    bool has_point = false;
    for (text += is_negative; (*text >= '0' && *text <= '9') || (*text == '.' && !has_point);
         text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        digits = digits * 10 + (*text - '0');
        count += digits > 0;
        scale -= has_point;
    }
    char *rest =
        (char *)(uintptr_t)text; // NOLINT(performance-no-int-to-ptr): as strtod drops const
    if (*text == 'e') scale += (int)strtol(text + 1, &rest, 10);
    if (end) *end = rest;
    if (count > MOST_EXACT_DIGITS || abs(scale) > MOST_EXACT_POWER) return NAN;
    for (int i = abs(scale); i > 0; i--) power *= 10;
    digits = scale < 0 ? digits / power : digits * power;
    return is_negative ? -digits : digits;
}
