/* The frame with a headline, for the checks that have yet to move to site.h. */
#ifndef VFAKE_DETAIL_ASSERT_H
#define VFAKE_DETAIL_ASSERT_H

#include <vfake/detail/statements.h>
#include <vfake/detail/stop.h>
#include <vfake/detail/value.h>

#define VF_DETAIL_ASSERT(arity, check, text, ...)                                    \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_AFTER_##arity(__VA_ARGS__, VF_DETAIL_NO_MORE, ~), \
                         VF_DETAIL_PLAIN, VF_DETAIL_NOTED)                           \
    (arity, check, text, __VA_ARGS__)
#define VF_DETAIL_PLAIN(arity, check, text, ...) \
    VF_DETAIL_STOP(check(VF_HERE ": " text " failed\n", __VA_ARGS__))
#define VF_DETAIL_NOTED(arity, check, text, ...)                                                   \
    VF_DETAIL_STOP(                                                                                \
        VF_DETAIL_APPLY(check, VF_HERE ": " text " failed: ", VF_DETAIL_TAKE_##arity(__VA_ARGS__)) \
            ? vf_detail_note(VF_DETAIL_DROP_##arity(__VA_ARGS__))                                  \
            : (vf_detail_stop)0)

vf_detail_stop vf_detail_note(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

typedef vf_detail_relation vf_relation;
#define VF_LESS VF_DETAIL_IS_LESS
#define VF_EQUAL VF_DETAIL_IS_EQUAL
#define VF_LESS_OR_EQUAL VF_DETAIL_IS_AT_MOST
#define VF_GREATER VF_DETAIL_IS_GREATER
#define VF_GREATER_OR_EQUAL VF_DETAIL_IS_AT_LEAST
#define VF_NOT_EQUAL VF_DETAIL_IS_UNEQUAL

#define VF_DETAIL_EQ(h, a, b) vf_detail_same_text(h, a, b)
vf_detail_stop vf_detail_same_text(const char *headline, const char *actual, const char *expected);
vf_detail_stop vf_detail_true(const char *headline, bool condition);
vf_detail_stop vf_detail_bytes(const char *headline, const void *actual, size_t actual_size,
                               const void *expected, size_t expected_size);

#endif
