#include "port/windows/windows.h"

void *vf_windows_calloc(size_t count, size_t size) {
    void *block = size && count > SIZE_MAX / size ? NULL : malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

/* The library's files are bytes, and children must not inherit them. Only the first letter counts.
 */
FILE *vf_windows_fopen(const char *path, const char *mode) {
    return VF_OWN(_fsopen, path, ((const char[]){*mode, 'b', 'N', '\0'}), _SH_DENYNO);
}

void *vf_windows_memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it drops const, as memmem does
    if (part_size == 0) return (void *)(uintptr_t)bytes;
    for (size_t at = 0; size - at >= part_size; at++) {
        char *found =
            memchr((const char *)bytes + at, *(const char *)part, size - at - part_size + 1);
        if (!found || memcmp(found, part, part_size) == 0) return found;
        at = (size_t)(found - (const char *)bytes);
    }
    return NULL;
}

char *vf_windows_stpcpy(char *to, const char *from) {
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

int vf_windows_unsetenv(const char *name) { return VF_OWN(_putenv_s, name, ""); }

/* gcc reaches each thread-local variable through this function. The one in libgcc calls malloc, and
 * a wrapped malloc reads thread-local variables, so the two would call each other for ever. A
 * thread's copies stay until the process ends. */
typedef struct {
    size_t size, alignment;
    _Atomic uintptr_t slot_plus_one;
    const void *initial;
} thread_variable;

void *__emutls_get_address(void *description);

void *__emutls_get_address(void *description) {
    thread_variable *variable = description;
    const DWORD saved_error = GetLastError();
    uintptr_t none = 0;
    if (!variable->slot_plus_one)
        atomic_compare_exchange_strong(&variable->slot_plus_one, &none, TlsAlloc() + 1);
    const DWORD slot = (DWORD)(variable->slot_plus_one - 1);
    char *copy = TlsGetValue(slot);
    if (!copy) {
        copy = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY | HEAP_GENERATE_EXCEPTIONS,
                         variable->size + variable->alignment);
        copy += -(uintptr_t)copy & (variable->alignment - 1);
        if (variable->initial) memcpy(copy, variable->initial, variable->size);
        if (!TlsSetValue(slot, copy)) FatalAppExitA(0, "too many thread-local variables");
    }
    SetLastError(saved_error);
    return copy;
}
