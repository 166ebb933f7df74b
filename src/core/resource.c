/* Resources: what every one can do, how a hand-written one is made, and the one place where a real
 * factory refuses those that are not its own. */
#include <string.h>

#include "core/core.h"

static const char zeroed_advice[] =
    "it has no provider; was it created, and was the status checked?";

static _Atomic(const vf_detail_watcher *) provider_watcher;

void vf_detail_set_watcher(const vf_detail_watcher *watcher) {
    atomic_store_explicit(&provider_watcher, watcher, memory_order_relaxed);
}

static const vf_detail_watcher *watcher_if_any(void) {
    return atomic_load_explicit(&provider_watcher, memory_order_relaxed);
}

/* ---- From a real resource to its slot ---- */

core_slot *vf_slot_at(const core_pool *pool, uint32_t number) {
    const page_position at = vf_page_position(number - 1);
    return &pool->segments[at.segment][at.offset]->slots[(number - 1) % PAGE_SLOTS];
}

static const core_pool *pool_of(vf_resource resource) {
    return (const void *)((const char *)resource.impl - offsetof(core_pool, impl));
}

/* Inlined by link-time optimisation, this draws false warnings that a fake is no pool. */
__attribute__((noinline)) vf_status vf_slot_find(const vf_factory *factory, vf_resource resource,
                                                 core_slot **slot) {
    if (!resource.impl) return VF_ERR_INVALID;
    if (vf_provider_sort_of(resource.impl) != VF_PROVIDER_POOL) return VF_ERR_FAKE;

    const core_pool *pool = pool_of(resource);
    if (factory && !factory->overseer && pool->is_fake) return VF_ERR_FAKE;
    const uint32_t generation = (uint32_t)(resource.handle >> 32),
                   number = (uint32_t)resource.handle;
    if (generation < atomic_load_explicit(&pool->first_generation, memory_order_acquire))
        return VF_ERR_DISPOSED;
    if (number - 1 >= atomic_load_explicit(&pool->slot_count, memory_order_acquire))
        return VF_ERR_FAKE;

    core_slot *found = vf_slot_at(pool, number);
    /* Another thread may dispose it meanwhile, so the generation is read on both sides. */
    const uint32_t before = atomic_load_explicit(&found->generation, memory_order_acquire);
    const bool live = atomic_load_explicit(&found->live, memory_order_acquire);
    if (generation < atomic_load_explicit(&found->generation, memory_order_acquire))
        return VF_ERR_DISPOSED;
    /* create_custom can put the pool's vtable beside a handle that the pool never gave out. */
    if (generation > before || !live) return VF_ERR_FAKE;
    if (factory && pool->factory != factory) return VF_ERR_FOREIGN;
    *slot = found;
    return VF_OK;
}

/* ---- Descriptions ---- */

enum { LONGEST_TYPE = 48, LONGEST_NAME = 64 };

static int bytes_to_show(const char *name) {
    size_t length = strlen(name);
    if (length <= LONGEST_NAME) return (int)length;
    length = LONGEST_NAME;
    while (length > 0 && ((unsigned char)name[length] & 0xC0) == 0x80) length--; /* UTF-8 */
    return (int)length;
}

vf_description vf_describe_named(const char *type, const char *name) {
    vf_description description;
    if (!type) type = "resource";
    if (name && *name) {
        const int shown = bytes_to_show(name);
        vf_core_format(description.text, sizeof description.text, "%.*s \"%.*s%s\"", LONGEST_TYPE,
                       type, shown, name, name[shown] ? "..." : "");
    } else {
        vf_core_format(description.text, sizeof description.text, "%.*s", LONGEST_TYPE, type);
    }
    return description;
}

vf_description vf_describe_parts(vf_resource resource, const char *type, const char *name) {
    const vf_provider_sort sort = vf_provider_sort_of(resource.impl);
    vf_description description =
        vf_describe_named(sort == VF_PROVIDER_CUSTOM ? type : resource.impl->owner.type, name);

    const size_t length = strlen(description.text), room = sizeof description.text - length;
    char *number = description.text + length;
    const unsigned long low = (uint32_t)resource.handle, high = (uint32_t)(resource.handle >> 32);
    if (high == 0)
        vf_core_format(number, room, " #%lu", low);
    else if (sort == VF_PROVIDER_POOL)
        vf_core_format(number, room, " #%lu.%lu", low, high); /* slot and generation */
    else
        vf_core_format(number, room, " #0x%llx", (unsigned long long)resource.handle);
    return description;
}

