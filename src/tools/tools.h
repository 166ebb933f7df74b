/* What vfake-mock and vfake-mutate share. */
#ifndef VFAKE_TOOLS_TOOLS_H
#define VFAKE_TOOLS_TOOLS_H

#include <limits.h>

#include <vfake/check/text.h>

/* ---- problem.c: ending the run with a message and exit status 2 ---- */

/* Each tool sets its name first, since that begins its messages. */
extern const char *tool_name;

_Noreturn void give_up(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Gives up with a message that begins `file:line: error:`, as a compiler's does. */
_Noreturn void give_up_at(const char *file, size_t line, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

/* Gives up with "cannot ACTION PATH" and errno's text. */
_Noreturn void give_up_on(const char *action, const char *path);

static inline void must(bool succeeded, const char *action, const char *path) {
    if (!succeeded) give_up_on(action, path);
}

/* From now on, in this process and its children, giving up prints nothing. The first message of all
 * is kept for print_held_problem, because processes side by side tend to meet the same problem. */
void hold_problems(void);
bool print_held_problem(void);

/* ---- files.c: files and paths ---- */

typedef struct {
    char chars[PATH_MAX];
} path_buffer;

/* Gives up if the path would be too long. */
path_buffer join(const char *folder, const char *name);

/* Returns the rest of `path` after `folder`, "" if they are the same, or NULL if it is outside. */
const char *path_within(const char *path, const char *folder);

/* Says whether `tail` is the whole path, or its last parts. */
bool ends_with_path(const char *path, const char *tail);

/* Appends the file to `out`. Returns false and sets errno if reading fails, or if the file is
 * larger than 1 GiB. */
bool read_file(const char *path, vf_text *out);

/* Gives up if the file can't be read, or holds a NUL byte. */
vf_text read_text_file(const char *path);

/* Returns the size of the byte order mark that begins the text, or 0. */
size_t bom_size(const char *text);

/* A line ends with LF, or with a CR on its own. */
static inline bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* ---- tokens.c: the tokens of C ---- */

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
            uint32_t start, end; /* In a source file, these are offsets in the file as saved. */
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

/* Reads the spelling, length and kind of the token at `at`, which is no space, comment or NUL. Each
 * tool has its own loop round this, since one reads source files and the other the preprocessor's
 * output. */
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
