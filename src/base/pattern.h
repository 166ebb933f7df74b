#ifndef VFAKE_CHECK_PATTERN_H
#define VFAKE_CHECK_PATTERN_H

#include <stdbool.h>

/* Whether `name` is `prefix`, or starts with it and then a dot. */
bool vf_is_dotted_prefix(const char *prefix, const char *name);

bool vf_is_glob(const char *pattern);

/* Whether the pattern is a dotted prefix of the name, or a glob that matches the name or one of its
 * dotted prefixes. */
bool vf_pattern_matches(const char *pattern, const char *name);

#endif
