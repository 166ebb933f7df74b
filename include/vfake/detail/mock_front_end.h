/* What matchers, stubs and checks expand to in this language. */
#ifndef VFAKE_DETAIL_MOCK_FRONT_END_H
#define VFAKE_DETAIL_MOCK_FRONT_END_H

#ifdef __cplusplus
#include <vfake/detail/cpp/mock_use.h>
#else
#include <vfake/detail/mock_use.h>
#endif

#define VF_DETAIL_IF_EMPTY(x, yes, no) VF_DETAIL_IF_PAREN(x, no, VF_DETAIL_IF_PAREN(x(), yes, no))

#endif
