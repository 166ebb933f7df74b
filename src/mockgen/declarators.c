/* What stands round a declared name: stars, brackets, parameters and an asm label. */
#include "mockgen/parser.h"

/* Each function below is given the declaration so far, and wraps its type in a new one. */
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

/* In `a[2][3]` the last suffix is the innermost type, so each waits for those after it. */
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

declaration *read_declarator(parser *in, const declaration *specifiers, bool is_parameter) {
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
