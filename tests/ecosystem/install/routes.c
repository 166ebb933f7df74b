/* Every way in, by the manual's own commands, after the sources have been deleted. */
#include <vfake/test.h>
#include <vfake/version.h>

#include "support/snippet.h"
#include "user.h"

VF_SUITE("ecosystem.install.routes");

/* Uncommitted changes come along. */
static void copy_the_checkout(void) {
    succeeds("mkdir checkout; tar -C \"$REPOSITORY\" --exclude=./.git --exclude=./build "
             "--exclude=./" BUILD_DIR " -cf - . | tar -C checkout -xf -");
}

/* The archive holds exactly what a clone does, so one build speaks for both. */
static void fetch_the_archive(void) {
    succeeds("make -s -C checkout dist; tar -xzf checkout/build/vfake-" VF_VERSION ".tar.gz\n"
             "mv vfake-" VF_VERSION " source\n"
             "cd checkout; git init -q; git add -A; git checkout-index -a --prefix=../clone/\n"
             "cd; diff -r clone source; rm -rf checkout clone");
    const char *output =
        succeeds("mkdir no-git; ln -s /bin/false no-git/git; PATH=~/no-git:$PATH\n"
                 "make -s -j2 -C source example CFLAGS=-O0; make -s -C source dist");
    VF_ASSERT_CONTAINS(output, " passed, 0 failed");
}

static const char *commands(const char *part) {
    return vf_format("cd mine\n%s", snippet_with(PAGE, part));
}

static const struct {
    const char *commands, *passed, *failed;
} routes[] = {
    {"cc -std=c11 my_test.c", "1 passed, 0 failed", "1 passed, 1 failed"},
    {"cmake -B", "100% tests passed", "1 tests failed out of 2"},
    {"meson setup", "1 subtests passed", "my_test.wrong FAIL"},
    {"-Ivendor", "1 passed, 0 failed", "1 passed, 1 failed"},
};

VF_TEST(from_the_archive, .timeout = 900) {
    copy_the_checkout();
    fetch_the_archive();
    succeeds(vf_format("mkdir mine; cd source; export CFLAGS=-O0 MAKEFLAGS=-sj2\n%s"
                       "make amalgamation; cp -R build/amalgamation ~/mine/vendor\n"
                       "cd; rm -rf source; .local/bin/vfake-mutate --help",
                       snippet_with(PAGE, "make install prefix=\"$HOME")));

    const char *test = snippet_with(PAGE, "VF_TEST(vfake_is_found)");
    scratch_file("mine/CMakeLists.txt", snippet_with(PAGE, "project(mine C)"));
    scratch_file("mine/meson.build", snippet_with(PAGE, "project('mine'"));
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        succeeds("rm -rf mine/build");
        scratch_file("mine/my_test.c", test);
        VF_ASSERT_CONTAINS(succeeds(commands(routes[i].commands)), routes[i].passed);
        scratch_file("mine/my_test.c", vf_format("%sVF_TEST(wrong) { VF_ASSERT(0); }\n", test));
        VF_ASSERT_CONTAINS(fails(commands(routes[i].commands)), routes[i].failed);
    }
}
