/* The sanitizers' hooks. UBSan and TSan report and carry on, so an exit status is not enough. Their
 * runtimes call the functions defined here, and the weak ones are NULL without them. */
#include <stdio.h>
#include <string.h>

#include "runner/posix/posix.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the runtimes' own names
#define WEAK __attribute__((weak))
#define HOOK \
    __attribute__((used, visibility("default"), no_sanitize("address", "thread", "undefined")))

WEAK int __lsan_do_recoverable_leak_check(void);
WEAK void __sanitizer_set_death_callback(void (*callback)(void));
WEAK void __ubsan_get_current_report_data(const char **kind, const char **message,
                                          const char **file, unsigned *line, unsigned *column,
                                          char **address);
void __sanitizer_report_error_summary(const char *summary);
void __ubsan_on_report(void);

/* It runs inside a sanitizer's report, where intercepted functions such as strlen may deadlock. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static void
note(const char *first, const char *second) {
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome || outcome->sanitizer[0]) return;
    volatile char *at = outcome->sanitizer;
    const char *end = outcome->sanitizer + sizeof outcome->sanitizer - 1;
    while (*first && at < end) *at++ = *first++;
    while (*second && at < end) *at++ = *second++;
    *at = '\0';
}

HOOK void __sanitizer_report_error_summary(const char *summary) {
    const char *after_label = summary;
    while (*after_label && *after_label++ != ' ') continue; /* "SUMMARY: " */
    note(*after_label ? after_label : summary, "");
}

HOOK void __ubsan_on_report(void) {
    const char *kind = NULL, *message = "", *file = NULL;
    unsigned line = 0, column = 0;
    char *address = NULL;
    if (__ubsan_get_current_report_data)
        __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    note("UndefinedBehaviorSanitizer: ", message);
}

void vf_sanitizers_on_death(void (*callback)(void)) {
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(callback);
}

__attribute__((noinline, no_sanitize("address"))) static void clear_stack(void) {
    char area[1 << 16];
    explicit_bzero(area, sizeof area);
}

void vf_sanitizers_check_leaks(bool at_exit) {
    static bool leaked; /* every later check would report the same blocks again */
    if (!__lsan_do_recoverable_leak_check || leaked) return;
    clear_stack();
    if (at_exit || vf_settings.debugging || !__lsan_do_recoverable_leak_check()) return;
    leaked = true;
    note("LeakSanitizer: memory was leaked", "");
}
// NOLINTEND(bugprone-reserved-identifier)
