/* Each test checks a result that a race would spoil; ThreadSanitizer checks the rest. */
#include "world.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

VF_SUITE("unit.factory.threads");

enum { THREADS = 4, ROUNDS = 2000 };

typedef struct {
    world *world;
    node nodes[ROUNDS];
    atomic_int arrived, successes;
    atomic_bool is_over;
    void (*work)(void *shared, int thread);
} team;

static void *join_team(void *shared) {
    team *all = shared;
    const int thread = all->arrived++;
    while (all->arrived < THREADS) sched_yield();
    all->work(all, thread);
    return NULL;
}

static team *new_team(int nodes) {
    team *all = VF_NEW(team, .world = new_world());
    for (int i = 0; i < nodes; i++) all->nodes[i] = add_named(all->world, vf_format("%d", i));
    return all;
}

static void run(team *all, void (*work)(void *shared, int thread)) {
    pthread_t threads[THREADS];
    all->work = work;
    for (int i = 0; i < THREADS; i++)
        VF_ASSERT_EQ(pthread_create(&threads[i], NULL, join_team, all), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void churn(void *shared, int thread) {
    team *all = shared;
    for (int i = 0; i < ROUNDS; i++) {
        const char *name = vf_format("%d of %d", i, thread);
        const node mine = add_node_with((node_object){.world = all->world, .id = i}, name,
                                        VF_USES(all->nodes[0]));
        node found = {0}, listed[2];
        VF_ASSERT_OK(VF_FIND(all->world->nodes, name, &found));
        VF_ASSERT_EQ(node_id(found), i);
        VF_ASSERT_GE(VF_LIST(all->world->nodes, listed, 2), 2);
        VF_ASSERT_STATUS(node_dispose(all->nodes[0]), VF_ERR_IN_USE);
        if (i % 2) VF_ASSERT_OK(node_dispose(mine));
    }
}

VF_TEST(create_find_list_and_dispose_in_one_growing_pool) {
    team *all = new_team(1);
    run(all, churn);
    VF_ASSERT_EQ(end_world(all->world), 1 + THREADS * ROUNDS / 2);
}

static void dispose_all(void *shared, int thread) {
    team *all = shared;
    for (int i = 0; i < ROUNDS; i++) {
        const vf_status status = node_dispose(all->nodes[i]);
        all->successes += status == VF_OK;
        VF_ASSERT(status == VF_OK || status == VF_ERR_DISPOSED, "on thread %d", thread);
    }
}

VF_TEST(only_one_dispose_wins) {
    team *all = new_team(ROUNDS);
    run(all, dispose_all);
    VF_ASSERT_EQ((int)all->successes, ROUNDS);
    VF_ASSERT_EQ((size_t)all->world->destroyed_count, ROUNDS);
}

static void dispose_or_use(void *shared, int thread) {
    team *all = shared;
    for (int i = 0; i < ROUNDS; i++) {
        leaf user;
        if (thread == 0)
            node_dispose(all->nodes[i]);
        else if (VF_CREATE(all->world->leaves, &user, .uses = VF_USES(all->nodes[i])) == VF_OK)
            VF_ASSERT_EQ(node_id(all->nodes[i]), 0);
    }
}

VF_TEST(a_resource_is_either_used_or_disposed) {
    team *all = new_team(ROUNDS);
    run(all, dispose_or_use);
    VF_ASSERT_EQ(VF_COUNT(all->world->leaves), (THREADS - 1) * VF_COUNT(all->world->nodes));
}

/* The others wait at each resource, so that they are describing it when it goes. */
static void dispose_or_describe(void *shared, int thread) {
    team *all = shared;
    for (int i = 0; i < 100; i++) {
        if (thread == 0) {
            sched_yield();
            VF_ASSERT_OK(node_dispose(all->nodes[i]));
        }
        while (unuse(all->world, all->nodes[100], all->nodes[i]) == VF_ERR_NOT_FOUND) {
            VF_ASSERT_STARTS_WITH(node_description(all->nodes[i]).text, "node ");
            sched_yield();
        }
    }
}

VF_TEST(a_resource_can_be_described_while_it_is_disposed) {
    team *all = new_team(101);
    run(all, dispose_or_describe);
    VF_ASSERT_EQ(VF_COUNT(all->world->nodes), 1);
}

static void cycle_factories(void *shared, int thread) {
    const team *all = shared;
    for (int i = 0; i < 200; i++) {
        world *own = new_world();
        const node made = add_node(own, thread);
        VF_ASSERT_EQ(node_id(made), thread);
        VF_ASSERT_EQ(end_world(own), 1);
        VF_ASSERT_STATUS(node_dispose(made), VF_ERR_DISPOSED);
        VF_ASSERT_STATUS(node_dispose(all->nodes[0]), VF_ERR_DISPOSED);
    }
}

VF_TEST(factories_come_and_go_while_stale_resources_are_touched) {
    team *all = new_team(1);
    end_world(all->world);
    run(all, cycle_factories);
}

static void keep_own_error(void *shared, int thread) {
    team *all = shared;
    VF_ASSERT_EQ(vf_last_error(), "");
    vf_error(VF_ERR_INVALID, "%d", thread);
    for (all->successes++; all->successes < THREADS;) sched_yield();
    VF_ASSERT_EQ(vf_last_error(), vf_format("%d", thread));
}

VF_TEST(each_thread_has_its_own_last_error) { run(new_team(0), keep_own_error); }

/* Counting takes the factory's lock, so it would hang if this thread held that. */
static void assert_unlocked(world *it) { VF_ASSERT_LE(VF_COUNT(it->nodes), 2); }

static void assert_unlocked_in_destroy(const node_object *object) {
    assert_unlocked(object->world);
}

static void call_everything(void *shared, int thread) {
    world *it = ((team *)shared)->world;
    if (thread != 0) return;
    it->on_allocator_call = assert_unlocked;
    const node used = add_named(it, "used");
    const node user =
        add_node_with((node_object){.world = it, .on_destroy = assert_unlocked_in_destroy}, "user",
                      VF_USES(used));
    VF_ASSERT_OK(use(it, user, used));
    VF_ASSERT_OK(unuse(it, user, used));
    VF_ASSERT_OK(node_dispose(user));
    it->on_allocator_call = NULL;
}

VF_TEST(callbacks_and_the_allocator_run_with_no_lock_held) { run(new_team(0), call_everything); }

static void use_every_lock(const team *all) {
    node listed[ROUNDS];
    VF_LIST(all->world->nodes, listed, ROUNDS);
    vf_factory *factory = vf_factory_new(NULL);
    VF_POOL(factory, node, .impl = &real_node_impl);
    vf_factory_free(factory);
}

static void fork_among_busy_threads(void *shared, int thread) {
    team *all = shared;
    while (thread != 0 && !all->is_over) use_every_lock(all);
    for (int i = 0; thread == 0 && i < 20; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            _exit(VF_COUNT(all->world->nodes) == ROUNDS ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        if (status != 0) break;
        all->successes++;
    }
    all->is_over = true;
}

VF_TEST(a_forked_child_inherits_no_held_lock, .timeout = 120) {
    team *all = new_team(ROUNDS);
    run(all, fork_among_busy_threads);
    VF_ASSERT_EQ((int)all->successes, 20);
}
