/* The command line, and what it refuses. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.options");

static const char three[] = "int a1(void), a2(void), b(const char *format, ...);";

static const char *defined_by(const char *header, const char *options) {
    mocks_of(header, options);
    return in_scratch("sed -n 's/VF_MOCK_\\(.*\\)_DEFINE(int, \\(\\w*\\).*/\\1 \\2/p' "
                      "out/mock_hal.c | xargs")
        .output;
}

VF_TEST(globs_choose_functions) {
    VF_ASSERT_EQ(defined_by(three, "--only 'a*'"), "FUNCTION a1 FUNCTION a2\n");
    VF_ASSERT_EQ(defined_by(three, "--only 'a*' --only b --skip '?1'"), "FUNCTION a2 VARIADIC b\n");
    VF_ASSERT_EQ(defined_by(three, "--skip 'a*' --printf b"), "PRINTF b\n");
}

VF_TEST(wraps_come_with_their_linker_options) {
    VF_ASSERT_EQ(defined_by(three, "--wrap a2 --wrap b"), "FUNCTION a1 WRAP a2 WRAP_VARIADIC b\n");
    VF_ASSERT_EQ(in_scratch("cat out/mock_hal.wraps").output, "--wrap=a2\n--wrap=b\n");
}

VF_TEST(the_c_library_is_only_wrapped) {
    assert_refused(in_scratch("\"$mock\" --out out string.h"), "add --wrap");
    VF_ASSERT_CONTAINS(in_scratch("\"$mock\" --out out --wrap '*' string.h").output,
                       "memcpy is not mocked");
    VF_ASSERT_CONTAINS(in_scratch("cat out/mock_string.wraps").output, "--wrap=strlen\n");
}

VF_TEST(flags_reach_the_preprocessor_as_they_are) {
    VF_ASSERT_CONTAINS(
        mocks_of("#if C == '$'\nT f(void);\n#endif", "-- '-DT=long int' \"-DC='$'\""),
        "(long int, f)");
}

VF_TEST(from_adds_included_headers) {
    scratch_file("part.h", "int part(void);");
    const char *header = "#include \"part.h\"\n";
    VF_ASSERT_CONTAINS(run_on(header, "").output, "hal.h: it declares no function or type");
    VF_ASSERT_EQ(defined_by(header, "--from '*/part.h'"), "FUNCTION part\n");
}

VF_TEST(an_earlier_include_may_have_read_the_header_already) {
    in_scratch("mkdir -p inc/sys; cd inc; echo 'int other(void);' >sys/task.h\n"
               "printf 'typedef int tick;\\n#include <sys/task.h>\\n#include <task.h>' >os.h\n"
               "printf '#pragma once\\ntick now(void);' >task.h");
    assert_refused(in_scratch("\"$mock\" --out out task.h -- -Iinc"),
                   "inc/task.h:2: error: unknown type name 'tick'");
    const char *mocks =
        in_scratch("\"$mock\" --include os.h task.h -- -Iinc && cat mock_task.h").output;
    VF_ASSERT_CONTAINS(mocks, "#include \"os.h\"\n#include \"task.h\"\n");
    VF_ASSERT_CONTAINS(mocks, "(tick, now)");
    VF_ASSERT_LACKS(mocks, "other");
}

VF_TEST(a_system_header_may_be_a_link) {
    VF_ASSERT_CONTAINS(in_scratch("mkdir sys; echo 'int f(void);' >sys/a.h; ln -s a.h sys/alias.h\n"
                                  "\"$mock\" alias.h -- -isystem $PWD/sys && cat mock_alias.c")
                           .output,
                       "(int, f)");
}

VF_TEST(a_link_that_an_earlier_include_has_read_needs_its_path) {
    scratch_file("text", "# 1 \"sys/a.h\" 1\nint f(void);\n");
    assert_refused(in_scratch("CC='cat text #' \"$mock\" --out out --include a.h alias.h"),
                   "cannot tell which included file is alias.h");
    assert_refused(in_scratch("CC='cat text #' \"$mock\" --out out --include sys/a.h alias.h"),
                   "cannot tell which included file is alias.h");
}

VF_TEST(a_users_header_may_declare_a_name_of_the_c_library) {
    VF_ASSERT_CONTAINS(mocks_of("int rand(void); void *memcpy(void);", ""), "(void *, memcpy);");
}

VF_TEST(a_header_of_types_alone_is_no_mistake) {
    VF_ASSERT_EQ(run_on("enum e { A };", "").output, "");
}

VF_TEST(with_no_cc_the_compiler_is_cc) {
    in_scratch("mkdir bin; printf '#!/bin/sh\\necho ran >&2; exit 1\\n' >bin/cc; chmod +x bin/cc");
    VF_ASSERT_STARTS_WITH(in_scratch("CC= PATH=bin:$PATH \"$mock\" a.h").output, "ran\n");
    VF_ASSERT_STARTS_WITH(in_scratch("unset CC; PATH=bin:$PATH \"$mock\" a.h").output, "ran\n");
}

VF_TEST(several_headers_share_the_options) {
    scratch_file("second.h", "int c(void);");
    VF_ASSERT_EQ(defined_by(three, "second.h --only a1 --only c"), "FUNCTION a1\n");
    VF_ASSERT_CONTAINS(in_scratch("cat out/mock_second.c").output, "(int, c)");
}

static const struct {
    const char *name, *message;
} refusals[] = {
    {"--only 'z*'", "--only 'z*' matches no function"},
    {"--wrap z", "--wrap 'z' matches no function"},
    {"--printf a1", "--printf 'a1' matches no"},
    {"--from z.h", "--from 'z.h' matches"},
    {"--marks none", "cannot read none"},
    {"-Iinclude", "go after --"},
    {"--out ''", "need a path"},
    {"missing.h", "the preprocessor failed"},
    {"./hal.h", "would be written twice"},
    {"-- -P", "no line marker"},
};

VF_TEST_EACH(refuses, refusals) { assert_refused(run_on(three, row->name), row->message); }

VF_TEST(a_header_must_be_named) { assert_refused(in_scratch("\"$mock\" -- a.h"), "name a header"); }

VF_TEST(help_is_success) {
    const shell_result result = in_scratch("\"$mock\" --help");
    VF_ASSERT_STARTS_WITH(result.output, "usage: vfake-mock");
    VF_ASSERT_EQ(result.status, 0);
}
