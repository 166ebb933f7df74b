#include "states.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_fs fs;
    const char *folder;
    bool in_detail;
    vf_text *out;
} describer;

static int describe_name(const char *name, void *context) {
    describer self = *(describer *)context;
    char path[VF_PATH_SIZE], target[VF_PATH_SIZE];
    snprintf(path, sizeof path - 1, "%s%s", self.folder, name);
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_lstat(self.fs, path, &status), 0);
    vf_text_printf(self.out, "%s%s", self.out->count ? " " : "", path);
    if (self.in_detail)
        vf_text_printf(self.out, "(#%d,%d,%o)", (int)status.id, (int)status.links, status.mode);
    if (status.type == VF_FOLDER) {
        vf_text_add(self.out, "/");
        memcpy(path + strlen(path), "/", 2);
        self.folder = path;
        return vf_fs_list(self.fs, path, describe_name, &self);
    }
    if (vf_fs_readlink(self.fs, path, target, sizeof target) > 0) {
        vf_text_printf(self.out, ">%s", target);
        return 0;
    }
    vf_contents contents;
    VF_ASSERT_EQ(vf_fs_read_file(self.fs, path, &contents), 0);
    vf_text_add(self.out, "=");
    for (size_t i = 0; i < contents.size; i++)
        vf_text_add_bytes(self.out, contents.bytes[i] ? &contents.bytes[i] : ".", 1);
    free(contents.bytes);
    return 0;
}

const char *describe_files(vf_fs fs, bool in_detail) {
    vf_text out = {0};
    VF_ASSERT_EQ(vf_fs_list(fs, ".", describe_name, &(describer){fs, "", in_detail, &out}), 0);
    const char *text = vf_format("%s", vf_text_chars(&out));
    vf_text_free(&out);
    return text;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *states_of(vf_fake_fs *fake, size_t acknowledged) {
    const char *states[64], *joined = "";
    size_t count = 0;
    VF_POWER_CUTS(cut, fake, .sector = 2) {
        const char *state = describe_files(cut->fs, false);
        VF_ASSERT_LT(count, 64);
        if (cut->acknowledged == acknowledged) states[count++] = state;
    }
    qsort(states, count, sizeof *states, by_text);
    for (size_t i = 0; i < count; i++) joined = vf_format("%s[%s]", joined, states[i]);
    return joined;
}

int write_at(vf_fs fs, const char *path, int64_t offset, const char *text) {
    vf_file file;
    const int error = vf_fs_open(fs, path, VF_OPEN_WRITE | VF_OPEN_CREATE, &file);
    if (error) return error;
    VF_ASSERT_EQ(vf_file_pwrite(file, text, strlen(text), offset), strlen(text));
    return vf_file_close(file);
}

int truncate_to(vf_fs fs, const char *path, int64_t size) {
    vf_file file;
    const int error = vf_fs_open(fs, path, VF_OPEN_WRITE, &file);
    if (error) return error;
    VF_ASSERT_EQ(vf_file_truncate(file, size), 0);
    return vf_file_close(file);
}

int sync_path(vf_fs fs, const char *path) {
    vf_file file;
    const int error = vf_fs_open(fs, path, VF_OPEN_READ, &file);
    if (error) return error;
    const int result = vf_file_sync(file);
    vf_file_close(file);
    return result;
}
