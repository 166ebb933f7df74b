/* The library's stand-ins for parts of newlib and libgcc, against the real ones. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

double vf_read_short_real(const char *text, char **end);
unsigned long long vf_read_digits(const char *text, char **end);
long double vf_real_of_whole(uint64_t whole);
uint64_t vf_whole_of_product(long double real, uint32_t factor);
bool vf_real_is_close(long double a, long double b, uint32_t parts);
void vf_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
char *vf_find_text(const char *whole, const char *part);

static uint64_t any_whole(void) { return vf_any_uint(0, UINT64_MAX) >> vf_any_uint(0, 63); }

VF_TEST(decimals, .runs = 3000) {
    const char *text = vf_format(
        "%s%llu.%llue%+d", vf_any_bool() ? "-" : "", (unsigned long long)vf_any_uint(0, 9999999999),
        (unsigned long long)vf_any_uint(0, 99999), (int)vf_any_int(-17, 22));
    char *end = NULL;
    VF_ASSERT_EQ(vf_read_short_real(text, &end), strtod(text, NULL), "with %s", text);
    VF_ASSERT_EQ(end, "");
}

VF_TEST(digits, .runs = 500) {
    const char *text =
        vf_format("%llu%s", (unsigned long long)any_whole(), vf_any_bool() ? "9" : "");
    errno = 0;
    const unsigned long long expected = strtoull(text, NULL, 10);
    const int expected_errno = errno;
    errno = 0;
    VF_ASSERT_EQ(vf_read_digits(text, NULL), expected);
    VF_ASSERT_EQ(errno, expected_errno);
}

VF_TEST(conversions, .runs = 3000) {
    const uint64_t whole = any_whole();
    VF_ASSERT_EQ(vf_real_of_whole(whole), (long double)whole);
    const double real = (double)(whole >> 1) / (double)(any_whole() | 1);
    VF_ASSERT_EQ(vf_whole_of_product(real, 1), (uint64_t)real);
    if (real < 1e6) VF_ASSERT_NEAR(vf_whole_of_product(real, 1000000000), real * 1e9, 1);
}

VF_TEST(closeness, .runs = 1000) {
    const double base = vf_any_bool() ? 1 : (double)(any_whole() | 1) / -4096;
    const int millionths = 2 * (int)vf_any_int(-10, 10) + 1;
    const double other = base * (1 + millionths / 1e6);
    VF_ASSERT_EQ(vf_real_is_close(other, base, 100000), abs(millionths) < 10);
    VF_ASSERT(!vf_real_is_close(-other, base, 100000) &&
              !vf_real_is_close(other * 4, base, 100000));
}

static int by_bytes(const void *a, const void *b) { return memcmp(a, b, 3); }

VF_TEST(sorting, .runs = 200) {
    unsigned char ours[3 * 40], theirs[sizeof ours];
    const size_t count = (size_t)vf_any_uint(0, 40);
    for (size_t i = 0; i < sizeof ours; i++) ours[i] = theirs[i] = (unsigned char)vf_any_uint(0, 3);
    vf_sort(ours, count, 3, by_bytes);
    qsort(theirs, count, 3, by_bytes);
    VF_ASSERT_ARRAY_EQ(ours, sizeof ours, theirs, sizeof theirs);
}

VF_TEST(searching, .runs = 200) {
    const char *whole = vf_format("%.0o", (unsigned)vf_any_uint(0, 99999)),
               *part = vf_format("%.0o", (unsigned)vf_any_uint(0, 20));
    VF_ASSERT_EQ((void *)vf_find_text(whole, part), (void *)strstr(whole, part));
}

/* ../firmware.c looks for this before the test's result, though the line has no end. */
VF_TEST(printing) { VF_ASSERT_GT(printf("printed, "), 0); }
