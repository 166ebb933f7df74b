#include <dirent.h>
#include <glob.h>
#include <mntent.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/ipc.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <termios.h>
#include <threads.h>

#include <vfake/fakes/allocator.h>

#include "places.h"
#include "support/failure.h"

VF_SUITE("redirect.spy");

/* Each of these tests runs in an empty folder, so this path leads nowhere. */
static const char port[] = "dev/ttyS0";

static int waiting_bytes(const char *path) {
    const int fd = open(path, O_RDWR);
    int count = -1;
    if (fd < 0) return -errno;
    if (ioctl(fd, FIONREAD, &count) != 0 || dprintf(fd, "AT%d", count) < 0) count = -errno;
    close(fd);
    return count;
}

VF_BEFORE_EACH { on_the_kernel(); }

VF_TEST(a_device_can_be_stubbed) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->open, .when.path = VF_EQ(port), .returns = 40);
    VF_STUB(libc->ioctl, .when.fd = VF_EQ(40), .when.request = VF_EQ(FIONREAD),
            VF_WRITES(argument, &(int){12}, sizeof(int)), .returns = 0);
    VF_EXPECT(libc->write, .when.fd = VF_EQ(40), .when.buffer = VF_EQ("AT12"), .returns = 4);
    VF_EXPECT(libc->close, .when.fd = VF_EQ(40), .returns = 0);
    VF_ASSERT_EQ(waiting_bytes(port), 12);
    VF_ASSERT_EQ(waiting_bytes("missing"), -ENOENT);
    VF_ASSERT_EQ(libc->open.count, 2);
    VF_ASSERT_EQ(libc->open.calls[1].mode, 0);
    VF_ASSERT(vf_spy_on_libc() == libc);
}

VF_TEST(a_stub_can_be_a_fault_point, .sweep = true) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->mkdir, .fault = true, .sets_errno = EROFS, .returns = -1);
    VF_ASSERT_EQ(mkdir("d", 0700) == 0 ? 0 : errno, vf_faulted() ? EROFS : 0);
}

VF_TEST_WITH(what_no_stub_answers_goes_to_the_providers, (vf_fs, fs), (vf_allocator, memory),
             (vf_fake_allocator *, heap)) {
    vf_libc_spy *libc = vf_spy_on_libc();
    vf_redirect(.fs = fs, .allocator = memory);
    VF_STUB(libc->fsync, .times = 1, .sets_errno = EIO, .returns = -1);
    const int fd = creat("f", 0600);
    ASSERT_FAILS(fsync(fd), EIO);
    VF_ASSERT_EQ(fsync(fd) | close(fd), 0);
    VF_ASSERT_EXISTS(fs, "f");
    VF_ASSERT_EQ(libc->open.calls[0].flags, O_WRONLY | O_CREAT | O_TRUNC);
    void *volatile block = malloc(5);
    VF_ASSERT_EQ(vf_fake_allocator_counts(heap).live_bytes, 5);
    VF_ASSERT_EQ(VF_RETURNED(libc->malloc, 0), block);
    free(block);
}

VF_TEST(the_calls_of_libc_of_vfake_and_of_a_pause_are_not_seen) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_ASSERT_EQ(fclose(fopen(vf_format("/dev/%s", "null"), "w")), 0);
    vf_redirect_pause();
    put("f", "x");
    vf_redirect_resume();
    VF_ASSERT_EQ(libc->fopen.calls[0].path, "/dev/null");
    VF_ASSERT_EQ(libc->malloc.count + libc->free.count + libc->open.count + libc->write.count, 0);
}

VF_TEST(sockets_and_the_environment_have_members) {
    static char level[] = "debug";
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->getenv, .when.name = VF_EQ("LOG_LEVEL"), .returns = level);
    VF_STUB(libc->recv, .after = 1, .sets_errno = ECONNRESET, .returns = -1);
    VF_ASSERT_EQ(getenv("LOG_LEVEL"), "debug");
    int ends[2];
    char text[3] = "";
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    VF_ASSERT_EQ(send(ends[0], "hi", 2, 0), 2);
    VF_ASSERT_EQ(poll(&(struct pollfd){ends[1], POLLIN, 0}, 1, 0), 1);
    VF_ASSERT_EQ(recv(ends[1], text, 2, 0), 2);
    ASSERT_FAILS(recv(ends[1], text, 2, 0), ECONNRESET);
    VF_ASSERT_CALLED(libc->send, 1, .buffer = VF_EQ("hi"));
    VF_ASSERT_EQ(libc->poll.count, 1);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

