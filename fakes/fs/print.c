/* The tree as text. It uses only the direct resource. */
#include "volume.h"

#include <inttypes.h>
#include <string.h>

#include <vfake/check/scope.h>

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
