/* Each side's own arguments, and the caller's answer.
 *
 * A walk over the arguments lists the regions behind their marked pointers, and the *patches*: the
 * places that hold a twin or such a pointer. Regions that overlap form one *block*, so arguments
 * that are one buffer stay one. Each side gets a copy of each block that it may write to or that
 * has a patch. After the call, the first side's copies are written back. */
#include <stdlib.h>

#include "port/checkers.h"
#include "twin/twin.h"

enum { LARGEST_TWIN_BUFFER = 1 << 30, SIDE_GUARD = 64, FILLER = 0xA5 };

/* These are the bits of a region's `holds`, which say what lies in it or behind it. */
enum { HOLDS_TWIN = 1, IS_STRUCT_OF_TWINS = 2, HOLDS_OUTPUT = 4 };

typedef struct vf_twin_block {
    char *start;
    size_t size;
    unsigned holds;
    const char *name;
    char *memory[VF_SIDES], *copies[VF_SIDES];
    size_t memory_size;
} twin_block;

/* What is to stand at a place in the caller's memory: on each side, or after the call. */
typedef struct vf_twin_patch {
    char *place;
    const vf_twin_pair *pair; /* With NULL, the place holds a pointer. */
    const char *pointer;
} twin_patch;

/* A pointer to const with no mark, which both sides get as it is. */
typedef struct vf_twin_unmarked {
    const char *name, *pointer;
} unmarked_pointer;

static void *grown_list(vf_arena *memory, const void *items, size_t *capacity, size_t item_size) {
    const size_t count = *capacity;
    *capacity = count ? 2 * count : 4;
    void *grown = vf_arena_take(memory, *capacity * item_size, _Alignof(max_align_t));
    return count ? memcpy(grown, items, count * item_size) : grown;
}

#define APPEND(call, list, ...)                                                               \
    ((call)->list.count < (call)->list.capacity                                               \
         ? (void)0                                                                            \
         : (void)((call)->list.items =                                                        \
                      grown_list(&(call)->memory, (call)->list.items, &(call)->list.capacity, \
                                 sizeof *(call)->list.items)),                                \
     (void)((call)->list.items[(call)->list.count++] = (__VA_ARGS__)))

static void store_resource(char *at, vf_resource resource) {
    memcpy(at, &resource, sizeof resource);
}

static void store_pointer(char *at, const char *pointer) {
    memcpy(at, (const void *)&pointer, sizeof pointer);
}

/* ---- The walk over the arguments ---- */

typedef struct {
    const vf_twin_part *owner; /* the struct that holds the part, or NULL */
    bool is_writable;          /* The memory may be an output, and so hold rubbish. */
    bool is_output;
    unsigned depth;
} whereabouts;

static bool begin_refusal(vf_twin_call *call) {
    const bool is_first = !call->is_refused;
    call->is_refused = true;
    return is_first;
}

static unsigned refuse(vf_twin_call *call, const vf_twin_part *part, const vf_twin_part *owner) {
    if (begin_refusal(call)) vf_twin_explain_refusal(&call->problem, call->plan, part, owner);
    return 0;
}

static unsigned gather_resource(vf_twin_call *call, char *at, bool may_be_stale) {
    if (may_be_stale) vf_checkers_take_as_set(at, sizeof(vf_resource));
    const vf_twin_pair *pair = vf_twin_pair_of(VF_LOAD(vf_resource, at), may_be_stale);
    /* To any other twin, a tape's resource is a plain one. */
    if (!pair || pair->root->tape != call->self->root->tape) return 0;
    APPEND(call, patches, (twin_patch){at, pair, NULL});
    return HOLDS_TWIN;
}

