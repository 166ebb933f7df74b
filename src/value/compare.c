/* Reading values from memory and comparing them, one by one or as the parts of an object. */
#include <string.h>

#include "port/port.h"
#include <vfake/check/scope.h>
#include <vfake/detail/describe.h>

#include "scope/scope.h"
#include "value/value.h"

vf_value vf_value_read(const vf_detail_type *type, const void *at) {
    vf_value value = {.kind = vf_kind_of(type)};
    switch (value.kind) {
    case VF_DETAIL_KIND_SIGNED: value.as_unsigned = vf_load_signed(at, type->size); break;
    case VF_DETAIL_KIND_UNSIGNED:
    case VF_DETAIL_KIND_BOOL: value.as_unsigned = vf_load_bits(at, type->size); break;
    case VF_DETAIL_KIND_REAL:
        value.real_size = (unsigned char)type->size;
        value.real = type->size == sizeof(float)    ? VF_LOAD(float, at)
                     : type->size == sizeof(double) ? VF_LOAD(double, at)
                                                    : VF_LOAD(long double, at);
        break;
    case VF_DETAIL_KIND_TEXT:
    case VF_DETAIL_KIND_POINTER: value.pointer = VF_LOAD(const void *, at); break;
    case VF_DETAIL_KIND_CHARS:
        return (vf_value){.kind = VF_DETAIL_KIND_TEXT, .text = at, .text_limit = type->size};
    case VF_DETAIL_KIND_RESOURCE: value.resource = VF_LOAD(vf_resource, at); break;
    case VF_DETAIL_KIND_OPAQUE: break;
    }
    return value;
}

/* ---- Text, and char arrays that are bytes ---- */

vf_value vf_text_value(const char *text, vf_detail_extent extent) {
    const uint32_t size = extent / VF_DETAIL_ONE_CHAR;
    return (vf_value){.kind = VF_DETAIL_KIND_TEXT,
                      .origin = extent & VF_DETAIL_LITERAL       ? VF_TEXT_IN_LITERAL
                                : extent & VF_DETAIL_CONST_CHARS ? VF_TEXT_IN_CONSTANT
                                                                 : VF_TEXT_IN_BUFFER,
                      .text = text,
                      .text_limit = text && size != UINT32_MAX / VF_DETAIL_ONE_CHAR ? size : 0};
}

size_t vf_value_text_length(const vf_value *text) {
    if (text->is_bytes) return text->text_limit;
    return text->text_limit ? strnlen(text->text, text->text_limit) : strlen(text->text);
}

static bool is_char_array(const vf_value *value) {
    return value->kind == VF_DETAIL_KIND_TEXT && value->text_limit;
}

void vf_value_take_as_bytes(vf_value *text, size_t least) {
    if (text->is_bytes) return;
    text->is_bytes = true;
    if (text->origin == VF_TEXT_IN_LITERAL)
        text->text_limit--;
    else
        while (text->text_limit > least && !text->text[text->text_limit - 1]) text->text_limit--;
}

/* Makes the array into bytes if anything but zeroes follows its first NUL. A NUL in the array's
 * last place is dropped, as a literal's is. */
static bool extend_past_nul(vf_value *text) {
    vf_value bytes = *text;
    vf_value_take_as_bytes(&bytes, 0);
    if (bytes.text_limit <= vf_value_text_length(text)) return false;
    vf_value_take_as_bytes(text, text->text_limit - 1);
    return true;
}

bool vf_value_extend(vf_value *text) {
    return text->is_bytes ||
           (is_char_array(text) && text->origin != VF_TEXT_IN_BUFFER && extend_past_nul(text));
}

static bool is_plain_text(const unsigned char *text, size_t length) {
    for (size_t at = 0, size = 0; at < length; at += size) {
        size = vf_utf8_size(text + at, length - at);
        const bool is_layout = (text[at] >= '\t' && text[at] <= '\r') || text[at] == '\033';
        if (size == 0 || (text[at] < ' ' && !is_layout)) return false;
    }
    return length > 0;
}

