/* Reading folders. The first readdir takes all the names. */
#include <stdlib.h>
#include <string.h>

#include "redirect/files/files.h"

typedef struct {
    vf_entry entry;
    int fd;
    vf_names listed;
    struct dirent current;
} listing;

static vf_table listings;

static listing *listing_of(const void *folder) {
    return (listing *)(void *)vf_registry_find(&listings, folder);
}

bool vf_folder_is_provided(const void *folder) { return listing_of(folder) != NULL; }

static vf_reply start_listing(int fd) {
    listing *self = vf_heap_allocate(sizeof *self);
    *self = (listing){.fd = fd};
    vf_registry_add(&listings, &self->entry, self);
    return vf_reply_pointer(self);
}

vf_reply vf_serve_fdopendir(int fd) {
    return VF_WITH_FILE(opened, fd,
                        vf_peek_at(opened).type == VF_FOLDER ? start_listing(fd) : -ENOTDIR);
}

static vf_reply open_listing(int fd, const char *path) {
    const vf_reply opened = vf_serve_openat(fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    return opened < 0 ? opened : start_listing((int)opened);
}

vf_reply vf_serve_opendir(const char *path) { return open_listing(AT_FDCWD, path); }

static int add_name(const char *name, void *names) {
    vf_text_add_bytes(names, name, strlen(name) + 1);
    return 0;
}

/* A folder that has been removed has no names at all. */
static vf_reply read_names(vf_names *self, const vf_opened *opened) {
    vf_path path;
    vf_reply error = vf_path_of_opened(&path, opened);
    if (error) return error == -ENOENT ? 0 : error;
    vf_text_add_bytes(&self->names, ".\0..", sizeof ".\0..");
    error = vf_fs_list(path.fs, path.text, add_name, &self->names);
    if (error) self->names.count = 0;
    return error;
}

/* Gives 1 and the next entry, 0 at the end, or a negative errno. */
static vf_reply next_entry(vf_names *self, int fd, struct dirent *out) {
    static const unsigned char types[] = {[VF_REGULAR_FILE] = DT_REG,
                                          [VF_FOLDER] = DT_DIR,
                                          [VF_SYMLINK] = DT_LNK,
                                          [VF_SPECIAL_FILE] = DT_UNKNOWN};
    const vf_reply error =
        self->names.count ? 0 : VF_WITH_FILE(opened, fd, read_names(self, opened));
    if (error) return error == VF_PASS ? -EBADF : error;
    if (self->next >= self->names.count) return 0;
    const char *name = self->names.items + self->next;
    self->next += strlen(name) + 1;
    vf_stat status = {.id = 1};
    const vf_reply is_socket =
        VF_WITH_PATH(found, fd, name, VF_TO_LOOK,
                     vf_peek_at_path(found.fs, found.text, false, &status) == 0 &&
                         vf_is_socket_file(&found, &status));
    *out = (struct dirent){.d_ino = status.id,
                           .d_off = (off_t)self->next,
                           .d_reclen = sizeof *out,
                           .d_type = is_socket > 0 ? DT_SOCK : types[status.type]};
    snprintf(out->d_name, sizeof out->d_name, "%s", name);
    return 1;
}

vf_reply vf_serve_readdir(DIR *folder) {
    listing *self = listing_of(folder);
    if (!self) return VF_PASS;
    const vf_reply count = next_entry(&self->listed, self->fd, &self->current);
    return count > 0 ? vf_reply_pointer(&self->current) : count;
}

/* The kernel's entries are a struct dirent each, cut short after the name. */
static vf_reply pack_entries(vf_opened *opened, int fd, char *buffer, size_t size) {
    if (vf_peek_at(opened).type != VF_FOLDER) return -ENOTDIR;
    struct dirent entry = {0};
    for (size_t done = 0;; done += entry.d_reclen) {
        const size_t position = opened->listed.next;
        const vf_reply count = next_entry(&opened->listed, fd, &entry);
        if (count <= 0) return done ? (vf_reply)done : count;
        const size_t length = offsetof(struct dirent, d_name) + strlen(entry.d_name) + 1;
        entry.d_reclen = (unsigned short)(length + -length % sizeof(uint64_t));
        if (entry.d_reclen > size - done) {
            opened->listed.next = position;
            return done ? (vf_reply)done : -EINVAL;
        }
        memcpy(buffer + done, &entry, length);
    }
}

vf_reply vf_serve_getdents(int fd, void *buffer, size_t size) {
    return VF_WITH_FILE(opened, fd, pack_entries(opened, fd, buffer, size));
}

vf_reply vf_serve_dirfd(DIR *folder) {
    const listing *self = listing_of(folder);
    return self ? self->fd : VF_PASS;
}

vf_reply vf_serve_telldir(DIR *folder) {
    const listing *self = listing_of(folder);
    return self ? (vf_reply)self->listed.next : VF_PASS;
}

vf_reply vf_serve_seekdir(DIR *folder, long position) {
    listing *self = listing_of(folder);
    if (self) self->listed.next = (size_t)position;
    return self ? 0 : VF_PASS;
}

vf_reply vf_serve_rewinddir(DIR *folder) {
    listing *self = listing_of(folder);
    return self ? vf_names_seek(&self->listed, 0) : VF_PASS;
}

static void free_listing(listing *self) {
    vf_registry_remove(&listings, &self->entry);
    vf_text_free(&self->listed.names);
    vf_heap_free(self);
}

vf_reply vf_serve_closedir(DIR *folder) {
    listing *self = listing_of(folder);
    if (!self) return VF_PASS;
    const int fd = self->fd;
    free_listing(self);
    return vf_reply_of(vf_reroute_close(fd));
}

void vf_folders_end(void) {
    while (listings.count > 0) free_listing((listing *)(void *)vf_table_next(&listings, NULL));
}

/* ---- scandir. It runs as the program's code does, since it calls the program's functions. ---- */

typedef struct {
    struct dirent **items;
    size_t count;
} entry_list;

static bool add_entry(entry_list *list, const struct dirent *entry) {
    const bool is_full = (list->count & (list->count - 1)) == 0;
    if (is_full) {
        const size_t capacity = list->count ? 2 * list->count : 1;
        struct dirent **larger = vf_entry_realloc(list->items, capacity * sizeof *larger);
        if (!larger) return false;
        list->items = larger;
    }
    struct dirent *copy = vf_entry_malloc(sizeof *copy);
    if (copy) list->items[list->count++] = memcpy(copy, entry, sizeof *copy);
    return copy != NULL;
}

static vf_reply collect(DIR *folder, vf_detail_entry_filter filter, entry_list *list) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = vf_reroute_readdir(folder);
        if (!entry) return -errno;
        if ((!filter || filter(entry)) && !add_entry(list, entry)) return -ENOMEM;
    }
}

