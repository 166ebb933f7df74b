#include "blocks.h"

#include <vfake/check/lock.h>
#include <vfake/detail/platform.h>

#include <stdlib.h>
#include <string.h>

#include "reports.h"

/* No byte of a guard is 0, 0xFF or ASCII, which overruns mostly write. The poison is not either,
 * and makes an address that is not mapped. */
enum { GUARD_SIZE = 16, GUARD_BYTE = 0xF5, POISON_BYTE = 0xDD };
_Static_assert(GUARD_SIZE % _Alignof(max_align_t) == 0, "a guard must keep malloc's alignment");

#define MOST_HELD_BYTES ((size_t)(VF_DETAIL_HAS_OS ? 64 << 20 : 2 << 10))

/* Poisoning a larger block would bring in all of its pages. libc unmaps it, so a use crashes. */
#define LARGEST_POISONED ((size_t)64 << 20)

/* A resize moves the block, so that a pointer to the old one never works by luck. Copying at every
 * step of a long growth would take quadratic time, so a large block that has moved often gets room:
 * it stays while its size is within one class of the size that it last moved for. */
enum { LARGEST_ALWAYS_MOVED = 4096, MOVES_WITHOUT_ROOM = 63, FIRST_ROOM = 2, MOST_ROOM = 3 };

/* Sixteen classes divide the sizes between one power of two and the next. */
enum { CLASS_BITS = 4, CLASSES = 1 << CLASS_BITS };

static int size_class(size_t size) {
    const int shift = 63 - __builtin_clzll(size) - CLASS_BITS;
    return shift * CLASSES + (int)(size >> shift) - CLASSES;
}

static size_t least_size_in(int class) {
    return (size_t)(CLASSES + class % CLASSES) << class / CLASSES;
}

/* How far a block is from the start of its memory from malloc. */
static size_t lead_size(const fake_blocks *blocks, size_t alignment) {
    return blocks->guard_size && alignment > GUARD_SIZE ? alignment : blocks->guard_size;
}

fake_block vf_blocks_make(fake_blocks *blocks, const block_request *request) {
    const size_t size = request->size, guard = blocks->guard_size;
    const size_t lead = lead_size(blocks, request->alignment);
    if (lead > PTRDIFF_MAX / 2 || size > PTRDIFF_MAX - lead - guard) return (fake_block){0};
    const unsigned moves = request->old ? request->old->moves + 1U : 0;
    const bool has_room = guard && size > LARGEST_ALWAYS_MOVED && moves > MOVES_WITHOUT_ROOM;
    const size_t capacity = has_room ? least_size_in(size_class(size) + FIRST_ROOM) : size;
    const size_t whole = capacity + guard ? lead + capacity + guard : 1;
    const size_t least_alignment = guard ? 1 : RECORD_CELL_SIZE;
    const size_t alignment =
        request->alignment > least_alignment ? request->alignment : least_alignment;
    unsigned char *start =
        alignment > _Alignof(max_align_t) ? memalign(alignment, whole) : malloc(whole);
    if (!start) return (fake_block){0};
    fake_block block = {start + lead, vf_records_find(&blocks->records, start + lead)};
    if (!block.record) block.record = vf_records_add(&blocks->records, block.bytes);
    if (guard) {
        memset(block.bytes - GUARD_SIZE, GUARD_BYTE, GUARD_SIZE);
        memset(block.bytes + size, GUARD_BYTE, GUARD_SIZE);
    }
    *block.record =
        (block_record){.size = size,
                       .origin = vf_origin_of(&blocks->origins, &request->stack),
                       .number = request->number & (UINT64_MAX >> 21),
                       .moves = (moves < MOVES_WITHOUT_ROOM ? moves : MOVES_WITHOUT_ROOM) & 63U,
                       .room = has_room ? FIRST_ROOM : 0,
                       .alignment_log = (unsigned)__builtin_ctzll(request->alignment) & 63U,
                       .place = (uintptr_t)block.bytes % RECORD_CELL_SIZE,
                       .state = BLOCK_LIVE};
    blocks->usable_count++;
    return block;
}

bool vf_blocks_stretch(fake_blocks *blocks, fake_block block, const block_request *request) {
    block_record *record = block.record;
    if (!record->room || request->size <= LARGEST_ALWAYS_MOVED) return false;
    const int room = (int)record->room + size_class(record->size) - size_class(request->size);
    if (room < 1 || room > MOST_ROOM) return false;
    vf_blocks_check(blocks, block, "when it was resized");
    memset(block.bytes + request->size, GUARD_BYTE, GUARD_SIZE);
    record->size = request->size;
    record->origin = vf_origin_of(&blocks->origins, &request->stack);
    record->room = (unsigned)room & 3U;
    record->state = BLOCK_LIVE;
    return true;
}

fake_block vf_blocks_find(const fake_blocks *blocks, void *address) {
    block_record *record = vf_records_find(&blocks->records, address);
    const bool is_known =
        record && record->number != 0 && record->place == (uintptr_t)address % RECORD_CELL_SIZE;
    return is_known ? (fake_block){address, record} : (fake_block){0};
}

/* The offset of the first byte, from `offset` on, that is not `expected`. There must be one. */
static ptrdiff_t find_damage(fake_block block, ptrdiff_t offset, unsigned char expected) {
    while (block.bytes[offset] == expected) offset++;
    return offset;
}

