/* Debian's libuv, which closes, lists and copies by system calls' numbers. */
#include <uv.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect.libuv");

static uv_loop_t loop;
static uv_fs_t request;

static void do_nothing(uv_fs_t *finished) { (void)finished; }

/* Runs a request on libuv's pool of threads. What it gave lasts until the next one. */
#define ON_THE_POOL(function, ...)                                                          \
    (uv_fs_req_cleanup(&request), (void)function(&loop, &request, __VA_ARGS__, do_nothing), \
     (void)uv_run(&loop, UV_RUN_DEFAULT), request.result)

VF_TEST_WITH(saves_copies_and_lists_files, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    VF_ASSERT_EQ(uv_loop_init(&loop), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_mkdir, "d", 0755), 0);
    const uv_file file = (uv_file)ON_THE_POOL(uv_fs_open, "d/a", O_WRONLY | O_CREAT, 0644);
    const uv_buf_t parts[] = {uv_buf_init(vf_format("hel"), 3), uv_buf_init(vf_format("lo"), 2)};
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_write, file, parts, 2, 0), 5);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_fdatasync, file), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_close, file), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_copyfile, "d/a", "d/b", UV_FS_COPYFILE_FICLONE), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_symlink, "b", "d/c", 0), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_lutime, "d/c", 1, 2), 0);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_stat, "d/c"), 0);
    VF_ASSERT_EQ(request.statbuf.st_size, 5);
    VF_ASSERT_EQ(ON_THE_POOL(uv_fs_scandir, "d", 0), 3);
    uv_fs_req_cleanup(&request);
    VF_ASSERT_EQ(uv_loop_close(&loop), 0);
    VF_ASSERT_FILE(fs, "d/b", "hello");
}
