/* The service is wired for real, once. Each test then asks for just what it talks about. */
#include <vfake/data.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include "backups.h"

VF_SUITE("example.backups");

VF_SERVICE(backup_store *) {
    return VF_NEW(backup_store, .fs = VF_GET(vf_fs), .folder = VF_GET(vf_test_dir));
}

VF_SERVICE(backup_policy *) {
    return VF_NEW(backup_policy, .clock = VF_GET(vf_clock), .interval = vf_any_int(2, 1000000));
}

VF_SERVICE(backup_service *) {
    return VF_NEW(backup_service, .store = VF_GET(backup_store *),
                  .policy = VF_GET(backup_policy *));
}

VF_TEST_WITH(backup_of_a_missing_file_fails, (backup_service *, service), (vf_test_file, file)) {
    VF_ASSERT_EQ(backup_if_due(service, file), BACKUP_FAILED);
}

VF_TEST_WITH(backup_is_due_again_after_the_interval, (backup_service *, service),
             (backup_policy *, policy), (vf_fake_clock *, clock), (vf_test_file, existing_file)) {
    VF_ASSERT_EQ(backup_if_due(service, existing_file), BACKUP_MADE);

    vf_fake_clock_advance(clock, policy->interval - 1);
    VF_ASSERT_EQ(backup_if_due(service, existing_file), BACKUP_NOT_DUE);

    vf_fake_clock_advance(clock, 1);
    VF_ASSERT_EQ(backup_if_due(service, existing_file), BACKUP_MADE);
}

VF_TEST_WITH((restore_brings_back_any_contents, .runs = 200), (backup_service *, service),
             (vf_fs, fs), (vf_test_file, file)) {
    const size_t size = (size_t)vf_any_int(0, 5000);
    const unsigned char *contents = vf_any_bytes(size);
    vf_fs_write_file(fs, file, contents, size);
    backup_if_due(service, file);
    vf_fs_unlink(fs, file);

    VF_ASSERT_EQ(backup_restore(service, file), 0);

    VF_ASSERT_FILE_BYTES(fs, file, contents, size);
}

VF_TEST_WITH((backup_that_fails_keeps_the_old_copy, .sweep = true), (vf_fake_fs *, disk),
             (vf_test_file, file)) {
    VF_SUPPLY(backup_policy *, VF_NEW(backup_policy, .clock = VF_GET(vf_clock), .interval = 0));
    const backup_service *service = VF_GET(backup_service *);
    vf_faults_pause();
    vf_fake_fs_put(disk, file, "old");
    backup_if_due(service, file);
    vf_fake_fs_put(disk, file, "new");
    vf_faults_resume();

    const backup_result result = backup_if_due(service, file);

    vf_faults_pause();
    backup_restore(service, file);
    VF_ASSERT_FILE(VF_GET(vf_fs), file, result == BACKUP_MADE ? "new" : "old");
}
