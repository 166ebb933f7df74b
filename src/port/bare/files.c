/* Replacing a file whole, on the host that serves the firmware's stdio. */
#include <vfake/check/text.h>

#include "port/port.h"

char *vf_path_to_replace(const char *path) {
    const size_t size = strlen(path) + 1;
    return memcpy(vf_heap_allocate(size), path, size);
}

/* newlib's rename makes a link, which semihosting can't. Its library for semihosting has this. */
__attribute__((weak)) int _rename(const char *from, const char *to);

bool vf_replace_file(const char *from, const char *to) {
    return (_rename ? VF_OWN(_rename, from, to) : VF_OWN(rename, from, to)) == 0;
}

bool vf_exit_is_failure;

void vf_watch_exit_status(void) {}
