/* Assertions about files, on any provider. */
#include "volume.h"

#include <string.h>

#include <vfake/check/fault.h>

static void remark_about_files(void *text) { vf_remark("%s", (const char *)text); }

/* A failed assertion ends the test, so the remark that explains it is left for teardown to print.
 */
static bool fail_about_file(const vf_detail_file_at *at, const char *finding) {
    vf_text report = {0};
    vf_text_printf(&report, "    \"%s\": %s\n", at->name ? at->name : "(NULL)", finding);
    vf_fake_fs *fake = vf_volume_behind(at->files);
    if (fake) {
        vf_text_add(&report, "the fake file system held:\n");
        vf_volume_add_tree(fake, &report);
    }
    vf_at_teardown(remark_about_files, vf_format("%s", vf_text_chars(&report)));
    vf_text_free(&report);
    return vf_detail_assert_true(at->site, false, false);
}

bool vf_detail_assert_exists(const vf_detail_file_at *at, bool wanted) {
    if (at->name && !*at->name) return fail_about_file(at, "an empty path names nothing");
    vf_stat status;
    vf_faults_pause();
    const int result = vf_fs_lstat(vf_fs_bypass(at->files), at->name, &status);
    vf_faults_resume();
    if (wanted ? result == 0 : result == -ENOENT || result == -ENOTDIR)
        return vf_detail_assert_true(at->site, true, false);
    return fail_about_file(at, result == 0 ? "it exists" : strerror(-result));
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

static bool compare_file(const vf_detail_file_at *at, const void *expected, size_t size,
                         bool as_text) {
    vf_text contents = {0};
    vf_faults_pause();
    const int result = read_for_comparing(vf_fs_bypass(at->files), at->name, size, &contents);
    vf_faults_resume();
    const char *bytes = vf_text_chars(&contents);
    if (result == 0 && expected && contents.count == size && memcmp(bytes, expected, size) == 0) {
        vf_text_free(&contents);
        return vf_detail_assert_true(at->site, true, false);
    }
    vf_at_teardown(vf_heap_free, contents.items);
    if (result < 0) return fail_about_file(at, strerror(-result));
    if (as_text && strlen(bytes) == contents.count)
        return vf_detail_assert_same_text(at->site, bytes, expected);
    return vf_detail_assert_bytes(at->site, bytes, contents.count, expected, size);
}

bool vf_detail_assert_file(const vf_detail_file_at *at, const char *text, vf_detail_extent extent) {
    if (!text) return compare_file(at, NULL, SIZE_MAX, true);
    const size_t size = vf_detail_text_size(text, extent);
    const bool has_nul = memchr(text, 0, size) != NULL;
    return compare_file(at, has_nul ? text : vf_detail_ended_text(NULL, text, extent), size,
                        !has_nul);
}

bool vf_detail_assert_file_bytes(const vf_detail_file_at *at, const void *bytes, size_t size) {
    return compare_file(at, bytes, size, false);
}