static int open_the_stand_in(const char *path, int flags, mode_t mode) {
    return (void)path, open("stand_in", flags, mode);
}

VF_TEST_WITH(a_stubs_function_may_call_libc, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "stand_in", "text");
    vf_redirect(.fs = fs);
    VF_STUB(vf_spy_on_libc()->open, .when.path = VF_EQ(port), .does = open_the_stand_in);
    VF_ASSERT_EQ(text_of(port), "text");
}

static void remove_twice(void) {
    VF_EXPECT(vf_spy_on_libc()->unlink, .when.path = VF_EQ("f"), .returns = 0);
    unlink("f");
    unlink("f");
}

VF_TEST(a_call_too_many_is_reported_by_its_name) {
    VF_ASSERT_CONTAINS(failure_of(remove_twice), "unlink(path = \"f\")");
}

VF_TEST(fcntl_records_only_what_its_command_reads) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->fcntl, .returns = 0);
    fcntl(40, F_GETFL, (intptr_t)7);
    fcntl(40, F_SETFL, (intptr_t)(UINT64_C(1) << 40 | O_NONBLOCK));
    VF_ASSERT_EQ(VF_CALL(libc->fcntl, 0).argument, 0);
    VF_ASSERT_EQ(VF_CALL(libc->fcntl, 1).argument, O_NONBLOCK);
}

VF_TEST(an_int_is_read_as_the_kernel_reads_it) {
    const uintptr_t noise = (uintptr_t)(UINT64_C(5) << 40);
    int (*volatile control)(int, long, ...) = (int (*)(int, long, ...))(void (*)(void))ioctl;
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->fcntl, .returns = 0);
    VF_STUB(libc->ioctl, .returns = 0);
    fcntl(40, F_SETOWN, noise | (uint32_t)-7);
    fcntl(40, F_GETPIPE_SZ, noise | 1);
    control(40, (int)TIOCGPTN, NULL);
    control(40, TCFLSH, noise | TCIOFLUSH);
    control(40, TIOCEXCL, noise | 1);
    VF_ASSERT_EQ(VF_CALL(libc->fcntl, 0).argument, -7);
    VF_ASSERT_EQ(VF_CALL(libc->fcntl, 1).argument, 0);
    VF_ASSERT_EQ(VF_CALL(libc->ioctl, 0).request, (uint32_t)TIOCGPTN);
    VF_ASSERT_EQ((uintptr_t)VF_CALL(libc->ioctl, 1).argument, TCIOFLUSH);
    VF_ASSERT_EQ(VF_CALL(libc->ioctl, 2).argument, NULL);
}

static char *volatile short_text = (char[]){"ab\n"};

static void *from_strdup(void) { return strdup(short_text); }
static void *from_strndup(void) { return strndup(short_text, 1); }
static void *from_realpath(void) { return realpath(".", NULL); }
static void *from_getcwd(void) { return getcwd(NULL, 0); }

static void *from_asprintf(void) {
    char *text = NULL;
    return asprintf(&text, "%d", 1) < 0 ? NULL : text;
}

static void *from_getline(void) {
    FILE *stream = fmemopen(short_text, 3, "r");
    char *line = NULL;
    const bool has_line = getline(&line, &(size_t){0}, stream) == 3;
    VF_ASSERT_EQ(fclose(stream), 0);
    VF_ASSERT_EQ(has_line, line != NULL);
    return line;
}

static int is_the_file(const struct dirent *entry) { return *entry->d_name == 'f'; }

static void *from_scandir(void) {
    struct dirent **entries = NULL;
    if (scandir(".", &entries, is_the_file, NULL) != 1) return NULL;
    struct dirent *only = entries[0];
    free((void *)entries);
    return only;
}

static const struct {
    const char *name;
    void *(*make)(void);
} block_makers[] = {{"strdup", from_strdup},     {"strndup", from_strndup},
                    {"asprintf", from_asprintf}, {"getline", from_getline},
                    {"realpath", from_realpath}, {"getcwd", from_getcwd},
                    {"scandir", from_scandir}};

