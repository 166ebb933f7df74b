#include "mockgen/hints.h"

#include <ctype.h>

enum { LONGEST_WORD = 24 };

static const struct {
    hint meaning;
    const char *words;
} vocabulary[] = {
    {HINT_BYTE_COUNT, "len length size sz nbyte nbytes amt amount cb"},
    {HINT_BYTE_COUNT | HINT_BUFFER, "byte bytes buflen bufsize datalen"},
    {HINT_ITEM_COUNT, "n nb nr num number count cnt nmemb nitems nelem items elements"},
    {HINT_LIMIT, "l max min most cap capacity room cch chars characters width bits total left "
                 "remaining avail available used stride span extent"},
    {HINT_LIMIT | HINT_END, "limit end last stop"},
    {HINT_NO_LENGTH, "flag flags oflag mode fd dirfd level x y z id type kind index idx value val "
                     "port timeout ms option options opt priority prio line row col column code "
                     "status error err color colour base op depth pin channel baud baudrate "
                     "version enable enabled force uid gid owner perm permissions age"},
    {HINT_END, "e to tail endp endptr eptr finish until"},
    {HINT_BUFFER, "buf buff buffer data begin beg start first block chunk raw"},
    {HINT_CONTENT, "src source in input msg message payload packet frame tx blob"},
    {HINT_LABEL, "path pathname file filename fname dir dirname url uri host hostname"},
    {HINT_ADDRESS, "addr address mem memory region page sector flash reg base"},
    {HINT_FILLER, "i u x w p z us ul ux dw ui uc pc pv puc lp of"},
};

void begin_hints(void) {
    name *word;
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++)
        for (const char *list = vocabulary[i].words; (word = next_listed(&list));)
            word->hints |= (uint16_t)(vocabulary[i].meaning | HINTS_ARE_KNOWN);
}

/* A word outside the vocabulary may still be two run together, as `keylen` is. */
static unsigned hints_of_word(const char *word, size_t length) {
    const name *known = name_spelled(word, length);
    if (known->hints) return known->hints;
    const bool has_length = strstr(word, "len") || strstr(word, "siz") || strstr(word, "count") ||
                            strstr(word, "cnt") || strstr(word, "num") || strstr(word, "byte") ||
                            strstr(word, "char") || strstr(word, "max");
    return HINT_UNKNOWN_WORD | (has_length ? HINT_LIMIT : 0) |
           (strstr(word, "buf") ? HINT_BUFFER : 0);
}

static bool is_lower(char c) { return islower((unsigned char)c); }
static bool is_upper(char c) { return isupper((unsigned char)c); }

unsigned hints_of(name *subject) {
    if (!subject) return 0;
    if (subject->hints) return subject->hints;
    unsigned hints = HINTS_ARE_KNOWN;
    for (const char *at = subject->chars; *at;) {
        char word[LONGEST_WORD + 1];
        size_t length = 0;
        for (; is_upper(*at) && length < LONGEST_WORD && !(length && is_lower(at[1])); at++)
            word[length++] = (char)tolower((unsigned char)*at);
        for (; is_lower(*at) && length < LONGEST_WORD; at++) word[length++] = *at;
        word[length] = '\0';
        if (length)
            hints |= hints_of_word(word, length);
        else
            at++;
    }
    subject->hints = (uint16_t)hints;
    return hints;
}
