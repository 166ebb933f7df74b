/* Reading files, and taking paths apart. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/tools.h"

/* Tokens keep their offsets in 32 bits. */
enum { LARGEST_FILE = 1 << 30 };

path_buffer join(const char *folder, const char *name) {
    path_buffer path;
    if (snprintf(path.chars, sizeof path.chars, "%s/%s", folder, name) >= PATH_MAX)
        give_up("this path is too long: %s/%s", folder, name);
    return path;
}

const char *path_within(const char *path, const char *folder) {
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0) return NULL;
    if (path[length] == '/') return path + length + 1;
    return path[length] ? NULL : "";
}

bool ends_with_path(const char *path, const char *tail) {
    const size_t length = strlen(path), tail_length = strlen(tail);
    return length >= tail_length && strcmp(path + length - tail_length, tail) == 0 &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

static bool read_stream(FILE *stream, vf_text *out) {
    char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, stream)) > 0;) {
        if (out->count + size > LARGEST_FILE) {
            errno = EFBIG;
            return false;
        }
        vf_text_add_bytes(out, buffer, size);
    }
    return !ferror(stream);
}

bool read_file(const char *path, vf_text *out) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    const bool is_read = read_stream(file, out);
    const int reason = errno;
    fclose(file);
    errno = reason;
    return is_read;
}

vf_text read_text_file(const char *path) {
    vf_text text = {0};
    must(read_file(path, &text), "read", path);
    if (strlen(vf_text_chars(&text)) != text.count)
        give_up("%s holds NUL bytes, so it is not text; if it is UTF-16, save it as UTF-8", path);
    return text;
}

size_t bom_size(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; }
