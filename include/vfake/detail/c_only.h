/* A header that C++ can't use includes this. However many of them a file includes, it gets one
 * error, which no error from a test or an assertion then buries. */
#ifndef VFAKE_DETAIL_C_ONLY_H
#define VFAKE_DETAIL_C_ONLY_H

#error \
    "VF_TEST, the assertions, data and injection are C only. From C++, include <vfake/gtest.h>, or <vfake/mock.h> and your runner's header"

#include <vfake/detail/site.h>

#undef VF_DETAIL_ASSERTION
#define VF_DETAIL_ASSERTION(...) ((void)0)
#define VF_DETAIL_TEST(...) void VF_DETAIL_CAT(vf_detail_test_, VF_DETAIL_COUNTER)()
#define VF_DETAIL_SUITE(name) static_assert(true)

#endif
