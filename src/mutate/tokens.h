/* C source as tokens, without comments, preprocessor lines or what `#if 0` leaves out. */
#ifndef VFAKE_MUTATE_TOKENS_H
#define VFAKE_MUTATE_TOKENS_H

#include "check/text.h"

typedef enum { TOKEN_NONE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_LITERAL, TOKEN_SYMBOL } token_kind;

typedef struct token {
    token_kind kind;
    const char *spelling; /* without line continuations; not terminated */
    size_t length;
    size_t start, end, line; /* in the file as it is */
    ptrdiff_t to_partner;    /* from a bracket to its other half; otherwise 0 */
    bool is_exempt;          /* by a comment on its line */
    bool is_conditional;     /* inside #if or its kin */
} token;

/* The first and the last item are TOKEN_NONE, so every real token has neighbours. */
typedef struct {
    VF_ARRAY(token) list;
    vf_text spellings;
} tokens;

tokens read_tokens(const vf_text *source);
void free_tokens(tokens *all);

/* Whether the token is one of the space-separated spellings. */
bool is(const token *subject, const char *spellings);

/* A word that is no keyword. */
bool is_name(const token *subject);
bool is_type_keyword(const token *subject);

static inline const token *partner(const token *bracket) { return bracket + bracket->to_partner; }

/* The next or the previous token, taking all that is in brackets as one. */
static inline const token *after(const token *at) {
    return (at->to_partner > 0 ? partner(at) : at) + 1;
}

static inline const token *before(const token *at) {
    return (at->to_partner < 0 ? partner(at) : at) - 1;
}

size_t bom_size(const char *text);

/* LF, or a CR on its own. */
static inline bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

#endif
