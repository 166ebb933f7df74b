#include "arguments.h"

#include <stdlib.h>
#include <string.h>

#include "step.h"

static bool parse_number(const char *word, int base, int64_t low, int64_t high, int64_t *out) {
    char *end = NULL;
    errno = 0;
    *out = strtoll(word, &end, base);
    return errno == 0 && end != word && !*end && *out >= low && *out <= high;
}

/* Its place in `choices`, which ends with NULL, or -1. */
static int find_choice(const char *word, size_t length, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strlen(choices[i]) == length && strncmp(choices[i], word, length) == 0) return i;
    return -1;
}

static bool parse_flags(const char *word, int *flags) {
    static const char *const names[] = {"read",   "write",   "create",   "exclusive", "truncate",
                                        "append", "private", "nofollow", "folder",    NULL};
    for (;; word++) {
        const size_t length = strcspn(word, ",");
        const int bit = find_choice(word, length, names);
        if (bit < 0) return false;
        *flags |= 1 << bit;
        word += length;
        if (!*word) return *flags & (VF_OPEN_READ | VF_OPEN_WRITE);
    }
}

/* NULL, or what the word should have been. */
static const char *parse_word(char kind, const char *word, arguments *out) {
    static const char *const origins[] = {"set", "cur", "end", NULL};
    int64_t number = 0;
    switch (kind) {
    case 't': out->texts[out->texts[0] != NULL] = strcmp(word, "\"\"") == 0 ? "" : word; break;
    case 'n':
        if (!parse_number(word, 10, INT64_MIN, INT64_MAX, &out->number)) return "a 64-bit number";
        break;
    case 's':
        if (!parse_number(word, 10, 0, SLOT_COUNT - 1, &number)) return "a slot from 0 to 7";
        out->slot = (size_t)number;
        break;
    case 'c':
        if (!parse_number(word, 10, 0, 1 << 30, &number)) return "a count from 0 to 2^30";
        out->count = (size_t)number;
        break;
    case 'm':
        if (!parse_number(word, 8, 0, 07777, &number)) return "an octal mode";
        out->mode = (unsigned)number;
        break;
    case 'o':
        number = find_choice(word, strlen(word), origins);
        if (number < 0) return "set, cur or end";
        out->origin = (vf_seek_origin)number;
        break;
    default:
        if (!parse_flags(word, &out->flags))
            return "read or write, joined by commas with any of create, exclusive, truncate, "
                   "append, private, nofollow, folder";
    }
    return NULL;
}

bool parse_arguments(const char *takes, char *const *words, size_t count, arguments *out,
                     vf_text *problem) {
    *out = (arguments){0};
    if (count - 1 != strlen(takes)) {
        vf_text_printf(problem, "%s takes %zu arguments, not %zu", words[0], strlen(takes),
                       count - 1);
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        const char *wanted = parse_word(takes[i - 1], words[i], out);
        if (!wanted) continue;
        vf_text_printf(problem, "\"%s\" is not %s", words[i], wanted);
        return false;
    }
    return true;
}
