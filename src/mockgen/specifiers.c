/* The words that begin a declaration, such as `extern const unsigned long`. */
#include "mockgen/parser.h"

static bool is_typedef(const name *word) {
    return word->declared && word->declared->traits & IS_TYPEDEF;
}

/* A compiler's own types have no declaration. In its own headers they are too many to list. */
static bool is_built_in_type(const parser *in) {
    if (in->word->declared) return false;
    if (*in->word->chars != '_') return is(in->at, "bool");
    return is(in->at, "__builtin_va_list __builtin_ms_va_list __builtin_sysv_va_list __int128_t "
                      "__uint128_t __float80 __float128 __fp16 __bf16 _Float16 _Float32 _Float64 "
                      "_Float128 _Float32x _Float64x _Decimal32 _Decimal64 _Decimal128") ||
           (in->word->chars[1] == '_' && in->at[1].kind == TOKEN_WORD &&
            region_of(in->source, place_of(in->at))->is_system);
}

bool starts_type(const parser *in) {
    return in->word && (in->word->keyword || is_typedef(in->word) || is_built_in_type(in));
}

static void read_word(parser *in, c_type *type, type_kind kind) {
    type->kind = kind;
    /* C++ has no _Bool. */
    type->words = kind == TYPE_NUMBER && is(in->at, "_Bool") ? name_printed("bool") : in->word;
    step(in);
}

/* Reads `typeof(...)`, `_BitInt(...)` or `_Atomic(...)`, whose word has been passed. */
static void read_parenthesised(parser *in, c_type *type) {
    if (!is_symbol(in->at, '(')) expected(in, "'('");
    const name *subject = in->at->to_partner == 2 ? name_of(in->at + 1) : NULL;
    const c_type *known = subject && subject->declared ? subject->declared->type : NULL;
    type->kind = TYPE_OPAQUE;
    type->words = words_between(in->at - 1, after(in->at));
    if (known && resolved(known)->kind == TYPE_FUNCTION) *type = *known;
    step(in);
}

static void read_tagged(parser *in, c_type *type, type_kind kind) {
    type->kind = kind;
    type->record = read_record(in, kind);
}

/* Reads the word that a type is built round, and returns false if there is none. */
static bool read_core(parser *in, c_type *type, trait_set modifiers) {
    switch (keyword_at(in)) {
    case KEYWORD_VOID: read_word(in, type, TYPE_VOID); return true;
    case KEYWORD_CHAR: read_word(in, type, TYPE_CHAR); return true;
    case KEYWORD_INT: read_word(in, type, TYPE_INTEGER); return true;
    case KEYWORD_NUMBER: read_word(in, type, TYPE_NUMBER); return true;
    case KEYWORD_STRUCT: read_tagged(in, type, TYPE_STRUCT); return true;
    case KEYWORD_UNION: read_tagged(in, type, TYPE_UNION); return true;
    case KEYWORD_ENUM: read_tagged(in, type, TYPE_ENUM); return true;
    case KEYWORD_WIDE_INTEGER:
    case KEYWORD_TYPEOF:
        read_word(in, type, TYPE_OPAQUE);
        if (!is(in->at - 1, "__int128")) read_parenthesised(in, type);
        return true;
    default: break;
    }
    if (!in->word || in->word->keyword || modifiers & ~(trait_set)IS_COMPLEX) return false;
    if (is_typedef(in->word)) {
        const declaration *alias = in->word->declared;
        *type = (c_type){.kind = TYPE_ALIAS, .target = resolved(alias->type), .alias = alias};
        step(in);
        return true;
    }
    if (!is_built_in_type(in)) return false;
    read_word(in, type, is(in->at, "bool") ? TYPE_NUMBER : TYPE_OPAQUE);
    return true;
}

static trait_set modifier_at(const parser *in, trait_set so_far) {
    switch (keyword_at(in)) {
    case KEYWORD_SIGNED: return IS_SIGNED;
    case KEYWORD_UNSIGNED: return IS_UNSIGNED;
    case KEYWORD_SHORT: return IS_SHORT;
    case KEYWORD_LONG: return so_far & IS_LONG ? IS_LONG_LONG : IS_LONG;
    case KEYWORD_COMPLEX: return IS_COMPLEX;
    default: return 0;
    }
}

declaration read_specifiers(parser *in) {
    c_type *type = NEW(c_type, .kind = TYPE_INTEGER);
    trait_set traits = 0;
    bool has_core = false;
    for (;;) {
        traits |= read_attributes(in);
        const trait_set modifier = modifier_at(in, traits);
        if (modifier) {
            traits |= modifier;
            step(in);
        } else if (!has_core && is_symbol(in->at, '(') && is(in->at - 1, "_Atomic")) {
            read_parenthesised(in, type);
            traits &= ~(trait_set)IS_ATOMIC;
            has_core = true;
        } else if (has_core || !(has_core = read_core(in, type, traits & MODIFIERS))) {
            break;
        }
    }
    if (!has_core && !(traits & MODIFIERS)) {
        if (!in->word || in->word->keyword) expected(in, "a type");
        syntax_error(in->source, place_of(in->at),
                     "unknown type name '%s'; if another header must come first, add --include",
                     in->word->chars);
    }
    if (type->kind == TYPE_CHAR && traits & MODIFIERS) type->kind = TYPE_BYTE;
    type->traits |= traits & (QUALIFIERS | MODIFIERS);
    return (declaration){.type = type, .traits = traits & ~(trait_set)(QUALIFIERS | MODIFIERS)};
}
