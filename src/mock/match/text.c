/* The matchers of text and bytes. */
#include "mock/match/match.h"

#include <string.h>

typedef struct {
    const char *bytes; /* NULL for a null pointer */
    size_t size;
} span;

static void keep_matcher_bytes(vf_condition *condition, const vf_binding *binding) {
    vf_matcher *matcher = &condition->matcher;
    matcher->as.bytes.data =
        vf_arena_copy(binding->memory, matcher->as.bytes.data, matcher->as.bytes.size);
    condition->reads = vf_kind_is_address(vf_subject_kind(condition));
}

static void describe_matcher_bytes(vf_text *out, const char *words, const vf_condition *condition) {
    vf_text_add(out, words);
    vf_text_add_quoted(out, condition->matcher.as.bytes.data, condition->matcher.as.bytes.size);
}

/* A matcher may outlive the buffer that it was made from, as one that a function returns does. */
static void own_bytes(vf_matcher *matcher, size_t size) {
    matcher->as.bytes.data = memcpy(vf_matcher_memory(size + 1), matcher->as.bytes.data, size);
    *matcher = vf_matcher_with_memory(*matcher);
}

/* ---- Text ---- */

void vf_matcher_keep_text(vf_matcher *matcher, const char *spelling) {
    const vf_value text = vf_text_value(matcher->as.bytes.data, matcher->extent);
    if (!text.text_limit) vf_fail_if_unkept_or_cut(text.text, spelling);
    if (text.text && text.origin != VF_TEXT_IN_LITERAL)
        own_bytes(matcher, text.text_limit ? text.text_limit : strlen(text.text));
}

vf_matcher vf_detail_match_text(const vf_detail_matcher_ops *ops, const char *text,
                                vf_detail_extent extent) {
    vf_matcher matcher = {
        .ops = ops, .kind = VF_DETAIL_KIND_TEXT, .extent = extent, .as.bytes = {text, 0}};
    vf_matcher_keep_text(&matcher, NULL);
    return matcher;
}

/* A char array is bytes if the matcher holds a NUL. Zeroes at its end don't make it unequal. */
static span chars_of_subject(const vf_condition *condition, vf_question question) {
    const vf_matcher *matcher = &condition->matcher;
    vf_value chars = vf_value_read(&condition->subject->type, question.base + condition->offset);
    if (memchr(matcher->as.bytes.data, 0, matcher->as.bytes.size))
        vf_value_take_as_bytes(&chars, matcher->ops == &vf_related_text ? matcher->as.bytes.size
                                                                        : SIZE_MAX);
    return (span){chars.text, vf_value_text_length(&chars)};
}

static inline span subject_text(const vf_condition *condition, vf_question question) {
    const vf_detail_parameter *subject = condition->subject;
    if (subject->type.kind == VF_DETAIL_KIND_CHARS) return chars_of_subject(condition, question);
    const char *text = vf_subject_target(condition, question);
    return (span){text, !text ? 0 : subject->pointee ? vf_head_of(text).size : strlen(text)};
}

static const char *misfit_of_text(const vf_condition *condition, bool has_nul) {
    const vf_matcher *matcher = &condition->matcher;
    const vf_detail_parameter *subject = condition->subject;
    const bool is_order =
        matcher->ops == &vf_related_text && matcher->relation != VF_DETAIL_IS_EQUAL;
    if (is_order && matcher->relation == VF_DETAIL_IS_LESS && matcher->as.bytes.size == 0)
        return VF_MATCHES_NOTHING;
    if (subject->type.kind == VF_DETAIL_KIND_CHARS)
        return !is_order && matcher->as.bytes.size > subject->type.size
                   ? "the text is longer than the array"
                   : NULL;
    return has_nul && (!subject->pointee || subject->pointee->mark == VF_DETAIL_AS_STRING)
               ? "the matcher's text goes on past a NUL, where a string ends; mark it "
                 "VF_BYTES(length), or use VF_BYTES_EQ"
               : NULL;
}

