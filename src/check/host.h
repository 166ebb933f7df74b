/* What the test library needs from the platform, short of processes. */
#ifndef VFAKE_CHECK_HOST_H
#define VFAKE_CHECK_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Monotonic nanoseconds; never 0. */
int64_t vf_now(void);

/* Seconds as nanoseconds, capped at a century, so that the sum with vf_now can't overflow. */
static inline int64_t vf_nanoseconds(double seconds) {
    return seconds < 3e9 ? (int64_t)(seconds * 1e9) : INT64_C(3000000000000000000);
}

/* A signal may end it early. */
void vf_sleep(int64_t nanoseconds);

bool vf_glob_matches(const char *pattern, const char *text);

bool vf_under_debugger(void);

#endif
