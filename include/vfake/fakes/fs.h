/* A file system in memory that follows Linux's rules. C11 and C++17; the assertions are C only.
 *
 * It starts as an empty root of mode 755. The caller is an unprivileged user who owns everything,
 * with umask 022. Files are sparse. It is freed when the test ends, and a file still open then
 * fails the test. Any thread may call these. For power cuts, see <vfake/fakes/power.h>. */
#ifndef VFAKE_FAKES_FS_H
#define VFAKE_FAKES_FS_H

#include <stdio.h>

#include <vfake/clock.h>
#include <vfake/detail/site.h>
#include <vfake/fakes/failure.h>
#include <vfake/fs.h>

#ifndef __cplusplus
#include <vfake/check/assert.h>
#endif

VF_DETAIL_BEGIN_C

typedef struct vf_fake_fs vf_fake_fs;

typedef enum VF_DETAIL_ENUM32 vf_fs_change_kind {
    VF_FS_CREATE = 1,
    VF_FS_MKDIR,
    VF_FS_SYMLINK, /* .from is the target */
    VF_FS_LINK,    /* .from */
    VF_FS_RENAME,  /* .from */
    VF_FS_UNLINK,
    VF_FS_RMDIR,
    VF_FS_WRITE,    /* .offset, .size */
    VF_FS_TRUNCATE, /* .size; by open too */
    VF_FS_CHMOD,
    VF_FS_SET_MODIFIED,
    VF_FS_SYNC
} vf_fs_change_kind;

/* Paths are spelt as the caller spelt them; an open file's is the one that it was opened by. */
typedef struct vf_fs_change {
    vf_fs_change_kind kind;
    const char *path;
    const char *from; /* or NULL */
    int64_t offset, size;
} vf_fs_change;

/* A limit of 0 is none. */
typedef struct vf_fake_fs_options {
    /* For modification times. Without one it is always 2000-01-01 00:00 UTC. Once vf_redirect sends
     * files here, times follow libc's `time` instead, and the files keep their ages. */
    vf_clock clock;

    const char *folder; /* where relative paths start; made for you; the default is "/" */
    uint64_t quota;     /* bytes of contents: a write is cut short there, then gives -ENOSPC */
    size_t max_open;    /* with this many open, direct ones aside, open and list give -EMFILE */
    size_t max_read;    /* one read gives at most this many bytes */
    size_t max_write;   /* one write takes at most this many */

    /* Called after each change, on the thread that made it, with no lock held, so it may use the
     * file system. The change lasts until it returns. */
    void (*on_change)(const vf_fs_change *change, void *context);
    void *context;
} vf_fake_fs_options;

/* `options` may be NULL, and is copied. */
vf_fake_fs *vf_fake_fs_new(const vf_fake_fs_options *options);

/* As with a real one, disposing it needs its files closed. Ask again for a new one. */
vf_fs vf_fake_fs_resource(vf_fake_fs *fake);

/* The same files, for set-up and checking: no failure, fault, limit or permission applies, and the
 * listener hears nothing. */
vf_fs vf_fake_fs_direct(vf_fake_fs *fake);

/* For code that has only a resource. On this fake they give the same file system, or the same open
 * file, acting as vf_fake_fs_direct does. Any other provider's is given back as it is. */
vf_fs vf_fs_bypass(vf_fs fs);
vf_file vf_file_bypass(vf_file file);

/* Creates or overwrites a file, with its parent folders, through vf_fake_fs_direct. A path that
 * ends in "/" makes only the folders. Panics with VF_ERR_INVALID if it can't be done. */
void vf_fake_fs_put(vf_fake_fs *fake, const char *path, const char *text);
void vf_fake_fs_put_bytes(vf_fake_fs *fake, const char *path, const void *bytes, size_t size);

/* This macro keeps a literal or a const array from being cut at a NUL. */
#define vf_fake_fs_put(fake, path, ...) \
    vf_detail_fs_put_text(fake, path, VF_DETAIL_CHARS(__VA_ARGS__))
void vf_detail_fs_put_text(vf_fake_fs *fake, const char *path, const char *text,
                           vf_detail_extent extent);

/* The bytes that count against the quota: files' sizes, less their holes. A hole is what follows
 * the last byte written in each 4 KiB. A removed file counts until it is closed, and so does
 * what fallocate has reserved under a redirect. */
uint64_t vf_fake_fs_used(vf_fake_fs *fake);

/* Here 0 is a full disk, and UINT64_MAX no quota. */
void vf_fake_fs_set_quota(vf_fake_fs *fake, uint64_t quota);

/* Everything from the root down, one name a line. The text lasts until the test ends. */
const char *vf_fake_fs_tree(vf_fake_fs *fake);

/* fopen, on vf_fake_fs_resource. Gives NULL and sets errno on failure. The stream has no descriptor
 * and takes bytes, not wide characters. Close it with fclose. */
FILE *vf_fake_fs_fopen(vf_fake_fs *fake, const char *path,
                       const char *mode) VF_DETAIL_NEEDS_CUSTOM_STREAMS;

