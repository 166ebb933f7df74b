/* What a test does with a fake file system: it makes one, sets its limits, puts files in it, and
 * prints its tree. */
#include <inttypes.h>
#include <string.h>

#include <vfake/check/scope.h>

#include "volume.h"

vf_fake_fs *vf_volume_new(void) {
    vf_fake_fs *fake = VF_NEW(vf_fake_fs);
    vf_volume_provide_base(fake);
    vf_volume_provide_files(fake);
    vf_volume_provide_names(fake);
    vf_volume_provide_attributes(fake);
    fake->failures = (vf_failures)VF_FAILURES(vf_fscall_operations);
    fake->born = vf_death_depth();
    vf_list_init(&fake->files.oldest_first);
    return fake;
}

static void tear_down_fake_fs(void *fake) { vf_volume_unmount(fake); }

static void start_in_folder(vf_fake_fs *fake, const char *folder) {
    const vf_fs fs = vf_fake_fs_direct(fake);
    vf_file file;
    int result = vf_fs_make_parents(fs, vf_format("%s/", folder));
    if (result == 0) result = vf_fs_open(fs, folder, VF_OPEN_READ, &file);
    if (result != 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_new cannot make the .folder \"%s\": %s", folder,
                 strerror(-result));
    fake->folder = find_open_file(&fake->files, file.handle)->inode;
    fake->folder->opens++;
    vf_file_close(file);
}

vf_fake_fs *vf_fake_fs_new(const vf_fake_fs_options *options) {
    vf_fake_fs *fake = vf_volume_new();
    vf_fake_fs_options *own = &fake->options;
    if (options) *own = *options;
    fake->status.quota = own->quota ? own->quota : UINT64_MAX;
    if (!own->max_open) own->max_open = SIZE_MAX;
    if (!own->max_read) own->max_read = SIZE_MAX;
    if (!own->max_write) own->max_write = SIZE_MAX;

    const int64_t now = vf_volume_now(fake);
    fake->tree = vf_tree_new(NULL);
    fs_inode *root = vf_tree_add(fake->tree, 1, VF_FOLDER, 0755, NULL);
    root->links = 1;
    root->modified = fake->first_time = now;
    fake->root = fake->folder = root->parent = root;
    vf_at_teardown(tear_down_fake_fs, fake);
    vf_detail_watch_tests(vf_volume_watch, fake);
    if (own->folder) start_in_folder(fake, own->folder);
    return fake;
}

static vf_fs fake_fs_handle(vf_fake_fs *fake, bool direct) {
    vf_fakes_lock();
    const vf_handle handle = fake->generation * 2 + direct;
    vf_fakes_unlock();
    return vf_fs_create_custom(handle, &fake->impl);
}

vf_fs vf_fake_fs_resource(vf_fake_fs *fake) { return fake_fs_handle(fake, false); }

vf_fs vf_fake_fs_direct(vf_fake_fs *fake) { return fake_fs_handle(fake, true); }

vf_failures *vf_fake_fs_failures(vf_fake_fs *fake) { return &fake->failures; }

uint64_t vf_fake_fs_used(vf_fake_fs *fake) {
    vf_fakes_lock();
    fake->status.was_used = true;
    vf_volume_tell_parent(fake, NULL);
    const uint64_t used = fake->tree ? fake->tree->used : 0;
    vf_fakes_unlock();
    return used;
}

void vf_fake_fs_set_quota(vf_fake_fs *fake, uint64_t quota) {
    vf_fakes_lock();
    fake->status.quota = quota;
    vf_volume_tell_parent(fake, NULL);
    vf_fakes_unlock();
}

/* ---- Putting files in place ---- */

