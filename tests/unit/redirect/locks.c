/* The locks of flock, fcntl and lockf. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/file.h>

#include "places.h"

VF_SUITE("redirect.locks");
PLACES;

IN_EACH_PLACE(flock_conflicts_between_open_files) {
    const int first = creat("f", 0666), second = open("f", O_RDONLY), copy = dup(first);
    VF_ASSERT_EQ(flock(first, LOCK_SH) | flock(second, LOCK_SH), 0);
    ASSERT_FAILS(flock(second, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    VF_ASSERT_EQ(flock(copy, LOCK_EX | LOCK_NB) | close(first), 0);
    ASSERT_FAILS(flock(second, LOCK_SH | LOCK_NB), EWOULDBLOCK);
    VF_ASSERT_EQ(close(copy), 0);
    VF_ASSERT_EQ(flock(second, LOCK_EX | LOCK_NB), 0);
    VF_ASSERT_EQ(close(second), 0);
}

IN_EACH_PLACE(record_locks_of_one_process_never_conflict) {
    const int writer = creat("f", 0666), reader = open("f", O_RDONLY);
    struct flock lock = {.l_type = F_WRLCK};
    VF_ASSERT_EQ(fcntl(writer, F_SETLK, &lock) | lockf(writer, F_TLOCK, 0), 0);
    ASSERT_FAILS(fcntl(reader, F_SETLKW, &lock), EBADF);
    VF_ASSERT_EQ(fcntl(reader, F_GETLK, &lock), 0);
    VF_ASSERT_EQ(lock.l_type, F_UNLCK);
    VF_ASSERT_EQ(close(writer) | close(reader), 0);
}

static int lock(int fd, int command, short type, off_t start, off_t size) {
    return fcntl(fd, command, &(struct flock){.l_type = type, .l_start = start, .l_len = size});
}

/* Describes the lock that keeps `fd` from locking that byte to write. */
static const char *obstacle(int fd, int command, off_t byte) {
    struct flock found = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    VF_ASSERT_EQ(fcntl(fd, command, &found), 0);
    if (found.l_type == F_UNLCK) return "none";
    return vf_format("%s %d+%d of %s", found.l_type == F_RDLCK ? "read" : "write",
                     (int)found.l_start, (int)found.l_len,
                     found.l_pid == getpid() ? "the process"
                     : found.l_pid == -1     ? "a file"
                                             : "?");
}

IN_EACH_PLACE(the_record_locks_of_open_files_conflict_where_they_overlap) {
    const int first = open("f", O_RDWR | O_CREAT, 0666), second = open("f", O_RDWR);
    const int other = open("g", O_RDWR | O_CREAT, 0666), copy = dup(first);
    VF_ASSERT_EQ(
        lock(first, F_OFD_SETLK, F_WRLCK, 10, 10) | lock(copy, F_OFD_SETLK, F_WRLCK, 20, 10), 0);
    ASSERT_FAILS(lock(second, F_OFD_SETLK, F_RDLCK, 29, 0), EAGAIN);
    VF_ASSERT_EQ(
        lock(second, F_OFD_SETLK, F_RDLCK, 30, 0) | lock(first, F_OFD_SETLK, F_RDLCK, 40, 1), 0);
    VF_ASSERT_EQ(lock(other, F_OFD_SETLK, F_WRLCK, 0, 0) | flock(second, LOCK_EX | LOCK_NB), 0);
    VF_ASSERT_EQ(obstacle(second, F_OFD_GETLK, 10), "write 10+20 of a file");
    VF_ASSERT_EQ(obstacle(first, F_OFD_GETLK, 99), "read 30+0 of a file");
    VF_ASSERT_EQ(lock(first, F_OFD_SETLK, F_UNLCK, 16, -2) | close(first), 0);
    VF_ASSERT_EQ(obstacle(second, F_OFD_GETLK, 13), "write 10+4 of a file");
    VF_ASSERT_EQ(obstacle(second, F_OFD_GETLK, 14), "none");
    VF_ASSERT_EQ(obstacle(second, F_OFD_GETLK, 16), "write 16+14 of a file");
    VF_ASSERT_EQ(close(copy), 0);
    VF_ASSERT_EQ(obstacle(second, F_OFD_GETLK, 16), "none");
    VF_ASSERT_EQ(close(second) | close(other), 0);
}

IN_EACH_PLACE(the_process_and_an_open_file_are_different_owners) {
    put("f", "abcdef");
    const int fd = open("f", O_RDWR);
    VF_ASSERT_EQ(lseek(fd, 2, SEEK_SET), 2);
    VF_ASSERT_EQ(lockf(fd, F_TLOCK, 2), 0);
    VF_ASSERT_EQ(obstacle(fd, F_OFD_GETLK, 3), "write 2+2 of the process");
    VF_ASSERT_EQ(fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_END}),
                 0);
    VF_ASSERT_EQ(obstacle(fd, F_GETLK, 6), "write 6+0 of a file");
    ASSERT_FAILS(lock(fd, F_SETLK, F_RDLCK, 0, 0), EAGAIN);
    ASSERT_FAILS(lockf(fd, F_TEST, 0), EACCES);
    VF_ASSERT_EQ(text_of("f"), "abcdef"); /* Closing any descriptor ends the process's locks. */
    VF_ASSERT_EQ(obstacle(fd, F_OFD_GETLK, 3), "none");
    ASSERT_FAILS(lock(fd, F_OFD_SETLK, F_WRLCK, -1, 1), EINVAL);
    ASSERT_FAILS(lock(fd, F_OFD_SETLK, F_WRLCK, INT64_MAX, 2), EOVERFLOW);
    ASSERT_FAILS(fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_pid = 1}), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

static atomic_bool is_closing;

static void *close_soon(void *fd) {
    usleep(2000);
    is_closing = true;
    close(*(const int *)fd);
    return NULL;
}

IN_EACH_PLACE(a_record_lock_can_be_waited_for) {
    int first = open("f", O_RDWR | O_CREAT, 0666), second = open("f", O_RDWR);
    pthread_t closer;
    is_closing = false;
    VF_ASSERT_EQ(lock(first, F_OFD_SETLK, F_WRLCK, 0, 0), 0);
    VF_ASSERT_EQ(pthread_create(&closer, NULL, close_soon, &first), 0);
    const int result = lock(second, F_OFD_SETLKW, F_WRLCK, 5, 1);
    const bool has_waited = is_closing;
    VF_ASSERT_EQ(pthread_join(closer, NULL) | close(second) | result, 0);
    VF_ASSERT(has_waited);
}

static void lock_as_second_instance(void) {
    struct flock holder = {.l_type = F_WRLCK};
    const int fd = open("f", O_RDWR);
    const bool is_held = fcntl(fd, F_GETLK, &holder) == 0 && holder.l_pid == getppid();
    _exit(is_held && close(dup(fd)) == 0 && lockf(fd, F_TLOCK, 0) != 0 ? 1 : 0);
}

IN_EACH_PLACE(a_record_lock_excludes_a_death_test) {
    const int fd = open("f", O_RDWR | O_CREAT, 0600);
    VF_ASSERT_EQ(lockf(fd, F_TLOCK, 0), 0);
    VF_ASSERT_EXITS(1, "", lock_as_second_instance());
    VF_ASSERT_EQ(lockf(fd, F_TLOCK, 0) | close(fd), 0);
}
