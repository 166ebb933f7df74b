/* The files that are read and written. */
#include "support/growth.h"
#include "support/machine.h"
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.files");

static const char header[] = "/* caf\xC3\xA9 */\n#define PIN \\\n int\nint f(PIN pin); // last\n";

VF_TEST(the_output_is_what_a_person_would_write) {
    VF_ASSERT_EQ(run_on(header, "-- -I.").output, "");
    VF_ASSERT_EQ(in_scratch("cat out/*").output,
                 "/* Mocks of hal.h, written by vfake-mock. Delete this line to keep edits. */\n"
                 "#include \"mock_hal.h\"\n\n"
                 "VF_MOCK_FUNCTION_DEFINE(int, f, (int, pin));\n"
                 "/* Mocks of hal.h, written by vfake-mock. Delete this line to keep edits. */\n"
                 "#ifndef MOCK_HAL_H_INCLUDED\n#define MOCK_HAL_H_INCLUDED\n\n"
                 "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                 "#include \"hal.h\"\n"
                 "#ifdef __cplusplus\n}\n#endif\n\n"
                 "#pragma pack(push)\n#pragma pack()\n#include <vfake/mock.h>\n\n"
                 "VF_MOCK_FUNCTION_DECLARE(int, f, (int, pin));\n\n"
                 "#pragma pack(pop)\n#endif\n");
}

VF_TEST(paragraphs_stand_apart_and_lines_fill_100_columns) {
    run_on(vf_format("enum e { A }; struct s { int a; };\nint f(int a%047d, int b);\n"
                     "int g(int a%048d, int b, int c%074d, int d, int e%075d, int f);",
                     0, 0, 0, 0),
           "");
    assert_golden(in_scratch("cat out/mock_hal.h").output, "tests/unit/mockgen/golden/layout.txt");
}

VF_TEST(a_guard_is_one_word_whatever_the_file_is_called) {
    scratch_file("my-hal2", "int f(void);");
    VF_ASSERT_CONTAINS(in_scratch("\"$mock\" my-hal2 && cat mock_my-hal2.h").output,
                       "#ifndef MOCK_MY_HAL2_H_INCLUDED\n");
}

VF_TEST(the_dependency_file_names_both_outputs_and_only_real_files) {
    mocks_of("int f(void);", "--depfile deps -- -nostdinc");
    VF_ASSERT_EQ(in_scratch("cat deps").output,
                 "out/mock_hal.c out/mock_hal.h: \\\n  ./hal.h\n./hal.h:\n");
}

VF_TEST(many_headers_take_no_more_memory_or_descriptors_than_a_few, .timeout = 120) {
    if (is_under_a_checker() || TEST_UNDER_QEMU) vf_skip("memory can't be limited here");
    in_scratch("for i in $(seq 40); do echo \"int f$i(void);\" >h$i.h; done\n"
               "seq 20000 | sed 's/.*/typedef int t&;/' >types\n"
               "printf '%%s\\n' 'for last; do case $last in *.h) h=$last; esac; done' "
               "'echo \"# 1 \\\"$h\\\" 1\"; cat types $h' >cc");
    VF_ASSERT_EQ(in_scratch("ulimit -v 60000; ulimit -n 20; CC='sh cc' \"$mock\" h*.h").output, "");
}

VF_TEST(a_header_that_knows_of_cpp_is_included_as_it_is) {
    VF_ASSERT_LACKS(mocks_of("#ifdef __cplusplus\n#endif\nint f(void);", ""), "__cplusplus");
}

static const struct {
    const char *name, *filter;
} savings[] = {
    {"CRLF", "sed 's/$/\\r/'"},
    {"BOM", "sed '1s/^/\\xEF\\xBB\\xBF/'"},
    {"Latin-1", "sed 's/\\xC3\\xA9/\\xE9/'"},
    {"no last newline", "head -c -1"},
};

VF_TEST_EACH(any_saved_form_in_any_folder_gives_the_same, savings) {
    mocks_of(header, "-- -I.");
    const shell_result result =
        in_scratch("d=\"Jo's \\$odd dir\"; mkdir \"$d\"; %s <hal.h >\"$d/hal.h\"\n"
                   "! cmp -s hal.h \"$d/hal.h\" &&\n"
                   "\"$mock\" --out \"$d/new/out\" \"$d/hal.h\" -- -I \"$d\" && diff -r out "
                   "\"$d/new/out\"",
                   row->filter);
    VF_ASSERT_EQ(result.output, "");
    VF_ASSERT_EQ(result.status, 0);
}

static const struct {
    const char *name, *spelling;
} places[] = {
    {"--out o sdk/inc/hal.h -- -Isdk", "inc/hal.h"},
    {"--out o $PWD/sdk/inc/hal.h -- -Isdk -isystem sdk/inc/", "hal.h"},
    {"--out o inc/hal.h -- -Isdk", "inc/hal.h"},
    {"--out o sdk/inc/hal.h", "../sdk/inc/hal.h"},
    {"--out ./o//a/ sdk/inc/hal.h", "../../sdk/inc/hal.h"},
    {"--out sdk/new/../o sdk/inc/hal.h", "../inc/hal.h"},
    {"--out sdk/inc sdk/inc/hal.h", "hal.h"},
    {"--out sdk/inc/.. sdk/inc/hal.h -- -Inone -iquote o", "inc/hal.h"},
    {"--out o sdk/inc/hal.h -- -Isdk -Inone", "inc/hal.h"},
    {"--out o sdk/inc/hal.h -- -idirafter sdk/inc -Isdk -DX", "hal.h"},
};