/* A twin is known by its bytes. Any other pointer in such a struct could be a callback. */
static unsigned gather_unknown(vf_twin_call *call, const vf_twin_part *part, char *at,
                               whereabouts here) {
    const size_t size = part->type.size;
    if (!here.depth) return refuse(call, part, NULL);
    unsigned holds = 0;
    for (size_t offset = 0; size % sizeof(void *) == 0 && offset < size; offset += sizeof(void *)) {
        if (size - offset >= sizeof(vf_resource) && gather_resource(call, at + offset, true)) {
            holds = HOLDS_TWIN;
            offset += sizeof(vf_resource) - sizeof(void *);
        } else if (!here.is_writable && vf_may_be_address(at + offset)) {
            refuse(call, part, NULL);
        }
    }
    return holds;
}

static unsigned gather(vf_twin_call *call, const vf_twin_part *part, char *owner, whereabouts here);

static bool can_copy(vf_twin_call *call, const vf_twin_part *buffer, size_t size, unsigned depth) {
    const bool is_unsized = !buffer->marking && buffer->pointee->mark == VF_DETAIL_AS_STRING;
    if (buffer->is_writable && is_unsized) return refuse(call, buffer, NULL);
    if (buffer->is_writable && call->plan->compares_values && buffer->item->role == VF_TWIN_UNKNOWN)
        return refuse(call, buffer->item, NULL);
    if (size > LARGEST_TWIN_BUFFER && begin_refusal(call))
        vf_text_printf(
            &call->problem,
            "%s is longer than the 1 GiB that a twin copies; did a subtraction wrap round?\n",
            buffer->name);
    if (depth == VF_DEEPEST_MARK && begin_refusal(call))
        vf_text_printf(&call->problem, "%s " VF_TOO_DEEP "\n", buffer->name);
    return size <= LARGEST_TWIN_BUFFER && !(depth && call->is_refused);
}

/* An empty output gets a copy too, since its guards show a write. */
static bool needs_empty_copy(const vf_twin_part *buffer) {
    return buffer->is_writable && !buffer->is_shared && !vf_twin_is_shared(buffer);
}

static unsigned gather_buffer(vf_twin_call *call, const vf_twin_part *buffer, char *owner,
                              whereabouts here) {
    const vf_twin_part *item = buffer->item;
    const bool has_only_values = vf_twin_holds_only_values(item);
    if (here.is_writable && !buffer->is_writable && has_only_values) return 0;
    char *start = VF_LOAD(char *, owner + buffer->offset);
    const size_t size = vf_twin_buffer_size(buffer, owner);
    if (!can_copy(call, buffer, size, here.depth) || !(size || needs_empty_copy(buffer))) return 0;

    unsigned holds = buffer->is_writable ? HOLDS_OUTPUT : 0;
    const whereabouts inside = {NULL, buffer->is_writable, buffer->is_output, here.depth + 1};
    for (size_t at = 0; !has_only_values && at < vf_twin_items_size(buffer, size);
         at += item->type.size)
        holds |= gather(call, item, start + at, inside);
    if (holds && item->role != VF_TWIN_RESOURCE) holds |= IS_STRUCT_OF_TWINS;
    APPEND(call, regions, (vf_twin_region){buffer, owner, start, size, holds});
    APPEND(call, patches, (twin_patch){owner + buffer->offset, NULL, start});
    return holds;
}

/* In an output, a pointer with no mark may be rubbish. compare.c refuses one that the call leaves.
 */
static unsigned gather_pointer(vf_twin_call *call, const vf_twin_part *part, char *owner, char *at,
                               whereabouts here) {
    if (here.is_output && !(part->item && part->is_writable)) return 0;
    if (here.is_writable) vf_checkers_take_as_set(at, sizeof(void *));
    if (!vf_pointer_at(at)) return 0;
    if (part->item) return gather_buffer(call, part, owner, here);
    if (part->is_writable || part->hides_parts) return refuse(call, part, here.owner);
    if (!here.is_writable)
        APPEND(call, unmarked, (unmarked_pointer){part->name, vf_pointer_at(at)});
    return 0;
}

