/* Calls that are made where the test's own process can't record them at once: inside a death test,
 * in a signal handler that has interrupted the engine, and in a child that the code has forked. */
#include <errno.h>

#include "mock/engine.h"
#include "port/port.h"

/* ---- Death tests, which log each change for the test's own process to repeat ---- */

static void replay_call(void *member, const void *entry, size_t size) {
    (void)size;
    vf_engine_enter();
    vf_history_add_packed(vf_method_of(member), entry);
    vf_engine_leave();
}

static void log_entry(const vf_method *method, vf_death_replay replay, vf_text *entry) {
    const int saved_errno = errno;
    vf_death_log(method->mock->born, replay, method->member, entry->items, entry->count);
    vf_text_free(entry);
    errno = saved_errno;
}

void vf_log_call(const vf_call *call) {
    const vf_call_layout *layout = &call->method->layout;
    vf_text entry = {.items = vf_heap_allocate(vf_pack_call(layout, call->record, false, NULL))};
    entry.count = vf_pack_call(layout, call->record, false, entry.items);
    log_entry(call->method, replay_call, &entry);
}

/* In the log, the result follows this. */
typedef struct {
    size_t later_calls; /* of the same member */
    uint64_t flags;
} logged_answer;

static void replay_answer(void *member, const void *entry, size_t size) {
    const logged_answer *answer = entry;
    vf_engine_enter();
    const vf_method *method = vf_method_of(member);
    if (answer->later_calls < method->member->count) {
        vf_detail_call_head *head =
            vf_record_at(method, method->member->count - 1 - answer->later_calls);
        head->order |= answer->flags;
        memcpy((char *)head + method->result_offset, answer + 1, size - sizeof *answer);
    }
    vf_engine_leave();
}

void vf_log_answer(const vf_method *method, size_t index) {
    const vf_detail_call_head *head = vf_record_at(method, index);
    const logged_answer answer = {method->member->count - 1 - index, head->order & VF_CALL_FLAGS};
    vf_text entry = {0};
    vf_text_add_bytes(&entry, &answer, sizeof answer);
    if (answer.flags & VF_CALL_RETURNED)
        vf_text_add_bytes(&entry, (const char *)head + method->result_offset, method->result_size);
    log_entry(method, replay_answer, &entry);
}

static void replay_stub_event(void *stub, const void *event, size_t size) {
    (void)size;
    vf_engine_enter();
    const vf_stub_event happened = *(const vf_stub_event *)event;
    if (happened != VF_STUB_IS_USED || ((const vf_stub *)stub)->schedule.countdown.left)
        vf_stub_undergo(stub, happened);
    vf_engine_leave();
}

void vf_log_stub_event(vf_stub *stub, vf_stub_event event) {
    if (stub->debt && !vf_stub_wants_calls(stub)) stub->debt->is_paid = true;
    vf_death_log(stub->born, replay_stub_event, stub, &event, sizeof event);
}

/* ---- Signal handlers ----
 *
 * The engine can't choose a stub for a handler that has interrupted it. A call that has a real
 * function goes to it, and is *postponed*: it is recorded as soon as the thread leaves the engine.
 * Any other call is *lost*, which fails the test. So is a postponed call that a stub should have
 * answered. */

/* The packed call follows this. */
typedef struct vf_postponed_call {
    _Alignas(max_align_t) struct vf_postponed_call *next;
    vf_detail_mocked *member;
    const vf_detail_parameter *result;
    size_t size;
    bool has_returned;
} vf_postponed_call;

static const vf_detail_mock_type *volatile type_of_lost_call;

static void note_lost_call(const vf_detail_mocked *member) {
    type_of_lost_call = member->function ? member->function : member->mock->type;
    if (vf_current.outcome) vf_current.outcome->failed = true;
}

void vf_report_lost_call(void) {
    const vf_detail_mock_type *type = type_of_lost_call;
    if (!type) return;
    type_of_lost_call = NULL;
    vf_record_failure(
        type->place,
        "a signal handler called the mock of %s while its thread was inside a mock, so "
        "no stub could answer the call\n"
        "    raise the signal between calls, or from a stub's .does",
        type->name ? type->name : type->signatures->name);
}

#if VF_DETAIL_HAS_FORK
VF_THREAD_LOCAL vf_postponed_call *_Atomic vf_newest_postponed_call;

static vf_postponed_call *new_postponed_call(vf_detail_mocked *member,
                                             const vf_detail_signature *signature,
                                             const char *fields) {
    vf_call_layout layout = {.signature = signature};
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].pointee) layout.copied |= UINT32_C(1) << i;
    const size_t size = vf_pack_call(&layout, fields, true, NULL);
    vf_postponed_call *call = size == SIZE_MAX ? NULL : vf_pages_new(sizeof *call + size);
    if (!call) return NULL;
    *call = (vf_postponed_call){.member = member,
                                .result = &signature->parameters[signature->parameter_count],
                                .size = sizeof *call + size};
    vf_pack_call(&layout, fields, true, (char *)(call + 1));
    /* A handler may be interrupted in turn, but the list is only read once all have returned. */
    call->next = atomic_exchange(&vf_newest_postponed_call, call);
    return call;
}

static bool has_struct_texts(const vf_method *method) {
    for (size_t i = 0; method->layout.structs && i < method->signature->parameter_count; i++)
        if (vf_type_has_text(&method->layout.structs[i])) return true;
    return false;
}

/* Returns false if the call is lost. The handler could not copy the text in a described struct. */
static bool record_postponed(const vf_postponed_call *postponed) {
    vf_method *method = vf_method_of(postponed->member);
    if (has_struct_texts(method)) return false;
    const char *entry = (const char *)(postponed + 1);
    const vf_call call = vf_history_add_packed(method, entry);
    vf_detail_call_head *head = vf_record_at(method, call.index);
    vf_copy_result((char *)head + method->result_offset, entry + method->result_offset,
                   method->result_size);
    if (postponed->has_returned) head->order |= VF_CALL_RETURNED;
    if (vf_death_depth()) vf_log_call(&call), vf_log_answer(method, call.index);
    return vf_would_have_gone_to_real(&call);
}

void vf_catch_up(void) {
    const int saved_errno = errno;
    vf_engine_enter();
    vf_postponed_call *oldest = NULL, *next = NULL;
    for (vf_postponed_call *call = atomic_exchange(&vf_newest_postponed_call, NULL); call;
         call = next) {
        next = call->next;
        call->next = oldest;
        oldest = call;
    }
    for (vf_postponed_call *call = oldest; call; call = next) {
        next = call->next;
        if (!record_postponed(call)) note_lost_call(call->member);
        vf_pages_free(call, call->size);
    }
    vf_engine_leave();
    errno = saved_errno;
}
#else /* On these platforms, nothing can give a handler memory. */
#define new_postponed_call(member, signature, fields) ((void)(fields), NULL)
#endif

vf_postponed_call *vf_postpone_call(vf_detail_mocked *member, const vf_detail_signature *signature,
                                    const char *fields) {
    vf_postponed_call *call = signature ? new_postponed_call(member, signature, fields) : NULL;
    if (!call) note_lost_call(member);
    return call;
}

void vf_postponed_call_returned(vf_postponed_call *call, const void *result) {
    if (!result) return;
    vf_copy_result((char *)(call + 1) + call->result->offset, result, call->result->type.size);
    call->has_returned = true;
}

/* ---- Forked children, whose calls make the test's checks of those members fail ---- */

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
