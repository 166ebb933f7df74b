/* The twins of a test, and the journal of their latest calls. */
#include "twin/twin.h"

#include "mock/engine.h"

/* ---- The twins of the running test ---- */

typedef struct {
    vf_table by_sides, by_address;
    vf_table by_side[VF_SIDES]; /* These hold only the twins that have not ended. */
    vf_twin_pair *newest;
} test_pairs;

VF_TEST_STATE(test_pairs, pairs_now);

#define PAIR_OF(entry, member) \
    ((vf_twin_pair *)(void *)((char *)(entry)-offsetof(vf_twin_pair, member)))

static size_t hash_of_address(vf_handle address) { return (size_t)vf_hash_number(address); }

static size_t hash_of_side(uint64_t start, vf_resource side) {
    return (size_t)vf_hash_number(vf_hash_number(start + (uintptr_t)side.impl) + side.handle);
}

static void list_sides(vf_twin_pair *pair) {
    pair->has_ended = pair->has_come_again = false;
    pair->giver = NULL;
    for (int side = 0; side < VF_SIDES; side++)
        vf_table_add_for_test(&pairs_now()->by_side[side], &pair->by_side[side],
                              hash_of_side(pair->root->number, pair->sides[side]));
}

vf_twin_pair *vf_twin_pair_for(const vf_detail_twin_type *type, vf_resource first,
                               vf_resource second, const vf_twin_pair *parent) {
    test_pairs *pairs = pairs_now();
    const size_t hash = hash_of_side(second.handle, first);
    for (vf_entry *it = NULL; (it = vf_table_find(&pairs->by_sides, hash, it));) {
        vf_twin_pair *pair = PAIR_OF(it, by_sides);
        if (pair->type != type || !vf_are_one_resource(pair->sides[0], first) ||
            !vf_are_one_resource(pair->sides[1], second))
            continue;
        if (pair->has_ended) list_sides(pair);
        return pair;
    }
    vf_twin_pair *added =
        VF_NEW(vf_twin_pair, .type = type, .sides = {first, second},
               .number = pairs->by_sides.count + 1, .older = pairs->newest, .parent = parent);
    added->root = parent ? parent->root : added;
    vf_table_add_for_test(&pairs->by_sides, &added->by_sides, hash);
    vf_table_add_for_test(&pairs->by_address, &added->by_address,
                          hash_of_address(vf_handle_from_pointer(added)));
    list_sides(added);
    return pairs->newest = added;
}

vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale) {
    if (!may_be_stale)
        return resource.impl && resource.impl->name == vf_detail_twin_name
                   ? vf_handle_to_pointer(resource.handle)
                   : NULL;
    const size_t hash = hash_of_address(resource.handle);
    for (vf_entry *it = NULL; (it = vf_table_find(&pairs_now()->by_address, hash, it));)
        if (vf_are_one_resource(vf_twin_resource(PAIR_OF(it, by_address)), resource))
            return PAIR_OF(it, by_address);
    return NULL;
}

vf_twin_pair *vf_twin_with_side(const vf_twin_pair *parent, int side, vf_resource resource) {
    const size_t hash = hash_of_side(parent->root->number, resource);
    for (vf_entry *it = NULL; (it = vf_table_find(&pairs_now()->by_side[side], hash, it));) {
        vf_twin_pair *pair = PAIR_OF(it - side, by_side);
        if (pair->root == parent->root && vf_are_one_resource(pair->sides[side], resource))
            return pair;
    }
    return NULL;
}

/* A twin from outside the running test is in none of its tables. */
void vf_twin_end(vf_twin_pair *pair) {
    vf_table *tables = pairs_now()->by_side;
    if (pair->has_ended || !tables->count || !vf_twin_pair_of(vf_twin_resource(pair), true)) return;
    pair->has_ended = true;
    for (int side = 0; side < VF_SIDES; side++)
        vf_table_remove(&tables[side], &pair->by_side[side]);
}

vf_twin_pair *vf_newest_twin(void) { return pairs_now()->newest; }

vf_handle vf_detail_twin_new(const vf_detail_twin_type *type, vf_resource first,
                             vf_resource second) {
    if (!first.impl || !second.impl)
        vf_panic(VF_ERR_INVALID, "%s_twin_new was given a zeroed %s", type->name, type->name);
    if (vf_are_one_resource(first, second))
        vf_panic(VF_ERR_INVALID,
                 "%s_twin_new was given one %s twice, which would get each call twice", type->name,
                 type->name);
    vf_lock_library();
    const vf_twin_pair *pair = vf_twin_pair_for(type, first, second, NULL);
    vf_unlock_library();
    return vf_handle_from_pointer(pair);
}

