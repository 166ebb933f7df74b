/* Ending the run with status 2. */
#ifndef VFAKE_MUTATE_PROBLEM_H
#define VFAKE_MUTATE_PROBLEM_H

#include "check/text.h"

_Noreturn void give_up(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Gives up with "cannot ACTION PATH" and errno's text. */
_Noreturn void give_up_on(const char *action, const char *path);

static inline void must(bool succeeded, const char *action, const char *path) {
    if (!succeeded) give_up_on(action, path);
}

/* From now on, in this process and its children, give_up prints nothing, and keeps the first
 * message of all for print_held_problem. Jobs tend to meet the same problem together. */
void hold_problems(void);
bool print_held_problem(void);

#endif
