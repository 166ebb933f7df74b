/* Starting the journal: the tree as it stands is frozen, and the fake carries on over it. */
#include <vfake/fakes/power.h>

#include "../fs/volume.h"

static void collect_unless_open(fs_tree *frozen, const fs_tree *live, uint64_t id) {
    if (!vf_tree_find(live, id)) vf_tree_collect(frozen, vf_tree_find(frozen, id));
}

/* A later watch brings the frozen tree up to date. Laying tree upon tree would slow every call. */
static fs_tree *catch_up(const fs_journal *journal, const fs_tree *live) {
    fs_tree *frozen = journal->start;
    for (size_t i = 0; i < journal->steps.count; i++) {
        const fs_step *step = journal->steps.items[i];
        fs_inode *inode = step_creates(step) ? vf_step_add_inode(step, frozen)
                                             : vf_tree_inode(frozen, step->inode);
        if (inode) vf_step_apply(step, frozen, inode);
    }
    for (size_t i = 0; i < journal->steps.count; i++) {
        collect_unless_open(frozen, live, journal->steps.items[i]->inode);
        collect_unless_open(frozen, live, journal->steps.items[i]->replaced);
    }
    frozen->used = live->used;
    return frozen;
}

static void freeze_tree(vf_fake_fs *fake) {
    fs_tree *old = fake->tree, *frozen = fake->journal.start ? catch_up(&fake->journal, old) : old;
    vf_journal_clear(&fake->journal);
    fake->journal.start = frozen;
    fake->status.limit_was_hit = false;
    vf_volume_mount(fake, vf_tree_new(frozen), fake);
    VF_LIST_EACH(link, &fake->files.oldest_first) {
        fs_open_file *file = VF_CONTAINER(fs_open_file, link, link);
        file->inode->opens--;
        file->inode = vf_tree_inode(fake->tree, file->inode->id);
        /* A file with no name does not outlive a cut. */
        if (file->inode->opens++ == 0 && file->inode->links == 0)
            frozen->used -= inode_stored(file->inode);
    }
    if (old != frozen) vf_tree_free(old);
}

static void replay_watch(void *fake, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    vf_power_watch(fake);
}

void vf_power_watch(vf_fake_fs *fake) {
    vf_fakes_lock();
    const bool is_gone = !fake->tree, in_loop = fake->journal.running_loop;
    if (!is_gone && !in_loop) {
        freeze_tree(fake);
        vf_death_log(fake->born, replay_watch, fake, NULL, 0);
    }
    vf_fakes_unlock();
    if (is_gone) vf_panic(VF_ERR_DISPOSED, "vf_power_watch on a crash state whose loop is over");
    if (in_loop)
        vf_panic(VF_ERR_IN_USE, "vf_power_watch on a fake whose VF_POWER_CUTS loop has not ended; "
                                "to cut the recovery, watch cut->fake");
}

void vf_power_acknowledge(vf_fake_fs *fake) {
    vf_fakes_lock();
    const bool is_watched = fake->journal.start;
    if (is_watched) vf_volume_take_step(fake, &(fs_step){0}, NULL);
    vf_fakes_unlock();
    if (!is_watched)
        vf_panic(VF_ERR_INVALID, "vf_power_acknowledge needs vf_power_watch before the workload");
}
