/* A stale build is never taken for a mutant's. */
#include "unit/mutate/project.h"

VF_SUITE("mutate.stale");

VF_TEST(output_from_the_future_is_rebuilt) {
    sample_project();
    prepare("make -s && touch -d tomorrow check src/age.o");
    VF_ASSERT_EQ(mutate(WITH_MAKE "src/age.c").output, SAMPLE_REPORT("src/age.c"));
}

VF_TEST(output_of_older_source_is_rebuilt_though_it_is_newer) {
    sample_project();
    prepare("cp src/age.c good; sed -i s/18/99/ src/age.c; make -s; mv good src/age.c\n"
            "touch -d yesterday src/age.c");
    VF_ASSERT_EQ(mutate(WITH_MAKE "src/age.c").output, SAMPLE_REPORT("src/age.c"));
}

VF_TEST(a_build_may_compare_whole_seconds) {
    sample_project();
    project_file("build", "[ $(stat -c %Y src/age.c) -le $(stat -c %Y check) ] ||\n"
                          "    $CC check.c src/age.c -o check\n");
    prepare("touch check");
    VF_ASSERT_EQ(mutate("--build 'sh build' --test ./check --jobs 1 src/age.c").output,
                 SAMPLE_REPORT("src/age.c"));
}

VF_TEST(the_last_mutant_of_one_file_is_gone_in_the_next) {
    sample_project();
    project_file("unused.h", "enum { UNUSED = 1 + 2 };\n");
    prepare("echo '#include \"unused.h\"' >>check.c; echo 'check.o: unused.h' >>Makefile");
    const char *output = mutate(WITH_MAKE "--jobs 1 src/age.c:4 unused.h").output;
    VF_ASSERT_STARTS_WITH(output, "unused.h:1: survived");
    VF_ASSERT_CONTAINS(output, "1 killed, 0 timed out, 0 not built, 1 survived");
}

VF_TEST(a_header_that_the_build_does_not_track_is_refused) {
    sample_project();
    project_file("limit.h", "enum { LIMIT = 1 + 2 };\n");
    prepare("echo '#include \"limit.h\"' >>check.c");
    assert_refused(WITH_MAKE "src/age.c limit.h", "succeeds even with an #error in limit.h");
}

VF_TEST(a_build_that_hides_its_failure_is_refused) {
    sample_project();
    assert_refused("--build 'make | cat' --test ./check src/age.c", "succeeds even with an #error");
}

VF_TEST(output_outside_the_copy_is_refused) {
    sample_project();
    assert_refused("--build '$CC check.c src/age.c -o $scratch/check' --test '$scratch/check' "
                   "--jobs 1 src/age.c",
                   "--build wrote no file in its copy");
}

VF_TEST(a_build_folder_tied_to_the_original_is_refused_until_excluded) {
    sample_project();
    prepare("mkdir out; echo \"CMAKE_HOME_DIRECTORY:INTERNAL=$PWD\" >out/CMakeCache.txt\n"
            "echo \"# $PWD-2 ..$PWD\" >>Makefile");
    assert_refused(WITH_MAKE "src/age.c", "out/CMakeCache.txt names ");
    VF_ASSERT_EQ(mutate(WITH_MAKE "--exclude 'ou*' src/age.c").output, SAMPLE_REPORT("src/age.c"));
}

VF_TEST(the_original_is_known_by_its_linked_name_too) {
    sample_project();
    const shell_result result = in_project("ln -s 'my project' ../alias; cd ../alias\n"
                                           "echo \"CFLAGS = -I$PWD/src\" >>Makefile\n"
                                           "\"$mutate\" " WITH_MAKE "src/age.c");
    VF_ASSERT_CONTAINS(result.output, "Makefile names ");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(a_command_that_names_the_original_is_refused) {
    sample_project();
    assert_refused("--build \"make -C '$PWD'\" --test ./check src/age.c", "a command names ");
}

VF_TEST(variables_that_name_the_original_lead_to_the_copy) {
    sample_project();
    VF_ASSERT_EQ(
        in_project("make -s; PATH=\"$PWD:$PATH\" \"$mutate\" --build make --test check src/age.c")
            .output,
        SAMPLE_REPORT("src/age.c"));
}

VF_TEST(what_a_test_leaves_behind_reaches_no_later_mutant) {
    prepare(
        "mkdir -p data/deep keep $scratch/other; echo one >data/deep/a; echo two >b; ln -s b link\n"
        "mkfifo pipe; touch $scratch/other/precious keep/gone mode; yes 'a + b' | head -n 3 >a.c");
    project_file("check",
                 "set -e\n"
                 "test \"$(cat data/deep/a link)\" = \"$(printf 'one\\ntwo')\"\n"
                 "test -p pipe; test -f keep/gone; test ! -x mode\n"
                 "mkdir lock lock/inner $TMPDIR/lock; chmod 0 lock\n"
                 "rm -r data pipe link keep/gone; ln -s $scratch/other data; ln -s a.c link\n"
                 "echo owt >b; chmod +x mode; chmod 500 keep\n");
    VF_ASSERT_CONTAINS(mutate(QUICK_BUILD("a.c") "--test 'sh check' --jobs 1 a.c").output,
                       "0 killed, 0 timed out, 0 not built, 3 survived");
    VF_ASSERT_EQ(in_project("ls ../other").output, "precious\n");
}
