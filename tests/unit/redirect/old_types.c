/* On a 32-bit system this file calls libc under its oldest names, with 32-bit offsets and times. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <dirent.h>
#include <semaphore.h>
#include <sys/time.h>
#include <time.h>

#include <vfake/fakes/clock.h>

#include "places.h"

VF_SUITE("redirect.old_types");

VF_TEST_WITH(files_work, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    const int fd = open("f", O_RDWR | O_CREAT, 0640);
    VF_ASSERT_EQ(pwrite(fd, "abc", 3, 2), 3);
    VF_ASSERT_EQ(lseek(fd, -1, SEEK_END), 4);
    VF_ASSERT_EQ(fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    VF_ASSERT_EQ(futimens(fd, (struct timespec[]){{1, 2}, {3, 4}}), 0);
    struct stat status;
    VF_ASSERT_EQ(fstat(fd, &status) | close(fd), 0);
    VF_ASSERT(status.st_size == 5 && status.st_mode == (S_IFREG | 0640));
    VF_ASSERT(status.st_mtim.tv_sec == 3 && status.st_mtim.tv_nsec == 4);
#ifdef __GLIBC__
    struct stat64 large;
    VF_ASSERT_EQ(stat64("f", &large), 0);
    VF_ASSERT(large.st_size == 5 && large.st_mtime == 3 && large.st_ino == status.st_ino);
#endif
    DIR *folder = opendir(".");
    VF_ASSERT(readdir(folder) && readdir(folder));
    VF_ASSERT_EQ(readdir(folder)->d_name, "f");
    VF_ASSERT_EQ(closedir(folder), 0);
}

VF_TEST_WITH(time_works, (vf_clock, clock)) {
    vf_redirect(.clock = clock);
    const time_t start = time(NULL);
    sem_t never;
    sem_init(&never, 0, 0);
    ASSERT_FAILS(sem_timedwait(&never, &(struct timespec){start + 100, 0}), ETIMEDOUT);
    VF_ASSERT_EQ(nanosleep(&(struct timespec){1, 2000}, NULL), 0);
    struct timeval now;
    VF_ASSERT_EQ(gettimeofday(&now, NULL), 0);
    VF_ASSERT(now.tv_sec == start + 101 && now.tv_usec == 2);
}
