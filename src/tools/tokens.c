/* The tokens of C. */
#include <string.h>

#include "tools/tools.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static inline bool is_in_word(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || is_digit(c) || c == '$' ||
           c & 0x80;
}

static bool starts_universal_character(const char *at) {
    return at[0] == '\\' && (at[1] == 'u' || at[1] == 'U');
}

static const char *end_of_symbol(const char *at) {
    if (at[0] == '.' && at[1] == '.' && at[2] == '.') return at + 3;
    const char *end = at + 1;
    if ((*end == *at && strchr("+-&|<>", *at)) || (*at == '-' && *end == '>')) end++;
    return end + (*end == '=' && strchr(end == at + 1 ? "+-*/%&|^<>=!" : "<>", *at));
}

token scan_token(const char *at) {
    token next = {.spelling = at};
    const char *end = at + 1;
    if (is_digit(at[*at == '.'])) {
        next.kind = TOKEN_NUMBER;
        while (is_in_word(*end) || *end == '.' || (*end == '\'' && is_in_word(end[1])) ||
               ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
            end++;
    } else if (is_in_word(*at) || starts_universal_character(at)) {
        next.kind = TOKEN_WORD;
        while (is_in_word(*end) || starts_universal_character(end)) end++;
    } else if (*at == '"' || *at == '\'') {
        next.kind = TOKEN_LITERAL;
        while (*end && *end != *at && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
        end += *end == *at;
    } else {
        next.kind = TOKEN_SYMBOL;
        end = end_of_symbol(at);
    }
    next.length = (uint32_t)(end - at);
    return next;
}

void add_token(token_list *list, token next) {
    const uint32_t index = (uint32_t)list->all.count, open = list->open_bracket;
    VF_PUSH(list->enclosing, open);
    const char first = *next.spelling;
    if (first == '(' || first == '[' || first == '{') list->open_bracket = index;
    if ((first == ')' || first == ']' || first == '}') && open) {
        list->all.items[open].to_partner = (int32_t)(index - open);
        next.to_partner = -(int32_t)(index - open);
        list->open_bracket = list->enclosing.items[open];
    }
    VF_PUSH(list->all, next);
}

void free_token_list(token_list *list) {
    vf_heap_free(list->all.items);
    vf_heap_free(list->enclosing.items);
}

bool is(const token *subject, const char *spellings) {
    for (const char *at = spellings; *at;) {
        const size_t length = strcspn(at, " ");
        if (length == subject->length && memcmp(at, subject->spelling, length) == 0) return true;
        at += length + (at[length] == ' ');
    }
    return false;
}
