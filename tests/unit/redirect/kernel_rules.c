/* What the kernel demands of a file's users, and the other names that it gives a file. */
#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>

#include <vfake/fakes/clock.h>

#include "places.h"
#include "support/watch.h"

VF_SUITE("redirect.kernel_rules");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

VF_TEST(a_direct_transfer_needs_whole_sectors) {
    static _Alignas(512) char bytes[1536];
    on_the_fake();
    const int fd = open("f", O_RDWR | O_CREAT | O_DIRECT, 0666);
    ASSERT_FAILS(write(fd, bytes, 5), EINVAL);
    ASSERT_FAILS(write(fd, bytes + 1, 512), EINVAL);
    ASSERT_FAILS(pwrite(fd, bytes, 512, 1), EINVAL);
    ASSERT_FAILS(writev(fd, (struct iovec[]){{bytes, 12}, {bytes, 500}}, 2), EINVAL);
    VF_ASSERT_EQ(writev(fd, (struct iovec[]){{bytes, 512}, {bytes, 512}}, 2), 1024);
    ASSERT_FAILS(pread(fd, bytes, 5, 0), EINVAL);
    VF_ASSERT_EQ(fcntl(fd, F_SETFL, 0) + write(fd, bytes, 5) + fcntl(fd, F_SETFL, O_DIRECT), 5);
    VF_ASSERT_EQ(pread(fd, bytes, 1536, 0), 1029);
    VF_ASSERT_EQ(read(fd, bytes, 512), 0);
    VF_ASSERT_EQ(close(fd), 0);
}

static volatile sig_atomic_t signals;

static void count_signal(int number) { (void)number, signals++; }

static void restore_signal(void *number) { signal(*(int *)number, SIG_DFL); }

static void count_signals(int number) {
    signals = 0;
    VF_ASSERT_EQ(sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL), 0);
    vf_defer(restore_signal, memcpy(vf_alloc(sizeof number), &number, sizeof number));
}

static void restore_limit(void *limit) { setrlimit(RLIMIT_FSIZE, limit); }

IN_EACH_PLACE(a_file_stops_at_the_limit_on_its_size) {
    enum { LIMIT = 1 << 28 };
    struct rlimit *usual = vf_alloc(sizeof *usual);
    VF_ASSERT_EQ(getrlimit(RLIMIT_FSIZE, usual), 0);
    vf_defer(restore_limit, usual);
    count_signals(SIGXFSZ);
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT, usual->rlim_max}), 0);
    VF_ASSERT_EQ(pwrite(fd, "abc", 3, LIMIT - 2), 2);
    VF_ASSERT_EQ(signals, 0);
    ASSERT_FAILS(pwrite(fd, "c", 1, LIMIT), EFBIG);
    ASSERT_FAILS(ftruncate(fd, LIMIT + 1), EFBIG);
    VF_ASSERT_GT(signals, 0); /* TSan may merge the two. */
    VF_ASSERT_EQ(posix_fallocate(fd, LIMIT, 1), EFBIG);
    VF_ASSERT_EQ(ftruncate(fd, 0) | close(fd), 0);
}

VF_TEST_WITH((a_handler_interrupts_flock, .variants = "real time,fake time"), (vf_fs, fs),
             (vf_clock, clock)) {
    vf_redirect(.fs = fs, .clock = *vf_variant() == 'f' ? clock : (vf_clock){0});
    const int first = creat("f", 0666), second = creat("f", 0666);
    VF_ASSERT_EQ(flock(first, LOCK_EX), 0);
    count_signals(SIGALRM);
    VF_ASSERT_EQ(setitimer(ITIMER_REAL, &(struct itimerval){{0, 50000}, {0, 50000}}, NULL), 0);
    const int error = flock(second, LOCK_EX) < 0 ? errno : 0;
    VF_ASSERT_EQ(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL), 0);
    VF_ASSERT_EQ(error, EINTR);
    VF_ASSERT_EQ(close(first) | flock(second, LOCK_EX) | close(second), 0);
}

