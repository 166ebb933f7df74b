/* The real file system: the *at calls on a folder's descriptor. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "system/file.h"

typedef struct {
    int folder; /* It comes first, for vf_close_descriptor. */
    vf_file_pool *files;
} system_fs;

static int folder_descriptor(vf_fs self) { return ((const system_fs *)VF_OBJECT(self))->folder; }

static int system_open_flags(int flags) {
    int result = !(flags & VF_OPEN_WRITE) ? O_RDONLY : flags & VF_OPEN_READ ? O_RDWR : O_WRONLY;
    if (flags & VF_OPEN_CREATE) result |= O_CREAT;
    if (flags & VF_OPEN_EXCLUSIVE) result |= O_EXCL;
    if (flags & VF_OPEN_TRUNCATE) result |= O_TRUNC;
    if (flags & VF_OPEN_APPEND) result |= O_APPEND;
    if (flags & VF_OPEN_NO_FOLLOW) result |= O_NOFOLLOW;
    if (flags & VF_OPEN_FOLDER) result |= O_DIRECTORY;
    return result | O_CLOEXEC | O_NOCTTY;
}

/* The resource comes first, so that running out of memory can't leave a file truncated. */
static int system_open_with(vf_fs self, const char *path, int flags, unsigned mode, vf_file *out) {
    const system_fs *fs = VF_OBJECT(self);
    if (!vf_open_with_flags_are_valid(flags)) return -EINVAL;
    vf_file file;
    if (VF_CREATE(fs->files, &file, .name = path, .uses = VF_USES(self)) != VF_OK) return -ENOMEM;
    const int result = (int)vf_or_errno(openat(fs->folder, path, system_open_flags(flags), mode));
    *(int *)VF_OBJECT(file) = result;
    if (result < 0) {
        vf_file_dispose(file);
        return result;
    }
    *out = file;
    return 0;
}

static int system_open(vf_fs self, const char *path, int flags, vf_file *out) {
    if (!vf_open_flags_are_valid(flags)) return -EINVAL;
    return system_open_with(self, path, flags, flags & VF_OPEN_PRIVATE ? 0600 : 0666, out);
}

static int system_stat_at(vf_fs self, const char *path, int flags, vf_stat *out) {
    struct stat status;
    if (fstatat(folder_descriptor(self), path, &status, flags) != 0) return -errno;
    *out = vf_stat_from_system(&status);
    return 0;
}

static int system_stat(vf_fs self, const char *path, vf_stat *out) {
    return system_stat_at(self, path, 0, out);
}

static int system_lstat(vf_fs self, const char *path, vf_stat *out) {
    return system_stat_at(self, path, AT_SYMLINK_NOFOLLOW, out);
}

static int system_mkdir_with(vf_fs self, const char *path, unsigned mode) {
    return (int)vf_or_errno(mkdirat(folder_descriptor(self), path, (mode_t)mode));
}

static int system_mkdir(vf_fs self, const char *path) {
    return system_mkdir_with(self, path, 0777);
}

static int system_rmdir(vf_fs self, const char *path) {
    return (int)vf_or_errno(unlinkat(folder_descriptor(self), path, AT_REMOVEDIR));
}

static int system_unlink(vf_fs self, const char *path) {
    return (int)vf_or_errno(unlinkat(folder_descriptor(self), path, 0));
}

static int system_rename(vf_fs self, const char *from, const char *to) {
    const int folder = folder_descriptor(self);
    return (int)vf_or_errno(renameat(folder, from, folder, to));
}

static int system_link(vf_fs self, const char *from, const char *to) {
    const int folder = folder_descriptor(self);
    return (int)vf_or_errno(linkat(folder, from, folder, to, 0));
}

static int system_symlink(vf_fs self, const char *target, const char *path) {
    return (int)vf_or_errno(symlinkat(target, folder_descriptor(self), path));
}

static int system_readlink(vf_fs self, const char *path, char *buffer, size_t size) {
    return vf_read_link(folder_descriptor(self), path, buffer, size);
}

