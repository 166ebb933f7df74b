#include "mockgen/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/problem.h"

typedef struct {
    vf_text path, contents;
    vf_text temporary; /* This names the new file until it is renamed. */
} output;

static VF_ARRAY(output) outputs;

void add_output(const char *path, vf_text contents) {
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
