/* Serving libc's calls on files from a vf_fs.
 *
 * A call on a path finds its provider with VF_WITH_PATH. A call on a descriptor finds its open file
 * with VF_WITH_FILE. Streams, folders and mappings are built on those two. */
#ifndef VFAKE_REDIRECT_FILES_H
#define VFAKE_REDIRECT_FILES_H

#include <fcntl.h>
#include <ftw.h>
#include <sys/un.h>
#ifdef __GLIBC__
#include <fts.h>
#endif

#include <vfake/check/containers.h>
#include <vfake/check/fault.h>
#include <vfake/check/text.h>
#include <vfake/containers/list.h>
#include <vfake/fakes/fs.h>

#include "redirect/entry/entry.h"
#include "scope/scope.h"

enum { VF_BLOCK_SIZE = 4096, VF_SECTOR_SIZE = 512, VF_STANDARD_COUNT = 3 };

/* Each of these says whether its argument, which may be any value, stands for a provider's file. */
bool vf_descriptor_is_provided(int fd);
bool vf_stream_is_provided(const FILE *stream);
bool vf_folder_is_provided(const void *folder);
bool vf_mapping_holds(const void *address);

/* These run in this order when the test ends. vf_descriptors_end reports what is still open. */
void vf_host_end(void);
void vf_streams_end(void);
void vf_folders_end(void);
void vf_mappings_end(void);
void vf_paths_end(void);
void vf_locks_end(void);
void vf_descriptors_end(void);
void vf_host_fs_end(void);

/* Streams, folders and copies are made of these calls. */
// clang-format off
// NOLINTBEGIN(performance-no-int-to-ptr): an answer may be a pointer.
VF_REROUTE(ssize_t, read, (int fd, void *buffer, size_t size), (fd, buffer, size), VF_REAL)
VF_REROUTE(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size), VF_REAL)
VF_REROUTE(ssize_t, pread, (int fd, void *buffer, size_t size, int64_t at), (fd, buffer, size, at), VF_REAL)
VF_REROUTE(ssize_t, pwrite, (int fd, const void *bytes, size_t size, int64_t at), (fd, bytes, size, at), VF_REAL)
VF_REROUTE(int64_t, lseek, (int fd, int64_t offset, int whence), (fd, offset, whence), VF_REAL)
VF_REROUTE(int, close, (int fd), (fd), VF_REAL)
VF_REROUTE(struct dirent *, readdir, (DIR *folder), (folder), VF_REAL)
VF_REROUTE(int, closedir, (DIR *folder), (folder), VF_REAL)
// NOLINTEND(performance-no-int-to-ptr)
// clang-format on

/* ---- Open files and descriptors (descriptors.c) ---- */

/* A folder's names, as they were when its reading began. */
typedef struct vf_names {
    vf_text names; /* Each name has its NUL. The text is empty until the folder is read. */
    size_t next;
} vf_names;

/* Gives the position, or -EINVAL. Going to 0 has the names read again. */
vf_reply vf_names_seek(vf_names *names, int64_t position);

/* An open file, which several descriptors, mappings and running calls may share. */
typedef struct vf_opened {
    vf_link link;
    vf_fs fs;
    vf_file file;
    size_t users;
    atomic_int flags;      /* as F_GETFL gives them */
    bool provider_appends; /* It was opened with O_APPEND. */
    bool awaits_name;      /* It was opened with O_TMPFILE, and may be linked. */
    vf_names listed;       /* for getdents64 */
} vf_opened;

/* The result has one user. */
vf_opened *vf_opened_new(vf_fs fs, vf_file file, int flags);

/* The caller holds the library's lock. */
static inline vf_opened *vf_opened_share(vf_opened *opened) { return opened->users++, opened; }

/* The last user closes the file. Gives `answer`, or the error of that close if `answer` is 0. */
vf_reply vf_opened_release(vf_opened *opened, vf_reply answer);

/* Gives the new descriptor, which takes over the caller's use of the file, even on failure. */
vf_reply vf_descriptor_new(vf_opened *opened, bool closes_on_exec);

/* Gives 0 if a new descriptor could have a number, or else a negative errno. */
vf_reply vf_descriptors_check_room(void);

/* The descriptor is no leak if it is still open when the test ends. */
void vf_descriptor_excuse(int fd);

/* Opens the real device, so that a library may keep the descriptor after the test. Until then its
 * reads go to the provider of randomness. */
vf_reply vf_descriptor_new_random(const char *device, int flags);
bool vf_descriptor_is_random(int fd);

/* Gives 0 and a use of the file, VF_PASS for a real descriptor, or -EBADF. A descriptor that was
 * opened with O_PATH counts only if `may_be_path`. */
vf_reply vf_descriptor_hold(int fd, bool may_be_path, vf_opened **out);