static unsigned gather(vf_twin_call *call, const vf_twin_part *part, char *owner,
                       whereabouts here) {
    if (vf_twin_holds_only_values(part)) return 0;
    unsigned holds = 0;
    char *at = owner + part->offset;
    for (size_t left = vf_type_item_count(&part->type); left > 0; left--, at += part->type.size) {
        if (part->role == VF_TWIN_RESOURCE) {
            holds |= gather_resource(call, at, here.is_writable);
        } else if (part->role == VF_TWIN_UNKNOWN) {
            holds |= gather_unknown(call, part, at, here);
        } else if (part->members) {
            here.owner = part;
            for (size_t i = 0; i < part->members->count; i++)
                holds |= gather(call, &part->members->parts[i], at, here);
        } else {
            holds |= gather_pointer(call, part, owner, at, here);
        }
    }
    return holds;
}

/* ---- Blocks, and their copies ---- */

static int compare_starts(const void *a, const void *b) {
    const uintptr_t left = (uintptr_t)((const twin_block *)a)->start,
                    right = (uintptr_t)((const twin_block *)b)->start;
    return (left > right) - (left < right);
}

static bool lies_in(const twin_block *block, const char *address) {
    return address == block->start || (uintptr_t)address - (uintptr_t)block->start < block->size;
}

static void form_blocks(vf_twin_call *call) {
    for (size_t i = 0; i < call->regions.count; i++) {
        const vf_twin_region *it = &call->regions.items[i];
        APPEND(call, blocks,
               (twin_block){it->start, it->size, it->holds, .name = it->buffer->name});
    }
    twin_block *blocks = call->blocks.items;
    const size_t count = call->blocks.count;
    if (count > 1) qsort(blocks, count, sizeof *blocks, compare_starts);
    call->blocks.count = 0;
    for (size_t i = 0; i < count;) {
        twin_block block = blocks[i++];
        for (; i < count && lies_in(&block, blocks[i].start); i++) {
            const size_t end = (size_t)(blocks[i].start - block.start) + blocks[i].size;
            if (end > block.size) block.size = end;
            if (blocks[i].holds > block.holds) block.name = blocks[i].name;
            block.holds |= blocks[i].holds;
        }
        if (block.holds) blocks[call->blocks.count++] = block;
    }
}

/* A provider may keep the address of a const struct, so a copy of one lasts until the test ends. */
static bool is_lasting(const twin_block *block) {
    return block->holds == (HOLDS_TWIN | IS_STRUCT_OF_TWINS);
}

/* A copy is aligned as its original is, up to a page for one that could go to a disk directly. */
static void copy_block(twin_block *block, int side) {
    const uintptr_t bits = (uintptr_t)block->start | (block->size < 512 ? 16 : 4096);
    const size_t alignment = bits & -bits;
    block->memory_size = block->size + alignment + 2 * (size_t)SIDE_GUARD;
    char *memory =
        is_lasting(block) ? vf_alloc(block->memory_size) : vf_block_take(block->memory_size);
    char *copy = memory + SIDE_GUARD + (-((uintptr_t)memory + SIDE_GUARD) & (alignment - 1));
    memset(copy - SIDE_GUARD, FILLER, SIDE_GUARD);
    memset(copy + block->size, FILLER, SIDE_GUARD);
    copy[block->size + SIDE_GUARD] = '\0'; /* A side may return text that it has not ended. */
    block->memory[side] = memory;
    block->copies[side] = memcpy(copy, block->start, block->size);
    if (!vf_guard_size) return;
    vf_checkers_forbid(copy - SIDE_GUARD, SIDE_GUARD);
    vf_checkers_forbid(copy + block->size, SIDE_GUARD);
}

static char *unconst(const char *pointer) {
    return (char *)(uintptr_t)pointer; // NOLINT(performance-no-int-to-ptr): it drops const
}

char *vf_twin_to_side(const vf_twin_call *call, int side, const char *address) {
    const size_t in_record = (uintptr_t)address - (uintptr_t)call->caller;
    if (in_record < call->plan->signature.call_size) return call->sides[side] + in_record;
    for (size_t low = 0, high = call->blocks.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const twin_block *block = &call->blocks.items[middle];
        const size_t offset = (uintptr_t)address - (uintptr_t)block->start;
        if (lies_in(block, address)) return block->copies[side] + offset;
        if ((uintptr_t)address < (uintptr_t)block->start)
            high = middle;
        else
            low = middle + 1;
    }
    return unconst(address);
}

