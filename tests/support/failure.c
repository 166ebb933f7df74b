#include "support/failure.h"

#include "scope/scope.h"

static void call(void *body) { (*(void (**)(void))body)(); }

const char *failure_of(void (*body)(void)) {
    vf_outcome *inner = vf_alloc(sizeof *inner);
    const vf_scope outer = vf_current;
    vf_current.outcome = inner;
    vf_current.echo = vf_current.debugging = false;
    vf_scope_guard(call, &body);
    vf_current = outer;
    return inner->failed ? inner->report : NULL;
}