bool vf_value_extend_if_binary(vf_value *text) {
    return is_char_array(text) && !is_plain_text(text->pointer, vf_value_text_length(text)) &&
           extend_past_nul(text);
}

bool vf_values_pair(vf_value *actual, vf_value *expected) {
    if (actual->kind != VF_DETAIL_KIND_TEXT || expected->kind != VF_DETAIL_KIND_TEXT ||
        !actual->text || !expected->text)
        return true;
    const bool is_swapped = actual->origin == VF_TEXT_IN_LITERAL && vf_value_extend(actual);
    vf_value *bytes = is_swapped ? actual : expected, *other = is_swapped ? expected : actual;
    if (!is_swapped && !vf_value_extend(expected) &&
        !(actual->text_limit == expected->text_limit && vf_value_extend_if_binary(expected)))
        return true;
    if (!other->text_limit) return false;
    vf_value_take_as_bytes(other, bytes->text_limit);
    return true;
}

/* ---- Numbers ---- */

/* The volatile keeps -ffast-math from assuming that the number is finite. */
static uint64_t magnitude_bits(long double real) {
    const volatile double narrowed = (double)real;
    return VF_LOAD(uint64_t, &(double){narrowed}) << 1;
}

#define INFINITY_BITS (UINT64_C(0x7FF) << 53)

bool vf_real_is_nan(long double real) { return magnitude_bits(real) > INFINITY_BITS; }

bool vf_real_is_infinite(long double real) {
    if (magnitude_bits(real) != INFINITY_BITS) return false;
    if (LDBL_MAX_EXP == DBL_MAX_EXP) return true;
    const volatile long double whole = real, half = real / 2; /* A finite one may only be large. */
    return whole == half;
}

long double vf_value_as_real(const vf_value *number) {
    if (number->kind == VF_DETAIL_KIND_REAL) return number->real;
    return vf_value_is_negative(number) ? -vf_real_of_whole(0 - number->as_unsigned)
                                        : vf_real_of_whole(number->as_unsigned);
}

bool vf_value_whole_part(long double real, vf_value *whole) {
    if (vf_real_is_nan(real) || real >= 0x1p64L || real < -0x1p63L) return false;
    *whole = real < 0 ? (vf_value){.kind = VF_DETAIL_KIND_SIGNED,
                                   .as_unsigned = 0 - vf_whole_of_product(-real, 1)}
                      : (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED,
                                   .as_unsigned = vf_whole_of_product(real, 1)};
    return true;
}

#define STORE(type, at, number) memcpy(at, &(type){(type)(number)}, sizeof(type))

static bool write_real(long double real, const vf_detail_type *type, void *at) {
    /* The code under test may have made an overflow trap. */
    const bool overflows = !vf_real_is_nan(real) && (real < 0 ? -real : real) >= 0x1.ffffffp127L;
    if (type->size == sizeof(float))
        STORE(float, at, !overflows ? real : real < 0 ? -__builtin_infl() : __builtin_infl());
    else if (type->size == sizeof(double))
        STORE(double, at, real);
    else
        STORE(long double, at, real);
    return vf_real_is_infinite(real) == vf_real_is_infinite(vf_value_read(type, at).real);
}

bool vf_value_write(const vf_value *number, const vf_detail_type *type, void *at) {
    if (!vf_kind_is_number(number->kind) || !vf_kind_is_number(vf_kind_of(type))) return false;
    if (type->kind == VF_DETAIL_KIND_REAL) return write_real(vf_value_as_real(number), type, at);

    vf_value whole = *number;
    if (number->kind == VF_DETAIL_KIND_REAL && !vf_value_whole_part(number->real, &whole))
        return false;
    const uint64_t bits =
        type->kind == VF_DETAIL_KIND_BOOL ? whole.as_unsigned != 0 : whole.as_unsigned;
    switch (type->size) {
    case 1: STORE(uint8_t, at, bits); break;
    case 2: STORE(uint16_t, at, bits); break;
    case 4: STORE(uint32_t, at, bits); break;
    default: STORE(uint64_t, at, bits);
    }
    const vf_value stored = vf_value_read(type, at);
    if (number->kind == VF_DETAIL_KIND_REAL && vf_value_as_real(&whole) != number->real)
        return false;
    return stored.as_unsigned == whole.as_unsigned &&
           vf_value_is_negative(&stored) == vf_value_is_negative(&whole);
}