IN_EACH_PLACE(a_descriptor_has_a_name_under_proc) {
    put("f", "abc");
    const int fd = open("f", O_WRONLY);
    const char *name = vf_format("/proc/self/fd/%d", fd);
    char target[VF_PATH_SIZE] = "";
    struct stat status;
    VF_ASSERT_EQ(stat(name, &status), 0);
    VF_ASSERT_EQ(status.st_size, 3);
    VF_ASSERT_EQ(text_of(name), "abc");
    VF_ASSERT_GT(readlink(name, target, sizeof target - 1), 0);
    VF_ASSERT_EQ(target, vf_format("%s/f", home));
    VF_ASSERT_EQ(realpath(name, target), vf_format("%s/f", home));
    VF_ASSERT_EQ(chmod(name, 0640) | truncate(name, 1) | close(fd), 0);
    VF_ASSERT(status_of("f").st_size == 1 && (status_of("f").st_mode & 0777) == 0640);
}

static int count_descriptors(const char *path) {
    DIR *folder = opendir(path);
    VF_ASSERT(folder);
    int count = 0;
    while (readdir(folder)) count++;
    return closedir(folder), count;
}

IN_EACH_PLACE(real_descriptors_have_names_under_proc_too) {
    int ends[2];
    char text[64] = "";
    const int before = count_descriptors("/proc/self/fd");
    put("f", "");
    VF_ASSERT_EQ(count_descriptors("/dev/fd/"), before);
    VF_ASSERT_EQ(pipe(ends), 0);
    VF_ASSERT_GT(readlink(vf_format("/proc/self/fd/%d", ends[0]), text, sizeof text - 1), 0);
    VF_ASSERT_CONTAINS(text, "pipe:");
    put(vf_format("/dev/fd/%d", ends[1]), "sent");
    VF_ASSERT_EQ(text_of(vf_format("/proc/self/fd/%d", ends[0])), "sent");
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

static void *use_files(void *has_worked) {
    *(bool *)has_worked =
        close(creat("a", 0600)) == 0 && link("a", "b") == 0 && rename("b", "c") == 0;
    return NULL;
}

IN_EACH_PLACE(the_smallest_stack_is_enough_for_a_thread) {
    pthread_attr_t attributes;
    pthread_t thread;
    bool has_worked = false;
    pthread_attr_init(&attributes);
    VF_ASSERT_EQ(pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN), 0);
    VF_ASSERT_EQ(pthread_create(&thread, &attributes, use_files, &has_worked), 0);
    VF_ASSERT_EQ(pthread_join(thread, NULL) | pthread_attr_destroy(&attributes), 0);
    VF_ASSERT(has_worked);
}

VF_TEST_WITH(a_temporary_name_is_in_a_folder_of_the_provider, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "/only/here/", NULL);
    vf_redirect(.fs = fs);
    char *(*const volatile invent)(const char *, const char *) = tempnam;
    char *inside = invent("/only/here", "prefix"), *outside = invent("/usr", NULL);
    VF_ASSERT_CONTAINS(inside, "/only/here/prefi");
    VF_ASSERT_CONTAINS(outside, "/tmp/file");
    put(inside, "x");
    free(inside), free(outside);
}

static void write_to_a_host_path(void) {
    const char *folder = on_the_kernel(), *path = vf_format("%s/f", folder);
    put("f", "real");
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)), .host_paths = folder);
    VF_ASSERT_EQ(access(path, R_OK) | access("/dev/null", W_OK), 0);
    ASSERT_FAILS(access(path, W_OK), EACCES);
    ASSERT_FAILS(access(vf_format("%s/g", folder), W_OK), ENOENT);
    VF_ASSERT_GE(open(path, O_RDWR), 0);
}

VF_TEST(a_host_path_is_not_writable) {
    VF_ASSERT_CONTAINS(outcome_of(write_to_a_host_path)->report, "a host path can only be read");
}

