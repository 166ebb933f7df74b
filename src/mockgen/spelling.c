/* Types as text. A type is spelled from the inside out: what comes before the place of the name,
 * and then what comes after it. */
#include "mockgen/declarations.h"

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
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION || type->kind == TYPE_ENUM)
        return add_tag(out, type->record);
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
