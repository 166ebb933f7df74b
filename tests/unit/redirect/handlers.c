/* A signal handler's calls, when the signal comes in the middle of the spy's or a provider's work.
 * Reading a guarded page raises it. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "places.h"
#include "support/growth.h"
#include "support/watch.h"

VF_SUITE("redirect.handlers");

static char *guarded;
static int wake[2];

static void on_fault(int number) {
    (void)number;
    char news[] = "awake";
    mprotect(guarded, 1, PROT_READ); // NOLINT(bugprone-signal-handler): it is a system call.
    (void)!write(wake[1], news, 5);
    memset(news, 0, sizeof news);
    __asm__ volatile("" : : "r"(news) : "memory");
}

static void on_fault_in_detail(int number, siginfo_t *details, void *context) {
    (void)context;
    if (details->si_addr == guarded) on_fault(number);
}

static void fault_in_the_spy(void) { VF_ASSERT(!getenv(guarded)); }

/* The spy does not read what readv and writev point at, and the fake does. */
static void fault_in_a_provider(void) {
    const int fd = creat("f", 0600);
    VF_ASSERT_EQ(writev(fd, &(struct iovec){guarded, 1}, 1), 1);
    VF_ASSERT_EQ(close(fd), 0);
}

static const struct place {
    const char *name;
    void (*fault)(void);
} places[] = {{"in the spy", fault_in_the_spy}, {"in a provider", fault_in_a_provider}};

static struct sigaction runners_action;

VF_BEFORE_EACH {
    if (is_under_a_checker()) vf_skip("a checker has its own handler");
    guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VF_ASSERT_EQ(pipe(wake), 0);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_fault_in_detail, .sa_flags = SA_SIGINFO},
              &runners_action);
}

VF_AFTER_EACH {
    if (!guarded) return;
    sigaction(SIGSEGV, &runners_action, NULL);
    munmap(guarded, 1), close(wake[0]), close(wake[1]);
}

VF_TEST_EACH((its_call_is_made_and_recorded, .variants = "sigaction,signal"), places) {
    if (strcmp(vf_variant(), "signal") == 0) signal(SIGSEGV, on_fault);
    on_the_fake();
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->write, .when.fd = VF_EQ(4000), .returns = 1);
    row->fault();
    VF_ASSERT_EQ(libc->write.count, 1);
    VF_ASSERT_CALLED(libc->write, 1, .fd = VF_EQ(wake[1]), .buffer = VF_BYTES_EQ("awake", 5));
    VF_ASSERT_EQ(VF_RETURNED(libc->write, 0), 5);
    VF_ASSERT_EQ(read(wake[0], (char[8]){0}, 8), 5);
}

static const struct place *place;

static void forbid_writing(void) {
    on_the_fake();
    VF_STUB(vf_spy_on_libc()->write, .when.fd = VF_EQ(wake[1]), .times = 0);
    place->fault();
}

static void stub_writing(void) {
    VF_STUB(vf_spy_on_libc()->write, .returns = 5);
    fault_in_the_spy();
}

VF_TEST_EACH(a_forbidden_call_fails_the_test, places) {
    place = row;
    VF_ASSERT(outcome_of(forbid_writing)->failed);
}

VF_TEST(a_stub_that_could_not_answer_fails_the_test) {
    VF_ASSERT_CONTAINS(outcome_of(stub_writing)->report, "no stub could answer the call");
}
