#include "assert/texts.h"

#include <string.h>

#include <vfake/detail/statements.h>

#include "scope/scope.h"
#include "value/spelling.h"

size_t vf_detail_text_size(const char *text, vf_detail_extent extent) {
    if (vf_is_wide_literal(VF_DETAIL_KIND_TEXT, extent))
        vf_panic(VF_ERR_INVALID, "a wide literal is no text here: give its bytes and their size");
    vf_value value = vf_text_value(text, extent);
    vf_value_extend(&value);
    return text ? vf_value_text_length(&value) : 0;
}

const char *vf_detail_ended_text(const char *place, const char *text, vf_detail_extent extent) {
    const size_t size = vf_detail_text_size(text, extent);
    if (size && memchr(text, 0, size))
        vf_record_failure(place, "\"%s\" goes on past a NUL, which a path or a message can't",
                          vf_keep_showing_nuls(text, size));
    if (size == 0 || size != vf_text_value(text, extent).text_limit) return text;
    return memcpy(vf_alloc(size + 1), text, size);
}

const char *vf_keep_showing_nuls(const char *bytes, size_t size) {
    vf_text shown = {0};
    for (size_t at = 0; at < size; at++) {
        const size_t length = strnlen(bytes + at, size - at);
        vf_text_add_bytes(&shown, bytes + at, length);
        at += length;
        if (at < size) vf_text_add(&shown, "\\0");
    }
    return shown.items ? vf_keep(shown.items) : "";
}

const char *vf_detail_kept_text(const char *text, vf_detail_extent extent) {
    return text ? vf_keep_showing_nuls(text, vf_detail_text_size(text, extent)) : NULL;
}

void vf_refuse_literal_address(vf_text *problem, const char *assertion, int index,
                               const vf_value *value) {
    const char *argument = value->kind == VF_DETAIL_KIND_POINTER ? strchr(assertion, '(') : NULL;
    if (problem->count || !argument) return;
    for (argument++; index > 0; index--) argument = vf_next_argument(argument);
    if (vf_spells_literal_address(argument))
        vf_text_add(problem, "a literal would be compared by its address: use memcmp, or cast "
                             "both to char * for text\n");
}

/* ---- Pointers from a mock's history ---- */

vf_recorded (*_Atomic vf_record_finder)(const void *pointer, const char *argument);

static vf_recorded find_record(const char *assertion, int index, const void *pointer) {
    vf_recorded (*const find)(const void *, const char *) = vf_record_finder;
    const char *argument = find && pointer ? strchr(assertion, '(') : NULL;
    if (!argument) return (vf_recorded){0};
    for (argument++; index > 0; index--) argument = vf_next_argument(argument);
    return find(pointer, argument);
}

static void refuse_unkept(vf_text *problem, const vf_recorded *found, size_t size) {
    if (!found->parameter) return;
    if (found->is_result)
        vf_text_printf(problem,
                       "the text that %s returned was not kept, and may have changed: check it as "
                       "the call returns, or compare its address as a const void *\n",
                       found->parameter);
    else if (!found->is_copy)
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may have changed: mark it VF_STRING, "
                       "VF_BYTES or VF_COUNTED, or describe its struct with VF_STRUCT; otherwise "
                       "match it in a stub, or compare its address as a const void *\n",
                       found->parameter);
    else if (size > found->room)
        vf_text_printf(problem,
                       "that reads past the copy of %s, which has %zu bytes from there: use the "
                       "call's own length, or mark it VF_BYTES with its whole size\n",
                       found->parameter, found->room);
}

void vf_refuse_unkept_bytes(vf_text *problem, const char *assertion, int index, const void *bytes,
                            size_t size) {
    const vf_recorded found = find_record(assertion, index, size ? bytes : NULL);
    refuse_unkept(problem, &found, size);
}

void vf_refuse_unkept_text(vf_text *problem, const char *assertion, int index, vf_value *text) {
    if (text->origin == VF_TEXT_IN_LITERAL) return;
    const vf_recorded found = find_record(assertion, index, text->text);
    if (!found.is_copy) {
        refuse_unkept(problem, &found, 0);
    } else if (!text->text_limit && found.is_bytes) {
        if (!found.room) text->text = "";
        text->text_limit = (uint32_t)found.room;
        text->origin = VF_TEXT_IN_CONSTANT;
        vf_value_extend(text);
    } else if (!text->text_limit) {
        refuse_unkept(problem, &found, strnlen(text->text, found.room) + 1);
    }
}

void vf_refuse_copy_against_array(vf_text *problem, const char *assertion, int index,
                                  const void *pointer) {
    if (!problem->count && find_record(assertion, index, pointer).is_copy)
        vf_text_add(problem, "an array would be compared by its address: use memcmp, or cast it "
                             "to const void *\n");
}
