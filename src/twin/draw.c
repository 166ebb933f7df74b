/* Drawing the arguments of one call on a twin, from the declarations alone.
 *
 * Each choice that is logged is the value itself, so the shrinker can lower it, and deleting one
 * call changes no other. Only the proposals for those choices favour the values that find
 * differences. */
#include "data/data.h"
#include "twin/twin.h"

enum {
    MOST_BYTES = 1 << 16,
    MOST_DRAWN_NUMBERS = 8,  /* The later items of an array are made from those before. */
    MOST_DRAWN_STRUCTS = 61, /* This is a prime, so that no usual chunk is like the one before. */
    LONGEST_DRAWN_TEXT = 300
};

/* An integer that is being drawn. `unit` is 0 unless a buffer's length depends on it. */
typedef struct vf_integer_slot {
    const vf_twin_part *part;
    char *at;
    size_t unit;
} integer_slot;

/* A marked pointer whose size depends on those integers. The first `size` bytes are filled. */
typedef struct vf_sized_buffer {
    const vf_twin_part *part;
    char *owner, *memory;
    size_t size;
    unsigned depth;
} sized_buffer;

/* A pointer that can't be drawn points here, until a VF_TWIN_DRAW sets it. */
static const char left_to_the_block;

bool vf_one_in(uint64_t count) { return vf_draw_random(count - 1) == 0; }

/* ---- What can be drawn ---- */

static bool is_length_of_text(const vf_twin_part *next) {
    return next->name && next->type.kind == VF_DETAIL_KIND_UNSIGNED &&
           next->type.size == sizeof(size_t) &&
           (strstr(next->name, "len") || strstr(next->name, "size") ||
            strstr(next->name, "count") || strcmp(next->name, "n") == 0);
}

static bool lacks_twin_type(const vf_twin_part *part) {
    return part->role == VF_TWIN_RESOURCE && !part->twin && part->type.name &&
           !vf_type_names_agree(part->type.name, "vf_resource");
}

/* Returns the part, or one inside it, that can't be drawn; or else NULL. */
static const vf_twin_part *undrawable_in(const vf_twin_part *part, unsigned depth) {
    if (part->is_output || depth > VF_DEEPEST_DRAWN) return NULL;
    if (part->item && part->is_writable && part->item->role == VF_TWIN_POINTER) return NULL;
    if (part->item) return undrawable_in(part->item, depth + 1);
    for (size_t i = 0; part->members && i < part->members->count; i++) {
        const vf_twin_part *found = undrawable_in(&part->members->parts[i], depth);
        if (found) return found;
    }
    const bool is_text = part->type.kind == VF_DETAIL_KIND_TEXT && !part->is_writable;
    if (lacks_twin_type(part)) return part;
    return part->role == VF_TWIN_UNKNOWN || (part->role == VF_TWIN_POINTER && !is_text) ? part
                                                                                        : NULL;
}

void vf_refuse_if_undrawable(vf_text *problem, const vf_twin_plan *plan) {
    const char *type = plan->type->name, *method = plan->signature.name;
    if (plan->method->draw) return;
    if (plan->method->blocks)
        vf_text_printf(problem, "\n    %s.%s may wait for ever: add VF_TWIN_DRAW(%s, %s)", type,
                       method, type, method);
    for (size_t i = 1; i < plan->signature.parameter_count && !plan->method->blocks; i++) {
        const vf_twin_part *part = &plan->parts[i], *found = undrawable_in(part, 0);
        if (part->role == VF_TWIN_POINTER && is_length_of_text(part + 1)) found = part;
        if (!found) continue;
        vf_text_printf(problem, "\n    %s of %s.%s: %s, or add VF_TWIN_DRAW(%s, %s)", found->name,
                       type, method,
                       found->role == VF_TWIN_POINTER
                           ? "mark it"
                           : "give its type a VF_STRUCT, or for a resource a VF_TWIN",
                       type, method);
        return;
    }
}

