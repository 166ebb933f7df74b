/* The kernel's timers on the redirected clock, and the other ways to read and set the time. */
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/signalfd.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>

#include <vfake/fakes/clock.h>
#include <vfake/mock.h>

#include "places.h"
#include "support/growth.h"
#include "support/machine.h"

VF_SUITE("redirect.timers");

enum { YEAR_2000 = 946684800 };

static vf_fake_clock *fake;
static vf_clock provider;
static atomic_int signal_count;

static void count_signal(int number) { (void)number, signal_count++; }

static void handle_alarms(void (*handler)(int), int flags) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

VF_BEFORE_EACH {
    fake = vf_fake_clock_new(NULL);
    provider = vf_fake_clock_resource(fake);
    signal_count = 0;
    handle_alarms(count_signal, 0);
    vf_redirect(.clock = provider);
    VF_ASSERT_EQ(time(NULL), YEAR_2000); /* Nothing below may set the machine's clock. */
}

VF_AFTER_EACH { handle_alarms(SIG_DFL, 0); }

static int64_t seconds_passed(void) { return vf_clock_monotonic(provider) / VF_SECOND; }

static struct itimerspec timing(time_t first, time_t interval) {
    return (struct itimerspec){.it_value.tv_sec = first, .it_interval.tv_sec = interval};
}

VF_TEST(an_alarm_ends_a_sleep) {
    VF_ASSERT_EQ(alarm(100), 0);
    VF_ASSERT_EQ(alarm(10), 100);
    VF_ASSERT_EQ(sleep(60), 50);
    VF_ASSERT_EQ((int)signal_count, 1);
    VF_ASSERT_EQ(alarm(5) | sleep(4), 0);
    VF_ASSERT_EQ(alarm(0), 1);
    VF_ASSERT_EQ(sleep(60), 0);
}

VF_TEST(an_alarm_comes_before_the_end_of_a_sleep_of_its_length) {
    alarm(3), sleep(3);
    VF_ASSERT_EQ((int)signal_count, 1);
}

VF_TEST(an_alarm_ends_a_wait_with_no_timeout) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    alarm(10);
    ASSERT_FAILS(pause(), EINTR);
    alarm(10);
    ASSERT_FAILS(read(ends[0], &(char){0}, 1), EINTR);
    VF_ASSERT_EQ(seconds_passed(), 20);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

static sem_t semaphore;

static void post_at_third_signal(int number) {
    (void)number;
    if (++signal_count == 3) sem_post(&semaphore);
}

VF_TEST(a_wait_goes_on_after_a_handler_that_restarts) {
    struct itimerval left;
    sem_init(&semaphore, 0, 0);
    handle_alarms(post_at_third_signal, SA_RESTART);
    VF_ASSERT_EQ(setitimer(ITIMER_REAL, &(struct itimerval){{5, 0}, {1, 0}}, NULL), 0);
    VF_ASSERT_EQ(sem_wait(&semaphore), 0);
    VF_ASSERT_EQ(seconds_passed(), 11);
    VF_ASSERT(getitimer(ITIMER_REAL, &left) == 0 && left.it_value.tv_sec == 5);
}

static sigjmp_buf timeout;

static void give_up(int number) { siglongjmp(timeout, number); }

VF_TEST(a_handler_may_jump_out_of_a_sleep) {
    if (is_under_a_checker()) vf_skip("a checker may put the handler off");
    handle_alarms(give_up, 0);
    for (volatile int round = 0; round < 3; round++)
        if (sigsetjmp(timeout, 1) == 0) alarm(2), sleep(60), vf_fail("the sleep ended");
    VF_ASSERT_EQ(time(NULL), YEAR_2000 + 6);
}

