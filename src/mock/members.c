/* Finding the members that a test names, and their settings. */
#include <errno.h>

#include "mock/history.h"

#define NOT_A_MOCK                                                                              \
    "this is no live mock: use the pointer that _mock_new or _spy_new gave, not a copy of the " \
    "struct or of its impl, and don't use it after _mock_free"

void vf_not_a_mock(void) { vf_panic(VF_ERR_INVALID, NOT_A_MOCK); }

static bool is_in_its_mock(const vf_member *member) {
    const vf_mock *mock = member->mock;
    if (!mock) return member->function != NULL;
    return (uintptr_t)member - (uintptr_t)mock->members <
               vf_mock_member_count(mock) * sizeof *member &&
           (member->function || vf_is_mock((const vf_impl *)(mock + 1)));
}

vf_method *vf_method_vet(vf_member *member, vf_text *problem) {
    if (!is_in_its_mock(member))
        vf_text_add(problem, NOT_A_MOCK);
    else if (member->function && member->function->wrapped && !vf_current.outcome)
        vf_text_add(problem, "a --wrap mock sees calls only while a test runs; outside vfake's "
                             "runner, call vf_test_begin first");
    else
        return vf_method_of(member);
    return NULL;
}

size_t vf_members_named(vf_members members, vf_member **first, vf_text *problem) {
    *first = members.member;
    if (members.member) return vf_method_named(members.member, problem) ? 1 : 0;
    if (!vf_is_mock(members.mock)) {
        vf_text_add(problem, NOT_A_MOCK);
        return 0;
    }
    const vf_mock *mock = vf_mock_of(members.mock);
    *first = mock->members;
    return vf_mock_member_count(mock);
}

static vf_detail_stop change_each(const char *headline, vf_members members,
                                  void (*change)(vf_method *method)) {
    vf_text problem = {0};
    vf_member *first = NULL;
    vf_own_lock(&vf_mock_lock);
    const size_t count = vf_members_named(members, &first, &problem);
    for (size_t i = 0; i < count; i++) change(vf_method_of(&first[i]));
    return vf_mock_conclude(headline, &problem);
}

static void make_lenient(vf_method *method) { method->lenient = true; }

vf_detail_stop vf_detail_lenient(const char *headline, vf_members members) {
    return change_each(headline, members, make_lenient);
}

vf_detail_stop vf_detail_forget(const char *headline, vf_members members) {
    return change_each(headline, members, vf_history_clear);
}

vf_detail_stop vf_detail_spy(const char *headline, vf_member *member, vf_function function) {
    vf_text problem = {0};
    vf_own_lock(&vf_mock_lock);
    vf_method *method = vf_method_named(member, &problem);
    if (method && !function) vf_text_add(&problem, "the function to spy on is NULL");
    if (method && function) method->real = function;
    return vf_mock_conclude(headline, &problem);
}

vf_excursion vf_mock_step_out(void) {
    const vf_excursion excursion = {vf_own_depth, errno};
    vf_lock_release(&vf_mock_lock);
    vf_own_depth = 0;
    return excursion;
}

void vf_mock_step_in(vf_excursion excursion) {
    vf_own_depth = excursion.own_depth;
    vf_lock_acquire(&vf_mock_lock);
    errno = excursion.saved_errno;
}
