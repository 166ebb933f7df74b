/* Shared memory. Block n lies at the same address in every process, far from where Windows puts
 * anything by itself. */
#include "port/windows/windows.h"

// NOLINTBEGIN(performance-no-int-to-ptr): the addresses are chosen here
#if UINTPTR_MAX > UINT32_MAX
#define BLOCK_ADDRESS(n) ((void *)(UINT64_C(0x360000000000) + ((uint64_t)(n) << 32)))
#else
#error "vfake's test library needs 64-bit Windows"
#endif

static vf_handover shared_here;
static size_t next_inherited_block;

bool vf_heap_is_checked(void) { return false; }

void *vf_pages_new(size_t size) {
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void vf_pages_free(void *pages, size_t size) {
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

static void *map_block(size_t n) {
    if (n < VF_MOST_SHARED_BLOCKS && shared_here.blocks[n] &&
        MapViewOfFileEx(shared_here.blocks[n], FILE_MAP_WRITE, 0, 0, 0, BLOCK_ADDRESS(n)))
        return BLOCK_ADDRESS(n);
    fprintf(stderr, "vfake: cannot map shared memory: error %lu\n", GetLastError());
    abort();
}

void *vf_shared_new(size_t size) {
    if (shared_here.request) return BLOCK_ADDRESS(next_inherited_block++);
    size_t n = 0;
    while (n < VF_MOST_SHARED_BLOCKS && shared_here.blocks[n]) n++;
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    if (n < VF_MOST_SHARED_BLOCKS)
        shared_here.blocks[n] = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE,
                                                   0, (DWORD)size, NULL);
    return map_block(n);
}

void vf_shared_free(void *memory, size_t size) {
    (void)size;
    HANDLE *block = &shared_here.blocks[((uintptr_t)memory - (uintptr_t)BLOCK_ADDRESS(0)) >> 32];
    UnmapViewOfFile(memory);
    CloseHandle(*block);
    *block = NULL;
}

/* The handover is named for the child, so a program that the test starts does not find it. */
typedef char handover_name[32];

static void name_handover(handover_name name, DWORD process) {
    snprintf(name, sizeof(handover_name), "vfake-run-%lu", process);
}

HANDLE vf_hand_over(DWORD process, void *request) {
    handover_name name;
    name_handover(name, process);
    HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                        sizeof(vf_handover), name);
    vf_handover *handover = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
    if (!handover) return NULL;
    *handover = shared_here;
    handover->request = request;
    UnmapViewOfFile(handover);
    return mapping;
}

void *vf_spawned_request(void) {
    if (shared_here.request) return shared_here.request;
    handover_name name;
    name_handover(name, GetCurrentProcessId());
    const vf_handover *handover =
        MapViewOfFile(OpenFileMappingA(FILE_MAP_READ, FALSE, name), FILE_MAP_READ, 0, 0, 0);
    if (!handover) return NULL;
    shared_here = *handover;
    for (size_t n = 0; n < VF_MOST_SHARED_BLOCKS; n++)
        if (shared_here.blocks[n]) map_block(n);

    /* The parent shows this output, and adds the carriage returns. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    return shared_here.request;
}

/* Windows loads a program at one address in all the processes that run it at once. */
bool vf_is_in_program(const void *address) {
    HMODULE module = NULL;
    return address && GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                             GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                         address, &module);
}
// NOLINTEND(performance-no-int-to-ptr)
