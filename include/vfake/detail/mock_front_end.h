/* What matchers, stubs and checks expand to in this language. */
#ifndef VFAKE_DETAIL_MOCK_FRONT_END_H
#define VFAKE_DETAIL_MOCK_FRONT_END_H

#ifdef __cplusplus
#include <vfake/detail/cpp/mock_use.h>
#else
#include <vfake/detail/mock_use.h>
#endif

/* Between these, a macro may pass its arguments on unexpanded, as `, ##__VA_ARGS__`. */
// clang-format off
#ifdef __clang__
#define VF_DETAIL_BEGIN_PASTED_COMMAS \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wgnu-zero-variadic-macro-arguments\"")
#define VF_DETAIL_END_PASTED_COMMAS _Pragma("clang diagnostic pop")
#else
#define VF_DETAIL_BEGIN_PASTED_COMMAS
#define VF_DETAIL_END_PASTED_COMMAS
#endif
// clang-format on

#define VF_DETAIL_IF_EMPTY(x, yes, no) VF_DETAIL_IF_PAREN(x, no, VF_DETAIL_IF_PAREN(x(), yes, no))

#endif
