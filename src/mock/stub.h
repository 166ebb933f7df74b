/* A stub or an expectation, and what a call does to it. */
#ifndef VFAKE_MOCK_STUB_H
#define VFAKE_MOCK_STUB_H

#include <vfake/check/expectation.h>

#include "mock/match/match.h"

typedef enum vf_stub_role {
    VF_STUB_STANDING,   /* It answers any number of calls. */
    VF_STUB_COUNTED,    /* It has .times. */
    VF_STUB_FORBIDDING, /* It has .times = 0 and no answer. */
    VF_STUB_EXPECTED,
    VF_STUB_FAULT
} vf_stub_role;

typedef struct vf_output {
    const struct vf_output *next;
    const vf_detail_parameter *parameter, *room; /* `room` may be NULL. */
    size_t offset, size, item_size;
    const char *data;
} vf_output;

struct vf_stub {
    vf_stub *next; /* in its list, or in the queue of expectations */
    const vf_condition *conditions;
    vf_countdown countdown;
    size_t uses;
    const char *result, *last_result; /* the next one to give, or NULL for zeroes */
    bool has_effects;                 /* It does more than give a result. */
    bool sets_errno, forwards, leaves;
    bool was_reached; /* A sweep has come to its fault point, or need not. */
    bool is_reported; /* The report has shown it already. */
    bool is_settled;  /* Its test has ended, so it demands nothing more. */
    bool is_copy;     /* It shares the memory and the closures of a stub from outside the test. */
    bool overrides;   /* It is an expectation, and a standing stub was written before it. */
    uint8_t role;
    int errno_value;
    unsigned born; /* as vf_death_depth */
    int64_t rank;  /* Of the stubs that could answer a call, the one with the lowest rank does. */
    const vf_output *outputs;
    vf_detail_function does;
    void *context;
    struct vf_detail_closure *closure;
    const char *fault_label;
    struct vf_debt *debt; /* It was made inside a death test, and must be met there; or NULL. */
    vf_method *method;
    const vf_detail_site *site;
    vf_stub *newer, *next_waiting, *next_overriding;
    size_t times, after;
};

/* The expectations of all mocks, in the order in which their calls must come. */
typedef struct vf_expectations {
    vf_stub *first, *last; /* `first` may be used up. */
    bool is_strict;        /* The test has made one. */
    bool has_failed;       /* A call has come out of turn, so those still unmet are no news. */
} vf_expectations;

extern vf_expectations vf_expected;

static inline vf_stub *vf_next_expectation(void) {
    while (vf_expected.first && !vf_expected.first->countdown.left)
        vf_expected.first = vf_expected.first->next;
    return vf_expected.first;
}

/* Takes the method's expectations out of the queue. */
void vf_drop_expectations(const vf_method *method);

typedef enum vf_stub_event { VF_STUB_IS_USED, VF_STUB_IS_PASSED, VF_STUB_IS_REACHED } vf_stub_event;

void vf_log_stub_event(vf_stub *stub, vf_stub_event event);

/* For a stub that was made inside a death test, whose process may end at any moment. */
void vf_owe_stub(vf_stub *stub);

/* Inside a death test, the event is repeated in the test's own process. */
static inline void vf_stub_undergo(vf_stub *stub, vf_stub_event event) {
    if (event == VF_STUB_IS_USED) {
        vf_countdown_use(&stub->countdown);
        stub->uses++;
        if (stub->result != stub->last_result) stub->result += stub->method->result_size;
    }
    if (event == VF_STUB_IS_PASSED) vf_countdown_skip(&stub->countdown);
    if (event == VF_STUB_IS_REACHED) stub->was_reached = true;
    if (vf_death_depth()) vf_log_stub_event(stub, event);
}

/* file:line: VF_STUB(...) */
static inline void vf_print_stub(vf_text *out, const vf_stub *stub) {
    vf_text_printf(out, "%s: %s", stub->site->place, stub->site->text);
}

#endif
