#include "survives.h"

#include <vfake/fakes/power.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

static bool holds(vf_fs fs, const char *text) {
    vf_contents save;
    if (vf_fs_read_file(fs, "save", &save) != 0) return false;
    const bool same = save.size == strlen(text) && strcmp(save.bytes, text) == 0;
    free(save.bytes);
    return same;
}

void assert_survives_power_cuts(int (*save)(vf_fs fs, const char *text)) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "save", "level 1");

    vf_power_watch(fake);
    const int error = save(vf_fake_fs_resource(fake), "level 2");
    VF_ASSERT_EQ(error != 0, vf_faulted());
    if (!error) vf_power_acknowledge(fake);

    vf_faults_pause();
    VF_POWER_CUTS(cut, fake) {
        if (cut->acknowledged || !holds(cut->fs, "level 1"))
            VF_ASSERT_FILE(cut->fs, "save", "level 2");
    }
}
