/* NAME_twin_explore: a generated sequence of calls, drawn from the declarations alone.
 *
 * Each choice that is logged is the value itself, so the shrinker can lower it, and deleting one
 * call changes no other. Only the proposals for those choices favour the values that find
 * differences. */
#include <errno.h>

#include "data/data.h"
#include "twin/twin.h"

enum {
    CALLS_IN_A_RUN = 50, /* A property's run makes this many calls on average. */
    CALLS_IN_A_TEST = 2000,
    MOST_BYTES = 1 << 16,
    MOST_DRAWN_ITEMS = 8, /* A longer array repeats them. */
    DEEPEST_DRAWN = 4,
    REMEMBERED = 16,
    LONGEST_DRAWN_TEXT = 300
};

/* An integer that is being drawn. `unit` is 0 unless a buffer's length depends on it. */
typedef struct {
    const vf_twin_part *part;
    char *at;
    size_t unit;
} integer_slot;

/* A marked pointer whose size depends on those integers. */
typedef struct {
    const vf_twin_part *part;
    char *owner, *memory;
    size_t size;
    unsigned depth;
} sized_buffer;

typedef struct {
    vf_twin_pair *root;
    size_t newest_before; /* Twins up to this number are the test's own to dispose. */
    VF_ARRAY(vf_twin_plan *) plans;
    /* While this has calls left, they all go to one method. That fills whatever has a capacity. */
    struct {
        size_t plan, calls;
    } burst;
    int64_t remembered[REMEMBERED];
    size_t remembered_count;

    /* These are for the call that is being drawn. */
    vf_twin_plan *plan;
    char *record;
    VF_ARRAY(integer_slot) integers;
    VF_ARRAY(sized_buffer) buffers;
    bool lacks_resource;
} explorer;

static bool one_in(uint64_t count) { return vf_draw_random(count - 1) == 0; }

/* ---- What can be drawn ---- */

static bool is_length_of_text(const vf_twin_part *next) {
    return next->name && next->type.kind == VF_DETAIL_KIND_UNSIGNED &&
           next->type.size == sizeof(size_t) &&
           (strstr(next->name, "len") || strstr(next->name, "size") ||
            strstr(next->name, "count") || strcmp(next->name, "n") == 0);
}

/* Returns the part, or one inside it, that can't be drawn; or else NULL. */
static const vf_twin_part *undrawable_in(const vf_twin_part *part, unsigned depth) {
    if (part->is_output || depth > DEEPEST_DRAWN) return NULL;
    if (part->item && part->is_writable && part->item->role == VF_TWIN_POINTER) return NULL;
    if (part->item) return undrawable_in(part->item, depth + 1);
    for (size_t i = 0; part->members && i < part->members->count; i++) {
        const vf_twin_part *found = undrawable_in(&part->members->parts[i], depth);
        if (found) return found;
    }
    const bool is_text = part->type.kind == VF_DETAIL_KIND_TEXT && !part->is_writable;
    return part->role == VF_TWIN_UNKNOWN || (part->role == VF_TWIN_POINTER && !is_text) ? part
                                                                                        : NULL;
}

static void refuse_if_undrawable(vf_text *problem, const vf_twin_plan *plan) {
    const char *type = plan->type->name, *method = plan->signature.name;
    if (plan->method->draw) return;
    if (plan->method->blocks)
        vf_text_printf(problem, "\n    %s.%s may wait for ever: add VF_TWIN_DRAW(%s, %s)", type,
                       method, type, method);
    for (size_t i = 1; i < plan->signature.parameter_count && !plan->method->blocks; i++) {
        const vf_twin_part *part = &plan->parts[i], *found = undrawable_in(part, 0);
        if (part->role == VF_TWIN_POINTER && is_length_of_text(part + 1)) found = part;
        if (!found) continue;
        vf_text_printf(
            problem, "\n    %s of %s.%s: %s, or add VF_TWIN_DRAW(%s, %s)", found->name, type,
            method, found->role == VF_TWIN_UNKNOWN ? "describe its type" : "mark it", type, method);
        return;
    }
}

/* ---- The methods of the root's type, and of each type that can come back ---- */

