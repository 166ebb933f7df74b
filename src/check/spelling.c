#include "check/spelling.h"

#include <stdbool.h>

static const char *skip_spaces(const char *at) {
    while (*at == ' ') at++;
    return at;
}

static const char *closing_quote(const char *opening) {
    const char *at = opening + 1;
    while (*at != *opening) at += *at == '\\' ? 2 : 1;
    return at;
}

size_t vf_argument_length(const char *argument) {
    const char *at = argument;
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++) {
        if (*at == '"' || *at == '\'') at = closing_quote(at);
        depth +=
            (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
        if (depth < 0) break;
    }
    return (size_t)(at - argument);
}

const char *vf_next_argument(const char *argument) {
    const char *end = argument + vf_argument_length(argument);
    return skip_spaces(end + (*end == ','));
}

static bool starts_a_step(char character) { return character == '.' || character == '['; }

vf_naming vf_argument_names(const char *argument, const char *member) {
    argument = skip_spaces(argument);
    if (*argument != '.') return VF_NAMES_NOTHING;
    do {
        argument = skip_spaces(argument + 1);
        member = skip_spaces(member);
    } while (*member && *member == *argument && member++);
    if (*argument == '=' && (!*member || starts_a_step(*member))) return VF_NAMES_WHOLE;
    return !*member && starts_a_step(*argument) ? VF_NAMES_PART : VF_NAMES_OTHER;
}

const char *vf_argument_list(const char *argument) {
    while (*argument && *argument != '=') argument++;
    if (*argument) argument = skip_spaces(argument + 1);
    return *argument == '{' ? skip_spaces(argument + 1) : NULL;
}
