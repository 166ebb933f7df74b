#include "check/texts.h"

#include <string.h>

#include <vfake/detail/statements.h>

#include "check/scope.h"
#include "check/value.h"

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

/* ---- Text that a mock did not keep ---- */

/* An assertion has two sides, and each may be a call with several char pointers. */
enum { UNKEPT_TEXTS = VF_SMALL_MEMORY ? 4 : 16 };

static VF_THREAD_LOCAL struct { const char *parameter, *text; } unkept_texts[UNKEPT_TEXTS];
static VF_THREAD_LOCAL size_t unkept_count;

void vf_note_unkept_text(const char *parameter, const char *text) {
    const size_t slot = unkept_count++ % UNKEPT_TEXTS;
    unkept_texts[slot].parameter = parameter;
    unkept_texts[slot].text = text;
}

/* The test may own the same buffer, and read it by another name. */
static bool reads_from_call(const char *assertion, const char *parameter) {
    const size_t length = strlen(parameter);
    for (const char *at = strstr(assertion, "_CALL("); at && (at = strstr(at, ")."));) {
        at += 2;
        if (strncmp(at, parameter, length) == 0 && strchr(",) ", at[length])) return true;
    }
    return false;
}

void vf_refuse_unkept_text(vf_text *problem, const char *assertion, const char *a, const char *b) {
    const size_t count = unkept_count < UNKEPT_TEXTS ? unkept_count : UNKEPT_TEXTS;
    unkept_count = 0;
    for (size_t i = 0; a && b && i < count; i++) {
        const char *parameter = unkept_texts[i].parameter, *text = unkept_texts[i].text;
        if ((text != a && text != b) || !reads_from_call(assertion, parameter)) continue;
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may have changed: mark it VF_STRING "
                       "where the mock's parameters are listed, or cast it to const void *\n",
                       parameter);
        return;
    }
}