static void add_type(explorer *self, const vf_detail_twin_type *type);

static void add_types_in(explorer *self, const vf_twin_part *part, bool comes_back,
                         unsigned depth) {
    if (part->twin && comes_back) add_type(self, part->twin);
    if (part->item && depth < DEEPEST_DRAWN)
        add_types_in(self, part->item, part->is_writable, depth + 1);
    for (size_t i = 0; part->members && i < part->members->count; i++)
        add_types_in(self, &part->members->parts[i], comes_back, depth);
}

static void add_type(explorer *self, const vf_detail_twin_type *type) {
    for (size_t i = 0; i < self->plans.count; i++)
        if (self->plans.items[i]->type == type) return;
    for (size_t i = 0; i < type->method_count; i++)
        VF_PUSH(self->plans, vf_twin_plan_of(type, type->methods[i]));
    for (size_t i = 0; i < type->method_count; i++) {
        const vf_twin_plan *plan = type->methods[i]->plan;
        for (size_t j = 1; j <= plan->signature.parameter_count && !plan->method->instead; j++)
            add_types_in(self, &plan->parts[j], j == plan->signature.parameter_count, 0);
    }
}

/* ---- Resources ---- */

/* Only a provider that can say so is sure to survive a call on what is disposed. */
static bool is_safe_to_use(const vf_twin_pair *pair) {
    if (pair->sides[VF_FIRST_SIDE].impl->is_disposed) return true;
    for (; pair; pair = pair->parent)
        if (pair->has_ended) return false;
    return true;
}

static bool is_live(const vf_twin_pair *pair) {
    return !pair->has_ended && is_safe_to_use(pair) &&
           !vf_side_is_disposed(pair->sides[VF_FIRST_SIDE]);
}

/* A child that has come back twice belongs to its parent. */
static bool can_dispose(const explorer *self, const vf_twin_pair *pair) {
    return pair->parent && pair->number > self->newest_before && !pair->has_come_again;
}

typedef enum { AS_ARGUMENT, AS_SELF, TO_DISPOSE } twin_use;

/* An argument may also be a twin that the test has made, if no call gives one of its type. */
static bool can_use(const explorer *self, const vf_twin_pair *pair, const vf_detail_twin_type *type,
                    twin_use use) {
    if ((type && pair->type != type) || !is_safe_to_use(pair)) return false;
    if (pair->root != self->root->root)
        return use == AS_ARGUMENT && !pair->parent && pair->type != self->root->type;
    return use != TO_DISPOSE || can_dispose(self, pair);
}

enum { MOST_CANDIDATES = 64 };

static size_t list_twins(const explorer *self, const vf_detail_twin_type *type, twin_use use,
                         vf_twin_pair *found[MOST_CANDIDATES]) {
    size_t count = 0;
    for (vf_twin_pair *it = vf_newest_twin(); it && count < MOST_CANDIDATES; it = it->older)
        if (can_use(self, it, type, use)) found[count++] = it;
    return count;
}

/* The choice counts from the newest twin. Most proposals are live, and among the newest. */
static vf_resource draw_twin(const explorer *self, const vf_detail_twin_type *type, twin_use use) {
    vf_twin_pair *found[MOST_CANDIDATES];
    const size_t count = list_twins(self, type, use, found);
    if (!count) return (vf_resource){0};
    uint64_t proposal = 0;
    for (int tries = one_in(12) ? 1 : 8; tries > 0; tries--) {
        proposal = vf_draw_random(one_in(3) || count < 2 ? count - 1 : 1);
        if (is_live(found[proposal])) break;
    }
    return vf_twin_resource(found[vf_draw_choice(proposal, count - 1)]);
}

/* ---- Numbers and text ---- */

static void remember(explorer *self, int64_t number) {
    self->remembered[self->remembered_count++ % REMEMBERED] = number;
}

static int64_t recall(const explorer *self) {
    const size_t count = self->remembered_count < REMEMBERED ? self->remembered_count : REMEMBERED;
    return count ? self->remembered[vf_draw_random(count - 1)] : 0;
}

