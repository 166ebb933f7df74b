/* Ending a tool's run with a message and exit status 2. */
#ifndef VFAKE_TOOLS_PROBLEM_H
#define VFAKE_TOOLS_PROBLEM_H

#include <vfake/check/text.h>

/* Each tool defines its name, which begins its messages. */
extern const char tool_name[];

_Noreturn void give_up(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Gives up with a message that begins `file:line: error:`, as a compiler's does. */
_Noreturn void give_up_at(const char *file, size_t line, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

/* Gives up with "cannot ACTION PATH" and errno's text. */
_Noreturn void give_up_on(const char *action, const char *path);

static inline void must(bool succeeded, const char *action, const char *path) {
    if (!succeeded) give_up_on(action, path);
}

/* From now on, in this process and its children, giving up prints nothing. The first message of all
 * is kept for print_held_problem, because processes side by side tend to meet the same problem. */
void hold_problems(void);
bool print_held_problem(void);

#endif
