/* The matchers of numbers and addresses: VF_EQ and its kin, and VF_NEAR. */
#include "mock/match/match.h"
#include "port/code.h"

#define NAN_ADVICE "NaN compares with nothing; use VF_WHERE"
#define CANNOT_HOLD "its type can't hold that value; write one that it can"

static vf_value matcher_value(const vf_matcher *matcher) {
    return vf_operand_read(
        &(vf_detail_type){matcher->kind, matcher->size, .array_size = matcher->extent},
        matcher->as.value);
}

static bool is_equality(const vf_matcher *matcher) {
    return matcher->relation == VF_DETAIL_IS_EQUAL || matcher->relation == VF_DETAIL_IS_UNEQUAL;
}

static const char *misfit_of_struct(vf_detail_kind kind) {
    return kind == VF_DETAIL_KIND_OPAQUE || kind == VF_DETAIL_KIND_RESOURCE
               ? "match a resource with VF_SAME, and a struct with VF_EQ_AS, VF_FIELD or VF_WHERE"
               : NULL;
}

__attribute__((always_inline)) static inline const char *
bind_integer(vf_condition *condition, uint64_t value, bool is_negative) {
    const vf_detail_type *type = &condition->subject->type;
    const vf_integer_range all = vf_range_of_type(type);
    const uint64_t rank = value - all.least;
    if (rank > all.span || (value > INT64_MAX && is_negative != (all.least != 0)))
        return CANNOT_HOLD;

    const unsigned relation = condition->matcher.relation;
    const uint64_t mask = UINT64_MAX >> (64 - 8 * type->size);
    if (is_equality(&condition->matcher)) {
        condition->low = relation == VF_DETAIL_IS_EQUAL ? value : value + 1;
        condition->span = relation == VF_DETAIL_IS_EQUAL ? 0 : mask - 1;
    } else {
        const bool is_below = relation & VF_DETAIL_IS_LESS,
                   is_strict = !(relation & VF_DETAIL_IS_EQUAL);
        const uint64_t beyond = is_below ? rank : all.span - rank;
        if (beyond == 0 && is_strict) return VF_MATCHES_NOTHING;
        condition->low = is_below ? all.least : value + is_strict;
        condition->span = beyond - is_strict;
    }
    condition->mask = mask;
    condition->size = (uint8_t)type->size;
    return NULL;
}

/* A bound such as 0.7 means the float that the same digits would give. */
static void round_bound(vf_condition *condition, const vf_value *bound) {
    const vf_detail_type *type = &condition->subject->type;
    long double room = 0;
    if (type->kind != VF_DETAIL_KIND_REAL || bound->kind != VF_DETAIL_KIND_REAL ||
        !vf_value_write(bound, type, &room) || vf_value_read(type, &room).real == 0)
        return;
    memcpy(condition->matcher.as.value, &room, type->size);
    condition->matcher.size = (uint8_t)type->size;
}

static const char *misfit_of_exact_real(const vf_detail_type *type, const vf_value *value) {
    long double room = 0;
    vf_value_write(value, type, &room);
    const vf_value stored = vf_value_read(type, &room);
    if (vf_value_compare(&stored, value) == VF_ORDER_EQUAL) return NULL;
    if (type->kind != VF_DETAIL_KIND_REAL) return "no integer has that value; use VF_NEAR";
    return type->size == sizeof(float)
               ? "no float has exactly that value; write it with an f, or use VF_NEAR"
               : "no double has exactly that value; use VF_NEAR";
}

static const char *bind_real(vf_condition *condition, const vf_value *value) {
    const vf_detail_type *type = &condition->subject->type;
    if (vf_value_compare(value, value) != VF_ORDER_EQUAL) return NAN_ADVICE;
    const vf_value nearest = vf_clamped_to(type, value);
    if (vf_value_compare(&nearest, value) != VF_ORDER_EQUAL) return CANNOT_HOLD;
    if (is_equality(&condition->matcher)) return misfit_of_exact_real(type, value);
    round_bound(condition, value);
    return vf_conditions_can_hold(condition, condition) ? NULL : VF_MATCHES_NOTHING;
}

static const char *bind_as_text(vf_condition *condition, const vf_value *text,
                                const vf_binding *binding) {
    const vf_detail_parameter *subject = condition->subject;
    vf_matcher *matcher = &condition->matcher;
    const bool is_surely_text = text->text_limit || subject->type.kind == VF_DETAIL_KIND_CHARS ||
                                (subject->pointee && subject->pointee->mark == VF_DETAIL_AS_STRING);
    if (!is_equality(matcher) && !is_surely_text)
        return "two char pointers may be ordered as text or by address; mark it VF_STRING for the "
               "one, or cast the matcher's value to const void * for the other";
    matcher->ops = &vf_related_text;
    matcher->as.bytes.data = text->text;
    return vf_related_text.bind(condition, binding);
}

