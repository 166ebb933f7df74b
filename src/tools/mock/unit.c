/* Running the user's preprocessor on a header, and turning its output into tokens. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tools/mock/mock.h"

static void add_shell_word(vf_text *command, const char *word) {
    vf_text_add(command, " '");
    for (; *word; word++)
        *word == '\'' ? vf_text_add(command, "'\\''") : vf_text_add_bytes(command, word, 1);
    vf_text_add(command, "'");
}

static void add_include(vf_text *command, const char *header) {
    vf_text_add(command, " -include");
    add_shell_word(command, header);
}

void start_preprocessor(unit *source, const request *asked) {
    vf_text command = {0};
    const char *compiler = getenv("CC");
    if (!compiler || !*compiler) compiler = "cc";
    /* CC is text for the shell, as it is in make. -dD keeps the definitions of macros. */
    vf_text_printf(&command, "%s -E -dD", compiler);
    for (size_t i = 0; i < asked->flags.count; i++) add_shell_word(&command, asked->flags.items[i]);
    for (size_t i = 0; i < asked->includes.count; i++)
        add_include(&command, asked->includes.items[i]);
    add_include(&command, source->header);
    vf_text_add(&command, " -x c /dev/null");

    source->command = name_spelled(command.items, command.count);
    vf_text_free(&command);

    const name *nowhere = name_printed("<command line>");
    VF_PUSH(source->regions, (region){.file = nowhere, .shown_as = nowhere});
    source->output = popen(source->command->chars, "r");
    must(source->output, "run", compiler);
}

/* Waits for the preprocessor's end, and gives up if it has failed. */
static void end_preprocessor(unit *source) {
    if (!source->output) return;
    while (getc(source->output) != EOF) continue;
    if (pclose(source->output) != 0) give_up("the preprocessor failed: %s", source->command->chars);
    source->output = NULL;
}

void syntax_error(unit *source, place at, const char *format, ...) {
    static vf_text message;
    end_preprocessor(source);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    give_up_at(region_of(source, at)->shown_as->chars, at.line, "%s", message.items);
}

/* The header is usually the last file that the command line included. But an --include may have
 * read it first, and gcc may give it the name that a link leads to. */
static const name *find_header(const unit *source, const text_list *includes) {
    struct stat status;
    if (stat(source->header, &status) == 0 && !S_ISDIR(status.st_mode))
        return name_printed("%s", source->header);
    const name *last = source->last_named_file, *shortest = NULL;
    if (!last || ends_with_path(last->chars, source->header)) return last;
    for (size_t i = 0; i < source->files.count; i++) {
        const name *file = source->files.items[i];
        if (ends_with_path(file->chars, source->header) &&
            (!shortest || file->length < shortest->length))
            shortest = file;
    }
    if (shortest) return shortest;
    for (size_t i = 0; i < includes->count; i++)
        if (ends_with_path(last->chars, includes->items[i]))
            give_up("cannot tell which included file is %s; give its path", source->header);
    return last;
}

static bool is_same_file(const name *file, const struct stat *header) {
    struct stat status;
    return stat(file->chars, &status) == 0 && status.st_ino == header->st_ino &&
           status.st_dev == header->st_dev;
}

void choose_regions(unit *source, const request *asked) {
    source->path = find_header(source, &asked->includes);
    if (!source->path || !source->files.count)
        give_up("the preprocessor's output has no line marker for %s; leave out flags such as -P, "
                "-M and -o",
                source->header);
    struct stat header;
    must(stat(source->path->chars, &header) == 0, "read", source->path->chars);
    for (size_t i = 0; i < source->files.count; i++)
        matches(&asked->from, source->files.items[i]->chars);
    for (size_t i = 0; i < source->regions.count; i++) {
        region *part = &source->regions.items[i];
        part->is_chosen =
            i && part->file == part[-1].file
                ? part[-1].is_chosen
                : matches(&asked->from, part->file->chars) || is_same_file(part->file, &header);
    }
}

/* ---- Reading the output ---- */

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

/* Reads a block of the preprocessor's output, and on to the end of its last line. The text is
 * copied to the pool, because tokens point into it. */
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