/* Gives `answer`, in which `name` is the descriptor's vf_opened, or vf_descriptor_hold's error. */
#define VF_WITH_FILE(name, fd, answer) VF_WITH_HELD(name, fd, false, answer)
#define VF_WITH_FILE_OR_PATH(name, fd, answer) VF_WITH_HELD(name, fd, true, answer)
#define VF_WITH_HELD(name, fd, may_be_path, answer)                               \
    __extension__({                                                               \
        vf_opened *name = NULL;                                                   \
        const vf_reply name##_error = vf_descriptor_hold(fd, may_be_path, &name); \
        name##_error ? name##_error : vf_opened_release(name, answer);            \
    })

/* Frees the numbers of closed files, so that the kernel can give the lowest one again. */
void vf_descriptors_drop_spares(void);

/* Closes the provider's file that a standard descriptor stands for, if any. The real descriptor
 * that was there before stays open. */
vf_reply vf_descriptor_uncover(int fd);

/* Serves F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD and F_SETFD. */
vf_reply vf_descriptor_control(int fd, int command, int argument);

/* Gives what follows this process's folder in /proc, under any of its names, or else NULL. */
const char *vf_within_own_process(const char *path);

/* These give the descriptor that a path such as /proc/self/fd/3 names, or -1. The second gives only
 * a redirected one. */
int vf_number_in_descriptor_path(const char *path);
int vf_descriptor_named(const char *path);

/* musl's O_ACCMODE includes O_PATH. */
static inline int vf_access_mode(int flags) { return flags & (O_WRONLY | O_RDWR); }

/* ---- Questions that the redirect asks for itself, which no sweep, wrap or spy should see ---- */

/* Gives `call`, an int or an int64_t, with the fault points paused. */
#define VF_QUIETLY(call) (vf_faults_pause(), vf_end_quietly(call))

static inline int64_t vf_end_quietly(int64_t result) { return vf_faults_resume(), result; }

static inline int64_t vf_peek_at_path(vf_fs fs, const char *path, bool follows, vf_stat *out) {
    return VF_QUIETLY((follows ? vf_fs_stat : vf_fs_lstat)(vf_fs_bypass(fs), path, out));
}

/* A failure gives zeroes. */
static inline vf_stat vf_peek_at(const vf_opened *opened) {
    vf_stat status = {0};
    VF_QUIETLY(vf_file_stat(vf_file_bypass(opened->file), &status));
    return status;
}

/* Moves to the origin, and gives that position. */
static inline int64_t vf_peek_position(const vf_opened *opened, vf_seek_origin origin) {
    return VF_QUIETLY(vf_file_seek(vf_file_bypass(opened->file), 0, origin));
}

/* ---- Paths (paths.c) ---- */

typedef enum vf_intent { VF_TO_LOOK, VF_TO_CHANGE } vf_intent;

typedef struct vf_path {
    vf_fs fs;
    const char *text; /* This is the caller's own where possible, so that a test can match it. */
    char joined[VF_PATH_SIZE];
} vf_path;

/* `folder` is a descriptor or AT_FDCWD. Gives 0, a negative errno, or VF_PASS if the real file is
 * meant. While files are redirected, it never gives VF_PASS for VF_TO_CHANGE. */
vf_reply vf_path_find(vf_path *out, int folder, const char *path, vf_intent intent);

/* Gives `answer`, in which `name` is a vf_path, or vf_path_find's error. */
#define VF_WITH_PATH(name, folder, path, intent, answer)                         \
    __extension__({                                                              \
        vf_path name;                                                            \
        const vf_reply name##_error = vf_path_find(&name, folder, path, intent); \
        name##_error ? name##_error : (answer);                                  \
    })

/* The same for a call that follows a link at the end of the path, which may name a descriptor. */
vf_reply vf_path_find_target(vf_path *out, const char *path, vf_intent intent);

/* The fake's symlinks may lead to a path that it lacks. This stores that absolute path, in
 * VF_PATH_SIZE bytes, and gives whether they do. A link at the end counts only if `follows`. */
bool vf_path_past_links(const vf_path *path, bool follows, char *out);

/* If they lead to a host path, this makes the path that one, on vf_host_fs, and gives true. */
bool vf_path_move_to_host(vf_path *path, bool follows);

/* Gives `answer`, which only reads at the vf_path. It is asked again if a link leads to the host.
 */
#define VF_THROUGH_LINKS(path, follows, answer)                                                \
    __extension__({                                                                            \
        vf_reply vf_linked = (answer);                                                         \
        if (vf_linked == -ENOENT && vf_path_move_to_host(path, follows)) vf_linked = (answer); \
        vf_linked;                                                                             \
    })

