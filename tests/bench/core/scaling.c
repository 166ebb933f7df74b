/* The cost per resource in a pool of a million, beside that in a pool of a thousand.
 *
 * To set the cache aside, a thousand small pools are live at once, so both sides span the same
 * memory. Unnamed resources are walked in order, one pool after another. A name is a random access
 * to a hash table, so for named ones the small pools take turns. */
#include "core.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>

enum { FEW = 1000, MANY = 1000000, ROUNDS = 4 };

typedef enum { CHAIN, FAN } shape;
typedef enum { CREATE, FIND, DISPOSE, TEARDOWN, PHASES } phase;

typedef struct {
    shape shape;
    bool named;
    unsigned pool_count;
} layout;

static vf_factory *factories[MANY / FEW];
static item_pool *pools[MANY / FEW];
static item items[MANY];
static char names[MANY][8];

static unsigned pool_of(layout plan, unsigned i) {
    if (plan.pool_count == 1) return 0;
    return plan.named ? i % (MANY / FEW) : i / FEW;
}

/* Each uses the first in its pool, or in a chain the latest. */
static void create_all(layout plan) {
    vf_resource used[MANY / FEW] = {0};
    for (size_t pool = 0; pool < plan.pool_count; pool++)
        pools[pool] = new_item_pool(factories[pool] = vf_factory_new(NULL));
    for (unsigned i = 0; i < MANY; i++) {
        const unsigned pool = pool_of(plan, i);
        const bool is_first = !used[pool].impl;
        must(VF_CREATE(pools[pool], &items[i], .name = plan.named ? names[i] : NULL,
                       .uses = {&used[pool], is_first ? 0 : 1}));
        if (is_first || plan.shape == CHAIN) used[pool] = item_as_resource(items[i]);
    }
}

static void find_all(layout plan) {
    for (unsigned i = 0; plan.named && i < MANY; i++)
        must(VF_FIND(pools[pool_of(plan, i)], names[i], &items[i]));
}

static void dispose_all(layout plan) {
    (void)plan;
    for (size_t i = MANY; i-- > 0;) must(item_dispose(items[i]));
}

static void free_all(layout plan) {
    for (size_t pool = 0; pool < plan.pool_count; pool++) vf_factory_free(factories[pool]);
}

static void keep_best(double *best, void (*work)(layout plan), layout plan) {
    const double start = bench_now();
    work(plan);
    *best = fmin(*best, (bench_now() - start) / MANY);
}

static void measure(layout plan, double best[PHASES]) {
    keep_best(&best[CREATE], create_all, plan);
    keep_best(&best[FIND], find_all, plan);
    keep_best(&best[DISPOSE], dispose_all, plan);
    free_all(plan);
    if (plan.named) return;
    create_all(plan);
    keep_best(&best[TEARDOWN], free_all, plan);
}

static void compare(shape form, bool named) {
    static const char *const phases[] = {"Create", "Find", "Dispose", "Teardown"};
    double large[PHASES], small[PHASES];
    for (int i = 0; i < PHASES; i++) large[i] = small[i] = INFINITY;
    for (int round = 0; round < (named ? ROUNDS / 2 : ROUNDS); round++) {
        measure((layout){form, named, 1}, large);
        measure((layout){form, named, MANY / FEW}, small);
    }
    for (int i = 0; i < PHASES; i++) {
        if (i == (named ? TEARDOWN : FIND)) continue;
        char what[80];
        snprintf(what, sizeof what, "%s, each of 1,000,000 %s in a %s", phases[i],
                 named ? "named" : "unnamed", form == CHAIN ? "chain" : "fan");
        bench_within(what, "1,000 pools of 1,000", (bench_pair){large[i], small[i]},
                     BENCH_NANOSECONDS, 1.5);
    }
}

void bench_scaling(void) {
    /* Or only the large side would pay for page faults, and for merging freed blocks. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MXFAST, 0);
    for (unsigned i = 0; i < MANY; i++) snprintf(names[i], sizeof names[i], "n%u", i);
    compare(CHAIN, false);
    compare(FAN, false);
    compare(CHAIN, true);
    compare(FAN, true);
}
