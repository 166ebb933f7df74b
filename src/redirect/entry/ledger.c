/* The ledger of blocks, and the calls of malloc's family that no provider answers. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "redirect/entry/entry.h"
#include "redirect/entry/ledger.h"

#ifdef SYS_mmap2
#define MAPPING_CALL SYS_mmap2
#else
#define MAPPING_CALL SYS_mmap
#endif

vf_ledger_link vf_ledger_root[VF_BRANCH_SIZE];
_Atomic(vf_ledger_leaf *) vf_newest_leaf;
VF_THREAD_LOCAL volatile unsigned vf_ledger_changes;

/* Gives whether this thread made the node. A sanitizer's mmap may not be ready yet. */
static bool add_node(vf_ledger_link *link, size_t size) {
    if (*link) return false;
    const long pages = vf_real_syscall(MAPPING_CALL, 0, (long)size, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == -1) {
        fputs("vfake: the redirect has no memory left for its ledger of blocks\n", stderr);
        abort();
    }
    void *absent = NULL;
    if (atomic_compare_exchange_strong(link, &absent, (void *)pages)) // NOLINT(*-no-int-to-ptr)
        return true;
    vf_real_syscall(SYS_munmap, pages, (long)size, 0, 0, 0, 0);
    return false;
}

vf_ledger_leaf *vf_ledger_grow(const void *block) {
    vf_ledger_link *link =
        &vf_ledger_root[vf_ledger_index(block, VF_LEAF_BITS + VF_BRANCH_BITS, VF_BRANCH_SIZE)];
    add_node(link, sizeof vf_ledger_root);
    link = (vf_ledger_link *)*link + vf_ledger_index(block, VF_LEAF_BITS, VF_BRANCH_SIZE);
    const bool is_new = add_node(link, sizeof(vf_ledger_leaf));
    vf_ledger_leaf *leaf = *link;
    if (!is_new) return leaf;
    leaf->start = (uintptr_t)block & ~(((uintptr_t)VF_LEAF_CELLS << VF_GRAIN_BITS) - 1);
    while (!atomic_compare_exchange_weak(&vf_newest_leaf, &leaf->older, leaf)) continue;
    return leaf;
}

void *vf_pass_calloc(size_t count, size_t size) {
    return vf_ledger_note_real(vf_real_calloc(count, size));
}

/* The old place is cleared first, because another thread may get it as soon as the block moves. */
void *vf_pass_realloc(void *block, size_t size) {
    if (!block) return vf_pass_malloc(size);
    unsigned char *state = vf_ledger_state(block);
    const unsigned char before = *state;
    if (before >= VF_BLOCK_LOST) return vf_provided_resize(block, size);
    vf_ledger_changes++;
    *state = VF_BLOCK_NONE;
    void *moved = vf_real_realloc(block, size);
    if (!moved && size > 0) *state = before;
    vf_ledger_note_real(moved);
    vf_ledger_changes--;
    return moved;
}

void *vf_pass_aligned_alloc(size_t alignment, size_t size) {
    return vf_ledger_note_real(vf_real_aligned_alloc(alignment, size));
}

int vf_pass_posix_memalign(void **out, size_t alignment, size_t size) {
    const int error = vf_real_posix_memalign(out, alignment, size);
    if (!error) vf_ledger_note_real(*out);
    return error;
}

VF_ORIGINAL(usable_size, "malloc_usable_size");

size_t vf_usable_size(void *block) {
    if (block && *vf_ledger_state(block) >= VF_BLOCK_LOST) return *vf_ledger_size(block);
    return VF_CALL_ORIGINAL(usable_size, vf_usable_size)(block);
}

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

__attribute__((used)) static void *vf_alias_reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (!__builtin_mul_overflow(count, size, &total)) return vf_entry_realloc(block, total);
    errno = ENOMEM;
    return NULL;
}
VF_EXPORT_ALLOCATOR("reallocarray", vf_alias_reallocarray);
