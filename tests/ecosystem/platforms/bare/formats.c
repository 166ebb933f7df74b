/* vfake's own formatting, against that of the full newlib. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <string.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#define ASSERT_AS_LIBC(format, value)                                        \
    do {                                                                     \
        char expected[400];                                                  \
        snprintf(expected, sizeof expected, format, value);                  \
        VF_ASSERT_EQ(vf_format(format, value), expected, "with %s", format); \
    } while (0)

static const char *any_format(const char *length, const char *kinds) {
    static const char *const flags[] = {"", "-", "+", " ", "0", "#", "+0", "-#"};
    const int places = (int)vf_any_int(-1, 20);
    return vf_format("<%%%s%.0d%s%s%c>", flags[vf_any_int(0, 7)], (int)vf_any_int(0, 25),
                     places < 0 ? "" : vf_format(".%d", places), length,
                     kinds[vf_any_int(0, (int64_t)strlen(kinds) - 1)]);
}

VF_TEST(integers, .runs = 1000) {
    const char *wide = any_format("ll", "diuxXo"), *plain = any_format("", "dux"),
               *narrow = any_format("h", "du");
    const long long value = vf_any_int(INT64_MIN, INT64_MAX);
    ASSERT_AS_LIBC(wide, value);
    ASSERT_AS_LIBC(plain, (int)value);
    ASSERT_AS_LIBC(narrow, (int)value);
}

VF_TEST(reals, .runs = 1000) {
    const char *format = any_format("", "fegEG");
    const uint64_t bits = vf_any_uint(0, UINT64_MAX);
    const double tie = (double)vf_any_int(-100000, 100000) / 32;
    double any;
    memcpy(&any, &bits, sizeof any);
    if (any == any) ASSERT_AS_LIBC(format, any);
    ASSERT_AS_LIBC(format, tie);
}

#pragma GCC diagnostic ignored "-Wformat"

VF_TEST(texts) {
    VF_ASSERT_EQ(vf_format("%'d %qd %s", 1234, -(1LL << 40), "a"), "1234 -1099511627776 a");
    vf_error(VF_ERR_INVALID, "no %2$s", "a", "b");
    VF_ASSERT_CONTAINS(vf_last_error(), "no %2$s");
    VF_ASSERT_EQ(vf_format("%5s|%-5s|%.2s|%*c|%.*s%%", "a", "b", "cde", -2, 'f', 0, "g"),
                 "    a|b    |cd|f |%");
}
