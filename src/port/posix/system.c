/* Time, the terminal, memory and libc's functions. */
#include "port/code.h"
#include "port/posix/optional.h"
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

/* ---- libc's functions ---- */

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

/* ---- Memory ---- */

void *vf_pages_new(size_t size) {
    const int saved_errno = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved_errno;
    return pages == MAP_FAILED ? NULL : pages;
}

void vf_pages_free(void *pages, size_t size) { munmap(pages, size); }

#if VF_LINUX_EXTRAS
#define SHARED_FLAGS (MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE)
#else
#define SHARED_FLAGS (MAP_SHARED | MAP_ANONYMOUS)
#endif

void *vf_shared_new(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, SHARED_FLAGS, -1, 0);
    if (memory != MAP_FAILED) return memory;
    perror("vfake: cannot map shared memory");
    abort();
}

void vf_shared_free(void *memory, size_t size) { munmap(memory, size); }

bool vf_is_in_program(const void *address) {
    Dl_info info;
    return address && dladdr(address, &info);
}

VF_MAY_BE_MISSING void __asan_init(void);

bool vf_heap_is_checked(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    return VF_OPTIONAL(__asan_init) || (preloaded && strstr(preloaded, "vgpreload_memcheck"));
}
