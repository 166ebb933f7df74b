/* The changes that can be made to a source file. */
#ifndef VFAKE_MUTATE_MUTANTS_H
#define VFAKE_MUTATE_MUTANTS_H

#include "mutate/source.h"

typedef struct {
    size_t first, last;
} line_range;

/* Where two reports disagree about a line, the later of these values holds. */
typedef enum { LINE_UNKNOWN, LINE_NEVER_RUNS, LINE_RUNS } line_coverage;

typedef struct {
    const char *name; /* The user spelled the file so. */
    char *path;       /* This leads from the root to the file, through no link. */
    vf_text text;
    VF_ARRAY(line_range) ranges;
    VF_ARRAY(line_coverage) lines; /* This is indexed by line number, and may end early. */
} source_file;

/* An edit puts `text` in place of the bytes from start up to end. */
typedef struct {
    size_t start, end;
    const char *text;
} edit;

typedef struct {
    const source_file *file;
    const char *what;
    size_t line, offset;
    size_t deciding_line; /* Unless this line runs, the mutant can make no difference. */
    bool is_conditional;
    size_t edit_count;
    edit edits[3]; /* These are in the file's order. */
} mutant;

typedef VF_ARRAY(mutant) mutant_list;

/* Appends the mutants within the file's ranges, in the file's order. */
void find_mutants(const source_file *file, mutant_list *out);

/* Appends the file's bytes from start up to end, which must span the edits, as changed. */
void apply_mutant(const mutant *change, size_t start, size_t end, vf_text *out);

/* ---- The rest is for operators.c and statements.c ---- */

typedef struct {
    const source_file *file;
    mutant_list *out;
} finder;

void find_in_operators(finder *search, const token *first);
void find_in_statements(finder *search, const token *first);

/* Adds a mutant on the line of `at`, unless that line is exempt or out of range. */
void add_mutant(finder *search, const token *at, const char *what, const edit *edits, size_t count);

/* Adds a mutant that puts text on both sides of the tokens from first to last. */
void add_wrapped(finder *search, const token *first, const token *last, const char *what,
                 const char *opening, const char *closing);

void force_condition(finder *search, const token *first, const token *last, bool value);

#endif
