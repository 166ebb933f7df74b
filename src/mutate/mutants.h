/* The changes that can be made to a source file. */
#ifndef VFAKE_MUTATE_MUTANTS_H
#define VFAKE_MUTATE_MUTANTS_H

#include "mutate/source.h"

typedef struct {
    size_t first, last;
} line_range;

typedef struct {
    const char *name; /* as the user gave it */
    char *path;       /* from the root, through no link */
    vf_text text;
    VF_ARRAY(line_range) ranges;
} source_file;

/* Puts `text` in place of the bytes from start up to end. */
typedef struct {
    size_t start, end;
    const char *text;
} edit;

typedef struct {
    const source_file *file;
    const char *what;
    size_t line, offset;
    bool is_conditional;
    size_t edit_count;
    edit edits[3]; /* in the file's order */
} mutant;

typedef VF_ARRAY(mutant) mutant_list;

/* Appends the mutants within the file's ranges, in the file's order. */
void find_mutants(const source_file *file, mutant_list *out);

/* Appends the file's bytes from start up to end, which must span the edits, as changed. */
void apply_mutant(const mutant *change, size_t start, size_t end, vf_text *out);

/* ---- For the two finders ---- */

typedef struct {
    const source_file *file;
    mutant_list *out;
} finder;

void find_in_operators(finder *search, const token *first);
void find_in_statements(finder *search, const token *first);

/* A mutant on the line of `at`, unless that line is exempt or out of range. */
void add_mutant(finder *search, const token *at, const char *what, const edit *edits, size_t count);

/* A mutant that puts text on both sides of the tokens from first to last. */
void add_wrapped(finder *search, const token *first, const token *last, const char *what,
                 const char *opening, const char *closing);

void force_condition(finder *search, const token *first, const token *last, bool value);

#endif