const vf_resource *vf_detail_twin_sides(vf_resource twin, const char *function) {
    const vf_twin_pair *pair = vf_twin_pair_of(twin, false);
    if (!pair) vf_panic(VF_ERR_INVALID, "%s was given a resource that is no twin", function);
    return pair->sides;
}

const char *vf_detail_twin_name(vf_resource self) {
    return vf_resource_name(vf_twin_pair_of(self, false)->sides[VF_FIRST_SIDE]);
}

/* ---- Arguments that were lent to the sides ----
 *
 * Sides that both borrow them must still agree, whatever they keep them in. So overwriting leaves
 * texts and bytes distinct, in the same order, and unlike any that are drawn later. */

typedef struct lent_argument {
    const struct lent_argument *older;
    char *bytes;
    const char *original;
    size_t size, item_size;
} lent_argument;

typedef struct {
    const lent_argument *newest, *newest_overwritten;
    unsigned overwritings;
    vf_output_test *is_tapes_output;
} lent_arguments;

VF_TEST_STATE(lent_arguments, loans);

void vf_twin_lend(char *bytes, size_t size, size_t item_size) {
    if (size <= item_size || loans()->is_tapes_output ||
        loans()->overwritings == VF_MOST_OVERWRITINGS)
        return;
    loans()->newest = VF_NEW(lent_argument, loans()->newest, bytes,
                             memcpy(vf_alloc(size), bytes, size), size, item_size);
}

vf_output_test **vf_twin_tapes_outputs(void) { return &loans()->is_tapes_output; }

bool vf_twin_can_overwrite(void) { return loans()->newest != loans()->newest_overwritten; }

/* A wider item becomes a copy of the first, since a borrower may rely on having checked its range.
 */
void vf_twin_overwrite(void) {
    if (!vf_twin_can_overwrite()) return;
    for (const lent_argument *it = loans()->newest; it; it = it->older) {
        const size_t step = it->item_size;
        unsigned char *bytes = (unsigned char *)it->bytes;
        if (!step && *bytes) *bytes += VF_FIRST_LETTERS;
        for (size_t at = step; step && at < it->size; at++)
            bytes[at] = step == 1 ? (unsigned char)(bytes[at] - 1) : bytes[at - step];
    }
    loans()->newest_overwritten = loans()->newest;
    loans()->overwritings++;
}

/* The journal points at these arguments, and must show them as they were passed. */
static void restore_lent_arguments(vf_text *lines) {
    if (!loans()->overwritings) return;
    for (const lent_argument *it = loans()->newest; it; it = it->older)
        memcpy(it->bytes, it->original, it->size);
    vf_text_add(lines,
                "    the text and buffers of earlier calls had been overwritten, so one side "
                "may have kept a pointer where the other made a copy\n");
}

/* ---- The journal, which is put into words only for a failure ---- */

enum { ITEMS_SHOWN = 8, DEEPEST_SHOWN = 6 };

typedef struct {
    const vf_twin_plan *plan;
    char *packed;
    size_t room;
    bool arguments_last;
    vf_status panic;
} noted_call;

typedef struct {
    size_t count;
    bool have_parted;
    noted_call calls[VF_CALLS_SHOWN];
} twin_journal;

VF_TEST_STATE(twin_journal, journal);

bool vf_twins_have_parted(void) { return journal()->have_parted; }

void vf_twin_note_call(const vf_twin_plan *plan, const char *record, bool arguments_last,
                       vf_status panic) {
    noted_call *noted = &journal()->calls[journal()->count++ % VF_CALLS_SHOWN];
    const size_t count = plan->signature.parameter_count;
    const size_t most = plan->signature.call_size +
                        (count + 1) * (sizeof(vf_copy_head) + plan->layout.most_shown + 1);
    if (most > noted->room) noted->packed = vf_alloc(noted->room = most);
    noted->plan = plan;
    noted->arguments_last = arguments_last;
    noted->panic = panic;
    vf_pack_call(&plan->layout, record, true, noted->packed);
}

