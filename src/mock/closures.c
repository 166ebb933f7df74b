/* A *closure* keeps a C++ callable that a stub or a matcher was given, and counts its references.
 */
#include <vfake/detail/mock_closure.h>

#include "mock/match/match.h"

static vf_detail_closure *released_closures;

/* Returns true if that was the last reference. */
static bool drop_reference(vf_detail_closure *closure) {
    if (--closure->references) return false;
    vf_closures.count--;
    return true;
}

static void destroy_closure(vf_detail_closure *closure) {
    if (closure->destroy) closure->destroy(closure->callable);
    if (closure->destroy && closure->first) closure->destroy(closure->first);
    vf_heap_free(closure->first);
    vf_heap_free(closure->callable);
    vf_heap_free(closure);
}

void vf_detail_closure_release(vf_detail_closure *closure) {
    vf_lock_library();
    const bool was_last = drop_reference(closure);
    vf_unlock_library();
    if (was_last) destroy_closure(closure);
}

static void release_kept_closure(void *closure) { vf_detail_closure_release(closure); }

void vf_detail_closure_retain(vf_detail_closure *closure) {
    vf_lock_library();
    closure->references++;
    vf_unlock_library();
}

void vf_detail_closure_keep(vf_detail_closure *closure) {
    vf_detail_closure_retain(closure);
    vf_when_matchers_go(release_kept_closure, closure);
}

/* ---- Answers ---- */

const vf_detail_forward *vf_detail_closure_enter(void) {
    const vf_detail_forward *call = vf_current_context;
    vf_current_context = call->context;
    return call;
}

/* The context is restored here too, because an exception skips the end of the thunk. */
void vf_detail_closure_leave(const vf_detail_forward *call) {
    vf_current_context = call->outer_context;
    if (VF_READS_CODE) vf_close_call(call);
    vf_detail_closure_release(call->closure);
}

size_t vf_detail_marked_size(const vf_detail_forward *call, size_t index) {
    size_t size = SIZE_MAX;
    vf_engine_enter();
    const vf_method *method = call->member->method;
    const char *record =
        method ? (const char *)vf_history_find(method, call->index, call->order) : NULL;
    const vf_detail_parameter *parameter = record ? &method->signature->parameters[index] : NULL;
    if (parameter && parameter->pointee && parameter->pointee->mark != VF_DETAIL_AS_STRING) {
        const char *copy = vf_pointer_at(record + parameter->offset);
        size = copy ? vf_head_of(copy).size : 0;
    }
    vf_engine_leave();
    return size;
}

/* ---- Predicates ---- */

/* A condition's context points at a pointer to its closure, which is NULL once that has gone. */
static bool ask_closure(const void *argument, void *context) {
    const size_t size = vf_size_for_predicate;
    vf_lock_library();
    vf_detail_closure *closure = *(vf_detail_closure **)context;
    if (closure) closure->references++, closure->was_called = true;
    vf_unlock_library();
    if (!closure) return false;
    const bool accepts = closure->accepts(argument, size, closure->callable);
    vf_detail_closure_release(closure);
    return accepts;
}

static bool takes_subject(const vf_detail_type *taken, const vf_condition *condition) {
    const vf_detail_kind kind = vf_subject_kind(condition);
    if (taken->kind == VF_DETAIL_KIND_POINTER)
        return vf_kind_is_address(kind) || kind == VF_DETAIL_KIND_CHARS;
    return taken->kind == kind && taken->size == condition->subject->type.size;
}

static const char *bind_closure(vf_condition *condition, const vf_binding *binding) {
    vf_matcher *matcher = &condition->matcher;
    vf_detail_closure *closure = matcher->as.where.context,
                      **place = VF_ARENA_NEW(binding->memory, vf_detail_closure *);
    *place = closure;
    matcher->ops = &vf_detail_accepted;
    matcher->as.where.predicate = closure ? ask_closure : NULL;
    matcher->as.where.context = (void *)place;
    if (closure && closure->argument.size && !takes_subject(&closure->argument, condition))
        return "VF_WHERE's predicate takes another type; give it that of the parameter";
    const char *misfit = vf_detail_accepted.bind(condition, binding);
    condition->state = closure ? closure->callable : NULL;
    condition->state_size = closure ? closure->size : 0;
    return misfit;
}

