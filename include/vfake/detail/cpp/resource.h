/* What a resource and a status gain in C++: `==`, and names in GoogleTest's messages. Each function
 * is a template, so that one which a program has written for itself is preferred. */
#ifndef VFAKE_DETAIL_CPP_RESOURCE_H
#define VFAKE_DETAIL_CPP_RESOURCE_H

// clang-format off
#define VF_DETAIL_CPP_FUNCTIONS(type, name)                                                        \
    extern "C++" {                                                                                 \
    template <class = void> bool operator==(const type &vf_left, const type &vf_right) {           \
        return vf_left.handle == vf_right.handle && vf_left.impl == vf_right.impl;                 \
    }                                                                                              \
    template <class = void> bool operator!=(const type &vf_left, const type &vf_right) {           \
        return !(vf_left == vf_right);                                                             \
    }                                                                                              \
    VF_DETAIL_PRINTER(type, vf_detail_cpp::print(vf_out, VF_AS_RESOURCE(vf_value), name))          \
    }

/* GoogleTest finds PrintTo wherever the type is declared, so every file prints the type alike. */
#if __STDC_HOSTED__ && __has_include(<iosfwd>)
extern "C++" {
#include <iosfwd>
}
#define VF_DETAIL_PRINTER(type, ...)                                                               \
    template <class vf_output = std::ostream> void PrintTo(const type &vf_value, std::ostream *vf_to) { \
        vf_output &vf_out = *vf_to;                                                                \
        __VA_ARGS__;                                                                               \
    }
#else
#define VF_DETAIL_PRINTER(type, ...)
#endif
// clang-format on

extern "C++" {
namespace vf_detail_cpp {

/* Two providers' resources may have one description, and then only the address tells them apart. */
template <class Output> void print(Output &out, vf_resource resource, const char *type) {
    out << vf_detail_describe(resource, type).text;
    if (resource.impl) out << " of " << static_cast<const void *>(resource.impl);
}

} // namespace vf_detail_cpp

VF_DETAIL_PRINTER(vf_status, vf_out << vf_status_name(vf_value))
}

VF_DETAIL_CPP_FUNCTIONS(vf_resource, nullptr)

#endif