static int send_descriptor(int fd) {
    int ends[2];
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = "";
    const struct cmsghdr head = {
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(control, &head, sizeof head);
    memcpy(control + CMSG_LEN(0), &fd, sizeof fd);
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const struct msghdr message = {.msg_iov = &(struct iovec){control, 1},
                                   .msg_iovlen = 1,
                                   .msg_control = control,
                                   .msg_controllen = sizeof control};
    const int error = sendmsg(ends[0], &message, 0) < 0 ? errno : 0;
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
    return error;
}

static void send_a_redirected_descriptor(void) {
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(send_descriptor(fd), 0);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(only_a_real_descriptor_can_be_sent) {
    on_the_fake();
    VF_ASSERT_EQ(send_descriptor(STDERR_FILENO), 0);
    assert_refused(send_a_redirected_descriptor, "SCM_RIGHTS");
}

static bool handler_has_worked;

static void use_files_in_handler(int number) { (void)number, use_files(&handler_has_worked); }

__attribute__((weak)) void __tsan_init(void);

VF_TEST(a_small_signal_stack_is_enough) {
    if (__tsan_init) vf_skip("ThreadSanitizer forbids the fake's malloc in a handler");
    enum { GUARD = 1 << 16, SIZE = 8192 };
    on_the_fake();
    char *guard = map(-1, GUARD + SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    stack_t before, small = {.ss_sp = guard + GUARD, .ss_size = SIZE}, shown;
    const struct sigaction action = {.sa_handler = use_files_in_handler, .sa_flags = SA_ONSTACK};
    VF_ASSERT_EQ(mprotect(guard, GUARD, PROT_NONE) | sigaltstack(&small, &before), 0);
    VF_ASSERT_EQ(sigaction(SIGUSR1, &action, NULL), 0);
    VF_ASSERT_EQ(raise(SIGUSR1), 0);
    VF_ASSERT_EQ(sigaltstack(&before, &shown) | munmap(guard, GUARD + SIZE), 0);
    VF_ASSERT(handler_has_worked && shown.ss_sp == small.ss_sp && shown.ss_size == SIZE);
}

VF_TEST(each_name_of_the_process_leads_to_its_open_files) {
    on_the_fake();
    put("f", "text");
    const int fd = open("f", O_RDONLY), id = getpid();
    VF_ASSERT_EQ(text_of(vf_format("/proc/%d/fd/%d", id, fd)), "text");
    VF_ASSERT_EQ(text_of(vf_format("/proc/thread-self/fd/%d", fd)), "text");
    VF_ASSERT_EQ(text_of(vf_format("/proc/self/task/%d/fd/%d", id, fd)), "text");
    ASSERT_FAILS(access(vf_format("/proc/%d/cwd/.", id), F_OK), ENOENT);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(flags_that_are_set_later_hold) {
    const int fd = open("f", O_RDWR | O_CREAT, 0600);
    VF_ASSERT_EQ(write(fd, "abc", 3) + fcntl(fd, F_SETFL, O_APPEND), 3);
    VF_ASSERT_EQ(pwrite(fd, "d", 1, 0), 1);
    VF_ASSERT_EQ(text_of("f"), "abcd");
    for (int is_on = 1; is_on >= 0; is_on--) {
        VF_ASSERT_EQ(ioctl(fd, FIONBIO, &is_on), 0);
        VF_ASSERT_EQ(fcntl(fd, F_GETFL) & (O_NONBLOCK | O_APPEND), is_on * O_NONBLOCK + O_APPEND);
    }
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(an_open_with_no_descriptor_left_changes_nothing) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "old", "kept");
    vf_redirect(.fs = vf_fake_fs_resource(fake));
    struct rlimit before;
    VF_ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &before), 0);
    VF_ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max}), 0);
    const int made = creat("new", 0600), emptied = creat("old", 0600), error = errno;
    VF_ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &before), 0);
    VF_ASSERT(made == -1 && emptied == -1 && error == EMFILE);
    ASSERT_FAILS(access("new", F_OK), ENOENT);
    VF_ASSERT_EQ(text_of("old"), "kept");
}

#ifdef __GLIBC__
static FILE *real_stream;

static void move_file_under_real_stream(void) {
    const int fd = creat("log", 0600);
    ASSERT_FAILS(dup2(fd, fileno(real_stream)), ENOSYS);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST(a_file_cannot_move_under_a_real_stream) {
    real_stream = fopen("/dev/null", "w");
    on_the_fake();
    assert_refused(move_file_under_real_stream, "a stream that libc opened");
    VF_ASSERT_EQ(fclose(real_stream), 0);
}
#endif
