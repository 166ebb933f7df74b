/* What VF_NEW expands to in C++. */
#ifndef VFAKE_DETAIL_CPP_NEW_H
#define VFAKE_DETAIL_CPP_NEW_H

/* CppUTest makes `new` a macro. */
#pragma push_macro("new")
#undef new

extern "C++" {
#include <new>
#include <type_traits>

namespace vf_detail_cpp {

template <class T, class... Arguments> T *construct(void *room, Arguments &&...arguments) {
    ::new (room) T(static_cast<Arguments &&>(arguments)...);
    return static_cast<T *>(room);
}

template <class T> void destroy(void *object) {
    struct whole {
        T items_too;
    };
    static_cast<whole *>(object)->~whole();
}

template <class T> T *new_object(const char *type) {
    T *object =
        construct<T>(vf_detail_new_struct(nullptr, sizeof(T), alignof(T), type, "", class_of<T>()));
    if (!std::is_trivially_destructible_v<T>) vf_at_teardown(destroy<T>, object);
    return object;
}

} // namespace vf_detail_cpp
}

#pragma pop_macro("new")

// clang-format off
#define VF_DETAIL_NEW_ZEROED(type) vf_detail_cpp::new_object<type>(#type)
#define VF_DETAIL_NEW(...) VF_DETAIL_NEW_AS(VF_DETAIL_CAT(vf_new_, VF_DETAIL_COUNTER), __VA_ARGS__)
#define VF_DETAIL_NEW_AS(object, type, ...)                                                        \
    ([&](type &object) { VF_DETAIL_EACH_METHOD(VF_DETAIL_ASSIGN, object, __VA_ARGS__) return &object; } \
     (*vf_detail_cpp::new_object<type>(#type)))
#define VF_DETAIL_ASSIGN(object, option) (void)(object option);
// clang-format on

#endif
