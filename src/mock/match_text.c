/* The matchers of text and bytes. */
#include "mock/match_text.h"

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

/* ---- Text ---- */

vf_matcher vf_detail_match_text(const vf_detail_sort *sort, const char *text) {
    return (vf_matcher){
        .sort = sort, .kind = VF_DETAIL_KIND_TEXT, .as.bytes = {text, text ? strlen(text) : 0}};
}

static inline span subject_text(const vf_condition *condition, vf_question question) {
    const vf_detail_parameter *subject = condition->subject;
    if (subject->type.kind == VF_DETAIL_KIND_CHARS) {
        const char *chars = question.base + condition->offset;
        return (span){chars, strnlen(chars, subject->type.size)};
    }
    const char *text = vf_subject_target(condition, question);
    return (span){text, !text ? 0 : subject->pointee ? vf_head_of(text).size : strlen(text)};
}

static const char *bind_text(vf_condition *condition, const vf_binding *binding) {
    const vf_detail_kind kind = vf_subject_kind(condition);
    const vf_detail_pointee *pointee = condition->subject->pointee;
    if (!vf_kind_is_address(kind) && kind != VF_DETAIL_KIND_CHARS)
        return "VF_CONTAINS and VF_STARTS_WITH are for text";
    if (!condition->matcher.as.bytes.data) return "VF_CONTAINS or VF_STARTS_WITH was given NULL";
    if (pointee ? pointee->mark == VF_DETAIL_AS_POINTEE || pointee->size != 1
                : kind == VF_DETAIL_KIND_POINTER)
        return "to match it as text, mark it VF_STRING or VF_BYTES; to match its address, cast the "
               "matcher's value to void *";
    keep_matcher_bytes(condition, binding);
    return NULL;
}

static bool text_is_related(const vf_condition *condition, vf_question question) {
    const vf_matcher *matcher = &condition->matcher;
    const span text = subject_text(condition, question);
    if (!text.bytes) return matcher->relation == VF_DETAIL_IS_UNEQUAL;
    if (matcher->relation == VF_DETAIL_IS_EQUAL)
        return text.size == matcher->as.bytes.size &&
               memcmp(text.bytes, matcher->as.bytes.data, text.size) == 0;
    return vf_relation_holds(
        matcher->relation,
        vf_bytes_compare(text.bytes, text.size, matcher->as.bytes.data, matcher->as.bytes.size));
}

static void describe_related_text(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, vf_relation_words(condition->matcher.relation), condition);
}

const vf_detail_sort vf_related_text = {.bind = bind_text,
                                        .holds = text_is_related,
                                        .describe = describe_related_text,
                                        .identify = vf_identify_by_bytes};

static bool text_contains(const vf_condition *condition, vf_question question) {
    const span text = subject_text(condition, question);
    const size_t size = condition->matcher.as.bytes.size;
    return text.bytes &&
           (size == 0 || memmem(text.bytes, text.size, condition->matcher.as.bytes.data, size));
}

static void describe_containing(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, "text that contains ", condition);
}

const vf_detail_sort vf_detail_containing = {.bind = bind_text,
                                             .holds = text_contains,
                                             .describe = describe_containing,
                                             .identify = vf_identify_by_bytes};

static bool text_starts_with(const vf_condition *condition, vf_question question) {
    const span text = subject_text(condition, question);
    const size_t size = condition->matcher.as.bytes.size;
    return text.bytes && text.size >= size &&
           memcmp(text.bytes, condition->matcher.as.bytes.data, size) == 0;
}

static void describe_starting(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    describe_matcher_bytes(out, "text that starts with ", condition);
}

const vf_detail_sort vf_detail_starting = {.bind = bind_text,
                                           .holds = text_starts_with,
                                           .describe = describe_starting,
                                           .identify = vf_identify_by_bytes};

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
    return misfit;
}

static bool bytes_are_equal(const vf_condition *condition, vf_question question) {
    const char *expected = condition->matcher.as.bytes.data;
    const size_t size = condition->matcher.as.bytes.size;
    const char *bytes = condition->reads ? vf_subject_target(condition, question)
                                         : question.base + condition->offset;
    if (!bytes) return false;
    if (condition->subject->pointee)
        return vf_head_of(bytes).size == size && memcmp(bytes, expected, size) == 0;
    /* This stops at the first difference, since an unmarked buffer may end there. */
    size_t at = 0;
    while (at < size && bytes[at] == expected[at]) at++;
    return at == size;
}

static void describe_bytes(vf_text *out, const vf_condition *condition, const char *source) {
    const vf_detail_pointee *pointee = condition->subject->pointee;
    if (pointee && pointee->mark >= VF_DETAIL_AS_COUNTED)
        vf_print_items(out, pointee, condition->matcher.as.bytes.data,
                       condition->matcher.as.bytes.size, source);
    else
        describe_matcher_bytes(out, "", condition);
}

const vf_detail_sort vf_equal_bytes = {.bind = bind_bytes,
                                       .holds = bytes_are_equal,
                                       .describe = describe_bytes,
                                       .identify = vf_identify_by_bytes};

vf_matcher vf_detail_match_bytes(const void *data, vf_detail_amount size) {
    return (vf_matcher){.sort = &vf_equal_bytes, .as.bytes = {data, vf_size_of_amount(size)}};
}