/* ---- The order of two values ---- */

#define ORDER(a, b) ((a) < (b) ? VF_ORDER_LESS : (a) > (b) ? VF_ORDER_GREATER : VF_ORDER_EQUAL)

static vf_order reversed_order(vf_order order) {
    return order == VF_ORDER_LESS      ? VF_ORDER_GREATER
           : order == VF_ORDER_GREATER ? VF_ORDER_LESS
                                       : order;
}

static vf_order order_integers(const vf_value *a, const vf_value *b) {
    if (vf_value_is_negative(a) != vf_value_is_negative(b))
        return vf_value_is_negative(a) ? VF_ORDER_LESS : VF_ORDER_GREATER;
    return ORDER(a->as_unsigned, b->as_unsigned);
}

/* long double can't hold every 64-bit integer everywhere, so the real is split instead. */
static vf_order order_real_and_integer(long double real, const vf_value *integer) {
    if (vf_real_is_nan(real)) return VF_UNORDERED;
    /* A compiler could otherwise compare before that test, which raises FE_INVALID for a NaN. */
    real = (volatile long double){real};
    vf_value whole;
    if (!vf_value_whole_part(real, &whole)) return ORDER(real, 0);
    const vf_order order = order_integers(&whole, integer);
    const long double truncated = vf_value_as_real(&whole);
    return order == VF_ORDER_EQUAL ? ORDER(real, truncated) : order;
}

vf_order vf_bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size) {
    const size_t shared = a_size < b_size ? a_size : b_size;
    const int difference = shared ? memcmp(a, b, shared) : 0;
    return difference ? ORDER(difference, 0) : ORDER(a_size, b_size);
}

const void *(*_Atomic vf_address_finder)(const void *pointer);

const void *vf_address_meant(const void *pointer) {
    const void *(*const find)(const void *) = vf_address_finder;
    return find ? find(pointer) : pointer;
}

static vf_order order_pointers(const void *a, const void *b) {
    if (a == b) return VF_ORDER_EQUAL;
    const uintptr_t first = (uintptr_t)vf_address_meant(a), second = (uintptr_t)vf_address_meant(b);
    return ORDER(first, second);
}

static vf_order order_addresses(const vf_value *a, const vf_value *b) {
    if (!a->pointer || !b->pointer) return a->pointer == b->pointer ? VF_ORDER_EQUAL : VF_UNORDERED;
    if (a->kind != VF_DETAIL_KIND_TEXT || b->kind != VF_DETAIL_KIND_TEXT)
        return order_pointers(a->pointer, b->pointer);
    const size_t a_limit = a->text_limit, b_limit = b->text_limit;
    if (a_limit || b_limit || a->is_bytes)
        return vf_bytes_compare(a->text, vf_value_text_length(a), b->text, vf_value_text_length(b));
    const int difference = strcmp(a->text, b->text);
    return ORDER(difference, 0);
}

static vf_order order_against_integer(const vf_value *a, const vf_value *integer) {
    if (a->kind == VF_DETAIL_KIND_REAL) return order_real_and_integer(a->real, integer);
    if (!vf_kind_is_address(a->kind) || integer->as_unsigned != 0) return VF_INCOMPARABLE;
    return a->pointer ? VF_UNORDERED : VF_ORDER_EQUAL;
}