/* An output that was left alone may hold anything, so a resource is not asked for its name. */
static void print_noted_resource(vf_text *out, const char *at, bool may_be_stale) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    const vf_twin_pair *pair = vf_twin_pair_of(resource, true);
    if (pair)
        vf_text_printf(out, "%s #%zu", pair->type->name, pair->number);
    else
        vf_text_add(out, may_be_stale || !resource.impl ? "none" : "a resource that is no twin");
}

static void print_lasting(vf_text *out, const vf_twin_part *part, const char *owner, int depth);

static void print_lasting_items(vf_text *out, const vf_twin_part *buffer, const char *owner,
                                int depth) {
    const char *items = vf_pointer_at(owner + buffer->offset);
    const size_t size = vf_twin_buffer_size(buffer, owner), step = buffer->item->type.size;
    if (buffer->pointee->mark <= VF_DETAIL_AS_BYTES && !buffer->item->members) {
        vf_text_add_quoted(out, items, size - (buffer->pointee->mark == VF_DETAIL_AS_STRING));
        return;
    }
    const bool is_one = size == step && buffer->pointee->mark == VF_DETAIL_AS_POINTEE;
    vf_text_add(out, is_one ? "&" : "{");
    const size_t whole = vf_twin_items_size(buffer, size);
    for (size_t i = 0; i < whole / step && i < ITEMS_SHOWN; i++) {
        vf_text_add(out, i ? ", " : "");
        print_lasting(out, buffer->item, items + i * step, depth);
    }
    vf_text_add(out, is_one ? "" : whole < size || whole / step > ITEMS_SHOWN ? ", ...}" : "}");
}

/* Prints an argument that can still be read. What a provider may have changed is left out. */
static void print_lasting(vf_text *out, const vf_twin_part *part, const char *owner, int depth) {
    const char *at = owner + part->offset;
    const bool is_single = vf_type_item_count(&part->type) == 1;
    if (part->role == VF_TWIN_RESOURCE && is_single) {
        print_noted_resource(out, at, false);
    } else if (part->members && is_single) {
        for (size_t i = 0; i < part->members->count; i++) {
            vf_text_printf(out, "%s.%s = ", i ? ", " : "{", part->members->parts[i].name);
            print_lasting(out, &part->members->parts[i], at, depth);
        }
        vf_text_add(out, "}");
    } else if (!part->item || !vf_pointer_at(at)) {
        vf_object_print(out, &part->type, at);
    } else if (part->is_writable || depth == DEEPEST_SHOWN) {
        vf_text_add(out, "...");
    } else {
        print_lasting_items(out, part, owner, depth + 1);
    }
}

/* This is the layout of a call that is being printed. */
typedef struct {
    vf_call_layout layout;
    const noted_call *noted;
} printed_call;

static bool print_twins(vf_text *out, const vf_twin_part *part, const char *field, size_t most) {
    if (part->role == VF_TWIN_RESOURCE) {
        print_noted_resource(out, field, false);
        return true;
    }
    if (!part->item || part->item->role != VF_TWIN_RESOURCE || !vf_pointer_at(field)) return false;
    const char *items = vf_pointer_at(field);
    const size_t size = vf_head_of(items).size;
    vf_text_add(out, "{");
    for (size_t at = 0; at + sizeof(vf_resource) <= size; at += sizeof(vf_resource)) {
        vf_text_add(out, at ? ", " : "");
        print_noted_resource(out, items + at, part->is_writable);
    }
    vf_text_add(out, size > most ? "}..." : "}");
    return true;
}

static bool print_noted_part(vf_text *out, const vf_call_layout *layout, size_t index,
                             const char *record) {
    const noted_call *noted = ((const printed_call *)layout)->noted;
    const vf_twin_part *part = &noted->plan->parts[index];
    if (print_twins(out, part, record + part->offset, layout->most_shown)) return true;
    const bool is_struct = part->members || (part->item && part->item->members);
    if (!noted->arguments_last || !part->name || !(is_struct || part->role == VF_TWIN_POINTER))
        return false;
    print_lasting(out, part, noted->packed, 0);
    return true;
}

