#include "port/checkers.h"

#include "port/posix/optional.h"
#include "port/posix/posix.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
static bool is_under_memcheck(void) {
    char probe = 0; /* Only memcheck answers this request. */
    return VALGRIND_MAKE_MEM_DEFINED(&probe, 1) != 0;
}

static unsigned memcheck_errors(void) { return is_under_memcheck() ? VALGRIND_COUNT_ERRORS : 0; }

#define TELL_MEMCHECK(state, bytes, size) (void)VALGRIND_MAKE_MEM_##state(bytes, size)
#else
static bool is_under_memcheck(void) { return false; }

static unsigned memcheck_errors(void) { return 0; }

#define TELL_MEMCHECK(state, bytes, size) ((void)(bytes), (void)(size))
#endif

VF_MAY_BE_MISSING void __asan_poison_memory_region(const volatile void *bytes, size_t size);
VF_MAY_BE_MISSING void __asan_unpoison_memory_region(const volatile void *bytes, size_t size);

void vf_checkers_take_as_set(const void *bytes, size_t size) {
    TELL_MEMCHECK(DEFINED_IF_ADDRESSABLE, bytes, size);
}

bool vf_checkers_guard_memory(void) {
    return VF_OPTIONAL(__asan_poison_memory_region) || is_under_memcheck();
}

void vf_checkers_forbid(const void *bytes, size_t size) {
    TELL_MEMCHECK(NOACCESS, bytes, size);
    if (VF_OPTIONAL(__asan_poison_memory_region))
        VF_OPTIONAL(__asan_poison_memory_region)(bytes, size);
}

void vf_checkers_allow(const void *bytes, size_t size) {
    TELL_MEMCHECK(DEFINED, bytes, size);
    if (VF_OPTIONAL(__asan_unpoison_memory_region))
        VF_OPTIONAL(__asan_unpoison_memory_region)(bytes, size);
}

#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))

VF_MAY_BE_MISSING int __lsan_do_recoverable_leak_check(void);
VF_MAY_BE_MISSING void __sanitizer_set_death_callback(void (*callback)(void));
VF_MAY_BE_MISSING void __sanitizer_set_report_path(const char *path);
VF_MAY_BE_MISSING void __ubsan_get_current_report_data(const char **kind, const char **message,
                                                       const char **file, unsigned *line,
                                                       unsigned *column, char **address);

static const char ubsan_name[] = "UndefinedBehaviorSanitizer: ", summary_label[] = "SUMMARY: ";
static bool output_needs_reading;
static unsigned memcheck_errors_seen;

/* It runs inside a sanitizer's report, where intercepted functions such as strlen may deadlock. */
UNCHECKED static void write_summary(char *summary, const char *first, const char *line) {
    if (!summary || summary[0]) return;
    volatile char *at = summary;
    const char *end = summary + VF_SUMMARY_SIZE - 1;
    while (*first && at < end) *at++ = *first++;
    while (*line && *line != '\n' && at < end) *at++ = *line++;
    *at = '\0';
}

#ifdef __ELF__
UNCHECKED static void hear_summary(const char *summary) {
    const char *after_label = summary;
    while (*after_label && *after_label++ != ' ') continue;
    write_summary(vf_checker_summary, "", *after_label ? after_label : summary);
}

UNCHECKED static void hear_ubsan(void) {
    const char *kind = NULL, *message = "", *file = NULL;
    unsigned line = 0, column = 0;
    char *address = NULL;
    if (__ubsan_get_current_report_data)
        __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    write_summary(vf_checker_summary, ubsan_name, message);
}

#define HOOK(function) __attribute__((weak, used, visibility("default"), alias(#function)))
HOOK(hear_summary) void __sanitizer_report_error_summary(const char *summary);
HOOK(hear_ubsan) void __ubsan_on_report(void);

static bool hooks_are_ours(void) {
    return (uintptr_t)dlsym(RTLD_DEFAULT, "__sanitizer_report_error_summary") ==
               (uintptr_t)hear_summary &&
           (!__ubsan_get_current_report_data ||
            (uintptr_t)dlsym(RTLD_DEFAULT, "__ubsan_on_report") == (uintptr_t)hear_ubsan);
}
#else
static bool hooks_are_ours(void) { return false; }
#endif

void vf_checkers_begin(void (*on_death)(void)) {
    memcheck_errors_seen = memcheck_errors();
    if (!VF_OPTIONAL(__sanitizer_set_death_callback)) return;
    VF_OPTIONAL(__sanitizer_set_death_callback)(on_death);
    output_needs_reading = !hooks_are_ours();
    if (output_needs_reading && VF_OPTIONAL(__sanitizer_set_report_path))
        VF_OPTIONAL(__sanitizer_set_report_path)("stderr");
}

bool vf_checkers_need_reading(void) { return output_needs_reading; }

void vf_checkers_read(const char *output, size_t size, char *summary) {
    static const char ubsan_label[] = ": runtime error: ";
    if (!output_needs_reading || !size) return;
    const char *end = output + size;
    for (const char *line = output, *next; line < end; line = next + 1) {
        next = memchr(line, '\n', (size_t)(end - line));
        if (!next) return;
        const size_t length = (size_t)(next - line);
        const char *ubsans = memmem(line, length, ubsan_label, sizeof ubsan_label - 1);
        if (ubsans)
            write_summary(summary, ubsan_name, ubsans + sizeof ubsan_label - 1);
        else if (strncmp(line, summary_label, sizeof summary_label - 1) == 0 &&
                 memmem(line, length, "Sanitizer: ", 11))
            write_summary(summary, "", line + sizeof summary_label - 1);
    }
}

enum { TSAN_STATUS = 66 };

#if VF_LINUX_EXTRAS && defined(__GLIBC__)
/* TSan ends the process before libc has flushed the program's files. */
static void note_exit_status(int status, void *out) {
    *(int *)out = status & 0xFF;
    fflush(NULL);
}

void vf_checkers_watch_exit(int *status) {
    *status = 0;
    if (vf_race_checker.acquire) VF_OWN(on_exit, note_exit_status, status);
}
#else
void vf_checkers_watch_exit(int *status) { *status = 0; }
#endif

/* TSan looks at threads last, so no other report hides behind that one. Of the statuses given to
 * _exit, it replaces only 0. */
int vf_checkers_excuse_threads(char *summary, int status, int watched_status) {
    static const char thread_leak[] = "ThreadSanitizer: thread leak";
    if (strncmp(summary, thread_leak, sizeof thread_leak - 1) != 0) return status;
    summary[0] = '\0';
    return status == TSAN_STATUS ? watched_status : status;
}

/* A stale pointer on the stack would hide a leak. */
__attribute__((noinline, no_sanitize("address"))) static void clear_stack(void) {
    volatile uintptr_t area[8192];
    for (size_t i = 0; i < sizeof area / sizeof *area; i++) area[i] = 0;
}

bool vf_checkers_finish(bool process_ends) {
    const unsigned errors = memcheck_errors();
    if (errors != memcheck_errors_seen)
        write_summary(vf_checker_summary, "valgrind's memcheck reported an error", "");
    memcheck_errors_seen = errors;
    if (!VF_OPTIONAL(__lsan_do_recoverable_leak_check)) return false;
    clear_stack();
    return !process_ends && VF_OPTIONAL(__lsan_do_recoverable_leak_check)();
}
