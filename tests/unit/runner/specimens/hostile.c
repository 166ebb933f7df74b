/* Tests that misbehave. Each must be judged alone, and lose no other result. */
#include <vfake/test.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

#include "support/machine.h"

VF_SUITE("hostile");

VF_TEST(first) { VF_ASSERT(puts("quiet on a pass") >= 0); }

VF_TEST(asserts_nothing) {}

VF_TEST(aborts) {
    VF_ASSERT(printf("unfinished line") > 0);
    abort();
}

static volatile int depth_limit = -1;

static int recurse(int depth, volatile char *outer) {
    volatile char frame[256] = {0};
    *outer = 1;
    return depth == depth_limit ? 0 : recurse(depth + 1, frame) + frame[0];
}

VF_TEST(overflows) { VF_ASSERT_EQ(recurse(0, &(char){0}), 0); }

VF_TEST(exits) {
    VF_ASSERT(true);
    exit(0);
}

VF_TEST(exits_at_once) {
    VF_ASSERT(true);
    _exit(0);
}

static void exit_with_three(void) { _exit(3); }

VF_TEST(exits_badly_afterwards) { VF_ASSERT_EQ(atexit(exit_with_three), 0); }

VF_TEST(completes_only_in_a_fork) {
    VF_ASSERT(true);
    if (fork() == 0) return;
    wait(NULL);
    _exit(0);
}

static void sleep_with_signals_blocked(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    for (int left = 60; left > 0; left--) sleep(1);
}

/* The tests that watch this look for the printed processes afterwards. */
static void start_helpers(void) {
    for (int escapes = 0; escapes < 2; escapes++) {
        const pid_t pid = fork();
        if (pid == 0) {
            if (escapes && TEST_ADOPTS_ORPHANS) setsid();
            sleep_with_signals_blocked();
            _exit(0);
        }
        FILE *pids = fopen(getenv("PIDS") ? getenv("PIDS") : "/dev/null", "a");
        VF_ASSERT(pids);
        fprintf(pids, "%d %d\n", (int)getpid(), (int)pid);
        fclose(pids);
    }
}

VF_TEST(hangs, .timeout = 0.3) {
    start_helpers();
    sleep_with_signals_blocked();
}

VF_TEST(leaves_processes) { start_helpers(); }

VF_TEST(signals_its_group) {
    VF_ASSERT(true);
    kill(0, SIGTERM);
    pause();
}

VF_TEST(closes_everything) {
    for (int descriptor = 0; descriptor < 256; descriptor++) close(descriptor);
    VF_ASSERT_EQ(1, 2);
}

VF_TEST(prints_megabytes) {
    for (int line = 0; line < 3000; line++) printf("%01023d\n", line);
    VF_ASSERT(true);
}

VF_TEST(reads_stdin) { VF_ASSERT_EQ(getchar(), EOF); }

VF_TEST(last) { VF_ASSERT(true); }

static bool asked_for(const char *name) {
    const char *asked = getenv("ALSO");
    return asked && strcmp(asked, name) == 0;
}

VF_TEST(on_request) {
    VF_ASSERT(true);
    if (asked_for("flood")) {
        for (int line = 0; line < 40000; line++) printf("%01023d\n", line);
        vf_fail("flooded");
    }
    if (asked_for("reopen")) {
        puts("before");
        FILE *again = fopen("/dev/stderr", "w");
        VF_ASSERT(again);
        fputs("after\n", again);
        fclose(again);
    }
    if (asked_for("kill the worker")) kill(getppid(), SIGKILL);
    if (asked_for("block")) sleep_with_signals_blocked();
    if (asked_for("_Exit")) _Exit(0);
    if (asked_for("execlp")) execlp("true", "true", (char *)NULL);
    if (asked_for("execv")) execv("/bin/sh", (char *[]){"sh", "-c", ":", NULL});
    if (asked_for("wide")) wprintf(L"wide\n");
    if (asked_for("wait")) {
        puts("waiting");
        fflush(stdout);
        start_helpers();
        for (int left = 6000; left > 0 && !vf_cancelled(); left--) usleep(10000);
        fclose(fopen(vf_format("%s.cancelled", getenv("PIDS")), "w"));
        sleep(60);
    }
}

static void terminate_the_runner_if(bool now) {
    VF_ASSERT(true);
    const char *runner = getenv("RUNNER");
    if (!now || !runner || !asked_for("terminate")) return;
    puts("waiting");
    kill((pid_t)strtol(runner, NULL, 10), SIGTERM);
    sleep(60);
}

VF_TEST(sweep, .sweep = true) { terminate_the_runner_if(vf_fault("disk")); }

VF_TEST(property, .runs = 2) { terminate_the_runner_if(true); }
