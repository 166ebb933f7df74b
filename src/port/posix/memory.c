#include "port/posix/optional.h"
#include "port/posix/posix.h"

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
