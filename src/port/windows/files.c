/* Replacing a file whole. */
#include "port/windows/windows.h"

char *vf_path_to_replace(const char *path) {
    const DWORD size = GetFullPathNameA(path, 0, NULL, NULL);
    if (size == 0) return errno = EINVAL, NULL;
    char *whole = vf_heap_allocate(size);
    GetFullPathNameA(path, size, whole, NULL);
    return whole;
}

bool vf_replace_file(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

bool vf_exit_is_failure;

void vf_watch_exit_status(void) {}
