/* Asking the kernel whether this process's threads are all blocked. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "redirect/time/waits.h"

/* The state follows the thread's name, which is in parentheses and may hold any character. */
static bool thread_runs(int tasks, pid_t thread) {
    char path[32], status[64] = "";
    snprintf(path, sizeof path, "%d/stat", (int)thread);
    const int fd = openat(tasks, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return true;
    const bool was_read = read(fd, status, sizeof status - 1) > 0;
    close(fd);
    const char *name_end = was_read ? strrchr(status, ')') : NULL;
    return !name_end || (name_end[2] != 'S' && name_end[2] != 'Z');
}

bool vf_any_thread_runs(bool (*is_excused)(pid_t thread)) {
    if (VF_SINGLE_THREADED) return false;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    DIR *tasks = opendir("/proc/self/task");
    bool runs = !tasks;
    for (const struct dirent *task; !runs && (task = readdir(tasks));) {
        const pid_t thread = (pid_t)strtol(task->d_name, NULL, 10);
        runs = thread > 0 && !is_excused(thread) && thread_runs(dirfd(tasks), thread);
    }
    if (tasks) closedir(tasks);
    pthread_setcancelstate(cancellation, NULL);
    return runs;
}
