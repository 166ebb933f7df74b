/* Debian's GLib and GIO, which reserve space, splice, and ask for extended attributes. */
#include <gio/gio.h>

#include <vfake/fakes/power.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect.glib");

VF_TEST_WITH(replaces_a_file_whole_or_not_at_all, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "a", "old");
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    VF_ASSERT(g_file_set_contents("a", "newer", -1, NULL));
    VF_ASSERT_FILE(fs, "a", "newer");
    VF_POWER_CUTS(cut, fake) {
        vf_redirect(.fs = cut->fs);
        char *text = NULL;
        VF_ASSERT(g_file_get_contents("a", &text, NULL, NULL));
        VF_ASSERT(g_str_equal(text, "old") || g_str_equal(text, "newer"), "%s", text);
        g_free(text);
    }
}

VF_TEST_WITH(hears_of_a_full_disk, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_set_quota(fake, 2);
    vf_redirect(.fs = fs);
    GError *error = NULL;
    VF_ASSERT(!g_file_set_contents("a", "hello", -1, &error));
    VF_ASSERT_EQ(error->code, G_FILE_ERROR_NOSPC);
    g_error_free(error);
}

VF_TEST_WITH(copies_a_file_with_all_its_attributes, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "/a", "hello");
    vf_redirect(.fs = fs);
    GFile *from = g_file_new_for_path("/a"), *to = g_file_new_for_path("/b");
    VF_ASSERT(g_file_copy(from, to, G_FILE_COPY_ALL_METADATA, NULL, NULL, NULL, NULL));
    GFileInfo *info = g_file_query_info(to, "*", G_FILE_QUERY_INFO_NONE, NULL, NULL);
    VF_ASSERT_EQ(g_file_info_get_size(info), 5);
    g_object_unref(info), g_object_unref(from), g_object_unref(to);
    VF_ASSERT_FILE(fs, "b", "hello");
}

static void save_own_name(gpointer name, gpointer unused) {
    (void)unused;
    g_file_set_contents(name, name, -1, NULL);
}

VF_TEST_WITH(saves_from_a_pool_of_threads, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    GThreadPool *pool = g_thread_pool_new(save_own_name, NULL, 2, TRUE, NULL);
    VF_ASSERT(g_thread_pool_push(pool, vf_format("a"), NULL));
    g_thread_pool_free(pool, FALSE, TRUE);
    VF_ASSERT_FILE(fs, "a", "a");
}
