/* Seeded sequences of calls give the same answers on the fake as on the kernel. */
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <vfake/check/containers.h>
#include <vfake/check/text.h>

#include "places.h"

VF_SUITE("redirect.random_calls");

enum { SLOTS = 3, STEPS = 250, SEEDS = 40, MAPPED = 1500 };

static uint64_t state;
static vf_text log_of_calls;
static int fds[SLOTS];

static int below(int limit) { return (int)(vf_hash_number(++state) % (uint64_t)limit); }

#define ONE_OF(type, ...) \
    ((type[]){__VA_ARGS__})[below(sizeof((type[]){__VA_ARGS__}) / sizeof(type))]

static int64_t note(const char *call, int64_t answer) {
    const int error = answer < 0 ? errno : 0;
    vf_text_printf(&log_of_calls, "%s = %lld, errno %d\n", call, (long long)answer, error);
    return answer;
}

#define NOTE(call) note(#call, call)

static void note_bytes(const char *bytes, int64_t size) {
    if (size > 0) note("bytes", (int64_t)(vf_hash_bytes(bytes, (size_t)size) >> 1));
}

static const char *any_path(void) {
    const char *path = ONE_OF(const char *, "a", "a", "ab", "b", "a/b", "ab/b", "a/a", ".");
    vf_text_printf(&log_of_calls, "\"%s\" ", path);
    return path;
}

static void call_on_paths(const char *home) {
    const char *path = any_path(), *other = any_path();
    char text[VF_PATH_SIZE];
    switch (below(9)) {
    case 0: NOTE(mkdir(path, 0777)); break;
    case 1: NOTE(remove(path)); break;
    case 2: NOTE(rename(path, other)); break;
    case 3: NOTE(link(path, other)); break;
    case 4: NOTE(symlink(other, path)); break;
    case 5: note_bytes(text, NOTE(readlink(path, text, 2))); break;
    case 6: NOTE(truncate(path, below(900) - 50)); break;
    case 7: NOTE(below(2) ? chdir(path) : chdir(home)); break;
    default:
        if (NOTE(getcwd(text, sizeof text) ? 0 : -1) == 0) note(text + strlen(home), 0);
    }
}

static void open_regular_file(int *fd) {
    int flags = ONE_OF(int, O_RDONLY, O_WRONLY, O_RDWR, O_RDWR) | O_CREAT;
    flags |= ONE_OF(int, 0, 0, O_APPEND, O_CLOEXEC, O_NONBLOCK, O_NOFOLLOW, O_EXCL);
    *fd = open(ONE_OF(const char *, "f", "g", "b"), flags, 0666);
    note("open", *fd < 0 ? -1 : flags);
}

static void use_mapping(int fd) {
    struct stat status;
    VF_ASSERT_EQ(fstat(fd, &status), 0);
    if (status.st_size == 0 || (fcntl(fd, F_GETFL) & O_APPEND)) return;
    const size_t size = status.st_size < MAPPED ? (size_t)status.st_size : MAPPED;
    const int protection = ONE_OF(int, PROT_READ, PROT_READ | PROT_WRITE);
    char *bytes =
        mmap(NULL, MAPPED, protection, ONE_OF(int, MAP_SHARED, MAP_SHARED, MAP_PRIVATE), fd, 0);
    if (note("mmap", bytes == MAP_FAILED ? -1 : 0) < 0) return;
    note_bytes(bytes, MAPPED);
    if (protection & PROT_WRITE) bytes[below((int)size)] = 'm';
    NOTE(munmap(bytes, MAPPED));
}

static void control_descriptor(int fd, int *other) {
    struct flock lock = {.l_type = (short)ONE_OF(int, F_RDLCK, F_WRLCK, F_UNLCK, 77)};
    int unread = 0;
    switch (below(8)) {
    case 0: NOTE(fcntl(fd, F_SETFD, below(2))); break;
    case 1: NOTE(ioctl(fd, below(2) ? FIOCLEX : FIONCLEX)); break;
    case 2: NOTE(fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) ^ O_NONBLOCK)); break;
    case 3: NOTE(fcntl(fd, F_SETLK, &lock)); break;
    case 4: NOTE(lockf(fd, ONE_OF(int, F_TLOCK, F_ULOCK, F_TEST), 0)); break;
    case 5: NOTE(ioctl(fd, FIONREAD, &unread) == 0 && unread > 0 ? unread : 0); break;
    case 6: NOTE(flock(fd, ONE_OF(int, LOCK_SH, LOCK_EX, LOCK_UN) | LOCK_NB)); break;
    default:
        if (*other >= 0)
            NOTE(dup3(fd, *other, below(2) * O_CLOEXEC) == *other ? 0 : -1);
        else
            *other = below(2) ? dup(fd) : fcntl(fd, F_DUPFD_CLOEXEC, 80);
    }
    NOTE(fcntl(fd, F_GETFD));
    NOTE(fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND | O_NONBLOCK));
}

static void transfer(int fd) {
    char bytes[700];
    memset(bytes, 'a' + below(26), sizeof bytes);
    const size_t size = 1 + (size_t)below(sizeof bytes);
    const off_t offset = below(1300) - 100;
    switch (below(8)) {
    case 0: note_bytes(bytes, NOTE(read(fd, bytes, size))); break;
    case 1: note_bytes(bytes, NOTE(pread(fd, bytes, size, offset))); break;
    case 2: NOTE(write(fd, bytes, size)); break;
    case 3: NOTE(pwrite(fd, bytes, size, offset)); break;
    case 4: NOTE(lseek(fd, offset, ONE_OF(int, SEEK_SET, SEEK_CUR, SEEK_END, 9))); break;
    case 5: NOTE(ftruncate(fd, offset)); break;
    case 6: NOTE(posix_fallocate(fd, offset, (off_t)size)); break;
    default: use_mapping(fd);
    }
}

static const char *answers_to(int seed, const char *place) {
    const char *home = vf_format("%s/%d", place, seed);
    VF_ASSERT(mkdir(home, 0777) == 0 && chdir(home) == 0);
    state = (uint64_t)seed << 32;
    memset(fds, -1, sizeof fds);
    for (int step = 0; step < STEPS; step++) {
        int *fd = &fds[below(SLOTS)];
        const int choice = below(16);
        if (choice < 6)
            call_on_paths(home);
        else if (*fd < 0)
            open_regular_file(fd);
        else if (choice < 9)
            control_descriptor(*fd, &fds[below(SLOTS)]);
        else if (choice < 15)
            transfer(*fd);
        else if (NOTE(close(*fd)) == 0)
            *fd = -1;
    }
    for (int slot = 0; slot < SLOTS; slot++)
        if (fds[slot] >= 0) NOTE(close(fds[slot]));
    const char *answers = vf_format("%s", log_of_calls.items);
    vf_text_free(&log_of_calls);
    return answers;
}

VF_TEST(the_fake_answers_as_the_kernel_does, .timeout = 120) {
    const char *kernels[SEEDS], *place = on_the_kernel();
    for (int seed = 0; seed < SEEDS; seed++) kernels[seed] = answers_to(seed, place);
    place = on_the_fake();
    for (int seed = 0; seed < SEEDS; seed++)
        VF_ASSERT_EQ(answers_to(seed, place), kernels[seed], "seed %d", seed);
}
