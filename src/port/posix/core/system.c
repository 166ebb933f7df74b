#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "port/platform.h"

#ifdef __APPLE__
#include <sys/random.h>
#elif defined(F_KINFO)
#include <sys/user.h>
#endif

#define NANOSECONDS_IN_A_SECOND INT64_C(1000000000)

static int64_t read_os_clock(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * NANOSECONDS_IN_A_SECOND + now.tv_nsec;
}

int64_t vf_os_monotonic_time(void) { return read_os_clock(CLOCK_MONOTONIC); }

int64_t vf_os_wall_time(void) { return read_os_clock(CLOCK_REALTIME); }

/* macOS has no clock_nanosleep. time_t may have 32 bits, and 68 years is as good as for ever. */
int vf_os_sleep_until(int64_t deadline) {
    const int64_t now = vf_os_monotonic_time(), left = deadline > now ? deadline - now : 0;
    const int64_t seconds = left / NANOSECONDS_IN_A_SECOND;
    const struct timespec span = {.tv_sec = (time_t)(seconds < INT32_MAX ? seconds : INT32_MAX),
                                  .tv_nsec = (long)(left % NANOSECONDS_IN_A_SECOND)};
    return nanosleep(&span, NULL) == 0 ? 0 : -errno;
}

int vf_os_entropy(void *buffer, size_t size) { return getentropy(buffer, size) == 0 ? 0 : -errno; }

/* POSIX has no way to ask this, and each system has its own. */
int vf_os_descriptor_path(int descriptor, char *path, size_t size) {
#if defined(F_GETPATH)
    char found[1024];
    return fcntl(descriptor, F_GETPATH, found) == 0 ? snprintf(path, size, "%s", found) : -errno;
#elif defined(F_KINFO)
    struct kinfo_file found = {.kf_structsize = KINFO_FILE_SIZE};
    return fcntl(descriptor, F_KINFO, &found) == 0 ? snprintf(path, size, "%s", found.kf_path)
                                                   : -errno;
#else
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const ssize_t length = readlink(link, path, size - 1);
    if (length < 0) return -errno;
    path[length] = '\0';
    return (int)length;
#endif
}