static void print_noted_call(vf_text *out, const noted_call *noted, bool with_result) {
    printed_call printed = {noted->plan->layout, noted};
    printed.layout.print_part = print_noted_part;
    vf_copies copies = {0};
    char *record = vf_arena_copy(&copies.memory, noted->packed, noted->plan->signature.call_size);
    vf_unpack_copies(&printed.layout, record, noted->packed, &copies);
    vf_print_record(out, &printed.layout, record, with_result && !noted->panic);
    if (with_result && noted->panic)
        vf_text_printf(out, " panics: %s", vf_status_name(noted->panic));
    vf_arena_clear(&copies.memory);
}

/* Adds the details, and the calls before the one at `end`. */
static void report_after_calls(const vf_detail_twin_type *type, vf_text *lines,
                               const vf_text *details, size_t end) {
    twin_journal *all = journal();
    const size_t first = all->count > VF_CALLS_SHOWN ? all->count - VF_CALLS_SHOWN : 0;
    vf_text_add(lines, "\n");
    vf_text_add_lines(lines, "    ", details->items, details->count);
    restore_lent_arguments(lines);
    if (first > 0)
        vf_text_printf(lines, "    the last %zu of the %zu calls before it:\n", end - first, end);
    else if (end > 0)
        vf_text_add(lines, "    the calls before it:\n");
    for (size_t i = first; i < end; i++) {
        vf_text_add(lines, "      ");
        print_noted_call(lines, &all->calls[i % VF_CALLS_SHOWN], true);
        vf_text_add(lines, "\n");
    }
    vf_record_failure(type->place, "%s", lines->items);
    vf_text_free(lines);

    /* The second side is now abandoned, so what it leaves open is not reported as a leak. */
    all->have_parted = true;
    if (vf_current.outcome) vf_current.outcome->cut_short = true;
}

void vf_twin_report(const vf_detail_twin_type *type, const char *headline, const vf_text *details) {
    const twin_journal *all = journal();
    if (!all->count) __builtin_unreachable(); /* The failing call has been noted. */
    const size_t last = all->count - 1;
    vf_text lines = {0};
    vf_text_printf(&lines, "%s ", headline);
    print_noted_call(&lines, &all->calls[last % VF_CALLS_SHOWN], false);
    report_after_calls(type, &lines, details, last);
}

/* ---- Being disposed ---- */

static bool is_stand_in(const vf_twin_pair *pair) {
    return pair->root->tape && pair->root->tape->is_stand_in;
}

bool vf_side_tracks_disposal(vf_resource side) {
    const vf_twin_pair *pair = vf_twin_pair_of(side, false);
    if (pair && is_stand_in(pair)) return pair->is_spent;
    if (pair) return vf_side_tracks_disposal(pair->sides[VF_FIRST_SIDE]);
    if (!vf_is_mock(side.impl)) return side.impl->is_disposed != NULL;
    const vf_resource inner = vf_inner_resource(vf_mock_of(side.impl), side.handle);
    return inner.impl && vf_side_tracks_disposal(inner);
}

void vf_twin_compare_disposal(vf_text *details, const vf_twin_pair *pair) {
    const vf_resource first = pair->sides[VF_FIRST_SIDE], second = pair->sides[VF_SECOND_SIDE];
    if (!first.impl->is_disposed || pair->root->tape) return;
    const bool is_disposed = vf_side_is_disposed(first);
    if (is_disposed == vf_side_is_disposed(second) || !vf_side_tracks_disposal(first)) return;
    vf_text_printf(details, "%s #%zu is disposed on the %s side, but not on the %s\n",
                   pair->type->name, vf_twin_number(pair), is_disposed ? "first" : "second",
                   is_disposed ? "second" : "first");
    if (!second.impl->is_disposed)
        vf_text_add(details, "the second provider can't say so until it has .base.is_disposed\n");
}

bool vf_detail_twin_is_disposed(vf_resource self) {
    const vf_twin_pair *pair = vf_twin_pair_of(self, false);
    if (is_stand_in(pair)) return pair->is_spent;
    vf_text details = {0}, lines = {0};
    vf_lock_library();
    const bool have_parted = vf_twins_have_parted();
    vf_unlock_library();
    if (!have_parted) vf_twin_compare_disposal(&details, pair);
    if (details.count) {
        vf_text_printf(&lines, "a twin's sides differ at %s.is_disposed", pair->type->name);
        vf_lock_library();
        report_after_calls(pair->type, &lines, &details, journal()->count);
        vf_unlock_library();
        vf_text_free(&details);
    }
    return vf_side_is_disposed(pair->sides[VF_FIRST_SIDE]);
}
