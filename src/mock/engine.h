/* The mock engine. It knows no user's type, and works from the signatures that the macros declare.
 *
 * To follow a call, read these four files:
 *
 *     call.c        records the call, chooses the stub that answers it, and applies that stub
 *     history.c     keeps the call's record, with copies of what its pointers pointed at
 *     stub.c        made the stub from the options that the test wrote
 *     verify.c      judges the checks, such as VF_ASSERT_CALLED, from the history
 *
 * The sections below introduce the other files. c_macros.c and cpp_macros.c are the front ends for
 * the two languages, function.c has what only mocks of functions need, and match/ has the matchers.
 *
 * The library's one lock guards all mocks, which also puts all their calls in one order. Each
 * function here needs vf_engine_enter first, unless it says otherwise. */
#ifndef VFAKE_MOCK_ENGINE_H
#define VFAKE_MOCK_ENGINE_H

#include <vfake/check/containers.h>
#include <vfake/detail/schedule.h>
#include <vfake/mock.h>

#include "assert/assert.h"
#include "mock/record.h"
#include "port/port.h"
#include "scope/scope.h"

typedef struct vf_stub vf_stub;
struct vf_condition;

/* ---- Mocks and methods ---- */

/* Every resource's mock begins with these members. */
enum { VF_DISPOSE_MEMBER, VF_NAME_MEMBER, VF_BASE_MEMBERS };

/* A call has at most this many parts: `self`, the other parameters and the result. */
enum { VF_MOST_PARTS = 18 };

/* The user's struct follows this in memory, unless it is the mock of one function. */
typedef struct vf_detail_mock {
    _Alignas(max_align_t) vf_link link;
    const vf_detail_mock_type *type;
    vf_detail_mocked *members;
    size_t member_count;
    const vf_impl *inner;             /* a spy's provider */
    struct vf_extension *extension;   /* or NULL */
    struct vf_detail_mock *relatives; /* See relatives.h. */
    vf_table disposed;                /* the handles that `dispose` has given VF_OK for */
    unsigned born;                    /* the vf_death_depth at which the mock was made */
    unsigned tests_begun;             /* since it was made outside any test */
    bool is_of_relatives;
    bool checks_handles; /* Some of its handles may be disposed. */
    bool has_guests;     /* It spies on several providers. */
} vf_mock;

typedef struct vf_stub_lists {
    vf_stub *queue, *queue_end; /* stubs with .times, oldest first; used ones are dropped lazily */
    vf_stub *standing;          /* stubs without .times, newest first */
    vf_stub *forbidding;        /* the prohibitions, newest first */
    vf_stub *overriding;        /* the expectations that follow a standing stub, newest first */
    vf_stub *waiting;           /* the stubs of any list whose .after has not gone by */
} vf_stub_lists;

/* A *method* is the engine's state for one member of a mock. It is made at the member's first use.
 */
typedef struct vf_detail_method {
    vf_detail_mocked *member;
    vf_mock *mock;
    const vf_detail_signature *signature;
    uint64_t serial; /* the vf_scope_serial of the test that will check its stubs */
    vf_detail_function real;
    uint32_t call_size, result_offset, result_size;
    uint32_t resource_parts; /* a bit for each parameter or result in which a spy seeks resources */
    bool is_lenient, never_returns;
    unsigned char complaints;
    vf_call_layout layout;

    /* The history's records are the member's `calls`, which stand in `block`. */
    void *block;
    size_t block_size, capacity;
    size_t checked_count; /* Calls before this index count as checked. */
    vf_copies copies;
    struct vf_copy_index *copy_index;
    struct vf_large_copies *large_copies;

    struct vf_method_stubs {
        vf_stub_lists lists;
        vf_stub *faults; /* newest first */
        struct vf_stub_index *index;
        vf_stub *oldest, *newest;
        size_t count, listed_count; /* The second counts those that a call may search through. */
        vf_arena memory;
        bool has_times, has_expectation, has_standing, has_prohibition, may_hold_closures;
    } stubs;
    struct vf_set_up *set_up; /* the newest of what was set up outside the tests, or NULL */
} vf_method;

