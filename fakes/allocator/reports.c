#include <vfake/check/scope.h>

#include "blocks.h"
#include "check/text.h"

enum { LEAKS_SHOWN = 10 };

static const char *describe_block(vf_block block) {
    return vf_format("block %llu (%zu byte%s)", (unsigned long long)block.record->number,
                     block.record->size, block.record->size == 1 ? "" : "s");
}

static const char *how_to_find(vf_block block) {
    return vf_format("    to see who allocates it, give the fake .panic_at = %llu and run the test "
                     "in a debugger",
                     (unsigned long long)block.record->number);
}

void vf_report_overrun(vf_block block, ptrdiff_t offset, const char *action) {
    vf_record_failure(NULL, "%s: %s was written at offset %td; found at %s\n%s",
                      offset < 0 ? "underrun" : "overrun", describe_block(block), offset, action,
                      how_to_find(block));
}

void vf_report_freed(vf_block block, const char *action) {
    vf_record_failure(NULL, "double free: %s of %s, already freed or moved by a resize\n%s", action,
                      describe_block(block), how_to_find(block));
}

void vf_report_foreign(const vf_records *records, const void *address, const char *action) {
    const char *advice = "give a block back to the allocator that made it";
    const vf_block_list live = vf_records_live(records);
    for (size_t i = 0; i < live.count; i++) {
        const size_t offset = (uintptr_t)address - (uintptr_t)live.items[i].bytes;
        if (offset < live.items[i].record->size)
            advice =
                vf_format("it points at offset %zu of %s", offset, describe_block(live.items[i]));
    }
    vf_heap_free(live.items);
    vf_record_failure(NULL, "foreign free: %s of %p, which is no block of this allocator\n    %s",
                      action, address, advice);
}

void vf_report_leaks(vf_block_list leaks) {
    vf_text list = {0};
    size_t bytes = 0;
    for (size_t i = 0; i < leaks.count; i++) {
        bytes += leaks.items[i].record->size;
        if (i < LEAKS_SHOWN) vf_text_printf(&list, "    %s\n", describe_block(leaks.items[i]));
    }
    if (leaks.count > LEAKS_SHOWN)
        vf_text_printf(&list, "    and %zu more\n", leaks.count - LEAKS_SHOWN);
    vf_record_failure(NULL,
                      "leak: %zu block%s of a fake allocator never freed, %zu byte%s in all\n%s%s",
                      leaks.count, leaks.count == 1 ? "" : "s", bytes, bytes == 1 ? "" : "s",
                      list.items, how_to_find(leaks.items[0]));
    vf_text_free(&list);
}