static bool points_at_wide_text(const vf_detail_parameter *subject) {
    return subject->type.name && vf_type_names_agree(subject->type.name, "wchar_t");
}

static bool points_at_units(const vf_matcher *matcher) {
    return matcher->kind == VF_DETAIL_KIND_POINTER && matcher->extent & VF_DETAIL_MAY_HOLD_TEXT;
}

static const char *bind_address(vf_condition *condition, const vf_value *value,
                                const vf_binding *binding) {
    const vf_detail_parameter *subject = condition->subject;
    vf_matcher *matcher = &condition->matcher;
    const bool is_array = matcher->extent >= VF_DETAIL_ONE_CHAR;
    if (subject->pointee && is_array)
        return "an array would be compared by its address; use VF_BYTES_EQ for its contents, or "
               "cast it to const void *";
    const bool may_be_text = points_at_units(matcher);
    if (may_be_text && subject->pointee && subject->pointee->mark == VF_DETAIL_AS_STRING) {
        matcher->kind = VF_DETAIL_KIND_TEXT;
        matcher->extent = 0;
        return bind_as_text(condition, value, binding);
    }
    const void *address = vf_address_passed(value->pointer);
    memcpy(matcher->as.value, (const void *)&address, sizeof address);
    if (!is_equality(matcher)) return NULL;
    condition->may_doubt = may_be_text
                               ? is_array || subject->type.kind == VF_DETAIL_KIND_TEXT ||
                                     points_at_wide_text(subject) || vf_is_constant_memory(address)
                               : matcher->as.object.reach != 0;
    if (subject->pointee || condition->may_doubt) return NULL;
    return bind_integer(condition, (uintptr_t)address, false);
}

/* In C, `false` is a plain 0. */
static bool may_mean_its_target(const vf_detail_parameter *subject) {
    return subject->pointee && subject->pointee->mark >= VF_DETAIL_AS_COUNTED &&
           vf_kind_is_number(vf_kind_of(&subject->pointee->item));
}

/* Binds an integer or NULL. Any other value that comes here doesn't fit its subject. */
static const char *bind_plain_value(vf_condition *condition, const vf_binding *binding) {
    (void)binding;
    const vf_detail_kind kind = vf_subject_kind(condition);
    const vf_matcher *matcher = &condition->matcher;
    const bool is_integer = vf_kind_is_integer((vf_detail_kind)matcher->kind);
    const bool is_signed = matcher->kind == VF_DETAIL_KIND_SIGNED;
    const uint64_t bits = is_signed ? vf_load_signed(matcher->as.value, matcher->size)
                                    : vf_load_bits(matcher->as.value, matcher->size);
    if (vf_kind_is_integer(kind) && is_integer)
        return bind_integer(condition, bits, is_signed && bits > INT64_MAX);
    if (misfit_of_struct(kind)) return misfit_of_struct(kind);
    if (vf_kind_is_number(kind)) {
        if (!is_integer) return "compare it with a number";
        const vf_value value = matcher_value(matcher);
        return is_equality(matcher) ? misfit_of_exact_real(&condition->subject->type, &value)
                                    : NULL;
    }
    if (kind == VF_DETAIL_KIND_CHARS) return "compare it with text";
    if (bits || (is_integer && may_mean_its_target(condition->subject)) ||
        !(is_integer ? matcher->size > 1 : vf_kind_is_address((vf_detail_kind)matcher->kind)))
        return "compare it with a pointer or VF_NULL, or mark it VF_POINTEE and use VF_POINTS_TO";
    if (!is_equality(matcher)) return "nothing is less or greater than NULL";
    return condition->subject->pointee ? NULL : bind_integer(condition, 0, false);
}

static const char *bind_relation(vf_condition *condition, const vf_binding *binding) {
    const vf_detail_kind kind = vf_subject_kind(condition);
    const vf_value value = matcher_value(&condition->matcher);
    if (vf_is_wide_literal(value.kind, condition->matcher.extent)) return VF_WIDE_MATCHER;
    if (value.kind == VF_DETAIL_KIND_REAL && vf_kind_is_number(kind))
        return bind_real(condition, &value);
    if (value.kind == VF_DETAIL_KIND_TEXT && value.text &&
        (vf_kind_is_address(kind) || kind == VF_DETAIL_KIND_CHARS))
        return bind_as_text(condition, &value, binding);
    if (value.kind == VF_DETAIL_KIND_POINTER && value.pointer && vf_kind_is_address(kind))
        return bind_address(condition, &value, binding);
    return bind_plain_value(condition, binding);
}