VF_TEST(advancing_the_fake_makes_timers_expire) {
    const int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    const struct itimerspec setting = timing(10, 10);
    uint64_t count = 0;
    VF_ASSERT_EQ(timerfd_settime(fd, 0, &setting, NULL) | (int)alarm(10), 0);
    vf_fake_clock_advance(fake, 10 * VF_SECOND - 1);
    ASSERT_FAILS(read(fd, &count, sizeof count), EAGAIN);
    VF_ASSERT_EQ((int)signal_count, 0);
    vf_fake_clock_advance(fake, 25 * VF_SECOND);
    VF_ASSERT_EQ(read(fd, &count, sizeof count), 8);
    VF_ASSERT_EQ(count, 3);
    VF_ASSERT_EQ((int)signal_count, 1);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(a_timerfd_counts_what_was_not_read) {
    const int first = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec setting = {.it_value.tv_nsec = 1000000, .it_interval.tv_nsec = 1000000};
    uint64_t count = 0;
    VF_ASSERT_EQ(timerfd_settime(first, 0, &setting, NULL), 0);
    const int fd = dup(first);
    VF_ASSERT_EQ(close(first) | (int)sleep(3600), 0);
    VF_ASSERT(read(fd, &count, sizeof count) == 8 && count == 3600000);
    VF_ASSERT(read(fd, &count, sizeof count) == 8 && count == 1);
    VF_ASSERT_EQ(timerfd_gettime(fd, &setting), 0);
    VF_ASSERT(setting.it_value.tv_nsec == 1000000 && setting.it_interval.tv_sec == 0);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(a_timerfd_takes_a_deadline_on_either_clock, .variants = "wall,monotonic") {
    const clockid_t id = strcmp(vf_variant(), "wall") ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    struct pollfd timer = {timerfd_create(id, 0), POLLIN, 0};
    struct itimerspec setting = {0};
    clock_gettime(id, &setting.it_value), setting.it_value.tv_sec += 60;
    VF_ASSERT_EQ(timerfd_settime(timer.fd, TFD_TIMER_ABSTIME, &setting, NULL), 0);
    VF_ASSERT_EQ(poll(&timer, 1, 59000), 0);
    VF_ASSERT_EQ(poll(&timer, 1, -1), 1);
    VF_ASSERT_EQ(seconds_passed(), 60);
    VF_ASSERT_EQ(timerfd_settime(timer.fd, 0, &(struct itimerspec){0}, NULL), 0);
    VF_ASSERT_EQ(poll(&timer, 1, 1000) | close(timer.fd), 0);
}

VF_TEST(a_timerfd_can_hear_that_the_time_was_set) {
    const int fd = timerfd_create(CLOCK_REALTIME, 0);
    const struct itimerspec setting = timing(YEAR_2000 + 3600, 0);
    VF_ASSERT_EQ(timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &setting, NULL),
                 0);
    vf_fake_clock_set_wall(fake, 0);
    ASSERT_FAILS(read(fd, &(uint64_t){0}, 8), ECANCELED);
    VF_ASSERT_EQ(seconds_passed() | close(fd), 0);
}

VF_TEST(a_bad_setting_is_an_error) {
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    const struct itimerspec bad = {.it_value.tv_nsec = -1}, good = timing(1, 0);
    ASSERT_FAILS(timerfd_settime(fd, 0, &bad, NULL), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
    ASSERT_FAILS(timerfd_settime(fd, 0, &good, NULL), EBADF);
    ASSERT_FAILS(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = -1}, NULL), EINVAL);
}

VF_TEST(a_posix_timer_that_was_made_earlier_sends_its_signal) {
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2, .sigev_value.sival_int = 7};
    struct itimerspec setting = timing(10, 10);
    sigset_t wanted;
    siginfo_t details;
    timer_t timer;
    sigemptyset(&wanted), sigaddset(&wanted, SIGUSR2), sigprocmask(SIG_BLOCK, &wanted, NULL);
    vf_redirect_pause();
    VF_ASSERT_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    vf_redirect_resume();
    VF_ASSERT_EQ(timer_settime(timer, 0, &setting, NULL) | (int)sleep(34), 0);
    VF_ASSERT_EQ(sigtimedwait(&wanted, &details, &(struct timespec){1, 0}), SIGUSR2);
    VF_ASSERT_EQ(details.si_value.sival_int, 7);
    VF_ASSERT_EQ(timer_getoverrun(timer), 2);
    if (!TEST_UNDER_QEMU) VF_ASSERT_EQ(details.si_overrun, 2);
    VF_ASSERT(timer_gettime(timer, &setting) == 0 && setting.it_value.tv_sec == 6);
    VF_ASSERT_EQ(timer_delete(timer), 0);
    ASSERT_FAILS(sigtimedwait(&wanted, &details, &(struct timespec){60, 0}), EAGAIN);
}

static sigset_t timers_signal;