static uint64_t propose_number(const explorer *self, unsigned most_bits) {
    static const uint16_t round_numbers[] = {10, 20, 50, 100, 200, 500, 1000};
    const uint64_t nudge = vf_draw_random(2) - 1, pick = vf_draw_random(19);
    if (pick < 6) return vf_draw_random(pick < 4 ? 3 : 8);
    if (pick < 10) return (uint64_t)recall(self);
    if (pick < 12) return (uint64_t)recall(self) + nudge;
    if (pick < 15) return (UINT64_C(1) << vf_draw_random(pick < 14 ? 8 : most_bits)) + nudge;
    if (pick < 16) return round_numbers[vf_draw_random(6)] + nudge;
    if (pick < 19) return vf_draw_random(pick < 18 ? 40 : 300);
    return 0 - vf_draw_random(2) - 1;
}

static void store_integer(const vf_detail_type *type, char *at, uint64_t bits) {
    const size_t skipped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof bits - type->size : 0;
    memcpy(at, (const char *)&bits + skipped, type->size);
}

/* The choices for a signed number stand for 0, -1, 1, -2 and so on. */
static uint64_t draw_signed(uint64_t proposal, uint64_t most) {
    const uint64_t choice = vf_draw_choice((proposal << 1 ^ (0 - (proposal >> 63))) & most, most);
    return choice >> 1 ^ (0 - (choice & 1));
}

static uint64_t draw_integer(explorer *self, const vf_detail_type *type) {
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size);
    size_t names = 0;
    while (type->members && type->members[names].name) names++;
    if (names) return (uint64_t)type->members[vf_draw_even(names - 1)].position;
    if (type->kind == VF_DETAIL_KIND_BOOL) return vf_draw_even(1);
    const uint64_t proposal = one_in(40) ? most / 2 + vf_draw_random(1) : propose_number(self, 17);
    const uint64_t number = type->kind == VF_DETAIL_KIND_SIGNED
                                ? draw_signed(proposal, most)
                                : vf_draw_choice(proposal & most, most);
    remember(self, (int64_t)number);
    return number;
}

static uint64_t draw_length(explorer *self, const integer_slot *slot) {
    const uint64_t most =
        slot->part->type.size == 1 ? INT8_MAX / slot->unit : 1025 / slot->unit + 1;
    uint64_t proposal = propose_number(self, 10);
    if (proposal > most) proposal = vf_draw_random(most < 8 ? most : 8);
    const uint64_t length = vf_draw_choice(proposal, most) * slot->unit;
    remember(self, (int64_t)length);
    return length;
}

/* A real is a number of quarters, which sums keep exact. */
static void draw_real(const explorer *self, const vf_detail_type *type, char *at) {
    const uint64_t proposal = one_in(2) ? vf_draw_random(10) - 2 : 4 * propose_number(self, 17);
    const int64_t quarters = (int64_t)draw_signed(proposal, UINT32_MAX);
    vf_value_write(&(vf_value){.kind = VF_DETAIL_KIND_REAL, .real = (long double)quarters / 4},
                   type, at);
}

/* Text has only letters, so as a path it names nothing outside its folder. Few texts are common, so
 * that a name often comes again. */
static void draw_text(const explorer *self, char *room, size_t longest) {
    const uint64_t wanted = one_in(5) ? propose_number(self, 8) : 1;
    const size_t length = (size_t)vf_draw_choice(wanted <= longest ? wanted : longest, longest);
    memset(room, "abcAd"[vf_draw_choice(vf_draw_random(one_in(3) ? 4 : 1), 4)], length);
    room[length] = '\0';
}

/* One choice stands for all the bytes. With most, each differs from its neighbours. */
static void draw_bytes(char *bytes, size_t size) {
    const uint64_t seed =
        vf_draw_choice(one_in(6) ? 1 + vf_draw_random(1) : vf_draw_random(255), 255);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(seed == 1   ? 0
                          : seed == 2 ? 0xFF
                          : seed == 0 ? 'a' + i % 26
                                      : seed + i * 37 + (i >> 8));
}

/* ---- Arguments. Integers are drawn once it is known which of them are lengths. ---- */

