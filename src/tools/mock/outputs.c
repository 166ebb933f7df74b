/* The files that a run writes. They wait in memory until every header has been read. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/mock/mock.h"

/* The first line of a generated .h or .c file says this. */
#define SIGNATURE "written by vfake-mock"

typedef struct {
    vf_text path, contents;
    vf_text temporary; /* This names the new file until it is renamed. */
} output;

static VF_ARRAY(output) outputs;

/* Takes over the contents. Gives up if there is an output with that path already. */
static void add_output(const char *path, vf_text contents) {
    VF_PUSH(outputs, (output){.contents = contents});
    vf_text_add(&outputs.items[outputs.count - 1].path, path);
    for (size_t i = 0; i + 1 < outputs.count; i++)
        if (strcmp(outputs.items[i].path.items, path) == 0)
            give_up("%s would be written twice; give headers of one name their own --out", path);
}

static void remove_temporaries(void) {
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i].temporary.count) unlink(outputs.items[i].temporary.items);
}

static void create_folders_for(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        must(mkdir(path, 0777) == 0 || errno == EEXIST, "create", path);
    }
}

static bool is_signed(const vf_text *text) {
    const char *chars = vf_text_chars(text);
    return memmem(chars, strcspn(chars, "\n"), SIGNATURE, strlen(SIGNATURE));
}

static bool is_up_to_date(const output *file) {
    struct stat status;
    if (stat(file->path.items, &status) != 0) return false;
    if (!S_ISREG(status.st_mode)) give_up("%s is there, and is not a file", file->path.items);
    static vf_text old;
    must(read_file(file->path.items, &old), "read", file->path.items);
    if (old.count && is_signed(&file->contents) && !is_signed(&old))
        give_up("%s seems to be written by hand; move it, or choose another --out",
                file->path.items);
    const bool is_same = old.count == file->contents.count &&
                         strcmp(vf_text_chars(&old), vf_text_chars(&file->contents)) == 0;
    vf_text_free(&old);
    return is_same;
}

static void write_temporary(output *file) {
    create_folders_for(file->path.items);
    vf_text_printf(&file->temporary, "%s.%ld.tmp", file->path.items, (long)getpid());
    FILE *stream = fopen(file->temporary.items, "wb");
    const size_t size = file->contents.count;
    must(stream && fwrite(vf_text_chars(&file->contents), 1, size, stream) == size &&
             fclose(stream) == 0,
         "write", file->path.items);
}

void write_outputs(void) {
    atexit(remove_temporaries);
    for (size_t i = 0; i < outputs.count; i++)
        if (!is_up_to_date(&outputs.items[i])) write_temporary(&outputs.items[i]);
    for (size_t i = 0; i < outputs.count; i++) {
        output *file = &outputs.items[i];
        if (!file->temporary.count) continue;
        must(rename(file->temporary.items, file->path.items) == 0, "write", file->path.items);
        vf_text_free(&file->temporary);
    }
}

/* ---- The rule for make or Ninja that says what the outputs were made from ---- */

static vf_text targets, prerequisites, empty_rules;

static void add_escaped(vf_text *out, const char *path) {
    for (; *path; path++) {
        if (*path == '$') vf_text_add(out, "$");
        if (strchr(" \t#:", *path)) vf_text_add(out, "\\");
        vf_text_add_bytes(out, path, 1);
    }
}

static void add_target(const char *path) {
    if (targets.count) vf_text_add(&targets, " ");
    add_escaped(&targets, path);
}

/* The empty rule lets make go on when the file has been deleted. */
void add_prerequisite(const char *path) {
    vf_text_add(&prerequisites, " \\\n  ");
    add_escaped(&prerequisites, path);
    add_escaped(&empty_rules, path);
    vf_text_add(&empty_rules, ":\n");
}

void add_depfile(const char *path) {
    vf_text rule = {0};
    vf_text_printf(&rule, "%s:%s\n%s", vf_text_chars(&targets), vf_text_chars(&prerequisites),
                   vf_text_chars(&empty_rules));
    add_output(path, rule);
}

/* ---- Naming a header so that it is found with the flags that the tool was given ---- */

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

