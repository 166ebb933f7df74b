/* What the command line asks for. */
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/mock/mock.h"

/* ---- The marks that users give with --mark and --marks ---- */

static _Noreturn void refuse(const user_mark *given, const char *problem, const char *text) {
    if (given->file) give_up_at(given->file, given->line, "%s: %s", problem, text);
    give_up("--mark: %s: %s", problem, text);
}

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end && strchr(" \t", text[end - 1]);) text[--end] = '\0';
    return text;
}

static bool is_one_parenthesised_expression(const char *text) {
    size_t depth = 0, length = 0;
    do {
        if (!text[length] || strchr("\r\n", text[length]) || (!depth && text[length] != '('))
            return false;
        depth += text[length] == '(';
        depth -= text[length++] == ')';
    } while (depth);
    return !text[length] && strspn(text, "() \t") < length;
}

static bool is_mark(const char *text) {
    const size_t length = strcspn(text, "(");
    if (!text[length]) return strcmp(text, "VF_STRING") == 0 || strcmp(text, "VF_POINTEE") == 0;
    return (strncmp(text, "VF_BYTES(", length + 1) == 0 ||
            strncmp(text, "VF_COUNTED(", length + 1) == 0) &&
           is_one_parenthesised_expression(text + length);
}

static void add_mark(request *asked, const char *text, const char *file, size_t line) {
    VF_PUSH(asked->marks, (user_mark){.file = file, .line = line});
    user_mark *given = &asked->marks.items[asked->marks.count - 1];
    vf_text_add(&given->storage, text);
    char *equals = *text ? strchr(given->storage.items, '=') : NULL;
    if (equals) *equals = '\0';
    char *dot = equals ? strchr(given->storage.items, '.') : NULL;
    if (!dot) refuse(given, "this is not FUNCTION.PARAMETER=MARK", text);
    *dot = '\0';
    given->owner = trimmed(given->storage.items);
    given->item = trimmed(dot + 1);
    given->mark = trimmed(equals + 1);
    if (strcmp(given->mark, "none") == 0)
        given->mark = "";
    else if (!is_mark(given->mark))
        refuse(given, "this is not VF_STRING, VF_POINTEE, VF_BYTES(n), VF_COUNTED(n) or none",
               given->mark);
}

static void add_marks_from(request *asked, const char *path) {
    static vf_text text;
    VF_PUSH(asked->mark_files, path);
    text = read_text_file(path);
    size_t line = 1;
    for (size_t at = bom_size(vf_text_chars(&text)); at < text.count;) {
        char *start = text.items + at;
        const size_t length = strcspn(start, "\r\n"), this_line = line;
        line += ends_line(start + length);
        at += length + 1;
        start[strcspn(start, "#\r\n")] = '\0';
        if (*trimmed(start)) add_mark(asked, trimmed(start), path, this_line);
    }
    vf_text_free(&text);
}

const char *user_mark_for(const request *asked, const char *owner, const char *item) {
    const char *last = NULL;
    for (size_t i = 0; i < asked->marks.count; i++) {
        user_mark *given = &asked->marks.items[i];
        if (fnmatch(given->owner, owner, 0) != 0 || fnmatch(given->item, item, 0) != 0) continue;
        given->has_matched = true;
        last = given->mark;
    }
    return last;
}

static void refuse_unmatched_marks(const request *asked) {
    static vf_text subject;
    for (size_t i = 0; i < asked->marks.count; i++) {
        const user_mark *given = &asked->marks.items[i];
        if (given->has_matched) continue;
        vf_text_printf(&subject, "%s.%s", given->owner, given->item);
        refuse(given, "no mock or described struct has such a pointer", subject.items);
    }
}

/* ---- The paths that users give with --table ---- */

static void add_table(request *asked, const char *text) {
    const char *path = strchr(text, '=');
    if (!path || strpbrk(path, "\r\n") || (!strstr(path, "self") && strcmp(path, "=none") != 0))
        give_up("--table: this is not STRUCT=PATH, as in 'uart_api=self->api': %s", text);
    VF_PUSH(asked->tables, (pattern){.text = text});
}

const char *user_path_for(const request *asked, const char *owner) {
    const size_t length = strlen(owner);
    const char *last = NULL;
    for (size_t i = 0; i < asked->tables.count; i++) {
        pattern *given = &asked->tables.items[i];
        if (strncmp(given->text, owner, length) != 0 || given->text[length] != '=') continue;
        given->has_matched = true;
        last = given->text + length + 1;
    }
    return last;
}

