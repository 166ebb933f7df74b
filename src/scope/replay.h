#ifndef VFAKE_CHECK_REPLAY_H
#define VFAKE_CHECK_REPLAY_H

#include <stddef.h>

/* Returns the value of `key` in "key=value,key=value", and sets its length. It returns NULL if the
 * key is missing, or `pairs` is NULL. */
const char *vf_replay_find(const char *pairs, const char *key, size_t *length);

#endif
