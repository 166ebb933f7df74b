/* The type of the spy on libc: a group of mocks, one for each listed function. */
#ifndef VFAKE_DETAIL_LIBC_SPY_H
#define VFAKE_DETAIL_LIBC_SPY_H

#include <vfake/detail/libc.h>
#include <vfake/mock.h>

VF_DETAIL_INSIST_ON_PADDING

// clang-format off

/* f(result, a unique name, name, open list), from an entry of the list. */
#define VF_DETAIL_WITH_LIBC_ID(f, result, ...) \
    VF_DETAIL_WITH_LIBC_ID_(f, result, VF_DETAIL_CAT(libc_, VF_DETAIL_FIRST(__VA_ARGS__)), __VA_ARGS__)
#define VF_DETAIL_WITH_LIBC_ID_(f, result, id, ...) \
    VF_DETAIL_FUNCTION_PART(f, result, id, VF_DETAIL_FIRST(__VA_ARGS__), VF_DETAIL_OPEN(id, __VA_ARGS__))

#define VF_DETAIL_LIBC_TYPES(...) VF_DETAIL_WITH_LIBC_ID(VF_DETAIL_LIBC_TYPES_, __VA_ARGS__)
#define VF_DETAIL_LIBC_TYPES_(result, id, name, ...) VF_DETAIL_FUNCTION_TYPES(result, id, __VA_ARGS__)
#define VF_DETAIL_LIBC_MEMBER(...) VF_DETAIL_WITH_LIBC_ID(VF_DETAIL_LIBC_MEMBER_, __VA_ARGS__)
#define VF_DETAIL_LIBC_MEMBER_(result, id, name, ...) vf_detail_member_of_##id name;

VF_DETAIL_LIBC(VF_DETAIL_LIBC_TYPES)

typedef struct vf_libc_spy {
    vf_impl vf_detail;
    VF_DETAIL_LIBC(VF_DETAIL_LIBC_MEMBER)
} vf_libc_spy;

VF_DETAIL_DISTRUST_LEAVES

// clang-format on

#endif
