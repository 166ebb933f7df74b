/* The lives of mocks and methods: each is checked and freed when its test ends. */
#include "mock/engine.h"

VF_DETAIL_PARAMETERS(vf_resource_dispose, vf_status, VF_DETAIL_SELF_PARAMETER, 0, )
VF_DETAIL_PARAMETERS(vf_resource_name, const char *, VF_DETAIL_SELF_PARAMETER, 0, )

const vf_detail_signature vf_base_signatures[VF_BASE_MEMBERS] = {
    {"dispose", VF_DETAIL_SIGNATURE(vf_resource_dispose), offsetof(vf_impl, dispose), 0},
    {"name", VF_DETAIL_SIGNATURE(vf_resource_name), offsetof(vf_impl, name), 0}};

static void for_each_method(const vf_mock *mock, void (*visit)(vf_method *method)) {
    for (size_t i = 0; i < mock->member_count; i++)
        if (mock->members[i].method) visit(mock->members[i].method);
}

static void for_each_method_in(vf_link *mocks, void (*visit)(vf_method *method)) {
    VF_LIST_EACH(link, mocks) for_each_method(VF_CONTAINER(vf_mock, link, link), visit);
}

/* ---- Stubs and expectations that are unmet at the end ---- */

static void forget_expectations(void) {
    while (vf_expected.first) vf_dequeue_expectation(vf_expected.first);
    vf_expected = (vf_expectations){0};
}

enum { UNMET_STUBS_SHOWN = 5 };

static void report_unmet_lines(vf_text *lines, vf_text *details) {
    vf_add_details(lines, details);
    vf_report_unmet(VF_UNMET_EXPECTATION, NULL, "%s", lines->items);
    vf_text_free(lines);
}

/* Fails the test if an expectation of that method, or for NULL of any, is unmet, and drops them. */
static void settle_expectations(const vf_method *method) {
    const vf_stub *first = NULL;
    size_t count = 0;
    for (vf_stub *stub = method ? method->stubs.oldest : vf_expected.first, *next; stub;
         stub = next) {
        next = method ? stub->newer : stub->next;
        if (stub != vf_expected.first && !stub->expected_before) continue;
        vf_dequeue_expectation(stub);
        if (stub->schedule.countdown.left && count++ == 0) first = stub;
    }
    if (first && !(vf_expected.has_failed && vf_test_failed())) {
        vf_text lines = {0}, details = {0};
        vf_explain_unmet(&lines, first);
        if (count > 1) vf_text_printf(&details, "nor were the %zu after it\n", count - 1);
        if (first->method->member->count == 0) vf_list_history(&details, first->method, NULL, true);
        vf_list_latest_calls(&details, "the last calls were:", UINT64_MAX);
        report_unmet_lines(&lines, &details);
    }
    if (!method) forget_expectations();
}

static bool is_unmet(const vf_stub *stub) {
    if (stub->is_settled || stub->role == VF_STUB_EXPECTED) return false;
    if (stub->role != VF_STUB_FAULT) return vf_stub_wants_calls(stub);
    return !stub->was_reached && stub->schedule.countdown.left &&
           vf_sweep_surveys(stub->fault_label);
}

/* Fails the test for each stub that demanded more than it got, and retires those with .times. */
static void settle_stubs(vf_method *method) {
    vf_text lines = {0}, details = {0};
    const vf_stub *first = NULL;
    size_t count = 0;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (is_unmet(stub)) {
            if (count++ < UNMET_STUBS_SHOWN) vf_explain_unmet(&lines, stub);
            if (!first) first = stub;
            stub->is_reported = !vf_test_cut_short();
        }
        if (stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_FORBIDDING)
            stub->schedule.countdown.left = 0;
        stub->is_settled = true;
    }
    method->stubs.has_times = method->stubs.has_expectation = false;
    if (!first) return;
    if (count > UNMET_STUBS_SHOWN)
        vf_text_printf(&details, "and %zu more like them\n", count - UNMET_STUBS_SHOWN);
    vf_list_history(&details, method, first->conditions, true);
    report_unmet_lines(&lines, &details);
}

