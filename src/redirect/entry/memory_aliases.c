/* The rest of malloc's family. Only assembly names these functions, so each is marked as used. */
#include <unistd.h>

#include "redirect/entry/ledger.h"
#include "redirect/entry/symbols.h"

const char vf_has_memory_aliases;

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
