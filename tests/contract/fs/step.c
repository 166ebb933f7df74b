#include "step.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <vfake/clock.h>

#include "arguments.h"

typedef enum {
    OPEN,
    CLOSE,
    SYNC,
    TRUNCATE,
    WRITE,
    PWRITE,
    READ,
    PREAD,
    SEEK,
    FSTAT,
    STAT,
    LSTAT,
    MKDIR,
    RMDIR,
    UNLINK,
    CHMOD,
    RENAME,
    LINK,
    SYMLINK,
    READLINK,
    LIST,
    TOUCH,
    MODIFIED,
    OPEN_WITH,
    MKDIR_WITH,
    REALPATH,
    FCHMOD,
    FTOUCH,
    FOLDER_PATH,
    OPERATION_COUNT
} operation;

/* The letters are those of parse_arguments. */
static const struct {
    const char *name, *takes;
} operations[OPERATION_COUNT] = {
    {"open", "stf"},      {"close", "s"},    {"sync", "s"},     {"truncate", "sn"},
    {"write", "st"},      {"pwrite", "snt"}, {"read", "sc"},    {"pread", "snc"},
    {"seek", "sno"},      {"fstat", "s"},    {"stat", "t"},     {"lstat", "t"},
    {"mkdir", "t"},       {"rmdir", "t"},    {"unlink", "t"},   {"chmod", "tm"},
    {"rename", "tt"},     {"link", "tt"},    {"symlink", "tt"}, {"readlink", "t"},
    {"list", "t"},        {"touch", "tn"},   {"modified", "t"}, {"open_with", "stfm"},
    {"mkdir_with", "tm"}, {"realpath", "t"}, {"fchmod", "sm"},  {"ftouch", "sn"},
    {"folder_path", "s"}};

static const char *errno_name(int64_t error) {
#define NAME(name) \
    if (error == (name)) return #name
    NAME(EACCES);
    NAME(EBADF);
    NAME(EBUSY);
    NAME(EEXIST);
    NAME(EFBIG);
    NAME(EINVAL);
    NAME(EISDIR);
    NAME(ELOOP);
    NAME(ENAMETOOLONG);
    NAME(ENOENT);
    NAME(ENOTDIR);
    NAME(ENOTEMPTY);
    NAME(EPERM);
#undef NAME
    return strerror((int)error);
}

static int64_t show_number(vf_text *out, int64_t result) {
    vf_text_printf(out, "%" PRId64, result);
    return result;
}

