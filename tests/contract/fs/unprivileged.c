#include "unprivileged.h"

#include <vfake/test.h>

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vfake/check/text.h>

enum { NOBODY = 65534 };

typedef struct {
    vf_fs fs;
    const char *path;
} demolition;

static int take_child_apart(const char *name, void *context) {
    const demolition *parent = context;
    vf_text path = {0};
    vf_text_printf(&path, "%s/%s", parent->path, name);
    take_apart(parent->fs, path.items);
    vf_text_free(&path);
    return 0;
}

static void read_both_ends(vf_fs fs, const char *path, int64_t size) {
    enum { END = 20000 };
    static char bytes[END];
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, path, VF_OPEN_READ, &file), 0);
    vf_file_pread(file, bytes, size < END ? (size_t)size : END, 0);
    if (size > END) vf_file_pread(file, bytes, END, size - END);
    vf_file_close(file);
}

void take_apart(vf_fs fs, const char *path) {
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_lstat(fs, path, &status), 0, "%s", path);
    if (status.type != VF_SYMLINK) VF_ASSERT_EQ(vf_fs_chmod(fs, path, 0700), 0);
    if (status.type == VF_REGULAR_FILE) read_both_ends(fs, path, status.size);
    if (status.type == VF_FOLDER)
        VF_ASSERT_EQ(vf_fs_list(fs, path, take_child_apart, &(demolition){fs, path}), 0);
    VF_ASSERT_EQ(status.type == VF_FOLDER ? vf_fs_rmdir(fs, path) : vf_fs_unlink(fs, path), 0);
}

static void regain_root(void *unused) {
    (void)unused;
    VF_ASSERT_EQ(seteuid(0), 0);
    VF_ASSERT_EQ(setegid(0), 0);
    prctl(PR_SET_DUMPABLE, 1); /* a change of user clears it, and LeakSanitizer needs it */
}

static void restore_umask(void *mask) { umask(*(mode_t *)mask); }

static void remove_own_folder(void *path) {
    vf_factory *factory = vf_factory_new(NULL);
    take_apart(open_system_fs(factory, "/"), path);
    vf_factory_free(factory);
}

const char *enter_unprivileged_folder(void) {
    vf_at_teardown(restore_umask, VF_NEW(mode_t, umask(022)));
    if (geteuid() == 0) {
        vf_at_teardown(regain_root, NULL);
        VF_ASSERT_EQ(setegid(NOBODY), 0);
        VF_ASSERT_EQ(seteuid(NOBODY), 0);
    }
    const char *base = getenv("TMPDIR");
    if (!base || *base != '/' || faccessat(AT_FDCWD, base, W_OK | X_OK, AT_EACCESS) != 0)
        base = "/tmp";
    char *path = mkdtemp(vf_format("%s/vfake-fs-XXXXXX", base));
    VF_ASSERT(path, "cannot make a folder in %s", base);
    path = realpath(path, vf_alloc(PATH_MAX));
    VF_ASSERT(path);
    vf_at_teardown(remove_own_folder, path);
    VF_ASSERT_EQ(chmod(path, 0755), 0);
    return path;
}

static void note_survivor(const vf_survivor *survivor, void *unused) {
    (void)unused;
    if (strcmp(survivor->type, "vf_file") == 0 && !vf_test_cut_short())
        vf_record_failure(NULL, "the real file \"%s\" was left open", survivor->name);
}

static void free_factory(void *factory) { vf_factory_free(factory); }

vf_factory *factory_for_test(void) {
    vf_factory *factory = vf_factory_new(&(vf_factory_options){.on_survivor = note_survivor});
    vf_at_teardown(free_factory, factory);
    return factory;
}

vf_fs open_system_fs(vf_factory *factory, const char *folder) {
    vf_fs fs;
    VF_ASSERT_EQ(vf_system_fs_open(factory, folder, &fs), 0, "%s", folder);
    return fs;
}
