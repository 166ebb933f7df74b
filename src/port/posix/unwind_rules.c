/* Finds how to leave a frame of x86 code, from .eh_frame. DWARF's section 6.4 defines its
 * instructions, and the Linux Standard Base its layout. Whatever compilers do not emit for an
 * ordinary function, such as an expression, gives no rule and so ends the stack. */
#include "port/platform.h"

#if VF_READS_CODE
#include "port/posix/dwarf.h"

enum {
    FRAME_POINTER = sizeof(void *) == 8 ? 6 : 5,
    STACK_POINTER = sizeof(void *) == 8 ? 7 : 4,
    RETURN_ADDRESS = sizeof(void *) == 8 ? 16 : 8,
    NO_REGISTER = 255,
    REMEMBERED_STATES = 4
};

typedef struct {
    uint64_t base_register, base_offset, saved_at;
} frame_state;

typedef struct {
    uint64_t distance; /* The wanted address is this many bytes past the current row. */
    frame_state now, remembered[REMEMBERED_STATES];
    size_t depth;
} frame_machine;

static bool advance_row(frame_machine *machine, uint64_t bytes) {
    if (bytes > machine->distance) return false;
    machine->distance -= bytes;
    return true;
}

static bool give_up_on_frame(frame_machine *machine) {
    machine->now.base_register = NO_REGISTER;
    return false;
}

/* Returns false once the wanted row is complete. */
static bool follow_frame_instruction(frame_machine *machine, vf_reader *code) {
    frame_state *now = &machine->now;
    const uint64_t byte = vf_read_fixed(code, 1), low_bits = byte & 0x3F;
    switch (byte & 0xC0 ? byte & 0xC0 : byte) {
    case 0x00: /* nop */ break;
    case 0x40: /* advance_loc */ return advance_row(machine, low_bits);
    case 0x02: /* advance_loc1 */ return advance_row(machine, vf_read_fixed(code, 1));
    case 0x03: /* advance_loc2 */ return advance_row(machine, vf_read_fixed(code, 2));
    case 0x04: /* advance_loc4 */ return advance_row(machine, vf_read_fixed(code, 4));
    case 0x80: /* offset */ {
        const uint64_t words = vf_read_leb(code, false);
        if (low_bits == FRAME_POINTER) now->saved_at = words;
        break;
    }
    case 0xC0: /* restore */
        if (low_bits == FRAME_POINTER) now->saved_at = 0;
        break;
    case 0x0A: /* remember_state */
        if (machine->depth == REMEMBERED_STATES) return give_up_on_frame(machine);
        machine->remembered[machine->depth++] = *now;
        break;
    case 0x0B: /* restore_state */
        if (machine->depth == 0) return give_up_on_frame(machine);
        *now = machine->remembered[--machine->depth];
        break;
    case 0x0C: /* def_cfa */
        now->base_register = vf_read_leb(code, false);
        now->base_offset = vf_read_leb(code, false);
        break;
    case 0x0D: /* def_cfa_register */ now->base_register = vf_read_leb(code, false); break;
    case 0x0E: /* def_cfa_offset */ now->base_offset = vf_read_leb(code, false); break;
    case 0x2E: /* GNU_args_size */ vf_read_leb(code, false); break;
    default: return give_up_on_frame(machine);
    }
    return true;
}

static int32_t signed_word_at(const unsigned char *at) {
    int32_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
}

static vf_reader frame_entry_at(const unsigned char *at) {
    return (vf_reader){at + 4, at + 4 + (uint32_t)signed_word_at(at)};
}

/* Returns the instructions of a common entry, or nothing if it is not of the usual form. */
static vf_reader common_instructions(vf_reader entry) {
    vf_read_part(&entry, 5);
    const char *augmentation = vf_read_text(&entry);
    const bool is_usual = *augmentation == 'z' && vf_read_leb(&entry, false) == 1 &&
                          vf_read_leb(&entry, true) == 0 - (uint64_t)sizeof(void *) &&
                          vf_read_fixed(&entry, 1) == RETURN_ADDRESS;
    vf_read_part(&entry, is_usual ? vf_read_leb(&entry, false) : UINT64_MAX);
    return entry;
}

/* The index is a sorted table of pairs: where a function starts, and where its entry is. Both are
 * relative to the index. Returns the last pair at or before the address, or NULL. */
static const unsigned char *search_unwind_index(const unsigned char *index, uintptr_t address) {
    static const unsigned char usual_encodings[] = {1, 0x1B, 0x03, 0x3B};
    if (memcmp(index, usual_encodings, sizeof usual_encodings) != 0) return NULL;
    const unsigned char *pairs = index + 12;
    size_t low = 0;
    for (size_t high = (uint32_t)signed_word_at(index + 8); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (signed_word_at(pairs + 8 * middle) <= (intptr_t)(address - (uintptr_t)index))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? pairs + 8 * (low - 1) : NULL;
}

vf_unwind_rule vf_unwind_rule_at(const unsigned char *index, uintptr_t address) {
    const unsigned char *pair = search_unwind_index(index, address);
    if (!pair) return (vf_unwind_rule){0};
    vf_reader own = frame_entry_at(index + signed_word_at(pair + 4));
    vf_reader common = common_instructions(frame_entry_at(own.at - signed_word_at(own.at)));
    frame_machine machine = {.distance = address - (uintptr_t)(index + signed_word_at(pair))};
    vf_read_part(&own, 8);
    if (machine.distance >= vf_read_fixed(&own, 4) || vf_read_is_done(&common))
        return (vf_unwind_rule){0};
    vf_read_part(&own, vf_read_leb(&own, false));

    while (!vf_read_is_done(&common))
        if (!follow_frame_instruction(&machine, &common)) return (vf_unwind_rule){0};
    while (!vf_read_is_done(&own) && follow_frame_instruction(&machine, &own)) continue;
    const frame_state found = machine.now;
    if (found.base_register != FRAME_POINTER && found.base_register != STACK_POINTER)
        return (vf_unwind_rule){0};
    return (vf_unwind_rule){found.base_offset / sizeof(void *), found.saved_at,
                            found.base_register == FRAME_POINTER};
}
#endif
