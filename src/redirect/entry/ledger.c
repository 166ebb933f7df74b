/* The ledger of blocks, which ledger.h describes. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>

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

VF_ORIGINAL(usable_size, "malloc_usable_size");

size_t vf_usable_size(void *block) {
    if (block && *vf_ledger_state(block) >= VF_BLOCK_LOST) return *vf_ledger_size(block);
    return VF_CALL_ORIGINAL(usable_size, vf_usable_size)(block);
}
