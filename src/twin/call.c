/* One call on a twin: each side gets its own arguments, both are called, and their answers are
 * compared and joined. */
#include <errno.h>

#include "port/checkers.h"
#include "twin/twin.h"

enum { MOST_TWIN_PARAMETERS = 17, LARGEST_TWIN_BUFFER = 1 << 30 };

typedef struct {
    const vf_detail_twin_type *type;
    const vf_detail_twin_method *method;
    const vf_twin_plan *plan;
    char *caller, *sides[2];            /* These are records. */
    size_t sizes[MOST_TWIN_PARAMETERS]; /* Each of the plan's buffers has that many bytes. */
} twin_call;

static const vf_detail_parameter *twin_parameter(const twin_call *call, size_t index) {
    return &call->method->signature.parameters[index];
}

static char *twin_pointer(const twin_call *call, const char *record, size_t index) {
    return VF_LOAD(char *, record + twin_parameter(call, index)->offset);
}

/* ---- Each side's own arguments ----
 *
 * The first side writes straight into the caller's buffers, and the second into copies. A buffer of
 * resources is copied for both, since each must see its own. */

static vf_resource resource_of_side(const char *at, int side, bool may_be_stale) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    const vf_twin_pair *pair = vf_twin_pair_of(resource, may_be_stale);
    return pair ? pair->sides[side] : resource;
}

static void store_resource(char *at, vf_resource resource) {
    memcpy(at, &resource, sizeof resource);
}

static int first_side_with_copy(const twin_call *call, size_t index) {
    return call->plan->parts[index].twin ? VF_FIRST_SIDE : VF_SECOND_SIDE;
}

