/* libvfake.so, and the manual's example of a library that ships as a shared object. */
#include <vfake/test.h>

#include <string.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.shared_library");

#define MANUAL "docs/shared-libraries.md"
#define PACKAGES "export PKG_CONFIG_PATH=~/.local/lib/pkgconfig\n"
#define FLAGS(packages) " $(pkg-config --cflags --libs " packages ") "

VF_BEFORE_EACH {
    install();
    scratch_file("counter.h", snippet_with(MANUAL, "#define COUNTER_METHODS"));
    scratch_file("counter.c", snippet_with(MANUAL, "VF_CREATE("));
    scratch_file("app.c", snippet_with(MANUAL, "int main("));
}

static const char *build_and_run_the_example(void) {
    return succeeds(snippet_with(MANUAL, "-soname"));
}

VF_TEST(the_example_starts_from_any_prefix, .timeout = 300) {
    VF_ASSERT_EQ(build_and_run_the_example(), "2 visits\n");
    VF_ASSERT_CONTAINS(succeeds("readelf -d app"), "[libvfake.so.");
    VF_ASSERT_EQ(succeeds("nm -Dj --defined-only libcounter.so.1"), "counter_new\n");
}

VF_TEST(plain_lvfake_stays_static, .timeout = 300) {
    VF_ASSERT_EQ(succeeds("cc app.c counter.c -I.local/include -L.local/lib -lvfake -pthread -lm\n"
                          "rm -r .local; ./a.out"),
                 "2 visits\n");
}

VF_TEST(exports_just_what_the_headers_name, .timeout = 300) {
    const char *exported = succeeds("nm -Dj --defined-only .local/lib/libvfake-shared.so | sort");
    VF_ASSERT_CONTAINS(exported, "\nvf_factory_new\n");
    VF_ASSERT_EQ(exported, succeeds("grep -rhow 'vf_[a-z0-9_]*' .local/include >named\n"
                                    "nm -gj --defined-only .local/lib/libvfake.a |\n"
                                    "  grep -Fxf named | sort"));
}

VF_TEST(libraries_share_errors_and_panics_with_the_test, .timeout = 300,
        .variants = "vfake-shared vfake-test,vfake-test vfake-shared") {
    build_and_run_the_example();
    scratch_file("test.c", "#include <vfake/test.h>\n#include \"counter.h\"\n"
                           "VF_TEST(it) {\n"
                           "    counter none = counter_new(NULL);\n"
                           "    VF_ASSERT_CONTAINS(vf_last_error(), \"pool\");\n"
                           "    vf_factory *factory = vf_factory_new(NULL);\n"
                           "    counter gone = counter_new(factory);\n"
                           "    VF_ASSERT_OK(counter_dispose(gone));\n"
                           "    VF_ASSERT_PANICS(VF_ERR_DISPOSED, counter_total(gone));\n"
                           "    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_total(none));\n"
                           "    VF_ASSERT_EQ(vf_factory_free(factory), 0);\n"
                           "}\n");
    VF_ASSERT_CONTAINS(succeeds(vf_format(PACKAGES "cc test.c ./libcounter.so.1" FLAGS(
                                              "%s") "\n"
                                                    "LD_LIBRARY_PATH=. ./a.out",
                                          vf_variant())),
                       "1 passed, 0 failed");
}

static const struct {
    const char *name, *edit;
    bool keeps_the_abi;
} changes[] = {
    {"appended", "s/(int, total)/&, (int, peak)/", true},
    {"renamed", "s/(int, total)/(int, sum)/; s/\\.total/.sum/", true},
    {"inserted", "s/(int, total)/(int, peak), &/", false},
};

VF_TEST_EACH((an_old_program_meets_a_method_that_is, .timeout = 300), changes) {
    build_and_run_the_example();
    const char *output =
        succeeds(vf_format(PACKAGES "cat counter.? >old; sed -i '%s' counter.?; if cat counter.? | "
                                    "cmp -s old; then exit 1; fi\n"
                                    "cc -shared -fPIC counter.c -o libcounter.so.1" FLAGS(
                                        "vfake-shared") "\n./app || true",
                           row->edit));
    VF_ASSERT_EQ(strcmp(output, "2 visits\n") == 0, row->keeps_the_abi, "%s", output);
}

static const struct {
    const char *name, *package, *kept_loaded;
} plug_ins[] = {
    {"static", "vfake", ""},
    {"shared", "vfake-shared", ""},
    {"shared and kept", "vfake-shared", ".local/lib/libvfake-shared.so"},
};

VF_TEST_EACH((unloading_leaks_nothing, .timeout = 300), plug_ins) {
    VF_ASSERT_CONTAINS(
        succeeds(vf_format(
            PACKAGES "cc -D_GNU_SOURCE reloader.c -ldl -o reloader\n"
                     "cc -shared -fPIC -Dmain=plug_in_run app.c counter.c -o plug_in.so" FLAGS(
                         "%s") "\n"
                               "./reloader ./plug_in.so %s >log; tail -n 1 log",
            row->package, row->kept_loaded)),
        "grew by 0\n");
}
