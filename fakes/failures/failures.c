#include <vfake/check/fault.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>

#include "plans.h"

int vf_failures_check_paths(vf_failures *failures, size_t operation, const char *path,
                            const char *other_path) {
    if (operation >= failures->count) {
        vf_record_failure(NULL,
                          "vf_failures_check of operation %zu, but the fake has %zu; set its "
                          "vf_failures with VF_FAILURES",
                          operation, failures->count);
        return -EINVAL;
    }
    const vf_operation *called = &failures->operations[operation];
    int error = 0;
    if (__atomic_load_n(&failures->id, __ATOMIC_RELAXED)) {
        vf_fakes_lock();
        error = vf_plans_meet_call(failures->id, called, path, other_path);
        vf_fakes_unlock();
    }
    if (!error && vf_fault(called->label)) error = called->error;
    return error < 0 ? error : -error;
}

int vf_failures_check(vf_failures *failures, size_t operation) {
    return vf_failures_check_paths(failures, operation, NULL, NULL);
}

static void require_operation(const vf_failures *failures, const vf_failure *failure) {
    const char *known = "";
    bool is_named = false, is_possible = false;
    for (size_t i = 0; failure->operation && i < failures->count; i++) {
        if (!vf_names_operation(failure->operation, &failures->operations[i])) continue;
        is_named = true;
        is_possible |= !failure->path || failures->operations[i].has_path;
    }
    if (is_possible) return;
    const char *site = failure->site ? failure->site : "vf_failures_plan";
    if (is_named)
        vf_panic(VF_ERR_INVALID, "%s: \"%s\" has no path; leave .path out", site,
                 failure->operation);
    for (size_t i = 0; i < failures->count; i++)
        known = vf_format("%s %s", known, failures->operations[i].label);
    vf_panic(VF_ERR_INVALID, "%s: the fake has no operation \"%s\" that can fail; it has:%s", site,
             failure->operation ? failure->operation : "", known);
}

void vf_failures_plan(vf_failures *failures, vf_failure failure) {
    require_operation(failures, &failure);
    if (!failure.site && failure.times == 0) failure.times = 1;
    if (failure.times == 0) return;
    vf_fakes_lock();
    if (!failures->id) __atomic_store_n(&failures->id, vf_plans_new_id(), __ATOMIC_RELAXED);
    vf_plans_add(failures->id, failure);
    vf_fakes_unlock();
}

void vf_failures_stop(vf_failures *failures) {
    vf_fakes_lock();
    if (failures->id) vf_plans_close(failures->id);
    __atomic_store_n(&failures->id, 0, __ATOMIC_RELAXED);
    vf_fakes_unlock();
}
