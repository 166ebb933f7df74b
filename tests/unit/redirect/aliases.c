/* The other names of the covered calls, and the calls that take any number of arguments. */
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <wchar.h>

#include <vfake/fakes/allocator.h>

#include "places.h"

VF_SUITE("redirect.aliases");

static _Noreturn void run_the_shell(char *how) {
    char *const environment[] = {vf_format("STATUS=7"), NULL};
    if (how[0] == 'l') execl("/bin/sh", "sh", "-c", "exit $1", "sh", "5", (char *)NULL);
    if (how[0] == 'p') execlp("sh", "sh", "-c", "exit 6", (char *)NULL);
    if (how[0] == 'e') execle("/bin/sh", "sh", "-c", "exit $STATUS", (char *)NULL, environment);
    _exit(1);
}

static int status_from(const char *how) {
    char *copy = vf_format("%s", how);
    const pid_t child = fork();
    if (child == 0) run_the_shell(copy);
    int status = 0;
    VF_ASSERT_EQ(waitpid(child, &status, 0), child);
    return WEXITSTATUS(status);
}

VF_TEST(a_process_can_start_while_files_are_real) {
    on_the_kernel_through_the_wrappers();
    VF_ASSERT_EQ(status_from("list"), 5);
    VF_ASSERT_EQ(status_from("path"), 6);
    VF_ASSERT_EQ(status_from("environment"), 7);
    ASSERT_FAILS(execl("sh", "sh", (char *)NULL), ENOENT);
    VF_ASSERT_EQ(mkfifo("pipe", 0600) | syscall(SYS_mkdirat, (long)AT_FDCWD, "made", 0700L), 0);
    VF_ASSERT_EQ(alarm(0), 0);
}

enum { FUTEX_WAKE = 1, FUTEX_WAIT_UNTIL = 9, FUTEX_PRIVATE = 128 };

static long wait_on_a_changed_word(const struct timespec *deadline) {
    return syscall(SYS_futex, &(int){1}, (long)(FUTEX_WAIT_UNTIL | FUTEX_PRIVATE), 0L, deadline,
                   NULL, -1L);
}

static void lock_with_a_deadline(void) {
    enum { FUTEX_LOCK_PI = 6 };
    ASSERT_FAILS(syscall(SYS_futex, &(int){0}, (long)FUTEX_LOCK_PI, 0L, (long[]){1, 0}), ENOSYS);
}

static void make_a_pipe_by_number(void) {
    ASSERT_FAILS(syscall(SYS_mknodat, (long)AT_FDCWD, "made", (long)(S_IFIFO | 0600), 0L), ENOSYS);
}

VF_TEST_WITH(syscall_passes_only_what_touches_no_file_and_no_clock, (vf_fs, fs),
             (vf_clock, clock)) {
    on_the_kernel();
    vf_redirect(.fs = fs);
    ASSERT_FAILS(wait_on_a_changed_word(&(struct timespec){1, 0}), EAGAIN);
    vf_redirect(.fs = fs, .clock = clock);
    VF_ASSERT_EQ(syscall(SYS_getpid, 0L, (long)FUTEX_WAIT_UNTIL, 0L, 1L), getpid());
    VF_ASSERT_EQ(syscall(SYS_futex, &(int){0}, (long)FUTEX_WAKE, 1L, 1L), 0);
    ASSERT_FAILS(wait_on_a_changed_word(NULL), EAGAIN);
    ASSERT_FAILS(wait_on_a_changed_word(&(struct timespec){1, 0}), EAGAIN);
    assert_refused(lock_with_a_deadline, "syscall(SYS_futex): this kind of futex can't wait");
    assert_refused(make_a_pipe_by_number,
                   "syscall(SYS_mknodat): it is not covered, and would use the real disk");
#ifdef __LP64__
    struct timespec now;
    VF_ASSERT_EQ(syscall(SYS_clock_gettime, (long)CLOCK_REALTIME, &now), 0);
    VF_ASSERT_EQ(now.tv_sec * VF_SECOND, vf_clock_wall(clock));
#endif
}

VF_TEST_WITH(text_that_cannot_be_formatted_is_an_error, (vf_fs, fs), (vf_allocator, memory)) {
    vf_redirect(.fs = fs, .allocator = memory);
    const wchar_t surrogate[] = {0xD800, 0};
    const int fd = creat("f", 0666);
    char *text = NULL;
    ASSERT_FAILS(asprintf(&text, "%ls", surrogate), EILSEQ);
    ASSERT_FAILS(dprintf(fd, "%ls", surrogate), EILSEQ);
    VF_ASSERT_EQ(dprintf(fd, "%s", ""), 0);
    VF_ASSERT_EQ(asprintf(&text, "%s", ""), 0);
    VF_ASSERT_EQ(text, "");
    free(text);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST_WITH(dprintf_goes_on_after_a_short_write, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    const int fd = creat("f", 0666);
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_EXPECT(libc->write, .when.size = VF_EQ(5), .returns = 2);
    VF_EXPECT(libc->write, .when.size = VF_EQ(3), .when.buffer = VF_BYTES_EQ("345", 3),
              .returns = 3);
    VF_ASSERT_EQ(dprintf(fd, "%d", 12345), 5);
    VF_ASSERT_EQ(close(fd), 0);
}

#ifdef __GLIBC__
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*): these are the names that _FORTIFY_SOURCE calls.
int __open_2(const char *path, int flags);
ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room);
// NOLINTEND(*-reserved-identifier,cert-dcl*)

VF_TEST(a_fortified_call_reaches_the_provider_and_keeps_its_check) {
    on_the_fake();
    put("f", "abc");
    const int fd = __open_2("f", O_RDONLY);
    char text[4] = "";
    VF_ASSERT_EQ(__read_chk(fd, text, 2, 2), 2);
    VF_ASSERT_EQ(text, "ab");
    VF_ASSERT_DIES(SIGABRT, "", __read_chk(fd, text, 3, 2));
    VF_ASSERT_EQ(close(fd), 0);
}

VF_PROVIDERS(places, const char *, MAIN_PLACES);

IN_EACH_PLACE(closefrom_closes_files_and_pipes) {
    const int fd = creat("f", 0666);
    VF_ASSERT(dup2(fd, 500) == 500 && dup2(fd, 501) == 501 && dup2(STDERR_FILENO, 502) == 502);
    if (close_range(500, 500, CLOSE_RANGE_CLOEXEC) != 0) VF_ASSERT_NE(errno, EBADF);
    closefrom(501);
    VF_ASSERT_EQ(close(500) | close(fd), 0);
    ASSERT_FAILS(close(501), EBADF);
    ASSERT_FAILS(close(502), EBADF);
}
#endif

VF_TEST_WITH(formatted_text_is_real_during_a_pause, (vf_allocator, memory),
             (vf_fake_allocator *, fake)) {
    vf_redirect(.allocator = memory);
    vf_redirect_pause();
    char *text = NULL;
    VF_ASSERT_EQ(asprintf(&text, "%d", 12), 2);
    VF_ASSERT_EQ(text, "12");
    free(text);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).allocations, 0);
}

VF_TEST(dprintf_gives_up_on_a_write_of_nothing) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->write, .times = 1, .returns = 0);
    VF_ASSERT_EQ(dprintf(40, "%d", 1), -1);
}