static char *to_caller(const vf_twin_call *call, int side, const char *address) {
    for (size_t i = 0; address && i < call->blocks.count; i++) {
        const twin_block *block = &call->blocks.items[i];
        const size_t offset = (uintptr_t)address - (uintptr_t)block->copies[side];
        if (offset <= block->size) return block->start + offset;
    }
    return unconst(address);
}

static void apply_patch(const vf_twin_call *call, const twin_patch *patch, int side) {
    char *place = vf_twin_to_side(call, side, patch->place);
    if (place == patch->place) return; /* The place is in const memory that both sides share. */
    if (patch->pair)
        store_resource(place, patch->pair->sides[side]);
    else
        store_pointer(place, vf_twin_to_side(call, side, patch->pointer));
}

static void retire_block(const vf_twin_plan *plan, const twin_block *block);

/* A length such as `end - begin` changes when `begin` leads to a copy. */
static const vf_twin_part *moved_length(const vf_twin_call *call) {
    uint64_t lengths[VF_MOST_TWIN_PARAMETERS];
    call->plan->method->measure(call->sides[VF_FIRST_SIDE], lengths);
    for (const vf_twin_region *it = call->regions.items;
         it < call->regions.items + call->regions.count; it++) {
        const vf_detail_marking *marking = it->buffer->marking;
        const vf_detail_mark mark = it->buffer->pointee->mark;
        if (mark != VF_DETAIL_AS_BYTES && mark != VF_DETAIL_AS_COUNTED) continue;
        const uint64_t length =
            marking ? marking->length(vf_twin_to_side(call, VF_FIRST_SIDE, it->owner))
                    : lengths[it->buffer->index];
        if (vf_size_of_items(it->buffer->pointee, length) != it->size) return it->buffer;
    }
    return NULL;
}

/* Such a pointer would not show a side what that side writes to its copy. */
static const char *unmarked_in_output(const vf_twin_call *call) {
    for (size_t i = 0; i < call->unmarked.count; i++)
        for (size_t j = 0; j < call->blocks.count; j++) {
            const twin_block *block = &call->blocks.items[j];
            if (block->holds & HOLDS_OUTPUT && block->size &&
                lies_in(block, call->unmarked.items[i].pointer))
                return call->unmarked.items[i].name;
        }
    return NULL;
}

/* The first side then gets the caller's own memory. */
static void refuse_copies(vf_twin_call *call, const char *name, const char *why) {
    if (begin_refusal(call)) vf_text_printf(&call->problem, "%s %s\n", name, why);
    for (size_t i = 0; i < call->blocks.count; i++)
        retire_block(call->plan, &call->blocks.items[i]);
    call->blocks.count = call->regions.count = 0;
    for (size_t i = 0; i < call->patches.count; i++)
        apply_patch(call, &call->patches.items[i], VF_FIRST_SIDE);
}

void vf_twin_split(vf_twin_call *call) {
    const vf_twin_plan *plan = call->plan;
    const bool makes_call = !plan->method->instead;
    for (int side = 0; side < VF_SIDES; side++)
        store_resource(call->sides[side] + plan->parts[0].offset, call->self->sides[side]);
    VF_EACH_BIT(index, plan->to_split)
    if (makes_call || plan->parts[index].role == VF_TWIN_RESOURCE)
        gather(call, &plan->parts[index], call->caller, (whereabouts){0});
    if (makes_call && plan->compares_values && vf_twin_result(plan)->role == VF_TWIN_UNKNOWN)
        refuse(call, vf_twin_result(plan), NULL);
    if (!call->patches.count) return;

    form_blocks(call);
    for (int side = 0; side < VF_SIDES; side++) {
        for (size_t i = 0; i < call->blocks.count; i++) copy_block(&call->blocks.items[i], side);
        for (size_t i = 0; i < call->patches.count; i++)
            apply_patch(call, &call->patches.items[i], side);
    }
    const vf_twin_part *moved = call->blocks.count ? moved_length(call) : NULL;
    if (moved) refuse_copies(call, moved->name, VF_LENGTH_MOVES);
    const char *overlapping = unmarked_in_output(call);
    if (overlapping)
        refuse_copies(call, overlapping,
                      "points into a buffer that the call may write; mark it, as with VF_STRING, "
                      "so that each side's copies overlap too");
}

