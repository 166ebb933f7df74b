#ifndef VFAKE_CHECK_REPLAY_H
#define VFAKE_CHECK_REPLAY_H

#include <stddef.h>

/* The value of `key` in "key=value,key=value", which may be NULL, and its length; or NULL. */
const char *vf_replay_find(const char *pairs, const char *key, size_t *length);

#endif
