/* A header as the preprocessor gives it, with all that it includes. Its tokens come in batches, so
 * that they are parsed while the preprocessor is still at work. */
#ifndef VFAKE_MOCKGEN_UNIT_H
#define VFAKE_MOCKGEN_UNIT_H

#include <stdio.h>

#include "mockgen/names.h"
#include "mockgen/request.h"

/* A region is the text from one line marker to the next. */
typedef struct {
    const name *file;
    const name *shown_as; /* This differs from `file` after a #line. */
    bool is_system, has_deprecated;
    bool is_chosen; /* The user asked for mocks of this file. */
} region;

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

/* ---- preprocess.c ---- */

/* Starts $CC -E on the unit's header. */
void start_preprocessor(unit *source, const request *asked);

/* Waits for its end, and gives up if it has failed. */
void end_preprocessor(unit *source);

/* Gives up with the place's file and line, or with the preprocessor's failure if that is the cause.
 */
_Noreturn void syntax_error(unit *source, place at, const char *format, ...) VF_DETAIL_PRINTF(3, 4);

/* After the last batch, fills in `path` and says which regions are chosen. */
void choose_regions(unit *source, const request *asked);

/* ---- unit.c ---- */

/* Returns the first token of some whole declarations, or NULL at the end. Their brackets are
 * paired, a TOKEN_NONE stands on each side, and they last until the next call. Macros are noted on
 * the way. */
const token *next_batch(unit *source);
void free_unit(unit *source);

#endif
