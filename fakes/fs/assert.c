/* Assertions about files, on any provider. */
#include "fake.h"

#include <string.h>

#include <vfake/check/fault.h>

static void remark_about_files(void *text) { vf_remark("%s", (const char *)text); }

/* The failure itself ends the test, so what explains it has to wait for the clean-up. */
static void explain_files_later(vf_fs fs, const char *path, const char *finding) {
    vf_text report = {0};
    vf_text_printf(&report, "    \"%s\": %s\n", path, finding);
    vf_fake_fs *fake = vf_fake_fs_behind(fs);
    if (fake) {
        vf_text_add(&report, "the fake file system held:\n");
        vf_fake_fs_add_tree(fake, &report);
    }
    vf_at_teardown(remark_about_files, vf_format("%s", vf_text_chars(&report)));
    vf_text_free(&report);
}

vf_detail_stop vf_detail_exists(const char *headline, bool wanted, vf_fs fs, const char *path) {
    vf_stat status;
    vf_faults_pause();
    const int result = vf_fs_lstat(vf_fs_bypass(fs), path, &status);
    vf_faults_resume();
    const bool holds = wanted ? result == 0 : result == -ENOENT || result == -ENOTDIR;
    if (!holds) explain_files_later(fs, path, result == 0 ? "it exists" : strerror(-result));
    return vf_detail_true(headline, holds);
}

static vf_detail_stop compare_file(const char *headline, vf_fs fs, const char *path,
                                   const void *expected, size_t size, bool as_text) {
    vf_contents contents = {0};
    const bool is_fake = vf_fake_fs_behind(fs);
    vf_faults_pause();
    if (is_fake) vf_own_enter();
    const int result = vf_fs_read_file(vf_fs_bypass(fs), path, &contents);
    if (is_fake) vf_own_leave();
    vf_faults_resume();
    if (result < 0) {
        explain_files_later(fs, path, strerror(-result));
        return vf_detail_true(headline, false);
    }
    if (expected && contents.size == size && memcmp(contents.bytes, expected, size) == 0) {
        vf_heap_free(contents.bytes);
        return vf_detail_true(headline, true);
    }
    vf_at_teardown(vf_heap_free, contents.bytes);
    if (as_text && strlen(contents.bytes) == contents.size)
        return VF_DETAIL_EQ(headline, contents.bytes, (const char *)expected);
    return vf_detail_bytes(headline, contents.bytes, contents.size, expected, size);
}

vf_detail_stop vf_detail_file(const char *headline, vf_fs fs, const char *path, const char *text) {
    return compare_file(headline, fs, path, text, text ? strlen(text) : SIZE_MAX, true);
}

vf_detail_stop vf_detail_file_bytes(const char *headline, vf_fs fs, const char *path,
                                    const void *bytes, size_t size) {
    return compare_file(headline, fs, path, bytes, size, false);
}
