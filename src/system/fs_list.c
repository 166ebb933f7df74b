/* Listing a real folder in order. musl has no scandirat. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/file.h"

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

int vf_system_list(int start, const char *path, vf_name_visitor visit, void *context) {
    const int descriptor = openat(start, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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