static char *new_target(char *pointer, size_t size) {
    char *target = vf_alloc(size + 1);
    memcpy(pointer, (const void *)&target, sizeof target);
    return target;
}

static void prepare(explorer *self, const vf_twin_part *part, char *owner, unsigned depth);

static void prepare_buffer(explorer *self, const vf_twin_part *buffer, char *owner,
                           unsigned depth) {
    const vf_detail_mark mark = buffer->pointee->mark;
    if (depth == DEEPEST_DRAWN) return;
    const size_t size = mark == VF_DETAIL_AS_STRING ? LONGEST_DRAWN_TEXT : buffer->pointee->size;
    char *target = new_target(owner + buffer->offset, size);
    if (mark == VF_DETAIL_AS_STRING)
        draw_text(self, target, size);
    else if (mark != VF_DETAIL_AS_POINTEE)
        VF_PUSH(self->buffers, (sized_buffer){buffer, owner, target, 0, depth});
    else if (!buffer->is_output && !(buffer->is_writable && buffer->item->role >= VF_TWIN_POINTER &&
                                     !buffer->item->members))
        for (size_t at = 0; at < size; at += buffer->item->type.size)
            prepare(self, buffer->item, target + at, depth + 1);
}

static void prepare_one(explorer *self, const vf_twin_part *part, char *at, unsigned depth) {
    const vf_detail_kind kind = vf_kind_of(&part->type);
    if (part->role == VF_TWIN_RESOURCE) {
        const vf_resource twin = draw_twin(self, part->twin, AS_ARGUMENT);
        self->lacks_resource |=
            !twin.impl && at > self->record && at < self->record + self->plan->signature.call_size;
        memcpy(at, &twin, sizeof twin);
    } else if (part->members) {
        for (size_t i = 0; i < part->members->count; i++)
            prepare(self, &part->members->parts[i], at, depth);
    } else if (vf_kind_is_integer(kind)) {
        store_integer(&part->type, at, 1);
        VF_PUSH(self->integers, (integer_slot){part, at, 0});
    } else if (kind == VF_DETAIL_KIND_REAL) {
        draw_real(self, &part->type, at);
    } else if (kind == VF_DETAIL_KIND_CHARS) {
        draw_text(self, at, part->type.size - 1);
    } else if (kind == VF_DETAIL_KIND_TEXT && !part->is_writable) {
        draw_text(self, new_target(at, LONGEST_DRAWN_TEXT), LONGEST_DRAWN_TEXT);
    }
}

static void prepare(explorer *self, const vf_twin_part *part, char *owner, unsigned depth) {
    const size_t count = vf_type_item_count(&part->type);
    if (part->item) {
        prepare_buffer(self, part, owner, depth);
    } else if (count > MOST_DRAWN_ITEMS && part->type.size == 1 &&
               part->type.kind != VF_DETAIL_KIND_BOOL) {
        draw_bytes(owner + part->offset, count);
    } else {
        for (size_t i = 0; i < count; i++)
            prepare_one(self, part, owner + part->offset + i * part->type.size, depth);
    }
}

static size_t size_now(const explorer *self, const sized_buffer *buffer) {
    uint64_t *lengths = VF_LOAD(uint64_t *, self->record);
    if (!buffer->part->marking) self->plan->method->measure(self->record, lengths);
    return vf_twin_buffer_size(buffer->part, buffer->owner);
}

/* An integer is a length if changing it changes a size. One that counts bytes of larger items goes
 * in steps of an item. */
static void find_lengths(explorer *self, size_t first_integer, const sized_buffer *buffer) {
    const size_t before = size_now(self, buffer), item = buffer->part->item->members
                                                             ? buffer->part->item->type.size
                                                             : buffer->part->pointee->item.size;
    for (integer_slot *it = self->integers.items + first_integer;
         it < self->integers.items + self->integers.count; it++) {
        if (it->part->type.kind == VF_DETAIL_KIND_BOOL || it->part->type.members) continue;
        store_integer(&it->part->type, it->at, 101);
        const size_t after = size_now(self, buffer);
        store_integer(&it->part->type, it->at, 1);
        if (after != before && it->unit <= 1) it->unit = after - before == 100 && item ? item : 1;
    }
}

