/* The ready-made twins of file systems. */
#include <vfake/fakes/fs.h>
#include <vfake/fakes/twins.h>
#include <vfake/test.h>

#include "support/failure.h"

VF_SUITE("unit.twin.files");

static vf_fake_fs *second;

static vf_fs twin_of_fakes(void) {
    vf_fake_fs *first = vf_fake_fs_new(NULL);
    second = vf_fake_fs_new(NULL);
    vf_fake_fs_put(first, "shifts the inode numbers", "");
    VF_ASSERT_EQ(vf_fs_unlink(vf_fake_fs_direct(first), "shifts the inode numbers"), 0);
    return vf_fs_twin_new(vf_fake_fs_resource(first), vf_fake_fs_resource(second));
}

static int count_name(const char *name, void *count) {
    *(int *)count += *name != '\0';
    return 0;
}

VF_TEST(a_twin_of_file_systems_gives_twins_of_files) {
    const vf_fs both = twin_of_fakes();
    vf_stat status;
    int names = 0;
    VF_ASSERT_EQ(vf_fs_write_file(both, "a", "text", 4), 0);
    VF_ASSERT_FILE(vf_fake_fs_direct(second), "a", "text");
    VF_ASSERT_FILE(both, "a", "text");
    VF_ASSERT_EQ(vf_fs_stat(both, "a", &status), 0);
    VF_ASSERT_EQ(vf_fs_stat(both, "b", &status), -ENOENT);
    VF_ASSERT_EQ(vf_fs_list(both, ".", count_name, &names), 0);
    VF_ASSERT_EQ(names, 1);
}

static vf_fs twin_that_differs(const char *path, const char *contents) {
    const vf_fs both = twin_of_fakes();
    VF_ASSERT_EQ(vf_fs_write_file(both, "a", "text", 4), 0);
    vf_fake_fs_put(second, path, contents);
    return both;
}

static void stats(void) { vf_fs_stat(twin_that_differs("a", "longer"), "a", &(vf_stat){0}); }
static void lists(void) { vf_fs_list(twin_that_differs("b", ""), ".", count_name, &(int){0}); }
static void resolves(void) { vf_fs_real_path(twin_that_differs("b", ""), "b", (char[9]){0}, 9); }

static const struct {
    const char *name;
    void (*body)(void);
} differences[] = {
    {".size = 6", stats},
    {"actual:   0, after \"a\" \"b\"", lists},
    {"differ at vf_fs.real_path(", resolves},
};

VF_TEST_EACH(catches, differences) { VF_ASSERT_CONTAINS(failure_of(row->body), row->name); }
