#ifndef VFAKE_BENCH_CORE_H
#define VFAKE_BENCH_CORE_H

#include <vfake/factory.h>

#include "bench/support/bench.h"

VF_RESOURCE(item, (uint64_t, plus, (uint64_t, amount)));

enum { OBJECT_SIZE = 32 };

item_pool *new_item_pool(vf_factory *factory);

/* Panics unless the status is VF_OK. */
static inline void must(vf_status status) {
    if (status != VF_OK) vf_panic(status, "%s", vf_last_error());
}

void bench_scaling(void);

#endif
