/* The library's side of the C++ front end, in which each option is a value of its own. */
#ifndef VFAKE_DETAIL_MOCK_OPTIONS_H
#define VFAKE_DETAIL_MOCK_OPTIONS_H

#include <vfake/detail/mock_closure.h>
#include <vfake/detail/mock_engine.h>

VF_DETAIL_BEGIN_C

typedef enum VF_DETAIL_ENUM32 vf_detail_option_name {
    VF_DETAIL_OPTION_NONE,
    VF_DETAIL_OPTION_WHEN,
    VF_DETAIL_OPTION_OUTPUT,
    VF_DETAIL_OPTION_RETURNS,
    VF_DETAIL_OPTION_RETURNS_EACH,
    VF_DETAIL_OPTION_DOES,
    VF_DETAIL_OPTION_CONTEXT,
    VF_DETAIL_OPTION_TIMES,
    VF_DETAIL_OPTION_AFTER,
    VF_DETAIL_OPTION_SETS_ERRNO,
    VF_DETAIL_OPTION_FAULT,
    VF_DETAIL_OPTION_FORWARDS,
    VF_DETAIL_OPTION_LEAVES
} vf_detail_option_name;

/* A parameter is named by the address of its slot in a struct that is laid out as `when` is. */
typedef struct vf_detail_option {
    vf_detail_option_name name;
    const void *slot, *room_slot;
    union {
        vf_matcher matcher;
        vf_detail_output output;
        vf_detail_results results;
        struct {
            vf_detail_function function;
            vf_detail_closure *closure;
        } does;
        void *context;
        vf_detail_amount amount;
        int number;
        bool flag;
    } as;
} vf_detail_option;

typedef struct vf_detail_options {
    vf_detail_mocked *member;
    const void *when; /* the struct that the slots are in */
    const vf_detail_option *items;
    size_t count;
} vf_detail_options;

enum { VF_DETAIL_MOST_MATCHERS = 17 };

void vf_detail_stub_with(const vf_detail_site *site, bool is_expectation,
                         vf_detail_options options);

/* `room` is for VF_DETAIL_MOST_MATCHERS matchers, and must be zeroed. */
vf_detail_calls vf_detail_calls_with(vf_detail_options options, vf_matcher *room);

/* A text matcher of that ops, for a copy that lasts as long as the matcher. */
vf_matcher vf_detail_match_string(const vf_detail_matcher_ops *ops, vf_detail_relation relation,
                                  const char *data, size_t size);

/* How a VF_ASSERT_LEAVES that was written in C++ is reached. If `unwind` returns, the call jumps.
 */
typedef struct vf_detail_unwinder {
    void (*unwind)(void);
    bool (*is_unwinding)(void);
} vf_detail_unwinder;

jmp_buf *vf_detail_expect_unwinding(const vf_detail_unwinder *unwinder);
bool vf_detail_assert_unwound(const vf_detail_site *site, bool was_swallowed);

/* Ends that VF_ASSERT_LEAVES, unless it has ended. */
void vf_detail_end_leaving(jmp_buf *jump);

VF_DETAIL_END_C

#endif