static vf_value subject_value(const vf_condition *condition, vf_question question) {
    if (!vf_kind_is_address(vf_subject_kind(condition)))
        return vf_value_read(&condition->subject->type, question.base + condition->offset);
    return (vf_value){.kind = VF_DETAIL_KIND_POINTER,
                      .pointer = vf_subject_address(condition, question)};
}

static bool relation_accepts(const vf_condition *condition, const vf_value *actual) {
    const vf_value expected = matcher_value(&condition->matcher);
    return vf_relation_holds(condition->matcher.relation, vf_value_compare(actual, &expected));
}

bool vf_may_hold_same_bytes(const char *actual, const char *constant) {
    return actual && (!vf_is_constant_memory(actual) || !vf_is_constant_memory(constant) ||
                      *actual == *constant);
}

/* Why an address that is not the matcher's may still be the one that is meant, or NULL. */
static const char *doubt_of_address(const vf_condition *condition, const char *actual) {
    const char *expected = condition->matcher.as.object.address;
    const ptrdiff_t reach = condition->matcher.as.object.reach;
    const uintptr_t distance = (uintptr_t)actual - (uintptr_t)expected;
    if (!actual || !distance) return NULL;
    if (!points_at_units(&condition->matcher))
        return (reach > 0 ? distance < (uintptr_t)reach : distance > (uintptr_t)reach)
                   ? "one may point at a base class of the other; cast the matcher's value to the "
                     "parameter's type"
                   : NULL;
    if (!vf_may_hold_same_bytes(actual, expected)) return NULL;
    if (points_at_wide_text(condition->subject))
        return "wide text would be compared by its address; use VF_WHERE with wcscmp, or cast "
               "the matcher's value to const void *";
    return condition->subject->type.kind == VF_DETAIL_KIND_TEXT
               ? "text would be compared by its address; cast the matcher's value to const char * "
                 "or const void *"
               : "its value points at constant data, which may be a literal; use VF_BYTES_EQ for "
                 "the contents, or cast the value to const void * for the address";
}

static bool is_related_to_integer(const vf_condition *condition, vf_question question) {
    const vf_value actual = subject_value(condition, question);
    return relation_accepts(condition, &actual);
}

static bool is_related(const vf_condition *condition, vf_question question) {
    const vf_value actual = subject_value(condition, question);
    const char *doubt = condition->may_doubt ? doubt_of_address(condition, actual.pointer) : NULL;
    return doubt ? vf_in_doubt(doubt, question) : relation_accepts(condition, &actual);
}

/* A real has as many digits as tell it from the subject's neighbours. */
static void print_for_subject(vf_text *out, const vf_condition *condition, vf_value value) {
    const vf_detail_type *type = &condition->subject->type;
    if (type->kind == VF_DETAIL_KIND_REAL && value.real_size < type->size)
        value.real_size = (unsigned char)type->size;
    vf_value_print(out, &value);
}

/* An integer prints as the subject would, and so perhaps by an enumerator's name. */
static void describe_relation(vf_text *out, const vf_condition *condition, const char *source) {
    const vf_value value = matcher_value(&condition->matcher);
    vf_detail_parameter as_subject = *condition->subject;
    as_subject.offset = 0;
    uint64_t converted = 0;
    vf_text_add(out, vf_relation_words(condition->matcher.relation));
    if (vf_kind_is_integer(vf_subject_kind(condition)) &&
        vf_value_write(&value, &as_subject.type, &converted))
        vf_print_argument(out, &as_subject, (const char *)&converted, source, false);
    else
        print_for_subject(out, condition, value);
}

static size_t borders_of_relation(const vf_condition *condition,
                                  vf_value borders[VF_MOST_BORDERS]) {
    borders[0] = matcher_value(&condition->matcher);
    return 1;
}

const vf_detail_matcher_ops vf_detail_related = {.role = VF_ROLE_RELATION,
                                                 .bind = bind_relation,
                                                 .holds = is_related,
                                                 .describe = describe_relation,
                                                 .accepts = relation_accepts,
                                                 .borders = borders_of_relation};

/* These ops leave out what only reals, text and addresses need, so firmware need not link that. */
static const vf_detail_matcher_ops related_to_integer = {.role = VF_ROLE_RELATION,
                                                         .bind = bind_plain_value,
                                                         .holds = is_related_to_integer,
                                                         .describe = describe_relation,
                                                         .accepts = relation_accepts,
                                                         .borders = borders_of_relation};

vf_matcher vf_detail_match_integer(const void *value, vf_detail_shape shape, const char *spelling) {
    (void)spelling;
    const vf_detail_type type = vf_type_of_shape(shape);
    vf_matcher matcher = {.ops = &related_to_integer,
                          .relation = shape >> 4 & 15,
                          .kind = type.kind,
                          .size = (uint8_t)type.size,
                          .extent = type.array_size};
    vf_copy_result(matcher.as.value, value, type.size);
    return matcher;
}