VF_TEST_EACH(the_include_works_with_the_same_flags, places) {
    VF_ASSERT_CONTAINS(in_scratch("mkdir -p sdk/inc; echo 'int f(void);' >sdk/inc/hal.h\n"
                                  "\"$mock\" %s && cat $(find . -name mock_hal.h)",
                                  row->name)
                           .output,
                       vf_format("#include \"%s\"\n", row->spelling));
}

VF_TEST(an_absolute_path_stays_as_it_is) {
    scratch_file("hal", "int f(void);");
    VF_ASSERT_EQ(
        in_scratch("\"$mock\" \"$PWD/hal\" && grep -c \"include \\\"$PWD/hal\\\"\" mock_hal.h")
            .output,
        "1\n");
}

VF_TEST(a_name_with_a_quote_cannot_be_included) {
    scratch_file("a\"b.h", "");
    scratch_file("text", "# 1 \"a\\\"b.h\" 1\nint f(void);\n");
    assert_refused(in_scratch("CC='cat text #' \"$mock\" --out out 'a\"b.h'"),
                   "an #include can't name ../a\"b.h");
}

VF_TEST(only_a_file_is_replaced_and_it_may_be_empty) {
    in_scratch("mkdir -p out/mock_hal.c; : >out/mock_hal.h");
    VF_ASSERT_CONTAINS(run_on(header, "").output, "out/mock_hal.c is there, and is not a file");
    in_scratch("rmdir out/mock_hal.c; echo stale >out/deps");
    VF_ASSERT_CONTAINS(mocks_of(header, "--depfile out/deps"), "(int, f, (int, pin))");
    VF_ASSERT_LACKS(in_scratch("cat out/deps").output, "stale");
}

static const char *rewritten_after(const char *text) {
    in_scratch("touch -d 2001-01-01 out/*");
    run_on(text, "");
    return in_scratch("find out -type f -newermt 2002-01-01 | sort | xargs").output;
}

VF_TEST(a_file_is_rewritten_only_if_it_changes) {
    mocks_of("int f(void);", "");
    VF_ASSERT_EQ(rewritten_after("\n/* moved */ int f(void);"), "\n");
    VF_ASSERT_EQ(rewritten_after("enum e { A }; int f(void);"), "out/mock_hal.h\n");
    VF_ASSERT_EQ(rewritten_after("enum e { A }; int g(void);"), "out/mock_hal.c out/mock_hal.h\n");
    VF_ASSERT_EQ(rewritten_after("int h(void"), "\n");
}

VF_TEST(a_file_that_a_person_wrote_is_not_replaced) {
    mocks_of("int f(void);", "");
    const char *before = in_scratch("sed -i 1d out/mock_hal.c; cat out/*").output;
    const shell_result result = run_on("int g(void);", "");
    VF_ASSERT_CONTAINS(result.output, "out/mock_hal.c seems to be written by hand");
    VF_ASSERT_EQ(result.status, 2);
    VF_ASSERT_EQ(in_scratch("cat out/*").output, before);
}

VF_TEST(if_one_file_cannot_be_written_none_is) {
    const shell_result result = run_on(header, "--depfile hal.h/hal.d");
    VF_ASSERT_CONTAINS(result.output, "cannot write hal.h/hal.d");
    VF_ASSERT_EQ(result.status, 2);
    VF_ASSERT_EQ(in_scratch("ls -A out").output, "");
}

VF_TEST(make_follows_the_dependency_file) {
    scratch_file("a $1 #2.h", "typedef int T;");
    scratch_file("marks", "");
    scratch_file("Makefile", "out/mock_hal.c:\n\t@echo stale\ninclude out/hal.d\n");
    mocks_of("#include \"a $1 #2.h\"\nT f(void);", "--depfile out/hal.d --marks marks");
    VF_ASSERT_EQ(in_scratch("make -s").output, "");
    VF_ASSERT_EQ(in_scratch("make -s -W 'a $1 #2.h'").output, "stale\n");
    VF_ASSERT_EQ(in_scratch("make -s -W marks").output, "stale\n");
    VF_ASSERT_EQ(in_scratch("rm a*.h; make -s").output, "stale\n");
}

VF_TEST(a_header_may_leave_packing_on, .timeout = 120) {
    run_on("#pragma pack(1)\nstruct frame { char kind; int id; };\nint put(int port, const struct "
           "frame *frame);\n",
           "");
    const char *source =
        scratch_file("packed.c", "#include <vfake/test.h>\n#include \"out/mock_hal.h\"\n"
                                 "VF_TEST(t) {\n    struct later { char kind; int id; };\n    "
                                 "VF_ASSERT_EQ(sizeof(struct later), 5);\n"
                                 "    VF_EXPECT(put_mock, .when.port = VF_EQ(1), .returns = 0);\n"
                                 "    put(1, &(struct frame){2, 7});\n}\n");
    const shell_result result =
        shell(USER_CC " -w %s %s/out/mock_hal.c " USER_LIBS " -o %s.run && %s.run", source,
              scratch_folder(), source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
