/* Quoting for the platform's shell. Firmware's commands are typed on a host, taken to be POSIX. */
#include "port/process.h"

#if VF_PLATFORM_WINDOWS
static const char shell_quote[] = "\"", escaped_quote[] = "\"\"", shell_marks[] = "_.,/+-=:\\";
#else
static const char shell_quote[] = "'", escaped_quote[] = "'\\''", shell_marks[] = "_.,/+-=";
#endif

static bool is_plain_in_shell(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           strchr(shell_marks, c);
}

void vf_add_shell_word(vf_text *out, const char *word) {
    const char *quote = *word ? "" : shell_quote;
    for (const char *at = word; *at; at++)
        if (!is_plain_in_shell(*at)) quote = shell_quote;
    vf_text_printf(out, " %s", quote);
    for (; *word; word++) {
        if (*word == *shell_quote)
            vf_text_add(out, escaped_quote);
        else
            vf_text_add_bytes(out, word, 1);
    }
    vf_text_add(out, quote);
}
