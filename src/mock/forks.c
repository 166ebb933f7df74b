/* Calls in a child that the code under test has forked. They can't be counted in the test's own
 * process, so a check of a member that a child has called is refused. */
#include "mock/engine.h"
#include "port/port.h"

#if VF_DETAIL_HAS_FORK
#define FORKED_CALL                                                                           \
    "%s was called in a forked child, whose calls can't be counted here; mock fork and test " \
    "each side alone, with VF_ASSERT_EXITS for the child's"

enum { MOST_FORKED_MEMBERS = 1024 };

typedef struct {
    const vf_detail_mocked *_Atomic member;
    const char *_Atomic name; /* NULL once its calls are forgotten */
    atomic_bool was_counted;
} forked_member;

/* This memory is shared with the children, and is made at a test's first fork. */
typedef struct {
    long process;
    uint64_t serial;
    forked_member members[MOST_FORKED_MEMBERS];
} forked_calls;

static forked_calls *shared_with_children;

bool vf_is_child_of_test;

static bool is_tests_own_fork(void) {
    return vf_test_is_running() && !vf_call_is_own() && !vf_death_depth();
}

static forked_calls *calls_of_children(void) {
    forked_calls *calls = shared_with_children;
    return calls && calls->serial == vf_scope_serial ? calls : NULL;
}

/* A sweep's copy of the test's process must not share the original's children. */
static void prepare_for_child(void) {
    if (!is_tests_own_fork() || vf_is_child_of_test) return;
    vf_lock_library();
    if (!calls_of_children() || shared_with_children->process != vf_process_id()) {
        if (shared_with_children) vf_shared_free(shared_with_children, sizeof(forked_calls));
        shared_with_children = vf_shared_new(sizeof(forked_calls));
        shared_with_children->process = vf_process_id();
        shared_with_children->serial = vf_scope_serial;
    }
    vf_unlock_library();
}

static void become_forked_child(void) { vf_is_child_of_test |= is_tests_own_fork(); }

/* This must be in place before any mock is used, since a child may make the first call. */
__attribute__((constructor)) static void watch_forks_for_mocks(void) {
    vf_around_fork(prepare_for_child, NULL, become_forked_child);
}

void vf_note_forked_call(const vf_method *method, const vf_stub *stub) {
    forked_calls *calls = vf_death_depth() ? NULL : calls_of_children();
    for (size_t i = 0; calls && i < MOST_FORKED_MEMBERS; i++) {
        forked_member *it = &calls->members[i];
        const vf_detail_mocked *found = NULL;
        if (!atomic_compare_exchange_strong(&it->member, &found, method->member) &&
            found != method->member)
            continue;
        it->name = method->signature->name;
        if (stub && stub->role != VF_STUB_STANDING && stub->role != VF_STUB_FAULT)
            it->was_counted = true;
        return;
    }
}

static forked_member *find_forked(const vf_detail_mocked *first, size_t count) {
    forked_calls *calls = vf_is_child_of_test ? NULL : calls_of_children();
    for (size_t i = 0; calls && i < MOST_FORKED_MEMBERS && calls->members[i].member; i++) {
        forked_member *it = &calls->members[i];
        const uintptr_t offset = (uintptr_t)it->member - (uintptr_t)first;
        if (it->name && (!first || offset < count * sizeof *first)) return it;
    }
    return NULL;
}

void vf_refuse_forked_calls(const vf_detail_mocked *first, size_t count, vf_text *problem) {
    const forked_member *found = find_forked(first, count);
    if (found) vf_text_printf(problem, FORKED_CALL "\n", found->name);
}

void vf_settle_forked_calls(const vf_method *method) {
    forked_member *found = find_forked(method->member, 1);
    if (found && atomic_exchange(&found->was_counted, false))
        vf_record_failure(method->mock->type->place, FORKED_CALL, method->signature->name);
}

void vf_forget_forked_calls(const vf_detail_mocked *member) {
    if (member->method) vf_settle_forked_calls(member->method);
    forked_member *found = find_forked(member, 1);
    if (found) found->name = NULL;
}
#endif