/* ---- Answers: the result, and the regions that a side may write to ---- */

bool vf_twin_pointer_is_unchanged(const vf_twin_call *call, int side, const char *pointer,
                                  const char *before) {
    if (!before) return false;
    vf_checkers_take_as_set(before, sizeof pointer);
    return pointer == vf_pointer_at(before) ||
           pointer == vf_twin_to_side(call, side, vf_pointer_at(before));
}

const char *vf_twin_pointer_meant(const vf_twin_call *call, int side, const char *pointer,
                                  const char *before) {
    return before && vf_twin_pointer_is_unchanged(call, side, pointer, before)
               ? vf_pointer_at(before)
               : to_caller(call, side, pointer);
}

bool vf_twin_holds_resource(const char *place, const char *before) {
    const vf_resource now = VF_LOAD(vf_resource, place);
    return now.impl && !(before && vf_are_one_resource(now, VF_LOAD(vf_resource, before)));
}

/* `before` is the same place in the caller's memory, or NULL if the caller has none. */
typedef void answer_visitor(vf_twin_call *call, const vf_twin_part *part, char *owner, char *at,
                            char *before, unsigned depth);

/* Visits each pointer and resource in a part of a side's answer. */
static void visit_part(vf_twin_call *call, const vf_twin_part *part, char *owner, char *before,
                       answer_visitor *visit, unsigned depth) {
    if (vf_twin_holds_only_values(part) || part->role == VF_TWIN_UNKNOWN) return;
    const size_t end = part->offset + vf_type_item_count(&part->type) * part->type.size;
    for (size_t at = part->offset; at < end; at += part->type.size) {
        char *old = before ? before + at : NULL;
        for (size_t i = 0; part->members && i < part->members->count; i++)
            visit_part(call, &part->members->parts[i], owner + at, old, visit, depth);
        if (part->members) continue;
        vf_checkers_take_as_set(owner + at, part->type.size);
        visit(call, part, owner, owner + at, old, depth);
    }
}

static void visit_items(vf_twin_call *call, const vf_twin_part *buffer, char *items, char *before,
                        size_t size, answer_visitor *visit, unsigned depth) {
    const vf_twin_part *item = buffer->item;
    if (!items || vf_twin_holds_only_values(item)) return;
    for (size_t at = 0; at < vf_twin_items_size(buffer, size); at += item->type.size)
        visit_part(call, item, items + at, before ? before + at : NULL, visit, depth);
}

static void visit_answer(vf_twin_call *call, int side, answer_visitor *visit) {
    visit_part(call, vf_twin_result(call->plan), call->sides[side], NULL, visit, 0);
    for (size_t i = 0; i < call->regions.count; i++) {
        const vf_twin_region *it = &call->regions.items[i];
        if (it->buffer->is_writable)
            visit_items(call, it->buffer, vf_twin_to_side(call, side, it->start), it->start,
                        it->size, visit, 0);
    }
}

static void keep_target(vf_twin_call *call, const vf_twin_part *part, char *owner, char *at,
                        char *before, unsigned depth) {
    if (part->item ? vf_twin_is_shared(part) : part->type.kind != VF_DETAIL_KIND_TEXT) return;
    const char *target = vf_pointer_at(at);
    if (!target || vf_twin_pointer_is_unchanged(call, VF_SECOND_SIDE, target, before) ||
        to_caller(call, VF_SECOND_SIDE, target) != target)
        return;
    const size_t size = part->item ? vf_twin_buffer_size(part, owner) : strlen(target);
    if (part->item && !(can_copy(call, part, size, depth) && size)) return;
    char *copy = vf_arena_copy(&call->memory, target, size);
    store_pointer(at, copy);
    if (part->item) visit_items(call, part, copy, NULL, size, keep_target, depth + 1);
}

