/* Starting the journal: the tree as it stands is frozen, and the fake carries on over it. */
#include <vfake/fakes/power.h>

#include "fake.h"

static void freeze_tree(vf_fake_fs *fake) {
    vf_tree *frozen = fake->tree;
    vf_journal_clear(&fake->journal);
    fake->journal.start = frozen;
    vf_fake_fs_mount(fake, vf_tree_new(frozen), fake->root->id, fake->folder->id);
    for (size_t i = 0; i < fake->files.slots.count; i++) {
        vf_open_file *file = &fake->files.slots.items[i];
        if (!file->inode) continue;
        file->inode = vf_tree_inode(fake->tree, file->inode->id);
        /* A file with no name does not outlive a cut. */
        if (file->inode->opens++ == 0 && file->inode->links == 0)
            frozen->used -= vf_inode_stored(file->inode);
    }
}

void vf_power_watch(vf_fake_fs *fake) {
    vf_own_lock(fake->lock);
    const bool is_gone = !fake->tree, in_loop = fake->journal.loop;
    if (!is_gone && !in_loop) freeze_tree(fake);
    vf_own_unlock(fake->lock);
    if (is_gone) vf_panic(VF_ERR_DISPOSED, "vf_power_watch on a crash state whose loop is over");
    if (in_loop)
        vf_panic(VF_ERR_IN_USE, "vf_power_watch on a fake whose VF_POWER_CUTS loop has not ended; "
                                "to cut the recovery, watch cut->fake");
}

void vf_power_acknowledge(vf_fake_fs *fake) {
    vf_own_lock(fake->lock);
    const bool is_watched = fake->journal.start;
    if (is_watched) vf_journal_add(&fake->journal, &(vf_step){0});
    vf_own_unlock(fake->lock);
    if (!is_watched)
        vf_panic(VF_ERR_INVALID, "vf_power_acknowledge needs vf_power_watch before the workload");
}
