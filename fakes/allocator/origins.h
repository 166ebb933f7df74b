/* The places that blocks were allocated from. Each is stored once, however many blocks it made. */
#ifndef VFAKE_FAKES_ALLOCATOR_ORIGINS_H
#define VFAKE_FAKES_ALLOCATOR_ORIGINS_H

#include <vfake/check/containers.h>
#include <vfake/check/stack.h>

typedef struct {
    vf_entry entry;
    vf_stack stack;
    size_t leaks; /* The leak report counts its blocks here. */
} block_origin;

/* Finds or adds the stack. Free the table with vf_table_free. */
block_origin *vf_origin_of(vf_table *origins, const vf_stack *stack);

#endif
