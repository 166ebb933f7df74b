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

void preprocess(unit *source, const request *asked) {
    static vf_text command;
    const char *compiler = getenv("CC");
    if (!compiler || !*compiler) compiler = "cc";
    /* CC is text for the shell, as it is in make. -dD keeps the definitions of macros. */
    vf_text_printf(&command, "%s -E -dD", compiler);
    for (size_t i = 0; i < asked->flags.count; i++) add_shell_word(&command, asked->flags.items[i]);
    for (size_t i = 0; i < asked->includes.count; i++)
        add_include(&command, asked->includes.items[i]);
    add_include(&command, source->header);
    vf_text_add(&command, " -x c /dev/null");

    FILE *output = popen(command.items, "r");
    must(output && read_stream(output, &source->text), "read the output of", compiler);
    if (pclose(output) != 0) give_up("the preprocessor failed: %s", command.items);
    vf_text_free(&command);
}

static bool ends_with_path(const name *file, const char *tail) {
    const size_t length = strlen(tail);
    return file->length > length && file->chars[file->length - length - 1] == '/' &&
           strcmp(file->chars + file->length - length, tail) == 0;
}

/* An earlier --include may have read the header already. Its guard then hides it at the end. */
static const name *find_header(const unit *source) {
    struct stat status;
    if (stat(source->header, &status) == 0 && !S_ISDIR(status.st_mode))
        return name_printed("%s", source->header);
    const name *found = source->last_named_file;
    if (found && ends_with_path(found, source->header)) return found;
    found = NULL;
    for (size_t i = 0; i < source->files.count; i++) {
        const name *file = source->files.items[i];
        if (ends_with_path(file, source->header) && (!found || file->length < found->length))
            found = file;
    }
    return found;
}

static bool is_same_file(const name *file, const struct stat *header) {
    struct stat status;
    return stat(file->chars, &status) == 0 && status.st_ino == header->st_ino &&
           status.st_dev == header->st_dev;
}

void choose_regions(unit *source, const request *asked) {
    source->path = find_header(source);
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
