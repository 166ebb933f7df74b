/* Reading gcov's text. Each line is `COUNT:NUMBER:SOURCE`, where the count is ##### for a line that
 * never ran and - for one that holds no code. Lines numbered 0 name the file that follows.
 * With -k, a line that never ran has the count 0 in colour. With -H, a count may be 0.9k. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/mutate/mutate.h"

/* gcov has a section for each object file that holds a part of a source file. */
typedef struct {
    const char *report;
    source_file *file; /* This is NULL in a section about a file that is not mutated. */
    bool is_certain;  /* The section names the file exactly, and not only by the end of its path. */
    const char *rest; /* This is the part of the file that has yet to be compared. */
    VF_ARRAY(line_coverage) lines; /* This has an item for each line that has been compared. */
} section;

/* gcov spells a path as the compiler was given it, perhaps from another folder. A name that fits
 * two of the files is used for neither. */
static source_file *file_called(const run_plan *plan, const char *path, bool *is_certain) {
    path_buffer real;
    const char *exact =
        realpath(path, real.chars) ? path_within(real.chars, plan->root.chars) : NULL;
    *is_certain = exact;
    while (strncmp(path, "./", 2) == 0 || strncmp(path, "../", 3) == 0)
        path = strchr(path, '/') + 1;
    source_file *found = NULL;
    for (size_t i = 0; i < plan->named_files.count; i++) {
        source_file *file = &plan->named_files.items[i];
        if (exact ? strcmp(exact, file->path) != 0
                  : !ends_with_path(path, file->path) && !ends_with_path(file->path, path))
            continue;
        if (found) return NULL;
        found = file;
    }
    return found;
}

/* The section's text differs from the file's. It is out of date, or about another file. */
static void reject(section *in) {
    if (in->is_certain)
        give_up("%s does not show %s as it is now.\nBuild with --coverage and run the tests again, "
                "then run gcov in the folder where the compiler ran.",
                in->report, in->file->name);
    in->file = NULL;
}

static bool take_line(section *in, const char *shown, line_coverage coverage) {
    shown += in->lines.count ? 0 : bom_size(shown);
    const size_t length = strcspn(in->rest, "\r\n");
    if (!*in->rest || strlen(shown) != length || memcmp(shown, in->rest, length) != 0) return false;
    in->rest += length;
    if (*in->rest) in->rest += ends_line(in->rest) ? 1 : 2;
    VF_PUSH(in->lines, coverage);
    return true;
}

static void end_section(section *in) {
    if (in->file && *in->rest) reject(in);
    source_file *file = in->file;
    for (size_t i = 0; file && i < in->lines.count; i++) {
        while (file->lines.count <= i + 1) VF_PUSH(file->lines, LINE_UNKNOWN);
        if (in->lines.items[i] > file->lines.items[i + 1])
            file->lines.items[i + 1] = in->lines.items[i];
    }
    in->file = NULL;
    in->lines.count = 0;
}

static line_coverage coverage_of(const char *count) {
    if (*count == '-') return LINE_UNKNOWN;
    return strchr("#=", *count) || strtod(count, NULL) == 0 ? LINE_NEVER_RUNS : LINE_RUNS;
}

/* Takes the terminal's escape sequences out of the count and the number, and leaves the source. */
static char *without_colours(char *line) {
    char *end = strchr(line, ':');
    end = end ? strchr(end + 1, ':') : NULL;
    if (!end) return line;
    char *kept = line;
    for (const char *at = line; at < end; at++) {
        if (at[0] == '\033' && at[1] == '[')
            at += 2 + strspn(at + 2, "0123456789;");
        else
            *kept++ = *at;
    }
    return memmove(end - (kept - line), line, (size_t)(kept - line));
}

static void read_line(const run_plan *plan, section *in, const char *text) {
    const char *count = text + strspn(text, " "), *colon = strchr(count, ':');
    if (!colon || !strchr("-#=0123456789", *count)) return;
    char *shown;
    const size_t number = strtoul(colon + 1, &shown, 10);
    if (*shown++ != ':') return;
    if (number == 0 && strncmp(shown, "Source:", 7) == 0) {
        end_section(in);
        in->file = file_called(plan, shown + 7, &in->is_certain);
        in->rest = in->file ? vf_text_chars(&in->file->text) : "";
        in->rest += bom_size(in->rest);
    }
    if (!in->file) return;
    if (number == 0 && strcmp(shown, "Source is newer than graph") == 0) reject(in);
    /* A line that two functions share comes again for each, after its total. */
    if (number > in->lines.count && !take_line(in, shown, coverage_of(count))) reject(in);
}

static void read_report(const run_plan *plan, const char *path) {
    static vf_text text;
    text = read_text_file(path);
    static section in;
    in.report = path;
    for (size_t at = bom_size(vf_text_chars(&text)); at < text.count;) {
        char *line = text.items + at;
        const size_t length = strcspn(line, "\r\n");
        line[length] = '\0';
        read_line(plan, &in, without_colours(line));
        at += length + 1;
    }
    end_section(&in);
    vf_text_free(&text);
}

void read_coverage(const run_plan *plan) {
    if (!plan->coverage_files.count) return;
    for (size_t i = 0; i < plan->coverage_files.count; i++)
        read_report(plan, plan->coverage_files.items[i]);
    const source_file *files = plan->named_files.items;
    bool covers_any = false;
    for (size_t i = 0; i < plan->named_files.count; i++) covers_any |= files[i].lines.count > 0;
    if (!covers_any)
        give_up(
            "--coverage shows none of the files to mutate; it needs the output of gcov --stdout");
    for (size_t i = 0; i < plan->named_files.count; i++)
        if (!files[i].lines.count)
            fprintf(stderr, "%s: --coverage does not show %s, so all its mutants are tried\n",
                    tool_name, files[i].name);
}
