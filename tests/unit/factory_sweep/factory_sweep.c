/* The factory, with each of its allocations failed in turn. The fake allocator finds any leak. */
#include <vfake/factory.h>
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

VF_SUITE("unit.factory_sweep");

VF_RESOURCE(part, (int, number));

enum { PAST_THREE_PAGES = 3 * 64 + 2 };

static vf_factory *factory;
static part_pool *pool;
static size_t destroyed;

static int number_of(part self) { return *(int *)VF_OBJECT(self); }

static void count_destroyed(void *object) {
    (void)object;
    destroyed++;
}

static part_pool *new_pool(void) {
    static const part_impl impl = {.number = number_of};
    return VF_POOL(factory, part, .impl = &impl, .object_size = sizeof(int),
                   .destroy = count_destroyed);
}

static void free_factory(void *unused) {
    (void)unused;
    vf_factory_free(factory);
}

static void start(void) {
    destroyed = 0;
    factory = vf_factory_new(&(vf_factory_options){
        .allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL))});
    pool = new_pool();
    vf_defer(free_factory, NULL);
}

static void start_unswept(void) {
    vf_faults_pause();
    start();
    vf_faults_resume();
}

static void assert_out_of_memory(vf_status status) {
    VF_ASSERT_STATUS(status, VF_ERR_NO_MEMORY);
    VF_ASSERT_CONTAINS(vf_last_error(), "out of memory");
    VF_ASSERT(vf_faulted());
}

static const char *name_of(int number) { return vf_format("part %d", number); }

/* Gives a zeroed part if it failed, once it has checked that nothing changed. */
static part try_create(part_pool *in, int number, vf_uses uses) {
    const size_t count = VF_COUNT(in), destroyed_before = destroyed;
    part made = {0};
    const vf_status status =
        VF_CREATE(in, &made, .name = name_of(number), .object = VF_COPY(number), .uses = uses);
    if (status == VF_OK) return made;
    assert_out_of_memory(status);
    VF_ASSERT_STATUS(VF_FIND(in, name_of(number), &made), VF_ERR_NOT_FOUND);
    VF_ASSERT(!made.impl && made.handle == 0);
    VF_ASSERT_EQ(VF_COUNT(in), count);
    VF_ASSERT_EQ(destroyed, destroyed_before);
    return made;
}

static part create_unswept(part_pool *in, int number, vf_uses uses) {
    vf_faults_pause();
    const part made = try_create(in, number, uses);
    vf_faults_resume();
    VF_ASSERT(made.impl);
    return made;
}

VF_TEST(one_check_after_create_covers_the_factory_and_the_pool, .sweep = true) {
    start();
    part made = {0};
    const vf_status status = VF_CREATE(pool, &made, .name = "only");
    VF_ASSERT_STATUS(status, !vf_faulted() ? VF_OK : factory ? VF_ERR_NO_MEMORY : VF_ERR_INVALID);
    VF_ASSERT_EQ(made.impl != NULL, status == VF_OK);
}

VF_TEST(pools_and_their_names_grow_past_pages, .sweep = true) {
    start_unswept();
    part made[PAST_THREE_PAGES], listed[PAST_THREE_PAGES], found;
    for (int i = 0; i < PAST_THREE_PAGES; i++) {
        made[i] = try_create(pool, i, (vf_uses){0});
        if (!made[i].impl) made[i] = create_unswept(pool, i, (vf_uses){0});
    }
    VF_ASSERT_EQ(VF_LIST(pool, listed, PAST_THREE_PAGES), PAST_THREE_PAGES);
    for (int i = 0; i < PAST_THREE_PAGES; i++) {
        VF_ASSERT_OK(VF_FIND(pool, name_of(i), &found));
        VF_ASSERT_SAME(found, made[i]);
        VF_ASSERT_SAME(listed[i], made[i]);
        VF_ASSERT_EQ(part_number(made[i]), i);
    }
}

VF_TEST(a_failed_create_holds_nothing_that_it_would_use, .sweep = true) {
    start_unswept();
    const part first = create_unswept(pool, 1, (vf_uses){0}),
               second = create_unswept(pool, 2, (vf_uses){0});
    const part user = try_create(new_pool(), 3, VF_USES(first, second, first));
    VF_ASSERT_STATUS(part_dispose(first), user.impl ? VF_ERR_IN_USE : VF_OK);
    VF_ASSERT_STATUS(part_dispose(second), user.impl ? VF_ERR_IN_USE : VF_OK);
}

VF_TEST(a_failed_use_is_not_recorded, .sweep = true) {
    start_unswept();
    const part user = create_unswept(pool, 1, (vf_uses){0}),
               used = create_unswept(pool, 2, (vf_uses){0});
    const vf_status status = vf_factory_use(factory, VF_AS_RESOURCE(user), VF_AS_RESOURCE(used));
    if (vf_faulted()) assert_out_of_memory(status);
    VF_ASSERT_STATUS(vf_factory_unuse(factory, VF_AS_RESOURCE(user), VF_AS_RESOURCE(used)),
                     status == VF_OK ? VF_OK : VF_ERR_NOT_FOUND);
    VF_ASSERT_OK(part_dispose(used));
}

VF_TEST(a_failed_namesake_leaves_the_name_unambiguous, .sweep = true) {
    start_unswept();
    part first = create_unswept(pool, 1, (vf_uses){0}), second;
    const vf_status status = VF_CREATE(pool, &second, .name = name_of(1));
    VF_ASSERT_STATUS(VF_FIND(pool, name_of(1), &first), status == VF_OK ? VF_ERR_AMBIGUOUS : VF_OK);
}

VF_TEST(disposing_and_freeing_need_no_memory, .sweep = true) {
    start_unswept();
    part last = create_unswept(pool, 0, (vf_uses){0});
    size_t count = 1;
    for (int i = 1; i < 5; i++) {
        const part next = try_create(pool, i, VF_USES(last));
        count += next.impl != NULL;
        if (next.impl) last = next;
    }
    VF_ASSERT_OK(part_dispose(last));
    const size_t survivors = vf_factory_free(factory);
    factory = NULL;
    VF_ASSERT_EQ(survivors, count - 1);
    VF_ASSERT_EQ(destroyed, count);
}
