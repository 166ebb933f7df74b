#include "mock/closures.h"

size_t vf_closure_count;

static vf_detail_closure *unheld_closures;

static void renew_closure(vf_detail_closure *closure) {
    if (!closure->first_bytes) {
        closure->first_bytes = vf_heap_allocate(closure->size);
        memcpy(closure->first_bytes, closure->callable, closure->size);
    } else if (closure->is_plain) {
        memcpy(closure->callable, closure->first_bytes, closure->size);
    } else if (memcmp(closure->callable, closure->first_bytes, closure->size) != 0) {
        vf_record_failure(NULL, "an earlier test changed what a shared stub's .does has captured, "
                                "and that can't be undone; make the stub in each test's set-up");
    }
}

vf_detail_closure *vf_detail_closure_new(size_t size, size_t alignment) {
    vf_detail_closure *closure = vf_heap_allocate(sizeof *closure);
    *closure = (vf_detail_closure){.callable = vf_heap_zeroed(size, alignment),
                                   .size = size,
                                   .renew = renew_closure,
                                   .holders = 1};
    vf_lock_library();
    vf_closure_count++;
    vf_unlock_library();
    return closure;
}

static bool was_last_holder(vf_detail_closure *closure) {
    if (--closure->holders) return false;
    vf_closure_count--;
    return true;
}

static void destroy_closure(vf_detail_closure *closure) {
    if (closure->destroy) closure->destroy(closure->callable);
    vf_heap_free(closure->first_bytes);
    vf_heap_free(closure->callable);
    vf_heap_free(closure);
}

void vf_detail_closure_release(vf_detail_closure *closure) {
    vf_lock_library();
    const bool is_unheld = was_last_holder(closure);
    vf_unlock_library();
    if (is_unheld) destroy_closure(closure);
}

static void release_kept_closure(void *closure) { vf_detail_closure_release(closure); }

void vf_detail_closure_keep(vf_detail_closure *closure) {
    vf_lock_library();
    closure->holders++;
    vf_unlock_library();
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
    vf_detail_closure_release(call->closure);
}

/* ---- Predicates. A condition's context points at its closure, or at NULL once that has gone. */

static bool ask_closure(const void *argument, void *context) {
    const size_t size = vf_size_for_predicate;
    vf_lock_library();
    vf_detail_closure *closure = *(vf_detail_closure **)context;
    if (closure) closure->holders++;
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
    return vf_detail_accepted.bind(condition, binding);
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
        if (it->matcher.ops == &vf_detail_accepted && it->matcher.as.where.predicate == ask_closure)
            visit((vf_detail_closure **)it->matcher.as.where.context);
        visit_predicates(it->child, visit);
    }
}

static void hold_closure(vf_detail_closure **place) { (*place)->holders++; }

void vf_hold_closures(vf_stub *stub) {
    if (stub->closure) hold_closure(&stub->closure);
    visit_predicates(stub->conditions, hold_closure);
    stub->method->stubs.may_hold_closures = true;
}

static void let_closure_go(vf_detail_closure **place) {
    vf_detail_closure *closure = *place;
    *place = NULL;
    if (!closure || !was_last_holder(closure)) return;
    closure->next = unheld_closures;
    unheld_closures = closure;
}

void vf_let_closures_go(vf_method *method) {
    if (!method->stubs.may_hold_closures) return;
    method->stubs.may_hold_closures = false;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (stub->is_copy) continue;
        if (stub->closure) stub->does = NULL;
        let_closure_go(&stub->closure);
        visit_predicates(stub->conditions, let_closure_go);
    }
}

void vf_destroy_unheld_closures(void) {
    for (vf_detail_closure *closure; (closure = unheld_closures);) {
        unheld_closures = closure->next;
        vf_engine_leave();
        destroy_closure(closure);
        vf_engine_enter();
    }
}

static void let_closures_of_mock_go(const vf_mock *mock) {
    for (size_t i = 0; i < mock->member_count; i++)
        if (mock->members[i].method) vf_let_closures_go(mock->members[i].method);
}

/* A destructor may make further stubs, so each of these goes round until none is left. */
void vf_end_closures_of(const vf_mock *mock) {
    for (; let_closures_of_mock_go(mock), unheld_closures;) vf_destroy_unheld_closures();
}

void vf_end_closures_in(vf_link *mocks) {
    for (;; vf_destroy_unheld_closures()) {
        VF_LIST_EACH(link, mocks) let_closures_of_mock_go(VF_CONTAINER(vf_mock, link, link));
        if (!unheld_closures) return;
    }
}
