/* What stands round the mocks in the generated files. */
#include <ctype.h>
#include <stdlib.h>

#include "mockgen/outputs.h"
#include "tools/problem.h"

static const char opening_c[] = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
static const char closing_c[] = "#ifdef __cplusplus\n}\n#endif\n";

/* A header that knows of C++ gives its own functions C linkage, and may hold templates. */
static bool knows_of_cpp(const name *path) {
    FILE *file = fopen(path->chars, "r");
    must(file, "read", path->chars);
    char *line = NULL;
    bool knows = false;
    for (size_t room = 0; !knows && getline(&line, &room, file) > 0;)
        knows = strstr(line, "__cplusplus");
    free(line);
    fclose(file);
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
    vf_text_add(out, "\n#include <vfake/mock.h>\n\n");
}

static void ignore_warning(vf_text *out, const char *warning) {
    vf_text_printf(out, "#pragma GCC diagnostic ignored \"-W%s\"\n", warning);
}

/* Makes `*out` the two texts together. The second is far larger, so its memory is taken over. */
static void take_after(vf_text *out, vf_text *second) {
    const size_t size = second->count;
    vf_text_add_bytes(second, out->items, out->count);
    memmove(second->items + out->count, second->items, size);
    memcpy(second->items, out->items, out->count);
    vf_text_free(out);
    *out = *second;
    *second = (vf_text){0};
}

/* Adds the mocks between pragmas that hide the macros and the warnings which are in their way. */
static void add_middle(vf_text *out, const draft *mocks, vf_text *middle) {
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
    take_after(out, middle);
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

static vf_text header_file(draft *mocks, const char *banner, const char *stem) {
    vf_text out = {0};
    const char *guard = guard_for(stem);
    vf_text_printf(&out, "%s#ifndef %s_H_INCLUDED\n#define %s_H_INCLUDED\n\n", banner, guard,
                   guard);
    add_includes(&out, mocks);
    add_middle(&out, mocks, &mocks->declarations);
    if (mocks->omissions.count) vf_text_printf(&out, "/*\n%s */\n\n", mocks->omissions.items);
    vf_text_add(&out, "#endif\n");
    return out;
}

static vf_text source_file(draft *mocks, const char *banner, const char *stem) {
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

void lay_out(draft *mocks) {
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