static int compare_entries(const void *a, const void *b, void *order) {
    const struct dirent *left = *(struct dirent *const *)a, *right = *(struct dirent *const *)b;
    return (*(vf_detail_entry_order *)order)(&left, &right);
}

vf_reply vf_serve_scandirat(int fd, const char *path, struct dirent ***out,
                            vf_detail_entry_filter filter, vf_detail_entry_order compare) {
    const vf_reply opened = open_listing(fd, path);
    if (opened < 0) return opened;
    DIR *folder = vf_handle_to_pointer((vf_handle)opened);
    const unsigned own_depth = vf_own_suspend();
    entry_list list = {0};
    const vf_reply error = collect(folder, filter, &list);
    vf_reroute_closedir(folder);
    if (error) {
        while (list.count > 0) vf_entry_free(list.items[--list.count]);
        vf_entry_free(list.items);
    } else {
        if (compare && list.count > 0)
            qsort_r(list.items, list.count, sizeof *list.items, compare_entries, &compare);
        *out = list.items;
    }
    vf_own_depth = own_depth;
    return error ? error : (vf_reply)list.count;
}

vf_reply vf_serve_scandir(const char *path, struct dirent ***out, vf_detail_entry_filter filter,
                          vf_detail_entry_order compare) {
    return vf_serve_scandirat(AT_FDCWD, path, out, filter, compare);
}
