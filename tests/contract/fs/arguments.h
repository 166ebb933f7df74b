/* The words of a step, as values. */
#ifndef VFAKE_TESTS_FS_ARGUMENTS_H
#define VFAKE_TESTS_FS_ARGUMENTS_H

#include <vfake/fs.h>

#include <vfake/check/text.h>

typedef struct {
    size_t slot;           /* s */
    const char *texts[2];  /* t */
    int64_t number;        /* n */
    size_t count;          /* c */
    unsigned mode;         /* m */
    int flags;             /* f */
    vf_seek_origin origin; /* o */
} arguments;

/* `takes` has a letter for each word after the first. On failure `problem` says what is wrong. */
bool parse_arguments(const char *takes, char *const *words, size_t count, arguments *out,
                     vf_text *problem);

#endif