vf_order vf_value_compare(const vf_value *a, const vf_value *b) {
    if (vf_kind_is_integer(b->kind))
        return vf_kind_is_integer(a->kind) ? order_integers(a, b) : order_against_integer(a, b);
    if (vf_kind_is_integer(a->kind)) return reversed_order(order_against_integer(b, a));
    if (vf_kind_is_address(a->kind) && vf_kind_is_address(b->kind)) return order_addresses(a, b);
    if (a->kind != b->kind || a->kind == VF_DETAIL_KIND_OPAQUE) return VF_INCOMPARABLE;
    if (a->kind == VF_DETAIL_KIND_REAL)
        return vf_real_is_nan(a->real) || vf_real_is_nan(b->real) ? VF_UNORDERED
                                                                  : ORDER(a->real, b->real);
    return a->resource.handle == b->resource.handle && a->resource.impl == b->resource.impl
               ? VF_ORDER_EQUAL
               : VF_UNORDERED;
}

bool vf_value_converts_to(const vf_value *other, const vf_value *actual, size_t size) {
    if (!vf_kind_is_number(other->kind) || !vf_kind_is_number(actual->kind)) return false;
    if (actual->kind == VF_DETAIL_KIND_REAL) {
        const vf_detail_type type = {.kind = VF_DETAIL_KIND_REAL, .size = (uint32_t)size};
        long double room = 0;
        vf_value_write(other, &type, &room);
        const vf_value converted = vf_value_read(&type, &room);
        return vf_value_compare(&converted, actual) == VF_ORDER_EQUAL;
    }
    if (actual->kind == VF_DETAIL_KIND_BOOL) {
        const vf_value zero = {.kind = VF_DETAIL_KIND_UNSIGNED};
        return (vf_value_compare(other, &zero) != VF_ORDER_EQUAL) == (actual->as_unsigned != 0);
    }
    if (other->kind != VF_DETAIL_KIND_REAL)
        return (other->as_unsigned ^ actual->as_unsigned) << (64 - 8 * size) == 0;
    vf_value whole;
    return vf_value_whole_part(other->real, &whole) &&
           order_integers(&whole, actual) == VF_ORDER_EQUAL;
}

static bool as_exact_integer(const vf_value *number, vf_value *integer) {
    *integer = *number;
    return number->kind != VF_DETAIL_KIND_REAL || (vf_value_whole_part(number->real, integer) &&
                                                   vf_value_as_real(integer) == number->real);
}

vf_value vf_value_distance(const vf_value *a, const vf_value *b) {
    const bool is_swapped = vf_value_compare(a, b) == VF_ORDER_LESS;
    const vf_value *high = is_swapped ? b : a, *low = is_swapped ? a : b;
    vf_value top, bottom;
    if (as_exact_integer(high, &top) && as_exact_integer(low, &bottom)) {
        const uint64_t distance = top.as_unsigned - bottom.as_unsigned;
        const bool crosses_zero = vf_value_is_negative(&top) != vf_value_is_negative(&bottom);
        if (!crosses_zero || distance > top.as_unsigned)
            return (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = distance};
    }
    return (vf_value){.kind = VF_DETAIL_KIND_REAL,
                      .real_size = sizeof(long double),
                      .real = vf_value_as_real(high) - vf_value_as_real(low)};
}

static bool is_infinite_value(const vf_value *number) {
    return number->kind == VF_DETAIL_KIND_REAL && vf_real_is_infinite(number->real);
}

bool vf_value_is_near(const vf_value *actual, const vf_value *expected, const vf_value *tolerance) {
    if (!vf_kind_is_number(actual->kind) || !vf_kind_is_number(expected->kind) ||
        !vf_kind_is_number(tolerance->kind))
        return false;
    const vf_order order = vf_value_compare(actual, expected);
    vf_value distance = {.kind = VF_DETAIL_KIND_UNSIGNED};
    if (order != VF_ORDER_EQUAL) {
        if (order == VF_UNORDERED || is_infinite_value(actual) || is_infinite_value(expected))
            return false;
        distance = vf_value_distance(actual, expected);
    }
    return vf_relation_holds(VF_DETAIL_IS_AT_MOST, vf_value_compare(&distance, tolerance));
}

/* ---- Objects ---- */

/* The path is built from the inside out, so that equal objects cost no text. */
static void prefix_path(vf_difference *difference, const char *step) {
    vf_text path = {0};
    const char *rest = vf_text_chars(&difference->path);
    vf_text_printf(&path, "%s%s%s", step, *rest && *rest != '[' ? "." : "", rest);
    vf_text_free(&difference->path);
    difference->path = path;
}

