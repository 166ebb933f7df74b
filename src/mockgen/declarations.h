/* What a header declares, as the parser hands it to the writers. */
#ifndef VFAKE_MOCKGEN_DECLARATIONS_H
#define VFAKE_MOCKGEN_DECLARATIONS_H

#include "mockgen/unit.h"

/* A trait is something that a keyword or an attribute says about a declaration or a type. */
typedef enum {
    IS_CONST = 1 << 0,
    IS_VOLATILE = 1 << 1,
    IS_RESTRICT = 1 << 2,
    IS_ATOMIC = 1 << 3,
    QUALIFIERS = IS_CONST | IS_VOLATILE | IS_RESTRICT | IS_ATOMIC,
    IS_SIGNED = 1 << 4,
    IS_UNSIGNED = 1 << 5,
    IS_SHORT = 1 << 6,
    IS_LONG = 1 << 7,
    IS_LONG_LONG = 1 << 8,
    IS_COMPLEX = 1 << 9,
    MODIFIERS = IS_SIGNED | IS_UNSIGNED | IS_SHORT | IS_LONG | IS_LONG_LONG | IS_COMPLEX,
    IS_TYPEDEF = 1 << 10,
    IS_STATIC = 1 << 11,
    IS_INLINE = 1 << 12,
    HAS_BODY = 1 << 13,
    IS_NORETURN = 1 << 14,
    RETURNS_TWICE = 1 << 15,
    IS_LIKE_PRINTF = 1 << 16,
    HAS_CONVENTION = 1 << 17,
    CALLING_TRAITS = IS_NORETURN | IS_LIKE_PRINTF | HAS_CONVENTION,
    IS_UNAVAILABLE = 1 << 18,
    IS_DEPRECATED = 1 << 19,
    IS_VECTOR = 1 << 20,
    IS_BIT_FIELD = 1 << 21,
    IS_ENUMERATOR = 1 << 22,
    IS_VARIADIC = 1 << 23,
    IS_SIZE = 1 << 24,          /* The type is size_t, or a typedef like it. */
    HAS_FIXED_BOUND = 1 << 25,  /* An array's bound is a constant. */
    HAS_UNUSUAL_BOUND = 1 << 26 /* An array's bound is variable, or says static. */
} trait;

typedef uint32_t trait_set;

typedef enum {
    TYPE_VOID,
    TYPE_CHAR,
    TYPE_BYTE, /* This is signed or unsigned char. */
    TYPE_INTEGER,
    TYPE_NUMBER, /* This is bool, or a floating type. */
    TYPE_OPAQUE, /* This is a type that the tool can spell, and knows nothing else about. */
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ENUM,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_ALIAS /* This is a typedef's name. */
} type_kind;

typedef struct c_type {
    type_kind kind;
    trait_set traits;
    /* The target is what is pointed at, an array's item, a function's result, or the type behind a
     * typedef. The last is never another alias. */
    const struct c_type *target;
    union {
        const name *words; /* These spell a basic type, or an array's fixed bound. */
        struct declaration *parameters;
        struct record *record;
        const struct declaration *alias;
    };
} c_type;

/* This is a function, variable, typedef, parameter, member or enumerator. */
typedef struct declaration {
    name *name; /* This is NULL if it has none. */
    place at;
    const c_type *type;
    const name *label; /* An asm label gives the function this name at link time. */
    struct declaration *next;
    trait_set traits;
    bool is_chosen;
} declaration;

/* This is a struct, a union or an enum. */
typedef struct record {
    type_kind kind;
    place at;
    const name *tag, *typedef_name;
    declaration *members;
    struct record *next;
    bool is_complete;
    bool is_local;     /* It was first named in a parameter list, and is unknown outside it. */
    bool is_c_only;    /* C++ names it differently, or a type in it, for being nested. */
    bool is_described; /* The generated header has a VF_STRUCT or VF_ENUM for it. */
} record;

/* Both lists are in the order of the header. */
typedef struct {
    declaration *objects; /* These are the functions and variables. */
    record *records;
    bool has_deprecated;
} header_contents;

/* Gives up at a syntax error. */
header_contents parse_unit(unit *source);

/* Keeps only what the chosen regions declare, and each thing once. */
void keep_chosen(header_contents *found, const unit *source);

static inline const c_type *resolved(const c_type *type) {
    return type->kind == TYPE_ALIAS ? type->target : type;
}

/* Returns the type's traits, with those that it has through typedefs. */
static inline trait_set traits_of(const c_type *type) {
    return type->traits | (type->kind == TYPE_ALIAS ? type->alias->traits : 0);
}

/* Returns what a pointer or an array leads to, or NULL for any other type. */
static inline const c_type *pointee_of(const c_type *type) {
    type = resolved(type);
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ? type->target : NULL;
}

/* Returns the function that the type is or points at, or NULL. */
static inline const c_type *function_of(const c_type *type) {
    type = resolved(type);
    if (type->kind == TYPE_POINTER) type = resolved(type->target);
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

static inline bool is_incomplete(const c_type *type) {
    type = resolved(type);
    return (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) && !type->record->is_complete;
}

/* These append the type as a cast would spell it. They return false if nothing outside its own
 * declaration can. A parameter's type loses the qualifiers that don't matter to its callers. */
bool spell_type(vf_text *out, const c_type *type);
bool spell_parameter_type(vf_text *out, const c_type *type);
void spell_record(vf_text *out, const record *subject);

#endif