static inline vf_impl *vf_impl_of(vf_mock *mock) { return (vf_impl *)(mock + 1); }

static inline bool vf_is_mock(const vf_impl *impl) {
    return impl && vf_provider_sort_of(impl) == VF_PROVIDER_MOCK;
}

#define VF_NOT_A_MOCK                                                                           \
    "this is no live mock: use the pointer that _mock_new or _spy_new gave, not a copy of the " \
    "struct or of its impl, and don't use it after _mock_free"

/* This panics unless `impl` is a mock's own vtable, so call it outside the engine. */
static inline vf_mock *vf_mock_of(const vf_impl *impl) {
    if (!vf_is_mock(impl)) vf_panic(VF_ERR_INVALID, VF_NOT_A_MOCK);
    return (vf_mock *)(uintptr_t)impl - 1; // NOLINT(performance-no-int-to-ptr): it drops const
}

static inline bool vf_has_self(const vf_method *method) { return method->layout.has_self; }

static inline const char *vf_source_of(const vf_method *method) { return method->layout.source; }

/* ---- Extensions: what spy.c and table.c add to a mock. Only a program that uses one links it. */

typedef struct vf_extension {
    vf_entry entry;
    const struct vf_extension_ops *ops;
    vf_mock *mock;
    vf_text escape;            /* how the caller has got hold of what is spied on, or nothing */
    bool holds_function_mocks; /* Some slots of its table are no members of the mock. */
} vf_extension;

typedef struct vf_extension_ops {
    void (*prepare)(vf_method *method);
    void (*end)(vf_extension *extension); /* It must call vf_extension_free. */
    void (*refuse_never)(const vf_method *method, vf_text *problem);
    /* Only a spy on a resource has these two. The second gets a call whose `self` is the inner. */
    vf_resource (*inner_of)(const vf_mock *mock, vf_handle handle);
    void (*hand_inward)(vf_method *method, char *fields, vf_detail_forward *to);
} vf_extension_ops;

/* The extension begins a block of the heap. It is filed under the address of the mock's vtable. */
void vf_extend_mock(vf_mock *mock, vf_extension *extension, const vf_extension_ops *ops,
                    const void *vtable);
void vf_extension_free(vf_extension *extension);

/* Returns NULL unless a live mock of that sort has its vtable at the address, which is not read. */
vf_extension *vf_extension_at(const void *vtable, const vf_extension_ops *ops);

bool vf_has_extensions(void);

/* Whether `outer` is a spy's form of `inner`, through any number of spies. */
bool vf_spy_stands_for(vf_resource outer, vf_resource inner);

/* Gives the reason if calls could pass the method by, so that a check for none could not fail. */
static inline void vf_refuse_unseen_calls(const vf_method *method, vf_text *problem) {
    const vf_extension *extension = method->mock->extension;
    if (extension && !problem->count) extension->ops->refuse_never(method, problem);
}

/* escapes.c has these three. The first says whether a type's spelling, or a described struct in it,
 * names the type `name`. With NULL, any resource that has a mock will do. */
bool vf_spelling_leads_to(const char *spelling, const char *name, const char *source);

/* Notes that a part of the method's call may have given the caller what the spy stands in front of.
 */
void vf_note_escape(vf_extension *spy, const vf_method *method, const char *part,
                    const char *advice);
void vf_refuse_after_escape(const vf_method *method, vf_text *problem);

/* The resource that a spy's handle stands for. Its `impl` is NULL for any other mock. */
static inline vf_resource vf_inner_resource(const vf_mock *mock, vf_handle handle) {
    return mock->has_guests ? mock->extension->ops->inner_of(mock, handle)
                            : (vf_resource){handle, mock->inner};
}

/* ---- Calls and stubs ---- */

/* A record's `order` numbers the calls of all mocks. Its lowest bits are these flags. */
enum {
    VF_CALL_CHECKED = 1, /* The test has accounted for the call. */
    VF_CALL_RETURNED = 2,
    VF_CALL_FLAGS = 3,
    VF_ORDER_STEP = 4
};

