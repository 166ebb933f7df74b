/* The wrappers of malloc's family, and the calls of it that no provider answers. */
#include "redirect/entry/ledger.h"
#include "scope/scope.h"

static void *vf_pass_calloc(size_t count, size_t size) {
    return vf_ledger_note_real(VF_REAL(calloc)(count, size));
}

/* The old place is cleared first, because another thread may get it as soon as the block moves. */
static void *vf_pass_realloc(void *block, size_t size) {
    if (!block) return vf_pass_malloc(size);
    unsigned char *state = vf_ledger_state(block);
    const unsigned char before = *state;
    if (before >= VF_BLOCK_LOST) return vf_provided_resize(block, size);
    vf_ledger_changes++;
    *state = VF_BLOCK_NONE;
    void *moved = VF_REAL(realloc)(block, size);
    if (!moved && size > 0) *state = before;
    vf_ledger_note_real(moved);
    vf_ledger_changes--;
    return moved;
}

static void *vf_pass_aligned_alloc(size_t alignment, size_t size) {
    return vf_ledger_note_real(VF_REAL(aligned_alloc)(alignment, size));
}

static int vf_pass_posix_memalign(void **out, size_t alignment, size_t size) {
    const int error = VF_REAL(posix_memalign)(out, alignment, size);
    if (!error) vf_ledger_note_real(*out);
    return error;
}

/* An allocator's frames keep a new block's address after they return. A later frame that leaves
 * some words unwritten would show it to the search for leaks, which reads other threads' stacks. */
__attribute__((noinline)) static void wipe_dead_frames(void) {
    char frames[2048];
    memset(frames, 0, sizeof frames);
    __asm__ volatile("" : : "r"(frames) : "memory");
}

// clang-format off

/* The result waits in memory, because wipe_dead_frames would save a register in its own frame. */
#define THEN_WIPE(result, call) VF_DETAIL_IF_VOID(result, (call), __extension__({ \
    __typeof__(VF_NOT_VOID(result)) volatile kept = call; \
    if (!vf_is_test_thread) wipe_dead_frames(); \
    register __typeof__(VF_NOT_VOID(result)) given = kept; \
    kept = 0; \
    given; }))

/* LeakSanitizer excuses the loader's blocks by their caller, which would now be the wrapper. */
#define CALLER __builtin_return_address(0)
#define MEMORY(...) VF_WITH_SIGNATURE(MEMORY_, __VA_ARGS__)
#define MEMORY_(result, name, parameters, arguments) \
    VF_ROUTE(result vf_route_##name, result, name, parameters, arguments, VF_PASS_OF) \
    __attribute__((noinline)) static result vf_for_loader_##name parameters { \
        VF_EXCUSE_NEW_BLOCKS; \
        VF_RETURN(result) vf_pass_##name arguments; \
    } \
    VF_ENTRY(result, name, parameters, arguments, \
          atomic_load_explicit(&vf_test_redirects, memory_order_relaxed) && !vf_call_is_runners() && !vf_is_libc_code(CALLER), THEN_WIPE, \
          __lsan_disable && vf_code_holds(vf_loader_code, CALLER) ? vf_for_loader_##name arguments : VF_PASS_OF) \
    VF_EXPORT_ALLOCATOR(#name, vf_entry_##name);

VF_DETAIL_LIBC_MEMORY(MEMORY) // NOLINT(performance-no-int-to-ptr): an answer may be a pointer.

// clang-format on

/* ---- The rest of malloc's family. Only assembly names these, so each needs `used`. ---- */

__attribute__((used)) static size_t vf_alias_malloc_usable_size(void *block) {
    return vf_usable_size(block);
}
VF_EXPORT_ALLOCATOR("malloc_usable_size", vf_alias_malloc_usable_size);

__attribute__((used)) static void *vf_alias_memalign(size_t alignment, size_t size) {
    void *block = NULL;
    const int error =
        vf_entry_posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size);
    if (error) errno = error;
    return block;
}
VF_EXPORT_ALLOCATOR("memalign", vf_alias_memalign);

__attribute__((used)) static void *vf_alias_valloc(size_t size) {
    return vf_alias_memalign((size_t)getpagesize(), size);
}
VF_EXPORT_ALLOCATOR("valloc", vf_alias_valloc);

#ifdef __GLIBC__
__attribute__((used)) static void *vf_alias_pvalloc(size_t size) {
    const size_t rounded = size + -size % (size_t)getpagesize();
    if (rounded >= size) return vf_alias_valloc(rounded);
    errno = ENOMEM;
    return NULL;
}
VF_EXPORT_ALLOCATOR("pvalloc", vf_alias_pvalloc);
#endif

__attribute__((used)) static void *vf_alias_reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (!__builtin_mul_overflow(count, size, &total)) return vf_entry_realloc(block, total);
    errno = ENOMEM;
    return NULL;
}
VF_EXPORT_ALLOCATOR("reallocarray", vf_alias_reallocarray);