static bool is_filled(const char *bytes, size_t size) {
    return !size || ((unsigned char)*bytes == FILLER && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void check_guards(vf_twin_call *call, const twin_block *block, int side) {
    const char *copy = block->copies[side];
    if (vf_guard_size) vf_checkers_allow(block->memory[side], block->memory_size);
    const bool is_past = !is_filled(copy + block->size, SIDE_GUARD);
    if (call->problem.count || (!is_past && is_filled(copy - SIDE_GUARD, SIDE_GUARD))) return;
    vf_text_printf(&call->problem, "the %s side wrote %s the %zu bytes of %s\n",
                   side == VF_FIRST_SIDE ? "first" : "second", is_past ? "past" : "before",
                   block->size, block->name);
}

void vf_twin_side_returned(vf_twin_call *call, int side, bool has_answered) {
    for (size_t i = 0; i < call->blocks.count; i++)
        check_guards(call, &call->blocks.items[i], side);
    if (side == VF_SECOND_SIDE && has_answered && !call->plan->method->may_differ)
        visit_answer(call, side, keep_target);
}

static const vf_twin_pair *child_for(const vf_twin_call *call, const vf_detail_twin_type *type,
                                     vf_resource first, vf_resource second) {
    vf_twin_pair *child = vf_twin_pair_for(type, first, second, call->self);
    child->has_come_again |= child->giver == call->plan;
    if (!child->giver) child->giver = call->plan;
    return child;
}

/* It is zeroed if the second side gave none, since the place may then hold rubbish. */
static vf_resource second_child(const vf_twin_call *call, const char *place, const char *before) {
    if (call->self->root->tape) return call->self->sides[VF_SECOND_SIDE];
    const char *at = vf_twin_to_side(call, VF_SECOND_SIDE, place);
    vf_checkers_take_as_set(at, sizeof(vf_resource));
    return vf_twin_holds_resource(at, before) ? VF_LOAD(vf_resource, at) : (vf_resource){0};
}

/* A resource that both sides give is no pair, and stays as it is. */
static void note_answer(vf_twin_call *call, const vf_twin_part *part, char *owner, char *at,
                        char *before, unsigned depth) {
    (void)owner, (void)depth;
    char *place = before ? before : call->caller + (at - call->sides[VF_FIRST_SIDE]);
    if (part->role != VF_TWIN_RESOURCE) {
        const char *pointer = vf_pointer_at(at);
        const char *meant = vf_twin_pointer_meant(call, VF_FIRST_SIDE, pointer, before);
        if (meant != pointer) APPEND(call, patches, (twin_patch){place, NULL, meant});
        return;
    }
    const vf_resource first = VF_LOAD(vf_resource, at), second = second_child(call, place, before);
    if (!vf_twin_holds_resource(at, before)) return;
    if (vf_are_one_resource(first, second)) {
        call->plan->tally.gave_shared = true;
        return;
    }
    const vf_twin_pair *pair = before ? vf_twin_pair_of(VF_LOAD(vf_resource, before), true) : NULL;
    if (!pair || !vf_are_one_resource(pair->sides[VF_FIRST_SIDE], first))
        pair = part->twin ? child_for(call, part->twin, first, second) : NULL;
    if (pair) APPEND(call, patches, (twin_patch){place, pair, NULL});
}

/* The twins that went in are put back first, since a struct that is not described hides them. */
static void unpatch_twins(const vf_twin_call *call, size_t patch_count) {
    for (const twin_patch *it = call->patches.items; patch_count--; it++) {
        char *place = it->pair ? vf_twin_to_side(call, VF_FIRST_SIDE, it->place) : it->place;
        if (place != it->place &&
            vf_are_one_resource(VF_LOAD(vf_resource, place), it->pair->sides[0]))
            store_resource(place, vf_twin_resource(it->pair));
    }
}

/* A region that is as it was is not written, since it may lie in constant memory. */
void vf_twin_join(vf_twin_call *call) {
    const vf_twin_part *result = vf_twin_result(call->plan);
    const size_t earlier = call->patches.count;
    if (!call->plan->method->instead) visit_answer(call, VF_FIRST_SIDE, note_answer);
    vf_copy_result(call->caller + result->offset, call->sides[VF_FIRST_SIDE] + result->offset,
                   result->type.size);
    unpatch_twins(call, earlier);
    for (size_t i = 0; i < call->regions.count; i++) {
        const vf_twin_region *it = &call->regions.items[i];
        if (!it->buffer->is_writable) continue;
        const char *copy = vf_twin_to_side(call, VF_FIRST_SIDE, it->start);
        vf_checkers_take_as_set(copy, it->size);
        vf_checkers_take_as_set(it->start, it->size);
        if (memcmp(it->start, copy, it->size) != 0) memcpy(it->start, copy, it->size);
    }
    for (size_t i = earlier; i < call->patches.count; i++) {
        const twin_patch *patch = &call->patches.items[i];
        if (patch->pair)
            store_resource(patch->place, vf_twin_resource(patch->pair));
        else
            store_pointer(patch->place, patch->pointer);
    }
}

/* ---- Copies whose call is over. They are watched for a while, since a side may have kept one.
 * ---- */

enum { MOST_WATCHED = 64, MOST_WATCHED_BYTES = 4 << 20 };

typedef struct {
    const vf_twin_plan *plan;
    twin_block block;
} watched_block;

typedef struct {
    size_t oldest, end, size;
    watched_block blocks[MOST_WATCHED];
} watched_blocks;

VF_TEST_STATE(watched_blocks, watched);

static void release_oldest(watched_blocks *all) {
    const watched_block *it = &all->blocks[all->oldest++ % MOST_WATCHED];
    all->size -= it->block.size;
    for (int side = 0; side < VF_SIDES; side++) {
        if (vf_guard_size) vf_checkers_allow(it->block.memory[side], it->block.memory_size);
        if (!is_filled(it->block.copies[side], it->block.size))
            vf_record_failure(it->plan->type->place,
                              "a twin's %s side wrote to %s after %s.%s had returned, but each "
                              "side has that buffer only during the call; use VF_TWIN_INSTEAD",
                              side == VF_FIRST_SIDE ? "first" : "second", it->block.name,
                              it->plan->type->name, it->plan->signature.name);
        vf_block_give(it->block.memory[side], it->block.memory_size);
    }
}

static void release_all(void *blocks) {
    watched_blocks *all = blocks;
    vf_lock_library();
    while (all->oldest < all->end) release_oldest(all);
    all->oldest = all->end = 0;
    vf_unlock_library();
}

static void retire_block(const vf_twin_plan *plan, const twin_block *block) {
    if (is_lasting(block)) return;
    watched_blocks *all = watched();
    if (!all->end) vf_at_teardown(release_all, all);
    while (all->end - all->oldest == MOST_WATCHED || all->size > MOST_WATCHED_BYTES)
        release_oldest(all);
    for (int side = 0; side < VF_SIDES; side++) {
        memset(block->copies[side], FILLER, block->size);
        if (vf_guard_size) vf_checkers_forbid(block->copies[side], block->size);
    }
    all->blocks[all->end++ % MOST_WATCHED] = (watched_block){plan, *block};
    all->size += block->size;
}

void vf_twin_free_sides(vf_twin_call *call) {
    for (size_t i = 0; i < call->blocks.count; i++)
        retire_block(call->plan, &call->blocks.items[i]);
    if (call->memory.newest) vf_arena_clear(&call->memory);
}