/* Returns what goes between the quotes of a generated #include of the header. */
static const char *include_spelling(const request *asked, const char *header) {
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

/* ---- What stands round the mocks in the generated files ---- */

static const char opening_c[] = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
static const char closing_c[] = "#ifdef __cplusplus\n}\n#endif\n";

/* A header that knows of C++ gives its own functions C linkage, and may hold templates. */
static bool knows_of_cpp(const name *path) {
    vf_text text = {0};
    must(read_file(path->chars, &text), "read", path->chars);
    const bool knows =
        memmem(vf_text_chars(&text), text.count, "__cplusplus", strlen("__cplusplus"));
    vf_text_free(&text);
    return knows;
}

static void add_includes(vf_text *out, const draft *mocks) {
    const request *asked = mocks->asked;
    const bool needs_linkage = !knows_of_cpp(mocks->source->path);
    if (needs_linkage) vf_text_add(out, opening_c);
    for (size_t i = 0; i <= asked->includes.count; i++) {
        const char *header =
            i < asked->includes.count ? asked->includes.items[i] : mocks->source->header;
        vf_text_printf(out, "#include \"%s\"\n", include_spelling(asked, header));
    }
    if (needs_linkage) vf_text_add(out, closing_c);
    /* The header may have left packing on. */
    vf_text_add(out, "\n#pragma pack(push)\n#pragma pack()\n#include <vfake/mock.h>\n\n");
}

static void ignore_warning(vf_text *out, const char *warning) {
    vf_text_printf(out, "#pragma GCC diagnostic ignored \"-W%s\"\n", warning);
}

/* Adds the mocks between pragmas that hide the macros and the warnings which are in their way. */
static void add_middle(vf_text *out, const draft *mocks, const vf_text *middle) {
    const bool hides_warnings = mocks->uses_deprecated || mocks->has_unusual_bounds;
    const bool has_pragmas = hides_warnings || mocks->hidden_macros.count;
    if (hides_warnings) vf_text_add(out, "#pragma GCC diagnostic push\n");
    if (mocks->uses_deprecated) ignore_warning(out, "deprecated-declarations");
    if (mocks->has_unusual_bounds) {
        ignore_warning(out, "pragmas");
        ignore_warning(out, "unknown-warning-option");
        ignore_warning(out, "array-parameter");
        ignore_warning(out, "vla-parameter");
    }
    for (size_t i = 0; i < mocks->hidden_macros.count; i++) {
        const char *macro = mocks->hidden_macros.items[i]->chars;
        vf_text_printf(out, "#pragma push_macro(\"%s\")\n#undef %s\n", macro, macro);
    }
    if (has_pragmas) vf_text_add(out, "\n");
    vf_text_add(out, vf_text_chars(middle));
    for (size_t i = 0; i < mocks->hidden_macros.count; i++)
        vf_text_printf(out, "#pragma pop_macro(\"%s\")\n", mocks->hidden_macros.items[i]->chars);
    if (hides_warnings) vf_text_add(out, "#pragma GCC diagnostic pop\n");
    if (has_pragmas) vf_text_add(out, "\n");
}

static const char *guard_for(const char *stem) {
    char *guard = memcpy(pooled(strlen(stem) + 1), stem, strlen(stem));
    for (char *at = guard; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
    return guard;
}

static vf_text header_file(const draft *mocks, const char *banner, const char *stem) {
    vf_text out = {0};
    const char *guard = guard_for(stem);
    vf_text_printf(&out, "%s#ifndef %s_H_INCLUDED\n#define %s_H_INCLUDED\n\n", banner, guard,
                   guard);
    add_includes(&out, mocks);
    add_middle(&out, mocks, &mocks->declarations);
    if (mocks->omissions.count) vf_text_printf(&out, "/*\n%s */\n\n", mocks->omissions.items);
    vf_text_add(&out, "#pragma pack(pop)\n#endif\n");
    return out;
}

static vf_text source_file(const draft *mocks, const char *banner, const char *stem) {
    vf_text out = {0};
    vf_text_printf(&out, "%s#include \"%s.h\"\n\n", banner, stem);
    add_middle(&out, mocks, &mocks->definitions);
    vf_text_truncate(&out, out.count - 1);
    return out;
}

static const char *output_path(const request *asked, const char *stem, const char *extension) {
    const bool has_slash = asked->out[strlen(asked->out) - 1] == '/';
    return name_printed("%s%s%s.%s", asked->out, has_slash ? "" : "/", stem, extension)->chars;
}

void lay_out(const draft *mocks) {
    const request *asked = mocks->asked;
    const char *header = mocks->source->header, *slash = strrchr(header, '/');
    const char *base = slash ? slash + 1 : header, *dot = strrchr(base, '.');
    const int length = (int)(dot ? (size_t)(dot - base) : strlen(base));
    const char *stem = name_printed("mock_%.*s", length, base)->chars;
    const char *banner =
        name_printed("/* Mocks of %s, " SIGNATURE ". Delete this line to keep edits. */\n", base)
            ->chars;

    add_output(output_path(asked, stem, "h"), header_file(mocks, banner, stem));
    add_output(output_path(asked, stem, "c"), source_file(mocks, banner, stem));
    add_target(output_path(asked, stem, "c"));
    add_target(output_path(asked, stem, "h"));
    if (!asked->wrap.count) return;
    vf_text options = {0};
    vf_text_add(&options, vf_text_chars(&mocks->wraps));
    add_output(output_path(asked, stem, "wraps"), options);
}