static void settle_method(vf_method *method) {
    vf_settle_forked_calls(method);
    if (method->stubs.has_expectation) settle_expectations(method);
    settle_stubs(method);
}

static void drop_stubs(vf_method *method) {
    settle_method(method);
    if (vf_closures.count) vf_closures.release(method);
    vf_arena_clear(&method->stubs.memory);
    method->stubs = (struct vf_method_stubs){0};
}

/* ---- What is set up outside any test ----
 *
 * Stubs from `main` or from a suite's set-up are put aside when a test or a suite begins. Each test
 * starts with fresh copies of them, and with no history. */

/* A set-up owns its stubs, but for those that are copies of an older set-up's. */
typedef struct vf_set_up {
    struct vf_set_up *older;
    struct vf_method_stubs stubs;
    vf_detail_function real;
    bool is_lenient, is_suites;
} vf_set_up;

static bool has_new_set_up(const vf_method *method) {
    const vf_set_up *kept = method->set_up;
    const vf_stub *newest = method->stubs.newest;
    return !kept || (newest && !newest->is_copy) || method->real != kept->real ||
           method->is_lenient != kept->is_lenient;
}

/* Puts aside what the method has been given since its set-up was last restored. */
static void put_set_up_aside(vf_method *method, bool is_suites) {
    if (!has_new_set_up(method)) return;
    vf_set_up *kept = vf_block_take(sizeof *kept);
    *kept = (vf_set_up){method->set_up, method->stubs, method->real, method->is_lenient, is_suites};
    for (vf_stub *stub = kept->stubs.oldest; stub; stub = stub->newer) stub->is_settled = true;
    method->set_up = kept;
    method->stubs = (struct vf_method_stubs){0};
}

static void copy_kept_stub(vf_method *method, const vf_stub *kept, bool is_for_test) {
    vf_stub *copy = VF_ARENA_NEW(&method->stubs.memory, vf_stub);
    *copy = *kept;
    copy->next = copy->newer = NULL;
    copy->is_copy = true;
    copy->is_settled = !is_for_test;
    copy->result = kept->first_result;
    copy->schedule.countdown.to_skip = kept->schedule.after;
    if (kept->role != VF_STUB_FORBIDDING) copy->schedule.countdown.left = kept->schedule.times;
    if (kept->role == VF_STUB_COUNTED) copy->schedule.uses = 0;
    vf_file_stub(copy);
}

static void copy_kept_stubs(vf_method *method, const vf_set_up *kept, bool is_for_test) {
    if (kept->older) copy_kept_stubs(method, kept->older, is_for_test);
    for (const vf_stub *stub = kept->stubs.oldest; stub; stub = stub->newer) {
        const bool is_used_up = stub->schedule.times && !stub->schedule.countdown.left;
        if (!stub->is_copy && !is_used_up && stub->role != VF_STUB_EXPECTED)
            copy_kept_stub(method, stub, is_for_test);
    }
}

/* Replaces the method's stubs with copies of those put aside. Only a test must use the copies up.
 */
static void restore_set_up(vf_method *method, bool is_for_test) {
    drop_stubs(method);
    if (!method->set_up) return;
    method->real = method->set_up->real;
    method->is_lenient = method->set_up->is_lenient;
    copy_kept_stubs(method, method->set_up, is_for_test);
}

/* Drops the method's stubs, and what was put aside: all of it, or only the suite's. */
static void drop_set_ups(vf_method *method, bool only_suites) {
    drop_stubs(method);
    for (vf_set_up *kept; (kept = method->set_up) && (kept->is_suites || !only_suites);) {
        method->stubs = kept->stubs;
        drop_stubs(method);
        method->set_up = kept->older;
        vf_block_give(kept, sizeof *kept);
    }
}

void vf_forget_stubs(vf_method *method) {
    if (vf_current.outcome)
        drop_stubs(method);
    else
        drop_set_ups(method, false);
}

/* ---- The ends of mocks and tests ---- */

/* One teardown serves all the mocks of a list. These are the serials of the tests that have one. */
static uint64_t teardown_serial_of_test, teardown_serial_outside;

