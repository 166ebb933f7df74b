/* The fake allocator's blocks: their records, the reports about them, and their guards and poison.
 */
#include <stdlib.h>
#include <string.h>

#include <vfake/check/expectation.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>
#include <vfake/detail/platform.h>

#include "blocks.h"

/* ---- Records ---- */

/* Two blocks that malloc has out never start in one cell: two guards are as wide as a cell, and a
 * block without guards is aligned to one. */
enum { RECORD_CELL_SIZE = 32, REGION_CELLS = 256, REGION_SIZE = RECORD_CELL_SIZE * REGION_CELLS };

/* A region has the records of a range of addresses, in order. Its hash is the range's start divided
 * by REGION_SIZE, so equal hashes mean equal ranges. */
typedef struct {
    vf_entry entry;
    block_record cells[REGION_CELLS];
} record_region;

typedef VF_ARRAY(fake_block) fake_block_list;

/* Gives the address's cell, which may have a neighbour's record, or NULL if it has no region. */
static inline block_record *find_block_record(const fake_blocks *blocks, const void *address) {
    vf_entry *entry = vf_table_find(&blocks->regions, (uintptr_t)address / REGION_SIZE, NULL);
    const size_t cell = (uintptr_t)address % REGION_SIZE / RECORD_CELL_SIZE;
    return entry ? &VF_CONTAINER(record_region, entry, entry)->cells[cell] : NULL;
}

static block_record *add_block_record(fake_blocks *blocks, const void *address) {
    record_region *region = vf_heap_zeroed(sizeof *region, _Alignof(record_region));
    vf_table_add(&blocks->regions, &region->entry, (uintptr_t)address / REGION_SIZE);
    return &region->cells[(uintptr_t)address % REGION_SIZE / RECORD_CELL_SIZE];
}

static int older_block_first(const void *a, const void *b) {
    const uint64_t left = ((const fake_block *)a)->record->number,
                   right = ((const fake_block *)b)->record->number;
    return (left > right) - (left < right);
}

/* Lists the blocks that are not BLOCK_FREED, oldest first. Free the items with vf_heap_free. */
static fake_block_list list_usable_blocks(const fake_blocks *blocks) {
    fake_block_list usable = {0};
    for (vf_entry *entry = NULL; (entry = vf_table_next(&blocks->regions, entry));) {
        for (size_t cell = 0; cell < REGION_CELLS; cell++) {
            block_record *record = &VF_CONTAINER(record_region, entry, entry)->cells[cell];
            const uintptr_t address =
                entry->hash * REGION_SIZE + cell * RECORD_CELL_SIZE + (uintptr_t)record->place;
            if (record->state != BLOCK_FREED)
                VF_PUSH(usable, (fake_block){vf_handle_to_pointer(address), record});
        }
    }
    if (usable.count) qsort(usable.items, usable.count, sizeof *usable.items, older_block_first);
    return usable;
}

static block_origin *find_block_origin(vf_table *origins, const vf_stack *stack) {
    uint64_t sum = 0;
    const size_t most = sizeof stack->return_addresses / sizeof *stack->return_addresses;
    for (size_t i = 0; i < most && stack->return_addresses[i]; i++)
        sum = sum * 3 + stack->return_addresses[i];
    const size_t hash = (size_t)vf_hash_number(sum);
    for (vf_entry *entry = NULL; (entry = vf_table_find(origins, hash, entry));) {
        block_origin *known = VF_CONTAINER(block_origin, entry, entry);
        if (memcmp(&known->stack, stack, sizeof *stack) == 0) return known;
    }
    block_origin *origin = vf_heap_allocate(sizeof *origin);
    *origin = (block_origin){.stack = *stack};
    vf_table_add(origins, &origin->entry, hash);
    return origin;
}

/* ---- Reports, each of which fails the test ---- */

enum { LEAKING_PLACES_SHOWN = 10 };

static const char *plural_s(size_t count) { return count == 1 ? "" : "s"; }

