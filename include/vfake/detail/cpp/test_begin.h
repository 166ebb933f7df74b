/* The form of vf_test_begin for runners that end a test by throwing. */
#ifndef VFAKE_DETAIL_CPP_TEST_BEGIN_H
#define VFAKE_DETAIL_CPP_TEST_BEGIN_H

#include <vfake/detail/cpp_runner.h>

extern "C++" {
#include <exception>

#ifdef __cpp_exceptions
namespace vf_detail_cpp {

/* Call it in a `catch (...)`. A thread's cancellation is no C++ exception, and must go on. */
inline void fail_for_exception(const char *thrower) {
    if (!std::current_exception()) throw;
    if (!vf_test_failed()) vf_record_failure(nullptr, "%s threw an exception", thrower);
}

inline bool guard(void (*function)(void *context), void *context) {
    try {
        function(context);
        return true;
    } catch (...) {
        fail_for_exception("a deferred call");
        return false;
    }
}

} // namespace vf_detail_cpp
#define VF_DETAIL_GUARD vf_detail_cpp::guard
#else
#define VF_DETAIL_GUARD nullptr
#endif

static inline void vf_test_begin(vf_failure_reporter report, void (*stop)()) {
    vf_detail_begin_cpp_test({report, stop, VF_DETAIL_GUARD});
}
}

#endif
