/* Descriptors and streams: vfake's own, and those whose output it captures. */
#include <wchar.h>

#include "port/posix/posix.h"

static int copy_descriptor(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int vf_private_descriptor(int descriptor) {
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    if (descriptor > STDERR_FILENO || descriptor < 0) return descriptor;
    const int moved = copy_descriptor(descriptor);
    close(descriptor);
    return moved;
}

bool vf_private_pipe(int ends[2]) {
    if (pipe(ends) != 0) return false;
    for (size_t i = 0; i < 2; i++) ends[i] = vf_private_descriptor(ends[i]);
    if (ends[0] >= 0 && ends[1] >= 0) return true;
    if (ends[0] >= 0) close(ends[0]);
    return false;
}

bool vf_write_to_stream(FILE *stream, const char *bytes, size_t size, bool spares_it) {
    const int orientation = VF_OWN(fwide, stream, 0);
    if (orientation < 0 || (orientation == 0 && !spares_it) || fileno(stream) < 0)
        return fwrite(bytes, 1, size, stream) == size;
    if (fflush(stream) != 0) return false;
    for (size_t sent = 0; sent < size;) {
        const ssize_t written = write(fileno(stream), bytes + sent, size - sent);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) sent += (size_t)written;
    }
    return true;
}

FILE *vf_divert_stdout(void) {
    fflush(stdout);
    FILE *real = fdopen(copy_descriptor(STDOUT_FILENO), "w");
    if (real) dup2(STDERR_FILENO, STDOUT_FILENO);
    return real;
}

const char *vf_temporary_folder(void) {
    const char *bazels = getenv("TEST_TMPDIR"), *users = getenv("TMPDIR");
    return bazels && *bazels ? bazels : users && *users ? users : "/tmp";
}

FILE *vf_temporary_file(void) {
    vf_text path = {0};
    vf_text_printf(&path, "%s/vfake-XXXXXX", vf_temporary_folder());
    int descriptor = mkstemp(path.items);
    if (descriptor >= 0) unlink(path.items);
    vf_text_free(&path);
    descriptor = vf_private_descriptor(descriptor);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

/* A descriptor that was closed is saved as -1, and is closed again afterwards. */
bool vf_stream_redirect(FILE *stream, FILE *file, int *saved) {
    fcntl(fileno(file), F_SETFL, O_APPEND);
    *saved = copy_descriptor(fileno(stream));
    return (*saved >= 0 || errno == EBADF) && dup2(fileno(file), fileno(stream)) >= 0;
}

void vf_stream_restore(FILE *stream, int saved) {
    if (saved >= 0) dup2(saved, fileno(stream));
    close(saved >= 0 ? saved : fileno(stream));
}

static bool are_one_file(int one, int other) {
    struct stat first, second;
    return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

#ifdef __GLIBC__
void _IO_list_lock(void), _IO_list_unlock(void);
FILE *_IO_iter_begin(void), *_IO_iter_next(FILE *stream);

void vf_stream_flush_with_kin(FILE *stream) {
    fflush(stream);
    const int saved_errno = errno, descriptor = fileno(stream);
    _IO_list_lock();
    for (FILE *it = _IO_iter_begin(); it; it = _IO_iter_next(it))
        if (it->_fileno > 0 && it->_IO_write_ptr > it->_IO_write_base &&
            are_one_file(it->_fileno, descriptor))
            fflush(it);
    _IO_list_unlock();
    errno = saved_errno;
}
#else
void vf_stream_flush_with_kin(FILE *stream) {
    (void)stream;
    fflush(NULL);
}
#endif

/* vfake's own temporary files are left out, and so is /dev/null, which anyone may have opened. */
static bool may_be_duplicate(int descriptor) {
    struct stat status;
    const int mode = fcntl(descriptor, F_GETFL) & O_ACCMODE;
    if (mode == O_RDONLY || fstat(descriptor, &status) != 0) return false;
    if (S_ISCHR(status.st_mode)) return ioctl(descriptor, TIOCGWINSZ, &(struct winsize){0}) == 0;
    return !S_ISREG(status.st_mode) || mode != O_RDWR || !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC);
}

static void add_if_duplicate(vf_duplicates *duplicates, FILE *stream, int descriptor) {
    if (descriptor > STDERR_FILENO && descriptor != fileno(stream) &&
        are_one_file(descriptor, fileno(stream)) && may_be_duplicate(descriptor))
        VF_PUSH(*duplicates, (struct vf_duplicate){descriptor, -1});
}

/* /dev/fd lists every descriptor if it lists the one that it is read by. FreeBSD's has only the
 * first three, and Linux's needs /proc. Each possible number must then be tried. */
void vf_duplicates_find(vf_duplicates *duplicates, FILE *stream) {
    const int saved_errno = errno;
    bool lists_all = false;
    DIR *folder = opendir("/dev/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        lists_all |= descriptor == dirfd(folder);
        add_if_duplicate(duplicates, stream, descriptor);
    }
    if (folder) closedir(folder);
    const long limit = lists_all ? 0 : sysconf(_SC_OPEN_MAX);
    for (int descriptor = 0; descriptor < limit; descriptor++)
        add_if_duplicate(duplicates, stream, descriptor);
    errno = saved_errno;
}

static void replace_descriptor(int descriptor, int replacement) {
    const int flags = fcntl(descriptor, F_GETFD);
    dup2(replacement, descriptor);
    fcntl(descriptor, F_SETFD, flags);
}

void vf_duplicates_redirect(vf_duplicates *duplicates, FILE *file) {
    for (size_t i = 0; i < duplicates->count; i++) {
        struct vf_duplicate *duplicate = &duplicates->items[i];
        duplicate->saved = copy_descriptor(duplicate->descriptor);
        if (duplicate->saved >= 0) replace_descriptor(duplicate->descriptor, fileno(file));
    }
}

void vf_duplicates_restore(vf_duplicates *duplicates, FILE *file) {
    for (size_t i = 0; i < duplicates->count; i++) {
        const struct vf_duplicate duplicate = duplicates->items[i];
        if (duplicate.saved < 0) continue;
        if (are_one_file(duplicate.descriptor, fileno(file)))
            replace_descriptor(duplicate.descriptor, duplicate.saved);
        close(duplicate.saved);
    }
    vf_heap_free(duplicates->items);
    *duplicates = (vf_duplicates){0};
}
