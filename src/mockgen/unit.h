/* A header as the preprocessor gives it, with all that it includes. */
#ifndef VFAKE_MOCKGEN_UNIT_H
#define VFAKE_MOCKGEN_UNIT_H

#include <stdio.h>

#include "mockgen/names.h"
#include "mockgen/request.h"

/* A region is a run of tokens from one file. */
typedef struct {
    size_t first_token;
    const name *file;
    const name *shown_as; /* This differs from `file` after a #line. */
    bool is_system;
    bool is_chosen; /* The user asked for mocks of this file. */
} region;

typedef struct {
    const char *header; /* This is spelled as the user gave it. */
    const name *path;   /* This is where the preprocessor found the header. */
    token_list tokens;  /* Every bracket has its partner. */
    VF_ARRAY(region) regions;
    VF_ARRAY(const name *) files; /* A file is here as often as it was included. */
    const name *last_named_file;  /* The command line included this file last. */
} unit;

/* Runs $CC -E, and fills in the unit, whose `header` is set. Gives up if that fails. */
void preprocess(unit *source, const request *asked);

void free_unit(unit *source);

/* These are two steps of preprocess. read_unit takes tokens from the output as it comes, and notes
 * which names are macros. end_unit gives up if a bracket is still open. */
void read_unit(unit *source, FILE *output);
void end_unit(unit *source);

const region *region_of(const unit *source, const token *at);

/* Gives up with the token's file and line. */
_Noreturn void syntax_error(const unit *source, const token *at, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

#endif
