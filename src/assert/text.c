/* Text as a macro's argument, and the assertions on text and bytes. */
#include <string.h>

#include <vfake/detail/assert.h>
#include <vfake/detail/statements.h>

#include "assert/assert.h"

size_t vf_detail_text_size(const char *text, vf_detail_extent extent) {
    if (vf_is_wide_literal(VF_DETAIL_KIND_TEXT, extent))
        vf_panic(VF_ERR_INVALID, "a wide literal is no text here: give its bytes and their size");
    vf_value value = vf_text_value(text, extent);
    if (!value.text_limit) vf_fail_if_unkept(text, NULL);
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

const char *vf_detail_kept_text(const char *text, vf_detail_extent extent) {
    return text ? vf_keep_showing_nuls(text, vf_detail_text_size(text, extent)) : NULL;
}

/* ---- Pointers from a mock's history ---- */

vf_recorded (*_Atomic vf_record_finder)(const vf_reading *reading);

static vf_recorded record_of(const vf_reading *reading) {
    vf_recorded (*const find)(const vf_reading *) = vf_record_finder;
    return find && reading->pointer && reading->argument ? find(reading) : (vf_recorded){0};
}

static vf_recorded find_record(const char *assertion, int index, const void *pointer,
                               const vf_value *text) {
    if (!vf_record_finder) return (vf_recorded){0};
    return record_of(&(vf_reading){pointer, vf_argument_of_call(assertion, index), assertion,
                                   text != NULL, text && text->text_limit});
}

static void refuse_unkept(vf_text *problem, const vf_recorded *found, size_t size) {
    if (!found->parameter) return;
    if (found->is_result)
        vf_text_printf(problem,
                       "the text that %s returned was not kept, and may have changed: check it as "
                       "the call returns, or compare its address as a const void *\n",
                       found->parameter);
    else if (found->is_inner)
        vf_text_printf(
            problem,
            "what a pointer inside %s pointed at was not kept, and may have changed: match it "
            "in a stub; for a struct, list that member as text or with a mark in a VF_STRUCT that "
            "is "
            "spelled as the mock spells it\n",
            found->parameter);
    else if (!found->is_copy)
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may have changed: mark it VF_STRING, "
                       "VF_BYTES or VF_COUNTED; otherwise "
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
    const vf_recorded found = find_record(assertion, index, size ? bytes : NULL, NULL);
    refuse_unkept(problem, &found, size);
}

static bool goes_on_past_nul(const char *bytes, size_t size) {
    while (size && !bytes[size - 1]) size--;
    return memchr(bytes, 0, size) != NULL;
}

static void fail_if_unkept(const void *pointer, const char *spelling, bool ends_at_nul) {
    const vf_recorded found =
        record_of(&(vf_reading){pointer, spelling ? spelling : "", NULL, false, false});
    vf_text problem = {0};
    refuse_unkept(&problem, &found, 0);
    if (ends_at_nul && found.is_bytes && goes_on_past_nul(pointer, found.room))
        vf_text_printf(&problem,
                       "the copy of %s goes on past a NUL, where text would end: use VF_BYTES_EQ\n",
                       found.parameter);
    if (problem.count) vf_record_failure(NULL, "%s", problem.items);
    vf_text_free(&problem);
}

void vf_fail_if_unkept(const void *pointer, const char *spelling) {
    if (!VF_SMALL_MEMORY) fail_if_unkept(pointer, spelling, false);
}

void vf_fail_if_unkept_or_cut(const char *text, const char *spelling) {
    if (!VF_SMALL_MEMORY) fail_if_unkept(text, spelling, true);
}

void vf_refuse_unkept_text(vf_text *problem, const char *assertion, int index, vf_value *text) {
    if (text->origin == VF_TEXT_IN_LITERAL) return;
    const vf_recorded found = find_record(assertion, index, text->text, text);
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

void vf_take_string_as_text(const char *assertion, int index, vf_value *value) {
    if (value->kind == VF_DETAIL_KIND_POINTER &&
        find_record(assertion, index, value->pointer, NULL).is_string)
        value->kind = VF_DETAIL_KIND_TEXT;
}

void vf_refuse_address_of_copy(vf_text *problem, const char *assertion, int index,
                               const void *pointer, bool meets_array) {
    const vf_recorded found = find_record(assertion, index, pointer, NULL);
    if (!problem->count && (meets_array ? found.is_copy : found.is_string))
        vf_text_printf(
            problem,
            "%s would be compared by its address: use memcmp, or cast it to const void *\n",
            meets_array ? "an array" : "a string");
}

/* ---- The assertions ---- */

enum { LONGEST_BLOCK = 4000 };

static void add_text_block(vf_text *details, const char *text) {
    const size_t size = strlen(text);
    vf_text_add(details, "text:\n");
    vf_text_add_lines(details, "  | ", text, size < LONGEST_BLOCK ? size : LONGEST_BLOCK);
    if (size > LONGEST_BLOCK) vf_text_printf(details, "  ... (%zu bytes)\n", size);
}

static void add_text_and_part(vf_text *details, const char *text, const char *part) {
    if (text && strchr(text, '\n')) {
        add_text_block(details, text);
    } else {
        vf_text_add(details, "text: ");
        vf_value_print(details, &(vf_value){.kind = VF_DETAIL_KIND_TEXT, .text = text});
        vf_text_add(details, "\n");
    }
    vf_text_add(details, "part: ");
    vf_value_print(details, &(vf_value){.kind = VF_DETAIL_KIND_TEXT, .text = part});
}

/* Where the longest start of `part` is found in `text`, and its length. */
static const char *closest_match(const char *text, const char *part, size_t *length) {
    const size_t text_size = strlen(text);
    const char *closest = text;
    size_t found = 0, missing = strlen(part);
    while (found + 1 < missing) {
        const size_t middle = found + (missing - found) / 2;
        const char *at = memmem(text, text_size, part, middle);
        if (at) closest = at;
        *(at ? &found : &missing) = middle;
    }
    *length = found;
    return closest;
}

static size_t line_number_at(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

static bool is_long_text(const char *text) { return strlen(text) > 60 || strchr(text, '\n'); }

static void explain_absence(vf_text *details, const char *text, const char *part) {
    size_t length = 0;
    const char *closest = is_long_text(text) ? closest_match(text, part, &length) : NULL;
    if (length >= 3) {
        vf_text_printf(details, "the closest match starts on line %zu; from there:\n",
                       line_number_at(text, closest));
        vf_explain_texts(details, closest, part);
    }
    add_text_and_part(details, text, part);
}

static void explain_presence(vf_text *details, const char *text, const char *part) {
    if (is_long_text(text)) {
        const char *found = strstr(text, part);
        vf_text_printf(details, "found on line %zu: ", line_number_at(text, found));
        for (int before = 0; before < 30 && found > text && found[-1] != '\n'; before++) found--;
        vf_text_add_quoted(details, found, strcspn(found, "\n"));
        vf_text_add(details, "\n");
    }
    add_text_and_part(details, text, part);
}

typedef enum { PART_IS_INSIDE, PART_IS_ABSENT, PART_IS_FIRST } part_claim;

static bool claim_holds(part_claim claim, const vf_value *text, const vf_value *part) {
    const size_t size = vf_value_text_length(text), part_size = vf_value_text_length(part);
    if (claim == PART_IS_FIRST)
        return size >= part_size && memcmp(text->text, part->text, part_size) == 0;
    const bool is_inside = part_size == 0 || memmem(text->text, size, part->text, part_size);
    return is_inside == (claim == PART_IS_INSIDE);
}

static const char *ended_copy(const vf_value *text) {
    return text->text ? vf_keep_showing_nuls(text->text, vf_value_text_length(text)) : NULL;
}

static void explain_claim(vf_text *problem, part_claim claim, const vf_value *text,
                          const vf_value *part) {
    if (!text->text || !part->text) {
        add_text_and_part(problem, ended_copy(text), ended_copy(part));
    } else if (text->is_bytes) {
        vf_text_add(problem, "bytes: ");
        vf_value_print(problem, text);
        vf_text_add(problem, "\npart:  ");
        vf_value_print(problem, part);
    } else {
        (claim == PART_IS_INSIDE   ? explain_absence
         : claim == PART_IS_ABSENT ? explain_presence
                                   : vf_explain_texts)(problem, ended_copy(text), ended_copy(part));
    }
}

static vf_text check_claim(const vf_detail_site *site, part_claim claim, const char *chars,
                           vf_detail_extent extent, const char *part_chars,
                           vf_detail_extent part_extent) {
    vf_note_check(site->place);
    vf_text problem = {0};
    vf_refuse_wide_literal(&problem, VF_DETAIL_KIND_TEXT, extent);
    vf_refuse_wide_literal(&problem, VF_DETAIL_KIND_TEXT, part_extent);
    vf_value text = vf_text_value(chars, extent), part = vf_text_value(part_chars, part_extent);
    vf_refuse_unkept_text(&problem, site->text, 0, &text);
    vf_refuse_unkept_text(&problem, site->text, 1, &part);
    if (problem.count) return problem;
    if (!part.is_bytes && part.origin == VF_TEXT_IN_BUFFER && vf_value_extend_if_binary(&part)) {
        vf_text_add(&problem, VF_BINARY_BUFFER);
        return problem;
    }
    if (vf_value_extend(&part) && text.text_limit) vf_value_take_as_bytes(&text, SIZE_MAX);
    if (part.is_bytes && !vf_pair_or_refuse(&problem, &text, &part)) return problem;
    if (text.origin == VF_TEXT_IN_LITERAL) vf_value_extend(&text);
    if (!chars || !part_chars || !claim_holds(claim, &text, &part))
        explain_claim(&problem, claim, &text, &part);
    return problem;
}

bool vf_detail_assert_contains(const vf_detail_site *site, const char *text,
                               vf_detail_extent text_extent, const char *part,
                               vf_detail_extent part_extent) {
    vf_text problem = check_claim(site, PART_IS_INSIDE, text, text_extent, part, part_extent);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_lacks(const vf_detail_site *site, const char *text,
                            vf_detail_extent text_extent, const char *part,
                            vf_detail_extent part_extent) {
    vf_text problem = check_claim(site, PART_IS_ABSENT, text, text_extent, part, part_extent);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_starts_with(const vf_detail_site *site, const char *text,
                                  vf_detail_extent text_extent, const char *part,
                                  vf_detail_extent part_extent) {
    vf_text problem = check_claim(site, PART_IS_FIRST, text, text_extent, part, part_extent);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_same_text(const vf_detail_site *site, const char *actual,
                                const char *expected) {
    vf_note_check(site->place);
    const vf_value a = {.kind = VF_DETAIL_KIND_TEXT, .text = actual},
                   b = {.kind = VF_DETAIL_KIND_TEXT, .text = expected};
    vf_text problem = {0};
    if (vf_value_compare(&a, &b) != VF_ORDER_EQUAL)
        vf_explain_values(&problem, &a, VF_DETAIL_IS_EQUAL, &b);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_bytes(const vf_detail_site *site, const void *actual, size_t actual_size,
                            const void *expected, size_t expected_size) {
    vf_note_check(site->place);
    vf_text problem = {0};
    vf_refuse_unkept_bytes(&problem, site->text, 0, actual, actual_size);
    vf_refuse_unkept_bytes(&problem, site->text, 2, expected, expected_size);
    if (!actual && actual_size)
        vf_text_printf(&problem, "actual is NULL, with a size of %zu", actual_size);
    else if (!expected && expected_size)
        vf_text_printf(&problem, "expected is NULL, with a size of %zu", expected_size);
    else if (actual_size > PTRDIFF_MAX || expected_size > PTRDIFF_MAX)
        vf_text_add(&problem, "a size is negative, or larger than any object");
    else if (!problem.count &&
             vf_bytes_compare(actual, actual_size, expected, expected_size) != VF_ORDER_EQUAL)
        vf_explain_bytes(&problem, actual, actual_size, expected, expected_size);
    return VF_VERDICT(site, &problem);
}
