/* Each test plants a drift in the fake's own vtable, and fails when the twin notices. */
#include <vfake/data.h>
#include <vfake/test.h>

#include "contract/fs/compare.h"

static vf_fs_impl true_fs;
static vf_file_impl true_file;

static int unlink_with_posixs_errno(vf_fs self, const char *path) {
    const int result = true_fs.unlink(self, path);
    return result == -EISDIR ? -EPERM : result;
}

static int rename_without_replacing(vf_fs self, const char *from, const char *to) {
    vf_stat source, target;
    const bool replaces = true_fs.lstat(self, from, &source) == 0 &&
                          true_fs.lstat(self, to, &target) == 0 && source.type == target.type &&
                          source.id != target.id;
    return replaces ? -EEXIST : true_fs.rename(self, from, to);
}

static int link_as_a_symlink(vf_fs self, const char *from, const char *to) {
    const int result = true_fs.link(self, from, to);
    return result == 0 && true_fs.unlink(self, to) == 0 ? true_fs.symlink(self, from, to) : result;
}

/* An append should leave the position at the new end of the file. */
static ptrdiff_t write_and_advance(vf_file self, const void *bytes, size_t size) {
    const int64_t before = true_file.seek(self, 0, VF_SEEK_CUR);
    const ptrdiff_t count = true_file.write(self, bytes, size);
    if (count > 0) true_file.seek(self, before + count, VF_SEEK_SET);
    return count;
}

static ptrdiff_t pwrite_without_its_last_byte(vf_file self, const void *bytes, size_t size,
                                              int64_t offset) {
    const ptrdiff_t count = true_file.pwrite(self, bytes, size, offset);
    if (count > 0) true_file.pwrite(self, "", 1, offset + count - 1);
    return count;
}

static void *writable(const void *impl) {
    return vf_handle_to_pointer(vf_handle_from_pointer(impl));
}

static void plant_drift(vf_fs fake) {
    vf_file folder;
    VF_ASSERT_EQ(vf_fs_open(fake, ".", VF_OPEN_READ, &folder), 0);
    vf_fs_impl *fs = writable(fake.impl);
    vf_file_impl *file = writable(folder.impl);
    vf_file_close(folder);
    true_fs = *fs;
    true_file = *file;
    switch (*vf_variant()) {
    case 'e': fs->unlink = unlink_with_posixs_errno; break;
    case 'r': fs->rename = rename_without_replacing; break;
    case 'l': fs->link = link_as_a_symlink; break;
    case 'a': file->write = write_and_advance; break;
    default: file->pwrite = pwrite_without_its_last_byte;
    }
}

VF_TEST(in, .variants = "errno,rename,link,append,data", .runs = 5000, .timeout = 300) {
    comparison *self = begin_comparison(true);
    self->tamper = plant_drift;
    compare_round(self, vf_any_int(0, 100));
}