typedef struct vf_call {
    vf_method *method;
    const char *record; /* in the history, where marked pointers point at copies */
    const char *fields; /* the thunk's own record while the call runs, and afterwards `record` */
    size_t index;
    uint64_t order; /* without the flags */
} vf_call;

static inline bool vf_call_is_running(const vf_call *call) { return call->fields != call->record; }

typedef enum vf_stub_role {
    VF_STUB_STANDING,   /* It answers any number of calls. */
    VF_STUB_COUNTED,    /* It has .times. */
    VF_STUB_FORBIDDING, /* It has .times = 0 and no answer. */
    VF_STUB_EXPECTED,
    VF_STUB_FAULT
} vf_stub_role;

typedef struct vf_output {
    const struct vf_output *next;
    const struct vf_detail_output_ops *ops;
    const vf_detail_parameter *parameter, *room; /* `room` may be NULL. */
    size_t offset, size, item_size;
    const char *data;
} vf_output;

struct vf_stub {
    vf_stub *next; /* in its list, or in the queue of expectations */
    const struct vf_condition *conditions;
    vf_detail_schedule schedule;
    const char *first_result;
    const char *result, *last_result; /* `result` is the next one to give, or NULL for zeroes. */
    bool has_effects;                 /* It does more than give a result. */
    bool sets_errno, forwards, leaves, has_after;
    bool was_reached; /* A sweep has come to its fault point, or need not. */
    bool is_reported; /* The report has shown it already. */
    bool is_settled;  /* Its test has ended, so it demands nothing more. */
    bool is_copy;     /* It shares the memory and the closures of a stub from outside the test. */
    bool overrides;   /* It is an expectation, and a standing stub was written before it. */
    uint8_t role;
    int errno_value;
    unsigned born; /* the vf_death_depth at which the stub was made */
    int64_t rank;  /* Of the stubs that could answer a call, the one with the lowest rank does. */
    const vf_output *outputs;
    vf_detail_function does;
    void *context;
    struct vf_detail_closure *closure;
    const char *fault_label;
    struct vf_debt *debt; /* A stub that was made inside a death test must be met there. */
    vf_method *method;
    const vf_detail_site *site;
    vf_stub *newer, *next_waiting, *next_overriding;
    vf_stub *expected_before; /* It is NULL unless the stub waits behind another expectation. */
};

/* Whether the test would fail if no further call came to the stub. Fault points don't count. */
static inline bool vf_stub_wants_calls(const vf_stub *stub) {
    const bool is_optional = stub->role == VF_STUB_FAULT ||
                             (stub->role == VF_STUB_STANDING && !stub->has_after && !stub->leaves);
    return !is_optional && vf_detail_schedule_falls_short(&stub->schedule);
}

/* Returns SIZE_MAX if the amount is negative, has a fraction or is larger than any object. */
static inline size_t vf_size_of_amount(vf_detail_amount amount) {
    const double number = (double)amount;
    if (!(number >= 0 && number < (double)(PTRDIFF_MAX / 2))) return SIZE_MAX;
#if VF_CONVERTS_REALS_BY_BITS
    const size_t size = (size_t)vf_whole_of_product(amount, 1);
    return vf_real_of_whole(size) == amount ? size : SIZE_MAX;
#else
    const ptrdiff_t size = (ptrdiff_t)number;
    return (double)size == number ? (size_t)size : SIZE_MAX;
#endif
}

/* ---- Entering and leaving the engine ---- */

/* A call that finds this set comes from a signal handler that has interrupted the engine. */
extern VF_THREAD_LOCAL bool vf_is_in_engine;

/* Such a handler may set this function, which the thread then calls as it leaves the engine. */
extern VF_THREAD_LOCAL void (*_Atomic vf_after_leaving)(void);

inline void vf_engine_enter(void) {
    vf_is_in_engine = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    vf_lock_library();
}

inline void vf_engine_leave(void) {
    vf_unlock_library();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    vf_is_in_engine = false;
#if VF_DETAIL_HAS_FORK
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    void (*const pending)(void) = atomic_load_explicit(&vf_after_leaving, memory_order_relaxed);
    if (pending) pending();
#endif
}

