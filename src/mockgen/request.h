/* What the command line asks for. */
#ifndef VFAKE_MOCKGEN_REQUEST_H
#define VFAKE_MOCKGEN_REQUEST_H

#include "tools/files.h"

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
    VF_ARRAY(user_mark) marks;
} request;

/* Gives up on bad arguments, and exits after --help. */
void read_request(request *asked, int argc, char **argv);

/* Whether any of the globs matches the text. Each one that does is noted as having matched. */
bool matches(const pattern_list *globs, const char *text);

/* Gives up if an option has matched nothing, since it is probably misspelled. */
void refuse_unmatched_options(const request *asked);

/* These read the text of --mark and the file of --marks, and give up on bad syntax. */
void add_user_mark(request *asked, const char *text);
void add_user_marks_from(request *asked, const char *path);

/* Returns the last mark that the user gave for the item, or NULL. */
const char *user_mark_for(const request *asked, const char *owner, const char *item);
void refuse_unmatched_marks(const request *asked);

#endif
