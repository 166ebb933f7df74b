/* The marks that users give with --mark and --marks. */
#include <fnmatch.h>
#include <string.h>

#include "mockgen/request.h"
#include "tools/problem.h"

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

void add_user_mark(request *asked, const char *text) { add_mark(asked, text, NULL, 0); }

void add_user_marks_from(request *asked, const char *path) {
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
    const char *mark = NULL;
    for (size_t i = 0; i < asked->marks.count; i++) {
        user_mark *given = &asked->marks.items[i];
        if (fnmatch(given->owner, owner, 0) != 0 || fnmatch(given->item, item, 0) != 0) continue;
        given->has_matched = true;
        mark = given->mark;
    }
    return mark;
}

void refuse_unmatched_marks(const request *asked) {
    static vf_text subject;
    for (size_t i = 0; i < asked->marks.count; i++) {
        const user_mark *given = &asked->marks.items[i];
        if (given->has_matched) continue;
        vf_text_printf(&subject, "%s.%s", given->owner, given->item);
        refuse(given, "no mock or described struct has such a pointer", subject.items);
    }
}