static inline void check_guard(fake_block block, ptrdiff_t offset, const char *when) {
    const uint64_t intact = UINT64_MAX / 255 * GUARD_BYTE;
    uint64_t halves[2];
    memcpy(halves, block.bytes + offset, GUARD_SIZE);
    if (halves[0] != intact || halves[1] != intact)
        vf_report_overrun(block, find_damage(block, offset, GUARD_BYTE), when);
}

void vf_blocks_check(const fake_blocks *blocks, fake_block block, const char *when) {
    if (!blocks->guard_size) return;
    check_guard(block, -GUARD_SIZE, when);
    check_guard(block, (ptrdiff_t)block.record->size, when);
}

static void give_back_to_malloc(const fake_blocks *blocks, fake_block block) {
    free(block.bytes - lead_size(blocks, (size_t)1 << block.record->alignment_log));
}

static size_t poisoned_size(fake_block block) {
    return GUARD_SIZE + block.record->size + GUARD_SIZE;
}

/* What a block counts for against MOST_HELD_BYTES. Tiny and widely aligned blocks count for more
 * than their size, or there would be no bound on the memory that they hold. */
static size_t held_size(fake_block block) {
    const size_t size = block.record->size, alignment = (size_t)1 << block.record->alignment_log;
    const size_t least = alignment > GUARD_SIZE ? alignment : GUARD_SIZE;
    return (size > least ? size : least) + (VF_DETAIL_HAS_OS ? 0 : 2 * GUARD_SIZE);
}

static fake_block block_held_at(const fake_blocks *blocks, size_t index) {
    unsigned char *bytes = blocks->held.items[index];
    block_record *record = vf_records_find(&blocks->records, bytes);
    if (!record) __builtin_unreachable(); /* A record outlasts its block. */
    return (fake_block){bytes, record};
}

static void check_poison(fake_block block) {
    const unsigned char *poison = block.bytes - GUARD_SIZE;
    if (*poison != POISON_BYTE || memcmp(poison, poison + 1, poisoned_size(block) - 1) != 0)
        vf_report_write_after_free(block, find_damage(block, -GUARD_SIZE, POISON_BYTE));
}

static void let_go(fake_blocks *blocks, fake_block oldest) {
    check_poison(oldest);
    blocks->held_bytes -= held_size(oldest);
    give_back_to_malloc(blocks, oldest);
    if (++blocks->oldest_held * 2 < blocks->held.count) return;
    blocks->held.count -= blocks->oldest_held;
    memmove(blocks->held.items, blocks->held.items + blocks->oldest_held,
            blocks->held.count * sizeof *blocks->held.items);
    blocks->oldest_held = 0;
}

/* The oldest block's own size is left out, so that a large one is held for a while too. */
static void let_surplus_go(fake_blocks *blocks) {
    while (blocks->held_bytes > MOST_HELD_BYTES) {
        const fake_block oldest = block_held_at(blocks, blocks->oldest_held);
        if (blocks->held_bytes - held_size(oldest) < MOST_HELD_BYTES) return;
        let_go(blocks, oldest);
    }
}

void vf_blocks_release(fake_blocks *blocks, fake_block block) {
    block.record->state = BLOCK_FREED;
    blocks->usable_count--;
    if (!blocks->guard_size || block.record->size > LARGEST_POISONED) {
        give_back_to_malloc(blocks, block);
        return;
    }
    let_surplus_go(blocks);
    memset(block.bytes - GUARD_SIZE, POISON_BYTE, poisoned_size(block));
    blocks->held_bytes += held_size(block);
    VF_PUSH(blocks->held, block.bytes);
}

static void end_usable_blocks(const fake_blocks *blocks) {
    const fake_block_list usable = vf_records_usable(&blocks->records);
    /* A leak that a memory checker can see stays leaked, so that the checker reports it too. */
    const bool leaks_stay = vf_report_leaks(usable) && !blocks->guard_size;
    for (size_t i = 0; i < usable.count; i++) {
        const fake_block block = usable.items[i];
        vf_blocks_check(blocks, block, "at the end of the test");
        if (block.record->state == BLOCK_KEPT || (block.record->state == BLOCK_LIVE && leaks_stay))
            continue;
        give_back_to_malloc(blocks, block);
    }
    vf_heap_free(usable.items);
}

/* Freeing many held blocks would be most of the work of a sweep's forked run, whose process is
 * about to end. So an allocator with many leaves them here, and the next allocator frees them. */
enum { MOST_FREED_AT_THE_END = 256 };
static fake_blocks left_over;

static void free_left_over(void) {
    for (size_t i = left_over.oldest_held; i < left_over.held.count; i++)
        give_back_to_malloc(&left_over, block_held_at(&left_over, i));
    vf_heap_free(left_over.held.items);
    vf_records_free(&left_over.records);
    left_over = (fake_blocks){0};
}

fake_blocks vf_blocks_new(void) {
    vf_fakes_lock();
    if (left_over.held.count) free_left_over();
    vf_fakes_unlock();
    return (fake_blocks){.guard_size = vf_heap_is_checked() ? 0 : GUARD_SIZE};
}

void vf_blocks_end(fake_blocks *blocks) {
    for (size_t i = blocks->oldest_held; i < blocks->held.count; i++)
        check_poison(block_held_at(blocks, i));
    if (blocks->usable_count > 0) end_usable_blocks(blocks);
    vf_table_free(&blocks->origins);
    if (left_over.held.count) free_left_over();
    left_over = *blocks;
    if (blocks->held.count - blocks->oldest_held <= MOST_FREED_AT_THE_END) free_left_over();
    *blocks = (fake_blocks){.guard_size = blocks->guard_size};
}
