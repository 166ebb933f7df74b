/* Choosing mutants by coverage and by sample. */
#include "unit/mutate/project.h"

VF_SUITE("mutate.choosing");

#define WITH_COVERAGE "--coverage lines.gcov "

/* Writes lines.gcov as gcov would, from one count for each line of the file. */
static void cover(const char *file, const char *shown_as, const char *counts) {
    prepare(vf_format("awk -v counts='%s' 'BEGIN { split(counts, count, \" \");"
                      "print \"        -:    0:Source:%s\" } "
                      "{ printf \"%%9s:%%5d:%%s\\n\", count[NR], NR, $0 }' %s >>lines.gcov",
                      counts, shown_as, file));
}

static const char five_sums[] = "a + b;\nc + d;\n\ne + f;\ng + h;\ni + j;\n";

VF_TEST(lines_that_never_run_are_reported_apart_and_not_built) {
    project_file("a.c", five_sums);
    cover("a.c", "a.c", "##### ##### - ===== 3* #####");
    const shell_result result =
        mutate(QUICK_BUILD("a.c") WITH_COVERAGE "--test '! grep -h -e - built >>$scratch/log' a.c");
    VF_ASSERT_EQ(result.output,
                 "a.c:1: never run: 3 mutants, up to line 4\n"
                 "a.c:6: never run: 1 mutant\n"
                 "1 killed, 0 timed out, 0 not built, 0 survived, 4 never run: 20% caught\n");
    VF_ASSERT_EQ(result.status, 1);
    VF_ASSERT_EQ(in_project("cat ../log").output, "g - h;\n");
}

VF_TEST(counts_may_be_coloured_or_rounded) {
    project_file("a.c", "a + b;\nc + d;\ne + f;\ng + h; // \033[m\n");
    cover("a.c", "a.c", "\033[41;37m\033[K0\033[m\033[K \033[45m\033[K3\033[m\033[K 1.5k 0.9k*");
    prepare("sed -i 's/:    3:/:\033[41m\033[K    3\033[m\033[K:/' lines.gcov");
    const char *output = mutate(WITH_COVERAGE "--list a.c").output;
    VF_ASSERT_CONTAINS(output, "a.c:1: never run: 1 mutant\n");
    VF_ASSERT_CONTAINS(output, "\n3 mutants\n");
}