void vf_read_parts(const vf_detail_type *type, const void *actual_at, const void *expected_at,
                   vf_value *actual, vf_value *expected) {
    *actual = vf_value_read(type, actual_at);
    *expected = vf_value_read(type, expected_at);
    if (type->kind != VF_DETAIL_KIND_CHARS) return;
    expected->origin = VF_TEXT_IN_CONSTANT;
    vf_values_pair(actual, expected);
}

static bool objects_equal(const vf_detail_type *type, const char *a, const char *b,
                          vf_difference *first, unsigned depth);

static bool differ_at(const vf_detail_type *type, const char *a, const char *b,
                      vf_difference *first) {
    if (!first) return false;
    *first = (vf_difference){.type = *type, .actual = a, .expected = b};
    first->type.array_size = 0;
    return false;
}

static bool buffers_equal(const vf_detail_member *member, const char *a, const char *b,
                          vf_difference *first, unsigned depth) {
    const char *left = VF_LOAD(const char *, a + member->position),
               *right = VF_LOAD(const char *, b + member->position);
    const vf_detail_type items = vf_items_of_member(member, a, depth),
                         expected = items.size ? vf_items_of_member(member, b, depth) : items;
    const bool are_alike = expected.size && items.array_size == expected.array_size;
    if (are_alike && items.array_size && left && right)
        return objects_equal(&items, left, right, first, depth + 1);
    return (are_alike && (!items.array_size || left == right)) ||
           differ_at(&vf_detail_address_type, a + member->position, b + member->position, first);
}

/* A union may hold an integer where a real or a char array is listed. Its bits may then spell a
 * NaN, or go on past a NUL. */
static bool members_equal(const vf_detail_type *owner, const vf_detail_member *member,
                          const char *a, const char *b, vf_difference *first, unsigned depth) {
    vf_detail_type own = vf_type_of_member(member);
    a += member->position, b += member->position;
    const bool is_real = own.kind == VF_DETAIL_KIND_REAL && own.size <= sizeof(uint64_t);
    if ((is_real || own.kind == VF_DETAIL_KIND_CHARS) && vf_member_stands_for_union(owner, member))
        own = (vf_detail_type){VF_DETAIL_KIND_UNSIGNED, is_real ? own.size : 1,
                               .array_size = own.array_size};
    if (is_real && vf_member_is_overlaid(owner, member) && memcmp(a, b, own.array_size) == 0)
        return true;
    return objects_equal(&own, a, b, first, depth);
}

/* A buffer's length comes from the other members, so those are compared first. */
static bool items_equal(const vf_detail_type *type, const char *a, const char *b,
                        vf_difference *first, unsigned depth) {
    if (!vf_type_is_described_struct(type)) {
        vf_value left, right;
        vf_read_parts(type, a, b, &left, &right);
        return vf_value_compare(&left, &right) == VF_ORDER_EQUAL || differ_at(type, a, b, first);
    }
    for (int buffers = 0; buffers < 2; buffers++)
        for (const vf_detail_member *it = type->members; it && it->name; it++) {
            if (vf_member_is_buffer(it) != buffers) continue;
            if (buffers ? buffers_equal(it, a, b, first, depth)
                        : members_equal(type, it, a, b, first, depth))
                continue;
            if (first) prefix_path(first, it->name);
            return false;
        }
    return true;
}

static bool objects_equal(const vf_detail_type *type, const char *a, const char *b,
                          vf_difference *first, unsigned depth) {
    const size_t count = vf_type_item_count(type);
    for (size_t i = 0, offset = 0; i < count; i++, offset += type->size) {
        if (items_equal(type, a + offset, b + offset, first, depth)) continue;
        if (!first || count == 1) return false;
        vf_text step = {0};
        vf_text_printf(&step, "[%zu]", i);
        prefix_path(first, step.items);
        vf_text_free(&step);
        return false;
    }
    return true;
}

