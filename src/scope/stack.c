#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "port/code.h"
#include "scope/scope.h"

enum { SHOWN_FRAMES = 6 };

typedef struct {
    vf_entry entry;
    vf_code_place place;
    char frame[];
} known_frame;

void vf_stack_locate(vf_text *frames, const vf_stack *stack) {
    const size_t most = sizeof stack->return_addresses / sizeof *stack->return_addresses;
    for (size_t i = 0; i < most && stack->return_addresses[i]; i++) {
        /* A return address may belong to the next line. The byte before it is part of the call. */
        uintptr_t offset = 0;
        const char *path = vf_code_locate(stack->return_addresses[i] - 1, &offset);
        if (!path) return;
        vf_text_printf(frames, "%lx %s%c", (unsigned long)offset, path, 0);
    }
}

/* Each frame is looked up once, since the failures of a sweep share most of theirs. */
static const vf_code_place *place_of_frame(const char *frame) {
    static vf_table known;
    const size_t size = strlen(frame) + 1, hash = (size_t)vf_hash_bytes(frame, size);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&known, hash, entry));)
        if (strcmp(((known_frame *)entry)->frame, frame) == 0)
            return &((known_frame *)entry)->place;
    known_frame *added = vf_heap_zeroed(sizeof *added + size, 1);
    memcpy(added->frame, frame, size);
    vf_code_describe(strchr(frame, ' ') + 1, strtoul(frame, NULL, 16), &added->place);
    vf_table_add(&known, &added->entry, hash);
    return &added->place;
}

static void add_frame(vf_text *out, const char *function, const vf_code_place *place,
                      const char *frame) {
    vf_text_printf(out, "    at %s%s", function, *function ? " (" : "");
    if (place->line)
        vf_text_printf(out, "%s:%lu", place->source, place->line);
    else
        vf_text_printf(out, "%s+0x%lx", place->module, strtoul(frame, NULL, 16));
    vf_text_add(out, *function ? ")\n" : "\n");
}

void vf_stack_describe(vf_text *out, const char *frames) {
    static const char test_prefix[] = "vf_detail_test_";
    vf_lock_library();
    int shown = 0;
    for (const char *frame = frames; *frame && shown < SHOWN_FRAMES; frame += strlen(frame) + 1) {
        const vf_code_place *place = place_of_frame(frame);
        const bool is_test = strncmp(place->function, test_prefix, sizeof test_prefix - 1) == 0;
        const char *caller = frame + strlen(frame) + 1;
        const bool is_within_libc =
            place->is_libcs && *caller &&
            (place_of_frame(caller)->is_libcs || place_of_frame(caller)->is_vfakes);
        if (is_test || !(place->is_vfakes || is_within_libc)) {
            add_frame(out, is_test ? "the test" : place->function, place, frame);
            shown++;
        }
        /* Only the runner lies beyond a test's body, or beyond the guard around its clean-up. */
        if (is_test || strcmp(place->function, "vf_scope_guard") == 0) break;
    }
    vf_unlock_library();
}

const char *vf_stack_text(const vf_stack *stack) {
    const int saved_errno = errno;
    vf_text frames = {0}, text = {0};
    vf_stack_locate(&frames, stack);
    vf_stack_describe(&text, vf_text_chars(&frames));
    vf_text_free(&frames);
    errno = saved_errno;
    return text.count ? vf_keep(text.items) : "";
}
