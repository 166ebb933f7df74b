/* One header with every rare form in it. golden/vendor_mocks.txt pins all that the tool makes of
 * it. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.vendor");

#define GOLDEN "tests/unit/mockgen/golden/"

VF_TEST(a_header_of_rare_forms) {
    scratch_file("vendor-1.h", read_text(GOLDEN "vendor.txt"));
    scratch_file("base.h",
                 "struct foreign { int a; }; enum colour { RED }; union value { int a; };\n"
                 "typedef int triple[3]; int from_base(int base_name), not_chosen(void);\n");
    scratch_file("first $#.h", "typedef int early;\n");
    scratch_file("marks", "by_user.any = VF_COUNTED(n - (1))\n");
    const shell_result result =
        in_scratch("\"$mock\" --out out/ --depfile out/deps --include 'first $#.h' --marks marks "
                   "--skip hidden "
                   "--wrap 'wrapped_*' --wrap labelled --printf 'wrapped_*' vendor-1.h -- "
                   "-nostdinc -I . 2>notes &&\n"
                   "tail -n +1 notes out/mock_vendor-1.* out/deps | sed 's,\\./,,'");
    VF_ASSERT_EQ(result.status, 0, "%s", in_scratch("cat notes").output);
    assert_golden(result.output, GOLDEN "vendor_mocks.txt");
}

VF_TEST(a_plain_header_hides_no_warning_and_has_no_file_of_wraps) {
    scratch_file("old.h", "int old(void) __attribute__((deprecated));");
    VF_ASSERT_LACKS(mocks_of("#include \"old.h\"\nint f(int a[2]) __attribute__((cold));", ""),
                    "pragma GCC");
    VF_ASSERT_EQ(in_scratch("ls out").output, "mock_hal.c\nmock_hal.h\n");
}

static const struct {
    const char *name, *pragma;
} noisy[] = {
    {"typedef int old __attribute__((deprecated)); void f(old);", "-Wdeprecated-declarations"},
    {"void f(int a[static 2]);", "-Warray-parameter"},
    {"void f(int n, int (*a)[n]);", "-Wvla-parameter"},
    {"void f(int a[*]);", "-Wvla-parameter"},
};

VF_TEST_EACH(hides_the_warning_of, noisy) {
    const char *mocks = mocks_of(row->name, "");
    VF_ASSERT_CONTAINS(mocks, row->pragma);
    VF_ASSERT_CONTAINS(mocks, "#pragma GCC diagnostic pop\n\n#pragma pack(pop)");
}
