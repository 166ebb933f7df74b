#include "value/value.h"

#include <string.h>

static const char *skip_spaces(const char *at) {
    while (*at == ' ') at++;
    return at;
}

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool vf_is_word_character(char character) {
    const unsigned char letter = (unsigned char)character | 0x20;
    return is_digit(character) || (letter >= 'a' && letter <= 'z') || letter >= 0x80 ||
           character == '_' || character == '$';
}

char vf_punctuator_at(const char *token) {
    if (token[0] == '<' && token[1] == '%') return '{';
    if (token[0] == '%' && token[1] == '>') return '}';
    if (token[0] == '<' && token[1] == ':' && token[2] != ':') return '[';
    if (token[0] == ':' && token[1] == '>') return ']';
    return *token;
}

static const char *end_of_quoted(const char *opening) {
    const char *at = opening + 1;
    while (*at && *at != *opening) at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

/* In R"tag(...)tag", no character has a meaning before that same tag. */
static const char *end_of_raw_string(const char *opening) {
    const char *tag = opening + 1;
    const size_t length = strcspn(tag, "(");
    const char *at = tag + length;
    for (; *at; at++)
        if (*at == ')' && strncmp(at + 1, tag, length) == 0 && at[1 + length] == '"')
            return at + length + 2;
    return at;
}

/* A quote inside a number, as in 9'600, only separates its digits. */
static const char *end_of_number(const char *at) {
    while (vf_is_word_character(*at) || *at == '.' || (*at == '\'' && vf_is_word_character(at[1])))
        at++;
    return at;
}

static bool starts_number(const char *token) { return is_digit(token[*token == '.']); }

static const char *end_of_token(const char *token) {
    if (*token == '"' || *token == '\'') return end_of_quoted(token);
    if (starts_number(token)) return end_of_number(token);
    const char *end = token;
    while (vf_is_word_character(*end)) end++;
    if (end > token) return *end == '"' && end[-1] == 'R' ? end_of_raw_string(end) : end;
    return token + (vf_punctuator_at(token) != *token ? 2 : *token != '\0');
}

size_t vf_token_length(const char *token) { return (size_t)(end_of_token(token) - token); }

const char *vf_next_token(const char *token) { return skip_spaces(end_of_token(token)); }

/* 1 for a token that opens a bracket, and -1 for one that closes it. */
static int depth_change(const char *token) {
    const char it = vf_punctuator_at(token);
    return (it == '(' || it == '[' || it == '{') - (it == ')' || it == ']' || it == '}');
}

bool vf_ends_list(const char *token) { return !*token || depth_change(token) < 0; }

const char *vf_skip_group(const char *token) {
    int depth = 0;
    do {
        depth += depth_change(token);
        token = vf_next_token(token);
    } while (*token && depth > 0);
    return token;
}

/* Reads one character of a string literal, and moves past it. */
static char take_character(const char **at) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    if (*(*at)++ != '\\') return (*at)[-1];
    const bool is_hex = **at == 'x';
    *at += is_hex;
    size_t digits = strspn(*at, is_hex ? "0123456789abcdefABCDEF" : "01234567");
    if (!digits) {
        const char *letter = strchr(letters, *(*at)++);
        return *(letter ? &meanings[letter - letters] : *at - 1);
    }
    unsigned code = 0;
    for (digits = !is_hex && digits > 3 ? 3 : digits; digits > 0; digits--, ++*at)
        code = code * (is_hex ? 16 : 8) + (unsigned)(**at & 15) + (is_digit(**at) ? 0 : 9);
    return (char)code;
}

bool vf_spells_past_nul(const char *spelling, const char *text) {
    const char *rest = text; /* It is NULL once the adjacent literals have parted from the text. */
    for (const char *token = spelling; *token; token = vf_next_token(token)) {
        if (*token != '"') rest = text;
        for (const char *at = token + 1; *token == '"' && rest && *at != '"';) {
            if (take_character(&at) != *rest)
                rest = NULL;
            else if (!*rest++)
                return true;
        }
    }
    return false;
}

bool vf_are_same_token(const char *a, const char *b) {
    const size_t length = vf_token_length(a);
    return vf_is_word_character(*a) ? strncmp(a, b, length) == 0 && end_of_token(b) == b + length
                                    : vf_punctuator_at(a) == vf_punctuator_at(b);
}

/* ---- Types ---- */

const char *vf_skip_qualifiers(const char *spelling) {
    const char *at = skip_spaces(spelling);
    while (vf_are_same_token("const", at) || vf_are_same_token("volatile", at) || *at == ':')
        at = vf_next_token(at);
    return at;
}

static const char *skip_tag(const char *spelling) {
    const char *at = vf_skip_qualifiers(spelling);
    const bool is_tagged = vf_are_same_token("struct", at) || vf_are_same_token("union", at) ||
                           vf_are_same_token("enum", at);
    return is_tagged ? vf_next_token(at) : at;
}

const char *vf_type_word(const char *spelling) {
    const char *at = vf_skip_qualifiers(skip_tag(spelling));
    while (strncmp(vf_next_token(at), "::", 2) == 0) at = vf_skip_qualifiers(vf_next_token(at));
    return at;
}

static bool ends_base_type(const char *token) { return strchr("*[(", *token) != NULL; }

