/* The runner with the tools around it: sanitizers, gdb, gcov, prove and xmllint. The libraries are
 * built without the sanitizers, as an installed copy is. */
#include <vfake/test.h>

#include "support/count.h"
#include "support/shell.h"

VF_SUITE("ecosystem.runner");

#define GDB "gdb -q -nx -batch -ex run"

static const char *build(const char *compiler, const char *subject) {
    const char *path = vf_format("%s/%s", scratch_folder(), subject);
    const shell_result result = shell(
        "%s -std=gnu11 -g -Iinclude tests/ecosystem/runner_tools/subjects/%s.c " USER_LIBS " -o %s",
        compiler, subject, path);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return path;
}

static const struct {
    const char *name, *sanitizer, *cause;
} reports[] = {
    {"overrun", "address", "AddressSanitizer: heap-buffer-overflow"},
    {"leak", "address", "Sanitizer: 4 byte(s) leaked"},
    {"overflow", "undefined", "UndefinedBehaviorSanitizer: "},
    {"overflow_before_an_expected_death", "undefined", "the statement drew a report: Undefined"},
    {"race", "thread", "ThreadSanitizer: data race"},
};

VF_TEST_EACH((a_sanitizer_report_fails_its_test, .variants = "gcc,clang"), reports) {
    const char *program =
        build(vf_format("%s -fsanitize=%s", vf_variant(), row->sanitizer), "sanitized");
    for (int no_fork = 0; no_fork < 2; no_fork++) {
        const shell_result result = shell("%s %s sanitized.clean sanitized.%s", program,
                                          no_fork ? "--no-fork" : "", row->name);
        VF_ASSERT_CONTAINS(result.output, row->cause);
        VF_ASSERT_CONTAINS(result.output, "1 passed, 1 failed, 0 skipped");
        VF_ASSERT_NE(result.status, 0);
    }
}

VF_TEST(a_checker_guards_each_copy_in_a_history, .variants = "asan,valgrind", .timeout = 120) {
    const bool is_asan = *vf_variant() == 'a';
    const char *program = vf_format("%s%s", is_asan ? "" : "valgrind -q ",
                                    build(is_asan ? "gcc -fsanitize=address" : "gcc", "pointers"));
    VF_ASSERT_CONTAINS(shell("%s 'pointers.copy_*'", program).output, "2 passed, 0 failed");
    VF_ASSERT_CONTAINS(shell("%s 'pointers.stray_*'", program).output, "0 passed, 4 failed");
}

VF_TEST(a_crash_at_a_mocks_pointer_names_the_parameter, .variants = "gcc,gcc -fsanitize=address") {
    const char *program = build(vf_variant(), "pointers");
    const char *output = shell("%s 'pointers.bad_*'", program).output;
    VF_ASSERT_CONTAINS(output, "the mock of send_bytes could not copy what data points at");
    VF_ASSERT_CONTAINS(output, "the mock of say could not copy what text points at");
    VF_ASSERT_CONTAINS(output, "take its mark away");
    VF_ASSERT_CONTAINS(output, "the mock of load could not match what name points at");
    VF_ASSERT_CONTAINS(output, "the mock of load could not write to what name points at");
    VF_ASSERT_CONTAINS(shell("%s --no-fork pointers.bad_text", program).output, "could not copy");
}

VF_TEST(another_runner_names_that_parameter_too) {
    const shell_result result = shell("%s", build("gcc -DOTHER_RUNNER", "pointers"));
    VF_ASSERT_CONTAINS(result.output, "the mock of send_bytes could not copy what data points at");
    VF_ASSERT_CONTAINS(result.output, "the test failed as shown above");
}

VF_TEST(such_a_crash_ends_only_its_test) {
    const char *output =
        shell("%s --no-fork 'pointers.bad_*' pointers.copy_within", build("gcc", "pointers"))
            .output;
    VF_ASSERT_CONTAINS(output, "1 passed, 4 failed");
    VF_ASSERT_LACKS(output, "SIGSEGV");
}

VF_TEST(a_report_in_a_property_is_shrunk, .timeout = 120) {
    const char *program = build("gcc -fsanitize=address,undefined", "sanitized");
    const char *leak = shell("%s sanitized.leaky_property", program).output;
    VF_ASSERT_CONTAINS(leak, "4 byte(s) leaked");
    VF_ASSERT_CONTAINS(leak, "property: run 2 failed; this is its case");
    VF_ASSERT_CONTAINS(leak, " --replay case=5 ");
    const char *overflow = shell("%s sanitized.overflowing_property", program).output;
    VF_ASSERT_CONTAINS(overflow, "property: run 2 failed; this is its case");
    VF_ASSERT_CONTAINS(overflow, " --replay case=5 ");
    const char *unforked = shell("%s --no-fork sanitized.leaky_property", program).output;
    VF_ASSERT_CONTAINS(unforked, "0 passed, 1 failed");
    VF_ASSERT_LACKS(unforked, "property: ");
}

static const struct {
    const char *name, *flags;
} links[] = {
    {"hidden", "-Wl,--exclude-libs,ALL"},
    {"own hooks", "-DOWN_HOOKS"},
    {"shared", "-Wl,--no-as-needed " BUILD_DIR "/shared-test/libvfake-both.so"},
};

VF_TEST_EACH((ubsan_is_heard_however_it_is_linked, .variants = "gcc,clang"), links) {
    const char *program =
        build(vf_format("%s -fsanitize=undefined %s", vf_variant(), row->flags), "sanitized");
    static const char *const tests[] = {"overflow", "overflow --no-fork", "overflow_while_captured",
                                        "overflow_before_an_expected_death"};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        const char *output = shell("%s sanitized.clean sanitized.%s", program, tests[i]).output;
        VF_ASSERT_CONTAINS(output, "UndefinedBehaviorSanitizer: ", "in %s", tests[i]);
        VF_ASSERT_CONTAINS(output, "1 passed, 1 failed, 0 skipped", "in %s", tests[i]);
    }
}

