/* Assertions about files, on any provider. */
#include "volume.h"

#include <string.h>

#include <vfake/check/fault.h>

static void remark_about_files(void *text) { vf_remark("%s", (const char *)text); }

/* The failure itself ends the test, so what explains it has to wait for the clean-up. */
static void explain_files_later(vf_fs fs, const char *path, const char *finding) {
    vf_text report = {0};
    vf_text_printf(&report, "    \"%s\": %s\n", path ? path : "(NULL)", finding);
    vf_fake_fs *fake = vf_volume_behind(fs);
    if (fake) {
        vf_text_add(&report, "the fake file system held:\n");
        vf_volume_add_tree(fake, &report);
    }
    vf_at_teardown(remark_about_files, vf_format("%s", vf_text_chars(&report)));
    vf_text_free(&report);
}

vf_detail_stop vf_detail_exists(const char *headline, bool wanted, vf_fs fs, const char *path) {
    vf_stat status;
    vf_faults_pause();
    const int result = vf_fs_lstat(vf_fs_bypass(fs), path, &status);
    vf_faults_resume();
    const bool is_empty = path && !*path;
    const bool holds =
        wanted ? result == 0 : !is_empty && (result == -ENOENT || result == -ENOTDIR);
    if (!holds)
        explain_files_later(fs, path,
                            result == 0 ? "it exists"
                            : is_empty  ? "an empty path names nothing"
                                        : strerror(-result));
    return vf_detail_true(headline, holds);
}

/* vf_fs_read_file would call malloc, which the test may have mocked. A file that is far too long
 * gives -EFBIG, since a sparse one may not fit in memory. */
static int read_for_comparing(vf_fs fs, const char *path, size_t expected_size, vf_text *out) {
    enum { MOST_EXTRA_BYTES = 1 << 24 };
    char bytes[1024];
    vf_file file;
    ptrdiff_t count;
    while ((count = vf_fs_open(fs, path, VF_OPEN_READ, &file)) == -EINTR) continue;
    if (count < 0) return (int)count;
    while (out->count <= expected_size + MOST_EXTRA_BYTES &&
           ((count = vf_file_read(file, bytes, sizeof bytes)) > 0 || count == -EINTR))
        if (count > 0) vf_text_add_bytes(out, bytes, (size_t)count);
    const int closed = vf_file_close(file);
    return count > 0 ? -EFBIG : count < 0 ? (int)count : closed;
}

static vf_detail_stop compare_file(const char *headline, vf_fs fs, const char *path,
                                   const void *expected, size_t size, bool as_text) {
    vf_text contents = {0};
    vf_faults_pause();
    const int result = read_for_comparing(vf_fs_bypass(fs), path, size, &contents);
    vf_faults_resume();
    const char *bytes = vf_text_chars(&contents);
    if (result == 0 && expected && contents.count == size && memcmp(bytes, expected, size) == 0) {
        vf_text_free(&contents);
        return vf_detail_true(headline, true);
    }
    vf_at_teardown(vf_heap_free, contents.items);
    if (result < 0) {
        explain_files_later(fs, path, strerror(-result));
        return vf_detail_true(headline, false);
    }
    if (as_text && strlen(bytes) == contents.count)
        return VF_DETAIL_EQ(headline, bytes, (const char *)expected);
    return vf_detail_bytes(headline, bytes, contents.count, expected, size);
}

vf_detail_stop vf_detail_file(const char *headline, vf_fs fs, const char *path, const char *text) {
    return compare_file(headline, fs, path, text, text ? strlen(text) : SIZE_MAX, true);
}

vf_detail_stop vf_detail_file_bytes(const char *headline, vf_fs fs, const char *path,
                                    const void *bytes, size_t size) {
    return compare_file(headline, fs, path, bytes, size, false);
}
