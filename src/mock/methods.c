#include "mock/methods.h"

#include "mock/closures.h"
#include "mock/interrupted.h"
#include "mock/parameters.h"
#include "mock/set_up.h"
#include "mock/unmet.h"
#include "mock/unseen.h"
#include "mock/wraps.h"

const vf_detail_signature vf_base_signatures[VF_BASE_MEMBERS] = {
    {VF_DETAIL_SIGNATURE(vf_resource_dispose, "dispose", vf_status, VF_DETAIL_SELF_PARAMETER, ~),
     offsetof(vf_impl, dispose), 0},
    {VF_DETAIL_SIGNATURE(vf_resource_name, "name", const char *, VF_DETAIL_SELF_PARAMETER, ~),
     offsetof(vf_impl, name), 0}};

/* One teardown call serves all the mocks of a test. These say which test each list's is for. */
static uint64_t teardown_serial_of_test, teardown_serial_outside;

static long process_of_teardown_outside;

static void for_each_method(const vf_mock *mock, void (*visit)(vf_method *method)) {
    for (size_t i = 0; i < mock->member_count; i++)
        if (mock->members[i].method) visit(mock->members[i].method);
}

static void for_each_outside_method(void (*visit)(vf_method *method)) {
    VF_LIST_EACH(link, &vf_outside_mocks) for_each_method(VF_CONTAINER(vf_mock, link, link), visit);
}

static void settle_method(vf_method *method) {
    vf_settle_forked_calls(method);
    if (method->stubs.has_expectation) vf_settle_expectations(method);
    vf_settle_stubs(method);
}

/* The method's next use arranges another teardown. */
static void settle_for_teardown(vf_method *method) {
    settle_method(method);
    method->serial = 0;
}

void vf_method_drop_stubs(vf_method *method) {
    settle_method(method);
    vf_let_closures_go(method);
    vf_arena_clear(&method->stubs.memory);
    method->stubs = (struct vf_method_stubs){0};
}

static void free_method(vf_method *method) {
    vf_forget_forked_calls(method->member);
    vf_history_clear(method);
    vf_arena_clear(&method->stubs.memory);
    if (method->structs)
        vf_block_give(method->structs,
                      method->signature->parameter_count * sizeof *method->structs);
    /* The store is volatile so that the compiler keeps it before free. A later use of the freed
     * mock can then be reported. */
    ((volatile vf_detail_mocked *)method->member)->method = NULL;
    vf_block_give(method, sizeof *method);
}

static void free_mock(vf_mock *mock) {
    for_each_method(mock, free_method);
    vf_list_remove(&mock->link);
    if (mock->members->function) {
        mock->members->mock = NULL;
        vf_block_give(mock, sizeof *mock);
        return;
    }
    ((volatile vf_impl *)vf_impl_of(mock))->owner.home = NULL;
    if (mock->disposed.buckets) vf_table_free(&mock->disposed);
    vf_heap_free(mock);
}

static void drop_set_up(vf_method *method) {
    if (method->set_up) vf_set_up_drop(method, false);
}

/* A method that was not set up outside the tests is made anew at its next use. */
static void go_back_to_set_up(vf_method *method) {
    vf_set_up_restore(method, false);
    if (!method->set_up)
        free_method(method);
    else if (method->member->function)
        vf_history_clear(method);
}

void vf_mock_destroy(vf_mock *mock) {
    for_each_method(mock, drop_set_up);
    if (vf_closure_count) vf_end_closures_of(mock);
    for_each_method(mock, settle_method);
    if (vf_test_failed()) for_each_method(mock, vf_mention_idle_stubs);
    free_mock(mock);
    vf_blocks_settle();
}

/* Mocks from outside the test outlive it, but the stubs that it gave them do not. */
static void tear_mocks_down(void *list) {
    vf_link *mocks = list;
    vf_engine_enter();
    if (mocks == &vf_outside_mocks) for_each_outside_method(drop_set_up);
    if (vf_closure_count) vf_end_closures_in(&vf_outside_mocks);
    if (vf_closure_count) vf_end_closures_in(&vf_test_mocks);
    vf_calls_have_ended |= mocks == &vf_test_mocks;
    vf_report_lost_call();
    vf_settle_expectations(NULL);
    for (const vf_mock *mock = NULL; (mock = vf_next_mock(mock));)
        for_each_method(mock, settle_for_teardown);
    for (const vf_mock *mock = NULL; (mock = vf_next_mock(mock));)
        for_each_method(mock, vf_mention_idle_stubs);
    for_each_outside_method(go_back_to_set_up);
    while (!vf_list_is_empty(mocks)) free_mock(VF_CONTAINER(vf_mock, link, mocks->next));
    *(mocks == &vf_test_mocks ? &teardown_serial_of_test : &teardown_serial_outside) = 0;
    /* A failed assertion may have jumped out of a predicate or a .does function. */
    vf_blocks_unpin_all();
    vf_blocks_settle();
    vf_current_context = NULL;
    vf_engine_leave();
}

