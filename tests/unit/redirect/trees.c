/* glob, ftw, nftw and fts find in a provider what they find on the disk. */
#include <dirent.h>
#include <ftw.h>
#include <glob.h>
#include <sys/syscall.h>

#include <vfake/fakes/allocator.h>

#ifdef __GLIBC__
#include <fts.h>
#endif

#include "places.h"

VF_SUITE("redirect.trees");
PLACES;

enum { MOST_NOTES = 32 };
static const char *notes[MOST_NOTES];
static size_t note_count;

static void note(const char *text) {
    VF_ASSERT_LT(note_count, MOST_NOTES);
    notes[note_count++] = text;
}

static int compare_notes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *take_notes(void) {
    const char *all = "";
    for (size_t i = 0; i < note_count; i++) all = vf_format("%s%s%s", all, i ? " " : "", notes[i]);
    note_count = 0;
    return all;
}

/* The kernel lists a folder in no set order. */
static const char *take_sorted_notes(void) {
    qsort(notes, note_count, sizeof *notes, compare_notes);
    return take_notes();
}

static void plant_tree(void) {
    note_count = 0;
    VF_ASSERT_EQ(mkdir("t", 0777) | mkdir("t/d", 0777), 0);
    put("t/a.c", "1"), put("t/d/b.c", "22");
    VF_ASSERT_EQ(symlink("none", "t/lost") | symlink("..", "t/d/up"), 0);
}

static int note_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    const char *kind = type == FTW_F    ? vf_format("%d", (int)status->st_size)
                       : type == FTW_D  ? "D"
                       : type == FTW_DP ? "DP"
                       : type == FTW_SL ? "SL"
                                        : "?";
    note(vf_format("%.*s|%s:%d:%s", place->base, path, path + place->base, place->level,
                   type == FTW_SLN ? "SLN" : kind));
    return 0;
}

IN_EACH_PLACE(nftw_gives_each_entrys_kind_and_place) {
    plant_tree();
    VF_ASSERT_EQ(nftw("t", note_entry, 4, FTW_PHYS), 0);
    VF_ASSERT_EQ(take_sorted_notes(),
                 "t/d/|b.c:2:2 t/d/|up:2:SL t/|a.c:1:1 t/|d:1:D t/|lost:1:SL |t:0:D");
    VF_ASSERT_EQ(nftw("t", note_entry, 4, FTW_DEPTH), 0);
    VF_ASSERT_EQ(take_sorted_notes(), "t/d/|b.c:2:2 t/|a.c:1:1 t/|d:1:DP t/|lost:1:SLN |t:0:DP");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    return (void)status, (void)type, (void)place, remove(path);
}

static int stop_at_a_file(const char *path, const struct stat *status, int type) {
    return (void)path, (void)status, type == FTW_F ? 7 : 0;
}

