/* The mock engine's entry points for stubs and checks. They take plain data with explicit flags, so
 * any front end can call them. Each that has a site fails as an assertion does. */
#ifndef VFAKE_DETAIL_MOCK_ENGINE_H
#define VFAKE_DETAIL_MOCK_ENGINE_H

#include <setjmp.h>

#include <vfake/detail/mock_matcher.h>
#include <vfake/detail/mock_types.h>

VF_DETAIL_BEGIN_C

/* The calls of a member that some matchers choose. */
typedef struct vf_detail_calls {
    vf_detail_mocked *member;
    const vf_matcher
        *matchers;       /* one for each parameter, with no ops for any; or NULL for all calls */
    int matcher_count;   /* how many were written */
    const char *refusal; /* why the statement can't stand as it was written, or NULL */
} vf_detail_calls;

/* One of the two is set. */
typedef struct vf_detail_members {
    const vf_impl *mock;
    vf_detail_mocked *member;
} vf_detail_members;

VF_DETAIL_INLINE vf_detail_members vf_detail_one_member(vf_detail_mocked *member) {
    const vf_detail_members members = {0, member};
    return members;
}

VF_DETAIL_INLINE vf_detail_members vf_detail_all_members(const vf_impl *mock) {
    const vf_detail_members members = {mock, 0};
    return members;
}

/* This comes before the matchers of a stub or a check are made. That stub or check then frees them.
 */
void vf_detail_begin_statement(void);

/* C gives an enumerator the type int, so it is known as a constant int that is spelled as a name.
 */
void vf_detail_fault_all(const vf_detail_site *site, const vf_impl *mock, vf_detail_operand result,
                         const char *spelling, bool is_enum, bool is_constant_int);
void vf_detail_spy(const vf_detail_site *site, vf_detail_mocked *member,
                   vf_detail_function function);
void vf_detail_lenient(const vf_detail_site *site, vf_detail_members members);
void vf_detail_forget_calls(const vf_detail_site *site, vf_detail_members members);
void vf_detail_forget_stubs(const vf_detail_site *site, vf_detail_members members);

typedef enum VF_DETAIL_ENUM32 vf_detail_which_call {
    VF_DETAIL_CALL_AT_INDEX,
    VF_DETAIL_LAST_CALL,
    VF_DETAIL_RETURNED_CALL /* the one at the index, which must have returned */
} vf_detail_which_call;

/* Fills and returns `copy`, which is zeroed if there is no such call. */
const void *vf_detail_call_at(const vf_detail_site *site, vf_detail_mocked *member,
                              vf_detail_which_call which, long long index, void *copy, size_t size);

size_t vf_detail_count_calls(const vf_detail_site *site, vf_detail_calls calls);
void vf_detail_assert_called(const vf_detail_site *site, vf_detail_calls calls, long long count);
void vf_detail_assert_called_within(const vf_detail_site *site, vf_detail_calls calls,
                                    long long count, double seconds);

/* The steps end with one that has no member. */
void vf_detail_assert_in_order(const vf_detail_site *site, const vf_detail_calls *steps);
void vf_detail_assert_no_other_calls(const vf_detail_site *site, vf_detail_members members);
void vf_detail_assert_no_calls_left(const vf_detail_site *site);

jmp_buf *vf_detail_expect_leaving(void);
bool vf_detail_assert_left(const vf_detail_site *site);

VF_DETAIL_END_C

#endif