static long process_of_teardown_outside;

/* With no serial, the method's next use arranges another teardown. */
static void settle_for_teardown(vf_method *method) {
    settle_method(method);
    method->serial = 0;
}

static void free_method(vf_method *method) {
    vf_forget_forked_calls(method->member);
    vf_history_clear(method);
    vf_arena_clear(&method->stubs.memory);
    if (method->layout.structs)
        vf_block_give(method->layout.structs,
                      method->signature->parameter_count * sizeof *method->layout.structs);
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
    if (mock->extension) mock->extension->ops->end(mock->extension);
    if (mock->disposed.buckets) vf_table_free(&mock->disposed);
    vf_heap_free(mock);
}

static void drop_set_up(vf_method *method) {
    if (method->set_up) drop_set_ups(method, false);
}

/* A method that was not set up outside the tests is made anew at its next use. */
static void go_back_to_set_up(vf_method *method) {
    restore_set_up(method, false);
    if (!method->set_up)
        free_method(method);
    else if (method->member->function)
        vf_history_clear(method);
}

void vf_mock_destroy(vf_mock *mock) {
    for_each_method(mock, drop_set_up);
    while (vf_closures.count &&
           (for_each_method(mock, vf_closures.release), vf_destroy_released_closures()))
        continue;
    for_each_method(mock, settle_method);
    if (vf_test_failed()) for_each_method(mock, vf_mention_idle_stubs);
    free_mock(mock);
    vf_blocks_settle();
}

/* Closures go first, because their destructors may call the mocks, and may make further stubs. */
static void end_closures_in(vf_link *mocks) {
    while (vf_closures.count &&
           (for_each_method_in(mocks, vf_closures.release), vf_destroy_released_closures()))
        continue;
}

static void end_closures(void) {
    vf_engine_enter();
    end_closures_in(&vf_outside_mocks);
    end_closures_in(&vf_test_mocks);
    vf_engine_leave();
}

/* Mocks from outside the test outlive it, but the stubs that it gave them do not. */
static void tear_mocks_down(void *list) {
    vf_link *mocks = list;
    vf_engine_enter();
    if (mocks == &vf_outside_mocks) for_each_method_in(&vf_outside_mocks, drop_set_up);
    end_closures_in(&vf_outside_mocks);
    end_closures_in(&vf_test_mocks);
    vf_calls_have_ended |= mocks == &vf_test_mocks;
    vf_report_lost_call();
    settle_expectations(NULL);
    for (vf_method *method = NULL; (method = vf_next_method(method));) settle_for_teardown(method);
    for (vf_method *method = NULL; (method = vf_next_method(method));)
        vf_mention_idle_stubs(method);
    for_each_method_in(&vf_outside_mocks, go_back_to_set_up);
    while (!vf_list_is_empty(mocks)) free_mock(VF_CONTAINER(vf_mock, link, mocks->next));
    *(mocks == &vf_test_mocks ? &teardown_serial_of_test : &teardown_serial_outside) = 0;
    /* A failed assertion may have jumped out of a predicate or a .does function. */
    vf_blocks_unpin_all();
    vf_blocks_settle();
    vf_current_context = NULL;
    if (VF_READS_CODE) vf_open_call_count = 0;
    vf_engine_leave();
}

static void watch_tests(void);

/* Returns the list that new mocks join, and sees that it has a teardown. One that a stray thread
 * registered after an earlier test's clean-up does not count. */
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
    put_set_up_aside(method, vf_is_in_suite);
    restore_set_up(method, vf_current.outcome != NULL);
    vf_history_clear(method);
}

static void refuse_waiting_expectations(void) {
    const vf_stub *waiting = vf_next_expectation();
    if (waiting)
        vf_record_failure(waiting->site->place,
                          "%s was made outside the test, where its calls must come too; make it in "
                          "the test, or in a set-up that runs for each test",
                          waiting->site->text);
    forget_expectations();
}

