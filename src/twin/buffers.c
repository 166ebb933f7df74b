/* Each side's own arguments. The first side writes straight into the caller's buffers, and the
 * second into copies. A buffer of resources is copied for both, since each must see its own. */
#include <string.h>

#include "mock/history.h"
#include "mock/parameters.h"
#include "port/checkers.h"
#include "twin/twin.h"

size_t vf_twin_measure(const vf_twin_call *call, size_t index) {
    const vf_detail_pointee *pointee = vf_twin_parameter(call, index)->pointee;
    if (pointee->mark == VF_DETAIL_AS_POINTEE) return pointee->size;
    if (pointee->mark == VF_DETAIL_AS_STRING)
        return strlen(vf_twin_pointer(call, call->caller, index));
    return vf_measured_size(call->caller, index, pointee);
}

static vf_resource resource_of_side(const char *at, int side, bool may_be_stale) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    const vf_twin_pair *pair = vf_twin_pair_of(resource, may_be_stale);
    return pair ? pair->sides[side] : resource;
}

static void store_resource(char *at, vf_resource resource) {
    memcpy(at, &resource, sizeof resource);
}

static int first_side_with_copy(const vf_twin_call *call, size_t index) {
    return call->plan->parts[index].twin ? VF_FIRST_SIDE : VF_SECOND_SIDE;
}

static void split_buffer(vf_twin_call *call, size_t index) {
    const vf_detail_parameter *parameter = vf_twin_parameter(call, index);
    const char *original = vf_twin_pointer(call, call->caller, index);
    const size_t size = call->sizes[index];
    if (call->plan->parts[index].twin) vf_checkers_take_as_set(original, size);
    for (int side = first_side_with_copy(call, index); side <= VF_SECOND_SIDE; side++) {
        char *copy = memcpy(vf_block_take(vf_block_size_for(size)), original, size);
        for (size_t at = 0; call->plan->parts[index].twin && at < size; at += sizeof(vf_resource))
            store_resource(copy + at,
                           resource_of_side(original + at, side, !parameter->pointee->is_const));
        memcpy(call->sides[side] + parameter->offset, (const void *)&copy, sizeof copy);
    }
}

void vf_twin_split_arguments(vf_twin_call *call) {
    VF_EACH_BIT(index, call->plan->resources) {
        const size_t offset = vf_twin_parameter(call, index)->offset;
        for (int side = VF_FIRST_SIDE; side <= VF_SECOND_SIDE; side++)
            store_resource(call->sides[side] + offset,
                           resource_of_side(call->caller + offset, side, false));
    }
    VF_EACH_BIT(index, call->plan->buffers)
    if (call->sizes[index]) split_buffer(call, index);
}

/* A zeroed resource stays zeroed. */
static vf_resource joined(const vf_detail_twin_type *type, const char *first, const char *second) {
    const vf_resource resource = VF_LOAD(vf_resource, first);
    return resource.impl ? vf_twin_of(type, resource, VF_LOAD(vf_resource, second)) : resource;
}

bool vf_twin_side_stored(const vf_twin_call *call, size_t index, size_t at, int side) {
    const vf_resource before =
        resource_of_side(vf_twin_pointer(call, call->caller, index) + at, side, true);
    const vf_resource after =
        VF_LOAD(vf_resource, vf_twin_pointer(call, call->sides[side], index) + at);
    return before.handle != after.handle || before.impl != after.impl;
}

void vf_twin_join_answers(const vf_twin_call *call) {
    char *const *sides = call->sides;
    VF_EACH_BIT(index, call->plan->buffers) {
        const vf_detail_twin_type *type = call->plan->parts[index].twin;
        if (!type || vf_twin_parameter(call, index)->pointee->is_const) continue;
        char *original = vf_twin_pointer(call, call->caller, index);
        for (size_t at = 0; at < call->sizes[index]; at += sizeof(vf_resource)) {
            const bool was_twin = vf_twin_pair_of(VF_LOAD(vf_resource, original + at), true);
            if (was_twin || vf_twin_side_stored(call, index, at, VF_FIRST_SIDE))
                store_resource(original + at,
                               joined(type, vf_twin_pointer(call, sides[0], index) + at,
                                      vf_twin_pointer(call, sides[1], index) + at));
        }
    }
    const size_t count = call->method->signature.parameter_count;
    const vf_detail_parameter *result = vf_twin_parameter(call, count);
    const vf_detail_twin_type *type = call->method->instead ? NULL : call->plan->parts[count].twin;
    char *to = call->caller + result->offset;
    if (type)
        store_resource(to, joined(type, sides[0] + result->offset, sides[1] + result->offset));
    else
        vf_copy_result(to, sides[0] + result->offset, result->type.size);
}

void vf_twin_free_buffers(const vf_twin_call *call) {
    VF_EACH_BIT(index, call->plan->buffers)
    for (int side = first_side_with_copy(call, index); call->sizes[index] && side <= VF_SECOND_SIDE;
         side++)
        vf_block_give(vf_twin_pointer(call, call->sides[side], index),
                      vf_block_size_for(call->sizes[index]));
}
