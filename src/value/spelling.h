/* Reading a macro's arguments from their spelling, for what C itself can't tell: which members a
 * designated initialiser names. The preprocessor has made each comment and each run of white space
 * into one space. No function here reads past the text's end. */
#ifndef VFAKE_CHECK_SPELLING_H
#define VFAKE_CHECK_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* ---- Tokens. One is a name, a number, a quoted literal, a digraph or any other character. ---- */

const char *vf_next_token(const char *token);

/* The next token, or if this one opens a bracket, the token after the one that closes it. */
const char *vf_skip_group(const char *token);

/* The token's first character, or the bracket that it stands for if it is a digraph. */
char vf_punctuator_at(const char *token);

bool vf_is_word_character(char character);

/* Whether the token closes a bracket, or is the end of the text. */
bool vf_ends_list(const char *token);

/* Whether one of the string literals in the spelling begins with the text, and then holds a NUL. */
bool vf_spells_past_nul(const char *spelling, const char *text);

/* ---- Arguments ---- */

/* Up to the comma that ends the argument, the brace that ends its list, or the end of the text. */
size_t vf_argument_length(const char *argument);

/* The start of the one after, or else the end of the list. */
const char *vf_next_argument(const char *argument);

/* Whether the whole argument is the address of a literal, as a pointer that is not spelled as text:
 * (uint8_t *)"a", &(point){0} or (int[]){1}. */
bool vf_spells_literal_address(const char *argument);

typedef enum vf_naming {
    VF_NAMES_OTHER,
    VF_NAMES_WHOLE, /* the member, or one that holds it */
    VF_NAMES_PART,
    VF_NAMES_NOTHING /* it has no designator */
} vf_naming;

/* How an argument such as `.home.city = x` bears on a member such as "home". */
vf_naming vf_argument_names(const char *argument, const char *member);

/* The first item of the braced list that the argument assigns, or NULL if it assigns none. */
const char *vf_argument_list(const char *argument);

#endif