VF_TEST(nothing_is_run_if_no_line_is) {
    project_file("a.c", "a + b;\n");
    cover("a.c", "a.c", "#####");
    const shell_result result = mutate(WITH_COVERAGE "--build false --test false a.c");
    VF_ASSERT_CONTAINS(result.output, "0 survived, 1 never run: 0% caught\n");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(a_line_runs_if_any_object_file_runs_it) {
    project_file("a.h", "a + b;\nc + d;\ne + f;\n");
    cover("a.h", "a.h", "1 ##### #####");
    cover("a.h", "./a.h", "##### 1 #####");
    VF_ASSERT_CONTAINS(mutate(WITH_COVERAGE "--list a.h").output,
                       "a.h:3: never run: 1 mutant\n2 mutants\n");
}

VF_TEST(an_operator_that_would_make_its_own_line_run_is_tried) {
    project_file("a.c", "x = a\n && b + c;\n");
    cover("a.c", "a.c", "1 #####");
    const char *output = mutate(WITH_COVERAGE "--list a.c").output;
    VF_ASSERT_CONTAINS(output, "a.c:2: && became ||");
    VF_ASSERT_CONTAINS(output, "a.c:2: never run: 1 mutant\n");
}

static const struct {
    const char *name;
    bool is_ours;
} spellings[] = {{"../src/a.c", true},   {"/elsewhere/src/a.c", true},
                 {"a.c", true},          {"lib/a.c", false},
                 {"old/src/a.c", false}, {"/elsewhere/xsrc/a.c", false}};

VF_TEST_EACH(the_compiler_may_have_called_the_file, spellings) {
    prepare("mkdir -p src old/src; echo 'a + b;' | tee old/src/a.c >src/a.c");
    cover("src/a.c", row->name, "#####");
    VF_ASSERT_CONTAINS(mutate(WITH_COVERAGE "--list src/a.c").output,
                       row->is_ours ? "src/a.c:1: never run" : "shows none of the files");
}

VF_TEST(another_file_of_the_same_name_is_not_taken_for_it) {
    prepare("mkdir src lib; printf 'a + b;\\nc + d;\\n' >src/a.c; echo 'a + b;' >lib/a.c");
    cover("lib/a.c", "a.c", "1");
    cover("src/a.c", "a.c", "##### 1");
    VF_ASSERT_CONTAINS(mutate(WITH_COVERAGE "--list src/a.c").output, "src/a.c:1: never run");
}

VF_TEST(a_file_without_coverage_is_tried_in_full) {
    prepare("echo 'a + b;' | tee a.c >b.c");
    cover("a.c", "a.c", "#####");
    const char *output = mutate(WITH_COVERAGE "--list a.c b.c").output;
    VF_ASSERT_CONTAINS(output, "--coverage does not show b.c");
    VF_ASSERT_CONTAINS(output, "b.c:1: + became -");
}

VF_TEST(either_file_may_be_saved_any_way) {
    project_file("a.c", "\xEF\xBB\xBF"
                        "a + b;\r\nc + d;");
    cover("a.c", "a.c", "1 #####");
    prepare("sed -i '1s/^/\\xEF\\xBB\\xBF/; s/$/\\r/' lines.gcov");
    VF_ASSERT_CONTAINS(mutate(WITH_COVERAGE "--list a.c").output, "a.c:2: never run");
}

static const struct {
    const char *name;
} edits[] = {{"sed -i s/c/k/ a.c"},
             {"echo 'k + l;' >>a.c"},
             {"sed -i '$d' a.c"},
             {"sed -i '1a -:0:Source is newer than graph' lines.gcov"}};

VF_TEST_EACH(coverage_is_out_of_date_after, edits) {
    project_file("a.c", five_sums);
    cover("a.c", "a.c", "1 1 - 1 1 1");
    prepare(row->name);
    assert_refused(WITH_COVERAGE "--list a.c", "lines.gcov does not show a.c as it is now");
}

static const char *sampled(const char *options) {
    return in_project(
               vf_format("\"$mutate\" --list %s a.c b.c | grep became | cut -d' ' -f1", options))
        .output;
}

VF_TEST(a_sample_has_the_given_size_and_depends_on_its_seed) {
    prepare("yes 'a + b;' | head -n 50 | tee a.c >b.c");
    VF_ASSERT_CONTAINS(mutate("--list --sample 7 --seed 3 a.c b.c").output,
                       "a sample of 7 of the 100 mutants, with --seed 3\n7 mutants\n");
    VF_ASSERT_EQ(sampled("--sample 7"), sampled("--sample 7 --seed 0"));
    VF_ASSERT_NE(sampled("--sample 7"), sampled("--sample 7 --seed 1"));
    VF_ASSERT_EQ(sampled("--sample 500"), sampled(""));
}

VF_TEST(every_mutant_can_be_in_a_sample) {
    project_file("a.c", five_sums);
    VF_ASSERT_EQ(in_project("for seed in $(seq 30); do \"$mutate\" --list --sample 1 --seed $seed "
                            "a.c; done | grep became | sort -u | wc -l")
                     .output,
                 "5\n");
}

VF_TEST(only_the_sample_is_tried) {
    project_file("a.c", five_sums);
    const shell_result result =
        mutate(QUICK_BUILD("a.c") "--test '! grep -e - built' --sample 2 a.c");
    VF_ASSERT_EQ(result.output, "a sample of 2 of the 5 mutants, with --seed 0\n"
                                "2 killed, 0 timed out, 0 not built, 0 survived: 100% caught\n");
}