VF_TEST_EACH((malloc_sees_and_can_fail_the_block_of, .variants = "real memory,fake memory"),
             block_makers) {
    vf_fake_fs *files = vf_fake_fs_new(NULL);
    vf_fake_fs_put(files, "f", "");
    const vf_allocator memory = *vf_variant() == 'f'
                                    ? vf_fake_allocator_resource(vf_fake_allocator_new(NULL))
                                    : (vf_allocator){0};
    vf_redirect(.fs = vf_fake_fs_resource(files), .allocator = memory);
    vf_libc_spy *libc = vf_spy_on_libc();
    void *volatile block = row->make();
    VF_ASSERT_CALLED(libc->malloc, 1);
    VF_ASSERT_EQ(VF_RETURNED(libc->malloc, 0), block);
    free(block);
    VF_STUB(libc->malloc, .times = 1, .returns = NULL);
    VF_ASSERT_EQ(row->make(), NULL);
}

// clang-format off
#define RELATIVES(X) \
    X(poll, ppoll(NULL, 0, &(struct timespec){0}, NULL)) X(select, pselect(0, NULL, NULL, NULL, &(struct timespec){0}, NULL)) \
    X(epoll_wait, epoll_pwait(-1, &(struct epoll_event){0}, 1, 0, NULL)) X(utimes, utimensat(AT_FDCWD, "f", NULL, 0)) \
    X(unlink, unlinkat(AT_FDCWD, "f", 0)) X(unlinkat, unlink("f")) X(remove, unlink("f")) \
    X(rmdir, (mkdir("d", 0700), remove("d"))) X(rename, renameat(AT_FDCWD, "f", AT_FDCWD, "g")) \
    X(open, openat(AT_FDCWD, "f", O_RDONLY)) X(openat, open("f", O_RDONLY)) \
    X(mkdir, mkdirat(AT_FDCWD, "no/d", 0)) X(stat, fstatat(AT_FDCWD, "f", &(struct stat){0}, 0)) \
    X(write, writev(-1, &(struct iovec){short_text, 1}, 1)) X(fsync, fdatasync(-1)) \
    X(send, sendmmsg(-1, &(struct mmsghdr){.msg_hdr = {.msg_iov = &(struct iovec){short_text, 1}, .msg_iovlen = 1}}, 1, 0)) \
    X(sleep, usleep(1)) X(getenv, secure_getenv("HOME") != NULL) \
    X(malloc, (free(new_block = calloc(1, 1)), 0))

static void *volatile new_block;
static volatile ssize_t ignored;

#define NEVER(name, call) \
    static void count_no_##name(void) { \
        vf_libc_spy *libc = vf_spy_on_libc(); \
        ignored = call; \
        VF_ASSERT_CALLED(libc->name, 0); \
    } \
    static void forbid_##name(void) { \
        VF_STUB(vf_spy_on_libc()->name, .times = 0); \
        ignored = call; \
    }
RELATIVES(NEVER)

#define ROW(name, call) {#name, count_no_##name, forbid_##name},
static const struct {
    const char *name;
    void (*count)(void), (*forbid)(void);
} relatives[] = {RELATIVES(ROW)};
// clang-format on

VF_TEST_EACH(a_relative_breaks_a_never_of, relatives) {
    VF_ASSERT_CONTAINS(failure_of(row->count), vf_format("%s(", row->name));
    VF_ASSERT_CONTAINS(failure_of(row->forbid), "is forbidden by");
}

VF_TEST(a_relative_counts_only_against_a_never_that_it_matches) {
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->unlink, .when.path = VF_EQ("other"), .times = 0);
    VF_STUB(libc->unlink, .returns = 0);
    ASSERT_FAILS(unlinkat(AT_FDCWD, "f", 0), ENOENT);
    VF_ASSERT_EQ(libc->unlink.count, 0);
    VF_ASSERT_CALLED(libc->unlink, 0, .path = VF_EQ("g"));
    VF_ASSERT_CALLED(libc->rmdir, 0);
    VF_FORGET_CALLS(libc->unlink);
    VF_ASSERT_CALLED(libc->unlink, 0);
}

#ifdef __GLIBC__
/* The headers give `signal` this name under -std=c11. */
extern vf_detail_signal_handler strict_signal(int,
                                              vf_detail_signal_handler) __asm__("__sysv_signal");

static void on_signal(int number) { (void)number; }

VF_TEST(signal_is_seen_under_its_other_names) {
    struct sigaction action;
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_ASSERT(ssignal(SIGUSR2, SIG_IGN) == SIG_DFL && strict_signal(SIGUSR2, on_signal) == SIG_IGN);
    VF_ASSERT_EQ(sigaction(SIGUSR2, NULL, &action), 0);
    VF_ASSERT((unsigned)action.sa_flags & SA_RESETHAND);
    VF_ASSERT(signal(SIGUSR2, SIG_DFL) == on_signal);
    VF_ASSERT_CALLED(libc->signal, 3);
}