static void split_buffer(twin_call *call, size_t index) {
    const vf_detail_parameter *parameter = twin_parameter(call, index);
    const char *original = twin_pointer(call, call->caller, index);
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

static void split_arguments(twin_call *call) {
    VF_EACH_BIT(index, call->plan->resources) {
        const size_t offset = twin_parameter(call, index)->offset;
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

/* Whether that side has changed the resource that lies `at` bytes into a buffer. */
static bool side_has_stored(const twin_call *call, size_t index, size_t at, int side) {
    const vf_resource before =
        resource_of_side(twin_pointer(call, call->caller, index) + at, side, true);
    const vf_resource after =
        VF_LOAD(vf_resource, twin_pointer(call, call->sides[side], index) + at);
    return before.handle != after.handle || before.impl != after.impl;
}

/* Gives the caller the first side's answer, with each resource in it as a twin. */
static void join_answers(const twin_call *call) {
    char *const *sides = call->sides;
    VF_EACH_BIT(index, call->plan->buffers) {
        const vf_detail_twin_type *type = call->plan->parts[index].twin;
        if (!type || twin_parameter(call, index)->pointee->is_const) continue;
        char *original = twin_pointer(call, call->caller, index);
        for (size_t at = 0; at < call->sizes[index]; at += sizeof(vf_resource)) {
            const bool was_twin = vf_twin_pair_of(VF_LOAD(vf_resource, original + at), true);
            if (was_twin || side_has_stored(call, index, at, VF_FIRST_SIDE))
                store_resource(original + at, joined(type, twin_pointer(call, sides[0], index) + at,
                                                     twin_pointer(call, sides[1], index) + at));
        }
    }
    const size_t count = call->method->signature.parameter_count;
    const vf_detail_parameter *result = twin_parameter(call, count);
    const vf_detail_twin_type *type = call->method->instead ? NULL : call->plan->parts[count].twin;
    char *to = call->caller + result->offset;
    if (type)
        store_resource(to, joined(type, sides[0] + result->offset, sides[1] + result->offset));
    else
        vf_copy_result(to, sides[0] + result->offset, result->type.size);
}

static void free_side_buffers(const twin_call *call) {
    VF_EACH_BIT(index, call->plan->buffers)
    for (int side = first_side_with_copy(call, index); call->sizes[index] && side <= VF_SECOND_SIDE;
         side++)
        vf_block_give(twin_pointer(call, call->sides[side], index),
                      vf_block_size_for(call->sizes[index]));
}

/* ---- Comparing. The first answer is shown as expected, and the second as actual. ---- */

static void name_part(vf_text *details, const twin_call *call, size_t index) {
    const char *name = twin_parameter(call, index)->name;
    vf_text_printf(details, "%s%s differs; the first is expected, and the second actual\n",
                   name ? "what was written through " : "the result", name ? name : "");
}

static void compare_presence(vf_text *details, const twin_call *call, size_t index, bool first,
                             bool second) {
    if (first == second) return;
    name_part(details, call, index);
    vf_text_printf(details, "actual:   %s resource\nexpected: %s resource\n", second ? "a" : "no",
                   first ? "a" : "no");
}

/* If a side leaves a place in a buffer alone, the place holds a resource only if it held a twin
 * before. Otherwise it may hold rubbish. */
static bool holds_resource(const twin_call *call, size_t index, size_t at, int side) {
    const vf_resource before = VF_LOAD(vf_resource, twin_pointer(call, call->caller, index) + at);
    return VF_LOAD(vf_resource, twin_pointer(call, call->sides[side], index) + at).impl &&
           (vf_twin_pair_of(before, true) || side_has_stored(call, index, at, side));
}

static void compare_items(vf_text *details, const twin_call *call, size_t index, const char *first,
                          const char *second, size_t size) {
    vf_detail_type type = call->plan->parts[index].type;
    const vf_detail_pointee *pointee = twin_parameter(call, index)->pointee;
    const bool are_bytes = size % type.size || size > UINT32_MAX ||
                           (pointee && pointee->mark == VF_DETAIL_AS_BYTES && !type.members) ||
                           (vf_kind_of(&type) == VF_DETAIL_KIND_OPAQUE && !type.members);
    type.array_size = size > type.size ? (uint32_t)size : 0;
    if (!are_bytes && vf_objects_equal(&type, second, first, NULL)) return;
    name_part(details, call, index);
    if (are_bytes)
        vf_explain_bytes(details, second, size, first, size);
    else
        vf_explain_objects(details, &type, second, first);
    if (vf_kind_of(&type) == VF_DETAIL_KIND_POINTER)
        vf_text_printf(
            details,
            "if the addresses may differ, say what must not with VF_TWIN_COMPARE(%s, %s)\n",
            call->type->name, call->method->signature.name);
}

/* Equal bytes agree without a closer look. That lets NaN agree with NaN, and follows no pointer in
 * a struct that neither side has written. */
static inline void compare_bytes(vf_text *details, const twin_call *call, size_t index,
                                 const char *first, const char *second, size_t size) {
    const vf_detail_parameter *parameter = twin_parameter(call, index);
    if (size == 0) return;
    if (!parameter->name && vf_kind_is_integer(vf_kind_of(&parameter->type))) {
        if (vf_load_bits(first, size) == vf_load_bits(second, size)) return;
    } else {
        vf_checkers_take_as_set(first, size);
        vf_checkers_take_as_set(second, size);
        if (memcmp(first, second, size) == 0) return;
    }
    compare_items(details, call, index, first, second, size);
}

static void compare_result(vf_text *details, const twin_call *call, bool compares_values) {
    const size_t index = call->method->signature.parameter_count;
    const vf_detail_parameter *result = twin_parameter(call, index);
    const char *first = call->sides[0] + result->offset, *second = call->sides[1] + result->offset;
    if (call->plan->parts[index].twin)
        compare_presence(details, call, index, VF_LOAD(vf_resource, first).impl,
                         VF_LOAD(vf_resource, second).impl);
    else if (compares_values)
        compare_bytes(details, call, index, first, second, result->type.size);
}

static void compare_buffer(vf_text *details, const twin_call *call, size_t index,
                           bool compares_values) {
    if (twin_parameter(call, index)->pointee->is_const) return;
    if (call->plan->parts[index].twin) {
        for (size_t at = 0; at < call->sizes[index] && !details->count; at += sizeof(vf_resource))
            compare_presence(details, call, index, holds_resource(call, index, at, VF_FIRST_SIDE),
                             holds_resource(call, index, at, VF_SECOND_SIDE));
    } else if (compares_values) {
        compare_bytes(details, call, index, twin_pointer(call, call->sides[0], index),
                      twin_pointer(call, call->sides[1], index), call->sizes[index]);
    }
}

/* Adds lines about the first difference. Even without `compares_values`, both sides must give a
 * resource or neither, since a twin needs two. */
static void compare_answers(vf_text *details, const twin_call *call, bool compares_values) {
    compare_result(details, call, compares_values);
    VF_EACH_BIT(index, call->plan->buffers)
    if (!details->count) compare_buffer(details, call, index, compares_values);
}

/* ---- Turns. One thread at a time is inside a twin's providers, unless its method blocks. ---- */

static atomic_bool turn_is_taken;

/* This is the frame of the call that took this thread's turn, or 0. */
static VF_THREAD_LOCAL uintptr_t turn_frame;

static void end_turn(void) {
    if (turn_frame) atomic_store_explicit(&turn_is_taken, false, memory_order_release);
    turn_frame = 0;
}

/* Returns false for a call that a provider makes within the turn. If the user's own longjmp has
 * left a turn, the thread's next call from no deeper a frame takes it over. */
static bool take_turn(uintptr_t frame) {
    if (frame < turn_frame) return false;
    if (VF_SINGLE_THREADED)
        atomic_store_explicit(&turn_is_taken, true, memory_order_relaxed);
    else
        for (unsigned attempt = 0; !turn_frame && atomic_exchange(&turn_is_taken, true); attempt++)
            vf_thread_back_off(attempt);
    turn_frame = frame;
    vf_on_unwind = end_turn;
    return true;
}

/* ---- The call ---- */

/* Measures the buffers. Adds to `refusal` if the call cannot be made twice, or compared. */
static void check_arguments(twin_call *call, vf_text *refusal) {
    const vf_twin_plan *plan = call->plan;
    const bool makes_call = !call->method->instead;
    VF_EACH_BIT(index, makes_call ? plan->unsafe : 0) {
        const bool is_pointer = vf_kind_is_address(vf_kind_of(&twin_parameter(call, index)->type));
        if (!refusal->count && (!is_pointer || twin_pointer(call, call->caller, index)))
            vf_twin_explain_refusal(refusal, plan, index);
    }
    if (makes_call && plan->result_is_unknown && !refusal->count)
        vf_twin_explain_refusal(refusal, plan, call->method->signature.parameter_count);

    VF_EACH_BIT(index, plan->buffers) {
        const bool is_copied =
            makes_call && !(plan->unsafe >> index & 1) && twin_pointer(call, call->caller, index);
        call->sizes[index] = is_copied ? vf_marked_size(&call->method->signature, call->caller,
                                                        twin_parameter(call, index))
                                       : 0;
        if (call->sizes[index] <= LARGEST_TWIN_BUFFER) continue;
        call->sizes[index] = 0;
        vf_text_printf(
            refusal,
            "%s is longer than the 1 GiB that a twin copies; did a subtraction wrap round?\n",
            twin_parameter(call, index)->name);
    }
}

/* The second side goes first, so that errno and vf_last_error are the first side's. */
static void call_sides(const twin_call *call, bool calls_both) {
    const vf_detail_twin_method *method = call->method;
    char *const second = call->sides[VF_SECOND_SIDE];
    if (calls_both && !method->instead) {
        const int saved_errno = errno;
        method->invoke(second, NULL, (vf_resource){0});
        errno = saved_errno;
    }
    method->invoke(call->sides[VF_FIRST_SIDE], calls_both ? method->instead : NULL,
                   VF_LOAD(vf_resource, second + sizeof(vf_detail_call_head)));
}

static void judge_answers(vf_text *details, const twin_call *call, bool users_rule_agrees) {
    const vf_detail_twin_method *method = call->method;
    compare_answers(details, call, !users_rule_agrees || !(method->may_differ || method->agree));
    if (!users_rule_agrees)
        vf_text_printf(details, "VF_TWIN_COMPARE(%s, %s) says that they disagree\n",
                       call->type->name, method->signature.name);
    else if (!method->may_differ)
        vf_note_check(call->type->place);
}

void vf_detail_twin_call(vf_detail_twin_method *method, void *records) {
    const bool has_turn = !method->blocks && take_turn((uintptr_t)__builtin_frame_address(0));
    const vf_twin_pair *pair =
        vf_handle_to_pointer(VF_LOAD(vf_handle, (char *)records + sizeof(vf_detail_call_head)));
    twin_call call;
    call.type = pair->type;
    call.method = method;
    call.caller = records;
    call.sides[VF_FIRST_SIDE] = call.caller + method->signature.call_size;
    call.sides[VF_SECOND_SIDE] = call.sides[VF_FIRST_SIDE] + method->signature.call_size;
    vf_text details = {0};

    vf_lock_library();
    call.plan = vf_twin_plan_of(call.type, method);
    check_arguments(&call, &details);
    const bool is_refused = details.count > 0, calls_both = !is_refused && !vf_twins_have_parted();
    split_arguments(&call);
    vf_unlock_library();

    call_sides(&call, calls_both);
    const int first_errno = errno;
    const bool is_judged = calls_both && !method->instead;
    const bool agrees = !is_judged || !method->agree || method->agree(call.sides[0], call.sides[1]);

    vf_lock_library();
    if (is_judged) judge_answers(&details, &call, agrees);
    join_answers(&call);
    vf_twin_note_call(&call.plan->layout, call.caller);
    if (details.count && !vf_twins_have_parted())
        vf_twin_report(call.type, is_refused ? "a twin cannot check" : "a twin's sides differ at",
                       &details);
    if (details.count) vf_text_free(&details);
    free_side_buffers(&call);
    vf_unlock_library();
    if (has_turn) end_turn();
    errno = first_errno;
}
