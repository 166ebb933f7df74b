/* What a resource costs: to call, to create and dispose, and to keep. */
#include "core.h"

#include <vfake/fakes/factory.h>

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static uint64_t plus(item self, uint64_t amount) { return self.handle + amount; }

static const item_impl impl = {.plus = plus};

/* Volatile, so that the compiler can see through neither call, and hoists nothing out of a loop. */
static const item_impl *volatile provider = &impl;
static uint64_t (*volatile bare)(item self, uint64_t amount) = plus;
static volatile uint64_t sink;

/* A call takes a few cycles, and where one call site happens to fall can add or save two. */
#define AT_MANY_SITES _Pragma("GCC unroll 16")

static void call_forwarded(size_t count) {
    uint64_t sum = 0;
    AT_MANY_SITES
    for (size_t i = 0; i < count; i++) sum = item_plus((item){i, provider}, sum);
    sink = sum;
}

static void call_bare(size_t count) {
    uint64_t sum = 0;
    AT_MANY_SITES
    for (size_t i = 0; i < count; i++) sum = bare((item){i, &impl}, sum);
    sink = sum;
}

item_pool *new_item_pool(vf_factory *factory) {
    return VF_POOL(factory, item, .impl = &impl, .object_size = OBJECT_SIZE);
}

static void create_and_dispose(size_t count) {
    vf_factory *factory = vf_factory_new(NULL);
    item_pool *items = new_item_pool(factory);
    for (size_t i = 0; i < count; i++) {
        item made;
        must(VF_CREATE(items, &made));
        must(item_dispose(made));
    }
    vf_factory_free(factory);
}

static uint64_t plus_object(item self, uint64_t amount) {
    return *(uint64_t *)VF_OBJECT(self) + amount;
}

static item real_item, fake_item;

static item item_with_object(vf_factory *factory) {
    static const item_impl methods = {.plus = plus_object};
    item made;
    must(VF_CREATE(VF_POOL(factory, item, .impl = &methods, .object_size = OBJECT_SIZE), &made));
    return made;
}

static void call_item(item called, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum = item_plus(called, sum);
    sink = sum;
}

static void call_real(size_t count) { call_item(real_item, count); }

static void call_fake(size_t count) { call_item(fake_item, count); }

static void malloc_and_free(size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *volatile block = malloc(OBJECT_SIZE);
        free(block);
    }
}

static double heap_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* Counts malloc's own headers and padding too. */
static double bytes_beyond_object(size_t count) {
    const double before = heap_in_use();
    vf_factory *factory = vf_factory_new(NULL);
    item_pool *items = new_item_pool(factory);
    item made;
    for (size_t i = 0; i < count; i++) must(VF_CREATE(items, &made));
    const double taken = heap_in_use() - before;
    vf_factory_free(factory);
    return taken / (double)count - OBJECT_SIZE;
}

/* Many short rounds, so that some escape whatever else the machine is doing. */
static bench_pair best_of_many(bench_work *ours, bench_work *theirs, size_t count) {
    bench_pair best = {INFINITY, INFINITY};
    for (int i = 0; i < 50; i++) {
        const bench_pair times = bench_both(ours, theirs, count);
        best = (bench_pair){fmin(best.ours, times.ours), fmin(best.theirs, times.theirs)};
    }
    return best;
}

static void *do_nothing(void *unused) { return unused; }

int main(void) {
    bench_within("Forwarded call", "call through a function pointer",
                 best_of_many(call_forwarded, call_bare, 200000), BENCH_NANOSECONDS, 1.2);
    vf_factory *factory = vf_factory_new(NULL);
    real_item = item_with_object(factory);
    fake_item = item_with_object(vf_fake_factory_new(NULL));
    bench_within("Call on a fake factory's resource", "on a real factory's",
                 best_of_many(call_fake, call_real, 200000), BENCH_NANOSECONDS, 1.1);
    must(item_dispose(fake_item));
    vf_factory_free(factory);
    bench_within("Create and dispose", "malloc and free",
                 best_of_many(create_and_dispose, malloc_and_free, 20000), BENCH_NANOSECONDS, 5);
    bench_limit("Live unnamed resource, beyond its object, of 1,000", bytes_beyond_object(1000),
                BENCH_BYTES, 96);
    bench_limit("Live unnamed resource, beyond its object, of 1,000,000",
                bytes_beyond_object(1000000), BENCH_BYTES, 96);
    bench_scaling();

    /* Last, since from here on the process takes its locks. */
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) != 0) return 1;
    pthread_join(thread, NULL);
    bench_within("Create and dispose, in a process with threads", "malloc and free",
                 best_of_many(create_and_dispose, malloc_and_free, 20000), BENCH_NANOSECONDS, 5);
    return 0;
}
