/* What the matchers expand to in C++. */
#ifndef VFAKE_DETAIL_CPP_MOCK_MATCHERS_H
#define VFAKE_DETAIL_CPP_MOCK_MATCHERS_H

#include <vfake/detail/cpp/mock_closure.h>

extern "C++" {
#include <initializer_list>

namespace vf_detail_cpp {

template <class T> using value_of = std::decay_t<const T>;

/* The operand lasts until the end of the caller's full expression, as `room` does. */
template <class T> vf_detail_operand operand(const T &value, value_of<T> &&room = {}) {
    constexpr uint8_t its_kind = kind<value_of<T>>;
    static_assert(its_kind != VF_DETAIL_KIND_OPAQUE && its_kind != VF_DETAIL_KIND_RESOURCE,
                  "only numbers, pointers and text compare: match a struct with VF_EQ_AS or "
                  "VF_FIELD, and a resource with VF_SAME");
    room = value;
    if constexpr (points_at_units<T>) return {&room, whole<value_of<T>>(VF_DETAIL_MAY_HOLD_TEXT)};
    return {&room, whole<value_of<T>>(std::is_array_v<T> && !is_chars<T> ? VF_DETAIL_ONE_CHAR : 0)};
}

inline vf_detail_operand operand(decltype(nullptr), void *&&room = nullptr) {
    return {&room, whole<void *>()};
}

/* In C++, NULL has an integer's type. Only its spelling tells it from 0L. */
template <class T>
vf_detail_operand operand_or_null(const char *spelling, const T &value, value_of<T> &&room = {},
                                  void *&&null = nullptr) {
    if (std::is_null_pointer_v<T> || __builtin_strcmp(spelling, "NULL") == 0)
        return {&null, whole<void *>()};
    return operand<T>(value, static_cast<value_of<T> &&>(room));
}

inline vf_matcher relation_to(vf_detail_operand value, vf_detail_extent its_extent,
                              vf_detail_relation relation) {
    const vf_detail_shape extent = value.type.array_size | its_extent;
    return vf_detail_match_relation(value.at,
                                    extent << 16 | value.type.size << 8 |
                                        static_cast<unsigned>(relation) << 4 | value.type.kind,
                                    nullptr);
}

/* The size of what a T points at, if that is a class whose bases may have other addresses. */
template <class T, class = void> inline constexpr ptrdiff_t reach_of = 0;
template <class T>
inline constexpr ptrdiff_t reach_of<T *, std::enable_if_t<std::is_class_v<T> && sizeof(T) != 0>> =
    std::is_standard_layout_v<T> ? 0 : sizeof(T);

/* A relation to such a pointer, which a parameter can still convert to its own type. */
template <class Pointer> struct related_pointer : vf_matcher {};

/* A matcher of the values of an enum class, which fits no other enum. */
template <class Enum> struct related_enum : vf_matcher {};

template <class T, class M> inline constexpr bool fits_enum = true;
template <class T, class Enum>
inline constexpr bool fits_enum<T, related_enum<Enum>> =
    !std::is_enum_v<std::remove_pointer_t<T>> ||
    std::is_same_v<const volatile std::remove_pointer_t<T>, const volatile Enum>;
#define VF_DETAIL_OTHER_ENUM "this matcher is for another enum"

/* The enum class of the first of the matchers that has one, or void. */
template <class... M> struct enum_among { using type = void; };
template <class First, class... M> struct enum_among<First, M...> : enum_among<M...> {};
template <class Enum, class... M> struct enum_among<related_enum<Enum>, M...> {
    using type = Enum;
};

template <class T>
auto related(vf_detail_relation relation, const T &value, vf_detail_extent its_extent) {
    if constexpr (is_string<T>) {
        return vf_detail_match_string(&vf_detail_related, relation, value.data(), value.size());
    } else if constexpr (reach_of<T> != 0) {
        related_pointer<T> matcher{relation_to(operand(value), its_extent, relation)};
        matcher.as.object.reach = reach_of<T>;
        return matcher;
    } else if constexpr (std::is_enum_v<T> && !std::is_convertible_v<T, int>) {
        return related_enum<std::remove_cv_t<T>>{relation_to(operand(value), its_extent, relation)};
    } else {
        return relation_to(operand(value), its_extent, relation);
    }
}

template <class T>
vf_matcher text(const vf_detail_matcher_ops *ops, const T &value, vf_detail_extent its_extent) {
    if constexpr (is_string<T>)
        return vf_detail_match_string(ops, VF_DETAIL_IS_EQUAL, value.data(), value.size());
    else
        return vf_detail_match_text(ops, value, its_extent);
}

inline vf_matcher with_ops(const vf_detail_matcher_ops *ops, vf_resource resource = {}) {
    vf_matcher matcher{};
    matcher.ops = ops;
    matcher.as.resource = resource;
    return matcher;
}

template <class T>
vf_matcher objects(const vf_detail_type *type, std::initializer_list<T> items,
                   const char *spelling) {
    return vf_detail_match_objects(type, items.begin(), items.size(), false, spelling);
}

template <class Field, class M>
vf_matcher field(vf_detail_type owner, const char *name, int64_t offset, uint32_t alignment,
                 const M &matcher) {
    static_assert(fits_enum<Field, M>, VF_DETAIL_OTHER_ENUM);
    const vf_detail_type type = whole<Field>(std::is_array_v<Field> ? sizeof(Field) : 0);
    return vf_detail_match_field(owner, {name, offset, alignment, false, nullptr, type, nullptr},
                                 matcher);
}

template <class M> inline constexpr bool is_matcher = std::is_convertible_v<const M &, vf_matcher>;
#define VF_DETAIL_NO_MATCHER "this is a plain value: write VF_EQ(value), or VF_NULL"

template <class... M> auto composite(const vf_detail_matcher_ops *ops, const M &...parts) {
    static_assert((is_matcher<M> && ...), VF_DETAIL_NO_MATCHER);
    const vf_matcher all[] = {parts..., {nullptr, nullptr, 1, 0, 0, 0, {}}};
    using its_enum = typename enum_among<M...>::type;
    static_assert((fits_enum<its_enum, M> && ...), VF_DETAIL_OTHER_ENUM);
    return std::conditional_t<std::is_void_v<its_enum>, vf_matcher, related_enum<its_enum>>{
        vf_detail_match_composite(ops, all)};
}

/* ---- VF_WHERE ---- */

/* A predicate as C has it. It may be empty only if it is a pointer. */
template <class F> struct with_context {
    F callable;
    void *context;
    bool operator()(const void *argument) { return callable(argument, context); }
};

template <class F> inline constexpr bool fits_any_argument = false;
template <class F> inline constexpr bool fits_any_argument<with_context<F>> = true;

/* A stub holds the closure for itself. One that becomes a vf_matcher must outlast the test. */
template <class Argument> struct predicate : closure {
    template <class F>
    predicate(by_copy, F &&callable) : closure(by_copy{}, static_cast<F &&>(callable)) {
        if (!held) return;
        held->accepts = ask<std::decay_t<F>, Argument>;
        if constexpr (is_string<Argument>)
            held->argument = whole<const char *>();
        else if constexpr (!fits_any_argument<std::decay_t<F>>)
            held->argument =
                whole<std::conditional_t<std::is_pointer_v<Argument>, void *, Argument>>();
    }
    operator vf_matcher() const {
        if (held) vf_detail_closure_keep(held);
        return vf_detail_match_closure(held);
    }
};

template <class R, class A> std::decay_t<A> argument_of(R (*)(A), int);
template <class R, class C, class A> std::decay_t<A> argument_of(R (C::*)(A), int);
template <class R, class C, class A> std::decay_t<A> argument_of(R (C::*)(A) const, int);
template <class F> auto argument_of(const F &, int) -> decltype(argument_of(&F::operator(), 0));
template <class F> void argument_of(const F &, long);

template <class F> predicate<const void *> where(F &&callable, void *context) {
    with_context<std::decay_t<F>> bound{static_cast<F &&>(callable), context};
    if constexpr (std::is_pointer_v<std::decay_t<F>>)
        if (!bound.callable) return {by_copy{}, static_cast<bool (*)(const void *)>(nullptr)};
    return {by_copy{}, static_cast<decltype(bound) &&>(bound)};
}

template <class F> auto where(F &&callable) {
    using argument = decltype(argument_of(callable, 0));
    if constexpr (std::is_invocable_v<F &, const void *, void *>)
        return where(static_cast<F &&>(callable), nullptr);
    else if constexpr (!std::is_void_v<argument>)
        return predicate<argument>{by_copy{}, static_cast<F &&>(callable)};
    else
        static_assert(sizeof(F *) == 0,
                      "VF_WHERE's predicate takes one parameter, whose type must not be `auto`");
}

} // namespace vf_detail_cpp
}

