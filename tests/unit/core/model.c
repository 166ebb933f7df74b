/* Random calls, checked against a model that is arrays and loops. */
#include "world.h"

#include <string.h>

#include <vfake/containers/table.h>

VF_SUITE("unit.factory.model");

enum { MOST = 48, STEPS = 300, ROUNDS = 150 };

static const char *const names[] = {"", "a", "b", "c", "a name that is longer than eight bytes"};

typedef struct {
    world *world;
    uint64_t random;
    bool allow_cycles;
    int count;
    node made[MOST];
    const char *name[MOST];
    bool live[MOST];
    int uses[MOST][MOST]; /* [user][used] */
} model;

static int below(model *m, int limit) {
    return (int)(vf_hash_number(++m->random) % (unsigned)limit);
}

static void step_create(model *m, int used) {
    const int id = m->count;
    const bool has_use = id > 0 && below(m, 2);
    const vf_resource item = VF_AS_RESOURCE(m->made[used]);
    const node_object object = {.world = m->world, .id = id};
    m->name[id] = names[below(m, 5)];
    const vf_status status = VF_CREATE(m->world->nodes, &m->made[id], .name = m->name[id],
                                       .object = VF_COPY(object), .uses = {&item, has_use});
    VF_ASSERT_STATUS(status, has_use && !m->live[used] ? VF_ERR_DISPOSED : VF_OK);
    if (status != VF_OK) return;
    m->live[m->count++] = true;
    m->uses[id][used] = has_use;
}

static bool is_used(const model *m, int id) {
    for (int user = 0; user < m->count; user++)
        if (m->live[user] && m->uses[user][id]) return true;
    return false;
}

static void step_dispose(model *m, int id) {
    const vf_status expected = !m->live[id]     ? VF_ERR_DISPOSED
                               : is_used(m, id) ? VF_ERR_IN_USE
                                                : VF_OK;
    VF_ASSERT_STATUS(node_dispose(m->made[id]), expected);
    if (expected == VF_OK) m->live[id] = false;
}

static void step_use(model *m, int user, int used) {
    if (!m->allow_cycles && user < used) return;
    vf_status expected = user == used ? VF_ERR_INVALID : VF_OK;
    if (!m->live[user] || !m->live[used]) expected = VF_ERR_DISPOSED;
    VF_ASSERT_STATUS(use(m->world, m->made[user], m->made[used]), expected);
    m->uses[user][used] += expected == VF_OK;
}

static void step_unuse(model *m, int user, int used) {
    for (int tries = 0; tries < 8 && !m->uses[user][used]; tries++) used = below(m, m->count);
    vf_status expected = m->uses[user][used] ? VF_OK : VF_ERR_NOT_FOUND;
    if (!m->live[user] || !m->live[used]) expected = VF_ERR_DISPOSED;
    VF_ASSERT_STATUS(unuse(m->world, m->made[user], m->made[used]), expected);
    m->uses[user][used] -= expected == VF_OK;
}

static void check_directory(const model *m, const char *name) {
    node listed[MOST], found = {0}, bearer = {0};
    const size_t count = VF_LIST(m->world->nodes, listed, MOST);
    size_t live = 0, bearers = 0;
    for (int id = 0; id < m->count; id++) {
        if (!m->live[id]) continue;
        VF_ASSERT_LT(live, count);
        VF_ASSERT_EQ(node_id(listed[live++]), id);
        if (strcmp(m->name[id], name) == 0) bearers++, bearer = m->made[id];
    }
    VF_ASSERT_EQ(count, live);
    VF_ASSERT_STATUS(VF_FIND(m->world->nodes, name, &found), bearers == 0   ? VF_ERR_NOT_FOUND
                                                             : bearers == 1 ? VF_OK
                                                                            : VF_ERR_AMBIGUOUS);
    if (bearers == 1) VF_ASSERT_SAME(found, bearer);
}

static void check_teardown(model *m) {
    const size_t before = m->world->destroyed_count, survivors = end_world(m->world);
    VF_ASSERT_EQ(before + survivors, m->count);
    VF_ASSERT_EQ((size_t)m->world->destroyed_count, m->count);
    for (int at = (int)before; at < m->count; at++) {
        const int id = m->world->destroyed[at];
        VF_ASSERT(m->live[id]);
        VF_ASSERT(m->allow_cycles || !is_used(m, id));
        m->live[id] = false;
    }
}

VF_TEST(agrees_with_the_factory, .variants = "acyclic,cyclic") {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        model *m = VF_NEW(model, .world = new_world(), .allow_cycles = *vf_variant() == 'c',
                          .random = vf_hash_number(vf_test_seed() + round));
        step_create(m, 0);
        for (int step = 0; step < STEPS; step++) {
            const int choice = below(m, 7), a = below(m, m->count), b = below(m, m->count);
            if (choice < 2 && m->count < MOST) step_create(m, a);
            if (choice == 2) step_dispose(m, a);
            if (choice == 3 || choice == 4) step_use(m, a, b);
            if (choice == 5) step_unuse(m, a, b);
            if (choice == 6) check_directory(m, names[1 + below(m, 4)]);
        }
        check_teardown(m);
    }
}