vf_matcher vf_detail_match_closure(vf_detail_closure *closure) {
    static const vf_detail_matcher_ops accepted_by_closure = {.bind = bind_closure};
    return vf_matcher_with_memory(
        (vf_matcher){.ops = &accepted_by_closure, .as.where.context = closure});
}

/* ---- Stubs ---- */

typedef void closure_visitor(vf_detail_closure **place);

static void visit_predicates(const vf_condition *conditions, closure_visitor *visit) {
    for (const vf_condition *it = conditions; it; it = it->next) {
        if (it->matcher.ops->role == VF_ROLE_PREDICATE &&
            it->matcher.as.where.predicate == ask_closure)
            visit((vf_detail_closure **)it->matcher.as.where.context);
        visit_predicates(it->child, visit);
    }
}

static void retain_closure(vf_detail_closure **place) { (*place)->references++; }

static void retain_closures(vf_stub *stub) {
    if (stub->closure) retain_closure(&stub->closure);
    visit_predicates(stub->conditions, retain_closure);
    stub->method->stubs.may_hold_closures = true;
}

static void release_stubs_closure(vf_detail_closure **place) {
    vf_detail_closure *closure = *place;
    *place = NULL;
    if (!closure || !drop_reference(closure)) return;
    closure->next = released_closures;
    released_closures = closure;
}

static void release_closures(vf_method *method) {
    if (!method->stubs.may_hold_closures) return;
    method->stubs.may_hold_closures = false;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (stub->is_copy) continue;
        if (stub->closure) stub->does = NULL;
        release_stubs_closure(&stub->closure);
        visit_predicates(stub->conditions, release_stubs_closure);
    }
}

static bool destroy_released_closures(void) {
    const bool has_any = released_closures;
    for (vf_detail_closure *closure; (closure = released_closures);) {
        released_closures = closure->next;
        vf_engine_leave();
        destroy_closure(closure);
        vf_engine_enter();
    }
    return has_any;
}

/* Each test gets the callable as the first test found it, so that no state leaks between tests. */
static void renew_closure(vf_detail_closure **place) {
    vf_detail_closure *closure = *place;
    if (!closure) return;
    const bool is_first = !closure->has_had_test;
    if (!is_first && !closure->was_called) return;
    if (!is_first && !closure->copy) {
        vf_record_failure(NULL,
                          "an earlier test called a shared stub's callable, which can't be copied, "
                          "so its state can't be restored; make the stub in each test's set-up");
        return;
    }
    closure->has_had_test = true;
    closure->was_called = false;
    if (!closure->copy) return;
    const int saved_errno = vf_engine_pause();
    if (is_first) {
        closure->first = vf_heap_zeroed(closure->size, closure->alignment);
        closure->copy(closure->first, closure->callable);
    } else {
        closure->destroy(closure->callable);
        closure->copy(closure->callable, closure->first);
    }
    vf_engine_resume(saved_errno);
}

static void renew_closures(vf_method *method) {
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        renew_closure(&stub->closure);
        visit_predicates(stub->conditions, renew_closure);
    }
}

vf_detail_closure *vf_detail_closure_new(size_t size, size_t alignment) {
    vf_detail_closure *closure = vf_heap_allocate(sizeof *closure);
    *closure = (vf_detail_closure){.callable = vf_heap_zeroed(size, alignment),
                                   .size = size,
                                   .alignment = alignment,
                                   .references = 1};
    vf_lock_library();
    vf_closures = (vf_closure_hooks){vf_closures.count + 1, retain_closures, renew_closures,
                                     release_closures, destroy_released_closures};
    vf_unlock_library();
    return closure;
}