static const char *bind_text(vf_condition *condition, const vf_binding *binding) {
    const vf_detail_kind kind = vf_subject_kind(condition);
    const vf_detail_pointee *pointee = condition->subject->pointee;
    vf_matcher *matcher = &condition->matcher;
    if (vf_is_wide_literal(VF_DETAIL_KIND_TEXT, matcher->extent)) return VF_WIDE_MATCHER;
    if (!vf_kind_is_address(kind) && kind != VF_DETAIL_KIND_CHARS)
        return "VF_CONTAINS and VF_STARTS_WITH are for text";
    if (!matcher->as.bytes.data) return "VF_CONTAINS or VF_STARTS_WITH was given NULL";
    if (pointee ? pointee->mark == VF_DETAIL_AS_POINTEE || pointee->size != 1
                : kind == VF_DETAIL_KIND_POINTER)
        return "to match it as text, mark it VF_STRING or VF_BYTES; to match its address, cast the "
               "matcher's value to void *";
    vf_value text = vf_text_value(matcher->as.bytes.data, matcher->extent);
    const bool has_nul =
        vf_value_extend(&text) ||
        (kind == VF_DETAIL_KIND_CHARS && text.text_limit == condition->subject->type.size &&
         vf_value_extend_if_binary(&text));
    if (!has_nul && matcher->ops != &vf_related_text && vf_value_extend_if_binary(&text))
        return VF_BINARY_BUFFER;
    matcher->as.bytes.size = vf_value_text_length(&text);
    keep_matcher_bytes(condition, binding);
    condition->may_doubt =
        matcher->ops == &vf_related_text &&
        (matcher->relation == VF_DETAIL_IS_EQUAL || matcher->relation == VF_DETAIL_IS_UNEQUAL) &&
        vf_has_constant_length(condition->subject);
    return misfit_of_text(condition, has_nul);
}

static inline bool span_matches(const vf_matcher *matcher, span text) {
    const size_t size = matcher->as.bytes.size;
    if (!text.bytes) return matcher->relation == VF_DETAIL_IS_UNEQUAL;
    if (matcher->relation == VF_DETAIL_IS_EQUAL)
        return text.size == size && memcmp(text.bytes, matcher->as.bytes.data, size) == 0;
    if (matcher->ops == &vf_detail_starting)
        return text.size >= size && memcmp(text.bytes, matcher->as.bytes.data, size) == 0;
    if (matcher->ops == &vf_detail_containing)
        return size == 0 || memmem(text.bytes, text.size, matcher->as.bytes.data, size);
    return vf_relation_holds(matcher->relation,
                             vf_bytes_compare(text.bytes, text.size, matcher->as.bytes.data, size));
}

static bool text_matches(const vf_condition *condition, vf_question question) {
    const span text = subject_text(condition, question);
    if (condition->may_doubt && text.bytes && text.size != condition->matcher.as.bytes.size)
        return vf_in_doubt(VF_OTHER_LENGTH, question);
    return span_matches(&condition->matcher, text);
}

static bool text_accepts(const vf_condition *condition, const vf_value *text) {
    return span_matches(&condition->matcher, (span){text->text, text->text_limit});
}

static bool starts_differ(const vf_condition *condition, const vf_condition *other) {
    const size_t size = condition->matcher.as.bytes.size, other_size = other->matcher.as.bytes.size;
    return memcmp(condition->matcher.as.bytes.data, other->matcher.as.bytes.data,
                  size < other_size ? size : other_size) != 0;
}

static void describe_related_text(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, vf_relation_words(condition->matcher.relation), condition);
}

static bool texts_differ(const vf_condition *condition, const vf_condition *other) {
    return condition->matcher.relation == VF_DETAIL_IS_EQUAL &&
           other->matcher.relation == VF_DETAIL_IS_EQUAL &&
           strcmp(condition->matcher.as.bytes.data, other->matcher.as.bytes.data) != 0;
}

const vf_detail_matcher_ops vf_related_text = {.role = VF_ROLE_TEXT_RELATION,
                                               .excludes = texts_differ,
                                               .bind = bind_text,
                                               .holds = text_matches,
                                               .accepts = text_accepts,
                                               .describe = describe_related_text};

static void describe_containing(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, "text that contains ", condition);
}

const vf_detail_matcher_ops vf_detail_containing = {.bind = bind_text,
                                                    .holds = text_matches,
                                                    .accepts = text_accepts,
                                                    .describe = describe_containing};

static void describe_starting(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, "text that starts with ", condition);
}

