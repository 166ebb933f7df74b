#include "mock/statement.h"

typedef struct pending_release {
    struct pending_release *next;
    void (*release)(void *context);
    void *context;
} pending_release;

/* A statement that is left by a jump stays open until its test ends, which only keeps its matchers
 * longer. */
static VF_THREAD_LOCAL struct {
    unsigned depth;
    uint64_t scope_serial;
    uintptr_t number;
    vf_arena memory;
    pending_release *releases;
} statement;

static uintptr_t statements_begun;

static bool is_in_statement(void) {
    return statement.depth && statement.scope_serial == vf_scope_serial;
}

void vf_detail_begin_statement(void) {
    vf_lock_library();
    if (!is_in_statement()) {
        statement.depth = 0;
        statement.scope_serial = vf_scope_serial;
        statement.number = ++statements_begun;
    }
    statement.depth++;
    vf_unlock_library();
}

void *vf_matcher_memory(size_t size) {
    if (!is_in_statement()) return vf_alloc(size);
    vf_engine_enter();
    void *memory = vf_arena_take_zeroed(&statement.memory, size);
    vf_engine_leave();
    return memory;
}

/* A matcher that has a ops has no other use for `plain`, so that holds its statement's number. */
vf_matcher vf_matcher_with_memory(vf_matcher matcher) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared
    if (is_in_statement()) matcher.plain = (const void *)statement.number;
    return matcher;
}

bool vf_matcher_has_gone(const vf_matcher *matcher) {
    return matcher->plain && matcher->ops && (uintptr_t)matcher->plain != statement.number;
}

void vf_when_matchers_go(void (*release)(void *context), void *context) {
    if (!is_in_statement()) {
        vf_at_teardown(release, context);
        return;
    }
    pending_release *pending = vf_matcher_memory(sizeof *pending);
    *pending = (pending_release){statement.releases, release, context};
    statement.releases = pending;
}

/* A release may run a destructor that has statements of its own. */
void vf_end_statement(void) {
    if (!is_in_statement() || --statement.depth || !statement.memory.newest) return;
    vf_arena memory = statement.memory;
    const pending_release *pending = statement.releases;
    statement.memory = (vf_arena){0};
    statement.releases = NULL;
    for (; pending; pending = pending->next) {
        vf_engine_leave();
        pending->release(pending->context);
        vf_engine_enter();
    }
    vf_arena_clear(&memory);
}