/* The factory's lock keeps another thread from freeing the name meanwhile. */
static vf_description describe_real(vf_resource resource) {
    core_slot *slot = NULL;
    if (vf_slot_find(NULL, resource, &slot) != VF_OK)
        return vf_describe_parts(resource, NULL, NULL);
    vf_lock *lock = vf_slot_page(slot)->pool->factory->lock;
    vf_lock_acquire(lock);
    const bool named = vf_slot_resource(slot).handle == resource.handle && slot->name;
    const vf_description description =
        vf_describe_parts(resource, NULL, named ? slot->name->text : NULL);
    vf_lock_release(lock);
    return description;
}

static bool says_disposed(vf_resource self) {
    return self.impl->is_disposed && self.impl->is_disposed(self);
}

vf_description vf_detail_describe(vf_resource self, const char *type) {
    if (!self.impl) {
        vf_description description;
        vf_core_format(description.text, sizeof description.text, "a zeroed %s",
                       type ? type : "resource");
        return description;
    }
    if (vf_provider_sort_of(self.impl) == VF_PROVIDER_POOL) return describe_real(self);
    if (!type && watcher_if_any()) type = watcher_if_any()->type_of(self.impl);
    /* A mock would count the call to name. */
    const bool may_ask =
        self.impl->name && self.impl->owner.sort != VF_PROVIDER_MOCK && !says_disposed(self);
    return vf_describe_parts(self, type, may_ask ? self.impl->name(self) : NULL);
}

/* ---- What every resource can do ---- */

void vf_detail_missing(vf_resource self, const char *type, const char *method) {
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "%s_%s on a zeroed %s: %s", type, method, type,
                                    zeroed_advice));
    vf_core_panic(
        vf_core_error(VF_ERR_UNIMPLEMENTED,
                      "%s_%s on %s: its provider left the method out; set .%s in its %s_impl", type,
                      method, vf_detail_describe(self, type).text, method, type));
}

static void require_live(vf_resource self, const char *type, const char *function) {
    if (self.impl && !says_disposed(self)) return;
    const vf_description description = vf_detail_describe(self, type);
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "%s on %s: %s", function, description.text,
                                    zeroed_advice));
    vf_core_panic(
        vf_core_error(VF_ERR_DISPOSED, "%s on %s, which is disposed", function, description.text));
}

void vf_detail_require_live(vf_resource self, const char *function) {
    require_live(self, NULL, function);
}

vf_handle vf_detail_extract_handle(vf_resource self, const char *type) {
    require_live(self, type, "extract_handle");
    return self.handle;
}

const char *vf_detail_name(vf_resource self, const char *type) {
    require_live(self, type, "name");
    const char *name = self.impl->name ? self.impl->name(self) : NULL;
    return name ? name : "";
}

vf_status vf_detail_dispose(vf_resource self, const char *type) {
    if (!self.impl)
        return vf_core_error(VF_ERR_INVALID, "dispose on %s: %s",
                             vf_detail_describe(self, type).text, zeroed_advice);
    return self.impl->dispose ? self.impl->dispose(self) : VF_OK;
}

vf_status vf_resource_dispose(vf_resource self) { return vf_detail_dispose(self, NULL); }

const char *vf_resource_name(vf_resource self) { return vf_detail_name(self, NULL); }

vf_description vf_resource_description(vf_resource self) { return vf_detail_describe(self, NULL); }

/* ---- Hand-written providers ---- */

/* A fake is only its handle and its vtable, so there is nothing to make. In a test, the watcher in
 * scope/providers.c takes a note of it, for messages and for VF_PROVIDER's check. */
void vf_detail_create_custom(const vf_impl *impl, const char *type) {
    if (!impl)
        vf_core_panic(vf_core_error(
            VF_ERR_INVALID, "%s_create_custom was given a null impl; pass the address of a %s_impl",
            type, type));
    const vf_detail_watcher *watcher = watcher_if_any();
    if (watcher && vf_provider_sort_of(impl) != VF_PROVIDER_POOL) watcher->note(impl, type);
}

