/* The fake factory: the core's factory, with an overseer that injects faults and reports leaks. */
#include <vfake/fakes/factory.h>

#include <string.h>

#include <vfake/check/containers.h>
#include <vfake/check/expectation.h>
#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/check/stack.h>
#include <vfake/check/text.h>

/* A resource that the test has yet to dispose. */
typedef struct {
    vf_entry entry;
    vf_resource resource;
    vf_stack stack;
} owed_resource;

/* The survivors that one VF_CREATE made for the same callers. */
typedef struct {
    const char *site;
    const vf_stack *stack;
    vf_description first;
    size_t others;
} leaking_place;

enum { LEAKING_CREATIONS_SHOWN = 10 };

/* The fakes' lock guards this. */
typedef struct {
    vf_factory *factory; /* It is NULL once vf_factory_free is under way. */
    bool allows_survivors;
    unsigned born;
    vf_table owed;
    VF_ARRAY(leaking_place) leaks;
    size_t leaks_not_shown;
} fake_factory;

/* ---- Creating and disposing ---- */

static size_t hash_of_resource(vf_resource resource) {
    return (size_t)vf_hash_number(resource.handle + vf_hash_number((uintptr_t)resource.impl));
}

static owed_resource *find_owed(const fake_factory *fake, vf_resource resource) {
    const size_t hash = hash_of_resource(resource);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&fake->owed, hash, entry));) {
        owed_resource *owed = VF_CONTAINER(owed_resource, entry, entry);
        if (owed->resource.handle == resource.handle && owed->resource.impl == resource.impl)
            return owed;
    }
    return NULL;
}

static bool creation_is_spared(const char *type) {
    vf_text label = {0};
    vf_text_add(&label, type);
    vf_text_add(&label, ".create");
    const bool fails = vf_fault(label.items);
    vf_text_free(&label);
    return !fails;
}

static void owe_resource(void *context, vf_resource resource) {
    fake_factory *fake = context;
    if (fake->allows_survivors || !fake->factory) return;
    owed_resource *owed = vf_heap_zeroed(sizeof *owed, 1);
    owed->resource = resource;
    vf_stack_capture(&owed->stack);
    vf_fakes_lock();
    vf_table_add(&fake->owed, &owed->entry, hash_of_resource(resource));
    vf_fakes_unlock();
}

/* A death test's parent replays this, and owes nothing for what only the child created. */
static void settle_resource(void *context, const void *resource, size_t size) {
    fake_factory *fake = context;
    vf_fakes_lock();
    owed_resource *owed = find_owed(fake, *(const vf_resource *)resource);
    if (owed) {
        vf_table_remove(&fake->owed, &owed->entry);
        vf_death_log(fake->born, settle_resource, fake, resource, size);
    }
    vf_fakes_unlock();
    vf_heap_free(owed);
}

static void note_disposal(void *context, vf_resource resource) {
    settle_resource(context, &resource, sizeof resource);
}

/* ---- Leaks ---- */

static void count_leak(fake_factory *fake, const vf_survivor *survivor, const vf_stack *stack) {
    for (size_t i = 0; i < fake->leaks.count; i++) {
        leaking_place *place = &fake->leaks.items[i];
        if (place->site != survivor->created_at || memcmp(place->stack, stack, sizeof *stack) != 0)
            continue;
        place->others++;
        return;
    }
    if (fake->leaks.count == LEAKING_CREATIONS_SHOWN)
        fake->leaks_not_shown++;
    else
        VF_PUSH(fake->leaks, (leaking_place){survivor->created_at, stack,
                                             vf_resource_description(survivor->resource), 0});
}

static void note_survivor(const vf_survivor *survivor, void *context) {
    vf_fakes_lock();
    const owed_resource *owed = find_owed(context, survivor->resource);
    if (owed) count_leak(context, survivor, &owed->stack);
    vf_fakes_unlock();
}

static void report_leaking_places(void *context) {
    fake_factory *fake = context;
    vf_fakes_lock();
    fake->factory = NULL;
    for (size_t i = 0; i < fake->leaks.count && !vf_test_cut_short(); i++) {
        const leaking_place *place = &fake->leaks.items[i];
        vf_report_unmet(VF_UNMET_RELEASE, place->site,
                        "leak: %s%s never disposed\n%s"
                        "    dispose %s, or give the fake factory .allow_survivors",
                        place->first.text,
                        place->others ? vf_format(" and %zu more from here were", place->others)
                                      : " was",
                        vf_stack_text(place->stack), place->others ? "them" : "it");
    }
    if (fake->leaks_not_shown)
        vf_report_unmet(VF_UNMET_RELEASE, NULL, "leak: and %zu more from other places",
                        fake->leaks_not_shown);
    vf_heap_free(fake->leaks.items);
    vf_fakes_unlock();
}

/* ---- The factory ---- */

static void *allocate_for_factory(vf_allocator self, size_t size) {
    (void)self;
    return vf_heap_allocate(size);
}

static void free_for_factory(vf_allocator self, void *block) {
    (void)self;
    vf_heap_free(block);
}

static void *allocate_fake_pool(size_t size) { return vf_heap_zeroed(size, 1); }

static void free_fake_factory(void *fake) { vf_factory_free(((fake_factory *)fake)->factory); }

/* This is a step of its own, so that it runs even if a `destroy` callback fails the test. */
static void free_owed_resources(void *fake) { vf_table_free(&((fake_factory *)fake)->owed); }

vf_factory *vf_fake_factory_new(const vf_fake_factory_options *options) {
    static const vf_allocator_impl heap = {.allocate = allocate_for_factory,
                                           .free = free_for_factory};
    static const vf_detail_overseer overseer = {.allocate_pool = allocate_fake_pool,
                                                .may_create = creation_is_spared,
                                                .created = owe_resource,
                                                .disposed = note_disposal,
                                                .ending = report_leaking_places};
    fake_factory *fake =
        VF_NEW(fake_factory, .allows_survivors = options && options->allow_survivors,
               .born = vf_death_depth());
    fake->factory = vf_factory_new(&(vf_factory_options){
        .allocator = {0, &heap}, .on_survivor = note_survivor, .context = fake});
    vf_detail_oversee(fake->factory, &overseer);
    vf_at_teardown(free_owed_resources, fake);
    vf_at_teardown(free_fake_factory, fake);
    return fake->factory;
}