/* Leaves the engine, and then fails as an assertion does if there is a problem. */
#define VF_ENGINE_VERDICT(site, problem) (vf_engine_leave(), (void)VF_VERDICT(site, problem))

/* The user's code may run between these two. Stubs and records stay readable meanwhile, though they
 * may be forgotten. The first returns errno, for the second to restore. */
int vf_engine_pause(void);
void vf_engine_resume(int saved_errno);

/* ---- contexts.c: what vf_stub_context gives ---- */

/* This is the context of the newest call, which is right unless the user's code has jumped. */
extern VF_THREAD_LOCAL void *vf_current_context;

/* Where stacks can be read, a thread also lists its unfinished calls, from the first with a
 * context. */
extern VF_THREAD_LOCAL size_t vf_open_call_count;
void vf_open_call(const vf_detail_forward *to), vf_close_call(const vf_detail_forward *to);

/* ---- registry.c: declared mocks, live mocks and disposed handles ---- */

/* The mock of the resource type `name`, such as "camera", or NULL. Source files may declare
 * different types of one name, so that of `source`, a vf_detail_source or NULL, is preferred. This
 * and the next two functions need no lock. */
const vf_detail_mock_type *vf_mock_type_find(const char *name, const char *source);

/* Not every compiler can tell this from a declaration. */
bool vf_is_known_never_to_return(const char *function);

/* Each name in the list has a space on both sides. */
bool vf_is_name_listed(const char *list, const char *name);

/* These are the mocks of the running test, and those that were made when none was running. */
extern vf_link vf_test_mocks, vf_outside_mocks;

/* Each walks through all live mocks, or all their methods, from NULL to NULL. */
vf_mock *vf_next_mock(const vf_mock *after);
vf_method *vf_next_method(const vf_method *after);

/* Asks a spy's provider too, with the engine paused. */
bool vf_is_disposed_handle(const vf_mock *mock, vf_handle handle);

/* Returns false if the handle was listed already. */
bool vf_list_as_disposed(vf_mock *mock, vf_handle handle);
void vf_unlist_as_disposed(vf_mock *mock, vf_handle handle);

/* ---- mock.c: a mock as the user's struct ---- */

/* The method of a member that a test has named, or NULL with the reason. */
vf_method *vf_method_named(vf_detail_mocked *member, vf_text *problem);

/* Stores the first of the members and returns their number, or 0 with the reason. */
size_t vf_members_named(vf_detail_members members, vf_detail_mocked **first, vf_text *problem);

/* ---- lifetime.c: mocks and methods are checked and freed when their test ends ---- */

extern const vf_detail_signature vf_base_signatures[VF_BASE_MEMBERS];

/* Starts the life of a mock whose `members` are set. */
void vf_mock_enlist(vf_mock *mock, const vf_detail_mock_type *type);

/* Checks the mock's stubs, and frees it. */
void vf_mock_destroy(vf_mock *mock);

/* Checks the method's stubs, and drops them. Outside a test, that includes the stubs that tests
 * would start with. Follow it with vf_destroy_released_closures. */
void vf_forget_stubs(vf_method *method);

/* With no runner, a forked child leaves the mocks to its parent, unless it stubs or checks them
 * itself. After this, the child is a test, as each of Check's is, and its exit checks them. */
void vf_mocks_answer_here(void);

vf_method *vf_method_open(vf_detail_mocked *member);

static inline vf_method *vf_method_of(vf_detail_mocked *member) {
    vf_method *method = member->method;
    return method && method->serial == vf_scope_serial ? method : vf_method_open(member);
}

/* ---- call.c ---- */

/* The member that keeps the calls of this one's relatives, or NULL. */
static inline vf_detail_mocked *vf_relatives_of(const vf_detail_mocked *member) {
    const vf_mock *mock = member->mock;
    return mock && mock->relatives ? mock->relatives->members + (member - mock->members) : NULL;
}

/* Sends a call that is not recorded to the real function, if there is one. It needs no lock. */
bool vf_bypass_mock(const vf_detail_mocked *member, vf_detail_forward *to);

/* ---- stub.c ---- */

