#include "mock/set_up.h"

#include "mock/closures.h"
#include "mock/index.h"
#include "mock/methods.h"

/* It owns its stubs, less any copies among them. */
typedef struct vf_set_up {
    struct vf_set_up *older;
    struct vf_method_stubs stubs;
    vf_detail_function real;
    bool is_lenient, is_suites;
} vf_set_up;

static bool has_new_set_up(const vf_method *method) {
    const vf_set_up *kept = method->set_up;
    const vf_stub *newest = method->stubs.newest;
    return !kept || (newest && !newest->is_copy) || method->real != kept->real ||
           method->is_lenient != kept->is_lenient;
}

void vf_set_up_keep(vf_method *method, bool is_suites) {
    if (!has_new_set_up(method)) return;
    vf_set_up *kept = vf_block_take(sizeof *kept);
    *kept = (vf_set_up){method->set_up, method->stubs, method->real, method->is_lenient, is_suites};
    for (vf_stub *stub = kept->stubs.oldest; stub; stub = stub->newer) stub->is_settled = true;
    method->set_up = kept;
    method->stubs = (struct vf_method_stubs){0};
}

static void copy_kept_stub(vf_method *method, const vf_stub *kept, bool is_for_test) {
    vf_stub *copy = VF_ARENA_NEW(&method->stubs.memory, vf_stub);
    *copy = *kept;
    copy->next = copy->newer = NULL;
    copy->is_copy = true;
    copy->is_settled = !is_for_test;
    if (is_for_test && copy->closure) copy->closure->renew(copy->closure);
    vf_file_stub(copy);
    method->stubs.has_times |= copy->role == VF_STUB_COUNTED || copy->role == VF_STUB_FORBIDDING;
}

static void copy_kept_stubs(vf_method *method, const vf_set_up *kept, bool is_for_test) {
    if (kept->older) copy_kept_stubs(method, kept->older, is_for_test);
    for (const vf_stub *stub = kept->stubs.oldest; stub; stub = stub->newer) {
        const bool is_used_up = stub->times && !stub->countdown.left;
        if (!stub->is_copy && !is_used_up && stub->role != VF_STUB_EXPECTED)
            copy_kept_stub(method, stub, is_for_test);
    }
}

void vf_set_up_restore(vf_method *method, bool is_for_test) {
    vf_method_drop_stubs(method);
    if (!method->set_up) return;
    method->real = method->set_up->real;
    method->is_lenient = method->set_up->is_lenient;
    copy_kept_stubs(method, method->set_up, is_for_test);
}

void vf_set_up_drop(vf_method *method, bool only_suites) {
    vf_method_drop_stubs(method);
    for (vf_set_up *kept; (kept = method->set_up) && (kept->is_suites || !only_suites);) {
        method->stubs = kept->stubs;
        vf_method_drop_stubs(method);
        method->set_up = kept->older;
        vf_block_give(kept, sizeof *kept);
    }
}
