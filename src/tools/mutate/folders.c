/* Copying and removing what is in folders, and putting a folder back as it was. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/port.h"
#include "tools/mutate/mutate.h"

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

static void set_modified(const char *path, struct timespec time) {
    const struct timespec times[] = {time, time};
    must(utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0, "set the time of", path);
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

/* ---- Snapshots ---- */

struct snapshot {
    vf_text name;
    struct stat status;
    snapshot *entries; /* A folder's entries are sorted by name. */
    size_t count;
};

static int by_name(const void *left, const void *right) {
    return strcmp(((const snapshot *)left)->name.items, ((const snapshot *)right)->name.items);
}

static int has_name(const void *name, const void *entry) {
    return strcmp(name, ((const snapshot *)entry)->name.items);
}

/* Copies one thing of any kind. A folder's copy is left empty. */
static void duplicate(const char *from, const char *to, const struct stat *status) {
    if (S_ISREG(status->st_mode)) {
        copy_file(from, to, status);
    } else if (S_ISDIR(status->st_mode)) {
        must(mkdir(to, 0700) == 0, "create", to);
    } else if (S_ISLNK(status->st_mode)) {
        path_buffer target = {""};
        must(readlink(from, target.chars, PATH_MAX - 1) > 0 && symlink(target.chars, to) == 0,
             "copy", from);
        set_modified(to, status->st_mtim);
    } else {
        must(mknod(to, status->st_mode, 0) == 0, "create", to);
    }
}

static void save(snapshot *saved, const char *path, const char *store) {
    must(lstat(path, &saved->status) == 0, "read", path);
    duplicate(path, store, &saved->status);
    if (!S_ISDIR(saved->status.st_mode)) return;
    DIR *folder = opendir(path);
    must(folder, "read", path);
    VF_ARRAY(snapshot) entries = {0};
    VF_RESERVE(entries, 1);
    for (const char *name; (name = next_name(folder));) {
        snapshot entry = {0};
        vf_text_add(&entry.name, name);
        const path_buffer inner = join(path, name), inner_store = join(store, name);
        save(&entry, inner.chars, inner_store.chars);
        VF_PUSH(entries, entry);
    }
    closedir(folder);
    qsort(entries.items, entries.count, sizeof(snapshot), by_name);
    saved->entries = entries.items;
    saved->count = entries.count;
}

time_t touch(const char *path) {
    struct stat status = {0};
    must(utimensat(AT_FDCWD, path, NULL, 0) == 0 && stat(path, &status) == 0, "touch", path);
    return status.st_mtim.tv_sec;
}

snapshot *take_snapshot(const char *folder, const char *store) {
    snapshot *saved = vf_heap_zeroed(sizeof *saved, _Alignof(snapshot));
    const time_t last_write = touch(folder);
    save(saved, folder, store);
    while (touch(store) <= last_write) vf_sleep(vf_nanoseconds(0.005));
    return saved;
}

size_t count_written_since(const snapshot *saved, time_t second) {
    size_t count = S_ISREG(saved->status.st_mode) && saved->status.st_mtim.tv_sec >= second;
    for (size_t i = 0; i < saved->count; i++)
        count += count_written_since(&saved->entries[i], second);
    return count;
}

static bool is_unchanged(const struct stat *now, const struct stat *then) {
    return now->st_mode == then->st_mode && now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == then->st_mtim.tv_nsec &&
           (S_ISDIR(now->st_mode) || now->st_size == then->st_size);
}

static void remove_path(const char *path) { must(remove_tree(path), "remove", path); }

static void restore_folder(const snapshot *saved, const char *path, const char *store,
                           bool is_changed) {
    if (is_changed) must(chmod(path, 0700) == 0, "restore", path);
    DIR *folder = opendir(path);
    must(folder, "restore", path);
    for (const char *name; is_changed && (name = next_name(folder));) {
        if (bsearch(name, saved->entries, saved->count, sizeof(snapshot), has_name)) continue;
        const path_buffer stray = join(path, name);
        remove_path(stray.chars);
    }
    for (const snapshot *entry = saved->entries; entry < saved->entries + saved->count; entry++) {
        struct stat now;
        if (!S_ISDIR(entry->status.st_mode) &&
            fstatat(dirfd(folder), entry->name.items, &now, AT_SYMLINK_NOFOLLOW) == 0 &&
            is_unchanged(&now, &entry->status))
            continue;
        const path_buffer inner = join(path, entry->name.items);
        const path_buffer inner_store = join(store, entry->name.items);
        restore_snapshot(entry, inner.chars, inner_store.chars);
        is_changed |= !S_ISDIR(entry->status.st_mode);
    }
    closedir(folder);
    if (!is_changed) return;
    must(chmod(path, saved->status.st_mode & 07777) == 0, "restore", path);
    set_modified(path, saved->status.st_mtim);
}

void restore_snapshot(const snapshot *saved, const char *folder, const char *store) {
    struct stat now;
    const bool is_folder = S_ISDIR(saved->status.st_mode);
    const bool is_kept = is_folder && lstat(folder, &now) == 0 && S_ISDIR(now.st_mode);
    if (!is_kept) {
        remove_path(folder);
        duplicate(store, folder, &saved->status);
    }
    if (is_folder)
        restore_folder(saved, folder, store, !is_kept || !is_unchanged(&now, &saved->status));
}
