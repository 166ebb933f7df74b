#include "check/death_log.h"

#include <vfake/check/fault.h>

#include "check/scope.h"

typedef struct {
    size_t size;
    unsigned born;
    void *context;
    _Atomic(vf_death_replay) replay; /* It is written last, since the child may be killed midway. */
    _Alignas(max_align_t) unsigned char bytes[];
} death_entry;

enum { DEATH_LOG_ROOM = VF_DEATH_LOG_SIZE - sizeof(vf_death_entries) - sizeof(death_entry) };

unsigned vf_detail_death_depth;
vf_death_entries *vf_death_entries_here;

static VF_THREAD_LOCAL bool is_replaying;

static size_t death_entry_size(size_t size) {
    const size_t alignment = _Alignof(death_entry);
    return sizeof(death_entry) + (size + alignment - 1) / alignment * alignment;
}

void vf_death_log(unsigned born, vf_death_replay replay, void *context, const void *bytes,
                  size_t size) {
    vf_death_entries *entries = vf_death_entries_here;
    if (!entries || vf_death_depth() <= born || is_replaying) return;
    vf_lock_library();
    const size_t start = size < DEATH_LOG_ROOM && entries->used < DEATH_LOG_ROOM
                             ? atomic_fetch_add(&entries->used, death_entry_size(size))
                             : DEATH_LOG_ROOM;
    if (start < DEATH_LOG_ROOM && size < DEATH_LOG_ROOM - start) {
        death_entry *entry = (death_entry *)(void *)(entries->bytes + start);
        entry->size = size;
        entry->born = born;
        entry->context = context;
        if (size) memcpy(entry->bytes, bytes, size);
        entry->replay = replay;
    } else if (!vf_test_failed()) {
        vf_record_failure(NULL, "the statement changed fakes and mocks by more than %d MiB",
                          VF_DEATH_LOG_SIZE >> 20);
    }
    vf_unlock_library();
}

void vf_death_log_replay(const vf_death_entries *entries, size_t start) {
    const size_t end = entries->used < DEATH_LOG_ROOM ? entries->used : DEATH_LOG_ROOM;
    vf_faults_pause();
    is_replaying = true;
    while (start < end) {
        const death_entry *entry = (const death_entry *)(const void *)(entries->bytes + start);
        const vf_death_replay replay = entry->replay;
        if (!replay) break;
        if (entry->born <= vf_death_depth()) replay(entry->context, entry->bytes, entry->size);
        start += death_entry_size(entry->size);
    }
    is_replaying = false;
    vf_faults_resume();
}