/* The compound literals in a stub's options, each as a vf_literal_use. */
typedef struct vf_literals {
    const void *frame; /* an address in the stack frame that they stand in */
    uint8_t in_results, in_outputs, in_context;
} vf_literals;

/* The engine copies all of it but the site's texts, which must last as long as the program. */
typedef struct vf_stub_spec {
    const vf_detail_site *site; /* With `times`, the expanded options follow its text's NUL. */
    vf_detail_calls calls;
    vf_detail_results results;              /* one or more of the result's type, or none */
    const vf_detail_output *const *outputs; /* VF_DETAIL_MOST_OUTPUTS slots, or NULL */
    int output_count;                       /* how many were written */
    const vf_detail_amount *times, *after;  /* NULL if not given */
    const int *sets_errno;                  /* NULL if not given */
    vf_detail_function does;
    void *context;
    struct vf_detail_closure *closure; /* what `does` calls, if that was written in C++ */
    vf_literals literals;
    bool is_expectation, is_fault, forwards, leaves;
    bool has_two_results; /* Both .returns and VF_RETURNS_EACH were written. */
} vf_stub_spec;

/* outputs.c has these functions. The first copies all the outputs that a stub was given. */
struct vf_detail_output_ops {
    const vf_output *(*keep)(vf_method *method, const vf_stub_spec *spec, vf_text *problem);
    void (*write)(const vf_stub *stub, const vf_call *call);
};

/* A front end calls these two in turn. The first enters the engine, and gives the member's method
 * or NULL with the reason. The second makes the stub, leaves, and fails as an assertion does. */
vf_method *vf_begin_stub(vf_detail_mocked *member, vf_text *problem);
void vf_finish_stub(vf_method *method, vf_text *problem, const vf_stub_spec *spec);

/* ---- history.c ---- */

typedef struct vf_histories {
    uint64_t order;
    uint64_t bytes_written, bytes_freed;
    uint64_t checkpoint;    /* Once bytes_written passes this, a call asks vf_is_stuck. */
    bool has_left_copy_out; /* A copy was too large for the limit by itself. */
} vf_histories;

extern vf_histories vf_all_histories;

static inline vf_detail_call_head *vf_record_at(const vf_method *method, size_t index) {
    return (void *)((char *)method->member->calls + index * method->call_size);
}

static inline vf_call vf_history_at(vf_method *method, size_t index) {
    const vf_detail_call_head *head = vf_record_at(method, index);
    return (vf_call){method, (const char *)head, (const char *)head, index,
                     head->order & ~(uint64_t)VF_CALL_FLAGS};
}

/* The call's record where it stands now, or NULL if it has been forgotten. */
static inline vf_detail_call_head *vf_history_find(const vf_method *method, size_t index,
                                                   uint64_t order) {
    if (index >= method->member->count) return NULL;
    vf_detail_call_head *head = vf_record_at(method, index);
    return (head->order ^ order) <= VF_CALL_FLAGS ? head : NULL;
}

void vf_history_grow(vf_method *method);

/* Copies the bytes from the head's end up to `end`, rounded up to a multiple of 8. The thunk has
 * only just stored them, and a load that is wider than its store would have to wait for it. */
static inline void vf_copy_arguments(vf_detail_call_head *record, const char *fields, size_t end) {
    typedef uint32_t __attribute__((may_alias)) word;
    enum { UNROLLED = VF_SMALL_MEMORY ? 2 : 18 };
    const volatile word *from = (const void *)fields;
    word *to = (void *)record;
#pragma GCC unroll 8
    for (size_t i = 2; i < UNROLLED; i += 2) {
        if (i * sizeof(word) >= end) return;
        to[i] = from[i];
        to[i + 1] = from[i + 1];
    }
    if (end > UNROLLED * sizeof(word))
        memcpy(to + UNROLLED, fields + UNROLLED * sizeof(word), end - UNROLLED * sizeof(word));
}

/* Adds a record with these arguments and no result, and copies nothing behind its pointers. */
static inline vf_call vf_history_add(vf_method *method, const char *fields) {
    vf_detail_mocked *member = method->member;
    const size_t index = member->count;
    if (index == method->capacity) vf_history_grow(method);
    vf_detail_call_head *head = vf_record_at(method, index);
    const uint64_t order = head->order = vf_all_histories.order += VF_ORDER_STEP;
    member->count = index + 1;
    vf_all_histories.bytes_written += method->call_size;
    vf_copy_arguments(head, fields, method->result_offset);
    return (vf_call){method, (const char *)head, fields, index, order};
}