static void draw_integers(explorer *self, size_t first_integer, size_t first_buffer) {
    for (size_t i = first_buffer; i < self->buffers.count; i++)
        find_lengths(self, first_integer, &self->buffers.items[i]);
    for (size_t i = first_integer; i < self->integers.count; i++) {
        const integer_slot *it = &self->integers.items[i];
        store_integer(&it->part->type, it->at,
                      it->unit ? draw_length(self, it) : draw_integer(self, &it->part->type));
    }
    /* Lengths that are multiplied, as an image's are, may need to be smaller. */
    for (size_t i = first_buffer; i < self->buffers.count; i++)
        for (int round = 0; round < 16 && size_now(self, &self->buffers.items[i]) > MOST_BYTES;
             round++)
            for (size_t j = first_integer; j < self->integers.count; j++) {
                const integer_slot *it = &self->integers.items[j];
                if (it->unit)
                    store_integer(&it->part->type, it->at,
                                  vf_load_bits(it->at, it->part->type.size) / (2 * it->unit) *
                                      it->unit);
            }
    self->integers.count = first_integer;
}

static void fill_items(explorer *self, const sized_buffer *buffer) {
    const vf_twin_part *item = buffer->part->item;
    const size_t step = item->type.size, count = buffer->size / step;
    const bool is_output = buffer->part->is_output || (buffer->part->is_writable && !item->members);
    if (item->role == VF_TWIN_VALUE && (step == 1 || is_output) &&
        item->type.kind != VF_DETAIL_KIND_BOOL) {
        draw_bytes(buffer->memory, buffer->size);
        return;
    }
    for (size_t i = 0; i < count && !is_output; i++) {
        char *at = buffer->memory + i * step;
        const size_t first_integer = self->integers.count, first_buffer = self->buffers.count;
        if (i >= MOST_DRAWN_ITEMS && vf_twin_holds_only_values(item)) {
            memcpy(at, at - MOST_DRAWN_ITEMS * step, step);
        } else if (i < MOST_DRAWN_ITEMS || buffer->depth == 0) {
            prepare(self, item, at, buffer->depth + 1);
            draw_integers(self, first_integer, first_buffer);
        }
    }
}

/* Gives each buffer the size that its length asks for, unless a VF_TWIN_DRAW has replaced it.
 * Filling one may add others. */
static void fit_buffers(explorer *self) {
    for (size_t i = 0; i < self->buffers.count; i++) {
        sized_buffer buffer = self->buffers.items[i];
        char *pointer = buffer.owner + buffer.part->offset;
        if (vf_pointer_at(pointer) != buffer.memory) continue;
        const size_t size = size_now(self, &buffer);
        if (size <= buffer.size || size > 1 << 30) continue;
        buffer.memory = new_target(pointer, buffer.size = size);
        self->buffers.items[i] = buffer;
        fill_items(self, &buffer);
    }
}

/* ---- Tallies. A method that never answers proves nothing, which shows only after all runs. ----
 */

static vf_twin_plan *tallied;

static void forget_tallies(void) {
    while (tallied) {
        vf_twin_plan *plan = tallied;
        tallied = plan->tally.next;
        plan->tally = (vf_twin_tally){0};
    }
}

static void tally_call(vf_twin_plan *plan, const char *record, vf_status panic) {
    vf_twin_tally *tally = &plan->tally;
    int64_t error = 0;
    const bool is_error = panic || (vf_twin_result(plan)->type.kind != VF_DETAIL_KIND_BOOL &&
                                    vf_twin_result_is_error(plan, record, &error));
    tally->has_varied |=
        !is_error || (tally->calls && (panic != tally->panic || error != tally->error));
    tally->calls++;
    tally->panic = panic;
    tally->error = error;
}

static void add_error(vf_text *out, const vf_twin_plan *plan) {
    const vf_twin_part *result = vf_twin_result(plan);
    char value[sizeof(vf_resource)] = {0};
    if (plan->tally.panic) {
        vf_text_printf(out, "panicked with %s", vf_status_name(plan->tally.panic));
    } else if (result->role == VF_TWIN_RESOURCE) {
        vf_text_add(out, "gave no resource");
    } else {
        store_integer(&result->type, value, (uint64_t)plan->tally.error);
        vf_text_add(out, "gave ");
        vf_object_print_shallow(out, &result->type, value);
    }
}