static int64_t show_read(vf_text *out, vf_file file, size_t size, const int64_t *offset) {
    unsigned char *bytes = vf_heap_allocate(size);
    const ptrdiff_t count =
        offset ? vf_file_pread(file, bytes, size, *offset) : vf_file_read(file, bytes, size);
    static const char digits[] = "0123456789abcdef";
    vf_text_add(out, "hex:");
    for (ptrdiff_t i = 0; i < count; i++)
        vf_text_add_bytes(out, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    vf_heap_free(bytes);
    return count;
}

static int show_stat(vf_text *out, int result, const vf_stat *status) {
    if (status->type == VF_SYMLINK) vf_text_add(out, "symlink");
    if (status->type == VF_FOLDER) vf_text_printf(out, "dir:%o", status->mode);
    if (status->type == VF_REGULAR_FILE)
        vf_text_printf(out, "file:%" PRId64 ":%" PRIu64 ":%o", status->size, status->links,
                       status->mode);
    return result;
}

/* A time from the clock differs from run to run, so anything after 1970 is just "now". */
static int show_modified(vf_text *out, vf_fs fs, const char *path) {
    vf_stat status = {0};
    const int result = vf_fs_lstat(fs, path, &status);
    if (status.modified < 365 * 24 * VF_HOUR)
        show_number(out, status.modified);
    else
        vf_text_add(out, "now");
    return result;
}

static int show_path(vf_text *out, int result, const char *path) {
    if (result >= 0) vf_text_printf(out, "text:%.*s", result, path);
    return result;
}

static int show_name(const char *name, void *context) {
    vf_text *out = context;
    vf_text_printf(out, "%s%s", out->count > strlen("names:") ? "," : "", name);
    return 0;
}

static int64_t perform(player *self, operation op, const arguments *given) {
    const vf_fs fs = self->fs;
    vf_file *slot = &self->slots[given->slot];
    const vf_file file = *slot;
    const char *text = given->texts[0], *other = given->texts[1];
    vf_text *out = &self->result;
    vf_stat status = {0};
    char path[VF_PATH_SIZE];
    switch (op) {
    case OPEN: return vf_fs_open(fs, text, given->flags, slot);
    case CLOSE: *slot = (vf_file){0}; return vf_file_close(file);
    case SYNC: return vf_file_sync(file);
    case TRUNCATE: return vf_file_truncate(file, given->number);
    case WRITE: return show_number(out, vf_file_write(file, text, strlen(text)));
    case PWRITE: return show_number(out, vf_file_pwrite(file, text, strlen(text), given->number));
    case READ: return show_read(out, file, given->count, NULL);
    case PREAD: return show_read(out, file, given->count, &given->number);
    case SEEK: return show_number(out, vf_file_seek(file, given->number, given->origin));
    case FSTAT: return show_stat(out, vf_file_stat(file, &status), &status);
    case STAT: return show_stat(out, vf_fs_stat(fs, text, &status), &status);
    case LSTAT: return show_stat(out, vf_fs_lstat(fs, text, &status), &status);
    case MKDIR: return vf_fs_mkdir(fs, text);
    case RMDIR: return vf_fs_rmdir(fs, text);
    case UNLINK: return vf_fs_unlink(fs, text);
    case CHMOD: return vf_fs_chmod(fs, text, given->mode);
    case RENAME: return vf_fs_rename(fs, text, other);
    case LINK: return vf_fs_link(fs, text, other);
    case SYMLINK: return vf_fs_symlink(fs, text, other);
    case READLINK: return show_path(out, vf_fs_readlink(fs, text, path, sizeof path), path);
    case REALPATH: return show_path(out, vf_fs_real_path(fs, text, path, sizeof path), path);
    case FOLDER_PATH: return show_path(out, vf_file_folder_path(file, path, sizeof path), path);
    case OPEN_WITH: return vf_fs_open_with(fs, text, given->flags, given->mode, slot);
    case MKDIR_WITH: return vf_fs_mkdir_with(fs, text, given->mode);
    case FCHMOD: return vf_file_chmod(file, given->mode);
    case FTOUCH: return vf_file_set_modified(file, given->number);
    case LIST: vf_text_add(out, "names:"); return vf_fs_list(fs, text, show_name, out);
    case TOUCH: return vf_fs_set_modified(fs, text, given->number);
    default: return show_modified(out, fs, text);
    }
}

step_outcome play_step(player *self, char *const *words, size_t count) {
    vf_text *out = &self->result;
    vf_text_truncate(out, 0);
    operation op = OPEN;
    while (op < OPERATION_COUNT && strcmp(words[0], operations[op].name) != 0) op++;
    if (op == OPERATION_COUNT) {
        vf_text_printf(out, "\"%s\" is not a step", words[0]);
        return STEP_MALFORMED;
    }
    arguments given;
    if (!parse_arguments(operations[op].takes, words, count, &given, out)) return STEP_MALFORMED;
    const bool opens = op == OPEN || op == OPEN_WITH;
    if (operations[op].takes[0] == 's' && (self->slots[given.slot].impl != NULL) == opens) {
        vf_text_printf(out, "slot %zu is %s open", given.slot, opens ? "already" : "not");
        return STEP_WRONG_SLOT;
    }
    const int64_t result = perform(self, op, &given);
    if (result < 0) vf_text_truncate(out, 0);
    if (out->count == 0) vf_text_add(out, result < 0 ? errno_name(-result) : "ok");
    return STEP_RAN;
}

size_t split_words(char *line, char **words, size_t capacity) {
    size_t count = 0;
    for (char *rest = NULL, *word = strtok_r(line, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest), count++)
        if (count < capacity) words[count] = word;
    return count;
}

void player_finish(player *self) {
    for (size_t i = 0; i < SLOT_COUNT; i++)
        if (self->slots[i].impl) vf_file_close(self->slots[i]);
    vf_text_free(&self->result);
    *self = (player){0};
}
