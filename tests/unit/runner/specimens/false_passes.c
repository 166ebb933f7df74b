/* Tests that could slip through as passes. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

VF_TEST(section_behind_a_leaf) {
    bool opened = false;
    VF_IT("opens") {
        VF_ASSERT((opened = true));
    }
    if (opened)
        VF_IT("reads") {
            VF_ASSERT(false);
        }
}

VF_TEST(later_section_behind_a_leaf) {
    bool opened = false;
    VF_IT("opens") {
        VF_ASSERT((opened = true));
    }
    VF_IT("idles") {
        VF_ASSERT(true);
    }
    if (opened)
        VF_IT("reads") {
            VF_ASSERT(false);
        }
}

VF_TEST(section_behind_a_fault, .sweep = true) {
    VF_ASSERT(true);
    if (vf_fault("disk"))
        VF_IT("recovers") {
            VF_ASSERT(true);
        }
}

VF_TEST(section_behind_a_value, .runs = 50) {
    if (vf_any_bool()) {
        VF_IT("heads") {
            VF_ASSERT(true);
        }
    } else {
        VF_IT("tails") {
            VF_ASSERT(true);
        }
    }
}

VF_TEST(sections_after_an_early_return, .runs = 3) {
    if (vf_any_int(0, 1000) == 0) return;
    VF_IT("passes") {
        VF_ASSERT(true);
    }
    VF_IT("fails") {
        VF_ASSERT(false);
    }
}

VF_TEST(child_runs_on) {
    if (fork() != 0) wait(NULL);
    VF_ASSERT(true);
}

VF_TEST(fails_in_a_fork) {
    if (fork() == 0) VF_ASSERT(false);
    VF_ASSERT(wait(NULL) > 0);
}

static void asserts(void *unused) { VF_ASSERT(!unused); }

static int open_and_assert(void) {
    asserts(NULL);
    vf_defer(asserts, NULL);
    return 0;
}

typedef struct {
    int unused;
} checked, checked_at_once;

VF_FIXTURE(checked) { return (checked){open_and_assert()}; }

VF_FIXTURE(checked_at_once) {
    asserts(NULL);
    return (checked_at_once){0};
}

VF_PROVIDERS(providers, int, {"real", open_and_assert});

VF_TEST_WITH(only_its_fixture_asserts, (checked, it)) {}

VF_TEST(only_a_late_fixture_asserts) { (void)VF_GET(checked_at_once); }

VF_CONTRACT(only_its_provider_asserts, providers, it) {}

VF_TEST(misspelt_faults, .sweep = true, .faults = "net,dsik") {
    VF_ASSERT(!vf_fault("disk") || vf_fault("net"));
    vf_fault("net");
}

static const unsigned char *const words[] = {(const unsigned char *)"xabc" + 1};

VF_TEST(bytes_that_are_the_text) { VF_ASSERT_NE(words[0], vf_format("abc")); }

VF_TEST(array_that_holds_the_text) { VF_ASSERT_ARRAY_LACKS(words, 1, vf_format("abc")); }

VF_TEST(buried_in_remarks) {
    vf_remark("%040000d", 0);
    vf_fail("the needle");
}

VF_TEST(crashes_while_captured) {
    VF_ASSERT_PRINTS(stderr, "", (fputs("last words", stderr), abort()));
}

VF_TEST(long_text, .runs = 10) { VF_ASSERT_LACKS(vf_any_text(0, 500), "<"); }
