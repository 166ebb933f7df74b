/* A source file as tokens, without comments, preprocessor lines or what `#if 0` leaves out. */
#ifndef VFAKE_MUTATE_SOURCE_H
#define VFAKE_MUTATE_SOURCE_H

#include "tools/tokens.h"

typedef struct {
    token_list list;
    vf_text spellings; /* The tokens point into this copy, whose continued lines are joined. */
} source_tokens;

source_tokens read_tokens(const vf_text *source);
void free_tokens(source_tokens *tokens);

/* Whether the token is a word that is no keyword. */
bool is_name(const token *subject);
bool is_type_keyword(const token *subject);

#endif
