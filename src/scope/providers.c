/* What a test learns from create_custom: which type of resource a hand-written vtable provides, and
 * which block of VF_NEW it lies in. The first names a fake in a message, and the second lets
 * VF_PROVIDER refuse the wrong struct. The vtable itself is never written. */
#include "scope/scope.h"

/* ---- VF_NEW's blocks ---- */

typedef struct {
    uintptr_t start;
    size_t size; /* It is 0 for a vtable that lies in no block. */
    const char *type;
    const vf_detail_class *cpp_class;

    /* C cannot ask whether a type has a member, so a struct with a vtable of its own looks just
     * like one that has a smaller fake nested in it. But if the initialiser began with `.impl`, the
     * first byte that it set is in the struct's own vtable. This is that byte's address, or 0. */
    uintptr_t in_own_vtable;
    bool has_nested_vtable; /* The initialiser began with a member's `.impl`. */
} new_block;

typedef struct {
    vf_entry entry;
    new_block block;
} filed_block;

/* A block's span is the least power of two that it fits in. It is filed under its start, rounded
 * down to a multiple of its span, so an address inside it leads to that multiple or the next. */
static vf_table new_blocks;
static size_t spans_in_use;

static size_t hash_in_span(uintptr_t address, size_t span) {
    return (size_t)vf_hash_number((address & ~(span - 1)) + span / 2);
}

static new_block block_round(uintptr_t address) {
    for (size_t spans = spans_in_use; spans; spans &= spans - 1) {
        const size_t span = spans & -spans;
        for (size_t back = 0; back < 2; back++) {
            const size_t hash = hash_in_span(address - back * span, span);
            for (vf_entry *entry = NULL; (entry = vf_table_find(&new_blocks, hash, entry));) {
                const new_block *block = &VF_CONTAINER(filed_block, entry, entry)->block;
                if (address - block->start < block->size) return *block;
            }
        }
    }
    return (new_block){0};
}

static void forget_block(void *filed) {
    vf_lock_library();
    vf_table_remove(&new_blocks, &((filed_block *)filed)->entry);
    vf_unlock_library();
    vf_heap_free(filed);
}

/* Returns the designator in `.impl = x`, `.door.impl = x` or `.door = {.impl = x`, or else NULL. */
static const char *impl_designator(const char *initialiser) {
    const char *found = strstr(initialiser, ".impl");
    if (*initialiser != '.' || !found || !strchr(" .=", found[5])) return NULL;
    const char *before = found;
    while (before > initialiser && *--before == ' ') continue;
    return *before == '{' || found < initialiser + strcspn(initialiser, "=") ? found : NULL;
}

void *vf_detail_new_struct(const void *initial, size_t size, size_t alignment, const char *type,
                           const char *first_initialiser, const vf_detail_class *cpp_class) {
    unsigned char *start = vf_detail_new(initial, size, alignment);
    if (size < sizeof(vf_impl)) return start;
    vf_watch_providers();
    filed_block *filed = vf_heap_allocate(sizeof *filed);
    const char *designator = impl_designator(first_initialiser);
    filed->block = (new_block){.start = (uintptr_t)start,
                               .size = size,
                               .type = type,
                               .cpp_class = cpp_class,
                               .has_nested_vtable = designator && designator != first_initialiser};
    if (designator == first_initialiser)
        for (size_t i = 0; i < size && !filed->block.in_own_vtable; i++)
            if (start[i]) filed->block.in_own_vtable = (uintptr_t)&start[i];
    size_t span = 2;
    while (span < size) span *= 2;
    vf_lock_library();
    spans_in_use |= span;
    vf_table_add(&new_blocks, &filed->entry, hash_in_span((uintptr_t)start, span));
    vf_unlock_library();
    vf_at_teardown(forget_block, filed);
    return start;
}

/* ---- create_custom ---- */

/* The providers form a tree, in which each pair of bits of a vtable's hash chooses a branch.
 * VF_PROVIDER reads it without the lock, which would hide the races of a fake's callers from TSan.
 * Teardown forgets the newest first, so it only ever removes a leaf. */
typedef struct known_provider {
    const vf_impl *impl;
    _Atomic(struct known_provider *) branches[4];
    const char *type;
    new_block block;
    atomic_bool is_blocks_own; /* The vtable is known not to be that of a nested fake. */
    _Atomic(const char *)
        nested_type; /* VF_PROVIDER has taken it for a nested fake of this type. */
} known_provider;

static _Atomic(known_provider *) known_providers;

static _Atomic(known_provider *) *place_of_provider(const vf_impl *impl, known_provider **found) {
    _Atomic(known_provider *) *place = &known_providers;
    for (uint64_t path = vf_hash_number((uintptr_t)impl);; path >>= 2) {
        *found = atomic_load_explicit(place, memory_order_acquire);
        if (!*found || (*found)->impl == impl) return place;
        place = &(*found)->branches[path & 3];
    }
}

