/* Selecting tests and fault points by their dotted names. */
#include "base/pattern.h"

#include <string.h>

#include "port/port.h"
#include <vfake/check/text.h>

bool vf_is_dotted_prefix(const char *prefix, const char *name) {
    const size_t length = strlen(prefix);
    return strncmp(prefix, name, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

bool vf_is_glob(const char *pattern) { return strpbrk(pattern, "*?[\\") != NULL; }

bool vf_pattern_matches(const char *pattern, const char *name) {
    if (vf_is_dotted_prefix(pattern, name)) return true;
    if (!vf_is_glob(pattern)) return false;
    if (vf_glob_matches(pattern, name)) return true;
    vf_text longer = {0};
    vf_text_add(&longer, pattern);
    vf_text_add(&longer, ".*");
    const bool matches = vf_glob_matches(longer.items, name);
    vf_text_free(&longer);
    return matches;
}
