/* Replacing a file whole. */
#include "port/posix/posix.h"

char *vf_path_to_replace(const char *path) {
    struct stat status;
    const bool exists = VF_OWN(stat, path, &status) == 0;
    if (!*path || (exists && !S_ISREG(status.st_mode))) {
        errno = !*path ? ENOENT : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    /* A link goes on leading to the file. */
    char *start = VF_OWN(realpath, exists ? path : *path == '/' ? "/" : ".", NULL);
    if (!start) return NULL;
    vf_text whole = {0};
    vf_text_printf(&whole, "%s%s%s", exists || start[1] ? start : "",
                   exists || *path == '/' ? "" : "/", exists ? "" : path);
    free(start);
    return whole.items;
}

bool vf_replace_file(const char *from, const char *to) {
    const int descriptor = open(from, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool is_durable = VF_OWN(fsync, descriptor) == 0;
    const int error = errno;
    close(descriptor);
    errno = error;
    return is_durable && VF_OWN(rename, from, to) == 0;
}

bool vf_exit_is_failure;

#ifdef __GLIBC__
static void note_whether_exit_fails(int status, void *unused) {
    (void)unused;
    vf_exit_is_failure = status != 0;
}

void vf_watch_exit_status(void) { VF_OWN(on_exit, note_whether_exit_fails, NULL); }
#else
void vf_watch_exit_status(void) {}
#endif
