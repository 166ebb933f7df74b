/* Running the user's preprocessor, and finding the named header among the files that it read. */
#include <stdlib.h>
#include <sys/stat.h>

#include "mockgen/unit.h"
#include "tools/problem.h"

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

void end_preprocessor(unit *source) {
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

static bool ends_with_path(const name *file, const char *tail) {
    const size_t length = strlen(tail);
    return file->length > length && file->chars[file->length - length - 1] == '/' &&
           strcmp(file->chars + file->length - length, tail) == 0;
}

/* The header is usually the last file that the command line included. But an --include may have
 * read it first, and gcc may give it the name that a link leads to. */
static const name *find_header(const unit *source, const text_list *includes) {
    struct stat status;
    if (stat(source->header, &status) == 0 && !S_ISDIR(status.st_mode))
        return name_printed("%s", source->header);
    const name *last = source->last_named_file, *shortest = NULL;
    if (!last || ends_with_path(last, source->header)) return last;
    for (size_t i = 0; i < source->files.count; i++) {
        const name *file = source->files.items[i];
        if (ends_with_path(file, source->header) && (!shortest || file->length < shortest->length))
            shortest = file;
    }
    if (shortest) return shortest;
    for (size_t i = 0; i < includes->count; i++)
        if (ends_with_path(last, includes->items[i]))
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
