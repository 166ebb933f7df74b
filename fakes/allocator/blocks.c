#include "blocks.h"

#include <vfake/check/scope.h>

#include <stdlib.h>
#include <string.h>

#include "check/own.h"

/* Its size keeps malloc's alignment. No byte is 0, 0xFF or ASCII, which overruns mostly write. */
static const unsigned char guard_bytes[16] = {0xF5, 0xC1, 0xF6, 0xC0, 0xF7, 0xF8, 0xF9, 0xFA,
                                              0xFB, 0xFC, 0xFD, 0xF5, 0xC1, 0xF6, 0xC0, 0xF7};
_Static_assert(sizeof guard_bytes % _Alignof(max_align_t) == 0, "a guard must keep alignment");

__attribute__((weak)) void __asan_init(void); // NOLINT(bugprone-reserved-identifier): its own name

vf_blocks vf_blocks_new(void) {
    vf_own_enter();
    const char *preloaded = getenv("LD_PRELOAD");
    const bool is_checked = __asan_init || (preloaded && strstr(preloaded, "vgpreload_memcheck"));
    vf_own_leave();
    return (vf_blocks){.guard_size = is_checked ? 0 : sizeof guard_bytes};
}

void *vf_blocks_place(vf_blocks *blocks, vf_block old, size_t size, uint64_t number) {
    const size_t guard = blocks->guard_size;
    if (size > PTRDIFF_MAX - 2 * guard) return NULL;
    const size_t whole = size + guard ? size + 2 * guard : 1;
    unsigned char *start = old.bytes ? realloc(old.bytes - guard, whole) : malloc(whole);
    if (!start) return NULL;
    if (old.bytes) old.record->is_live = false;
    unsigned char *bytes = start + guard;
    if (guard) {
        memcpy(start, guard_bytes, sizeof guard_bytes);
        memcpy(bytes + size, guard_bytes, sizeof guard_bytes);
    }
    vf_block_record *record = vf_records_find(&blocks->records, bytes);
    if (!record) record = vf_records_add(&blocks->records, bytes);
    *record = (vf_block_record){.size = size,
                                .number = number & (UINT64_MAX >> 6),
                                .place = (uintptr_t)bytes % VF_CELL_SIZE,
                                .is_live = true};
    return bytes;
}

static inline void check_guard(vf_block block, ptrdiff_t offset, const char *action) {
    if (memcmp(block.bytes + offset, guard_bytes, sizeof guard_bytes) == 0) return;
    for (size_t i = 0; block.bytes[offset] == guard_bytes[i]; i++) offset++;
    vf_report_overrun(block, offset, action);
}

static inline void check_guards(const vf_blocks *blocks, vf_block block, const char *action) {
    if (!blocks->guard_size) return;
    check_guard(block, -(ptrdiff_t)sizeof guard_bytes, action);
    check_guard(block, (ptrdiff_t)block.record->size, action);
}

vf_block vf_blocks_claim(vf_blocks *blocks, void *address, const char *action) {
    const vf_block block = {address, vf_records_find(&blocks->records, address)};
    const bool is_known = block.record && block.record->number != 0 &&
                          block.record->place == (uintptr_t)address % VF_CELL_SIZE;
    if (is_known && block.record->is_live) {
        check_guards(blocks, block, action);
        return block;
    }
    if (is_known)
        vf_report_freed(block, action);
    else
        vf_report_foreign(&blocks->records, address, action);
    return (vf_block){0};
}

void vf_blocks_release(vf_blocks *blocks, vf_block block) {
    block.record->is_live = false;
    void *start = block.bytes - blocks->guard_size;
    if (blocks->guard_size && block.record->size <= VF_LARGEST_HELD_BACK) {
        void **oldest = &blocks->held_back[blocks->next_held_back++ % VF_HELD_BACK];
        free(*oldest);
        *oldest = start;
    } else {
        free(start);
    }
}

void vf_blocks_release_leaks(vf_blocks *blocks) {
    const vf_block_list leaks = vf_records_live(&blocks->records);
    const bool is_excused = vf_test_cut_short();
    if (!is_excused) vf_report_leaks(leaks);
    for (size_t i = 0; i < leaks.count; i++) {
        check_guards(blocks, leaks.items[i], "the end of the test");
        /* A memory checker can say where a leak was allocated. */
        if (blocks->guard_size || is_excused) vf_blocks_release(blocks, leaks.items[i]);
    }
    vf_heap_free(leaks.items);
}

void vf_blocks_free(vf_blocks *blocks) {
    for (size_t i = 0; i < VF_HELD_BACK; i++) free(blocks->held_back[i]);
    vf_records_free(&blocks->records);
    *blocks = (vf_blocks){.guard_size = blocks->guard_size};
}