// clang-format off
#define VF_DETAIL_RELATION(relation, ...) vf_detail_cpp::related(relation, VF_DETAIL_CHARS(__VA_ARGS__))
#define VF_DETAIL_NEAR(value, tolerance) vf_detail_match_near(vf_detail_cpp::operand(value), vf_detail_cpp::operand(tolerance))
#define VF_DETAIL_ANYTHING vf_detail_cpp::with_ops(&vf_detail_anything)
#define VF_DETAIL_PART_OF_TEXT(ops, ...) vf_detail_cpp::text(ops, VF_DETAIL_CHARS(__VA_ARGS__))
#define VF_DETAIL_SAME_RESOURCE(...) vf_detail_cpp::with_ops(&vf_detail_same_resource, VF_AS_RESOURCE(__VA_ARGS__))
#define VF_DETAIL_WHERE(...) vf_detail_cpp::where(__VA_ARGS__)
#define VF_DETAIL_COMPOSITE(ops, ...) vf_detail_cpp::composite(ops, __VA_ARGS__)
#define VF_DETAIL_OBJECTS(type, ...) vf_detail_cpp::objects<type>(&VF_DETAIL_DESCRIPTOR(type), {__VA_ARGS__}, #__VA_ARGS__)
#define VF_DETAIL_FIELD(owner, member, ...)                                                        \
    (vf_detail_cpp::field<__typeof__(static_cast<owner *>(nullptr)->member)>(                      \
        {0, sizeof(owner), 0, vf_detail_cpp::name_of<owner>(#owner), nullptr}, #member, offsetof(owner, member),                  \
        __alignof__(static_cast<owner *>(nullptr)->member), __VA_ARGS__))
// clang-format on

#endif
