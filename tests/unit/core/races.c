/* Races made certain: a rival acts just before a chosen lock is taken, as another thread could. */
#include "world.h"

#include <pthread.h>

VF_SUITE("unit.factory.races");

static world *it;
static node contested, successor;

static _Thread_local int locks_to_go;
static void (*rival)(void);

int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (locks_to_go > 0 && --locks_to_go == 0) rival();
    return __real_pthread_mutex_lock(mutex);
}

static void *nothing(void *unused) { return unused; }

static void set_up(void) {
    pthread_t thread; /* a process with one thread takes no locks */
    VF_ASSERT_EQ(pthread_create(&thread, NULL, nothing, NULL), 0);
    pthread_join(thread, NULL);
    it = new_world();
    contested = add_named(it, "contested");
}

static void before_lock(int number, void (*act)(void)) {
    locks_to_go = number;
    rival = act;
}

static void replaces_it(void) {
    VF_ASSERT_OK(node_dispose(contested));
    successor = add_named(it, "successor");
}

VF_TEST(a_resource_replaced_at_the_last_moment) {
    set_up();
    const node user = add_node(it, 1);
    node found[2] = {0};
    before_lock(1, replaces_it);
    VF_IT("is not disposed again") {
        VF_ASSERT_STATUS(node_dispose(contested), VF_ERR_DISPOSED);
    }
    VF_IT("is not used by a new one") {
        VF_ASSERT_STATUS(VF_CREATE(it->nodes, found, .uses = VF_USES(contested)), VF_ERR_DISPOSED);
    }
    VF_IT("is not used by an old one") {
        VF_ASSERT_STATUS(use(it, user, contested), VF_ERR_DISPOSED);
    }
    VF_IT("is not found") {
        VF_ASSERT_STATUS(VF_FIND(it->nodes, "contested", found), VF_ERR_NOT_FOUND);
    }
    VF_IT("is not listed") {
        VF_ASSERT_EQ(VF_LIST(it->nodes, found, 2), 2);
        VF_ASSERT_SAME(found[1], successor);
    }
    VF_IT("is not given its successor's name") {
        VF_ASSERT_LACKS(node_description(contested).text, "\"");
    }
    VF_ASSERT_EQ(locks_to_go, 0, "the call took no lock");
    VF_ASSERT_OK(node_dispose(successor));
    VF_ASSERT_EQ(VF_COUNT(it->nodes), 1);
}

static leaf add_leaf(const char *name) {
    leaf added;
    VF_ASSERT_OK(VF_CREATE(it->leaves, &added, .name = name));
    return added;
}

static int crowd;

static void adds_a_crowd(void) {
    for (int i = 0; i < crowd; i++) add_leaf(vf_format("%d", i));
}

/* The first named resource needs a page of slots and a table of names. */
VF_TEST(a_pool_that_another_thread_grows_first_loses_nothing) {
    for (crowd = 1; crowd < 100; crowd *= 9) {
        for (int lock = 1; lock <= 6; lock++) {
            set_up();
            before_lock(lock, adds_a_crowd);
            const leaf late = add_leaf("late");
            leaf found;
            VF_ASSERT_EQ(VF_COUNT(it->leaves), crowd + 1);
            VF_ASSERT_OK(VF_FIND(it->leaves, "0", &found));
            VF_ASSERT_OK(VF_FIND(it->leaves, "late", &found));
            VF_ASSERT_SAME(found, late);
            VF_ASSERT_EQ(end_world(it), crowd + 2);
        }
    }
}

static node_pool *rivals_pool;

static node_pool *shared_pool(void) {
    return VF_POOL(it->factory, node, .impl = &real_node_impl, .shared = true);
}

static void asks_for_the_pool(void) { rivals_pool = shared_pool(); }

VF_TEST(threads_that_ask_for_a_shared_pool_at_once_get_the_same) {
    for (int lock = 1; lock <= 2; lock++) {
        set_up();
        before_lock(lock, asks_for_the_pool);
        const node_pool *mine = shared_pool();
        VF_ASSERT_EQ(mine, rivals_pool);
    }
}

static void must_not_lock(void) { vf_record_failure(VF_HERE, "the call took a lock"); }

VF_TEST(vf_object_takes_no_lock) {
    set_up();
    before_lock(1, must_not_lock);
    const int id = node_id(contested);
    locks_to_go = 0;
    VF_ASSERT_EQ(id, 0);
}

static void comes_after_destroy(void) { VF_ASSERT_EQ((size_t)it->destroyed_count, 1); }

static void *dispose_contested(void *status) {
    *(vf_status *)status = node_dispose(contested);
    return NULL;
}

VF_TEST(once_destroy_has_returned_any_thread_may_dispose_what_it_used) {
    set_up();
    const node user = add_user(it, 1, contested);
    before_lock(2, comes_after_destroy);
    VF_ASSERT_OK(node_dispose(user));
    VF_ASSERT_EQ(locks_to_go, 0, "its uses were undone with no lock");

    pthread_t thread;
    vf_status status = VF_ERR_INVALID;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, dispose_contested, &status), 0);
    pthread_join(thread, NULL);
    VF_ASSERT_OK(status);
}
