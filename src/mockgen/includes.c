/* How a generated file names a header, so that it compiles with the flags that the tool was given.
 */
#include <stdlib.h>
#include <unistd.h>

#include "mockgen/outputs.h"
#include "tools/problem.h"

/* Returns the folder that the flag at `index` adds to the include path, or NULL. */
static const char *folder_in_flag(const text_list *flags, size_t index) {
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const size_t length = strlen(options[i]);
        if (strncmp(flags->items[index], options[i], length) != 0) continue;
        if (flags->items[index][length]) return flags->items[index] + length;
        return index + 1 < flags->count ? flags->items[index + 1] : NULL;
    }
    return NULL;
}

static const char *shortest_on_include_path(const text_list *flags, const char *header) {
    const char *shortest = NULL;
    for (size_t i = 0; i < flags->count; i++) {
        const char *folder = folder_in_flag(flags, i);
        path_buffer real;
        const char *rest =
            folder && realpath(folder, real.chars) ? path_within(header, real.chars) : NULL;
        if (rest && (!shortest || rest > shortest)) shortest = rest;
    }
    return shortest;
}

/* Resolves the path's folder, which need not exist yet, and keeps its last part as it is. */
static path_buffer absolute(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *folder = !slash ? "." : name_printed("%.*s/", (int)(slash - path), path)->chars;
    path_buffer real;
    if (!realpath(folder, real.chars)) {
        must(slash && slash > path, "find", folder);
        real = absolute(name_spelled(path, (size_t)(slash - path))->chars);
    }
    const char *last = slash ? slash + 1 : path;
    if (!*last || strcmp(last, ".") == 0) return real;
    if (strcmp(last, "..") == 0) {
        char *last_slash = strrchr(real.chars, '/');
        last_slash[last_slash == real.chars] = '\0';
        return real;
    }
    return join(strcmp(real.chars, "/") == 0 ? "" : real.chars, last);
}

static const char *path_from(path_buffer folder, const char *path) {
    const char *way_up = "", *rest;
    while (!(rest = path_within(path, folder.chars))) {
        *strrchr(folder.chars, '/') = '\0';
        way_up = name_printed("../%s", way_up)->chars;
    }
    return name_printed("%s%s", way_up, rest)->chars;
}

const char *include_spelling(const request *asked, const char *header) {
    const char *spelling = header;
    if (access(header, F_OK) == 0) {
        const path_buffer path = absolute(header);
        const char *listed = shortest_on_include_path(&asked->flags, path.chars);
        if (listed)
            spelling = name_printed("%s", listed)->chars;
        else if (*header != '/')
            spelling = path_from(absolute(join(asked->out, ".").chars), path.chars);
    }
    if (strpbrk(spelling, "\"\r\n")) give_up("an #include can't name %s", spelling);
    return spelling;
}
