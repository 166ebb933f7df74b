#include "journal.h"

#include <string.h>

static const char *pack_bytes(char **end, const void *bytes, size_t size) {
    if (!bytes) return NULL;
    *end += size;
    return memcpy(*end - size, bytes, size);
}

void vf_journal_add(vf_journal *journal, const vf_step *step) {
    const vf_fs_change *change = &step->change;
    const size_t path = change->path ? strlen(change->path) + 1 : 0,
                 from = change->from ? strlen(change->from) + 1 : 0,
                 bytes = step->bytes ? (size_t)change->size : 0, added = step->added.name.length,
                 removed = step->removed.name.length;
    vf_step *copy = vf_heap_allocate(sizeof *copy + path + from + bytes + added + removed);
    char *end = (char *)(copy + 1);
    *copy = *step;
    copy->bytes = pack_bytes(&end, step->bytes, bytes);
    copy->change.path = pack_bytes(&end, change->path, path);
    copy->change.from = pack_bytes(&end, change->from, from);
    copy->added.name.chars = pack_bytes(&end, step->added.name.chars, added);
    copy->removed.name.chars = pack_bytes(&end, step->removed.name.chars, removed);
    VF_PUSH(journal->steps, copy);
}

void vf_journal_clear(vf_journal *journal) {
    for (size_t i = 0; i < journal->steps.count; i++) vf_heap_free(journal->steps.items[i]);
    vf_heap_free(journal->steps.items);
    *journal = (vf_journal){0};
}