/* ---- Resources ---- */

/* A mock fails the test if it is called when it is disposed. */
static bool has_mock(const vf_twin_pair *pair) {
    for (int side = 0; pair && side < VF_SIDES; side++)
        if (pair->sides[side].impl &&
            (vf_provider_sort_of(pair->sides[side].impl) == VF_PROVIDER_MOCK ||
             has_mock(vf_twin_pair_of(pair->sides[side], false))))
            return true;
    return false;
}

/* Only a provider that can say so is sure to survive a call on what is disposed. */
static bool is_safe_to_use(const vf_twin_pair *pair) {
    const vf_resource first = pair->sides[VF_FIRST_SIDE];
    if (vf_side_tracks_disposal(first))
        return !has_mock(pair) || !(pair->has_ended || vf_side_is_disposed(first));
    for (; pair; pair = pair->parent)
        if (pair->has_ended) return false;
    return true;
}

static bool is_live(const vf_twin_pair *pair) {
    return !pair->has_ended && is_safe_to_use(pair) &&
           !vf_side_is_disposed(pair->sides[VF_FIRST_SIDE]);
}

/* A child that one method gives twice may belong to its parent. So it stays until the end, and
 * beyond that unless its provider would survive the parent's disposing it again. */
static bool can_dispose(const vf_explorer *self, const vf_twin_pair *pair) {
    return pair->parent && pair->number > self->newest_before &&
           (!pair->has_come_again ||
            (self->is_ending && vf_side_tracks_disposal(pair->sides[VF_FIRST_SIDE])));
}

/* An argument may also be a twin that the test has made. */
static bool can_use(const vf_explorer *self, const vf_twin_pair *pair,
                    const vf_detail_twin_type *type, vf_twin_use use) {
    if ((type && pair->type != type) || !is_safe_to_use(pair)) return false;
    if (pair->root != self->root->root)
        return use == VF_AS_ARGUMENT && !pair->root->tape && !self->root->tape && !pair->parent;
    return use != VF_TO_DISPOSE || can_dispose(self, pair);
}

bool vf_can_use_live(const vf_explorer *self, const vf_twin_pair *pair,
                     const vf_detail_twin_type *type, vf_twin_use use) {
    return can_use(self, pair, type, use) && is_live(pair);
}

enum { MOST_CANDIDATES = 64 };

static size_t list_twins(const vf_explorer *self, const vf_detail_twin_type *type, vf_twin_use use,
                         vf_twin_pair *found[MOST_CANDIDATES]) {
    size_t count = 0;
    for (vf_twin_pair *it = vf_newest_twin(); it && count < MOST_CANDIDATES; it = it->older)
        if (can_use(self, it, type, use)) found[count++] = it;
    return count;
}

/* The choice counts from the newest twin. Most proposals are live, and among the newest. */
vf_resource vf_draw_twin(const vf_explorer *self, const vf_detail_twin_type *type,
                         vf_twin_use use) {
    vf_twin_pair *found[MOST_CANDIDATES];
    const size_t count = list_twins(self, type, use, found);
    if (!count) return (vf_resource){0};
    uint64_t proposal = 0;
    for (int tries = vf_one_in(12) ? 1 : 8; tries > 0; tries--) {
        proposal = vf_draw_random(vf_one_in(3) || count < 2 ? count - 1 : 1);
        if (is_live(found[proposal])) break;
    }
    return vf_twin_resource(found[vf_draw_choice(proposal, count - 1)]);
}

/* ---- Numbers and text ---- */

static void remember(vf_explorer *self, int64_t number) {
    self->remembered[self->remembered_count++ % VF_REMEMBERED] = number;
}

static int64_t recall(const vf_explorer *self) {
    const size_t count =
        self->remembered_count < VF_REMEMBERED ? self->remembered_count : VF_REMEMBERED;
    return count ? self->remembered[vf_draw_random(count - 1)] : 0;
}