void vf_fake_fs_put_bytes(vf_fake_fs *fake, const char *path, const void *bytes, size_t size) {
    if (!path || (!bytes && size))
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_put was given a null path or null contents");
    const vf_fs fs = vf_fake_fs_direct(fake);
    const bool only_folders = size == 0 && *path && path[strlen(path) - 1] == '/';
    int result = vf_fs_make_parents(fs, path);
    if (result == 0 && !only_folders) result = vf_fs_write_file(fs, path, bytes, size);
    if (result < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_put cannot write \"%s\": %s", path, strerror(-result));
}

void vf_detail_fs_put_text(vf_fake_fs *fake, const char *path, const char *text,
                           vf_detail_extent extent) {
    vf_fake_fs_put_bytes(fake, path, text, vf_detail_text_size(text, extent));
}

void(vf_fake_fs_put)(vf_fake_fs *fake, const char *path, const char *text) {
    vf_fake_fs_put(fake, path, text);
}

/* ---- The tree as text ---- */

enum { BYTES_SHOWN = 40 };

typedef struct {
    vf_fs fs;
    vf_text path, lines;
    int depth;
} tree_printer;

static void print_contents(tree_printer *printer, int64_t size) {
    char start[BYTES_SHOWN];
    vf_file file;
    if (vf_fs_open(printer->fs, printer->path.items, VF_OPEN_READ, &file) < 0) return;
    const size_t count = (size_t)vf_file_read(file, start, sizeof start);
    vf_file_close(file);
    vf_text_add(&printer->lines, " ");
    vf_text_add_quoted(&printer->lines, start, count);
    if (size > BYTES_SHOWN) vf_text_printf(&printer->lines, "... (%" PRId64 " bytes)", size);
}

static void print_target(tree_printer *printer) {
    char target[VF_PATH_SIZE];
    const int length = vf_fs_readlink(printer->fs, printer->path.items, target, sizeof target);
    vf_text_add(&printer->lines, " -> ");
    if (length > 0) vf_text_add_escaped(&printer->lines, target, (size_t)length);
}

static int print_name(const char *name, void *context) {
    tree_printer *printer = context;
    vf_text *lines = &printer->lines;
    const size_t parent_length = printer->path.count;
    vf_text_printf(&printer->path, "/%s", name);
    vf_text_printf(lines, "%*s", 2 * printer->depth, "");
    vf_text_add_escaped(lines, name, strlen(name));

    vf_stat status = {0};
    const int error = vf_fs_lstat(printer->fs, printer->path.items, &status);
    const bool is_folder = status.type == VF_FOLDER;
    if (error) vf_text_printf(lines, " (%s)", strerror(-error));
    if (is_folder) vf_text_add(lines, "/");
    if (status.type == VF_REGULAR_FILE) print_contents(printer, status.size);
    if (status.type == VF_SYMLINK)
        print_target(printer);
    else if (!error && status.mode != (is_folder ? 0755U : 0644U))
        vf_text_printf(lines, " (mode %03o)", status.mode);
    vf_text_add(lines, "\n");

    printer->depth++;
    if (is_folder) vf_fs_list(printer->fs, printer->path.items, print_name, printer);
    printer->depth--;
    vf_text_truncate(&printer->path, parent_length);
    return 0;
}

const char *vf_fake_fs_tree(vf_fake_fs *fake) {
    tree_printer printer = {.fs = vf_fake_fs_direct(fake)};
    vf_fs_list(printer.fs, "/", print_name, &printer);
    const char *text = vf_format("%s", vf_text_chars(&printer.lines));
    vf_text_free(&printer.lines);
    vf_text_free(&printer.path);
    return text;
}

void vf_volume_add_tree(vf_fake_fs *fake, vf_text *report) {
    enum { LINES_SHOWN = 30 };
    const char *tree = vf_fake_fs_tree(fake), *end = tree;
    for (int line = 0; line < LINES_SHOWN && *end; line++) end = strchr(end, '\n') + 1;
    vf_text_add_lines(report, "    ", tree, (size_t)(end - tree));
    if (!*tree) vf_text_add(report, "    (nothing)\n");
    if (*end) vf_text_add(report, "    ...\n");
}
