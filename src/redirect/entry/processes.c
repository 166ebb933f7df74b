/* The refusals that look at their arguments: the execl family, and wordexp. */
#include <stdarg.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"

const char vf_has_process_calls;

typedef enum { BY_PATH, BY_SEARCH, WITH_ENVIRONMENT } exec_kind;

/* The words go on the stack, because the caller may be the child of a fork. */
static int exec_list(exec_kind kind, const char *path, char *first, va_list *arguments) {
    va_list counted;
    va_copy(counted, *arguments);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, char *)) count++;
    va_end(counted);
    char **words = __builtin_alloca(count * sizeof *words);
    words[0] = first;
    for (size_t i = 1; i < count; i++) words[i] = va_arg(*arguments, char *);
    if (kind == WITH_ENVIRONMENT) return execve(path, words, va_arg(*arguments, char **));
    return kind == BY_SEARCH ? execvp(path, words) : execv(path, words);
}

#define EXEC(name, kind)                                             \
    static int vf_alias_##name(const char *path, char *first, ...) { \
        if (vf_is_refused(#name, VF_ON_EXEC, 0)) return -1;          \
        va_list arguments;                                           \
        va_start(arguments, first);                                  \
        const int result = exec_list(kind, path, first, &arguments); \
        va_end(arguments);                                           \
        return result;                                               \
    }                                                                \
    VF_EXPORT(#name, vf_alias_##name)

EXEC(execl, BY_PATH);
EXEC(execlp, BY_SEARCH);
EXEC(execle, WITH_ENVIRONMENT);

VF_ORIGINAL(wordexp, "wordexp");

static int vf_alias_wordexp(const char *words, wordexp_t *out, int flags) {
    const bool runs_command = !(flags & WRDE_NOCMD) && (strchr(words, '`') || strstr(words, "$("));
    if (runs_command ? vf_is_refused("wordexp", VF_ON_PROCESS, 0)
                     : strpbrk(words, "*?[") && vf_is_refused("wordexp", VF_ON_PATTERN, 0))
        return WRDE_CMDSUB;
    return VF_CALL_ORIGINAL(wordexp, vf_alias_wordexp)(words, out, flags);
}
VF_EXPORT("wordexp", vf_alias_wordexp);
