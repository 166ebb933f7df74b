/* Text that is handled alike on every platform, or nearly: patterns, shell words and output. */
#include <string.h>

#include "port/process.h"

/* ---- Selecting tests and fault points by their dotted names ---- */

#if !VF_PLATFORM_POSIX
/* This libc has no fnmatch, so only * and ? are special. */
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

/* ---- Shell words ---- */

/* Firmware's commands are typed on a host, which is taken to be POSIX. */
#if VF_PLATFORM_WINDOWS
static const char shell_quote[] = "\"", escaped_quote[] = "\"\"", plain_in_shell[] = "_.,/+-=:\\";
#else
static const char shell_quote[] = "'", escaped_quote[] = "'\\''", plain_in_shell[] = "_.,/+-=";
#endif

static bool is_plain_in_shell(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           strchr(plain_in_shell, c);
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

/* ---- A child's output ---- */

#if VF_DETAIL_HAS_OS
enum { KEPT_AT_EACH_END = 8 << 20 };

void vf_child_add_output(vf_child *child, const char *bytes, size_t size) {
    static const char notice[] = "\n... output left out ...\n";
    vf_text *output = &child->output;
    vf_text_add_bytes(output, bytes, size);
    if (output->count <= 3 * (size_t)KEPT_AT_EACH_END) return;
    char *notice_at = output->items + KEPT_AT_EACH_END;
    memcpy(notice_at, notice, sizeof notice - 1);
    memmove(notice_at + sizeof notice - 1, output->items + output->count - KEPT_AT_EACH_END,
            KEPT_AT_EACH_END);
    vf_text_truncate(output, 2 * (size_t)KEPT_AT_EACH_END + sizeof notice - 1);
}
#endif
