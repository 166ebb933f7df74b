/* scandir. It runs without the mark, because it calls the user's functions and its blocks are the
 * user's. */
#include <stdlib.h>
#include <string.h>

#include "redirect/files/rare.h"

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
        const struct dirent *entry = vf_route_readdir(folder);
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
    const vf_reply opened = vf_serve_opendirat(fd, path);
    if (opened < 0) return opened;
    DIR *folder = vf_handle_to_pointer((vf_handle)opened);
    const unsigned mark = vf_lift_mark();
    entry_list list = {0};
    const vf_reply error = collect(folder, filter, &list);
    vf_route_closedir(folder);
    if (error) {
        while (list.count > 0) vf_entry_free(list.items[--list.count]);
        vf_entry_free(list.items);
    } else {
        if (compare && list.count > 0)
            qsort_r(list.items, list.count, sizeof *list.items, compare_entries, &compare);
        *out = list.items;
    }
    vf_own_depth = mark;
    return error ? error : (vf_reply)list.count;
}

vf_reply vf_serve_scandir(const char *path, struct dirent ***out, vf_detail_entry_filter filter,
                          vf_detail_entry_order compare) {
    return vf_serve_scandirat(AT_FDCWD, path, out, filter, compare);
}