const vf_detail_matcher_ops vf_detail_starting = {.bind = bind_text,
                                                  .holds = text_matches,
                                                  .accepts = text_accepts,
                                                  .excludes = starts_differ,
                                                  .describe = describe_starting};

/* ---- Bytes ---- */

static const char *misfit_of_bytes(const vf_detail_pointee *pointee, const char *data,
                                   size_t size) {
    if (pointee->mark == VF_DETAIL_AS_STRING)
        return size && memchr(data, 0, size)
                   ? "its bytes are those before its end, so leave out the NUL, or use VF_EQ"
                   : NULL;
    if (vf_kind_of(&pointee->item) == VF_DETAIL_KIND_OPAQUE)
        return "what it points at may have padding; match it with VF_EQ_AS, VF_FIELD or VF_WHERE";
    if (pointee->mark == VF_DETAIL_AS_POINTEE && size != pointee->size)
        return "what it points at has another size";
    return size % pointee->item.size ? "the size ends inside an item; give it in bytes, with sizeof"
                                     : NULL;
}

static const char *bind_bytes(vf_condition *condition, const vf_binding *binding) {
    const char *data = condition->matcher.as.bytes.data;
    const size_t size = condition->matcher.as.bytes.size;
    const vf_detail_parameter *subject = condition->subject;
    const bool is_array = subject->type.array_size || subject->type.kind == VF_DETAIL_KIND_CHARS;
    if (!is_array && !vf_kind_is_address(vf_subject_kind(condition)))
        return "VF_BYTES_EQ is for pointers and arrays; match a struct, whose padding may hold "
               "anything, with VF_EQ_AS or VF_FIELD";
    if (!data && size) return "VF_BYTES_EQ was given NULL";
    if (size > PTRDIFF_MAX) return "VF_BYTES_EQ was given a negative size";
    if (is_array && size != subject->type.size) return "the array has another size";
    const char *misfit = subject->pointee ? misfit_of_bytes(subject->pointee, data, size) : NULL;
    if (!misfit) keep_matcher_bytes(condition, binding);
    condition->may_doubt = vf_has_constant_length(subject);
    return misfit;
}

static bool bytes_are_equal(const vf_condition *condition, vf_question question) {
    const char *expected = condition->matcher.as.bytes.data;
    const size_t size = condition->matcher.as.bytes.size;
    const char *bytes = condition->reads ? vf_subject_target(condition, question)
                                         : question.base + condition->offset;
    if (!bytes) return false;
    if (condition->may_doubt && vf_head_of(bytes).size != size)
        return vf_in_doubt(VF_OTHER_LENGTH, question);
    if (condition->subject->pointee)
        return vf_head_of(bytes).size == size && memcmp(bytes, expected, size) == 0;
    /* This stops at the first difference, since an unmarked buffer may end there. */
    size_t at = 0;
    while (at < size && bytes[at] == expected[at]) at++;
    return at == size;
}

static bool bytes_differ(const vf_condition *condition, const vf_condition *other) {
    return starts_differ(condition, other) ||
           (condition->subject->pointee &&
            condition->matcher.as.bytes.size != other->matcher.as.bytes.size);
}

static void describe_bytes(vf_text *out, const vf_condition *condition, const char *source) {
    const vf_detail_pointee *pointee = condition->subject->pointee;
    if (pointee && pointee->mark >= VF_DETAIL_AS_COUNTED)
        vf_print_items(out, pointee, condition->matcher.as.bytes.data,
                       condition->matcher.as.bytes.size, source);
    else
        describe_matcher_bytes(out, "", condition);
}

const vf_detail_matcher_ops vf_equal_bytes = {.bind = bind_bytes,
                                              .holds = bytes_are_equal,
                                              .excludes = bytes_differ,
                                              .describe = describe_bytes};

vf_matcher vf_detail_match_bytes(const void *data, vf_detail_amount size) {
    vf_matcher matcher = {.ops = &vf_equal_bytes, .as.bytes = {data, vf_size_of_amount(size)}};
    if (matcher.as.bytes.size) vf_fail_if_unkept(data, NULL);
    if (data && matcher.as.bytes.size != SIZE_MAX) own_bytes(&matcher, matcher.as.bytes.size);
    return matcher;
}
