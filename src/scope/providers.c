/* What the test library knows of hand-written providers: which type of resource each one provides,
 * and which VF_NEW made its struct. create_custom looks that up and marks the vtable, so that
 * VF_PROVIDER has nothing to search for. */
#include "scope/providers.h"

#include <vfake/check/lock.h>
#include <vfake/check/scope.h>

#include <string.h>

#include "scope/holders.h"

/* A vtable anywhere else may be read-only, so its type is kept here. */
typedef struct {
    vf_entry entry; /* The hash stands for the vtable's address. */
    const char *type;
} unmarked_provider;

static vf_table unmarked_providers;

static size_t provider_hash(const vf_impl *impl) {
    return (uintptr_t)impl ^ (uintptr_t)impl >> 7; /* No two addresses share a hash. */
}

static unmarked_provider *find_unmarked(const vf_impl *impl) {
    return (unmarked_provider *)vf_table_find(&unmarked_providers, provider_hash(impl), NULL);
}

static void mark_provider(provider_holder *holder, const vf_impl *impl, size_t impl_size,
                          const char *type) {
    const size_t type_size = strlen(type) + 1;
    provider_mark *mark = vf_heap_allocate(sizeof *mark + type_size);
    *mark = (provider_mark){.next = holder->marks,
                            .holder = holder,
                            .impl = vf_handle_to_pointer(vf_handle_from_pointer(impl)),
                            .is_holders_own =
                                (uintptr_t)holder->in_own_impl - (uintptr_t)impl < impl_size};
    memcpy(mark->type, type, type_size);
    holder->marks = mark;
    mark->impl->owner = (vf_impl){.owner = {impl, mark->type, VF_PROVIDER_CUSTOM}}.owner;
}

static void forget_unmarked(void *unused) {
    (void)unused;
    vf_fakes_lock();
    vf_table_free(&unmarked_providers);
    unmarked_providers = (vf_table){0};
    vf_fakes_unlock();
}

static void note_unmarked(const vf_impl *impl, const char *type) {
    if (unmarked_providers.count == 0) vf_at_teardown(forget_unmarked, NULL);
    unmarked_provider *known = find_unmarked(impl);
    if (!known) {
        known = vf_heap_allocate(sizeof *known);
        vf_table_add(&unmarked_providers, &known->entry, provider_hash(impl));
    }
    known->type = type;
}

static void note_provider(const vf_impl *impl, size_t impl_size, const char *type) {
    vf_fakes_lock();
    if (impl->owner.home != impl) {
        provider_holder *holder = vf_holder_at((uintptr_t)impl);
        if (holder)
            mark_provider(holder, impl, impl_size, type);
        else
            note_unmarked(impl, type);
    }
    vf_fakes_unlock();
}

static const char *type_of_provider(const vf_impl *impl) {
    if (impl->owner.home == impl) return impl->owner.type;
    vf_fakes_lock();
    const unmarked_provider *known = find_unmarked(impl);
    const char *type = known ? known->type : NULL;
    vf_fakes_unlock();
    return type;
}

/* Only two plain names are taken for two types: `struct lamp` may be `lamp_t`. */
static bool may_be_one_type(const char *name, const char *other) {
    return strpbrk(name, " ([") || strpbrk(other, " ([");
}

/* A smaller struct may be a fake that is nested in the holder, unless the vtable is known to be the
 * holder's own. */
__attribute__((noinline)) static void judge_claim(provider_mark *mark, size_t offset, size_t size,
                                                  const char *type) {
    const provider_holder *holder = mark->holder;
    const size_t start = (uintptr_t)mark->impl - offset - (uintptr_t)holder->start;
    if (start == 0 && size == holder->size) {
        if (strcmp(type, holder->type) == 0) {
            if (!mark->is_holders_own) mark->is_holders_own = true;
            return;
        }
        if (may_be_one_type(type, holder->type)) return;
    } else if (size < holder->size && start <= holder->size - size && !mark->is_holders_own) {
        return;
    }
    vf_panic(VF_ERR_INVALID, "VF_PROVIDER(%s) on a %s whose provider was made by VF_NEW(%s)", type,
             mark->type, holder->type);
}

static void check_provider(const vf_impl *impl, size_t offset, size_t size, const char *type) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the text is const only to the core
    provider_mark *mark = (void *)((uintptr_t)impl->owner.type - offsetof(provider_mark, type));
    const bool is_usual =
        mark->is_holders_own && type == mark->holder->type && size == mark->holder->size;
    if (!is_usual) judge_claim(mark, offset, size, type);
}

void *vf_detail_new_struct(const void *initial, size_t size, size_t alignment, const char *type,
                           const char *first_initialiser) {
    void *start = vf_detail_new(initial, size, alignment);
    if (size < sizeof(vf_impl)) return start;
    vf_watch_providers();
    vf_holder_add(start, size, type,
                  strncmp(first_initialiser, ".impl", 5) == 0 &&
                      strchr(" .=", first_initialiser[5]));
    return start;
}

void vf_watch_providers(void) {
    static const vf_detail_watcher watcher = {note_provider, type_of_provider, check_provider};
    vf_detail_set_watcher(&watcher);
}
