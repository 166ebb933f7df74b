/* Text to escape, and the limits of sections and sweeps. The golden files pin the report. */
#include <vfake/test.h>

#include <stdlib.h>
#include <sys/mman.h>

VF_SUITE("-odd\tsuite");

static int *runs; /* This outlives a run, as a file would. */

__attribute__((constructor)) static void share_runs(void) {
    runs = mmap(NULL, 8 * sizeof *runs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

// clang-format off
VF_TEST(second_on_its_line) { vf_count_check(); } VF_TEST(first_on_its_line) { vf_count_check(); }
// clang-format on

VF_TEST(names_lose_their_controls, .variants = "a\tb c\x7f") {
    VF_IT("back\\slash\nand\x1f") {
        vf_remark("tab\there \xef\xbf\xbd \xef\xbf\xbe \xee\xbf\xbe \xef\xbe\xbe \xf0\x9f\x99\x82 "
                  "\xf0\x9f");
        vf_count_check();
    }
}

VF_TEST(skips_with_a_tab) { vf_skip("a\tb\nc\x1f"); }

VF_TEST(fails_on_two_lines) { vf_fail("one\ttab\ntwo"); }

VF_TEST(has_a_section_with_no_name) {
    VF_IT("") {
    }
}

static void nest(int levels, const char *name) {
    if (levels == 0) vf_count_check();
    if (levels == 0) return;
    VF_DESCRIBE(name) {
        nest(levels - 1, name);
    }
}

VF_TEST(nests_16_deep) { nest(16, "a"); }

VF_TEST(nests_17_deep) { nest(17, "a"); }

VF_TEST(has_too_long_a_name) { nest(1, vf_format("%01023d", 0)); }

VF_TEST(skips_a_section_and_goes_on) {
    VF_DESCRIBE("absent") {
        vf_skip("not here");
        VF_IT("is never reached") {
            abort();
        }
    }
    VF_IT("passes") {
        vf_count_check();
    }
}

VF_TEST(renames_a_section) {
    VF_IT("first") {
        vf_count_check();
    }
    VF_IT(runs[0]++ ? "later" : "earlier") {
        vf_count_check();
    }
}

VF_TEST(is_skipped_by_a_fault, .sweep = true) {
    if (vf_fault("a")) vf_skip("no way back");
    vf_count_check();
}

VF_TEST(is_skipped_before_its_sweep, .sweep = true) { vf_skip("not here"); }

VF_TEST(fails_once_and_is_skipped_once, .sweep = true) {
    if (vf_fault("a")) vf_skip("no way back");
    if (vf_fault("b") && !vf_fault("c")) vf_fail("at b");
    vf_count_check();
}

VF_TEST(fails_in_three_ways, .sweep = true) {
    static const char *const reports[] = {"1 size at 0x10, in a.c:19",
                                          "20 sizes at 0xff, in a.c:19",
                                          "1 size at 0x10, in a.c:29", "1 ize at 0x10, in a.c:19"};
    for (volatile size_t i = 0; i < 4; i++)
        if (vf_fault("step")) vf_fail("%s", reports[i]);
    vf_count_check();
}

VF_TEST(gains_a_point, .sweep = true) {
    vf_count_check();
    if (runs[1]++) vf_fault("new");
    vf_fault("old");
}

VF_TEST(loses_a_section_to_its_fault, .sweep = true) {
    vf_count_check();
    if (vf_fault("a")) return;
    VF_IT("is reached cleanly") {
        vf_count_check();
    }
}