/* ---- The options ---- */

static const char help[] =
    "usage: vfake-mock [OPTION]... HEADER... [-- PREPROCESSOR FLAGS]\n"
    "Writes mock_NAME.h and mock_NAME.c for each NAME.h, which it reads through $CC -E.\n"
    "\n"
    "  --out DIR         where the files go (default: the current folder)\n"
    "  --depfile FILE    also writes what they depend on, as a rule for make\n"
    "  --only GLOB       mocks only the functions that match\n"
    "  --skip GLOB       leaves out the functions and types that match\n"
    "  --wrap GLOB       makes wraps of those; link with -Wl,@DIR/mock_NAME.wraps\n"
    "  --printf GLOB     those variadic functions take a format, as printf does\n"
    "  --from GLOB       also mocks the included headers whose paths match\n"
    "  --include HEADER  includes that first, for a header that can't stand alone\n"
    "  --mark FUNCTION.PARAMETER=MARK\n"
    "                    MARK is VF_STRING, VF_POINTEE, VF_BYTES(n), VF_COUNTED(n) or none\n"
    "  --marks FILE      reads such marks, one on each line\n"
    "  --table STRUCT=PATH\n"
    "                    how self, a slot's first parameter, leads to that table; or none\n"
    "\n"
    "All but the first two may be repeated. Exits 0, or 2 if nothing was written.\n";

static void read_options(request *asked, int argc, char **argv) {
    static const struct option options[] = {{"out", required_argument, NULL, 'o'},
                                            {"depfile", required_argument, NULL, 'd'},
                                            {"only", required_argument, NULL, 'y'},
                                            {"skip", required_argument, NULL, 's'},
                                            {"wrap", required_argument, NULL, 'w'},
                                            {"printf", required_argument, NULL, 'p'},
                                            {"from", required_argument, NULL, 'f'},
                                            {"include", required_argument, NULL, 'i'},
                                            {"mark", required_argument, NULL, 'm'},
                                            {"marks", required_argument, NULL, 'M'},
                                            {"table", required_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'o': asked->out = optarg; break;
        case 'd': asked->depfile = optarg; break;
        case 'y': VF_PUSH(asked->only, (pattern){.text = optarg}); break;
        case 's': VF_PUSH(asked->skip, (pattern){.text = optarg}); break;
        case 'w': VF_PUSH(asked->wrap, (pattern){.text = optarg}); break;
        case 'p': VF_PUSH(asked->printf_like, (pattern){.text = optarg}); break;
        case 'f': VF_PUSH(asked->from, (pattern){.text = optarg}); break;
        case 'i': VF_PUSH(asked->includes, optarg); break;
        case 'm': add_mark(asked, optarg, NULL, 0); break;
        case 'M': add_marks_from(asked, optarg); break;
        case 't': add_table(asked, optarg); break;
        case 'h': fputs(help, stdout); exit(0);
        default: give_up("flags for the preprocessor go after --; see --help");
        }
    }
}

void read_request(request *asked, int argc, char **argv) {
    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0) own_count++;
    for (int i = own_count + 1; i < argc; i++) VF_PUSH(asked->flags, argv[i]);
    read_options(asked, own_count, argv);
    for (int i = optind; i < own_count; i++) VF_PUSH(asked->headers, argv[i]);
    if (!asked->headers.count) give_up("name a header to mock; see --help");
    if (!*asked->out || (asked->depfile && !*asked->depfile))
        give_up("--out and --depfile need a path");
}

bool matches(const pattern_list *globs, const char *text) {
    bool any = false;
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i].text, text, 0) == 0) any = globs->items[i].has_matched = true;
    return any;
}

static void refuse_unmatched(const char *option, const pattern_list *globs, const char *what) {
    for (size_t i = 0; i < globs->count; i++)
        if (!globs->items[i].has_matched)
            give_up("%s '%s' matches %s", option, globs->items[i].text, what);
}

void refuse_unmatched_options(const request *asked) {
    refuse_unmatched("--from", &asked->from, "the whole path of no included header");
    refuse_unmatched("--only", &asked->only,
                     "no function of the header; if an included header declares it, add --from");
    refuse_unmatched("--wrap", &asked->wrap, "no function that is mocked");
    refuse_unmatched("--printf", &asked->printf_like,
                     "no mocked function that ends with `const char *format, ...`");
    refuse_unmatched("--table", &asked->tables, "no struct whose function pointers are mocked");
    refuse_unmatched_marks(asked);
}