/* Replaces a running call's marked pointers, and the text in its described structs, with copies. */
void vf_history_copy_contents(const vf_call *call);

/* Copies bytes of the caller's into the history, as vf_copy_new does. */
char *vf_history_keep(vf_method *method, vf_copy_head head, const vf_detail_parameter *parameter);

/* Adds a call that vf_pack_call has packed, with its copies and with no result. */
vf_call vf_history_add_packed(vf_method *method, const char *packed);

void vf_history_clear(vf_method *method);

/* How many bytes all histories may hold in this test. */
size_t vf_history_limit(void);

/* Gives the reason if the history may lack bytes that a check's conditions would read. */
void vf_refuse_doubtful_copies(const vf_method *method, const struct vf_condition *conditions,
                               vf_text *problem);

/* ---- index.c: filing a method's stubs, so that a call meets only those that could match ---- */

/* The expectations of all mocks, in the order in which their calls must come. */
typedef struct vf_expectations {
    vf_stub *first, *last; /* `first` may be used up. */
    bool is_strict;        /* The test has made an expectation. */
    bool has_failed;       /* A call has come out of turn, so unmet ones are not reported too. */
} vf_expectations;

extern vf_expectations vf_expected;

static inline void vf_dequeue_expectation(vf_stub *stub) {
    *(stub->expected_before ? &stub->expected_before->next : &vf_expected.first) = stub->next;
    *(stub->next ? &stub->next->expected_before : &vf_expected.last) = stub->expected_before;
    stub->expected_before = NULL;
}

static inline vf_stub *vf_next_expectation(void) {
    while (vf_expected.first && !vf_expected.first->schedule.countdown.left)
        vf_dequeue_expectation(vf_expected.first);
    return vf_expected.first;
}

enum { VF_MOST_KEY_SHAPES = 8, VF_MOST_LISTS = 1 + VF_MOST_KEY_SHAPES };

void vf_file_stub(vf_stub *stub);

static inline bool vf_has_index(const struct vf_method_stubs *stubs) {
    return !VF_SMALL_MEMORY && stubs->index;
}

/* For a method that has an index: stores the lists in it whose stubs could match the call, at most
 * VF_MOST_KEY_SHAPES, and says how many. */
size_t vf_index_find(const vf_call *call, vf_stub_lists **found);

/* The same for any method, with its lists of the stubs that have no key. */
size_t vf_lists_for_call(const vf_call *call, vf_stub_lists **lists);

/* The expectation that makes the call doubled or early, among those that were written after this
 * standing stub. It is NULL if there is none. */
const vf_stub *vf_overriding_expectation(const vf_stub *standing, const vf_call *call);

/* ---- report.c: calls and stubs in the words of a failure ---- */

void vf_print_call(vf_text *out, const vf_call *call);

/* Lists the method's calls, and how each stands with the conditions. With `is_at_end`, it leaves
 * out the conditions that can't be asked once the test's body has returned. */
void vf_list_history(vf_text *out, vf_method *method, const struct vf_condition *conditions,
                     bool is_at_end);

/* Lists the last few calls of all mocks whose order is below `before`, if there are any. */
void vf_list_latest_calls(vf_text *out, const char *heading, uint64_t before);

/* Adds the details to the lines of a report, indented, and frees them. */
void vf_add_details(vf_text *lines, vf_text *details);

/* Adds a line that says what the stub was waiting for. */
void vf_explain_unmet(vf_text *lines, const vf_stub *stub);

typedef enum vf_wrong {
    VF_CALL_UNSTUBBED,
    VF_CALL_IN_EXCESS, /* Its member has a .times stub. */
    VF_CALL_UNEXPECTED,
    VF_CALL_FORBIDDEN,
    VF_CALL_UNIMPLEMENTED,
    VF_CALL_ON_DISPOSED
} vf_wrong;

