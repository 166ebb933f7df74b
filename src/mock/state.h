/* A mock and its methods. One lock guards all mocks, which also puts all their calls in one order.
 * Everything in this layer's internal headers needs it held, unless it says otherwise. */
#ifndef VFAKE_MOCK_STATE_H
#define VFAKE_MOCK_STATE_H

#include <vfake/mock.h>

#include "check/assertion.h"
#include "core/list.h"
#include "mock/arena.h"

/* Members that every resource's mock begins with. */
enum { VF_DISPOSE_MEMBER, VF_NAME_MEMBER, VF_BASE_MEMBERS };

typedef struct vf_stub vf_stub;

/* For a resource, the user's struct follows it in memory. */
typedef struct vf_mock {
    _Alignas(max_align_t) vf_link link;
    const vf_mock_type *type;
    vf_member *members;
    const vf_impl *inner; /* a spy's */
    vf_arena arena;
    vf_table disposed;
    uint64_t serial;     /* the vf_scope_serial under which its clean-up is arranged */
    bool checks_handles; /* some may be disposed */
    bool outside;        /* made when no test was running */
} vf_mock;

/* Calls from `index` on, with no other method's between them. Runs are numbered across all mocks.
 */
typedef struct vf_call_run {
    size_t index;
    uint64_t number;
} vf_call_run;

/* What few methods need. */
typedef struct vf_history_extra {
    VF_ARRAY(vf_call_run) runs;
    VF_ARRAY(uint64_t) checked;
} vf_history_extra;

typedef struct vf_stub_lists {
    vf_stub *standing;          /* those with neither .times nor .fault, newest first */
    vf_stub *queue, *queue_end; /* those with .times, oldest first, less most that are used up */
    vf_stub *waiting;           /* those of any list whose .after has not gone by */
} vf_stub_lists;

typedef struct vf_stub_index vf_stub_index;

/* For a method whose stubs do more than stand by, or are many. */
typedef struct vf_special_stubs {
    vf_stub *faults; /* newest first */
    vf_stub_lists unfiled;
    vf_stub_index *index;
    size_t owed; /* .times stubs that are not used up */
} vf_special_stubs;

typedef struct vf_method {
    vf_member *member;
    const vf_signature *signature;

    size_t capacity;
    uint64_t first_run;
    size_t all_checked; /* so many of the first calls, whatever their bits say */
    uint64_t checked;   /* a bit for each of the first 64 calls */
    vf_history_extra *extra;

    vf_stub *newest; /* all of them; until there are special ones, they all stand by */
    vf_special_stubs *special;
    const vf_stub *quick; /* the first standing stub, if call.c's short cut is right for it */

    uint32_t call_size;
    bool copies, calls_on_heap, lenient;
    unsigned char complaints;
    vf_function real;
} vf_method;

extern vf_lock vf_mock_lock;
extern const vf_method *vf_last_called;
extern VF_THREAD_LOCAL void *vf_mock_context;

static inline size_t vf_mock_member_count(const vf_mock *mock) {
    return mock->type->signature_count + (mock->type->name ? VF_BASE_MEMBERS : 0);
}

static inline bool vf_is_mock(const vf_impl *impl) {
    return impl && vf_provider_sort_of(impl) == VF_PROVIDER_MOCK;
}

VF_DETAIL_NORETURN void vf_not_a_mock(void);

/* Panics unless it is a mock's own vtable, so hold no lock. */
static inline vf_mock *vf_mock_of(const vf_impl *impl) {
    if (!vf_is_mock(impl)) vf_not_a_mock();
    return (vf_mock *)(uintptr_t)impl - 1; // NOLINT(performance-no-int-to-ptr): drops const
}

/* ---- lifetime.c ---- */

vf_method *vf_method_open(vf_member *member);

static inline vf_method *vf_method_of(vf_member *member) {
    const bool ready = member->method && member->mock->serial == vf_scope_serial;
    return ready ? member->method : vf_method_open(member);
}

vf_method *vf_method_vet(vf_member *member, vf_text *problem);

/* The same for a member that a test named, which may be unusable: then NULL, with the reason. */
static inline vf_method *vf_method_named(vf_member *member, vf_text *problem) {
    const bool known = member->method && member->method->member == member && !member->function;
    return known ? vf_method_of(member) : vf_method_vet(member, problem);
}

/* The members that a test named and their number, or 0 with the reason. */
size_t vf_members_named(vf_members members, vf_member **first, vf_text *problem);

/* Ends a stub or a check that took the lock after vf_own_enter or vf_assertion_begin. It fails if
 * there is a problem, and may jump. */
static inline vf_detail_stop vf_mock_conclude(const char *headline, vf_text *problem) {
    vf_lock_release(&vf_mock_lock);
    return problem->count ? vf_assertion_fail(headline, problem) : vf_assertion_pass();
}

/* ---- base.c ---- */

extern const vf_signature vf_base_signatures[VF_BASE_MEMBERS];

/* These take the lock. */
vf_status vf_mock_dispose(vf_resource self);
bool vf_mock_is_disposed(vf_resource self);
const char *vf_mock_name(vf_resource self);

/* It may drop the lock for a while. */
bool vf_mock_has_disposed(vf_mock *mock, vf_handle handle);

/* Runs the user's code between them, as the user's own. */
typedef struct vf_excursion {
    unsigned own_depth;
    int saved_errno;
} vf_excursion;

vf_excursion vf_mock_step_out(void);
void vf_mock_step_in(vf_excursion excursion);

#endif
