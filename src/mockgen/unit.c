#include "mockgen/unit.h"

#include <stdlib.h>

#include "tools/problem.h"

typedef struct {
    unit *source;
    uint32_t line;
    region current;
    bool has_new_region;
} reader;

/* These are the files that are being read, the innermost last. */
static VF_ARRAY(const name *) open_files;

/* A line marker spells its file as a C string does. */
static const name *unquoted(token literal) {
    char *chars = pooled(literal.length);
    size_t length = 0;
    for (const char *at = literal.spelling + 1; at < literal.spelling + literal.length - 1; at++) {
        if (*at != '\\' || at[1] < '0' || at[1] > '7') {
            at += *at == '\\';
            chars[length++] = *at;
            continue;
        }
        int code = 0;
        for (int i = 0; i < 3 && at[1] >= '0' && at[1] <= '7'; i++) code = code * 8 + *++at - '0';
        chars[length++] = (char)code;
    }
    return name_spelled(chars, length);
}

/* The form is `# LINE "FILE" FLAGS`. Flag 1 enters a file, 2 returns, and 3 is a system header. */
static void read_line_marker(reader *in, const char *at, const char *end) {
    char *rest;
    in->line = (uint32_t)strtoul(at, &rest, 10) - 1;
    if (rest[0] != ' ' || rest[1] != '"') return;
    const token literal = scan_token(rest + 1);
    const char *flags = literal.spelling + literal.length;
    const size_t flags_length = flags < end ? (size_t)(end - flags) : 0;
    const name *file = unquoted(literal);
    if (memchr(flags, '1', flags_length)) {
        VF_PUSH(open_files, in->current.file);
        if (*file->chars != '<') VF_PUSH(in->source->files, file);
        if (*in->current.file->chars == '<') in->source->last_named_file = file;
        in->current.file = file;
    } else if (memchr(flags, '2', flags_length) && open_files.count) {
        in->current.file = open_files.items[--open_files.count];
    }
    in->current.shown_as = file;
    in->current.is_system = memchr(flags, '3', flags_length);
    in->has_new_region = true;
}

static void read_macro(const char *at, bool is_defined) {
    if (!*at || *at == '\n') return;
    const token word = scan_token(at);
    name *macro = name_spelled(at, word.length);
    const char *rest = at + word.length;
    const bool is_itself =
        *rest == ' ' && strncmp(rest + 1, at, word.length) == 0 && rest[1 + word.length] == '\n';
    macro->is_macro = is_defined && !is_itself;
    macro->takes_arguments = *rest == '(';
}

static const char *read_directive(reader *in, const char *at) {
    const char *end = at + strcspn(at, "\n");
    if (at[1] == ' ' && at[2] >= '0' && at[2] <= '9') read_line_marker(in, at + 2, end);
    if (strncmp(at, "#define ", 8) == 0) read_macro(at + 8, true);
    if (strncmp(at, "#undef ", 7) == 0) read_macro(at + 7, false);
    return end;
}

static void check_bracket(const unit *source, const token *at) {
    const char closing = *at->spelling, opening = *partner(at)->spelling;
    if (closing != ')' && closing != ']' && closing != '}') return;
    if (!at->to_partner) syntax_error(source, at, "this '%c' closes nothing", closing);
    if (opening != (closing == ')' ? '(' : closing == ']' ? '[' : '{'))
        syntax_error(source, partner(at), "this '%c' is not closed", opening);
}

static const char *read_token(reader *in, const char *at) {
    token_list *tokens = &in->source->tokens;
    if (in->has_new_region) {
        in->current.first_token = tokens->all.count;
        VF_PUSH(in->source->regions, in->current);
        in->has_new_region = false;
    }
    token next = scan_token(at);
    next.line = in->line;
    add_token(tokens, next);
    check_bracket(in->source, &tokens->all.items[tokens->all.count - 1]);
    return at + next.length;
}

static void read_lines(reader *in, const char *text, size_t size) {
    for (const char *at = text; at < text + size;) {
        if ((unsigned char)*at <= ' ')
            in->line += *at++ == '\n';
        else if (*at == '#' && (at == text || at[-1] == '\n'))
            at = read_directive(in, at);
        else
            at = read_token(in, at);
    }
}

void read_unit(unit *source, FILE *output) {
    static char *line_end;
    static size_t line_end_room;
    const name *nowhere = name_printed("<command line>");
    reader in = {source, 1, {.file = nowhere, .shown_as = nowhere}, false};
    open_files.count = 0;
    VF_PUSH(source->regions, in.current);
    add_token(&source->tokens, (token){.spelling = ""});
    char block[1 << 13];
    for (size_t size; (size = fread(block, 1, sizeof block, output)) > 0;) {
        /* Tokens point into the pool, where each piece of the output ends with a whole line. */
        const ssize_t got = getline(&line_end, &line_end_room, output);
        const size_t rest = got > 0 ? (size_t)got : 0;
        char *lines = memcpy(pooled(size + rest + 1), block, size);
        if (rest) memcpy(lines + size, line_end, rest);
        read_lines(&in, lines, size + rest);
    }
    must(!ferror(output), "read", "the preprocessor's output");
}

void end_unit(unit *source) {
    const token *all = source->tokens.all.items, *open = all + source->tokens.open_bracket;
    if (open > all) syntax_error(source, open, "this '%c' is not closed", *open->spelling);
    add_token(&source->tokens,
              (token){.spelling = "", .line = all[source->tokens.all.count - 1].line});
}

void free_unit(unit *source) {
    free_token_list(&source->tokens);
    vf_heap_free(source->regions.items);
    vf_heap_free(source->files.items);
}

const region *region_of(const unit *source, const token *at) {
    const size_t index = (size_t)(at - source->tokens.all.items);
    const region *first = source->regions.items;
    for (size_t count = source->regions.count; count > 1; count -= count / 2)
        if (first[count / 2].first_token <= index) first += count / 2;
    return first;
}

void syntax_error(const unit *source, const token *at, const char *format, ...) {
    static vf_text message;
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    give_up_at(region_of(source, at)->shown_as->chars, at->line, "%s", message.items);
}
