/* vfake-mock. A header goes through the files in the order of the sections below. All that is known
 * about one header lives in one pool of memory, which is freed before the next. */
#ifndef VFAKE_TOOLS_MOCK_MOCK_H
#define VFAKE_TOOLS_MOCK_MOCK_H

#include <stdio.h>
#include <string.h>

#include "tools/tools.h"

/* ---- request.c: what the command line asks for ---- */

typedef struct {
    const char *text;
    bool has_matched;
} pattern;

typedef VF_ARRAY(pattern) pattern_list;
typedef VF_ARRAY(const char *) text_list;

/* This is one `OWNER.ITEM=MARK`, where the item is a parameter or a struct's member. */
typedef struct {
    const char *owner, *item;
    const char *mark; /* This is "" for none. */
    const char *file; /* This is NULL for --mark. */
    size_t line;
    bool has_matched;
    vf_text storage;
} user_mark;

typedef struct {
    const char *out, *depfile;
    text_list headers, includes, flags, mark_files;
    pattern_list only, skip, wrap, printf_like, from;
    pattern_list tables; /* Each is STRUCT=PATH. */
    VF_ARRAY(user_mark) marks;
} request;

/* Gives up on bad arguments, and exits after --help. */
void read_request(request *asked, int argc, char **argv);

/* Whether any of the globs matches the text. Each one that does is noted as having matched. */
bool matches(const pattern_list *globs, const char *text);

/* Gives up if an option has matched nothing, since it is probably misspelled. */
void refuse_unmatched_options(const request *asked);

/* Returns the last mark that the user gave for the item, or NULL. */
const char *user_mark_for(const request *asked, const char *owner, const char *item);

/* Returns the last path that --table gave for the struct, or NULL. */
const char *user_path_for(const request *asked, const char *owner);

/* ---- names.c: every identifier, with what it stands for ---- */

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
    uint16_t hints; /* marks.c keeps here what the name suggests. */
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

/* ---- unit.c: running the preprocessor ---- */

/* A region is the text from one line marker to the next. */
typedef struct {
    const name *file;
    const name *shown_as; /* This differs from `file` after a #line. */
    bool is_system, has_deprecated;
    bool is_chosen; /* The user asked for mocks of this file. */
} region;

/* A unit is a header as the preprocessor gives it, with all that it includes. Its tokens come in
 * batches, so that they are parsed while the preprocessor is still at work. */
typedef struct {
    const char *header; /* This is spelled as the user gave it. */
    const name *path;   /* This is where the preprocessor found the header. */
    const name *command;
    FILE *output; /* This is NULL once the preprocessor has ended. */
    uint32_t line;
    token_list batch;
    VF_ARRAY(region) regions;
    VF_ARRAY(const name *) files;      /* A file is here as often as it was included. */
    VF_ARRAY(const name *) open_files; /* These include the current file, the nearest last. */
    const name *last_named_file;       /* The command line included this file last. */
} unit;

typedef struct {
    uint32_t region, line;
} place;

static inline place place_of(const token *at) { return (place){at->region, at->line}; }

static inline region *region_of(const unit *source, place at) {
    return &source->regions.items[at.region];
}

/* Starts $CC -E on the unit's header. */
void start_preprocessor(unit *source, const request *asked);

/* Gives up with the place's file and line. If the preprocessor has failed, it says that instead. */
_Noreturn void syntax_error(unit *source, place at, const char *format, ...) VF_DETAIL_PRINTF(3, 4);

/* After the last batch, fills in `path` and says which regions are chosen. */
void choose_regions(unit *source, const request *asked);

/* Returns the first token of some whole declarations, or NULL at the end. Their brackets are
 * paired, a TOKEN_NONE stands on each side, and they last until the next call. Macros are noted on
 * the way. */
const token *next_batch(unit *source);
void free_unit(unit *source);

/* ---- parser.c: what a header declares ---- */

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

