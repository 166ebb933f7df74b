/* A member's record of a call, its type and its signature, as C++ spells them. The layouts are
 * those of <vfake/detail/mock_record.h>. */
#ifndef VFAKE_DETAIL_CPP_MOCK_RECORD_H
#define VFAKE_DETAIL_CPP_MOCK_RECORD_H

#include <vfake/detail/cpp/mock_options.h>

extern "C++" {
namespace vf_detail_cpp {

template <class T> struct recorded {
    using type = decltype(decayed(std::declval<T>()));
    static_assert(!std::is_reference_v<T> && std::is_trivially_copyable_v<type>,
                  "a mock's parameters and result must be C types, since calls are recorded as "
                  "bytes: take a pointer");
};

/* ---- Whether a function has been declared noexcept ---- */

struct stand_in {
    stand_in(void (*)(stand_in *));
};
template <class Function> std::true_type has_overload(Function *);
template <class Function> std::false_type has_overload(stand_in);

} // namespace vf_detail_cpp
}

// clang-format off

/* A field's type is named outside its struct, where a field of the same name can't hide it. */
#define VF_DETAIL_FIELD_TYPE(id, type, name, mark, ...) \
    VF_DETAIL_WITH_MARK(VF_DETAIL_FIELD_TYPE_, id, type, name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_FIELD_TYPE_(id, declared, name, pointee, ...)                                    \
    typedef vf_detail_cpp::recorded<declared>::type vf_detail_##name##_in_##id;                    \
    VF_DETAIL_IF_PAREN(pointee, VF_DETAIL_POINTEE, VF_DETAIL_NOTHING)(id, declared, name, pointee)
#define VF_DETAIL_POINTEE(id, type, name, pointee) \
    static constexpr vf_detail_pointee vf_detail_behind_##name##_in_##id = vf_detail_cpp::VF_DETAIL_UNWRAP pointee<type>(#type);

#define VF_DETAIL_CALL_FIELD(id, type, name, ...) vf_detail_##name##_in_##id name;
#define VF_DETAIL_WHEN_FIELD(id, type, name, ...) vf_detail_cpp::slot<vf_detail_##name##_in_##id> name;

#define VF_DETAIL_FIELD_ENTRY(label, id, field, spelling, ...)                                     \
    {label, __builtin_offsetof(vf_detail_args_##id, field), __alignof__(vf_detail_args_##id::field), __VA_ARGS__, \
     vf_detail_cpp::declared_as<vf_detail_##field##_in_##id>(spelling)}
#define VF_DETAIL_PARAMETER_(id, type, name, pointee, measure, length, role, ...) \
    VF_DETAIL_FIELD_ENTRY(#name "\0" #length, id, name, #type, role(VF_DETAIL_IF_PAREN, pointee, &vf_detail_behind_##name##_in_##id, nullptr)),
#define VF_DETAIL_RESULT_ENTRY(id, result) VF_DETAIL_FIELD_ENTRY(nullptr, id, vf_result, #result, nullptr, nullptr)
#define VF_DETAIL_VOID_ENTRY(id, result) {nullptr, sizeof(vf_detail_args_##id), 0, nullptr, nullptr, {}}

#define VF_DETAIL_RESULT_TYPE(id, result) VF_DETAIL_FIELD_TYPE_(id, result, vf_result, ~, ~)
#define VF_DETAIL_RESULT_FIELD(id) vf_detail_vf_result_in_##id vf_result{};
#define VF_DETAIL_UNLESS_VOID(result, f) VF_DETAIL_IF_VOID(result, VF_DETAIL_NOTHING, f)
#define VF_DETAIL_SELF_SLOT() vf_detail_cpp::slot<vf_resource> self;
#define VF_DETAIL_IF_SELF(self_field, f) VF_DETAIL_IF_PAREN(self_field(), VF_DETAIL_NOTHING, f)()

#define VF_DETAIL_RECORD(id, function, result, self_field, self_matcher, n, ...)                   \
    VF_DETAIL_EACH_##n(VF_DETAIL_FIELD_TYPE, __VA_ARGS__)                                          \
    VF_DETAIL_UNLESS_VOID(result, VF_DETAIL_RESULT_TYPE)(id, result)                               \
    struct vf_detail_args_##id {                                                                   \
        vf_detail_call_head vf_head;                                                               \
        self_field VF_DETAIL_EACH_##n(VF_DETAIL_CALL_FIELD, __VA_ARGS__)                           \
        VF_DETAIL_UNLESS_VOID(result, VF_DETAIL_RESULT_FIELD)(id)                                  \
    };                                                                                             \
    struct vf_detail_when_##id {                                                                   \
        const void *vf_first;                                                                      \
        VF_DETAIL_IF_SELF(self_field, VF_DETAIL_SELF_SLOT)                                         \
        VF_DETAIL_EACH_##n(VF_DETAIL_WHEN_FIELD, __VA_ARGS__)                                      \
    };

#define VF_DETAIL_MEMBER_TYPE(id, function, qualifier)                                             \
    union {                                                                                        \
        vf_detail_mocked vf_detail;                                                                \
        __extension__ struct { qualifier size_t count; const struct vf_detail_args_##id *qualifier calls; }; \
        vf_detail_cpp::options<struct vf_detail_when_##id, __typeof__(function)> *vf_stub;         \
    }

#define VF_DETAIL_FROM_HEAD {nullptr}
#define VF_DETAIL_FROM_SELF {nullptr},
#define VF_DETAIL_THUNKS_OBJECT vf_thunks
#define VF_DETAIL_THUNKS(type, ...) [] { type vf_thunks{}; return __VA_ARGS__ vf_thunks; }()

/* A function keeps C linkage, and the `noexcept` of any earlier prototype. The stand-in gives the
 * name a meaning where there is no such prototype. */
#define VF_DETAIL_C_LINKAGE extern "C"
#define VF_DETAIL_ASK_NOEXCEPT(result, name, parameters)                                           \
    namespace vf_detail_stand_in_for_##name {                                                      \
        extern "C++" VF_DETAIL_UNUSED inline void (name)(vf_detail_cpp::stand_in *) {}             \
    }                                                                                              \
    namespace vf_detail_earlier_##name {                                                           \
        using namespace vf_detail_stand_in_for_##name;                                             \
        using is_noexcept = decltype(vf_detail_cpp::has_overload<__typeof__(result) parameters noexcept>((name))); \
    }
#define VF_DETAIL_NOEXCEPT(name) noexcept(vf_detail_earlier_##name::is_noexcept::value)

/* C++ can't declare a static variable ahead of its definition. */
#define VF_DETAIL_DECLARE_STATIC namespace { extern
#define VF_DETAIL_DEFINE_STATIC namespace { VF_DETAIL_UNUSED
#define VF_DETAIL_END_STATIC ; } static_assert(true)

// clang-format on

#endif
