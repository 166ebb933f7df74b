/* Every identifier that the tool has met, with what it stands for. The names, and all else that is
 * known about one header, live in one pool of memory. */
#ifndef VFAKE_MOCKGEN_NAMES_H
#define VFAKE_MOCKGEN_NAMES_H

#include <string.h>

#include "tools/tokens.h"

typedef enum __attribute__((packed)) {
    KEYWORD_NONE,
    KEYWORD_IGNORED, /* Such a word, like extern, changes nothing in a mock. */
    KEYWORD_TYPEDEF,
    KEYWORD_STATIC,
    KEYWORD_INLINE,
    KEYWORD_NORETURN,
    KEYWORD_CONVENTION,
    KEYWORD_ATTRIBUTE,
    KEYWORD_ASM,
    KEYWORD_STATIC_ASSERT,
    KEYWORD_CONST,
    KEYWORD_VOLATILE,
    KEYWORD_RESTRICT,
    KEYWORD_ATOMIC,
    KEYWORD_SIGNED,
    KEYWORD_UNSIGNED,
    KEYWORD_SHORT,
    KEYWORD_LONG,
    KEYWORD_COMPLEX,
    KEYWORD_VOID,
    KEYWORD_CHAR,
    KEYWORD_INT,
    KEYWORD_NUMBER,
    KEYWORD_WIDE_INTEGER,
    KEYWORD_TYPEOF,
    KEYWORD_STRUCT,
    KEYWORD_UNION,
    KEYWORD_ENUM
} keyword;

typedef struct name {
    vf_entry entry;
    struct declaration *declared; /* This is a typedef, function, variable or enumerator. */
    struct record *tagged;
    const struct name *symbol_owner; /* This function's mock has taken the name at link time. */
    uint32_t length;
    uint16_t hints; /* hints.c keeps its answer here. */
    keyword keyword;
    bool is_macro : 1, takes_arguments : 1;
    bool is_hidden : 1;   /* The generated files set the macro of this name aside. */
    bool is_reserved : 1; /* C++ or a standard header may give the name a meaning. */
    char chars[];
} name;

/* The same spelling always gives the same name. */
name *name_spelled(const char *chars, size_t length);
name *name_printed(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Returns NULL if the token is no word. */
static inline name *name_of(const token *word) {
    return word->kind == TOKEN_WORD ? name_spelled(word->spelling, word->length) : NULL;
}

/* Returns the next name in a space-separated list and moves `*list` past it, or NULL at the end. */
name *next_listed(const char **list);

/* Returns zeroed memory from the pool. */
void *pooled(size_t size);
#define NEW(type, ...) ((type *)memcpy(pooled(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))

/* begin_names enters the keywords. end_names frees the pool, and so forgets every name. */
void begin_names(void);
void end_names(void);

#endif
