/* The state of a volume: the steps that change it, its open files, and its two kinds of resource.
 * Steps are recorded for power cuts, and for the parent of a death test. */
#include <string.h>

#include <vfake/check/expectation.h>
#include <vfake/check/scope.h>

#include "volume.h"

static fs_inode *apply_to_volume(vf_fake_fs *fake, const fs_step *step, fs_inode *inode,
                                 bool is_childs) {
    fs_tree *tree = fake->tree;
    size_t size;
    /* A step of the child's and one of the parent's own never lead to the same version. */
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

/* The parent frees a file as soon as it loses its name, even if the death test's child still has it
 * open. The child's later steps on that file then find no inode. */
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

/* ---- What else a death test tells its parent ---- */

static void replay_fs_status(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fakes_lock();
    ((vf_fake_fs *)context)->status = *(const fs_status *)bytes;
    vf_fakes_unlock();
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

static void log_open_file(vf_fake_fs *fake, const fs_open_file *file, bool is_closing) {
    const fs_file_news news = {file->handle, file->position, is_closing};
    vf_death_log(file->born, replay_file_news, &fake->files, &news, sizeof news);
}

void vf_volume_tell_parent(vf_fake_fs *fake, const fs_open_file *file) {
    vf_death_log(fake->born, replay_fs_status, fake, &fake->status, sizeof fake->status);
    if (file) log_open_file(fake, file, false);
}

/* ---- Open files ---- */

enum { MOST_OPEN_FILES_NAMED = 10 };

vf_file vf_volume_open(vf_fake_fs *fake, fs_inode *inode, const char *path, int flags,
                       bool direct) {
    fs_open_files *files = &fake->files;
    const size_t path_size = strlen(path) + 1;
    fs_open_file *file = files->spare;
    files->spare = NULL;
    const size_t room = file && file->path_room > path_size ? file->path_room : path_size;
    if (!file || room > file->path_room) file = vf_heap_resize(file, sizeof *file + room);
    *file = (fs_open_file){.handle = ++files->last_serial * 2,
                           .inode = inode,
                           .path_room = room,
                           .flags = flags,
                           .born = vf_death_depth(),
                           .direct = direct};
    memcpy(file->path, path, path_size);
    vf_table_add(&files->by_serial, &file->by_serial, (size_t)files->last_serial);
    vf_list_append(&files->oldest_first, &file->link);
    files->limited_count += !direct;
    inode->opens++;
    return vf_file_create_custom(file->handle, &files->impl);
}

void vf_volume_close(vf_fake_fs *fake, fs_open_file *file) {
    fs_open_files *files = &fake->files;
    if (volume_is_in_child(fake)) log_open_file(fake, file, true);
    file->inode->opens--;
    vf_tree_collect(fake->tree, file->inode);
    files->limited_count -= !file->direct;
    vf_list_remove(&file->link);
    vf_table_remove(&files->by_serial, &file->by_serial);
    if (files->spare) vf_heap_free(files->spare);
    files->spare = file;
}

static void describe_open_file(vf_text *report, const fs_open_file *file) {
    vf_text_add(report, "the file ");
    vf_text_add_quoted(report, file->path, strlen(file->path));
    vf_text_printf(report, ", opened for %s, was left open; close it with %s\n",
                   file->flags & VF_OPEN_WRITE ? "writing" : "reading",
                   file->stream ? "fclose" : "vf_file_close");
}

/* A stream is closed through stdio, or exit would flush it into a fake that has been freed. */
static void close_leaked_file(vf_fake_fs *fake, fs_open_file *file) {
    FILE *stream = file->stream;
    if (!stream) {
        vf_volume_close(fake, file);
        return;
    }
    fake->files.limited_count -= !file->direct;
    file->direct = true;
    vf_fakes_unlock();
    fclose(stream);
    vf_fakes_lock();
}

static void report_files_opened_since(const fs_open_files *files, uint64_t serial) {
    vf_text report = {0};
    size_t leaks = 0;
    VF_LIST_EACH(link, &files->oldest_first) {
        const fs_open_file *file = VF_CONTAINER(fs_open_file, link, link);
        if (file->handle / 2 > serial && !file->closed_in_child && leaks++ < MOST_OPEN_FILES_NAMED)
            describe_open_file(&report, file);
    }
    if (leaks > MOST_OPEN_FILES_NAMED)
        vf_text_printf(&report, "and %zu more\n", leaks - MOST_OPEN_FILES_NAMED);
    if (leaks > 0) vf_report_unmet(VF_UNMET_RELEASE, NULL, "%s", report.items);
    vf_text_free(&report);
}

void vf_volume_watch(void *fake, bool has_ended) {
    fs_open_files *files = &((vf_fake_fs *)fake)->files;
    if (has_ended) report_files_opened_since(files, files->serial_before_test);
    files->serial_before_test = files->last_serial;
}

static void close_leaked_files(vf_fake_fs *fake) {
    fs_open_files *files = &fake->files;
    vf_fakes_lock();
    report_files_opened_since(files, 0);
    while (!vf_list_is_empty(&files->oldest_first))
        close_leaked_file(fake, VF_CONTAINER(fs_open_file, link, files->oldest_first.next));
    vf_heap_free(files->by_serial.buckets);
    vf_heap_free(files->spare);
    files->by_serial = (vf_table){0};
    files->spare = NULL;
    vf_fakes_unlock();
}

/* ---- Mounting ---- */

void vf_volume_mount(vf_fake_fs *fake, fs_tree *tree, const vf_fake_fs *model) {
    fake->tree = tree;
    fake->root = vf_tree_inode(tree, model->root->id);
    fake->folder = vf_tree_inode(tree, model->folder->id);
    fake->folder->opens++;
}

void vf_volume_unmount(vf_fake_fs *fake) {
    close_leaked_files(fake);
    vf_fakes_lock();
    vf_journal_clear(&fake->journal);
    for (fs_tree *tree = fake->tree, *below; tree && tree != fake->borrowed; tree = below) {
        below = tree->below;
        vf_tree_free(tree);
    }
    fake->tree = NULL;
    fake->generation++;
    vf_fakes_unlock();
}

/* ---- What vf_fs and vf_file have in common with every resource ---- */

static bool fake_fs_is_disposed(vf_resource self) {
    const vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_fakes_lock();
    const bool live = volume_is_live(fake, self.handle);
    vf_fakes_unlock();
    return !live;
}

static vf_status fake_fs_dispose(vf_resource self) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_fakes_lock();
    const bool live = volume_is_live(fake, self.handle), in_use = fake->files.by_serial.count > 0;
    if (live && !in_use) fake->generation++;
    vf_fakes_unlock();
    if (!live) return vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_fs: it is disposed");
    if (in_use)
        return vf_error(VF_ERR_IN_USE, "cannot dispose a fake vf_fs: close its files first");
    return VF_OK;
}

static const char *fake_fs_name(vf_resource self) {
    (void)self;
    return "fake";
}

vf_fake_fs *vf_volume_behind(vf_fs fs) {
    const bool is_ours = fs.impl && fs.impl->base.name == fake_fs_name;
    return is_ours ? VF_PROVIDER(vf_fake_fs, fs) : NULL;
}

vf_fs vf_fs_bypass(vf_fs fs) {
    if (vf_volume_behind(fs)) fs.handle |= FS_BYPASS;
    return fs;
}

static vf_status fake_file_dispose(vf_resource self) {
    vf_fake_fs *fake = volume_of_file(self);
    vf_fakes_lock();
    fs_open_file *file = find_open_file(&fake->files, self.handle);
    if (file) vf_volume_close(fake, file);
    vf_fakes_unlock();
    return file ? VF_OK
                : vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_file: it is disposed");
}

static const char *fake_file_name(vf_resource self) {
    const vf_fake_fs *fake = volume_of_file(self);
    vf_fakes_lock();
    const fs_open_file *file = find_open_file(&fake->files, self.handle);
    const char *path = file ? file->path : NULL;
    vf_fakes_unlock();
    return path;
}

static bool fake_file_is_disposed(vf_resource self) { return !fake_file_name(self); }

bool vf_volume_has_file(vf_file file) {
    return file.impl && file.impl->base.name == fake_file_name;
}

vf_file vf_file_bypass(vf_file file) {
    if (vf_volume_has_file(file)) file.handle |= FS_BYPASS;
    return file;
}

void vf_volume_provide_base(vf_fake_fs *fake) {
    fake->impl.base = (vf_impl){
        .dispose = fake_fs_dispose, .is_disposed = fake_fs_is_disposed, .name = fake_fs_name};
    fake->files.impl.base = (vf_impl){
        .dispose = fake_file_dispose, .is_disposed = fake_file_is_disposed, .name = fake_file_name};
}
