#include "mockgen/draft.h"

enum { COLUMNS = 100, INDENT = 4 };

size_t add_macro_call(vf_text *out, const char *macro, const char *suffix,
                      const vf_text *arguments) {
    size_t line_start = out->count;
    vf_text_add(out, macro);
    vf_text_add(out, suffix);
    const size_t start = out->count;
    for (const char *at = arguments->items; *at;) {
        const size_t length = (size_t)(strchr(at, '\n') - at);
        if (at == arguments->items) {
            vf_text_add_bytes(out, "(", 1);
        } else if (out->count - line_start + length + strlen(", );") <= COLUMNS) {
            vf_text_add_bytes(out, ", ", 2);
        } else {
            vf_text_add(out, ",\n    ");
            line_start = out->count - INDENT;
        }
        vf_text_add_bytes(out, at, length);
        at += length + 1;
    }
    vf_text_add_bytes(out, ");\n", 3);
    return start;
}

/* Returns where the note's own words begin, after its file and line. */
VF_DETAIL_PRINTF(3, 0)
static size_t add_note(draft *out, place at, const char *format, va_list arguments) {
    vf_text_printf(out->notes, "%s:%lu: ", region_of(out->source, at)->shown_as->chars,
                   (unsigned long)at.line);
    const size_t start = out->notes->count;
    vf_text_vprintf(out->notes, format, arguments);
    vf_text_add(out->notes, "\n");
    return start;
}

void note(draft *out, place at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(out, at, format, arguments);
    va_end(arguments);
}

void omit(draft *out, place at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t start = add_note(out, at, format, arguments);
    va_end(arguments);
    vf_text_printf(&out->omissions, " * %s", out->notes->items + start);
}

void hide_macro(draft *out, name *subject) {
    if (!subject->is_macro || subject->is_hidden) return;
    subject->is_hidden = true;
    VF_PUSH(out->hidden_macros, subject);
}

static void add_blank_line(vf_text *text) {
    if (text->count > 1 && text->items[text->count - 2] != '\n') vf_text_add(text, "\n");
}

void end_paragraph(draft *out) {
    add_blank_line(&out->declarations);
    add_blank_line(&out->definitions);
}

void free_draft(draft *out) {
    vf_text_free(&out->wraps);
    vf_text_free(&out->omissions);
    vf_text_free(&out->arguments);
    vf_heap_free(out->hidden_macros.items);
}
