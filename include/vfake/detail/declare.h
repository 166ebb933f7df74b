/* What VF_RESOURCE expands to. Parameters get a trailing underscore, so that one may share its name
 * with a type or a global. */
#ifndef VFAKE_DETAIL_DECLARE_H
#define VFAKE_DETAIL_DECLARE_H

#include <vfake/detail/loops.h>

#define VF_DETAIL_PARAM_TYPE(param) __typeof__(VF_DETAIL_FIRST param)
#define VF_DETAIL_PARAM_LOCAL(param) VF_DETAIL_CAT(VF_DETAIL_SECOND param, _)
#define VF_DETAIL_ARGUMENT(unused, param) , VF_DETAIL_PARAM_LOCAL(param)

/* For the parameters of an open list. */
#define VF_DETAIL_AS_TYPE(id, type, ...) , __typeof__(type)
#define VF_DETAIL_AS_PARAM(id, type, name, ...) , __typeof__(type) name##_
#define VF_DETAIL_AS_ARGUMENT(id, type, name, ...) , name##_

// clang-format off

/* f(type, return type, method name, open list) */
#define VF_DETAIL_OPEN_METHOD(f, type, method) VF_DETAIL_OPEN_METHOD_(f, type, VF_DETAIL_COUNT_PARAMS method)
#define VF_DETAIL_COUNT_PARAMS(result, ...) result, VF_DETAIL_PARAM_COUNT(__VA_ARGS__), __VA_ARGS__,
#define VF_DETAIL_OPEN_METHOD_(...) VF_DETAIL_OPEN_METHOD__(__VA_ARGS__)
#define VF_DETAIL_OPEN_METHOD__(f, type, result, n, method, ...) \
    VF_DETAIL_OPEN_METHOD___(f, type, result, method, n, VF_DETAIL_OPEN_##n(type##_##method, __VA_ARGS__))
#define VF_DETAIL_OPEN_METHOD___(f, ...) f(__VA_ARGS__)

#define VF_DETAIL_CHECK_METHOD(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_CHECK_METHOD_, type, method)
#define VF_DETAIL_CHECK_METHOD_(type, result, method, ...) VF_DETAIL_INSIST_ON_UNNAMED(#type "_" #method, __VA_ARGS__)

#define VF_DETAIL_SLOT(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_SLOT_, type, method)
#define VF_DETAIL_SLOT_(type, result, method, n, ...) \
    __typeof__(result) (*method)(type self VF_DETAIL_EACH_##n(VF_DETAIL_AS_PARAM, __VA_ARGS__));

#define VF_DETAIL_FORWARDER(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_FORWARDER_, type, method)
#define VF_DETAIL_FORWARDER_(type, result, method, n, ...)                                         \
    VF_DETAIL_LIMIT(n, #type "_" #method " has more than 16 parameters: pass a struct")            \
    VF_DETAIL_INLINE __typeof__(result)                                                            \
    type##_##method(type self VF_DETAIL_EACH_##n(VF_DETAIL_AS_PARAM, __VA_ARGS__)) {               \
        if (!self.impl || !self.impl->method)                                                      \
            vf_detail_missing(type##_as_resource(self), #type, #method);                           \
        VF_DETAIL_IF_VOID(result, , return)                                                        \
        (self.impl->method)(self VF_DETAIL_EACH_##n(VF_DETAIL_AS_ARGUMENT, __VA_ARGS__));          \
    }

#define VF_DETAIL_LIMIT(count, message)                                                            \
    VF_DETAIL_THIRD(VF_DETAIL_CAT_(VF_DETAIL_LIMIT_, count), VF_DETAIL_REFUSE, VF_DETAIL_ALLOW)(message)
#define VF_DETAIL_LIMIT_OVER ~, ~
#define VF_DETAIL_REFUSE(message) VF_DETAIL_STATIC_ASSERT(0, message);
#define VF_DETAIL_ALLOW(message)

#define VF_DETAIL_TYPE(type)                                                                       \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    typedef struct type##_impl type##_impl;                                                        \
    typedef struct type { vf_handle handle; const type##_impl *impl; } type;                       \
    /* The name and type of this let VF_STRUCT list a member as (type, member). */                 \
    VF_DETAIL_TAG(vf_detail_described_##type);                                                     \
    VF_DETAIL_CPP_FUNCTIONS(type, #type)                                                           \
    /* Never instantiated: the member lets the factory's macros check a pool's type. */            \
    typedef struct type##_pool { type *resource; } type##_pool

#define VF_DETAIL_METHODS(name, ...)                                                               \
    VF_DETAIL_IF_METHODS_OK(VF_DETAIL_METHODS_, VF_DETAIL_BAD_METHODS, __VA_ARGS__)(name, __VA_ARGS__)
#define VF_DETAIL_BAD_METHODS(type, ...)                                                           \
    VF_DETAIL_STATIC_ASSERT(0, #type ": a method is (result, name, parameter...), and "            \
                               VF_DETAIL_PARAM_ADVICE ". Leave out `self`, which every method "    \
                               "gets. It cannot be variadic: take a va_list")
#define VF_DETAIL_METHODS_(type, ...)                                                              \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    VF_DETAIL_LIMIT(VF_DETAIL_METHOD_COUNT(__VA_ARGS__),                                           \
                    #type " has more than 100 methods: split it into two resources")               \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_CHECK_METHOD, __VA_ARGS__)                                     \
    struct type##_impl {                                                                           \
        vf_impl base;                                                                              \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_SLOT, __VA_ARGS__)                                         \
    };                                                                                             \
    VF_DETAIL_INLINE vf_resource type##_as_resource(type self) {                                   \
        vf_resource erased = {self.handle, VF_DETAIL_CAST(const vf_impl *, self.impl)};            \
        return erased;                                                                             \
    }                                                                                              \
    VF_DETAIL_INLINE type type##_create_custom(vf_handle handle_, const type##_impl *impl_) {      \
        type self = {handle_, impl_};                                                              \
        vf_detail_create_custom(VF_DETAIL_CAST(const vf_impl *, impl_), #type);                    \
        return self;                                                                               \
    }                                                                                              \
    VF_DETAIL_INLINE vf_handle type##_extract_handle(type self) {                                  \
        return vf_detail_extract_handle(type##_as_resource(self), #type);                          \
    }                                                                                              \
    VF_DETAIL_INLINE const type##_impl *type##_extract_impl(type self) {                           \
        if (!self.impl) vf_detail_missing(type##_as_resource(self), #type, "extract_impl");        \
        return self.impl;                                                                          \
    }                                                                                              \
    VF_DETAIL_INLINE bool type##_equal(type self, type other_) {                                   \
        return self.handle == other_.handle && self.impl == other_.impl;                           \
    }                                                                                              \
    VF_DETAIL_INLINE vf_status type##_dispose(type self) {                                         \
        return vf_detail_dispose(type##_as_resource(self), #type);                                 \
    }                                                                                              \
    VF_DETAIL_INLINE const char *type##_name(type self) {                                          \
        return vf_detail_name(type##_as_resource(self), #type);                                    \
    }                                                                                              \
    VF_DETAIL_INLINE vf_description type##_description(type self) {                                \
        return vf_detail_describe(type##_as_resource(self), #type);                                \
    }                                                                                              \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_FORWARDER, __VA_ARGS__)                                        \
    struct type##_impl
// clang-format on

#ifdef __cplusplus
#define VF_DETAIL_TAG(name) VF_DETAIL_UNUSED static constexpr char name = 0
#define VF_DETAIL_CAST(type, pointer) reinterpret_cast<type>(pointer)
#else
#define VF_DETAIL_TAG(name) extern const char name /* It is never defined. */
#define VF_DETAIL_CAST(type, pointer) ((type)(pointer))
#define VF_DETAIL_CPP_FUNCTIONS(type, name)
#endif

#endif
