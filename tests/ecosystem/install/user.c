#include "user.h"

#include <vfake/check/assert.h>

#include <string.h>

static const char *run(const char *script, bool must_succeed) {
    const shell_result result =
        shell("env -i PATH=\"$PATH\" REPOSITORY=\"$PWD\" HOME=%s sh -ec 'cd; . %s'",
              scratch_folder(), scratch_file("script.sh", script));
    VF_ASSERT_EQ(result.status == 0, must_succeed, "%s\nprinted:\n%s", script, result.output);
    return result.output;
}

const char *succeeds(const char *script) { return run(script, true); }

const char *fails(const char *script) { return run(script, false); }

void install(void) { succeeds(MAKE_HERE " install prefix=$HOME/.local; cp -R " SUBJECTS "/* ."); }

void write_cmake_project(const char *languages, const char *body) {
    succeeds("test ! -e .local || mv .local 'moved here'");
    scratch_file("CMakeLists.txt", vf_format("cmake_minimum_required(VERSION 3.10)\n"
                                             "project(mine %s)\nenable_testing()\n%s\n",
                                             languages, body));
}

void assert_verdicts_of_flags(const char *command) {
    const char *output = fails(command);
    VF_ASSERT_EQ(occurrences(output, "ok    flags.pass_"), 3, "%s", output);
    VF_ASSERT_CONTAINS(output, "3 passed, 11 failed");
}

bool cmake_is_older_than(const char *version) {
    scratch_file("older.cmake",
                 vf_format("if(CMAKE_VERSION VERSION_LESS %s)\nmessage(older)\nendif()", version));
    return *succeeds("cmake -P older.cmake") != '\0';
}

int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}
