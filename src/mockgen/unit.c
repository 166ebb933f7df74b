#include "mockgen/unit.h"

#include <stdlib.h>

#include "tools/problem.h"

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
static void read_line_marker(unit *in, const char *at, const char *end) {
    char *rest;
    in->line = (uint32_t)strtoul(at, &rest, 10) - 1;
    if (rest[0] != ' ' || rest[1] != '"') return;
    const token literal = scan_token(rest + 1);
    const char *flags = literal.spelling + literal.length;
    const size_t flags_length = flags < end ? (size_t)(end - flags) : 0;
    region next = {.file = in->regions.items[in->regions.count - 1].file,
                   .shown_as = unquoted(literal),
                   .is_system = memchr(flags, '3', flags_length)};
    if (memchr(flags, '1', flags_length)) {
        VF_PUSH(in->open_files, next.file);
        if (*next.file->chars == '<') in->last_named_file = next.shown_as;
        next.file = next.shown_as;
        if (*next.file->chars != '<') VF_PUSH(in->files, next.file);
    } else if (memchr(flags, '2', flags_length) && in->open_files.count) {
        next.file = in->open_files.items[--in->open_files.count];
    }
    VF_PUSH(in->regions, next);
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

static const char *read_directive(unit *in, const char *at) {
    const char *end = at + strcspn(at, "\n");
    if (at[1] == ' ' && at[2] >= '0' && at[2] <= '9') read_line_marker(in, at + 2, end);
    if (strncmp(at, "#define ", 8) == 0) read_macro(at + 8, true);
    if (strncmp(at, "#undef ", 7) == 0) read_macro(at + 7, false);
    return end;
}

static void check_bracket(unit *source, const token *at) {
    const char closing = *at->spelling, opening = *partner(at)->spelling;
    if (closing != ')' && closing != ']' && closing != '}') return;
    if (!at->to_partner) syntax_error(source, place_of(at), "this '%c' closes nothing", closing);
    if (opening != (closing == ')' ? '(' : closing == ']' ? '[' : '{'))
        syntax_error(source, place_of(partner(at)), "this '%c' is not closed", opening);
}

static const token *last_token(const unit *in) {
    return &in->batch.all.items[in->batch.all.count - 1];
}

static const char *read_token(unit *in, const char *at) {
    token next = scan_token(at);
    next.line = in->line;
    next.region = (uint32_t)in->regions.count - 1;
    add_token(&in->batch, next);
    check_bracket(in, last_token(in));
    return at + next.length;
}

static void read_lines(unit *in, const char *text, size_t size) {
    for (const char *at = text; at < text + size;) {
        if ((unsigned char)*at <= ' ')
            in->line += *at++ == '\n';
        else if (*at == '#' && (at == text || at[-1] == '\n'))
            at = read_directive(in, at);
        else
            at = read_token(in, at);
    }
}

/* Tokens point into the pool, where each piece of the output ends with a whole line. */
static void read_piece(unit *in) {
    static char *line_end;
    static size_t line_end_room;
    char block[1 << 12];
    const size_t size = fread(block, 1, sizeof block, in->output);
    const ssize_t got = getline(&line_end, &line_end_room, in->output);
    const size_t rest = got > 0 ? (size_t)got : 0;
    must(!ferror(in->output), "read", "the preprocessor's output");
    if (!rest) end_preprocessor(in);
    char *lines = memcpy(pooled(size + rest + 1), block, size);
    if (rest) memcpy(lines + size, line_end, rest);
    read_lines(in, lines, size + rest);
}

const token *next_batch(unit *source) {
    if (!source->output) return NULL;
    token_list *batch = &source->batch;
    batch->all.count = batch->enclosing.count = 0;
    add_token(batch, (token){.spelling = ""});
    while (source->output && (batch->open_bracket || !is_symbol(last_token(source), ';')))
        read_piece(source);
    const token *open = &batch->all.items[batch->open_bracket], *last = last_token(source);
    if (batch->open_bracket)
        syntax_error(source, place_of(open), "this '%c' is not closed", *open->spelling);
    add_token(batch, (token){.spelling = "", .line = last->line, .region = last->region});
    return batch->all.items + 1;
}

void free_unit(unit *source) {
    free_token_list(&source->batch);
    vf_heap_free(source->regions.items);
    vf_heap_free(source->files.items);
    vf_heap_free(source->open_files.items);
}
