/* The parts of the parser, which descends through C's grammar of declarations. It steps over
 * expressions and the bodies of functions. */
#ifndef VFAKE_MOCKGEN_PARSER_H
#define VFAKE_MOCKGEN_PARSER_H

#include "mockgen/declarations.h"

typedef struct {
    unit *source;
    const token *at;
    name *word; /* This is the name of the token at `at`, or NULL. */
    header_contents found;
    declaration **objects_end;
    record **records_end;
    int depth, parameter_depth, record_depth;
} parser;

static inline void move_to(parser *in, const token *at) {
    in->at = at;
    in->word = name_of(at);
}

/* Moves past one token, or past a bracket and all that it holds. */
static inline void step(parser *in) { move_to(in, after(in->at)); }

static inline keyword keyword_at(const parser *in) {
    return in->word ? in->word->keyword : KEYWORD_NONE;
}

static inline bool accept(parser *in, char symbol) {
    if (!is_symbol(in->at, symbol)) return false;
    move_to(in, in->at + 1);
    return true;
}

/* ---- cursor.c ---- */

_Noreturn void expected(const parser *in, const char *what);
void expect(parser *in, char symbol);

/* Counts one more level of nesting, and gives up past the limit. The caller restores `depth`. */
void descend(parser *in);

/* Returns the text of the tokens from `first` up to `end`. */
const name *words_between(const token *first, const token *end);

/* Moves to the comma, semicolon or bracket that ends an expression. */
void skip_expression(parser *in);

/* Moves past a stray semicolon, a static assertion or an asm statement, if there is one. */
bool skip_non_declaration(parser *in);

/* Moves past any attributes and qualifiers, and returns what they say. */
trait_set read_attributes(parser *in);

/* ---- specifiers.c, declarators.c and records.c call each other, as the grammar does ---- */

bool starts_type(const parser *in);

/* Reads the words that begin a declaration into the type and traits of the result. */
declaration read_specifiers(parser *in);

/* Reads the rest of one declaration. In a parameter, the name may be missing. */
declaration *read_declarator(parser *in, const declaration *specifiers, bool is_parameter);

/* Reads from the keyword struct, union or enum. */
record *read_record(parser *in, type_kind kind);

#endif
