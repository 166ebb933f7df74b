/* Prints what properties draw. golden/sequences.txt pins it, since a seed must give the same values
 * everywhere. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdio.h>
#include <string.h>

/* A line of the output is a digest of 100 runs, after the first few in full. */
static void show(uint64_t bits) {
    static uint64_t digest, count;
    digest = (digest ^ bits) * UINT64_C(0x100000001b3) + (digest >> 29);
    if (count < 6 || count % 100 == 99)
        printf("%016llx\n", (unsigned long long)(count < 6 ? bits : digest));
    count++;
    vf_count_check();
}

static void show_real(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    show(bits);
}

static void show_text(const char *text) {
    uint64_t bits = 0;
    for (; *text; text++) bits = bits * 31 + (unsigned char)*text;
    show(bits);
}

VF_TEST(integers, .runs = 100) {
    show((uint64_t)vf_any_int(-1000, 1000000));
    show((uint64_t)vf_any_int(-9, -3));
    show((uint64_t)vf_any_int(5, 5));
    show((uint64_t)vf_any_int(INT64_MIN, 0));
    show(vf_any_uint(7, 1000));
}

VF_TEST(reals, .runs = 200) {
    show_real(vf_any_real(-4, 1e19));
    show_real(vf_any_real(0.25, 0.75));
    show_real(vf_any_real(-1e300, -1));
}

VF_TEST(texts, .runs = 100) {
    show_text(vf_any_text(2, 9));
    show_text(vf_any_words(2));
    show_text(vf_any_file_path());
}

VF_TEST_WITH((parameters, .runs = 50), (float, single), (double, twice), (int8_t, small),
             (bool, truth)) {
    show_real(single);
    show_real(twice);
    show((uint8_t)small);
    show(truth);
}