void *vf_handle_to_pointer(vf_handle handle) {
    return (void *)(uintptr_t)handle; // NOLINT(performance-no-int-to-ptr): that is its job
}

VF_DETAIL_NORETURN __attribute__((noinline)) static void refuse_provider(vf_resource self,
                                                                         const char *type) {
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "VF_PROVIDER(%s) on a zeroed resource: %s",
                                    type, zeroed_advice));
    vf_core_panic(vf_core_error(VF_ERR_INVALID, "VF_PROVIDER(%s) on %s, whose provider is %s", type,
                                vf_resource_description(self).text,
                                self.impl->owner.sort == VF_PROVIDER_POOL
                                    ? "a pool; use VF_OBJECT"
                                    : "a mock; use the stub's .context"));
}

void *vf_detail_provider(vf_resource self, size_t offset, size_t size, const char *provider_type,
                         const vf_detail_class *cpp_class) {
    if (!self.impl || vf_provider_sort_of(self.impl) != VF_PROVIDER_CUSTOM)
        refuse_provider(self, provider_type);
    const vf_detail_watcher *watcher = watcher_if_any();
    if (watcher) watcher->check(self.impl, offset, size, provider_type, cpp_class);
    return vf_handle_to_pointer(vf_handle_from_pointer(self.impl) - offset);
}

/* ---- Refusal ---- */

enum { LONGEST_SPELLING = 80 };

vf_status vf_refuse(const vf_factory *factory, vf_status status, const char *action,
                    vf_resource resource) {
    const char *reason = "has no provider; was it created, and was the status checked?";
    if (status == VF_ERR_FAKE)
        reason = "is a fake, and a real factory takes only its own resources; create it with the "
                 "factory, or fake what uses it too";
    if (status == VF_ERR_FAKE && factory && factory->overseer)
        reason = "is another provider's fake, and a fake factory takes only its own resources; "
                 "create it with that factory";
    if (status == VF_ERR_FOREIGN) reason = "belongs to another factory";
    if (status == VF_ERR_DISPOSED) reason = "is disposed";
    return vf_core_error(status, "%s: %s %s", action, vf_resource_description(resource).text,
                         reason);
}

/* Real code would read a fake's object as one of its own. A pool that real code made on a fake
 * factory does hold that code's objects. */
static core_slot *slot_or_panic(vf_resource self, const char *function, bool is_in_fakes_file) {
    core_slot *slot = NULL;
    const vf_status status = vf_slot_find(NULL, self, &slot);
    if (status != VF_OK) vf_core_panic(vf_refuse(NULL, status, function, self));
    if (pool_of(self)->is_fake && !is_in_fakes_file && pool_of(self)->is_from_fakes_file)
        vf_core_panic(
            vf_core_error(VF_ERR_FAKE,
                          "%s: %s is a fake, which real code cannot look into; if this is the "
                          "fake's own code, include <vfake/fakes/factory.h> above it",
                          function, describe_real(self).text));
    return slot;
}

void *vf_detail_object(vf_resource self, const char *function, bool is_in_fakes_file) {
    return slot_or_panic(self, function, is_in_fakes_file)->object;
}

vf_factory *vf_detail_factory_of(vf_resource self, const char *function, bool is_in_fakes_file) {
    return vf_slot_page(slot_or_panic(self, function, is_in_fakes_file))->pool->factory;
}

vf_status vf_factory_accept(vf_factory *factory, vf_resource resource) {
    if (!factory)
        return vf_core_error(VF_ERR_INVALID, "vf_factory_accept was given a null factory");
    core_slot *slot = NULL;
    const vf_status status = vf_slot_find(factory, resource, &slot);
    return status == VF_OK ? VF_OK
                           : vf_refuse(factory, status, "cannot accept a resource", resource);
}

vf_status vf_detail_accept(vf_resource self, vf_resource other, const char *spelled,
                           const char *function, bool is_in_fakes_file) {
    core_slot *slot = NULL;
    const vf_factory *factory = vf_detail_factory_of(self, function, is_in_fakes_file);
    const vf_status status = vf_slot_find(factory, other, &slot);
    if (status == VF_OK) return VF_OK;
    char action[2 * sizeof(vf_description)];
    vf_core_format(action, sizeof action, "%s cannot accept `%.*s`", describe_real(self).text,
                   LONGEST_SPELLING, spelled);
    return vf_refuse(factory, status, action, other);
}