static uint64_t propose_number(const vf_explorer *self, unsigned most_bits) {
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

static uint64_t draw_integer(vf_explorer *self, const vf_detail_type *type) {
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size);
    size_t names = 0;
    while (type->members && type->members[names].name) names++;
    if (names) return (uint64_t)type->members[vf_draw_even(names - 1)].position;
    if (type->kind == VF_DETAIL_KIND_BOOL) return vf_draw_even(1);
    uint64_t proposal = vf_one_in(40)   ? most / 2 + vf_draw_random(1)
                        : vf_one_in(40) ? vf_draw_random(most)
                        : vf_one_in(15) ? UINT64_C(1) << vf_draw_random(8 * type->size - 1)
                                        : propose_number(self, 17);
    if (type->kind == VF_DETAIL_KIND_SIGNED && vf_one_in(8)) proposal = 0 - proposal;
    const uint64_t number = type->kind == VF_DETAIL_KIND_SIGNED
                                ? draw_signed(proposal, most)
                                : vf_draw_choice(proposal & most, most);
    remember(self, (int64_t)number);
    return number;
}

static uint64_t draw_length(vf_explorer *self, const integer_slot *slot) {
    const vf_detail_type *type = &slot->part->type;
    const uint64_t in_a_byte = type->kind == VF_DETAIL_KIND_UNSIGNED ? UINT8_MAX : INT8_MAX,
                   most = type->size == 1 ? in_a_byte / slot->unit : 1025 / slot->unit + 1;
    uint64_t proposal = propose_number(self, 10);
    if (proposal > most) proposal = vf_draw_random(most < 8 ? most : 8);
    const uint64_t length = vf_draw_choice(proposal, most) * slot->unit;
    remember(self, (int64_t)length);
    return length;
}

/* A real is a number of quarters, which sums keep exact. Some have thousandths added. */
static void draw_real(const vf_explorer *self, const vf_detail_type *type, char *at) {
    const uint64_t proposal = vf_one_in(2) ? vf_draw_random(10) - 2 : 4 * propose_number(self, 17);
    const int64_t quarters = (int64_t)draw_signed(proposal, UINT32_MAX);
    const uint64_t thousandths = vf_draw_choice(vf_one_in(3) ? vf_draw_random(249) : 0, 249);
    const long double real = (long double)quarters / 4 + (long double)thousandths / 1000;
    vf_value_write(&(vf_value){.kind = VF_DETAIL_KIND_REAL, .real = real}, type, at);
}

/* Text has only letters, so as a path it names nothing outside its folder. Few texts are common, so
 * that a name often comes again. */
static void draw_text(const vf_explorer *self, char *room, size_t longest) {
    const uint64_t wanted = vf_one_in(5) ? propose_number(self, 8) : 1;
    const size_t length = (size_t)vf_draw_choice(wanted <= longest ? wanted : longest, longest);
    room[0] = "abcAd"[vf_draw_choice(vf_draw_random(vf_one_in(3) ? 4 : 1), 4)];
    for (size_t i = 1; i < length; i++) room[i] = (char)('a' + (i + i / 26) % 26);
    room[length] = '\0';
}

static void draw_lent_text(const vf_explorer *self, char *room) {
    draw_text(self, room, LONGEST_DRAWN_TEXT);
    vf_twin_lend(room, 1, 0);
}

/* One choice stands for all the bytes. With most, each differs from its neighbours. */
static void draw_bytes(char *bytes, size_t size) {
    const uint64_t seed =
        vf_draw_choice(vf_one_in(6) ? 1 + vf_draw_random(1) : vf_draw_random(255), 255);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(seed == 1   ? 0
                          : seed == 2 ? 0xFF
                          : seed == 0 ? 'a' + i % 26
                                      : seed + i * 37 + (i >> 8));
}