/* Finds a path that leads to the open file now. Gives 0 or a negative errno. */
vf_reply vf_path_of_opened(vf_path *out, const vf_opened *opened);

/* This is realpath into a buffer of VF_PATH_SIZE bytes. Gives 0 or a negative errno. */
vf_reply vf_path_resolve_fully(vf_fs fs, const char *path, char *out);

static inline vf_reply vf_peek_real_path(vf_fs fs, const char *path, char *out) {
    return VF_QUIETLY(vf_path_resolve_fully(vf_fs_bypass(fs), path, out));
}

/* The working folder follows a rename of itself or of a folder above it. The paths are absolute. */
bool vf_has_changed_folder(vf_fs fs);
void vf_paths_note_rename(vf_fs fs, const char *from, const char *to);

/* Gives the mode less the umask. */
mode_t vf_creation_mode(mode_t mode);

/* Refuses a change to a real file through its descriptor. Gives VF_PASS if the descriptor is of no
 * disk, or if files are real and this one is not guarded. */
vf_reply vf_refuse_real_change(int fd);

static inline vf_reply vf_refuse_host_change(void) {
    return vf_refuse_call("its descriptor is of a real file or folder");
}

/* ---- Symlinks that are open (open_links.c) ---- */

/* Gives 0, or -ELOOP if the path names no symlink. */
int vf_link_open(const vf_path *path, vf_file *out);

/* Gives NULL for any other open file. */
const char *vf_link_target(const vf_opened *opened);

/* ---- The real paths that may be read (host.c) ---- */

bool vf_is_host_path(const char *path);

/* This file system serves a host path that is relative to a working folder of the provider's.
 * Nothing may be changed through it. It is zeroed if it cannot be opened. */
vf_fs vf_host_fs(void);
bool vf_is_host_fs(vf_fs fs);

/* The provider lacks a file that the code wanted to read. If the test fails, its report says so. */
void vf_host_note_missing(const char *path);

/* ---- The real files that must not be changed (guard.c) ---- */

void vf_note_used_path(const char *path, vf_intent intent);
void vf_note_host_path(const char *path);
void vf_note_path_in_real_folder(int folder, const char *path);
bool vf_paths_are_guarded(void);

/* The provider's relative paths start there, so what lies below it stands for the real files below
 * the real working folder. */
void vf_guard_first_folder(const char *folder);

/* Between these two, the paths that forked children use are guarded in this process too. */
void vf_guard_begin(void);
void vf_guard_end(void);

/* These give VF_PASS, or -EROFS if the real file must be spared. */
vf_reply vf_guard_real_change(int folder, const char *path);
vf_reply vf_guard_real_descriptor(int fd);

/* Says whether a command, or a program's argument, names a guarded path outside any test. */
bool vf_command_is_guarded(const char *command);

/* ---- Reading and writing (transfer.c) ---- */

/* This is set once the program has called setrlimit or prlimit for the size of files. */
extern atomic_bool vf_may_limit_file_size;

/* Gives how many of `size` bytes RLIMIT_FSIZE allows from `start` on. If that is none, it raises
 * SIGXFSZ and gives -EFBIG. */
vf_reply vf_size_within_limit(int64_t start, size_t size);

/* ---- Locks (locks.c) ---- */

extern atomic_size_t vf_lock_count;

/* Serves an operation of flock. */
vf_reply vf_lock_whole_file(const vf_opened *opened, int operation);

/* Serves a command of fcntl, or gives VF_PASS if it has nothing to do with locks. */
vf_reply vf_control_locks(const vf_opened *opened, int command, void *argument);

/* Ends the open file's own locks if it is closing, and otherwise the process's locks on its file,
 * as closing any descriptor does. */
void vf_unlock_file(const vf_opened *opened, bool is_closing);

/* ---- Mappings (mappings.c) ---- */

/* Writes what has changed in the file's mappings to the file. Gives whether it has any mappings. */
bool vf_mappings_store(const vf_opened *opened);
void vf_mappings_store_all(void);

/* Stores them all if this process, which may be about to end, runs a death test's statement. */
void vf_mappings_store_at_death(void);

/* Tells the mappings that this range of the file has changed, and perhaps its size. */
void vf_mappings_reload(const vf_opened *opened, int64_t start, int64_t end);

/* Syncs the file. Every mapping is stored first, because the kernel may write a page at any time,
 * and a power cut must see those changes as unsynced while this sync runs. */
vf_reply vf_mappings_sync(const vf_opened *opened);

/* ---- Streams (streams.c) ---- */

/* musl's stdin, stdout and stderr are constants, so they can't be pointed at other streams. */
#ifdef __GLIBC__
enum { VF_HAS_STAND_INS = true };
#else
enum { VF_HAS_STAND_INS = false };
#endif