IN_EACH_PLACE(a_walk_can_stop_early_or_remove_a_tree) {
    plant_tree();
    VF_ASSERT_EQ(ftw("t", stop_at_a_file, 4), 7);
    VF_ASSERT_EQ(nftw("t", remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    ASSERT_FAILS(nftw("t", remove_entry, 4, 0), ENOENT);
}

static int is_source(const struct dirent *entry) { return strstr(entry->d_name, ".c") != NULL; }

IN_EACH_PLACE(readdir_r_and_scandir_copy_entries) {
    plant_tree();
    DIR *folder = opendir("t/d");
    struct dirent entry, *found = NULL, **list = NULL;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    while (readdir_r(folder, &entry, &found) == 0 && found) note(vf_format("%s", entry.d_name));
#pragma GCC diagnostic pop
    VF_ASSERT_EQ(take_sorted_notes(), ". .. b.c up");
#ifdef __GLIBC__
    VF_ASSERT_EQ(scandirat(dirfd(folder), "..", &list, is_source, NULL), 1);
#else
    VF_ASSERT_EQ(scandir("t", &list, is_source, NULL), 1);
#endif
    VF_ASSERT_EQ(list[0]->d_name, "a.c");
    free(list[0]), free(list);
    VF_ASSERT_EQ(closedir(folder), 0);
}

static void note_raw_entries(int fd) {
    _Alignas(uint64_t) char bytes[56];
    for (long size; (size = syscall(SYS_getdents64, (long)fd, bytes, sizeof bytes)) > 0;) {
        unsigned short length = 0;
        for (long at = 0; at < size; at += length) {
            memcpy(&length, bytes + at + offsetof(struct dirent, d_reclen), sizeof length);
            note(vf_format("%s", bytes + at + offsetof(struct dirent, d_name)));
        }
    }
}

IN_EACH_PLACE(getdents64_fills_a_small_buffer_again_and_again) {
    plant_tree();
    const int fd = open("t", O_RDONLY);
    ASSERT_FAILS(syscall(SYS_getdents64, (long)fd, &(uint64_t){0}, 8L), EINVAL);
    note_raw_entries(fd);
    VF_ASSERT_EQ(take_sorted_notes(), ". .. a.c d lost");
    VF_ASSERT_EQ(unlink("t/lost") | lseek(fd, 0, SEEK_SET), 0);
    note_raw_entries(fd);
    VF_ASSERT_EQ(take_sorted_notes(), ". .. a.c d");
    VF_ASSERT_EQ(close(fd), 0);
}

#ifdef __GLIBC__
static int note_if_near(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    if (type == FTW_F && access(path + place->base, F_OK) == 0) note(vf_format("%s", path));
    return strcmp(path, "t/e") == 0 ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
}

IN_EACH_PLACE(nftw_can_change_folder_and_skip_one) {
    plant_tree();
    VF_ASSERT_EQ(mkdir("t/e", 0777), 0);
    put("t/e/hidden", "");
    VF_ASSERT_EQ(nftw("t/", note_if_near, 4, FTW_PHYS | FTW_CHDIR | FTW_ACTIONRETVAL), 0);
    VF_ASSERT_EQ(take_sorted_notes(), "t/a.c t/d/b.c");
    VF_ASSERT_EQ(access("t", F_OK), 0);
}

IN_EACH_PLACE(glob_matches_names) {
    plant_tree();
    glob_t found = {0};
    VF_ASSERT_EQ(glob("t/*.h", 0, NULL, &found), GLOB_NOMATCH);
    VF_ASSERT_EQ(glob("t/{[ad]*,*/b.?}", GLOB_BRACE | GLOB_MARK, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) note(found.gl_pathv[i]);
    VF_ASSERT_EQ(take_notes(), "t/a.c t/d/ t/d/b.c");
    globfree(&found);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* The walk gives the instruction to the entry of that name, the first time that it meets it. */
static const char *fts_notes(int options, const char *name, int instruction) {
    static const char *const kinds[] = {
        [FTS_D] = "D",   [FTS_DC] = "DC", [FTS_DP] = "DP",        [FTS_F] = "F",
        [FTS_NS] = "NS", [FTS_SL] = "SL", [FTS_SLNONE] = "SLNONE"};
    FTS *walk = fts_open((char *[]){vf_format("t"), vf_format("z"), NULL}, options, by_name);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        note(vf_format("%s:%s", entry->fts_path, kinds[entry->fts_info]));
        if (!instruction || strcmp(entry->fts_name, name) != 0) continue;
        VF_ASSERT_EQ(fts_set(walk, entry, instruction), 0);
        instruction = 0;
    }
    VF_ASSERT_EQ(errno, 0);
    VF_ASSERT_EQ(fts_close(walk), 0);
    return take_notes();
}

IN_EACH_PLACE(fts_walks_in_order_and_takes_instructions) {
    plant_tree();
    VF_ASSERT_EQ(fts_notes(FTS_LOGICAL, "", 0),
                 "t:D t/a.c:F t/d:D t/d/b.c:F t/d/up:DC t/d:DP t/lost:SLNONE t:DP z:NS");
    VF_ASSERT_EQ(fts_notes(FTS_PHYSICAL, "d", FTS_SKIP),
                 "t:D t/a.c:F t/d:D t/d:DP t/lost:SL t:DP z:NS");
    VF_ASSERT_EQ(fts_notes(FTS_PHYSICAL, "up", FTS_FOLLOW),
                 "t:D t/a.c:F t/d:D t/d/b.c:F t/d/up:SL t/d/up:DC t/d:DP t/lost:SL t:DP z:NS");
}

IN_EACH_PLACE(fts_lists_children_and_can_close_half_way) {
    plant_tree();
    FTS *walk = fts_open((char *[]){vf_format("./t"), NULL}, FTS_PHYSICAL, by_name);
    VF_ASSERT_EQ((const char *)fts_read(walk)->fts_name, "t");
    for (const FTSENT *child = fts_children(walk, 0); child; child = child->fts_link)
        note(child->fts_name);
    VF_ASSERT_EQ(take_notes(), "a.c d lost");
    VF_ASSERT_EQ(fts_read(walk)->fts_statp->st_size, 1);
    VF_ASSERT_EQ(fts_close(walk), 0);
}
#endif

static int backwards(const struct dirent **a, const struct dirent **b) { return alphasort(b, a); }

IN_EACH_PLACE(scandir_takes_any_order_or_none) {
    put("a", ""), put("c", ""), put("b", "");
    struct dirent **entries = NULL;
    VF_ASSERT_EQ(scandir(".", &entries, NULL, backwards), 5);
    VF_ASSERT(*entries[0]->d_name == 'c' && *entries[1]->d_name == 'b');
    for (int i = 0; i < 5; i++) free(entries[i]);
    free((void *)entries);
    VF_ASSERT_EQ(scandir(".", &entries, NULL, NULL), 5);
    for (int i = 0; i < 5; i++) free(entries[i]);
    free((void *)entries);
}

VF_TEST_WITH(a_failed_listing_can_be_tried_again, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "d/f", "");
    vf_redirect(.fs = fs);
    DIR *folder = opendir("d");
    vf_fake_fs_fail(fake, "list", .error = EIO);
    VF_ASSERT(!readdir(folder) && errno == EIO);
    VF_ASSERT(readdir(folder) && readdir(folder));
    VF_ASSERT_EQ(readdir(folder)->d_name, "f");
    VF_ASSERT_EQ(close(dirfd(folder)), 0);
    rewinddir(folder);
    VF_ASSERT(!readdir(folder) && errno == EBADF);
    ASSERT_FAILS(closedir(folder), EBADF);
}

VF_TEST_WITH((scandir_leaks_nothing_when_it_fails, .sweep = true), (vf_fs, fs),
             (vf_fake_fs *, fake), (vf_allocator, memory)) {
    for (int i = 0; i < 12; i++) vf_fake_fs_put(fake, vf_format("d/%d", i), "");
    vf_redirect(.fs = fs, .allocator = memory);
    struct dirent **entries = NULL;
    const int count = scandir("d", &entries, NULL, alphasort);
    VF_ASSERT(count == 14 || (count == -1 && vf_faulted()), "%d", count);
    for (int i = 0; i < count; i++) free(entries[i]);
    if (count > 0) free((void *)entries);
}