static void watch_tests(void);

/* A teardown that a stray thread registered after an earlier test's clean-up is not this test's. */
static vf_link *current_mocks(void) {
    const bool is_in_test = vf_current.outcome != NULL;
    vf_link *mocks = is_in_test ? &vf_test_mocks : &vf_outside_mocks;
    uint64_t *registered = is_in_test ? &teardown_serial_of_test : &teardown_serial_outside;
    const uint64_t serial = is_in_test ? vf_scope_serial : UINT64_MAX;
    if (*registered == serial) return mocks;
    *registered = serial;
    vf_at_teardown_in_reserve(tear_mocks_down, mocks);
    if (!is_in_test && VF_DETAIL_HAS_FORK) process_of_teardown_outside = vf_process_id();
    watch_tests();
    return mocks;
}

void vf_mocks_answer_here(void) {
    if (vf_current.outcome || !VF_DETAIL_HAS_FORK || process_of_teardown_outside == vf_process_id())
        return;
    teardown_serial_outside = 0;
    current_mocks();
}

/* ---- The beginnings of tests and suites ---- */

static void keep_set_up(vf_method *method) {
    vf_set_up_keep(method, vf_report_in_suite != NULL);
    vf_set_up_restore(method, vf_current.outcome != NULL);
    vf_history_clear(method);
}

static void refuse_waiting_expectations(void) {
    const vf_stub *waiting = vf_next_expectation();
    if (waiting)
        vf_record_failure(waiting->site->place,
                          "%s was made outside the test, where its calls must come too; make it in "
                          "the test, or in a set-up that runs for each test",
                          waiting->site->text);
    vf_expected = (vf_expectations){0};
}

static void begin_test_for_mocks(void) {
    vf_engine_enter();
    refuse_waiting_expectations();
    for_each_outside_method(keep_set_up);
    /* A stray thread may have called a mock after the last test's clean-up. */
    VF_LIST_EACH(link, &vf_test_mocks)
        for_each_method(VF_CONTAINER(vf_mock, link, link), vf_history_clear);
    if (vf_next_mock(NULL)) current_mocks();
    vf_engine_leave();
}

static void begin_suite_for_mocks(void) {
    vf_engine_enter();
    vf_calls_have_ended = false;
    for_each_outside_method(keep_set_up);
    vf_engine_leave();
}

static void drop_suites_set_up(vf_method *method) {
    vf_set_up_drop(method, true);
    go_back_to_set_up(method);
}

static void end_suite_for_mocks(void) {
    vf_engine_enter();
    vf_settle_expectations(NULL);
    for_each_outside_method(drop_suites_set_up);
    vf_destroy_unheld_closures();
    vf_engine_leave();
}

static void watch_tests(void) {
    vf_watchers.on_test_begin = begin_test_for_mocks;
    vf_watchers.on_suite_begin = begin_suite_for_mocks;
    vf_watchers.on_suite_end = end_suite_for_mocks;
}

void vf_mock_enlist(vf_mock *mock, const vf_detail_mock_type *type) {
    mock->type = type;
    mock->member_count = type->signature_count + (type->thunks ? VF_BASE_MEMBERS : 0);
    mock->inner = NULL;
    mock->relatives = NULL;
    mock->is_of_relatives = false;
    mock->disposed = (vf_table){0};
    mock->born = type->name ? vf_death_depth() : 0;
    mock->checks_handles = false;
    mock->relatives = NULL;
    mock->is_of_relatives = false;
    vf_list_append(current_mocks(), &mock->link);
}

static vf_method *new_method(vf_detail_mocked *member) {
    vf_mock *mock = member->mock;
    const vf_detail_mock_type *type = mock->type;
    const size_t index = (size_t)(member - mock->members),
                 first_own = mock->member_count - type->signature_count;
    const vf_detail_signature *signature =
        index < first_own ? &vf_base_signatures[index] : &type->signatures[index - first_own];
    const vf_detail_parameter *result = &signature->parameters[signature->parameter_count];
    vf_method *method = vf_block_take_zeroed(sizeof *method);
    method->member = member;
    method->mock = mock;
    method->signature = signature;
    method->real = signature->real;
    method->call_size = signature->call_size;
    method->result_offset = result->offset;
    method->result_size = result->type.size;
    method->is_lenient = index < first_own && (index != VF_DISPOSE_MEMBER || mock->inner);
    method->never_returns =
        type->never_returns || (type->wrap && vf_is_known_never_to_return(signature->name));
    vf_study_parameters(method);
    return method;
}

vf_method *vf_method_open(vf_detail_mocked *member) {
    if (!member->mock) {
        member->mock = vf_block_take(sizeof *member->mock);
        member->mock->members = member;
        vf_mock_enlist(member->mock, member->function);
    }
    current_mocks();
    if (!member->method) member->method = new_method(member);
    vf_method *method = member->method;
    method->serial = vf_scope_serial;
    return method;
}
