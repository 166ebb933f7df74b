/* Time, the terminal, temporary files, descriptors and libc's functions. */
#include <vfake/check/containers.h>

#include "port/code.h"
#include "port/posix/posix.h"

int64_t vf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * VF_BILLION + now.tv_nsec + 1;
}

void vf_sleep(int64_t nanoseconds) {
    const int saved_errno = errno;
    const struct timespec span = {.tv_sec = (time_t)(nanoseconds / VF_BILLION),
                                  .tv_nsec = (long)(nanoseconds % VF_BILLION)};
    nanosleep(&span, NULL);
    errno = saved_errno;
}

bool vf_glob_matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}

void vf_trap(void) { raise(SIGTRAP); }

long vf_process_id(void) { return getpid(); }

unsigned vf_terminal_width(FILE *stream) {
    const char *type = getenv("TERM");
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || (type && strcmp(type, "dumb") == 0))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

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
static bool may_be_twin(int descriptor) {
    struct stat status;
    const int mode = fcntl(descriptor, F_GETFL) & O_ACCMODE;
    if (mode == O_RDONLY || fstat(descriptor, &status) != 0) return false;
    if (S_ISCHR(status.st_mode)) return ioctl(descriptor, TIOCGWINSZ, &(struct winsize){0}) == 0;
    return !S_ISREG(status.st_mode) || mode != O_RDWR || !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC);
}

void vf_twins_find(vf_twins *twins, FILE *stream) {
    const int saved_errno = errno;
    DIR *folder = opendir("/dev/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != fileno(stream) &&
            are_one_file(descriptor, fileno(stream)) && may_be_twin(descriptor))
            VF_PUSH(*twins, (struct vf_twin_descriptor){descriptor, -1});
    }
    if (folder) closedir(folder);
    errno = saved_errno;
}

static void replace_descriptor(int descriptor, int replacement) {
    const int flags = fcntl(descriptor, F_GETFD);
    dup2(replacement, descriptor);
    fcntl(descriptor, F_SETFD, flags);
}

void vf_twins_redirect(vf_twins *twins, FILE *file) {
    for (size_t i = 0; i < twins->count; i++) {
        struct vf_twin_descriptor *twin = &twins->items[i];
        twin->saved = copy_descriptor(twin->descriptor);
        if (twin->saved >= 0) replace_descriptor(twin->descriptor, fileno(file));
    }
}

void vf_twins_restore(vf_twins *twins, FILE *file) {
    for (size_t i = 0; i < twins->count; i++) {
        const struct vf_twin_descriptor twin = twins->items[i];
        if (twin.saved < 0) continue;
        if (are_one_file(twin.descriptor, fileno(file)))
            replace_descriptor(twin.descriptor, twin.saved);
        close(twin.saved);
    }
    vf_heap_free(twins->items);
    *twins = (vf_twins){0};
}

typedef union {
    vf_any_function function;
    void *address;
} code_address;

static void *module_holding(const void *address) {
    Dl_info info;
    return address && dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* The parts of libc, and a sanitizer that stands before it, are each known by one function. */
static bool is_in_libc(const void *address) {
    static const char *const landmarks[] = {"getpid", "exit", "malloc", "pthread_join", "fma"};
    for (size_t i = 0; i < sizeof landmarks / sizeof *landmarks; i++)
        if (module_holding(dlsym(RTLD_NEXT, landmarks[i])) == module_holding(address)) return true;
    return false;
}

vf_any_function vf_libc_function_behind(vf_any_function mock, const char *name) {
    if (mock == (vf_any_function)(atexit)) return (vf_any_function)vf_at_exit;
    const int saved_errno = errno;
    /* A header may have renamed the function, as it does open to open64. */
    const void *address = (code_address){mock}.address;
    Dl_info symbol = {0};
    const bool is_exported = address && dladdr(address, &symbol) && symbol.dli_saddr == address;
    void *found = dlsym(RTLD_NEXT, is_exported ? symbol.dli_sname : name);
    if (found && !is_in_libc(found)) found = NULL;
    (void)VF_OWN(dlerror, );
    errno = saved_errno;
    return (code_address){.address = found}.function;
}
