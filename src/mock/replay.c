/* Calls that are recorded later than they were made: those inside a death test, and those of a
 * signal handler that has interrupted the engine. */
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

#if VF_DETAIL_HAS_FORK
static VF_THREAD_LOCAL vf_postponed_call *_Atomic newest_postponed_call;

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
    call->next = atomic_exchange(&newest_postponed_call, call);
    return call;
}

static bool has_struct_texts(const vf_method *method) {
    for (size_t i = 0; method->layout.structs && i < method->signature->parameter_count; i++)
        if (vf_type_has_targets(&method->layout.structs[i])) return true;
    return false;
}

/* Returns false if the call is lost. The handler could not copy the text in a described struct. */
static bool record_postponed(const vf_postponed_call *postponed,
                             vf_call_judge *went_the_right_way) {
    vf_method *method = vf_method_of(postponed->member);
    if (has_struct_texts(method)) return false;
    const char *entry = (const char *)(postponed + 1);
    const vf_call call = vf_history_add_packed(method, entry);
    vf_detail_call_head *head = vf_record_at(method, call.index);
    vf_copy_result((char *)head + method->result_offset, entry + method->result_offset,
                   method->result_size);
    if (postponed->has_returned) head->order |= VF_CALL_RETURNED;
    if (vf_death_depth()) vf_log_call(&call), vf_log_answer(method, call.index);
    return went_the_right_way(&call);
}

void vf_record_postponed_calls(vf_call_judge *went_the_right_way) {
    vf_postponed_call *oldest = NULL, *next = NULL;
    for (vf_postponed_call *call = atomic_exchange(&newest_postponed_call, NULL); call;
         call = next) {
        next = call->next;
        call->next = oldest;
        oldest = call;
    }
    for (vf_postponed_call *call = oldest; call; call = next) {
        next = call->next;
        if (!record_postponed(call, went_the_right_way)) vf_note_lost_call(call->member);
        vf_pages_free(call, call->size);
    }
}
#else /* On these platforms, nothing can give a handler memory. */
#define new_postponed_call(member, signature, fields) ((void)(fields), NULL)
#endif

vf_postponed_call *vf_postpone_call(vf_detail_mocked *member, const vf_detail_signature *signature,
                                    const char *fields) {
    vf_postponed_call *call = signature ? new_postponed_call(member, signature, fields) : NULL;
    if (!call) vf_note_lost_call(member);
    return call;
}

void vf_postponed_call_returned(vf_postponed_call *call, const void *result) {
    if (!result) return;
    vf_copy_result((char *)(call + 1) + call->result->offset, result, call->result->type.size);
    call->has_returned = true;
}
