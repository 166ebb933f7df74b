#include <vfake/check/fault.h>

#include "scope/scope.h"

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

/* Returns the log's copy of the bytes, or NULL. */
static void *add_death_entry(unsigned born, vf_death_replay replay, void *context,
                             const void *bytes, size_t size) {
    vf_death_entries *entries = vf_death_entries_here;
    if (!entries || vf_death_depth() <= born || is_replaying) return NULL;
    void *copy = NULL;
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
        copy = entry->bytes;
    } else if (!vf_test_failed()) {
        vf_record_failure(NULL, "the statement changed fakes and mocks by more than %d MiB",
                          VF_DEATH_LOG_SIZE >> 20);
    }
    vf_unlock_library();
    return copy;
}

void vf_death_log(unsigned born, vf_death_replay replay, void *context, const void *bytes,
                  size_t size) {
    add_death_entry(born, replay, context, bytes, size);
}

static void collect_debt(void *context, const void *bytes, size_t size) {
    (void)context, (void)size;
    const vf_debt *debt = bytes;
    if (!debt->is_paid)
        vf_report_unmet(debt->kind, debt->place, "%s %s", debt->text, debt->complaint);
}

vf_debt *vf_death_owe(vf_unmet kind, const char *place, const char *text, const char *complaint) {
    const vf_debt debt = {kind, place, text, complaint, false};
    return add_death_entry(vf_death_depth() - 1, collect_debt, NULL, &debt, sizeof debt);
}

void vf_death_log_replay(const vf_death_entries *entries, size_t start, bool child_has_failed) {
    const size_t end = entries->used < DEATH_LOG_ROOM ? entries->used : DEATH_LOG_ROOM;
    vf_faults_pause();
    is_replaying = true;
    while (start < end) {
        const death_entry *entry = (const death_entry *)(const void *)(entries->bytes + start);
        const vf_death_replay replay = entry->replay;
        if (!replay) break;
        if (entry->born <= vf_death_depth() && !(child_has_failed && replay == collect_debt))
            replay(entry->context, entry->bytes, entry->size);
        start += death_entry_size(entry->size);
    }
    is_replaying = false;
    vf_faults_resume();
}