/* Fails the test, and doesn't jump. `stub` is the one that forbids the call, or else NULL. */
void vf_report_wrong_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub);

/* If the test has failed, adds the stubs that never answered to its report. */
void vf_mention_idle_stubs(vf_method *method);

/* A signal handler notes a call that no stub could be chosen for, with no lock. The second function
 * then fails the test. */
void vf_note_lost_call(const vf_detail_mocked *member);
void vf_report_lost_call(void);

/* Whether the test seems stuck in a loop of calls. If so, this has failed it, and it must end. */
bool vf_is_stuck(const vf_call *call);

/* ---- leaves.c: calls that leave the statement of a VF_ASSERT_LEAVES ---- */

/* Whether this thread is inside such a statement. */
bool vf_can_leave(void);

/* Whether a call that has met a stub with .leaves is to leave. The call returns instead where it
 * may come from a C++ destructor, which must not throw. Outside a statement, the test then fails.
 */
bool vf_stub_can_leave(const vf_detail_site *stub);

/* Jumps out of the statement, or else fails the test and ends it. `stub` is the site of the stub
 * that has .leaves, or NULL for a function that never returns. Call it outside the engine. */
VF_DETAIL_NORETURN void vf_leave_call(const vf_detail_mocked *member, const vf_detail_site *stub);

/* ---- replay.c: calls from death tests and signal handlers, which are recorded later ---- */

/* Inside a death test, these make the test's own process repeat a call that has just been
 * recorded, a change of its flags or result, and a change of a stub's counts. They keep errno. */
void vf_log_call(const vf_call *call);
void vf_log_answer(const vf_method *method, size_t index);

typedef enum vf_stub_event { VF_STUB_IS_USED, VF_STUB_IS_PASSED, VF_STUB_IS_REACHED } vf_stub_event;

void vf_log_stub_event(vf_stub *stub, vf_stub_event event);

static inline void vf_stub_undergo(vf_stub *stub, vf_stub_event event) {
    if (event == VF_STUB_IS_USED) {
        vf_detail_schedule_use(&stub->schedule);
        if (stub->result != stub->last_result) stub->result += stub->method->result_size;
    }
    if (event == VF_STUB_IS_PASSED) vf_countdown_skip(&stub->schedule.countdown);
    if (event == VF_STUB_IS_REACHED) stub->was_reached = true;
    if (vf_death_depth()) vf_log_stub_event(stub, event);
}

/* Takes a call from a signal handler that has interrupted the engine, so it needs no lock.
 * `signature` is NULL unless the call goes to a real function. It returns what the second function
 * needs once the real one has returned, or NULL if the call is lost. */
struct vf_postponed_call *vf_postpone_call(vf_detail_mocked *member,
                                           const vf_detail_signature *signature,
                                           const char *fields);
void vf_postponed_call_returned(struct vf_postponed_call *call, const void *result);

/* Records this thread's postponed calls, oldest first. Each is lost unless the judge accepts it. */
typedef bool vf_call_judge(const vf_call *call);
void vf_record_postponed_calls(vf_call_judge *went_the_right_way);

/* ---- forks.c: calls in a child that the code under test has forked ---- */

#if VF_DETAIL_HAS_FORK
/* The code under test has forked this process. */
extern bool vf_is_child_of_test;

/* Tells the test's process of a call in such a child. `stub` answered it, or is NULL. */
void vf_note_forked_call(const vf_method *method, const vf_stub *stub);

/* Gives the reason if a child has called one of these members. A null `first` stands for all. */
void vf_refuse_forked_calls(const vf_detail_mocked *first, size_t count, vf_text *problem);

/* Fails the test if one of the method's counted stubs has answered in a child. */
void vf_settle_forked_calls(const vf_method *method);

void vf_forget_forked_calls(const vf_detail_mocked *member);
#else
#define vf_is_child_of_test false
#define vf_note_forked_call(method, stub) ((void)0)
#define vf_refuse_forked_calls(first, count, problem) ((void)0)
#define vf_settle_forked_calls(method) ((void)0)
#define vf_forget_forked_calls(member) ((void)0)
#endif

