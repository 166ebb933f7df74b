#include "mutate/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/problem.h"

const char *next_name(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

void replace_file(const char *path, const char *bytes, size_t size) {
    must(unlink(path) == 0, "replace", path);
    FILE *file = fopen(path, "wx");
    must(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "write", path);
}

void copy_file(const char *from, const char *to, const struct stat *like) {
    const int source = open(from, O_RDONLY);
    must(source >= 0, "read", from);
    const int target = open(to, O_WRONLY | O_CREAT | O_EXCL, 0600);
    must(target >= 0, "create", to);
    static char buffer[1 << 17];
    for (ssize_t size; (size = read(source, buffer, sizeof buffer)) != 0;) {
        must(size > 0, "read", from);
        for (ssize_t done = 0, written; done < size; done += written)
            must((written = write(target, buffer + done, (size_t)(size - done))) > 0, "write", to);
    }
    must(fchmod(target, like->st_mode & 0777) == 0 && close(target) == 0, "write", to);
    close(source);
    set_modified(to, like->st_mtim);
}

void set_modified(const char *path, struct timespec time) {
    const struct timespec times[] = {time, time};
    must(utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0, "set the time of", path);
}

static bool remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT) return true;
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode))
        return false;
    fchmodat(parent, name, 0700, 0);
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    if (!folder) return false;
    for (const char *inner; (inner = next_name(folder));) remove_at(dirfd(folder), inner);
    closedir(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool remove_tree(const char *path) { return remove_at(AT_FDCWD, path); }
