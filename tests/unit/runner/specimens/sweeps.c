/* Sweeps, most of which must fail. golden/sweeps.txt pins the report. */
#include <vfake/test.h>

#include <stdlib.h>
#include <sys/mman.h>

static int runs_in_this_process;

static bool save(void) { return !vf_fault("disk.open") && !vf_fault("disk.write"); }

static bool save_twice_at_most(void) { return save() || save(); }

VF_TEST(passes, .sweep = true) {
    VF_ASSERT_EQ(runs_in_this_process++, 0);
    const bool saved = save();
    VF_ASSERT_EQ(saved, !vf_faulted());
}

VF_TEST(fails_at_one_point, .sweep = true) {
    const bool opened = !vf_fault("disk.open");
    VF_ASSERT(!opened || !vf_fault("disk.write"));
}

VF_TEST(fails_only_if_faults_persist, .sweep = true) { VF_ASSERT(save_twice_at_most()); }

VF_TEST(fails_cleanly, .sweep = true) { VF_ASSERT(!save()); }

VF_TEST(crashes, .sweep = true) {
    VF_ASSERT(true);
    if (!save()) abort();
}

VF_TEST(reaches_nothing, .sweep = true) { VF_ASSERT(true); }

VF_TEST(narrowed, .sweep = true, .faults = "net, *.write") {
    VF_ASSERT(!vf_fault("disk.open") && !vf_fault("network"));
    vf_fault("disk.write");
    vf_fault("net.send");
}

VF_TEST(narrowed_to_nothing, .sweep = true, .faults = "dsik") { VF_ASSERT(save()); }

VF_TEST(paused, .sweep = true) {
    vf_faults_pause();
    vf_faults_pause();
    vf_faults_resume();
    VF_ASSERT(save());
    vf_faults_resume();
    vf_fault("between");
    vf_faults_pause();
    VF_ASSERT(save());
}

static void fail_if_faulted(void *unused) {
    (void)unused;
    if (vf_faulted()) vf_record_failure(NULL, "leaked on the error path");
}

VF_TEST(checks_each_run_at_teardown, .sweep = true) {
    vf_at_teardown(fail_if_faulted, NULL);
    VF_ASSERT(!vf_fault("memory") || true);
}

VF_TEST(in_sections, .sweep = true) {
    VF_IT("one point") {
        VF_ASSERT(!vf_fault("a") || vf_faulted());
    }
    VF_IT("two points") {
        VF_ASSERT(save() || vf_faulted());
    }
}

static bool *seen; /* state that outlives a run, as a file would */

__attribute__((constructor)) static void share(void) {
    seen = mmap(NULL, 2, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

VF_TEST(changes_its_points, .sweep = true) {
    VF_ASSERT(!vf_fault(seen[0] ? "cache.read" : "disk.read"));
    seen[0] = true;
}

VF_TEST(loses_its_points, .sweep = true) {
    VF_ASSERT(seen[1] || save());
    seen[1] = true;
}

VF_TEST(hangs, .sweep = true, .timeout = 0.5) {
    VF_ASSERT(true);
    while (vf_fault("retry")) continue;
}