static void judge_tallies(void) {
    for (const vf_twin_plan *plan = tallied; plan; plan = plan->tally.next) {
        const vf_twin_tally *tally = &plan->tally;
        const char *type = plan->type->name, *method = plan->signature.name;
        if (tally->has_varied ||
            (!tally->calls && (tally->was_skipped || vf_twin_is_dispose(plan))))
            continue;
        vf_text lines = {0};
        if (tally->calls) {
            vf_text_printf(&lines, "exploring proves nothing of %s.%s, which always ", type,
                           method);
            add_error(&lines, plan);
            vf_text_printf(
                &lines,
                ", in %zu calls\n    give it valid arguments with VF_TWIN_DRAW(%s, %s), or "
                "zero call->self there to leave it out",
                tally->calls, type, method);
        } else {
            vf_text_printf(&lines,
                           "exploring never called %s.%s\n    it needs more runs, or a resource "
                           "that no call gave",
                           type, method);
        }
        vf_record_failure(plan->type->place, "%s", lines.items);
        vf_text_free(&lines);
    }
    forget_tallies();
}

static void begin_tallies(const explorer *self) {
    if (!vf_draw_is_property() || !vf_after_last_run) forget_tallies();
    if (vf_draw_is_property()) vf_after_last_run = judge_tallies;
    for (size_t i = self->plans.count; i-- > 0;) {
        vf_twin_plan *plan = self->plans.items[i];
        if (plan->tally.is_listed) continue;
        plan->tally = (vf_twin_tally){.next = tallied, .is_listed = true};
        tallied = plan;
    }
}

/* ---- Calls ---- */

static twin_use use_of_self(const vf_twin_plan *plan) {
    return vf_twin_is_dispose(plan) ? TO_DISPOSE : AS_SELF;
}

static bool has_live_target(const explorer *self, const vf_twin_plan *plan) {
    vf_twin_pair *found[MOST_CANDIDATES];
    size_t count = list_twins(self, plan->type, use_of_self(plan), found);
    while (count > 0 && !is_live(found[count - 1])) count--;
    return count > 0;
}

static size_t propose_method(explorer *self) {
    if (self->burst.calls > 0) {
        self->burst.calls--;
        return self->burst.plan;
    }
    size_t index = 0;
    for (int tries = 0; tries < 8; tries++) {
        index = (size_t)vf_draw_random(self->plans.count - 1);
        if (has_live_target(self, self->plans.items[index])) break;
    }
    self->burst.plan = index;
    self->burst.calls = one_in(25) ? (size_t)vf_draw_random(one_in(4) ? 140 : 40) : 0;
    return index;
}

static void begin_call(explorer *self, vf_twin_plan *plan, vf_resource target) {
    const size_t size = plan->signature.call_size, alignment = plan->signature.call_alignment;
    char *room = vf_alloc(3 * size + alignment);
    self->plan = plan;
    self->record = room + (-(uintptr_t)room & (alignment - 1));
    self->integers.count = self->buffers.count = 0;
    self->lacks_resource = !target.impl;
    ((vf_detail_call_head *)(void *)self->record)->lengths =
        vf_alloc(plan->signature.parameter_count * sizeof(uint64_t));
    memcpy(self->record + plan->parts[0].offset, &target, sizeof target);
}

static void remember_answer(explorer *self) {
    for (size_t i = 1; i <= self->plan->signature.parameter_count; i++) {
        const vf_twin_part *part = &self->plan->parts[i], *value = part->name ? part->item : part;
        const char *at = self->record + part->offset;
        if (part->name &&
            (!part->is_writable || !value || part->pointee->mark != VF_DETAIL_AS_POINTEE))
            continue;
        if (part->name) at = vf_pointer_at(at);
        if (at && vf_kind_is_integer(vf_kind_of(&value->type)) &&
            vf_load_bits(at, value->type.size))
            remember(self, (int64_t)vf_load_signed(at, value->type.size));
    }
}

