/* The cost per resource in a pool of a million, beside that in a pool of a thousand.
 *
 * Unnamed resources are timed one small pool after another, so the small side stays in the cache.
 * A name is a random access to a hash table, which would measure only the cache: so for named ones,
 * a thousand small pools are live at once and take turns, and both sides span the same memory. */
#include "core.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>

enum { FEW = 1000, MANY = 1000000, ROUNDS = 5 };

typedef enum { CHAIN, FAN } shape;
typedef enum { CREATE, FIND, DISPOSE, TEARDOWN, PHASES } phase;

typedef struct {
    shape shape;
    bool named;
    size_t pool_count, total;
} layout;

static vf_factory *factories[MANY / FEW];
static item_pool *pools[MANY / FEW];
static item items[MANY];
static char names[MANY][8];

/* Item i is in pool i % pool_count, and uses the one before it there, or the first. */
static void create_all(layout plan) {
    for (size_t pool = 0; pool < plan.pool_count; pool++)
        pools[pool] = new_item_pool(factories[pool] = vf_factory_new(NULL));
    for (size_t row = 0; row < plan.total; row += plan.pool_count) {
        const size_t used_row = row > 0 && plan.shape == CHAIN ? row - plan.pool_count : 0;
        for (size_t pool = 0; pool < plan.pool_count; pool++) {
            const vf_resource used = item_as_resource(items[used_row + pool]);
            must(VF_CREATE(pools[pool], &items[row + pool],
                           .name = plan.named ? names[row + pool] : NULL,
                           .uses = {&used, row > 0}));
        }
    }
}

static void find_all(layout plan) {
    for (size_t row = 0; plan.named && row < plan.total; row += plan.pool_count)
        for (size_t pool = 0; pool < plan.pool_count; pool++)
            must(VF_FIND(pools[pool], names[row + pool], &items[row + pool]));
}

static void dispose_all(layout plan) {
    for (size_t i = plan.total; i-- > 0;) must(item_dispose(items[i]));
}

static void free_all(layout plan) {
    for (size_t pool = 0; pool < plan.pool_count; pool++) vf_factory_free(factories[pool]);
}

static void keep_best(double *best, void (*work)(layout plan), layout plan) {
    const double start = bench_now();
    work(plan);
    *best = fmin(*best, (bench_now() - start) / (double)plan.total);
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
    for (int round = 0; round < (named ? 2 : ROUNDS); round++) {
        measure((layout){form, named, 1, MANY}, large);
        if (named) measure((layout){form, true, MANY / FEW, MANY}, small);
        for (int i = 0; !named && i < 10; i++) measure((layout){form, false, 1, FEW}, small);
    }
    for (int i = 0; i < PHASES; i++) {
        if (i == (named ? TEARDOWN : FIND)) continue;
        char what[80];
        snprintf(what, sizeof what, "%s, each of 1,000,000 %s in a %s", phases[i],
                 named ? "named" : "unnamed", form == CHAIN ? "chain" : "fan");
        bench_within(what, named ? "1,000 pools of 1,000, in turn" : "each of 1,000",
                     (bench_pair){large[i], small[i]}, BENCH_NANOSECONDS, 2);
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
