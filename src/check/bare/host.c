/* Bare metal: time comes from clock(), and there is no fnmatch, no process and no descriptor. */
#include "check/host.h"

#include <time.h>

#include <vfake/detail/stop.h>

int64_t vf_now(void) { return (int64_t)clock() * (1000000000 / CLOCKS_PER_SEC) + 1; }

void vf_sleep(int64_t nanoseconds) {
    for (const int64_t end = vf_now() + nanoseconds; vf_now() < end;) continue;
}

/* Only * and ?. */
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

bool vf_under_debugger(void) { return false; }

void vf_detail_trap(void) { __builtin_trap(); }
