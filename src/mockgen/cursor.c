/* Moving over what the parser needs little or nothing from. */
#include "mockgen/parser.h"

enum { DEEPEST = 256, LONGEST_QUOTED = 60 };

static const struct {
    const char *words;
    trait says;
} attributes[] = {
    {"noreturn Noreturn", IS_NORETURN},
    {"returns_twice", RETURNS_TWICE},
    {"deprecated warning", IS_DEPRECATED},
    {"unavailable error", IS_UNAVAILABLE},
    {"vector_size ext_vector_type neon_vector_type", IS_VECTOR},
    {"ms_abi pcs vectorcall regcall preserve_most preserve_all swiftcall", HAS_CONVENTION},
};

static const trait_set keyword_traits[] = {
    [KEYWORD_TYPEDEF] = IS_TYPEDEF,   [KEYWORD_STATIC] = IS_STATIC,
    [KEYWORD_INLINE] = IS_INLINE,     [KEYWORD_NORETURN] = IS_NORETURN,
    [KEYWORD_CONST] = IS_CONST,       [KEYWORD_VOLATILE] = IS_VOLATILE,
    [KEYWORD_RESTRICT] = IS_RESTRICT, [KEYWORD_ATOMIC] = IS_ATOMIC,
};

void expected(const parser *in, const char *what) {
    const token *at = in->at;
    if (at->kind == TOKEN_NONE)
        syntax_error(in->source, place_of(at), "expected %s at the end", what);
    syntax_error(in->source, place_of(at), "expected %s before '%.*s'", what,
                 at->length < LONGEST_QUOTED ? (int)at->length : LONGEST_QUOTED, at->spelling);
}

void expect(parser *in, char symbol) {
    if (!accept(in, symbol)) expected(in, (const char[]){'\'', symbol, '\'', '\0'});
}

void descend(parser *in) {
    if (++in->depth > DEEPEST)
        syntax_error(in->source, place_of(in->at), "this declaration nests more than %d deep",
                     DEEPEST);
}

const name *words_between(const token *first, const token *end) {
    vf_text text = {0};
    for (const token *at = first; at < end; at++) {
        if (at > first && at[-1].spelling + at[-1].length != at->spelling) vf_text_add(&text, " ");
        vf_text_add_bytes(&text, at->spelling, at->length);
    }
    const name *words = name_spelled(vf_text_chars(&text), text.count);
    vf_text_free(&text);
    return words;
}

void skip_expression(parser *in) {
    const token *first = in->at;
    while (in->at->kind != TOKEN_NONE && in->at->to_partner >= 0 && !is_symbol(in->at, ',') &&
           !is_symbol(in->at, ';') && keyword_at(in) != KEYWORD_ATTRIBUTE &&
           (!starts_type(in) || keyword_at(in) == KEYWORD_IGNORED))
        step(in);
    if (in->at == first) expected(in, "an expression");
}

bool skip_non_declaration(parser *in) {
    while (keyword_at(in) == KEYWORD_IGNORED) step(in);
    if (keyword_at(in) != KEYWORD_STATIC_ASSERT && keyword_at(in) != KEYWORD_ASM)
        return accept(in, ';');
    step(in);
    if (!is_symbol(in->at, '(')) expected(in, "'('");
    step(in);
    expect(in, ';');
    return true;
}

static token without_underscores(token word) {
    for (; word.length && *word.spelling == '_'; word.length--) word.spelling++;
    while (word.length && word.spelling[word.length - 1] == '_') word.length--;
    return word;
}

/* Compilers ignore these conventions on any processor but the 32-bit x86. */
static trait_set x86_convention(void) {
    return name_printed("__i386__")->is_macro ? HAS_CONVENTION : 0;
}

static trait_set meaning_of(const token *attribute) {
    const token word = without_underscores(*attribute);
    if (is(&word, "format") && is_symbol(attribute + 1, '(')) {
        const token style = without_underscores(attribute[2]);
        return is(&style, "printf gnu_printf") ? IS_LIKE_PRINTF : 0;
    }
    if (is(&word, "stdcall fastcall thiscall regparm sseregparm")) return x86_convention();
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (is(&word, attributes[i].words)) return attributes[i].says;
    return 0;
}

/* Reads `((a, b(1)))`, `[[a, gnu::b(1)]]` or `(a)`. */
static trait_set read_attribute_list(parser *in) {
    const token *open = in->at;
    if (open->to_partner <= 0) expected(in, "'('");
    if (open[1].to_partner > 0) open++;
    trait_set traits = 0;
    for (const token *at = open + 1; at < partner(open); at = after(at))
        if (at->kind == TOKEN_WORD) traits |= meaning_of(at);
    if (traits & IS_DEPRECATED) region_of(in->source, place_of(open))->has_deprecated = true;
    step(in);
    return traits;
}

trait_set read_attributes(parser *in) {
    for (trait_set traits = 0;;) {
        const keyword word = keyword_at(in);
        if (is_symbol(in->at, '[') && is_symbol(in->at + 1, '[')) {
            traits |= read_attribute_list(in);
            continue;
        }
        if (word == KEYWORD_NONE || word == KEYWORD_ASM || word == KEYWORD_STATIC_ASSERT ||
            word > KEYWORD_ATOMIC)
            return traits;
        traits |= word == KEYWORD_CONVENTION ? x86_convention() : keyword_traits[word];
        step(in);
        if (word == KEYWORD_ATTRIBUTE) traits |= read_attribute_list(in);
    }
}
