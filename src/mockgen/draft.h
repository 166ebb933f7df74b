/* The text of one header's mocks, as it is being written. */
#ifndef VFAKE_MOCKGEN_DRAFT_H
#define VFAKE_MOCKGEN_DRAFT_H

#include "mockgen/declarations.h"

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

/* ---- The three writers, in the order that they must run ---- */

void describe_types(draft *out, record *records);
void mock_functions(draft *out, const declaration *objects);
void mock_tables(draft *out, const record *records);

/* Writes a function mock with that name, or returns why it can't. `subject` is a function, or a
 * member that points at one. */
const char *write_mock(draft *out, name *called, const declaration *subject, bool is_wrap);

/* Appends `(type, name, mark)` to the arguments for each parameter before `end`. Returns NULL, or
 * why it can't. `taken` lists the names that the macro gives to parameters of its own. */
const char *write_parameters(draft *out, const name *function, const declaration *first,
                             const declaration *end, const char *taken);

enum { MOST_PARAMETERS = 16 };

#endif