/* ---- Arguments. Integers are drawn once it is known which of them are lengths. ---- */

static void set_pointer(char *at, const void *target) {
    memcpy(at, (const void *)&target, sizeof target);
}

/* The room is never small, since a length may be read from the buffer's own start. */
static char *new_target(char *pointer, size_t size) {
    char *target = vf_alloc(size + 2 * sizeof(uint64_t));
    set_pointer(pointer, target);
    return target;
}

/* Where a part is being drawn. An output gets numbers and buffers, but no resources or pointers. */
typedef struct {
    unsigned depth;
    bool is_output;
} drawn_level;

static drawn_level level_behind(const vf_twin_part *buffer, unsigned depth) {
    return (drawn_level){depth + 1,
                         buffer->is_output || (buffer->is_writable && !buffer->item->members)};
}

static void prepare(vf_explorer *self, const vf_twin_part *part, char *owner, drawn_level level);

static bool stays_zeroed(const vf_explorer *self, const vf_twin_part *buffer) {
    vf_output_test *is_output = *vf_twin_tapes_outputs();
    return is_output && is_output(self->plan, buffer);
}

static void prepare_buffer(vf_explorer *self, const vf_twin_part *buffer, char *owner,
                           drawn_level level) {
    const vf_detail_mark mark = buffer->pointee->mark;
    if (level.depth == VF_DEEPEST_DRAWN || (level.is_output && !buffer->is_writable)) return;
    const size_t size = mark == VF_DETAIL_AS_STRING    ? LONGEST_DRAWN_TEXT
                        : mark == VF_DETAIL_AS_POINTEE ? buffer->pointee->size
                        : mark == VF_DETAIL_AS_BYTES && buffer->item->members
                            ? buffer->item->type.size
                            : 0;
    char *target = new_target(owner + buffer->offset, size);
    if (mark == VF_DETAIL_AS_STRING) {
        draw_lent_text(self, target);
        return;
    }
    if (mark != VF_DETAIL_AS_POINTEE)
        VF_PUSH(self->buffers, (sized_buffer){buffer, owner, target, size, level.depth});
    if (stays_zeroed(self, buffer)) return;
    for (size_t at = 0; at < size; at += buffer->item->type.size)
        prepare(self, buffer->item, target + at, level_behind(buffer, level.depth));
}

static void prepare_resource(vf_explorer *self, const vf_twin_part *part, char *at,
                             drawn_level level) {
    if (level.is_output || lacks_twin_type(part)) return;
    const vf_resource twin = vf_draw_twin(self, part->twin, VF_AS_ARGUMENT);
    self->lacks_resource |= !twin.impl && !self->plan->method->draw;
    memcpy(at, &twin, sizeof twin);
}

static void prepare_one(vf_explorer *self, const vf_twin_part *part, char *at, drawn_level level) {
    const vf_detail_kind kind = vf_kind_of(&part->type);
    if (part->role == VF_TWIN_RESOURCE) {
        prepare_resource(self, part, at, level);
    } else if (part->members) {
        for (size_t i = 0; i < part->members->count; i++)
            prepare(self, &part->members->parts[i], at, level);
    } else if (vf_kind_is_integer(kind)) {
        store_integer(&part->type, at, 1);
        VF_PUSH(self->integers, (integer_slot){part, at, 0});
    } else if (kind == VF_DETAIL_KIND_REAL) {
        draw_real(self, &part->type, at);
    } else if (kind == VF_DETAIL_KIND_CHARS) {
        draw_text(self, at, part->type.size - 1);
    } else if (kind == VF_DETAIL_KIND_TEXT && !part->is_writable) {
        draw_lent_text(self, new_target(at, LONGEST_DRAWN_TEXT));
    } else if (part->role == VF_TWIN_POINTER && !level.is_output) {
        set_pointer(at, &left_to_the_block);
    }
}