/* Why the value that is spelled so can't be compared, or NULL. */
static const char *refusal_of_address(const char *spelling) {
    if (!strchr(spelling, '(')) return NULL;
    if (vf_literal_use_in(spelling, VF_IN_COMPARED_VALUE) == VF_LITERAL_KEPT)
        return "no argument has the address of that compound literal; match what it holds with "
               "VF_EQ_AS or VF_POINTS_TO";
    return vf_spells_literal_address(spelling)
               ? "a literal would be compared by its address; use VF_BYTES_EQ, or for text drop "
                 "the cast"
               : NULL;
}

static const char *bind_refused(vf_condition *condition, const vf_binding *binding) {
    vf_text_printf(binding->problem, "%s\n", (const char *)condition->matcher.as.bytes.data);
    condition->matcher.ops = &vf_detail_anything;
    return NULL;
}

vf_matcher vf_detail_match_relation(const void *value, vf_detail_shape shape,
                                    const char *spelling) {
    static const vf_detail_matcher_ops refused = {.bind = bind_refused};
    const char *refusal = spelling && vf_pointer_at(value) ? refusal_of_address(spelling) : NULL;
    if (refusal) return (vf_matcher){.ops = &refused, .as.bytes.data = refusal};
    vf_matcher matcher = vf_detail_match_integer(value, shape, NULL);
    matcher.ops = &vf_detail_related;
    if (matcher.kind == VF_DETAIL_KIND_TEXT) vf_matcher_keep_text(&matcher, spelling);
    return matcher;
}

/* ---- VF_NEAR ---- */

static const char *bind_near(vf_condition *condition, const vf_binding *binding) {
    const vf_parts *parts = condition->matcher.as.parts;
    const vf_value *value = &parts->as.within.value, *tolerance = &parts->as.within.tolerance;
    const vf_detail_kind kind = vf_subject_kind(condition);
    if (misfit_of_struct(kind)) return misfit_of_struct(kind);
    if (!vf_kind_is_number(kind) || !vf_kind_is_number(value->kind))
        return "VF_NEAR is for numbers";
    if (vf_value_compare(value, value) != VF_ORDER_EQUAL) return NAN_ADVICE;
    if (!vf_value_is_near(value, value, tolerance)) return "the tolerance must be 0 or more";
    const vf_value nearest = vf_clamped_to(&condition->subject->type, value);
    condition->matcher.as.parts =
        (const void *)vf_arena_copy(binding->memory, parts, sizeof *parts);
    if (!vf_value_is_near(&nearest, value, tolerance)) return CANNOT_HOLD;
    return vf_conditions_can_hold(condition, condition) ? NULL : VF_MATCHES_NOTHING;
}

static bool near_accepts(const vf_condition *condition, const vf_value *actual) {
    const vf_parts *parts = condition->matcher.as.parts;
    return vf_value_is_near(actual, &parts->as.within.value, &parts->as.within.tolerance);
}

static bool is_near_value(const vf_condition *condition, vf_question question) {
    const vf_value actual = subject_value(condition, question);
    return near_accepts(condition, &actual);
}

static void describe_near(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    print_for_subject(out, condition, condition->matcher.as.parts->as.within.value);
    vf_text_add(out, " +/- ");
    vf_value_print(out, &condition->matcher.as.parts->as.within.tolerance);
}

static size_t borders_of_near(const vf_condition *condition, vf_value borders[VF_MOST_BORDERS]) {
    const vf_parts *parts = condition->matcher.as.parts;
    const long double middle = vf_value_as_real(&parts->as.within.value),
                      tolerance = vf_value_as_real(&parts->as.within.tolerance);
    borders[0] = parts->as.within.value;
    borders[1] = (vf_value){.kind = VF_DETAIL_KIND_REAL, .real = middle - tolerance};
    borders[2] = (vf_value){.kind = VF_DETAIL_KIND_REAL, .real = middle + tolerance};
    return 3;
}

static const vf_detail_matcher_ops near_value = {.bind = bind_near,
                                                 .holds = is_near_value,
                                                 .describe = describe_near,
                                                 .accepts = near_accepts,
                                                 .borders = borders_of_near};

vf_matcher vf_detail_match_near(vf_detail_operand value, vf_detail_operand tolerance) {
    vf_parts *parts = vf_parts_new(0);
    parts->as.within.value = vf_operand_read(&value.type, value.at);
    parts->as.within.tolerance = vf_operand_read(&tolerance.type, tolerance.at);
    return vf_matcher_of_parts(&near_value, parts);
}
