#include "mock/members.h"

#include "mock/closures.h"
#include "mock/history.h"
#include "mock/set_up.h"
#include "mock/unseen.h"

static bool is_in_its_mock(const vf_detail_mocked *member) {
    vf_mock *mock = member->mock;
    if (!mock) return member->function && member->function->member == member;
    return (uintptr_t)member - (uintptr_t)mock->members < mock->member_count * sizeof *member &&
           (member->function || vf_is_mock(vf_impl_of(mock)));
}

vf_method *vf_method_named(vf_detail_mocked *member, vf_text *problem) {
    vf_mocks_answer_here();
    const bool is_wrap = member->function && member->function->wrap;
    if (!is_in_its_mock(member))
        vf_text_add(
            problem,
            member->function
                ? "this is a copy of a function's mock: use the mock itself, or a pointer to it"
                : VF_NOT_A_MOCK);
    else if (is_wrap && !vf_current.outcome)
        vf_text_add(problem, "a --wrap mock sees calls only while a test runs; outside vfake's "
                             "runner, call vf_test_begin first");
    else
        return vf_method_of(member);
    return NULL;
}

size_t vf_members_named(vf_detail_members members, vf_detail_mocked **first, vf_text *problem) {
    *first = members.member;
    if (members.member) return vf_method_named(members.member, problem) ? 1 : 0;
    if (!vf_is_mock(members.mock)) {
        vf_text_add(problem, VF_NOT_A_MOCK);
        return 0;
    }
    const vf_mock *mock = vf_mock_of(members.mock);
    *first = mock->members;
    return mock->member_count;
}

static void change_each_method(vf_detail_members members, void (*change)(vf_method *method),
                               vf_text *problem) {
    vf_detail_mocked *first = NULL;
    const size_t count = vf_members_named(members, &first, problem);
    for (size_t i = 0; i < count; i++) change(vf_method_of(&first[i]));
    vf_blocks_settle();
}

static void make_lenient(vf_method *method) { method->is_lenient = true; }

void vf_detail_lenient(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, make_lenient, &problem);
    VF_ENGINE_VERDICT(site, &problem);
}

static void forget_calls(vf_method *method) {
    vf_detail_mocked *relatives = vf_relatives_of(method->member);
    if (relatives && relatives->method) vf_history_clear(relatives->method);
    if (relatives) vf_forget_forked_calls(relatives);
    vf_history_clear(method);
    vf_forget_forked_calls(method->member);
    vf_calls_have_ended = false;
}

void vf_detail_forget_calls(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, forget_calls, &problem);
    VF_ENGINE_VERDICT(site, &problem);
}

static void forget_stubs(vf_method *method) {
    if (vf_current.outcome)
        vf_method_drop_stubs(method);
    else
        vf_set_up_drop(method, false);
}

void vf_detail_forget_stubs(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, forget_stubs, &problem);
    vf_destroy_unheld_closures();
    VF_ENGINE_VERDICT(site, &problem);
}

void vf_detail_spy(const vf_detail_site *site, vf_detail_mocked *member,
                   vf_detail_function function) {
    vf_text problem = {0};
    vf_engine_enter();
    vf_method *method = vf_method_named(member, &problem);
    if (method && !function) vf_text_add(&problem, "the function to spy on is NULL");
    if (method && function) method->real = function;
    VF_ENGINE_VERDICT(site, &problem);
}
