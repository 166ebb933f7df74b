#include "mockgen/request.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/problem.h"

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
    "\n"
    "All but the first two may be repeated. Exits 0, or 2 if nothing was written.\n";

static void read_options(request *asked, int argc, char **argv) {
    static const struct option options[] = {
        {"out", required_argument, NULL, 'o'},  {"depfile", required_argument, NULL, 'd'},
        {"only", required_argument, NULL, 'y'}, {"skip", required_argument, NULL, 's'},
        {"wrap", required_argument, NULL, 'w'}, {"printf", required_argument, NULL, 'p'},
        {"from", required_argument, NULL, 'f'}, {"include", required_argument, NULL, 'i'},
        {"mark", required_argument, NULL, 'm'}, {"marks", required_argument, NULL, 'M'},
        {"help", no_argument, NULL, 'h'},       {0}};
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
        case 'm': add_user_mark(asked, optarg); break;
        case 'M': add_user_marks_from(asked, optarg); break;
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
    refuse_unmatched_marks(asked);
}
