/* The structs that VF_NEW has made, found by any address inside them. */
#ifndef VFAKE_CHECK_HOLDERS_H
#define VFAKE_CHECK_HOLDERS_H

#include <vfake/check/containers.h>
#include <vfake/resource.h>

#include <stdatomic.h>

typedef struct provider_mark provider_mark;

typedef struct {
    vf_entry entry;
    const char *type;
    unsigned char *start;
    size_t size;

    /* C cannot ask whether a type has a member. But if the initialiser began with `.impl`, the
     * first byte that it set lies in the struct's own vtable, and not in that of a fake nested in
     * it. Otherwise this is NULL. */
    const unsigned char *in_own_impl;
    provider_mark *marks;
} provider_holder;

/* A vtable in a holder leads here: its `owner.type` points at this `type`. */
struct provider_mark {
    provider_mark *next;
    const provider_holder *holder;
    vf_impl *impl;
    atomic_bool is_holders_own; /* It is known not to be a nested fake's vtable. */
    char type[];
};

/* The test's teardown forgets the holder, and takes its marks off. */
void vf_holder_add(void *start, size_t size, const char *type, bool begins_with_impl);

/* NULL if there is none. Hold the fakes' lock. */
provider_holder *vf_holder_at(uintptr_t address);

#endif
