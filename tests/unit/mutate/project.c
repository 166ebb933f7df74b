#include "unit/mutate/project.h"

shell_result in_project(const char *commands) {
    return shell(
        "unset MAKEFLAGS MFLAGS MAKELEVEL TEST_TMPDIR CFLAGS LDFLAGS; export LC_ALL=C scratch=%s "
        "CC='" TEST_CC "'\n"
        "mutate=$(realpath " BUILD_DIR "/vfake-mutate); export TMPDIR=$scratch/tmp\n"
        "mkdir -p $TMPDIR \"$scratch/my project\" && cd \"$scratch/my project\" || exit 99\n%s",
        scratch_folder(), commands);
}

void prepare(const char *commands) {
    const shell_result result = in_project(commands);
    if (result.status != 0) vf_fail("%s failed: %s", commands, result.output);
}

void project_file(const char *name, const char *contents) {
    prepare("true");
    scratch_file(vf_format("my project/%s", name), contents);
}

void sample_project(void) {
    prepare("mkdir src");
    project_file("src/age.c", "int is_adult(int age) {\n"
                              "    return age >= 18;\n"
                              "}\n"
                              "int older(int age) { return age + 1; }\n");
    project_file("check.c", "int is_adult(int), older(int);\n"
                            "int main(void) { return !is_adult(30) || older(1) != 2; }\n");
    project_file("Makefile", "check: check.o src/age.o\n");
}

const char *project_state(void) {
    return in_project("ls -lARc --full-time . && stat -c %z .").output;
}

shell_result mutate(const char *arguments) {
    const char *state_before = project_state();
    const shell_result result = in_project(vf_format("\"$mutate\" %s", arguments));
    VF_ASSERT_EQ(project_state(), state_before);
    VF_ASSERT_EQ(in_project("ls -A $TMPDIR").output, "");
    return result;
}

void assert_refused(const char *arguments, const char *message) {
    const shell_result result = mutate(arguments);
    VF_ASSERT_CONTAINS(result.output, message, "%s", result.output);
    VF_ASSERT_LACKS(result.output, "survived: ");
    VF_ASSERT_EQ(result.status, 2);
}
