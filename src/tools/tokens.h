/* The tokens of C, for vfake-mutate and vfake-mock. Each tool has its own loop over a text, since
 * one reads source files and the other reads the preprocessor's output. */
#ifndef VFAKE_TOOLS_TOKENS_H
#define VFAKE_TOOLS_TOKENS_H

#include <vfake/check/text.h>

typedef enum __attribute__((packed)) {
    TOKEN_NONE,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_SYMBOL
} token_kind;

typedef struct {
    const char *spelling; /* This is not terminated, and holds no line continuation. */
    uint32_t length, line;
    union {
        struct {
            uint32_t start,
                end; /* In a source file, these are offsets in the file as it was saved. */
        };
        uint32_t region; /* In the preprocessor's output, this says which file it came from. */
    };
    int32_t to_partner; /* A bracket's other half is this many tokens away. Otherwise it is 0. */
    token_kind kind;
    bool is_exempt;      /* A comment on the token's line says no-mutate. */
    bool is_conditional; /* The token stands between #if and #endif. */
} token;

/* A list begins and ends with a TOKEN_NONE, so that every real token has two neighbours. */
typedef struct {
    VF_ARRAY(token) all;
    VF_ARRAY(uint32_t) enclosing; /* Each token has the index of the bracket that it is within. */
    uint32_t open_bracket;        /* This is the index of the innermost unclosed bracket, or 0. */
} token_list;

/* Reads the token at `at`, which is no space, comment or NUL. Sets its spelling, length and kind.
 */
token scan_token(const char *at);

/* Appends the token. A closing bracket is paired with the innermost unclosed one, of any shape. */
void add_token(token_list *list, token next);
void free_token_list(token_list *list);

/* Whether the token is one of the space-separated spellings. */
bool is(const token *subject, const char *spellings);

static inline bool is_symbol(const token *subject, char symbol) {
    return subject->length == 1 && *subject->spelling == symbol;
}

static inline const token *partner(const token *bracket) { return bracket + bracket->to_partner; }

/* These give the next and the previous token, taking all that is in brackets as one. */
static inline const token *after(const token *at) {
    return (at->to_partner > 0 ? partner(at) : at) + 1;
}

static inline const token *before(const token *at) {
    return (at->to_partner < 0 ? partner(at) : at) - 1;
}

#endif