static void begin_test_for_mocks(void) {
    vf_engine_enter();
    refuse_waiting_expectations();
    VF_LIST_EACH(link, &vf_outside_mocks) VF_CONTAINER(vf_mock, link, link)->tests_begun++;
    for_each_method_in(&vf_outside_mocks, keep_set_up);
    /* A stray thread may have called a mock after the last test's clean-up. */
    for_each_method_in(&vf_test_mocks, vf_history_clear);
    if (vf_next_mock(NULL)) current_mocks();
    if (vf_closures.count) for_each_method_in(&vf_outside_mocks, vf_closures.renew);
    vf_engine_leave();
}

static void begin_suite_for_mocks(void) {
    vf_engine_enter();
    vf_calls_have_ended = false;
    VF_LIST_EACH(link, &vf_outside_mocks) VF_CONTAINER(vf_mock, link, link)->tests_begun++;
    for_each_method_in(&vf_outside_mocks, keep_set_up);
    vf_engine_leave();
}

static void drop_suites_set_up(vf_method *method) {
    drop_set_ups(method, true);
    go_back_to_set_up(method);
}

static void end_suite_for_mocks(void) {
    vf_engine_enter();
    settle_expectations(NULL);
    for_each_method_in(&vf_outside_mocks, drop_suites_set_up);
    vf_destroy_released_closures();
    vf_engine_leave();
}

static void watch_tests(void) {
    vf_watchers.on_test_begin = begin_test_for_mocks;
    vf_watchers.on_suite_begin = begin_suite_for_mocks;
    vf_watchers.on_suite_end = end_suite_for_mocks;
    if (VF_DETAIL_HAS_OS) vf_watchers.end_closures = end_closures;
}

/* ---- The beginnings of mocks and methods ---- */

void vf_mock_enlist(vf_mock *mock, const vf_detail_mock_type *type) {
    mock->type = type;
    mock->member_count = type->signature_count + (type->thunks ? VF_BASE_MEMBERS : 0);
    mock->inner = NULL;
    mock->extension = NULL;
    mock->relatives = NULL;
    mock->is_of_relatives = false;
    mock->disposed = (vf_table){0};
    mock->born = type->name ? vf_death_depth() : 0;
    mock->tests_begun = 0;
    mock->checks_handles = mock->has_guests = false;
    vf_list_append(current_mocks(), &mock->link);
}

/* Notes what a marked pointer or a struct needs of each call. */
static void study_parameter(vf_method *method, size_t index) {
    vf_call_layout *layout = &method->layout;
    const vf_detail_parameter *parameter = &method->signature->parameters[index];
    const vf_detail_pointee *pointee = parameter->pointee;
    const uint32_t bit = UINT32_C(1) << index;
    if (pointee) layout->copied |= bit;

    const vf_detail_type held = vf_held_type(parameter, layout->source);
    if (!vf_type_is_described_struct(&held)) return;
    vf_text problem = {0};
    if (!vf_type_can_be_followed(&held, &problem)) {
        vf_record_failure(method->mock->type->place, "%s", problem.items);
        vf_text_free(&problem);
        return;
    }
    if (!layout->structs)
        layout->structs = vf_block_take_zeroed(method->signature->parameter_count * sizeof held);
    layout->structs[index] = held;
    if (vf_type_has_targets(&held)) layout->copied |= bit;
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
    vf_watch_pointers();
    method->member = member;
    method->mock = mock;
    method->signature = signature;
    method->real = signature->real;
    method->call_size = signature->call_size;
    method->result_offset = result->offset;
    method->result_size = result->type.size;
    method->is_lenient = index < first_own && (index != VF_DISPOSE_MEMBER || mock->inner);
    method->never_returns = type->never_returns;
    method->layout.signature = signature;
    method->layout.owner = type->name;
    method->layout.source = type->source;
    method->layout.has_self = type->thunks;
    for (size_t i = vf_has_self(method); i < signature->parameter_count; i++)
        if (signature->parameters[i].pointee ||
            vf_kind_of(&signature->parameters[i].type) == VF_DETAIL_KIND_OPAQUE)
            study_parameter(method, i);
    if (mock->extension) mock->extension->ops->prepare(method);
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