static const char *describe_block(fake_block block) {
    return vf_format("block %llu (%zu byte%s)", (unsigned long long)block.record->number,
                     block.record->size, plural_s(block.record->size));
}

/* The result is whole lines, which follow the word "allocated". */
static const char *describe_origin(fake_block block) {
    const char *stack = vf_stack_text(&block.record->origin->stack);
    if (*stack) return stack;
    return vf_format(
        "    by unknown code; a debugger stops there if the fake has .panic_at = %llu\n",
        (unsigned long long)block.record->number);
}

static const char *describe_caller(void) {
    vf_stack stack;
    vf_stack_capture(&stack);
    return vf_stack_text(&stack);
}

static void report_overrun(fake_block block, ptrdiff_t offset, const char *when) {
    vf_record_failure(NULL, "%s: %s was written at offset %td; found %s\n  allocated\n%s",
                      offset < 0 ? "underrun" : "overrun", describe_block(block), offset, when,
                      describe_origin(block));
}

static void report_write_after_free(fake_block block, ptrdiff_t offset) {
    vf_record_failure(
        NULL,
        "use after free: %s was written at offset %td after a free or a resize\n  allocated\n%s",
        describe_block(block), offset, describe_origin(block));
}

static void report_double_free(fake_block block, const char *action) {
    vf_record_failure(
        NULL, "double free: a %s of %s, already freed or moved by a resize\n%s  allocated\n%s",
        action, describe_block(block), describe_caller(), describe_origin(block));
}

static void report_foreign_free(const fake_blocks *blocks, const void *address,
                                const char *action) {
    const char *advice = "give a block back to the allocator that made it";
    const fake_block_list usable = list_usable_blocks(blocks);
    for (size_t i = 0; i < usable.count; i++) {
        const size_t offset = (uintptr_t)address - (uintptr_t)usable.items[i].bytes;
        if (offset < usable.items[i].record->size)
            advice =
                vf_format("it points at offset %zu of %s", offset, describe_block(usable.items[i]));
    }
    vf_heap_free(usable.items);
    vf_record_failure(NULL,
                      "foreign free: a %s of %p, which is no block of this allocator\n    %s\n%s",
                      action, address, advice, describe_caller());
}

static void list_leaking_place(vf_text *list, fake_block oldest) {
    const size_t others = oldest.record->origin->leaks - 1;
    vf_text_printf(list, "  %s", describe_block(oldest));
    if (others) vf_text_printf(list, ", and %zu more from the same place", others);
    vf_text_printf(list, ", allocated\n%s", describe_origin(oldest));
}

/* Reports the list's live blocks. Gives false if there are none, or the test has an excuse. */
static bool report_leaked_blocks(fake_block_list blocks) {
    if (vf_test_cut_short()) return false; /* Reading debug information would be a waste. */
    fake_block oldest[LEAKING_PLACES_SHOWN];
    size_t count = 0, bytes = 0, places = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        const block_record *record = blocks.items[i].record;
        if (record->state != BLOCK_LIVE) continue;
        count++;
        bytes += record->size;
        if (record->origin->leaks++ > 0) continue;
        if (places < LEAKING_PLACES_SHOWN) oldest[places] = blocks.items[i];
        places++;
    }
    if (count == 0) return false;
    vf_text list = {0};
    for (size_t i = 0; i < places && i < LEAKING_PLACES_SHOWN; i++)
        list_leaking_place(&list, oldest[i]);
    if (places > LEAKING_PLACES_SHOWN)
        vf_text_printf(&list, "  and blocks from %zu more place%s\n", places - LEAKING_PLACES_SHOWN,
                       plural_s(places - LEAKING_PLACES_SHOWN));
    const bool is_reported =
        vf_report_unmet(VF_UNMET_RELEASE, NULL,
                        "leak: %zu block%s of a fake allocator never freed, %zu byte%s in all\n%s",
                        count, plural_s(count), bytes, plural_s(bytes), list.items);
    vf_text_free(&list);
    return is_reported;
}

