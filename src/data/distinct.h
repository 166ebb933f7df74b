/* Drawing items until enough differ. */
#ifndef VFAKE_DATA_DISTINCT_H
#define VFAKE_DATA_DISTINCT_H

#include "data/draw.h"
#include "value/value.h"

/* Its memory lasts until the test ends, so a failure midway leaks nothing. */
typedef struct vf_distinct {
    const char *site;
    size_t wanted, repeats;
    vf_entry *entries;
    vf_table keys;
    vf_draw_mark mark;
} vf_distinct;

/* Returns memory for `count` items, until the test ends. It refuses a count that is absurd. */
void *vf_new_items(const char *site, size_t count, size_t size, size_t alignment);

void vf_distinct_begin(vf_distinct *set, const char *site, size_t wanted);

/* Draw one item between these two. The second says whether it is new, and fails the test when no
 * more can be found. */
void vf_distinct_try(vf_distinct *set);
bool vf_distinct_accept(vf_distinct *set, uint64_t key);

/* Reads a value. A real that its own type takes for 0 is 0: a negative zero, or the smallest
 * numbers in a program that was linked with -ffast-math. */
vf_value vf_distinct_read(const vf_detail_type *type, const void *at);

/* Equal values have equal keys. Where a value can't be read, the key is of the choices drawn so
 * far. */
uint64_t vf_distinct_key(const vf_detail_type *type, const void *value);

#endif