static void prepare(vf_explorer *self, const vf_twin_part *part, char *owner, drawn_level level) {
    const size_t count = vf_type_item_count(&part->type);
    if (part->item) {
        prepare_buffer(self, part, owner, level);
    } else if (count > MOST_DRAWN_NUMBERS && part->type.size == 1 &&
               part->type.kind != VF_DETAIL_KIND_BOOL) {
        draw_bytes(owner + part->offset, count);
    } else {
        for (size_t i = 0; i < count; i++)
            prepare_one(self, part, owner + part->offset + i * part->type.size, level);
    }
}

static size_t size_now(const vf_explorer *self, const sized_buffer *buffer) {
    uint64_t *lengths = VF_LOAD(uint64_t *, self->record);
    if (!buffer->part->marking) self->plan->method->measure(self->record, lengths);
    return vf_twin_buffer_size(buffer->part, buffer->owner);
}

/* An integer is a length if changing it changes a size. One that counts bytes of larger items goes
 * in steps of an item. */
static void find_lengths(vf_explorer *self, size_t first_integer, const sized_buffer *buffer) {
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

static void draw_integers(vf_explorer *self, size_t first_integer, size_t first_buffer) {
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

/* A number is one more than the item that it is made from, so that no run of items repeats. */
static void derive_item(const vf_detail_type *type, char *at, const char *from) {
    vf_value value = vf_value_read(type, memcpy(at, from, type->size));
    if (value.kind == VF_DETAIL_KIND_REAL) {
        value.real += 1;
        vf_value_write(&value, type, at);
    } else if (vf_kind_is_integer(value.kind) && value.kind != VF_DETAIL_KIND_BOOL &&
               !type->members) {
        store_integer(type, at, value.as_unsigned + 1);
    }
}

/* Fills the buffer from `start` to its end. */
static void fill_items(vf_explorer *self, const sized_buffer *buffer, size_t start) {
    const vf_twin_part *item = buffer->part->item;
    const size_t step = item->type.size,
                 drawn = item->members ? MOST_DRAWN_STRUCTS : MOST_DRAWN_NUMBERS;
    const drawn_level level = level_behind(buffer->part, buffer->depth);
    if (buffer->part->pointee->mark == VF_DETAIL_AS_BYTES ||
        (item->role == VF_TWIN_VALUE && step == 1 && item->type.kind != VF_DETAIL_KIND_BOOL)) {
        draw_bytes(buffer->memory + start, buffer->size - start);
        return;
    }
    for (size_t i = start / step; i < buffer->size / step; i++) {
        char *at = buffer->memory + i * step;
        const size_t first_integer = self->integers.count, first_buffer = self->buffers.count;
        if (i >= drawn && vf_twin_holds_only_values(item)) {
            derive_item(&item->type, at, at - drawn * step);
        } else if (i < MOST_DRAWN_NUMBERS || buffer->depth == 0 ||
                   vf_twin_holds_only_values(item)) {
            prepare(self, item, at, level);
            draw_integers(self, first_integer, first_buffer);
        }
    }
}

/* The buffers that a grown one holds have moved with it. */
static void move_owners(vf_explorer *self, const sized_buffer *old, char *memory) {
    for (sized_buffer *it = self->buffers.items; it < self->buffers.items + self->buffers.count;
         it++)
        if ((uintptr_t)it->owner - (uintptr_t)old->memory < old->size)
            it->owner = memory + (it->owner - old->memory);
}

/* Gives each buffer the size that its length asks for, unless a VF_TWIN_DRAW has replaced it.
 * Filling one may add others, and may change its own length. */
static void fit_buffers(vf_explorer *self) {
    for (size_t i = 0; i < self->buffers.count;) {
        const sized_buffer old = self->buffers.items[i];
        char *pointer = old.owner + old.part->offset;
        const size_t size = vf_pointer_at(pointer) == old.memory ? size_now(self, &old) : 0;
        if (size <= old.size || size > 1 << 30) {
            i++;
            continue;
        }
        const sized_buffer grown = {old.part, old.owner, new_target(pointer, size), size,
                                    old.depth};
        memcpy(grown.memory, old.memory, old.size);
        move_owners(self, &old, grown.memory);
        self->buffers.items[i] = grown;
        if (!stays_zeroed(self, old.part)) fill_items(self, &grown, old.size);
    }
}

/* ---- The call ---- */

void vf_begin_drawn_call(vf_explorer *self, vf_twin_plan *plan, vf_resource target) {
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

void vf_draw_arguments(vf_explorer *self) {
    for (size_t i = 1; i < self->plan->signature.parameter_count; i++)
        prepare(self, &self->plan->parts[i], self->record, (drawn_level){0});
    draw_integers(self, 0, 0);
    fit_buffers(self);
}

/* A block may have put a drawn buffer into a struct of its own, which then has that buffer's
 * length. This returns a pointer that is still left to the block. */
static const vf_twin_part *review(vf_explorer *self, const vf_twin_part *part, char *owner,
                                  unsigned depth) {
    char *at = owner + part->offset;
    const vf_twin_part *unset = NULL;
    for (size_t i = 0; part->members && i < part->members->count && !unset; i++)
        unset = review(self, &part->members->parts[i], at, depth);
    if (part->role == VF_TWIN_POINTER && vf_pointer_at(at) == &left_to_the_block) return part;
    if (!part->item || !vf_pointer_at(at) || depth == VF_DEEPEST_DRAWN) return unset;
    for (size_t i = 0; i < self->buffers.count; i++)
        if (self->buffers.items[i].memory == vf_pointer_at(at))
            self->buffers.items[i].owner = owner;
    const bool has_item = part->pointee->mark == VF_DETAIL_AS_POINTEE;
    return has_item ? review(self, part->item, VF_LOAD(char *, at), depth + 1) : NULL;
}

const vf_twin_part *vf_settle_arguments(vf_explorer *self) {
    const vf_twin_part *unset = NULL;
    for (size_t i = 1; i < self->plan->signature.parameter_count && !unset; i++)
        unset = review(self, &self->plan->parts[i], self->record, 0);
    fit_buffers(self);
    return unset;
}

/* Each side has had its own copy of a writable buffer, and that is overwritten already. */
void vf_lend_buffers(const vf_explorer *self) {
    for (size_t i = 0; i < self->buffers.count; i++) {
        const sized_buffer *it = &self->buffers.items[i];
        const vf_twin_part *item = it->part->item;
        const size_t declared = it->part->pointee->item.size;
        const bool is_byte = item->type.size == 1 && !item->members;
        if (it->part->is_writable || !vf_twin_holds_only_values(item) ||
            (item->type.size == 1 &&
             (item->type.members || item->type.kind == VF_DETAIL_KIND_BOOL)) ||
            (item->members && it->part->pointee->mark == VF_DETAIL_AS_BYTES))
            continue;
        vf_twin_lend(it->memory, it->size, is_byte && declared ? declared : item->type.size);
    }
}

static void remember_integer(vf_explorer *self, const vf_twin_part *value, const char *at) {
    if (vf_kind_is_integer(vf_kind_of(&value->type)) && vf_load_bits(at, value->type.size))
        remember(self, (int64_t)vf_load_signed(at, value->type.size));
}

void vf_remember_answer(vf_explorer *self) {
    for (size_t i = 1; i <= self->plan->signature.parameter_count; i++) {
        const vf_twin_part *part = &self->plan->parts[i];
        const char *field = self->record + part->offset;
        if (!part->name) {
            remember_integer(self, part, field);
        } else if (part->is_writable && part->item && part->pointee->mark == VF_DETAIL_AS_POINTEE) {
            const char *output = vf_pointer_at(field);
            if (output) remember_integer(self, part->item, output);
        }
    }
}
