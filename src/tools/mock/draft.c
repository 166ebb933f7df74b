/* The pieces of text that every writer adds to a draft: macro calls, notes and types. */
#include "tools/mock/mock.h"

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
    vf_text_free(&out->declarations);
    vf_text_free(&out->definitions);
    vf_text_free(&out->wraps);
    vf_text_free(&out->omissions);
    vf_text_free(&out->arguments);
    vf_heap_free(out->hidden_macros.items);
}

/* ---- Types as text ---- */

/* A type is spelled in two halves: what would come before a declared name, and what after it. */

static const struct {
    trait meaning;
    const char *word;
} trait_words[] = {
    {IS_CONST, "const"},      {IS_VOLATILE, "volatile"}, {IS_RESTRICT, "__restrict"},
    {IS_ATOMIC, "_Atomic"},   {IS_SIGNED, "signed"},     {IS_UNSIGNED, "unsigned"},
    {IS_SHORT, "short"},      {IS_LONG, "long"},         {IS_LONG_LONG, "long"},
    {IS_COMPLEX, "_Complex"},
};

static void add_word(vf_text *out, const char *word, size_t length) {
    const int last = out->count ? (unsigned char)out->items[out->count - 1] : ' ';
    const bool is_joined = last == ' ' || last == '(' || last == '*';
    if (!is_joined) vf_text_add_bytes(out, " ", 1);
    vf_text_add_bytes(out, word, length);
}

static void add_trait_words(vf_text *out, trait_set traits) {
    for (size_t i = 0; traits && i < sizeof trait_words / sizeof *trait_words; i++)
        if (traits & trait_words[i].meaning)
            add_word(out, trait_words[i].word, strlen(trait_words[i].word));
}

static bool add_tag(vf_text *out, const record *subject) {
    if (!subject->tag || subject->is_local) return false;
    const type_kind kind = subject->kind;
    const char *word = kind == TYPE_STRUCT ? "struct" : kind == TYPE_UNION ? "union" : "enum";
    add_word(out, word, strlen(word));
    add_word(out, subject->tag->chars, subject->tag->length);
    return true;
}

void spell_record(vf_text *out, const record *subject) {
    if (subject->typedef_name)
        add_word(out, subject->typedef_name->chars, subject->typedef_name->length);
    else
        add_tag(out, subject);
}

static bool needs_parentheses(const c_type *type) {
    return type->kind == TYPE_POINTER &&
           (type->target->kind == TYPE_ARRAY || type->target->kind == TYPE_FUNCTION);
}

static bool add_front(vf_text *out, const c_type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return add_front(out, type->target);
    if (type->kind == TYPE_POINTER) {
        if (!add_front(out, type->target)) return false;
        needs_parentheses(type) ? add_word(out, "(*", 2) : add_word(out, "*", 1);
        add_trait_words(out, type->traits);
        return true;
    }
    add_trait_words(out, type->traits);
    if (has_record(type)) return add_tag(out, type->record);
    const name *words = type->kind == TYPE_ALIAS ? type->alias->name : type->words;
    if (words) add_word(out, words->chars, words->length);
    return true;
}

static bool add_parameters(vf_text *out, const c_type *function) {
    if (function->traits & (HAS_CONVENTION | IS_NORETURN)) return false;
    vf_text_add(out, function->parameters || function->traits & IS_VARIADIC ? "(" : "(void");
    for (const declaration *each = function->parameters; each; each = each->next) {
        if (!spell_parameter_type(out, each->type)) return false;
        if (each->next || function->traits & IS_VARIADIC) vf_text_add(out, ", ");
    }
    vf_text_add(out, function->traits & IS_VARIADIC ? "...)" : ")");
    return true;
}

static bool add_back(vf_text *out, const c_type *type) {
    for (; type->target && type->kind != TYPE_ALIAS; type = type->target) {
        if (needs_parentheses(type)) vf_text_add(out, ")");
        if (type->kind == TYPE_FUNCTION && !add_parameters(out, type)) return false;
        if (type->kind != TYPE_ARRAY) continue;
        vf_text_add(out, "[");
        if (type->traits & HAS_FIXED_BOUND) vf_text_add(out, type->words->chars);
        vf_text_add(out, "]");
        /* An array of arrays needs every bound but the first. */
        if (type->target->kind == TYPE_ARRAY && !(type->target->traits & HAS_FIXED_BOUND))
            return false;
    }
    return true;
}

bool spell_type(vf_text *out, const c_type *type) {
    return add_front(out, type) && add_back(out, type);
}

bool spell_parameter_type(vf_text *out, const c_type *type) {
    const type_kind kind = resolved(type)->kind;
    c_type plain = *type;
    if (kind == TYPE_FUNCTION)
        plain = (c_type){.kind = TYPE_POINTER, .target = type};
    else if (type->kind == TYPE_ARRAY && !(type->traits & HAS_FIXED_BOUND))
        plain = (c_type){.kind = TYPE_POINTER, .target = type->target};
    else if (kind != TYPE_ARRAY)
        plain.traits &= ~(trait_set)(IS_CONST | IS_VOLATILE | IS_RESTRICT);
    return spell_type(out, &plain);
}