/* Call this, with no lock held, when what a standard descriptor stands for has changed. */
void vf_standard_follow(int fd);

/* Gives a stream of libc's in place of one of the redirect's that is open on /dev/null, and any
 * other stream as it is. glibc's functions for wide characters take only glibc's own streams. */
FILE *vf_stream_for_wide_call(FILE *stream);

extern atomic_int vf_relay_count;
void vf_relays_collect_now(void);

/* Hands the providers what was written through an old pointer to stdout or stderr. */
static inline void vf_relays_collect(void) {
    if (atomic_load_explicit(&vf_relay_count, memory_order_relaxed)) vf_upward->collect_relays();
}

/* ---- Trees (trees.c) ---- */

typedef int (*vf_plain_visitor)(const char *path, const struct stat *status, int type);
typedef int (*vf_tree_visitor)(const char *path, const struct stat *status, int type,
                               struct FTW *place);

/* This is ftw or nftw, by which visitor is given. The walks run as the program's code does, and
 * give what libc's functions give. */
int vf_walk_tree(const char *path, vf_plain_visitor visit_plainly, vf_tree_visitor visit,
                 int flags);

#ifdef __GLIBC__
typedef int (*vf_fts_order)(const FTSENT **a, const FTSENT **b);

bool vf_fts_is_provided(const FTS *walk);
FTS *vf_fts_open(char *const *roots, int options, vf_fts_order compare);
FTSENT *vf_fts_read(FTS *walk);
FTSENT *vf_fts_children(FTS *walk, int options);
int vf_fts_close(FTS *walk);
#endif

/* ---- Sockets with paths (socket_files.c) ---- */

/* This is set once the program has set SO_RCVLOWAT. */
extern atomic_bool vf_may_have_low_water;

/* Gives 0 and the abstract address, a negative errno, or VF_PASS if `address` serves as it is. */
vf_reply vf_find_socket(const void *address, socklen_t size, struct sockaddr_un *out);

/* Fails the test if the message holds a redirected descriptor. The message should still be sent,
 * since its receiver may wait for it. */
void vf_check_sent_descriptors(const struct msghdr *message);

/* `status` is that of the path's file. */
bool vf_is_socket_file(const vf_path *path, const vf_stat *status);

/* ---- The calls of entry/file_aliases.c, which are not in the list ---- */

/* A provider's files have no extended attributes. Each gives `answer` once the file is found. */
vf_reply vf_serve_xattr(const char *path, bool follows, vf_intent intent, vf_reply answer);
vf_reply vf_serve_fxattr(int fd, vf_intent intent, vf_reply answer);

/* This is preadv2, or pwritev2. */
vf_reply vf_serve_transfer_with_flags(int fd, const struct iovec *parts, int count, int64_t offset,
                                      int flags, bool writes);

vf_reply vf_serve_mktemp(char *path);
vf_reply vf_serve_tmpnam(char *buffer);
vf_reply vf_serve_tempnam(const char *folder, const char *prefix);
vf_reply vf_serve_splice(int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset,
                         size_t size, unsigned flags);
vf_reply vf_serve_shm_open(const char *name, int flags, mode_t mode);
vf_reply vf_serve_shm_unlink(const char *name);
vf_reply vf_serve_sync(void);
vf_reply vf_serve_syncfs(int fd);
vf_reply vf_serve_mremap(void *address, size_t size, size_t new_size, int flags, void *target);
vf_reply vf_serve_madvise(void *address, size_t size, int advice);
vf_reply vf_serve_getdents(int fd, void *buffer, size_t size);
vf_reply vf_serve_scandirat(int fd, const char *path, struct dirent ***out,
                            vf_detail_entry_filter filter, vf_detail_entry_order compare);

/* ---- A registry is a vf_table that tells the redirect's FILE, DIR or FTS from libc's. ---- */

/* Rotating the address loses nothing, so equal hashes mean equal addresses. */
static inline size_t vf_registry_hash(const void *address) {
    const size_t bits = (uintptr_t)address;
    return bits >> 4 | bits << (sizeof bits * 8 - 4);
}

static inline void vf_registry_add(vf_table *registry, vf_entry *entry, const void *address) {
    vf_lock_library();
    vf_table_add(registry, entry, vf_registry_hash(address));
    vf_unlock_library();
}

static inline vf_entry *vf_registry_find(const vf_table *registry, const void *address) {
    vf_lock_library();
    vf_entry *entry = vf_table_find(registry, vf_registry_hash(address), NULL);
    vf_unlock_library();
    return entry;
}

static inline void vf_registry_remove(vf_table *registry, const vf_entry *entry) {
    vf_lock_library();
    vf_table_remove(registry, entry);
    vf_unlock_library();
}

#endif