/* Such a stream on a file of any provider, as fdopen makes one. It starts at the file's position,
 * and fclose closes the file. On failure the file stays open. */
FILE *vf_file_stream(vf_file file, const char *mode) VF_DETAIL_NEEDS_CUSTOM_STREAMS;

/* ---- Failures ---- */

/* vf_fake_fs_fail(fake, "write", options of vf_failure...)
 *
 * docs/fake-fs.md lists the operations and their errors.
 *
 * Each is a fault point. A failed call changes nothing that a program can see, except that a failed
 * close closes. */
#define vf_fake_fs_fail(fake, ...) VF_PLAN_FAILURE(vf_fake_fs_failures(fake), __VA_ARGS__)
vf_failures *vf_fake_fs_failures(vf_fake_fs *fake);

/* ---- Called by <vfake/redirect.h>, for what vf_fs has no method for ----
 *
 * Each gives 0, a negative errno, or VF_DETAIL_NOT_FAKE if the resource is another provider's. */

enum { VF_DETAIL_NOT_FAKE = 1 };
int vf_detail_fs_open_nameless(vf_fs fs, const char *folder, int flags, unsigned mode,
                               vf_file *out);
int vf_detail_fs_set_symlink_time(vf_fs fs, const char *path, int64_t time);
int vf_detail_fs_take_clock(vf_fs fs);
int vf_detail_file_link(vf_file file, vf_fs fs, const char *path);
int vf_detail_file_reserve(vf_file file, int64_t offset, int64_t size, bool keeps_size);
int vf_detail_file_skip_hole(vf_file file, int64_t *offset);

/* A fake that is redirected to takes this clock, at the latest when it is first called for libc. */
typedef struct vf_detail_file_clock {
    vf_clock_impl impl;
    bool (*is_caller_redirected)(void);
    bool (*is_real)(void);
} vf_detail_file_clock;

extern const vf_detail_file_clock *vf_detail_file_clock_now;

/* ---- Assertions, on a vf_fs of any provider; each takes a note, as the others do ----
 *
 * They reach no fault point, and look at a fake directly. */

#ifndef __cplusplus
// clang-format off

/* (fs, path): something has that name, if only a dangling symlink; or nothing has. */
#define VF_ASSERT_EXISTS(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_EXISTS, "VF_ASSERT_EXISTS(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_MISSING(...) VF_DETAIL_ASSERTION(2, VF_DETAIL_MISSING, "VF_ASSERT_MISSING(" #__VA_ARGS__ ")", __VA_ARGS__)

/* (fs, path, text) and (fs, path, bytes, size): the file holds exactly that. */
#define VF_ASSERT_FILE(...) VF_DETAIL_ASSERTION(3, VF_DETAIL_FILE, "VF_ASSERT_FILE(" #__VA_ARGS__ ")", __VA_ARGS__)
#define VF_ASSERT_FILE_BYTES(...) VF_DETAIL_ASSERTION(4, VF_DETAIL_FILE_BYTES, "VF_ASSERT_FILE_BYTES(" #__VA_ARGS__ ")", __VA_ARGS__)

/* ---- Called by the macros above ---- */

#define VF_DETAIL_AT_PATH(t, n, fs, path)                                                          \
    VF_DETAIL_SITE(t, n); vf_detail_file_at vf_at_; vf_at_.site = &vf_site_;                       \
    vf_at_.files = (fs), vf_at_.name = VF_DETAIL_TEXT(path)
#define VF_DETAIL_EXISTS(t, n, fs, path) VF_DETAIL_AT_PATH(t, n, fs, path), vf_detail_assert_exists(&vf_at_, true)
#define VF_DETAIL_MISSING(t, n, fs, path) VF_DETAIL_AT_PATH(t, n, fs, path), vf_detail_assert_exists(&vf_at_, false)
#define VF_DETAIL_FILE(t, n, fs, path, text) \
    VF_DETAIL_AT_PATH(t, n, fs, path), vf_detail_assert_file(&vf_at_, VF_DETAIL_CHARS(text))
#define VF_DETAIL_FILE_BYTES(t, n, fs, path, bytes, size)                                          \
    const void *vf_bytes_; VF_DETAIL_AT_PATH(t, n, fs, path), vf_bytes_ = (bytes),                 \
    vf_detail_assert_file_bytes(&vf_at_, vf_bytes_, VF_DETAIL_SIZE(size))
// clang-format on

typedef struct vf_detail_file_at {
    const vf_detail_site *site;
    vf_fs files;
    const char *name;
} vf_detail_file_at;

bool vf_detail_assert_exists(const vf_detail_file_at *at, bool wanted);
bool vf_detail_assert_file(const vf_detail_file_at *at, const char *text, vf_detail_extent extent);
bool vf_detail_assert_file_bytes(const vf_detail_file_at *at, const void *bytes, size_t size);
#endif

VF_DETAIL_END_C

#endif