/* ---- Blocks ---- */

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
    fake_block block = {start + lead, find_block_record(blocks, start + lead)};
    if (!block.record) block.record = add_block_record(blocks, block.bytes);
    if (guard) {
        memset(block.bytes - GUARD_SIZE, GUARD_BYTE, GUARD_SIZE);
        memset(block.bytes + size, GUARD_BYTE, GUARD_SIZE);
    }
    *block.record =
        (block_record){.size = size,
                       .origin = find_block_origin(&blocks->origins, &request->stack),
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
    record->origin = find_block_origin(&blocks->origins, &request->stack);
    record->room = (unsigned)room & 3U;
    record->state = BLOCK_LIVE;
    return true;
}

fake_block vf_blocks_find(const fake_blocks *blocks, void *address) {
    block_record *record = find_block_record(blocks, address);
    const bool is_known =
        record && record->number != 0 && record->place == (uintptr_t)address % RECORD_CELL_SIZE;
    return is_known ? (fake_block){address, record} : (fake_block){0};
}

fake_block vf_blocks_claim(const fake_blocks *blocks, void *address, const char *action) {
    const fake_block block = vf_blocks_find(blocks, address);
    if (block.bytes && block.record->state != BLOCK_FREED) return block;
    if (block.bytes)
        report_double_free(block, action);
    else
        report_foreign_free(blocks, address, action);
    return (fake_block){0};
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
        report_overrun(block, find_damage(block, offset, GUARD_BYTE), when);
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
    block_record *record = find_block_record(blocks, bytes);
    if (!record) __builtin_unreachable(); /* A record outlasts its block. */
    return (fake_block){bytes, record};
}

static void check_poison(fake_block block) {
    const unsigned char *poison = block.bytes - GUARD_SIZE;
    if (*poison != POISON_BYTE || memcmp(poison, poison + 1, poisoned_size(block) - 1) != 0)
        report_write_after_free(block, find_damage(block, -GUARD_SIZE, POISON_BYTE));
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
    const fake_block_list usable = list_usable_blocks(blocks);
    /* A leak that a memory checker can see stays leaked, so that the checker reports it too. */
    const bool leaks_stay = report_leaked_blocks(usable) && !blocks->guard_size;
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
    vf_table_free(&left_over.regions);
    left_over = (fake_blocks){0};
}

fake_blocks vf_blocks_new(void) {
    vf_fakes_lock();
    if (left_over.held.count) free_left_over();
    vf_fakes_unlock();
    return (fake_blocks){.guard_size = vf_heap_is_checked() ? 0 : GUARD_SIZE};
}

static void check_held_blocks(const fake_blocks *blocks) {
    for (size_t i = blocks->oldest_held; i < blocks->held.count; i++)
        check_poison(block_held_at(blocks, i));
}

void vf_blocks_check_since(const fake_blocks *blocks, uint64_t number) {
    check_held_blocks(blocks);
    fake_block_list usable = list_usable_blocks(blocks);
    size_t newer = 0;
    for (size_t i = 0; i < usable.count; i++) {
        vf_blocks_check(blocks, usable.items[i], "at the end of the test");
        if (usable.items[i].record->number > number) usable.items[newer++] = usable.items[i];
    }
    usable.count = newer;
    report_leaked_blocks(usable);
    for (size_t i = 0; i < newer; i++) usable.items[i].record->origin->leaks = 0;
    vf_heap_free(usable.items);
}

void vf_blocks_end(fake_blocks *blocks) {
    check_held_blocks(blocks);
    if (blocks->usable_count > 0) end_usable_blocks(blocks);
    vf_table_free(&blocks->origins);
    if (left_over.held.count) free_left_over();
    left_over = *blocks;
    if (blocks->held.count - blocks->oldest_held <= MOST_FREED_AT_THE_END) free_left_over();
    *blocks = (fake_blocks){.guard_size = blocks->guard_size};
}