bool vf_objects_equal(const vf_detail_type *type, const void *a, const void *b,
                      vf_difference *first) {
    return objects_equal(type, a, b, first, 0);
}

typedef struct {
    vf_target_visitor *visit;
    void *context;
    bool has_failed; /* Nothing more is followed, since a ring may branch. */
    /* This may be NULL. As a pointer, it stays out of firmware that compares no structs. */
    void (*check)(vf_text *problem, const vf_detail_member *member, const char *at, size_t size);
} target_visit;

/* A typed resource has no description, and is known only by its provider. */
static bool are_resources(const vf_detail_type *item, const char *at, size_t size) {
    if (item->size != sizeof(vf_resource)) return false;
    for (const char *end = at + size; at < end; at += item->size) {
        const vf_resource it = VF_LOAD(vf_resource, at);
        if ((it.impl || it.handle) && !vf_resource_type_at(it.impl)) return false;
    }
    return true;
}

static void refuse_unknown_items(vf_text *problem, const vf_detail_member *member, const char *at,
                                 size_t size) {
    const vf_detail_type item = vf_item_type(member->marking->pointee, member->marking->source);
    if (problem->count || !size || item.members || vf_kind_of(&item) != VF_DETAIL_KIND_OPAQUE ||
        are_resources(&item, at, size))
        return;
    vf_text_printf(problem,
                   "the member %s is listed as %s, and no VF_STRUCT has that name: describe the "
                   "struct, and list the member by the same name and a *; for its bytes, mark it "
                   "VF_BYTES(length)\n",
                   member->name, item.name);
}

static void visit_targets(target_visit *self, const vf_detail_type *type, char *item,
                          unsigned depth);

static void visit_buffer(target_visit *self, const vf_detail_member *member, char *owner,
                         unsigned depth) {
    char *pointer = owner + member->position;
    if (!VF_LOAD(char *, pointer)) return;
    const vf_detail_type items =
        self->has_failed ? (vf_detail_type){0} : vf_items_of_member(member, owner, depth);
    self->has_failed = !items.size;
    if (self->check) self->check(self->context, member, VF_LOAD(char *, pointer), items.array_size);

    const uint64_t length = member->marking->length ? member->marking->length(owner) : 0;
    self->visit(pointer, items.array_size, self->context);
    if (items.array_size && VF_LOAD(char *, pointer) && member->marking->length &&
        member->marking->length(owner) != length) {
        vf_record_failure(NULL, "the member %s " VF_LENGTH_MOVES, member->name);
        memset(pointer, 0, sizeof(void *));
    }
    if (items.array_size && VF_LOAD(char *, pointer))
        visit_targets(self, &items, VF_LOAD(char *, pointer), depth + 1);
}

static void visit_targets(target_visit *self, const vf_detail_type *type, char *item,
                          unsigned depth) {
    if (!vf_type_has_targets(type)) return;
    for (size_t left = vf_type_item_count(type); left > 0; left--, item += type->size) {
        if (!type->members) self->visit(item, VF_SIZE_OF_TEXT, self->context);
        for (const vf_detail_member *it = type->members; it && it->name; it++) {
            const vf_detail_type own = vf_type_of_member(it);
            if (vf_member_is_buffer(it))
                visit_buffer(self, it, item, depth);
            else
                visit_targets(self, &own, item + it->position, depth);
        }
    }
}

void vf_object_visit_targets(const vf_detail_type *type, void *at, vf_target_visitor *visit,
                             void *context) {
    visit_targets(&(target_visit){visit, context, false, NULL}, type, at, 0);
}

static void ignore_target(void *pointer, size_t size, void *context) {
    (void)pointer, (void)size, (void)context;
}

void vf_refuse_unknown_targets(vf_text *problem, const vf_detail_type *type, const void *objects) {
    if (problem->count) return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it drops const, and this visitor only reads
    char *items = (char *)(uintptr_t)objects;
    visit_targets(&(target_visit){ignore_target, problem, false, refuse_unknown_items}, type, items,
                  0);
}
