#include "reports.h"

#include <vfake/check/expectation.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>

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

void vf_report_overrun(fake_block block, ptrdiff_t offset, const char *when) {
    vf_record_failure(NULL, "%s: %s was written at offset %td; found %s\n  allocated\n%s",
                      offset < 0 ? "underrun" : "overrun", describe_block(block), offset, when,
                      describe_origin(block));
}

void vf_report_write_after_free(fake_block block, ptrdiff_t offset) {
    vf_record_failure(
        NULL,
        "use after free: %s was written at offset %td after a free or a resize\n  allocated\n%s",
        describe_block(block), offset, describe_origin(block));
}

void vf_report_freed(fake_block block, const char *action) {
    vf_record_failure(
        NULL, "double free: a %s of %s, already freed or moved by a resize\n%s  allocated\n%s",
        action, describe_block(block), describe_caller(), describe_origin(block));
}

void vf_report_foreign(const block_records *records, const void *address, const char *action) {
    const char *advice = "give a block back to the allocator that made it";
    const fake_block_list usable = vf_records_usable(records);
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

bool vf_report_leaks(fake_block_list blocks) {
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