static int system_chmod(vf_fs self, const char *path, unsigned mode) {
    return (int)vf_or_errno(fchmodat(folder_descriptor(self), path, mode & 07777, 0));
}

static int system_set_modified(vf_fs self, const char *path, int64_t time) {
    const struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, vf_time_to_system(time)};
    return (int)vf_or_errno(utimensat(folder_descriptor(self), path, times, 0));
}

typedef struct {
    char **items;
    size_t count, capacity;
} folder_names;

static bool keep_folder_name(folder_names *names, const char *name) {
    if (names->count == names->capacity) {
        names->capacity = 2 * names->capacity + 16;
        char **grown = realloc(names->items, names->capacity * sizeof *grown);
        if (!grown) return false;
        names->items = grown;
    }
    char *copy = strdup(name);
    if (copy) names->items[names->count++] = copy;
    return copy != NULL;
}

static int read_folder_names(DIR *folder, folder_names *names) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) return -errno;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (!keep_folder_name(names, entry->d_name)) return -ENOMEM;
    }
}

static int compare_folder_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* This is not scandirat, because musl has none. */
static int system_list(vf_fs self, const char *path, vf_name_visitor visit, void *context) {
    const int descriptor =
        openat(folder_descriptor(self), path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return -errno;
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        const int error = -errno;
        close(descriptor);
        return error;
    }
    folder_names names = {0};
    int result = read_folder_names(folder, &names);
    closedir(folder);

    if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_folder_names);
    for (size_t i = 0; i < names.count; i++) {
        if (result == 0) result = visit(names.items[i], context);
        free(names.items[i]);
    }
    free(names.items);
    return result;
}

static int system_real_path(vf_fs self, const char *path, char *buffer, size_t size) {
    const int descriptor = openat(folder_descriptor(self), path, VF_OPEN_TO_LOCATE | O_CLOEXEC);
    if (descriptor < 0) return -errno;
    const int result = vf_descriptor_path(descriptor, buffer, size);
    close(descriptor);
    return result;
}

static int system_space(vf_fs self, const char *path, vf_space *out) {
    const int descriptor = openat(folder_descriptor(self), path, VF_OPEN_TO_LOCATE | O_CLOEXEC);
    if (descriptor < 0) return -errno;
    struct statvfs status;
    const int result = (int)vf_or_errno(fstatvfs(descriptor, &status));
    close(descriptor);
    if (result == 0)
        *out = (vf_space){status.f_blocks * status.f_frsize, status.f_bavail * status.f_frsize};
    return result;
}

int vf_system_fs_open(vf_factory *factory, const char *folder, vf_fs *out) {
    static const vf_fs_impl impl = {.open = system_open,
                                    .stat = system_stat,
                                    .lstat = system_lstat,
                                    .mkdir = system_mkdir,
                                    .rmdir = system_rmdir,
                                    .unlink = system_unlink,
                                    .rename = system_rename,
                                    .link = system_link,
                                    .symlink = system_symlink,
                                    .readlink = system_readlink,
                                    .chmod = system_chmod,
                                    .set_modified = system_set_modified,
                                    .list = system_list,
                                    .open_with = system_open_with,
                                    .mkdir_with = system_mkdir_with,
                                    .real_path = system_real_path,
                                    .space = system_space};
    if (!factory) return -EINVAL;
    system_fs fs = {.folder = open(folder, VF_OPEN_TO_LOCATE | O_DIRECTORY | O_CLOEXEC)};
    if (fs.folder < 0) return -errno;
    fs.files = vf_system_file_pool(factory);
    vf_fs_pool *pool = VF_POOL(factory, vf_fs, .impl = &impl, .object_size = sizeof fs,
                               .destroy = vf_close_descriptor, .shared = true);
    if (fs.files && pool && VF_CREATE(pool, out, .name = folder, .object = VF_COPY(fs)) == VF_OK)
        return 0;
    close(fs.folder);
    return -ENOMEM;
}