/* ---- pointers.c: explaining a crash at a caller's pointer, and finding one from its copy ---- */

typedef enum vf_purpose { VF_TO_COPY, VF_TO_MATCH, VF_TO_WRITE, VF_PURPOSES } vf_purpose;

extern const vf_detail_parameter *volatile vf_followed[VF_PURPOSES];

/* Says which parameter's pointer the engine is about to follow, or with NULL that it is done. */
static inline void vf_follow(vf_purpose purpose, const vf_detail_parameter *parameter) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    vf_followed[purpose] = parameter;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* The address that the caller passed, if this is a copy in a history. Otherwise the pointer. */
const void *vf_address_passed(const void *pointer);

/* Notes that VF_CALL has given this thread that call as `record`. An assertion may now follow its
 * pointers. */
void vf_note_call_read(const vf_method *method, size_t index, const void *record);

/* From now on, crashes are explained, and assertions take a copy for the address that was passed.
 */
void vf_watch_pointers(void);

/* ---- literals.c: a compound literal in a stub's options ends with the macro's own block ---- */

#define VF_LITERAL_ENDS                                                                      \
    "a compound literal ends with this statement, but the stub would keep its address; use " \
    "VF_NEW or a static object"

/* What the spelling of an option shows, from the least suspect to the most. */
typedef enum vf_literal_use {
    VF_NO_LITERAL,
    VF_LITERAL_BY_VALUE, /* It is copied, unless its type is a typedef of an array. */
    VF_LITERAL_LENT,     /* A function or an operator gets its address, and may give that back. */
    VF_LITERAL_KEPT
} vf_literal_use;

/* The part of an option to look at. Each depends on what <vfake/detail/mock_use.h> expands to. */
typedef enum vf_literal_place {
    VF_IN_VALUE,
    VF_IN_LIST, /* what VF_RETURNS_EACH or an output copies */
    VF_IN_PREDICATE_CONTEXT,
    VF_IN_COMPARED_VALUE
} vf_literal_place;

vf_literal_use vf_literal_use_in(const char *option, vf_literal_place place);

/* For the literals that the spelling leaves in doubt: whether the stub holds an address in the
 * stack frame that they stand in. */
bool vf_stub_holds_literal(const vf_stub *stub, const vf_literals *literals);

/* ---- closures.c: the *closures* that keep C++'s callables for stubs ---- */

/* The first closure fills this table in, so a program in C links none of the functions. */
typedef struct vf_closure_hooks {
    size_t count; /* While this is 0, the first three functions have nothing to do. */
    /* Gives a new stub a reference to its .does and to each of its predicates. */
    void (*retain)(vf_stub *stub);
    /* Readies the closures of the stubs from outside the tests for another test. It may pause. */
    void (*renew)(vf_method *method);
    /* Drops the references of the method's stubs. Follow it with vf_destroy_released_closures. */
    void (*release)(vf_method *method);
    bool (*destroy_released)(void);
} vf_closure_hooks;

extern vf_closure_hooks vf_closures;

/* Destroys the closures that have lost their last reference, and returns whether there were any.
 * Their destructors are the user's code, so it leaves the engine meanwhile. */
static inline bool vf_destroy_released_closures(void) {
    return vf_closures.destroy_released && vf_closures.destroy_released();
}

/* ---- memory.c: the memory of matchers ----
 *
 * A matcher that is made while the arguments of a stub or a check are evaluated belongs to that
 * *statement*, and is freed once the engine has bound it. Any other lasts until the test ends.
 * vf_detail_begin_statement opens a statement on its thread, and statements may nest. */

/* Returns memory that is zeroed and aligned for any type. Call this and the next two functions
 * outside the engine. */
void *vf_matcher_memory(size_t size);

/* Each matcher that points at such memory, or at a closure, must pass through this. */
vf_matcher vf_matcher_with_memory(vf_matcher matcher);

/* Calls release(context) when the matchers that are being made are freed. */
void vf_when_matchers_go(void (*release)(void *context), void *context);

bool vf_matcher_has_gone(const vf_matcher *matcher);

/* This may leave the engine for a while. */
void vf_end_statement(void);

#endif
