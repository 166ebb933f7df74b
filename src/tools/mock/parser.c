/* The parser, which descends through C's grammar of declarations. It steps over expressions and the
 * bodies of functions. */
#include "tools/mock/mock.h"

typedef struct {
    unit *source;
    const token *at;
    name *word; /* This is the name of the token at `at`, or NULL. */
    header_contents found;
    declaration **objects_end;
    record **records_end;
    int depth, parameter_depth, record_depth;
} parser;

static void move_to(parser *in, const token *at) {
    in->at = at;
    in->word = name_of(at);
}

/* Moves past one token, or past a bracket and all that it holds. */
static void step(parser *in) { move_to(in, after(in->at)); }

static keyword keyword_at(const parser *in) { return in->word ? in->word->keyword : KEYWORD_NONE; }

static bool accept(parser *in, char symbol) {
    if (!is_symbol(in->at, symbol)) return false;
    move_to(in, in->at + 1);
    return true;
}

/* The grammar is recursive: parameters and members are declarations too. */
static declaration read_specifiers(parser *in);
static declaration *read_declarator(parser *in, const declaration *specifiers, bool is_parameter);

/* ---- Errors, attributes, and what is stepped over ---- */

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

static _Noreturn void expected(const parser *in, const char *what) {
    const token *at = in->at;
    if (at->kind == TOKEN_NONE)
        syntax_error(in->source, place_of(at), "expected %s at the end", what);
    syntax_error(in->source, place_of(at), "expected %s before '%.*s'", what,
                 at->length < LONGEST_QUOTED ? (int)at->length : LONGEST_QUOTED, at->spelling);
}

static void expect(parser *in, char symbol) {
    if (!accept(in, symbol)) expected(in, (const char[]){'\'', symbol, '\'', '\0'});
}

/* Counts one more level of nesting, and gives up past the limit. The caller restores `depth`. */
static void descend(parser *in) {
    if (++in->depth > DEEPEST)
        syntax_error(in->source, place_of(in->at), "this declaration nests more than %d deep",
                     DEEPEST);
}

/* Returns the text of the tokens from `first` up to `end`. */
static const name *words_between(const token *first, const token *end) {
    vf_text text = {0};
    for (const token *at = first; at < end; at++) {
        if (at > first && at[-1].spelling + at[-1].length != at->spelling) vf_text_add(&text, " ");
        vf_text_add_bytes(&text, at->spelling, at->length);
    }
    const name *words = name_spelled(vf_text_chars(&text), text.count);
    vf_text_free(&text);
    return words;
}

static bool is_typedef(const name *word) {
    return word->declared && word->declared->traits & IS_TYPEDEF;
}

/* A compiler's built-in types have no declaration. Its own headers use too many to list, so there
 * any unknown __word that another word follows is taken for a type. */
static bool is_built_in_type(const parser *in) {
    if (in->word->declared) return false;
    if (*in->word->chars != '_') return is(in->at, "bool");
    return is(in->at, "__builtin_va_list __builtin_ms_va_list __builtin_sysv_va_list __int128_t "
                      "__uint128_t __float80 __float128 __fp16 __bf16 _Float16 _Float32 _Float64 "
                      "_Float128 _Float32x _Float64x _Decimal32 _Decimal64 _Decimal128") ||
           (in->word->chars[1] == '_' && in->at[1].kind == TOKEN_WORD &&
            region_of(in->source, place_of(in->at))->is_system);
}

static bool starts_type(const parser *in) {
    return in->word && (in->word->keyword || is_typedef(in->word) || is_built_in_type(in));
}

/* Moves to the comma, semicolon or bracket that ends an expression. */
static void skip_expression(parser *in) {
    const token *first = in->at;
    while (in->at->kind != TOKEN_NONE && in->at->to_partner >= 0 && !is_symbol(in->at, ',') &&
           !is_symbol(in->at, ';') && keyword_at(in) != KEYWORD_ATTRIBUTE &&
           (!starts_type(in) || keyword_at(in) == KEYWORD_IGNORED))
        step(in);
    if (in->at == first) expected(in, "an expression");
}

