#include "mock/death.h"

#include <errno.h>

#include "mock/methods.h"

/* A call's entry is its record, and then for each copy its head and its bytes. */

static void add_copy_to_entry(void *pointer, const vf_detail_parameter *parameter, void *entry) {
    (void)parameter;
    const char *copy = vf_pointer_at(pointer);
    if (!copy) return;
    const vf_copy_head head = vf_head_of(copy);
    vf_text_add_bytes(entry, &head, sizeof head);
    vf_text_add_bytes(entry, copy, head.size);
}

typedef struct {
    vf_method *method;
    const char *next;
} entry_reader;

static void take_copy_from_entry(void *pointer, const vf_detail_parameter *parameter,
                                 void *context) {
    entry_reader *reader = context;
    if (!vf_pointer_at(pointer)) return;
    const char *bytes = reader->next + sizeof(vf_copy_head);
    const vf_copy_head head = VF_LOAD(vf_copy_head, reader->next);
    const char *copy = vf_history_keep(reader->method, head.address, bytes, head.size, parameter);
    memcpy(pointer, (const void *)&copy, sizeof copy);
    reader->next = bytes + head.size;
}

vf_call vf_add_logged_call(vf_method *method, const char *entry) {
    const vf_call call = vf_history_add(method, entry);
    vf_history_visit_copies(method, call.index, take_copy_from_entry,
                            &(entry_reader){method, entry + method->call_size});
    return call;
}

static void replay_call(void *member, const void *entry, size_t size) {
    (void)size;
    vf_engine_enter();
    vf_add_logged_call(vf_method_of(member), entry);
    vf_engine_leave();
}

static void log_entry(const vf_method *method, vf_death_replay replay, vf_text *entry) {
    const int saved_errno = errno;
    vf_death_log(method->mock->born, replay, method->member, entry->items, entry->count);
    vf_text_free(entry);
    errno = saved_errno;
}

void vf_log_call(const vf_call *call) {
    vf_text entry = {0};
    vf_text_add_bytes(&entry, call->record, call->method->call_size);
    vf_history_visit_copies(call->method, call->index, add_copy_to_entry, &entry);
    log_entry(call->method, replay_call, &entry);
}

/* An answer's entry is this, and then the result. */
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
