/* The files that a run writes. They wait in memory until every header has been read. */
#ifndef VFAKE_MOCKGEN_OUTPUTS_H
#define VFAKE_MOCKGEN_OUTPUTS_H

#include "mockgen/draft.h"

/* The first line of a generated .h or .c file says this. */
#define SIGNATURE "written by vfake-mock"

/* ---- layout.c ---- */

/* Moves the draft into its .h, .c and .wraps files, and adds those to the outputs. */
void lay_out(draft *mocks);

/* ---- includes.c ---- */

/* Returns what goes between the quotes of a generated #include of the header. */
const char *include_spelling(const request *asked, const char *header);

/* ---- depfile.c ---- */

void add_target(const char *path);
void add_prerequisite(const char *path);
void add_depfile(const char *path);

/* ---- outputs.c ---- */

/* Takes over the contents. Gives up if there is an output with that path already. */
void add_output(const char *path, vf_text contents);

/* Creates missing folders, and replaces each file whose contents differ. If a file can't be
 * written, or a person seems to have written it, none is replaced. */
void write_outputs(void);

#endif