static int overrun_by_signalfd(void) {
    struct signalfd_siginfo details = {0};
    const int fd = signalfd(-1, &timers_signal, 0);
    VF_ASSERT_EQ(read(fd, &details, sizeof details), (ssize_t)sizeof details);
    close(fd);
    return (int)details.ssi_overrun;
}

static void *await_the_signal(void *details) { return sigwaitinfo(&timers_signal, details), NULL; }

static int overrun_on_another_thread(void) {
    siginfo_t details = {0};
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, await_the_signal, &details), 0);
    pthread_join(thread, NULL);
    return details.si_overrun;
}

VF_TEST(each_way_to_take_a_timers_signal_tells_its_overrun, .variants = "signalfd,thread") {
    if (TEST_UNDER_QEMU) vf_skip("QEMU has its own ids for timers");
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2};
    const struct itimerspec setting = timing(10, 10);
    timer_t timer;
    sigemptyset(&timers_signal), sigaddset(&timers_signal, SIGUSR2);
    sigprocmask(SIG_BLOCK, &timers_signal, NULL);
    VF_ASSERT_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    VF_ASSERT_EQ(timer_settime(timer, 0, &setting, NULL) | (int)sleep(44), 0);
    VF_ASSERT_EQ(
        strcmp(vf_variant(), "thread") ? overrun_by_signalfd() : overrun_on_another_thread(), 3);
    VF_ASSERT_EQ(timer_delete(timer), 0);
}

static void post(union sigval value) { sem_post(value.sival_ptr); }

VF_TEST(a_posix_timer_starts_its_thread) {
    if (is_under_a_checker()) vf_skip("a sanitizer does not know of libc's own threads");
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &semaphore};
    event.sigev_notify_function = post;
    const struct itimerspec setting = timing(10, 10);
    timer_t timer;
    VF_ASSERT_EQ(sem_init(&semaphore, 0, 0) | timer_create(CLOCK_REALTIME, &event, &timer), 0);
    VF_ASSERT_EQ(timer_settime(timer, 0, &setting, NULL), 0);
    VF_ASSERT_EQ(sem_wait(&semaphore) | sem_wait(&semaphore) | timer_delete(timer), 0);
    VF_ASSERT_EQ(seconds_passed(), 20);
}

VF_TEST(an_alarm_ends_with_the_redirect) {
    alarm(1);
    vf_redirect(.clock = vf_fake_clock_resource(vf_fake_clock_new(NULL)));
    VF_ASSERT_EQ(sleep(5) | alarm(0), 0);
}

VF_TEST(monotonic_time_never_shows_zero) {
    struct timespec first, second;
    struct sysinfo machine;
    clock_gettime(CLOCK_MONOTONIC, &first);
    const clock_t ticks = times(&(struct tms){0});
    sleep(10);
    clock_gettime(CLOCK_MONOTONIC, &second);
    VF_ASSERT_EQ(first.tv_sec, 3600);
    VF_ASSERT_EQ(second.tv_sec, 3610);
    VF_ASSERT_EQ(times(&(struct tms){0}) - ticks, 10 * sysconf(_SC_CLK_TCK));
    VF_ASSERT(sysinfo(&machine) == 0 && machine.uptime == 3610 && machine.totalram > 0);
    second.tv_sec += 5;
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &second, NULL), 0);
    VF_ASSERT_EQ(seconds_passed(), 15);
}

VF_MOCK(vf_clock, VF_CLOCK_METHODS);

VF_TEST(setting_the_time_sets_only_the_redirected_clock, .variants = "fake,other") {
    if (strcmp(vf_variant(), "other") == 0)
        vf_redirect(.clock = vf_clock_create_custom(0, &vf_clock_spy_new(provider.impl)->impl));
    ASSERT_FAILS(clock_settime(CLOCK_MONOTONIC, &(struct timespec){1, 0}), EINVAL);

    /* The time is the real one, in case the call should get through. */
    vf_redirect_pause();
    const time_t real = time(NULL);
    vf_redirect_resume();
    VF_ASSERT_EQ(clock_settime(CLOCK_REALTIME, &(struct timespec){real, 0}) | (int)sleep(5), 0);
    VF_ASSERT_EQ(time(NULL), real + 5);
    VF_ASSERT_EQ(settimeofday(&(struct timeval){real, 0}, NULL), 0);
    VF_ASSERT_EQ(time(NULL), real);
    VF_ASSERT_EQ(seconds_passed(), 5);
}