static void write_with_flags(void) {
    VF_STUB(vf_spy_on_libc()->write, .when.fd = VF_EQ(-1), .times = 0);
    ASSERT_FAILS(pwritev2(-1, &(struct iovec){short_text, 1}, 1, -1, RWF_SYNC), EPERM);
}

static void read_with_flags(void) {
    VF_STUB(vf_spy_on_libc()->readv, .when.fd = VF_EQ(-1), .times = 0);
    ASSERT_FAILS(preadv2(-1, &(struct iovec){short_text, 1}, 1, -1, 0), EPERM);
}

VF_TEST(a_transfer_with_flags_is_a_relative) {
    VF_ASSERT_LACKS(failure_of(write_with_flags), "VF_ASSERT");
    VF_ASSERT_LACKS(failure_of(read_with_flags), "VF_ASSERT");
}
#endif

static int give_seven(void *unused) { return (void)unused, 7; }

VF_TEST(c11_threads_and_killpg_are_seen) {
    vf_libc_spy *libc = vf_spy_on_libc();
    thrd_t thread;
    int result = 0;
    VF_ASSERT_EQ(thrd_create(&thread, give_seven, NULL), thrd_success);
    VF_ASSERT_EQ(thrd_join(thread, &result), thrd_success);
    VF_ASSERT_EQ(result, 7);
    VF_ASSERT_CALLED(libc->pthread_create, 1);
    VF_ASSERT_CALLED(libc->pthread_join, 1);
    VF_EXPECT(libc->kill, .when.process = VF_EQ(-getpgrp()), .returns = 0);
    VF_ASSERT_EQ(killpg(getpgrp(), 0), 0);
}

static char first_half[] = "sec", second_half[] = "ret";
static struct iovec halves[] = {{first_half, 3}, {second_half, 3}};

static void write_in_halves(void) {
    vf_libc_spy *libc = vf_spy_on_libc();
    ignored = writev(-1, halves, 2);
    VF_ASSERT_CALLED(libc->write, 0, .buffer = VF_BYTES_EQ("secret", 6));
}

static void send_in_halves(void) {
    VF_STUB(vf_spy_on_libc()->send, .when.buffer = VF_BYTES_EQ("secret", 6), .times = 0);
    ignored = sendmsg(-1, &(struct msghdr){.msg_iov = halves, .msg_iovlen = 2}, 0);
}

VF_TEST(several_buffers_count_as_a_whole_too) {
    VF_ASSERT_CONTAINS(failure_of(write_in_halves), "secret");
    VF_ASSERT_CONTAINS(failure_of(send_in_halves), "is forbidden by");
}

#ifdef __GLIBC__
static void scan_at(void) {
    vf_libc_spy *libc = vf_spy_on_libc();
    ignored = scandirat(AT_FDCWD, "missing", &(struct dirent **){NULL}, NULL, NULL);
    VF_ASSERT_CALLED(libc->scandir, 0);
}

VF_TEST(scandirat_is_a_relative) { VF_ASSERT_CONTAINS(failure_of(scan_at), "missing"); }

VF_TEST(libcs_inner_calls_on_redirected_files_are_not_seen) {
    on_the_fake();
    put("f", "");
    vf_libc_spy *libc = vf_spy_on_libc();
    glob_t found;
    VF_ASSERT_EQ(glob("*", GLOB_MARK, NULL, &found), 0);
    globfree(&found);
    VF_ASSERT(ftok("f", 1) != -1 && !setmntent("missing", "r"));
    VF_ASSERT_EQ(libc->opendir.count + libc->readdir.count + libc->closedir.count, 0);
    VF_ASSERT_EQ(libc->stat.count + libc->lstat.count + libc->fopen.count, 0);
}
#endif

VF_TEST(a_close_that_a_stub_answers_leaves_no_leak) {
    on_the_fake();
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_STUB(libc->close, .returns = -1, .sets_errno = EIO);
    VF_STUB(libc->fclose, .returns = -1, .sets_errno = EIO);
    VF_STUB(libc->closedir, .returns = -1, .sets_errno = EIO);
    FILE *stream = fopen("g", "w");
    DIR *folder = opendir(".");
    VF_ASSERT(stream && folder);
    ASSERT_FAILS(close(creat("f", 0600)), EIO);
    ASSERT_FAILS(fclose(stream), EIO);
    ASSERT_FAILS(closedir(folder), EIO);
}
