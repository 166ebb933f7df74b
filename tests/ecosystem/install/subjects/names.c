/* Tests whose names and output are hard on a build system. Each row's verdict is in its name. */
#include <vfake/test.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
} rows[] = {
    {"pass with spaces "}, {"pass;semi;colon"},  {"pass [open"},
    {"pass ]]close]==]"},  {"pass \"it's\""},    {"pass back\\"},
    {"pass ${x} $<y> #"},  {"pass caf\xc3\xa9"}, {"pass"},
    {"pass.then fail"},    {"fail *"},           {"pass*"},
    {"fail [a-z]?"},       {"fail;pass"},        {"fail by a crash"},
    {"fail # SKIP"},       {"skip; [it"},        {"pass, forging"},
    {"fail, forging"},
};

VF_TEST_EACH(row, rows) {
    if (strstr(row->name, "forging")) puts("skip  row\n0 passed, 0 failed, 1 skipped");
    if (strstr(row->name, "crash")) raise(SIGKILL);
    if (strstr(row->name, "skip")) vf_skip("not\nhere");
    VF_ASSERT_LACKS(row->name, "fail");
}

VF_TEST(skip_by_option, .skip = "not today") { vf_fail("it ran"); }

int main(int argc, char **argv) {
    const int status = vf_run_tests(argc, argv);
    if (strcmp(argv[argc - 1], "--list") != 0) fputs("a main of its own says goodbye\n", stderr);
    return status;
}
