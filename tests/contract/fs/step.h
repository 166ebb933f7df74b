/* The steps of scenarios.txt, on any provider. docs/fake-fs.md has the format. */
#ifndef VFAKE_TESTS_FS_STEP_H
#define VFAKE_TESTS_FS_STEP_H

#include <vfake/fs.h>

#include <vfake/check/text.h>

enum { SLOT_COUNT = 8, MOST_WORDS = 5 };

typedef struct {
    vf_fs fs;
    vf_file slots[SLOT_COUNT]; /* zeroed while free */
    vf_text result;
} player;

typedef enum {
    STEP_RAN,       /* `result` is what it gave */
    STEP_MALFORMED, /* `result` says why, as it does for the next */
    STEP_WRONG_SLOT /* well formed, but its slot is not open, or not free */
} step_outcome;

/* Cuts the line at its spaces. Gives how many words it has, and stores the first `capacity`. */
size_t split_words(char *line, char **words, size_t capacity);

step_outcome play_step(player *self, char *const *words, size_t count);

/* Closes the slots and frees the result. */
void player_finish(player *self);

#endif
