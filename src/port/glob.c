/* Globs, where libc has no fnmatch. */
#include "port/port.h"

#if !VF_PLATFORM_POSIX
/* Only * and ? are special. */
bool vf_glob_matches(const char *pattern, const char *text) {
    const char *after_star = NULL, *starred = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = text;
        } else if (*pattern == *text || *pattern == '?') {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++starred;
        } else {
            return false;
        }
    }
    while (*pattern == '*') pattern++;
    return !*pattern;
}
#endif