static void forget_provider(void *leaf) {
    known_provider *known = leaf;
    vf_lock_library();
    *place_of_provider(known->impl, &known) = NULL;
    vf_unlock_library();
}

/* An address may have held another vtable earlier, as one on the stack often has. The type is NULL
 * for a vtable that create_custom has not seen, such as one behind a spy. */
static void note_provider(const vf_impl *impl, const char *type) {
    known_provider *known = NULL;
    vf_lock_library();
    _Atomic(known_provider *) *place = place_of_provider(impl, &known);
    const bool is_new = !known;
    if (is_new) known = vf_alloc(sizeof *known);
    known->type = type;
    const new_block block = block_round((uintptr_t)impl);
    if (block.start != known->block.start || block.size != known->block.size ||
        block.type != known->block.type) {
        known->block = block;
        known->is_blocks_own = false;
        known->nested_type = NULL;
    }
    if (is_new) {
        known->impl = impl;
        *place = known;
        vf_at_teardown(forget_provider, known);
    }
    vf_unlock_library();
}

static const char *type_of_provider(const vf_impl *impl) {
    known_provider *known = NULL;
    vf_lock_library();
    place_of_provider(impl, &known);
    const char *type = known ? known->type : NULL;
    vf_unlock_library();
    return type;
}

const char *vf_resource_type_at(const vf_impl *impl) {
    return vf_detail_is_pool_impl(impl) ? impl->owner.type : type_of_provider(impl);
}

/* ---- VF_PROVIDER ---- */

/* Only two plain names are taken for two types: `struct lamp` may be `lamp_t`. */
static bool may_be_one_type(const char *name, const char *other) {
    return strpbrk(name, " ([") || strpbrk(other, " ([");
}

static bool is_base_or_same(const vf_detail_class *base, const vf_detail_class *made) {
    if (base == made || base == made->holder) return true;
    return base->catches_pointer && made->throw_pointer &&
           VF_OWN(*base->catches_pointer, made->throw_pointer);
}

/* A class's own vtable leads to that class or a base, and any other is a nested fake's. One header
 * can give two source files or libraries a class each, so the same name will do as well. */
static bool suits_in_cpp(const known_provider *known, size_t size, const char *type,
                         const vf_detail_class *named) {
    const new_block *block = &known->block;
    const vf_detail_class *made = block->cpp_class;
    return !made->impl_of || made->impl_of(vf_handle_to_pointer(block->start)) != known->impl ||
           is_base_or_same(named, made) || (size == block->size && strcmp(type, block->type) == 0);
}

/* The struct that is named must be the whole block, or else a fake that is nested in it. One vtable
 * can't be both, in whichever order the two are named. Returns the name that is wrong, or NULL. */
static const char *wrong_name_in_c(known_provider *known, size_t size, const char *type,
                                   bool holds_own_vtable) {
    const new_block *block = &known->block;
    const bool is_own = atomic_load_explicit(&known->is_blocks_own, memory_order_relaxed);
    const char *nested_type = atomic_load_explicit(&known->nested_type, memory_order_relaxed);
    const bool is_whole = size == block->size;
    if (is_whole && (type == block->type || strcmp(type, block->type) == 0)) {
        if (!is_own && !nested_type)
            atomic_store_explicit(&known->is_blocks_own, true, memory_order_relaxed);
        return nested_type;
    }
    if (is_whole && may_be_one_type(type, block->type)) return NULL;
    if (is_own || holds_own_vtable || (is_whole && !block->has_nested_vtable)) return type;
    if (!nested_type) atomic_store_explicit(&known->nested_type, type, memory_order_relaxed);
    return NULL;
}

static void check_provider(const vf_impl *impl, size_t offset, size_t size, const char *type,
                           const vf_detail_class *cpp_class) {
    known_provider *known = NULL;
    place_of_provider(impl, &known);
    if (!known) note_provider(impl, NULL), place_of_provider(impl, &known);
    if (!known || known->block.size == 0) return;
    const new_block *block = &known->block;
    const bool holds_own_vtable = block->in_own_vtable - (uintptr_t)impl < size - offset;
    const size_t start = (uintptr_t)impl - offset - block->start;
    if (size <= block->size && start <= block->size - size) {
        /* A private `impl` hides a class's bases. */
        if (!cpp_class || !block->cpp_class ||
            (!cpp_class->holder && cpp_class != block->cpp_class))
            type = wrong_name_in_c(known, size, type, holds_own_vtable);
        else if (suits_in_cpp(known, size, type, cpp_class))
            return;
    }
    if (!type) return;
    const char *resource = type_of_provider(impl);
    vf_panic(VF_ERR_INVALID, "VF_PROVIDER(%s) on a %s whose provider was made by VF_NEW(%s)%s",
             type, resource ? resource : "resource", block->type,
             holds_own_vtable && size < block->size
                 ? "; if it is a nested fake, give that member first"
                 : "");
}

void vf_watch_providers(void) {
    static const vf_detail_watcher watcher = {note_provider, type_of_provider, check_provider};
    vf_detail_set_watcher(&watcher);
}
