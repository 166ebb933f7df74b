#include "places.h"

#include <sys/mman.h>

#include "support/failure.h"
#include "support/shell.h"

static void go_back(void *folder) {
    vf_redirect_pause();
    VF_ASSERT_EQ(chdir(folder), 0);
}

/* A call that escapes the redirect lands in this folder too, and not in the project. */
const char *on_the_kernel(void) {
    char path[VF_PATH_SIZE];
    VF_ASSERT(getcwd(path, sizeof path));
    const char *before = vf_format("%s", path);
    VF_ASSERT(realpath(scratch_folder(), path));
    vf_defer(go_back, vf_format("%s", before));
    VF_ASSERT_EQ(chdir(path), 0);
    umask(022);
    return vf_format("%s", path);
}

const char *on_the_kernel_through_the_wrappers(void) {
    const char *folder = on_the_kernel();
    vf_redirect(.random = vf_system_random());
    return folder;
}

const char *on_the_fake(void) {
    on_the_kernel();
    vf_redirect(.fs = vf_fake_fs_resource(
                    vf_fake_fs_new(&(vf_fake_fs_options){.folder = "/home/me"})));
    return "/home/me";
}

vf_file_impl *file_methods_of(vf_fs fake) {
    vf_file root;
    VF_ASSERT_EQ(vf_fs_open(fake, "/", VF_OPEN_READ, &root), 0);
    VF_ASSERT_EQ(vf_file_close(root), 0);
    return vf_handle_to_pointer(vf_handle_from_pointer(root.impl));
}

/* The fake finds its state from its vtable's address, so the methods are removed in place. */
const char *on_a_provider_with_the_first_methods(void) {
    on_the_kernel();
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(NULL));
    vf_fs_impl *methods = vf_handle_to_pointer(vf_handle_from_pointer(fs.impl));
    vf_file_impl *file_methods = file_methods_of(fs);
    methods->open_with = NULL, methods->mkdir_with = NULL, methods->real_path = NULL;
    methods->space = NULL, file_methods->chmod = NULL, file_methods->set_modified = NULL;
    file_methods->folder_path = NULL;
    vf_redirect(.fs = fs);
    return "";
}

static void free_factory(void *factory) { vf_factory_free(factory); }

const char *on_the_real_provider(void) {
    const char *folder = on_the_kernel();
    vf_factory *factory = vf_factory_new(NULL);
    vf_at_teardown(free_factory, factory);
    vf_fs fs;
    VF_ASSERT_EQ(vf_system_fs_open(factory, folder, &fs), 0);
    vf_redirect(.fs = fs);
    return folder;
}

void put(const char *path, const char *text) {
    const int fd = creat(path, 0666);
    VF_ASSERT_GE(fd, 0);
    VF_ASSERT_EQ(write(fd, text, strlen(text)), strlen(text));
    VF_ASSERT_EQ(close(fd), 0);
}

const char *text_of(const char *path) {
    enum { MOST = 256 };
    char *text = vf_alloc(MOST + 1);
    const int fd = open(path, O_RDONLY);
    VF_ASSERT_GE(fd, 0);
    VF_ASSERT_GE(read(fd, text, MOST), 0);
    VF_ASSERT_EQ(close(fd), 0);
    return text;
}

struct stat status_of(const char *path) {
    struct stat status;
    VF_ASSERT_EQ(lstat(path, &status), 0);
    return status;
}

char *map(int fd, size_t size, int protection, int flags) {
    char *bytes = mmap(NULL, size, protection, flags, fd, 0);
    VF_ASSERT(bytes != MAP_FAILED);
    return bytes;
}

void assert_refused(void (*body)(void), const char *reason) {
    const char *report = failure_of(body);
    VF_ASSERT_CONTAINS(report, "the redirect refused a call of ");
    VF_ASSERT_CONTAINS(report, reason);
    VF_ASSERT_LACKS(report, "VF_ASSERT");
    VF_ASSERT_LACKS(report, "(src/redirect/");
}