/* Moves past a stray semicolon, a static assertion or an asm statement, if there is one. */
static bool skip_non_declaration(parser *in) {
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

/* Moves past any attributes and qualifiers, and returns what they say. */
static trait_set read_attributes(parser *in) {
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

/* ---- Structs, unions and enums ---- */

static void read_enumerators(parser *in, record *subject) {
    declaration **end = &subject->members;
    do {
        if (!in->word || in->word->keyword) expected(in, "an enumerator");
        *end = NEW(declaration, .name = in->word, .at = place_of(in->at), .traits = IS_ENUMERATOR);
        if (!in->word->declared) in->word->declared = *end;
        step(in);
        (*end)->traits |= read_attributes(in) & IS_UNAVAILABLE;
        if (accept(in, '=')) skip_expression(in);
        end = &(*end)->next;
    } while (accept(in, ',') && !is_symbol(in->at, '}'));
}

static declaration *read_member(parser *in, const declaration *specifiers) {
    declaration *member = is_symbol(in->at, ':') || is_symbol(in->at, ';')
                              ? NEW(declaration, .at = place_of(in->at), .type = specifiers->type)
                              : read_declarator(in, specifiers, false);
    if (!accept(in, ':')) return member;
    member->traits |= IS_BIT_FIELD;
    skip_expression(in);
    read_attributes(in);
    return member;
}

static void read_members(parser *in, record *subject) {
    declaration **end = &subject->members;
    while (!is_symbol(in->at, '}')) {
        if (skip_non_declaration(in)) continue;
        const declaration specifiers = read_specifiers(in);
        const bool is_anonymous = has_members(specifiers.type) && !specifiers.type->record->tag;
        if (!is_anonymous && accept(in, ';')) continue;
        do {
            *end = read_member(in, &specifiers);
            end = &(*end)->next;
        } while (accept(in, ','));
        if (!is_symbol(in->at, '}')) expect(in, ';');
    }
}

static void read_body(parser *in, record *subject) {
    if (subject->at.line)
        syntax_error(in->source, place_of(in->at), "'%s' is defined twice", subject->tag->chars);
    subject->at = place_of(in->at);
    subject->is_c_only = in->record_depth++ > 0;
    descend(in);
    expect(in, '{');
    subject->kind == TYPE_ENUM ? read_enumerators(in, subject) : read_members(in, subject);
    expect(in, '}');
    in->depth--;
    in->record_depth--;
    subject->is_complete = true;
    if (subject->is_local) return;
    *in->records_end = subject;
    in->records_end = &subject->next;
}

/* C23 lets an enum name its integer type after a colon, where a bit-field has its width. */
static void skip_enum_base(parser *in) {
    parser ahead = *in;
    if (!accept(&ahead, ':') || !starts_type(&ahead)) return;
    step(in);
    descend(in);
    read_specifiers(in);
    in->depth--;
}

/* Reads from the keyword struct, union or enum. */
static record *read_record(parser *in, type_kind kind) {
    step(in);
    read_attributes(in);
    name *tag = keyword_at(in) == KEYWORD_NONE ? in->word : NULL;
    if (tag) step(in);
    if (kind == TYPE_ENUM) skip_enum_base(in);
    const bool has_body = is_symbol(in->at, '{'), is_local = in->parameter_depth > 0;
    if (!tag && !has_body) expected(in, "a tag or '{'");

    record *subject = tag && !(has_body && is_local) ? tag->tagged : NULL;
    if (!subject) subject = NEW(record, .kind = kind, .tag = tag, .is_local = is_local);
    if (subject->kind != kind)
        syntax_error(in->source, place_of(in->at - 1),
                     "this tag was declared as another kind of type");
    if (tag && !subject->is_local) tag->tagged = subject;
    if (has_body) read_body(in, subject);
    return subject;
}

/* ---- Specifiers: the words that begin a declaration, such as `extern const unsigned long` ---- */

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

/* Reads the words that begin a declaration into the type and traits of the result. */
static declaration read_specifiers(parser *in) {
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

/* ---- Declarators: the stars, brackets, parameters and asm label round a name ---- */

/* A declarator is read from the outside in. Each star, bracket or parameter list wraps the type so
 * far in a new one. */
typedef struct {
    parser *in;
    declaration *out;
    c_type *last_function; /* Attributes such as noreturn belong to this. */
    bool is_parameter;
} declarator;

static c_type *wrap(declarator *so_far, type_kind kind) {
    c_type *outer = NEW(c_type, .kind = kind, .target = so_far->out->type);
    so_far->out->type = outer;
    return outer;
}

/* Returns the qualifiers, and gives the other traits to the declaration. */
static trait_set read_qualifiers(declarator *so_far) {
    const trait_set traits = read_attributes(so_far->in);
    so_far->out->traits |= traits & ~(trait_set)QUALIFIERS;
    return traits & QUALIFIERS;
}

static void read_parameters(parser *in, c_type *function) {
    declaration **end = &function->parameters;
    in->parameter_depth++;
    expect(in, '(');
    for (bool has_more = !is_symbol(in->at, ')'); has_more; has_more = accept(in, ',')) {
        if (in->at->length == 3 && is(in->at, "...")) {
            function->traits |= IS_VARIADIC;
            step(in);
            break;
        }
        const declaration specifiers = read_specifiers(in);
        *end = read_declarator(in, &specifiers, true);
        if (resolved((*end)->type)->kind == TYPE_VOID) {
            if ((*end)->name || *end != function->parameters)
                syntax_error(in->source, (*end)->at, "a parameter can't be void");
            *end = NULL;
            break;
        }
        end = &(*end)->next;
    }
    expect(in, ')');
    in->parameter_depth--;
}

/* In a parameter list, a bound that names anything but a type or an enumerator may vary. */
static bool may_vary(const token *at) {
    const name *word = name_of(at);
    if (!word) return is_symbol(at, '*') && is_symbol(at + 1, ']');
    return !word->keyword && !is(at, "sizeof") &&
           !(word->declared && word->declared->traits & (IS_TYPEDEF | IS_ENUMERATOR));
}

static void read_bound(parser *in, c_type *array) {
    const token *close = partner(in->at);
    expect(in, '[');
    if (read_attributes(in) & IS_STATIC) array->traits |= HAS_UNUSUAL_BOUND;
    bool varies = false;
    for (const token *at = in->at; in->parameter_depth && at < close; at++) varies |= may_vary(at);
    if (varies) array->traits |= HAS_UNUSUAL_BOUND;
    if (!varies && in->at < close) {
        array->traits |= HAS_FIXED_BOUND;
        array->words = words_between(in->at, close);
    }
    move_to(in, close + 1);
}

/* In `a[2][3]` the last suffix is the innermost type, so a suffix is applied after those that
 * follow it. */
static void read_suffixes(declarator *so_far) {
    parser *in = so_far->in;
    const bool is_function = is_symbol(in->at, '(');
    if (!is_function && (!is_symbol(in->at, '[') || is_symbol(in->at + 1, '['))) return;
    descend(in);
    c_type *outer = NEW(c_type, .kind = is_function ? TYPE_FUNCTION : TYPE_ARRAY);
    is_function ? read_parameters(in, outer) : read_bound(in, outer);
    read_suffixes(so_far);
    outer->target = so_far->out->type;
    so_far->out->type = outer;
    if (is_function) so_far->last_function = outer;
}

/* In a parameter, `(*)` and `(name)` are grouping, and `()` and `(int)` are a function's list. */
static bool opens_group(const declarator *so_far) {
    if (!is_symbol(so_far->in->at, '(')) return false;
    if (!so_far->is_parameter) return true;
    parser ahead = *so_far->in;
    expect(&ahead, '(');
    read_attributes(&ahead);
    return !starts_type(&ahead) && !is(ahead.at, ") ...");
}

static void read_nested(declarator *so_far) {
    parser *in = so_far->in;
    descend(in);
    read_qualifiers(so_far);
    while (accept(in, '*')) {
        descend(in);
        wrap(so_far, TYPE_POINTER)->traits = read_qualifiers(so_far);
    }
    if (opens_group(so_far)) {
        const token *open = in->at;
        step(in);
        read_suffixes(so_far);
        const token *end = in->at;
        move_to(in, open + 1);
        read_nested(so_far);
        expect(in, ')');
        move_to(in, end);
        return;
    }
    so_far->out->at = place_of(in->at);
    if (in->word && !in->word->keyword) {
        so_far->out->name = in->word;
        step(in);
        read_qualifiers(so_far);
    } else if (!so_far->is_parameter) {
        expected(in, "a name");
    }
    read_suffixes(so_far);
}

static const name *read_label(parser *in) {
    step(in);
    expect(in, '(');
    vf_text joined = {0};
    for (; in->at->kind == TOKEN_LITERAL && in->at->length >= 2; step(in))
        vf_text_add_bytes(&joined, in->at->spelling + 1, in->at->length - 2);
    const name *label = name_spelled(vf_text_chars(&joined), joined.count);
    vf_text_free(&joined);
    expect(in, ')');
    return label;
}

/* Reads the rest of one declaration. In a parameter, the name may be missing. */
static declaration *read_declarator(parser *in, const declaration *specifiers, bool is_parameter) {
    const int depth = in->depth;
    declarator so_far = {in,
                         NEW(declaration, .type = specifiers->type, .traits = specifiers->traits),
                         NULL, is_parameter};
    declaration *out = so_far.out;
    read_nested(&so_far);
    if (keyword_at(in) == KEYWORD_ASM) out->label = read_label(in);
    if (keyword_at(in) == KEYWORD_ATTRIBUTE || is_symbol(in->at, '[')) read_qualifiers(&so_far);
    if (so_far.last_function && so_far.last_function == function_of(out->type))
        so_far.last_function->traits |= out->traits & CALLING_TRAITS;
    in->depth = depth;
    return out;
}

/* ---- Declarations at file scope ---- */

static void refuse_other_meaning(parser *in, const declaration *found) {
    const declaration *known = found->name->declared;
    if (known && (known->traits ^ found->traits) & (IS_TYPEDEF | IS_ENUMERATOR))
        syntax_error(in->source, found->at, "'%s' was declared as something else",
                     found->name->chars);
}

static void add_typedef(declaration *alias) {
    const c_type *type = alias->type;
    alias->traits |= traits_of(type) & (QUALIFIERS | IS_COMPLEX | IS_SIZE | IS_VECTOR);
    if (strcasestr(alias->name->chars, "size") || strcasestr(alias->name->chars, "len") ||
        strcasestr(alias->name->chars, "ptrdiff"))
        alias->traits |= IS_SIZE;
    alias->name->declared = alias;
    if (has_record(type) && !type->traits && !type->record->typedef_name)
        type->record->typedef_name = alias->name;
}

static bool has_parameters(const declaration *object) {
    const c_type *function = function_of(object->type);
    return function && function->parameters;
}

/* A function may be declared many times, and each time say more. */
static void add_object(parser *in, declaration *object) {
    declaration *known = object->name->declared;
    if (!known) known = object->name->declared = object;
    known->traits |= object->traits;
    if (object->label) known->label = object->label;
    if (!has_parameters(known)) known->type = object->type;
    *in->objects_end = object;
    in->objects_end = &object->next;
}

static void read_declaration(parser *in) {
    const declaration specifiers = read_specifiers(in);
    if (accept(in, ';')) return;
    do {
        declaration *found = read_declarator(in, &specifiers, false);
        const bool has_body = found->type->kind == TYPE_FUNCTION && is_symbol(in->at, '{');
        if (has_body) found->traits |= HAS_BODY;
        refuse_other_meaning(in, found);
        if (found->traits & IS_TYPEDEF)
            add_typedef(found);
        else
            add_object(in, found);
        if (has_body) {
            step(in);
            return;
        }
        if (accept(in, '=')) skip_expression(in);
    } while (accept(in, ','));
    if (!accept(in, ';'))
        syntax_error(in->source, place_of(in->at - 1), "expected ';' after '%.*s'",
                     (int)in->at[-1].length, in->at[-1].spelling);
}

header_contents parse_unit(unit *source) {
    parser in = {.source = source};
    in.objects_end = &in.found.objects;
    in.records_end = &in.found.records;
    for (const token *first; (first = next_batch(source));)
        for (move_to(&in, first); in.at->kind != TOKEN_NONE;)
            if (!skip_non_declaration(&in)) read_declaration(&in);
    return in.found;
}

/* A name's first declaration stands for them all, with the parameters' names of the chosen one. */
static declaration *chosen_objects(declaration *all, const unit *source) {
    declaration *first = NULL, **end = &first;
    for (declaration *next; all; all = next) {
        next = all->next;
        declaration *known = all->name->declared;
        if (known->is_chosen || !region_of(source, all->at)->is_chosen) continue;
        if (has_parameters(all)) known->type = all->type;
        known->is_chosen = true;
        known->at = all->at;
        *end = known;
        end = &known->next;
    }
    *end = NULL;
    return first;
}

void keep_chosen(header_contents *found, const unit *source) {
    found->objects = chosen_objects(found->objects, source);
    for (record **link = &found->records; *link;) {
        if (region_of(source, (*link)->at)->is_chosen)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    for (size_t i = 0; i < source->regions.count; i++)
        found->has_deprecated |=
            source->regions.items[i].is_chosen && source->regions.items[i].has_deprecated;
}
