/* Assertions on text and bytes. */
#include <string.h>

#include "check/assertion.h"

enum { LONGEST_BLOCK = 4000 };

static void add_block(vf_text *details, const char *text) {
    const size_t size = strlen(text);
    vf_text_add(details, "text:\n");
    vf_text_add_lines(details, "  | ", text, size < LONGEST_BLOCK ? size : LONGEST_BLOCK);
    if (size > LONGEST_BLOCK) vf_text_printf(details, "  ... (%zu bytes)\n", size);
}

static vf_detail_stop fail_with_both(const char *headline, vf_text *details, const char *text,
                                     const char *part) {
    if (text && strchr(text, '\n')) {
        add_block(details, text);
    } else {
        vf_text_add(details, "text: ");
        vf_value_print(details, &(vf_value){.kind = VF_KIND_TEXT, .text = text});
        vf_text_add(details, "\n");
    }
    vf_text_add(details, "part: ");
    vf_value_print(details, &(vf_value){.kind = VF_KIND_TEXT, .text = part});
    return vf_assertion_fail(headline, details);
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

static size_t line_of(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

static bool is_long(const char *text) { return strlen(text) > 60 || strchr(text, '\n'); }

vf_detail_stop vf_detail_contains(const char *headline, const char *text, const char *part) {
    vf_assertion_begin(headline);
    if (text && part && strstr(text, part)) return vf_assertion_pass();

    vf_text details = {0};
    size_t length = 0;
    const char *closest = text && part && is_long(text) ? closest_match(text, part, &length) : NULL;
    if (length >= 3) {
        vf_text_printf(&details, "the closest match starts on line %zu; from there:\n",
                       line_of(text, closest));
        vf_explain_texts(&details, closest, part);
    }
    return fail_with_both(headline, &details, text, part);
}

vf_detail_stop vf_detail_lacks(const char *headline, const char *text, const char *part) {
    vf_assertion_begin(headline);
    const char *found = text && part ? strstr(text, part) : NULL;
    if (text && part && !found) return vf_assertion_pass();

    vf_text details = {0};
    if (found && is_long(text)) {
        vf_text_printf(&details, "found on line %zu: ", line_of(text, found));
        for (int before = 0; before < 30 && found > text && found[-1] != '\n'; before++) found--;
        vf_text_add_quoted(&details, found, strcspn(found, "\n"));
        vf_text_add(&details, "\n");
    }
    return fail_with_both(headline, &details, text, part);
}

vf_detail_stop vf_detail_starts_with(const char *headline, const char *text, const char *start) {
    vf_assertion_begin(headline);
    vf_text details = {0};
    if (!text || !start) return fail_with_both(headline, &details, text, start);
    if (strncmp(text, start, strlen(start)) == 0) return vf_assertion_pass();
    vf_explain_texts(&details, text, start);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_bytes(const char *headline, const void *actual, size_t actual_size,
                               const void *expected, size_t expected_size) {
    vf_assertion_begin(headline);
    if (!actual && actual_size)
        return vf_assertion_failf(headline, "actual is NULL, with a size of %zu", actual_size);
    if (!expected && expected_size)
        return vf_assertion_failf(headline, "expected is NULL, with a size of %zu", expected_size);
    if (actual_size > PTRDIFF_MAX || expected_size > PTRDIFF_MAX)
        return vf_assertion_failf(headline, "a size is negative");
    if (actual_size == expected_size &&
        (actual_size == 0 || memcmp(actual, expected, actual_size) == 0))
        return vf_assertion_pass();
    vf_text details = {0};
    vf_explain_bytes(&details, actual, actual_size, expected, expected_size);
    return vf_assertion_fail(headline, &details);
}
