#include <errno.h>
#include <sys/mman.h>

#include "port/port.h"

void *vf_pages_new(size_t size) {
    const int saved_errno = errno;
    void *pages =
        VF_OWN(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved_errno;
    return pages == MAP_FAILED ? NULL : pages;
}

void vf_pages_free(void *pages, size_t size) { VF_OWN(munmap, pages, size); }
