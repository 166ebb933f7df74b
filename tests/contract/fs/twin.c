#include "twin.h"

#include <vfake/clock.h>
#include <vfake/detail/twin_files.h>
#include <vfake/twin.h>

#include <string.h>

VF_STRUCT(vf_stat, type, mode, size, links, id, modified);
VF_TWIN(vf_file, VF_FILE_METHODS);
VF_TWIN(vf_fs, VF_FS_METHODS);
VF_TWIN_INSTEAD(vf_fs, list, vf_detail_list_twins);

/* The steps set times near 1970. Any later time comes from a clock. */
static int64_t time_that_was_set(const vf_stat *status) {
    return status->modified < 365 * 24 * VF_HOUR ? status->modified : INT64_MAX;
}

static bool stats_agree(int result, const vf_stat *first, const vf_stat *second) {
    return result < 0 || (vf_detail_stats_agree(first, second) &&
                          time_that_was_set(first) == time_that_was_set(second));
}

#define COMPARE_STATS(type, method)                                    \
    VF_TWIN_COMPARE(type, method) {                                    \
        return first->vf_result == second->vf_result &&                \
               stats_agree(first->vf_result, first->out, second->out); \
    }

COMPARE_STATS(vf_file, stat)
COMPARE_STATS(vf_fs, stat)
COMPARE_STATS(vf_fs, lstat)

static bool ends_in_a_slash(const char *path) { return path[strlen(path) - 1] == '/'; }

/* Renaming a file onto a folder above it, with a slash at the end, is wrong twice over. Kernels
 * differ in which error they find first. */
VF_TWIN_COMPARE(vf_fs, rename) {
    return first->vf_result == second->vf_result ||
           (first->vf_result == -ENOTDIR && second->vf_result == -ENOTEMPTY &&
            (ends_in_a_slash(first->from) || ends_in_a_slash(first->to)));
}

vf_fs strict_twin(vf_fs kernel, vf_fs fake) { return vf_fs_twin_new(kernel, fake); }