static inline bool has_members(const c_type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool has_record(const c_type *type) {
    return has_members(type) || type->kind == TYPE_ENUM;
}

/* Returns NULL if the record has neither a typedef nor a tag. */
static inline const name *record_name(const record *subject) {
    return subject->typedef_name ? subject->typedef_name : subject->tag;
}

static inline bool is_incomplete(const c_type *type) {
    return has_members(resolved(type)) && !resolved(type)->record->is_complete;
}

/* ---- marks.c: which pointers a mock may read ---- */

/* Call this once after begin_names. */
void begin_hints(void);

/* MARK_BYTES and MARK_COUNTED take the next parameter as their length. */
typedef enum { MARK_NONE, MARK_STRING, MARK_POINTEE, MARK_BYTES, MARK_COUNTED } mark;

/* `item` is in the list that begins at `siblings`: a function's parameters, or a struct's members.
 */
mark safe_mark(const declaration *item, const declaration *siblings);

/* Whether the name suggests a buffer, as `data` and `rx_buf` do. */
bool is_named_as_buffer(const declaration *item);
bool is_named_as_text(const declaration *item);

/* Whether the type is `const char *`. */
bool is_text(const c_type *type);

/* ---- paths.c: how a slot's first parameter leads to its table ---- */

/* Returns an expression of `self`, NULL if there is none, or "" if there are several. */
const char *path_to_table(const declaration *slot, const record *table);

/* Whether a path that the user gave can apply to the slot. `model` is the first slot that it did
 * apply to, or NULL. */
bool can_take_path(const declaration *slot, const char *path, const declaration *model);

/* ---- draft.c: pieces of the generated text ---- */

/* A draft is the text of one header's mocks, as it is being written. */
typedef struct {
    const request *asked;
    const unit *source;
    vf_text declarations, definitions; /* These are the middles of the .h and the .c file. */
    vf_text wraps;                     /* These are options for the linker. */
    vf_text omissions;                 /* These are the lines of a comment in the .h file. */
    vf_text *notes;                    /* These are printed once every file has been written. */
    vf_text arguments;                 /* The next macro's arguments each end with a newline. */
    VF_ARRAY(const name *) hidden_macros;
    bool uses_deprecated, has_unusual_bounds;
} draft;

/* Appends `MACRO(arguments);` with its lines wrapped. The macro's name is in two parts. Returns the
 * offset of the parenthesis. */
size_t add_macro_call(vf_text *out, const char *macro, const char *suffix,
                      const vf_text *arguments);

/* Tells the user about the declaration at `at`. An omission is also written into the header. */
void note(draft *out, place at, const char *format, ...) VF_DETAIL_PRINTF(3, 4);
void omit(draft *out, place at, const char *format, ...) VF_DETAIL_PRINTF(3, 4);

/* If a macro has this name, the generated files set it aside while they need the name. */
void hide_macro(draft *out, name *subject);

/* Starts a new paragraph in both files. */
void end_paragraph(draft *out);
void free_draft(draft *out);

/* These append the type as a cast would spell it. They return false if nothing outside its own
 * declaration can. A parameter's type loses the qualifiers that don't matter to its callers. */
bool spell_type(vf_text *out, const c_type *type);
bool spell_parameter_type(vf_text *out, const c_type *type);
void spell_record(vf_text *out, const record *subject);

/* ---- descriptions.c and mocks.c: the three writers, in the order that they must run ---- */

void describe_types(draft *out, record *records);
void mock_functions(draft *out, const declaration *objects);
void mock_tables(draft *out, const record *records);

/* ---- outputs.c: the files that a run writes ---- */

/* Makes the draft into its .h, .c and .wraps files, and adds those to the outputs. */
void lay_out(const draft *mocks);

/* The depfile says that every .h and .c file depends on every prerequisite. */
void add_prerequisite(const char *path);
void add_depfile(const char *path);

/* Creates missing folders, and replaces each file whose contents differ. If a file can't be
 * written, or a person seems to have written it, none is replaced. */
void write_outputs(void);

#endif
