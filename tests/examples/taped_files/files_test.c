/* The real file system, recorded once, holds the fake one to account wherever the tests run.
 *
 * To record the tape again, name an empty folder: RECORD_IN=/tmp/empty
 * build/tests/examples/taped_files/run */
#include <vfake/factory.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/twins.h>
#include <vfake/tape.h>
#include <vfake/test.h>

#include <stdlib.h>

VF_SUITE("example.taped_files");

VF_TAPE(vf_fs, VF_FS_METHODS);

#define TAPE "tests/examples/taped_files/linux.tape"

/* Nothing is asserted here, since whatever the real one answers is right. Errors are results, whose
 * numbers differ between systems, so these calls meet only errors that all systems number alike. */
static void use_files(vf_fs fs) {
    vf_file file = {0};
    vf_stat status;
    char bytes[32];
    vf_fs_mkdir(fs, "saves");
    vf_fs_mkdir(fs, "saves");
    vf_fs_open(fs, "saves/missing", VF_OPEN_READ, &file);
    vf_fs_open(fs, "saves/draft", VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE, &file);
    vf_file_write(file, "level 1\n", 8);
    vf_file_pwrite(file, "2", 1, 6);
    vf_file_truncate(file, 12);
    vf_file_seek(file, -6, VF_SEEK_END);
    while (vf_file_read(file, bytes, 4) > 0) continue;
    vf_fs_rename(fs, "saves/draft", "saves/game");
    vf_fs_link(fs, "saves/game", "backup");
    vf_fs_symlink(fs, "saves/game", "latest");
    vf_fs_readlink(fs, "latest", bytes, sizeof bytes);
    vf_fs_chmod(fs, "latest", 0600);
    vf_fs_stat(fs, "backup", &status);
    vf_fs_unlink(fs, "saves/game");
    vf_fs_stat(fs, "latest", &status);
    vf_fs_mkdir(fs, "backup/inside");
    vf_file_pread(file, bytes, sizeof bytes, 0);
    vf_file_close(file);
}

#if VF_DETAIL_HAS_FORK
static void free_factory(void *factory) { vf_factory_free(factory); }

VF_TEST(record_the_real_one) {
    const char *folder = getenv("RECORD_IN");
    if (!folder) vf_skip("RECORD_IN names no folder");
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    vf_fs real = {0};
    VF_ASSERT_EQ(vf_system_fs_open(factory, folder, &real), 0);
    use_files(vf_fs_tape_record(real, TAPE));
    VF_ASSERT_OK(vf_fs_dispose(real));
}
#endif

VF_TEST_WITH(the_fake_answers_as_the_real_one_did, (vf_fs, fake)) { vf_fs_tape_check(fake, TAPE); }

VF_TEST(the_tape_stands_in_for_the_real_one) { use_files(vf_fs_tape_replay(TAPE)); }
