/* Deferred calls, fakes' teardown and the test's memory: three stacks, emptied in that order. */
#include <stdlib.h>
#include <string.h>

#include "scope/scope.h"

typedef enum { DEFERRED, TEARDOWN, MEMORY, STAGE_COUNT } stage;

typedef struct {
    void (*function)(void *context);
    void *context;
} call;

/* The stack of teardowns always keeps two places free for vf_at_teardown_in_reserve: one for a
 * test's mocks, and one for the mocks outside any test. */
enum { RESERVED_TEARDOWNS = 2, FIRST_TEARDOWNS = 4 };

static call first_teardowns[FIRST_TEARDOWNS];
static VF_ARRAY(call) stacks[STAGE_COUNT] = {
    [TEARDOWN] = {.items = first_teardowns, .capacity = FIRST_TEARDOWNS}};
static bool runs_at_exit;

/* This many entries are from before the test began, such as a fake made in `main`, and outlive it.
 */
static size_t inherited[STAGE_COUNT];

/* This many entries are from before this process was forked, and are its parent's to run. */
static size_t parents[STAGE_COUNT];

static void leave_entries_to_parent(void) {
    if (vf_current.outcome) return;
    vf_clean_up_only_newer(true);
    memcpy(parents, inherited, sizeof parents);
}

static void clean_up_at_exit(void) {
    if (!vf_current.outcome && !vf_is_forked_child) vf_scope_clean_up();
}

static void make_room(stage when, size_t room) {
    __typeof__(*stacks) *stack = &stacks[when];
    if (stack->capacity - stack->count >= room) return;
    const bool is_static = stack->items == first_teardowns;
    stack->items = vf_grow(is_static ? NULL : stack->items, &stack->capacity, stack->count, room,
                           sizeof(call));
    if (is_static) memcpy(stack->items, first_teardowns, sizeof first_teardowns);
}

static void push(stage when, call next, size_t spare) {
    vf_lock_library();
    make_room(when, 1 + spare);
    stacks[when].items[stacks[when].count++] = next;
    const bool is_first_outside = !vf_current.outcome && !runs_at_exit;
    if (is_first_outside) runs_at_exit = atexit(clean_up_at_exit) == 0;
    vf_unlock_library();
    if (VF_DETAIL_HAS_FORK && is_first_outside) vf_around_fork(NULL, NULL, leave_entries_to_parent);
}

static stage pop(call *next, stage last) {
    stage when = DEFERRED;
    vf_lock_library();
    while (when <= last && stacks[when].count == inherited[when]) when++;
    if (when <= last) {
        call *top = &stacks[when].items[--stacks[when].count];
        *next = *top;
        top->context = NULL; /* a stale pointer would hide a leak from LeakSanitizer */
    }
    vf_unlock_library();
    return when;
}

/* With one thread a forgotten unlock does no harm, so it would first show as a hang in a later
 * test. */
static void release_forgotten_lock(void) {
    while (vf_lock_depth > 0) vf_unlock_library();
    if (!vf_test_cut_short())
        vf_record_failure(NULL, "the test ended with a vf_fakes_lock that had no vf_fakes_unlock");
}

/* ---- Fakes that outlive the tests ---- */

typedef struct lasting_fake {
    void (*watch)(void *fake, bool has_ended);
    void *fake;
    const struct lasting_fake *older;
} lasting_fake;

static const lasting_fake *lasting_fakes;

static void forget_lasting_fake(void *it) { lasting_fakes = ((const lasting_fake *)it)->older; }

static void tell_lasting_fakes(bool test_has_ended) {
    vf_lock_library();
    for (const lasting_fake *it = lasting_fakes; it; it = it->older)
        it->watch(it->fake, test_has_ended);
    vf_unlock_library();
}

void vf_detail_watch_tests(void (*watch)(void *fake, bool has_ended), void *fake) {
    if (vf_current.outcome) return;
    vf_lock_library();
    lasting_fake *added = vf_alloc(sizeof *added);
    *added = (lasting_fake){watch, fake, lasting_fakes};
    lasting_fakes = added;
    vf_watchers.tell_lasting_fakes = tell_lasting_fakes;
    vf_at_teardown(forget_lasting_fake, added);
    vf_unlock_library();
}

/* ---- Running the stacks ---- */

static void run_stacks(stage last) {
    call next = {0};
    for (stage when; (when = pop(&next, last)) <= last;) {
        if (when == MEMORY)
            vf_heap_free(next.context);
        else
            vf_scope_guard(next.function, next.context);
    }
}

void vf_scope_clean_up(void) {
    run_stacks(TEARDOWN);
    if (vf_watchers.tell_lasting_fakes && vf_current.outcome) vf_watchers.tell_lasting_fakes(true);
    if (vf_watchers.after_teardown) vf_watchers.after_teardown();
    run_stacks(MEMORY);
    if (vf_lock_depth > 0 && vf_current.outcome) release_forgotten_lock();
}

void vf_clean_up_only_newer(bool only_newer) {
    for (stage when = DEFERRED; when < STAGE_COUNT; when++)
        inherited[when] = only_newer ? stacks[when].count : parents[when];
}

void vf_defer(void (*function)(void *context), void *context) {
    if (!function) vf_panic(VF_ERR_INVALID, "vf_defer was given a null function");
    push(DEFERRED, (call){function, context}, 0);
}

void vf_at_teardown(void (*function)(void *context), void *context) {
    if (!function) vf_panic(VF_ERR_INVALID, "vf_at_teardown was given a null function");
    push(TEARDOWN, (call){function, context}, RESERVED_TEARDOWNS);
}

void vf_at_teardown_in_reserve(void (*function)(void *context), void *context) {
    push(TEARDOWN, (call){function, context}, 0);
}

void *vf_keep(void *block) {
    push(MEMORY, (call){NULL, block}, 0);
    return block;
}

void *vf_detail_new(const void *initial, size_t size, size_t alignment) {
    const bool needs_no_zeroing = initial && alignment <= _Alignof(max_align_t);
    void *block = needs_no_zeroing ? vf_heap_allocate(size) : vf_heap_zeroed(size, alignment);
    if (initial) memcpy(block, initial, size);
    return vf_keep(block);
}

void *vf_alloc(size_t size) { return vf_detail_new(NULL, size, 1); }

char *vf_format(const char *format, ...) {
    vf_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    const bool is_formatted = vf_text_vprintf(&text, format, arguments);
    va_end(arguments);
    if (!is_formatted) vf_record_failure(NULL, "vf_format cannot format \"%s\"", format);
    return vf_keep(text.items);
}

const char *vf_keep_showing_nuls(const char *bytes, size_t size) {
    vf_text shown = {0};
    for (size_t at = 0; at < size; at++) {
        const size_t length = strnlen(bytes + at, size - at);
        vf_text_add_bytes(&shown, bytes + at, length);
        at += length;
        if (at < size) vf_text_add(&shown, "\\0");
    }
    return shown.items ? vf_keep(shown.items) : "";
}