VF_TEST(tsan_sees_the_librarys_lock, .variants = "gcc,clang") {
    const shell_result result = shell(
        "%s sanitized.locked", build(vf_format("%s -fsanitize=thread", vf_variant()), "sanitized"));
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(tsan_lets_a_statement_exit_with_threads_unjoined, .variants = "gcc,clang") {
    const char *program = build(vf_format("%s -fsanitize=thread", vf_variant()), "sanitized");
    const shell_result result = shell("%s sanitized.exits_with_a_thread_unjoined", program);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    VF_ASSERT_CONTAINS(shell("%s sanitized.exits_wrongly_with_a_thread_unjoined", program).output,
                       "actual:   exit status 4");
}

VF_TEST(a_log_path_hides_no_report, .variants = "gcc,clang") {
    const char *program = build(vf_format("%s -fsanitize=undefined", vf_variant()), "sanitized");
    VF_ASSERT_CONTAINS(
        shell("UBSAN_OPTIONS=log_path=%s/log %s sanitized.overflow", scratch_folder(), program)
            .output,
        "0 passed, 1 failed");
}

VF_TEST(without_fork_a_repeated_error_does_not_pass) {
    const shell_result result = shell("%s sanitized.overflow --repeat 2 --no-fork",
                                      build("gcc -fsanitize=undefined", "sanitized"));
    VF_ASSERT_CONTAINS(result.output, "a checker's report ends the run");
    VF_ASSERT_CONTAINS(result.output, "0 passed, 1 failed");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(a_memcheck_error_fails_its_test, .timeout = 120) {
    const char *output =
        shell("valgrind -q %s sanitized.clean sanitized.overrun", build("gcc", "sanitized")).output;
    VF_ASSERT_CONTAINS(output, "memcheck reported an error");
    VF_ASSERT_CONTAINS(output, "1 passed, 1 failed, 0 skipped");
}

VF_TEST(a_debugger_stops_on_the_failed_assertion, .variants = "gcc,gcc -O2,clang") {
    const char *output = shell(GDB " -ex up -ex continue --args %s debugged.fails debugged.passes",
                               build(vf_variant(), "debugged"))
                             .output;
    VF_ASSERT_CONTAINS(output, "subjects/debugged.c:9\n9\t    VF_ASSERT_EQ(1 + 1, 3);\n");
    VF_ASSERT_LACKS(output, "went on");
    VF_ASSERT_LACKS(output, "timed out");
    VF_ASSERT_CONTAINS(output, "1 passed, 1 failed, 0 skipped");
}

VF_TEST(a_debugger_stops_once_in_a_property_or_a_sweep, .timeout = 120) {
    const char *program = build("gcc", "debugged");
    static const char *const arguments[] = {"debugged.property", "--replay run=1 debugged.property",
                                            "debugged.sweep"};
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        const char *output = shell(GDB " -ex continue --args %s %s", program, arguments[i]).output;
        VF_ASSERT_EQ(count_of(output, "SIGTRAP"), 1, "%s", output);
        VF_ASSERT_CONTAINS(output, "0 passed, 1 failed, 0 skipped");
    }
}

VF_TEST(a_debugger_can_be_told_to_fork) {
    const char *output =
        shell(GDB " --args %s --fork debugged.fails debugged.passes", build("gcc", "debugged"))
            .output;
    VF_ASSERT_LACKS(output, "SIGTRAP");
    VF_ASSERT_LACKS(output, "covered");
    VF_ASSERT_EQ(count_of(output, "VF_ASSERT_EQ(1 + 1, 3) failed"), 1, "%s", output);
    VF_ASSERT_CONTAINS(output, "1 passed, 1 failed, 0 skipped");
}

VF_TEST(coverage_is_complete) {
    const char *program = build("gcc --coverage", "debugged");
    shell("%s debugged.passes --repeat 20", program);
    VF_ASSERT_CONTAINS(shell("gcov -t %s/*.gcda", scratch_folder()).output, " 20:   14:");
}

VF_TEST(llvm_profiles_merge, .timeout = 120) {
    const char *program =
        build("clang -fprofile-instr-generate -fcoverage-mapping -DMANY_COUNTERS", "debugged");
    const shell_result result =
        shell("cd %s && ./debugged debugged.passes --repeat 200 --jobs 8 >/dev/null && "
              "llvm-profdata merge "
              "default.profraw -o merged && llvm-cov show %s -instr-profile merged",
              scratch_folder(), program);
    VF_ASSERT_CONTAINS(result.output, " 200|    puts(\"covered\");");
}

VF_TEST(prove_reads_the_tap, .variants = "--jobs=2,--no-fork") {
    const char *failing =
        shell("prove --exec '' " SPECIMEN("unit/runner", "shapes") " :: --tap %s 2>/dev/null",
              vf_variant())
            .output;
    VF_ASSERT_CONTAINS(failing, "Tests: 27 Failed: 13)");
    VF_ASSERT_LACKS(failing, "Parse errors");
    VF_ASSERT_CONTAINS(
        shell("prove --exec '' " SPECIMEN("unit/runner", "plain") " :: --tap %s", vf_variant())
            .output,
        "Result: PASS");
}

VF_TEST(junit_is_well_formed) {
    const char *path = scratch_file("report.xml", "");
    shell(SPECIMEN("unit/runner", "shapes") " --junit %s", path);
    VF_ASSERT_EQ(shell("xmllint --xpath 'count(//testcase/failure)' %s", path).output, "13\n");
}