bool vf_type_names_agree(const char *a, const char *b) {
    for (a = skip_tag(a), b = skip_tag(b);; a = vf_next_token(a), b = vf_next_token(b)) {
        a = vf_skip_qualifiers(a);
        b = vf_skip_qualifiers(b);
        if (ends_base_type(a) || !vf_are_same_token(a, b))
            return ends_base_type(a) && ends_base_type(b);
    }
}

void vf_type_key_add(vf_text *key, const char *spelling) {
    for (const char *at = spelling; *(at = vf_skip_qualifiers(at)); at = vf_next_token(at)) {
        if (key->count && vf_is_word_character(key->items[key->count - 1]) &&
            vf_is_word_character(*at))
            vf_text_add(key, " ");
        vf_text_add_bytes(key, at, vf_token_length(at));
    }
}

/* ---- Arguments ---- */

size_t vf_argument_length(const char *argument) {
    const char *at = argument;
    while (*at != ',' && !vf_ends_list(at)) at = vf_skip_group(at);
    return (size_t)(at - argument);
}

const char *vf_next_argument(const char *argument) {
    const char *end = argument + vf_argument_length(argument);
    return skip_spaces(end + (*end == ','));
}

const char *vf_argument_of_call(const char *call, int index) {
    const char *argument = strchr(call, '(');
    if (!argument) return NULL;
    for (argument++; index > 0; index--) argument = vf_next_argument(argument);
    return argument;
}

static bool is_cast(const char *token) {
    const char after = *vf_skip_group(token);
    return *token == '(' && (vf_is_word_character(after) || (after == '(' && token[1] != '*'));
}

static bool measures_its_operand(const char *token) {
    static const char names[] = "sizeof offsetof alignof _Alignof __alignof __alignof__ "
                                "__builtin_offsetof __builtin_types_compatible_p";
    for (const char *name = names; *name; name = vf_next_token(name))
        if (vf_are_same_token(name, token)) return true;
    return false;
}

/* The token after an operand such as (type), *pointer or list->items[0]. */
static const char *skip_operand(const char *at) {
    while (*at == '*' || *at == '&') at = vf_next_token(at);
    for (at = vf_skip_group(at);; at = vf_skip_group(at)) {
        if (at[0] == '-' && at[1] == '>')
            at = vf_next_token(at + 1);
        else if (*at == '.')
            at = vf_next_token(at);
        else if (depth_change(at) <= 0)
            return at;
    }
}

bool vf_spells_constant(const char *argument) {
    const char *end = argument + vf_argument_length(argument);
    for (const char *at = argument; at < end; at = vf_next_token(at)) {
        if (vf_are_same_token("static_cast", at)) at += strcspn(at, ">");
        while (is_cast(at)) at = vf_skip_group(at);
        if (measures_its_operand(at)) at = skip_operand(vf_next_token(at));
        if (*at <= '9' || !vf_is_word_character(*at)) continue;
        const char *next = vf_next_token(at);
        if (*next == '{') continue;
        if (strspn(at, VF_CAPITALS) < vf_token_length(at) || strspn(next, "([.") ||
            strncmp(next, "->", 2) == 0)
            return false;
    }
    return true;
}

static bool ends_argument(const char *token) { return *token == ',' || vf_ends_list(token); }

/* The first character of the last token or group inside the parentheses. */
static char last_inside(const char *opening) {
    char last = 0;
    for (const char *at = vf_next_token(opening); !vf_ends_list(at); at = vf_skip_group(at))
        last = vf_punctuator_at(at);
    return last;
}

static bool spells_plain_char(const char *cast) {
    return vf_are_same_token("char", vf_skip_qualifiers(vf_next_token(cast)));
}

bool vf_spells_literal_address(const char *argument) {
    const char *at = skip_spaces(argument), *cast = NULL;
    bool is_addressed = false;
    while (*at == '(' || *at == '&') {
        const char *after = vf_skip_group(at);
        if (*at == '&') {
            is_addressed = true;
            at = after;
        } else if (vf_punctuator_at(after) == '{') {
            return (is_addressed || last_inside(at) == '[') &&
                   ends_argument(vf_skip_group(after)) && !spells_plain_char(cast ? cast : at);
        } else if (ends_argument(after)) {
            at = vf_next_token(at);
        } else if (*after == '"' || last_inside(at) == '*') {
            if (!cast) cast = at;
            at = after;
        } else {
            return false;
        }
    }
    if (*at != '"' || !cast || spells_plain_char(cast)) return false;
    while (*at == '"') at = vf_next_token(at);
    return ends_argument(at);
}

static bool starts_a_step(const char *token) {
    return *token == '.' || vf_punctuator_at(token) == '[';
}

vf_naming vf_argument_names(const char *argument, const char *member) {
    argument = skip_spaces(argument);
    if (*argument != '.' || starts_number(argument)) return VF_NAMES_NOTHING;
    for (argument = vf_next_token(argument); *member && vf_are_same_token(member, argument);
         member = vf_next_token(member))
        argument = vf_next_token(argument);
    if (*argument == '=' && (!*member || starts_a_step(member))) return VF_NAMES_WHOLE;
    return !*member && starts_a_step(argument) ? VF_NAMES_PART : VF_NAMES_OTHER;
}

const char *vf_argument_list(const char *argument) {
    while (*argument && *argument != '=') argument = vf_skip_group(argument);
    argument = vf_next_token(argument);
    return vf_punctuator_at(argument) == '{' ? vf_next_token(argument) : NULL;
}
