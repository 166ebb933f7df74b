/* The user's tree is never changed, whatever it holds. `mutate` checks that in every run. */
#include "unit/mutate/project.h"

VF_SUITE("mutate.tree");

static const struct {
    const char *name, *setup;
} layouts[] = {
    {"the file is a link", "mv src/age.c real.c; ln -s \"$PWD/real.c\" src/age.c"},
    {"its folder is a link", "mv src real; ln -s '../my project/real' src"},
    {"hard link and read-only", "ln src/age.c ../age.c; chmod 444 src/age.c; chmod 555 src"},
    {"FIFO and loops", "mkfifo pipe; ln -s loop loop; ln -s . self; ln -s / top; ln -s $TMPDIR t"},
};

VF_TEST_EACH(copes_when, layouts) {
    sample_project();
    prepare(row->setup);
    VF_ASSERT_EQ(mutate(WITH_MAKE "src/age.c").output, SAMPLE_REPORT("src/age.c"));
}

VF_TEST(no_link_leads_a_write_out_of_the_copy) {
    prepare(
        "echo 'a + b' >a.c; mkdir data .git ../outside; echo kept | tee file >../outside/file\n"
        "ln -s \"$PWD/file\" absolute; ln -s '../my project/data' relative; ln -s .. up\n"
        "ln -s \"$PWD/new\" dangling; ln -s \"$PWD\" ../outside/back; ln -s $scratch/outside out\n"
        "ln -s /dev/null null");
    project_file("check", "set -e; test ! -e .git; test ! -e up; test -c null; grep kept out/file\n"
                          "for path in absolute relative/a dangling out/back/b out/file; do\n"
                          "    echo written >$path\n"
                          "done\n"
                          "for path in file data/a new b; do grep written $path; done\n");
    VF_ASSERT_CONTAINS(mutate(QUICK_BUILD("a.c") "--test 'sh check' a.c").output, " 1 survived");
    VF_ASSERT_EQ(in_project("cat ../outside/file").output, "kept\n");
}

VF_TEST(a_file_outside_the_project_is_refused) {
    prepare("mkdir '../my project 2'; echo 'a + b' >'../my project 2/a.c'; ln -s ../*2/a.c link.c");
    assert_refused(WITH_MAKE "../*2/a.c", "a.c is outside the current folder");
    assert_refused(WITH_MAKE "link.c", "link.c is outside the current folder");
}

VF_TEST(a_fifo_is_not_read_as_source) {
    prepare("mkfifo a.c");
    assert_refused(WITH_MAKE "a.c", "a.c is not a regular file");
}

VF_TEST(what_a_command_leaves_in_either_temporary_folder_is_removed) {
    prepare("echo 'a + b' >a.c; mkdir ../bazel");
    const shell_result result = in_project("TEST_TMPDIR=$scratch/bazel \"$mutate\" " QUICK_BUILD(
        "a.c") "--test 'pwd >$scratch/log; mkdir $TMPDIR/left $TEST_TMPDIR/behind' a.c");
    VF_ASSERT_CONTAINS(result.output, " 1 survived", "%s", result.output);
    VF_ASSERT_CONTAINS(in_project("cat ../log").output, "/bazel/vfake-mutate-");
    VF_ASSERT_EQ(in_project("find ../bazel $TMPDIR -mindepth 1").output, "");
}

VF_TEST(a_temporary_folder_inside_the_project_is_not_used) {
    sample_project();
    VF_ASSERT_EQ(
        in_project(
            "TMPDIR=src \"$mutate\" --build 'pwd >>$scratch/log; make' --test ./check src/age.c")
            .output,
        SAMPLE_REPORT("src/age.c"));
    VF_ASSERT_STARTS_WITH(in_project("cat ../log").output, "/tmp/vfake-mutate-");
}
