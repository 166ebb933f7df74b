/* The rules that <vfake/fakes/twins.h> gives to the twins of file systems. */
#ifndef VFAKE_DETAIL_TWIN_FILES_H
#define VFAKE_DETAIL_TWIN_FILES_H

#include <vfake/fs.h>

int vf_detail_list_twins(vf_fs first, vf_fs second, const char *path, vf_name_visitor visit,
                         void *context);
bool vf_detail_stats_agree(const vf_stat *first, const vf_stat *second);

#define VF_DETAIL_COMPARE_STATS(type, method)                                            \
    VF_TWIN_COMPARE(type, method) {                                                      \
        return first->vf_result == second->vf_result &&                                  \
               (first->vf_result < 0 || vf_detail_stats_agree(first->out, second->out)); \
    }

#define VF_DETAIL_COMPARE_ERRORS(type, method)                              \
    VF_TWIN_COMPARE(type, method) {                                         \
        return first->vf_result < 0 ? first->vf_result == second->vf_result \
                                    : second->vf_result >= 0;               \
    }

#endif