/* Lets the user's block change the drawn call, and makes it. Call this with no lock. */
static void finish_call(explorer *self, const char *site) {
    vf_twin_plan *plan = self->plan;
    char *record = self->record;
    const size_t size = plan->signature.call_size;
    if (plan->method->draw) plan->method->draw(record);
    const vf_resource target = VF_LOAD(vf_resource, record + plan->parts[0].offset);
    plan->tally.was_skipped |= !target.impl;
    if (!target.impl) return;
    if (target.impl != plan->type->thunks)
        VF_REFUSE(site, "VF_TWIN_DRAW(%s, %s) set call->self to something that is no twin",
                  plan->type->name, plan->signature.name);
    vf_draw_begin(plan->signature.name);
    fit_buffers(self);
    vf_draw_end();
    plan->method->measure(record, VF_LOAD(uint64_t *, record));
    memcpy(record + size, record, size);
    memcpy(record + 2 * size, record, size);
    errno = 0;
    const vf_status panic = vf_twin_make_call(plan->method, record, true);
    tally_call(plan, record, panic);
    if (!panic) remember_answer(self);
}

/* Returns false once the sequence has ended. Its first choice is 0 for that, or else the method. */
static bool take_step(explorer *self, size_t calls_made) {
    const char *site = self->root->type->place;
    vf_draw_begin(site);
    const bool would_end = vf_draw_is_property() ? !self->burst.calls && one_in(CALLS_IN_A_RUN)
                                                 : calls_made == CALLS_IN_A_TEST;
    const uint64_t choice =
        vf_twins_have_parted()
            ? 0
            : vf_draw_choice(would_end ? 0 : 1 + propose_method(self), self->plans.count);
    if (choice) {
        vf_twin_plan *plan = self->plans.items[choice - 1];
        begin_call(self, plan, draw_twin(self, plan->type, use_of_self(plan)));
        for (size_t i = 1; i < plan->signature.parameter_count; i++)
            prepare(self, &plan->parts[i], self->record, 0);
        draw_integers(self, 0, 0);
        fit_buffers(self);
    }
    vf_draw_end();
    if (choice && !self->lacks_resource) finish_call(self, site);
    return choice != 0;
}

/* A child may depend on a newer one, so this goes round again while that disposes any. */
static void dispose_children(explorer *self) {
    for (bool has_disposed = true; has_disposed;) {
        has_disposed = false;
        for (vf_twin_pair *it = vf_newest_twin(); it; it = it->older) {
            vf_twin_plan *plan = it->type->methods[it->type->method_count - 1]->plan;
            if (!plan || !can_use(self, it, NULL, TO_DISPOSE) || !is_live(it)) continue;
            begin_call(self, plan, vf_twin_resource(it));
            finish_call(self, self->root->type->place);
            has_disposed |= it->has_ended;
        }
    }
}

static void free_explorer(void *context) {
    explorer *self = context;
    vf_heap_free((void *)self->plans.items);
    vf_heap_free(self->integers.items);
    vf_heap_free(self->buffers.items);
}

void vf_detail_twin_explore(const vf_detail_twin_type *type, const vf_resource *sides) {
    explorer *self = VF_NEW(explorer);
    vf_text problem = {0};
    vf_at_teardown(free_explorer, self);
    vf_lock_library();
    self->root = vf_twin_pair_for(type, sides[VF_FIRST_SIDE], sides[VF_SECOND_SIDE], NULL);
    self->newest_before = vf_newest_twin()->number;
    add_type(self, type);
    for (size_t i = 0; i < self->plans.count; i++)
        refuse_if_undrawable(&problem, self->plans.items[i]);
    begin_tallies(self);
    vf_unlock_library();
    if (problem.count) {
        vf_record_failure(type->place, "%s_twin_explore can't draw every call:%s", type->name,
                          problem.items);
        vf_text_free(&problem);
        vf_end_test_now();
    }
    for (size_t calls = 0; take_step(self, calls); calls++) continue;
    dispose_children(self);
    if (!vf_draw_is_property() && !vf_twins_have_parted()) judge_tallies();
}
