/* Changing a volume, and recording the change for power cuts and for a death test's parent. */
#include "volume.h"

#include <vfake/check/scope.h>

void vf_volume_mount(vf_fake_fs *fake, fs_tree *tree, const vf_fake_fs *model) {
    fake->tree = tree;
    fake->root = vf_tree_inode(tree, model->root->id);
    fake->folder = vf_tree_inode(tree, model->folder->id);
    fake->folder->opens++;
}

static fs_inode *apply_to_volume(vf_fake_fs *fake, const fs_step *step, fs_inode *inode,
                                 bool is_childs) {
    fs_tree *tree = fake->tree;
    size_t size;
    fake->version = (fake->version | 1) + 1 + is_childs;
    if (fake->journal.start) VF_PUSH(fake->journal.steps, vf_step_pack(step, &size));
    if (step_creates(step)) inode = vf_step_add_inode(step, tree);
    if (!inode) return NULL;
    tree->used -= inode_stored(inode);
    vf_step_apply(step, tree, inode);
    tree->used += inode_stored(inode);
    if (step->replaced) vf_tree_collect(tree, vf_tree_inode(tree, step->replaced));
    if (step->removed.folder) vf_tree_collect(tree, inode);
    return inode;
}

/* A file that only the child had open is freed here as soon as it loses its name. */
static fs_inode *inode_of_childs_step(fs_tree *tree, const fs_step *step) {
    if (!step->inode || step_creates(step)) return NULL;
    return step->is_nameless ? vf_tree_find(tree, step->inode) : vf_tree_inode(tree, step->inode);
}

static void replay_fs_step(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fake_fs *fake = context;
    const fs_step step = vf_step_unpack(bytes);
    vf_fakes_lock();
    if (step.version == fake->version)
        apply_to_volume(fake, &step, inode_of_childs_step(fake->tree, &step), true);
    else if (!vf_test_failed())
        vf_record_failure(NULL, "a death test and another thread changed one fake file system at "
                                "the same time; let the thread finish first");
    vf_fakes_unlock();
}

fs_inode *vf_volume_take_step(vf_fake_fs *fake, fs_step *step, fs_inode *inode) {
    if (inode) {
        step->inode = inode->id;
        step->type = inode->type;
        step->is_nameless = inode->links == 0;
    }
    if (volume_is_in_child(fake)) {
        size_t size;
        step->version = fake->version;
        fs_step *packed = vf_step_pack(step, &size);
        vf_death_log(fake->born, replay_fs_step, fake, packed, size);
        vf_heap_free(packed);
    }
    return apply_to_volume(fake, step, inode, volume_is_in_child(fake));
}

void vf_journal_clear(fs_journal *journal) {
    for (size_t i = 0; i < journal->steps.count; i++) vf_heap_free(journal->steps.items[i]);
    vf_heap_free(journal->steps.items);
    *journal = (fs_journal){0};
}

static void replay_fs_status(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fakes_lock();
    ((vf_fake_fs *)context)->status = *(const fs_status *)bytes;
    vf_fakes_unlock();
}

void vf_volume_log_status(vf_fake_fs *fake) {
    vf_death_log(fake->born, replay_fs_status, fake, &fake->status, sizeof fake->status);
}

typedef struct {
    vf_handle handle;
    int64_t position;
    bool is_closed;
} fs_file_news;

/* As after a real fork, the two processes share the position, but each closes its own copy. */
static void replay_file_news(void *context, const void *bytes, size_t size) {
    (void)size;
    const fs_file_news *news = bytes;
    vf_fakes_lock();
    fs_open_file *file = find_open_file(context, news->handle);
    if (file) {
        file->position = news->position;
        file->closed_in_child |= news->is_closed;
    }
    vf_fakes_unlock();
}

void vf_volume_log_file(vf_fake_fs *fake, const fs_open_file *file, bool is_closing) {
    const fs_file_news news = {file->handle, file->position, is_closing};
    vf_death_log(file->born, replay_file_news, &fake->files, &news, sizeof news);
}
