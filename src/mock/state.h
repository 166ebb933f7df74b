/* A mock and its methods. A *method* is the engine's state for one member, made at its first use.
 *
 * The library's one lock guards all mocks, which also puts all their calls in one order. Every
 * function in this folder's headers needs vf_engine_enter first, unless it says otherwise. */
#ifndef VFAKE_MOCK_STATE_H
#define VFAKE_MOCK_STATE_H

#include <vfake/check/containers.h>
#include <vfake/mock.h>

#include "mock/memory.h"
#include "scope/scope.h"
#include "value/value.h"

/* Every resource's mock begins with these members. */
enum { VF_DISPOSE_MEMBER, VF_NAME_MEMBER, VF_BASE_MEMBERS };

typedef struct vf_stub vf_stub;

/* Unless it is a function's, the user's struct follows it in memory. */
typedef struct vf_detail_mock {
    _Alignas(max_align_t) vf_link link;
    const vf_detail_mock_type *type;
    vf_detail_mocked *members;
    size_t member_count;
    const vf_impl *inner;             /* a spy's provider */
    struct vf_detail_mock *relatives; /* see relatives.h */
    vf_table disposed;                /* the handles that `dispose` has given VF_OK for */
    unsigned born;                    /* as vf_death_depth */
    bool is_of_relatives;
    bool checks_handles; /* Some of its handles may be disposed. */
} vf_mock;

typedef struct vf_stub_lists {
    vf_stub *queue, *queue_end; /* those with .times, oldest first, less most that are used up */
    vf_stub *standing;          /* those without, newest first */
    vf_stub *forbidding;        /* the prohibitions, newest first */
    vf_stub *overriding;        /* the expectations that follow a standing stub, newest first */
    vf_stub *waiting;           /* those of any list whose .after has not gone by */
} vf_stub_lists;

typedef struct vf_detail_method {
    vf_detail_mocked *member;
    vf_mock *mock;
    const vf_detail_signature *signature;
    uint64_t serial; /* the vf_scope_serial of the test that will check its stubs */
    vf_detail_function real;
    uint32_t call_size, result_offset, result_size;
    bool is_lenient, never_returns;
    unsigned char complaints;

    /* The history. Its records are the member's `calls`. */
    uint32_t copied_parameters;   /* a bit for each whose contents are copied */
    uint32_t resource_parameters; /* a bit for each that may hold resources, but for `self` */
    vf_detail_type *structs;      /* by parameter, the described struct in or behind it; or NULL */
    void *block;
    size_t block_size, capacity;
    size_t copied_bytes;
    size_t checked_count; /* Calls before this index count as checked. */
    vf_arena copies;
    struct vf_tallies *tallies;
    struct vf_copy_index *copy_index;
    struct vf_tails *tails;

    /* The stubs and expectations. */
    struct vf_method_stubs {
        vf_stub_lists lists;
        vf_stub *faults; /* newest first */
        struct vf_stub_index *index;
        vf_stub *oldest, *newest;
        size_t count, listed_count; /* The second counts those that a call may search through. */
        vf_arena memory;
        bool has_times, has_expectation, has_standing, has_prohibition, may_hold_closures;
    } stubs;
    struct vf_set_up *set_up; /* the newest, or NULL */
} vf_method;

/* The mocks of the running test, and those that were made when none was running. */
extern vf_link vf_test_mocks, vf_outside_mocks;

/* Walks the mocks of both lists, from NULL to NULL. */
vf_mock *vf_next_mock(const vf_mock *after);

static inline vf_impl *vf_impl_of(vf_mock *mock) { return (vf_impl *)(mock + 1); }

static inline bool vf_is_mock(const vf_impl *impl) {
    return impl && vf_provider_sort_of(impl) == VF_PROVIDER_MOCK;
}

#define VF_NOT_A_MOCK                                                                           \
    "this is no live mock: use the pointer that _mock_new or _spy_new gave, not a copy of the " \
    "struct or of its impl, and don't use it after _mock_free"

/* It panics unless that is a mock's own vtable, so call it outside the engine. */
static inline vf_mock *vf_mock_of(const vf_impl *impl) {
    if (!vf_is_mock(impl)) vf_panic(VF_ERR_INVALID, VF_NOT_A_MOCK);
    return (vf_mock *)(uintptr_t)impl - 1; // NOLINT(performance-no-int-to-ptr): it drops const
}

/* The member that keeps the calls of this one's relatives, or NULL. */
static inline vf_detail_mocked *vf_relatives_of(const vf_detail_mocked *member) {
    const vf_mock *mock = member->mock;
    return mock && mock->relatives ? mock->relatives->members + (member - mock->members) : NULL;
}

static inline bool vf_has_self(const vf_method *method) { return method->mock->type->thunks; }

static inline const char *vf_source_of(const vf_method *method) {
    return method->mock->type->source;
}

/* SIZE_MAX if it is negative, has a fraction or is larger than any object. */
static inline size_t vf_size_of_amount(vf_detail_amount amount) {
    const double number = (double)amount;
    if (!(number >= 0 && number < (double)(PTRDIFF_MAX / 2))) return SIZE_MAX;
    const ptrdiff_t size = (ptrdiff_t)number;
    return (double)size == number ? (size_t)size : SIZE_MAX;
}

/* ---- Entering and leaving ---- */

/* A call that finds this set comes from a signal handler that has interrupted the engine. */
extern VF_THREAD_LOCAL bool vf_is_in_engine;

/* The calls that such handlers have left for this thread to record: see interrupted.h. */
extern VF_THREAD_LOCAL struct vf_postponed_call *_Atomic vf_newest_postponed_call;
__attribute__((cold)) void vf_catch_up(void);

static inline void vf_engine_enter(void) {
    vf_is_in_engine = true;
    atomic_signal_fence(memory_order_seq_cst);
    vf_lock_library();
}

static inline void vf_engine_leave(void) {
    vf_unlock_library();
    atomic_signal_fence(memory_order_seq_cst);
    vf_is_in_engine = false;
#if VF_DETAIL_HAS_FORK
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&vf_newest_postponed_call, memory_order_relaxed)) vf_catch_up();
#endif
}

/* The user's code may run between these two. Stubs and records stay readable, though they may have
 * been forgotten. The first returns errno, for the second to restore. */
int vf_engine_pause(void);
void vf_engine_resume(int saved_errno);

/* What vf_stub_context gives. */
extern VF_THREAD_LOCAL void *vf_current_context;

#endif
