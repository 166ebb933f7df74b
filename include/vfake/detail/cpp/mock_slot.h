/* The options that name one parameter in C++: its matcher, and what a stub writes through it. */
#ifndef VFAKE_DETAIL_CPP_MOCK_SLOT_H
#define VFAKE_DETAIL_CPP_MOCK_SLOT_H

#include <vfake/detail/cpp/mock_matchers.h>

extern "C++" {
namespace vf_detail_cpp {

inline vf_detail_option option(vf_detail_option_name name, const void *slot = nullptr) {
    vf_detail_option made{};
    made.name = name;
    made.slot = slot;
    return made;
}

/* It keeps T from being deduced. */
template <class T> using exactly = std::enable_if_t<true, T>;

/* A T that lies `offset` bytes behind a pointer parameter. What an option borrows lasts until the
 * end of the statement. */
template <class T> struct output {
    static_assert(!std::is_const_v<T>,
                  "a stub can write only through a pointer to something that is not const");
    using item = std::remove_volatile_t<T>;

    const void *slot, *room_slot;
    size_t offset;

    vf_detail_option writes(const void *data, vf_detail_amount size,
                            size_t item_size = sizeof(number_or_char<T>)) const {
        vf_detail_option made = option(VF_DETAIL_OPTION_OUTPUT, slot);
        made.room_slot = room_slot;
        made.as.output = {0, 0, -1, offset, item_size, data, size, &vf_detail_writing};
        return made;
    }

    template <class U = item> vf_detail_option sets(const exactly<U> &value) const {
        static_assert(std::is_trivially_copyable_v<U>, "a stub writes only C types: use .does");
        return writes(&value, sizeof value, 1);
    }

    template <size_t size, class U = item, class = std::enable_if_t<is_chars<U>>>
    vf_detail_option sets(const char (&text)[size], exactly<U> &&padded = {}) const {
        static_assert(size <= sizeof padded, "the text is too long for that array");
        return writes(__builtin_memcpy(padded, text, size), sizeof padded, 1);
    }

    template <class U = item>
    vf_detail_option sets_items(std::initializer_list<exactly<U>> items) const {
        return writes(items.begin(), items.size() * sizeof(U), 1);
    }
};

template <class T> output<T> part_of(const void *slot, size_t offset) {
    return {slot, nullptr, offset};
}

template <class T, class M> vf_matcher borrowed(const M &matcher) {
    static_assert(is_matcher<M>, VF_DETAIL_NO_MATCHER);
    if constexpr (is_matcher<M>) return matcher;
}

template <class T, class P> vf_matcher borrowed(const related_pointer<P> &related) {
    vf_matcher matcher = related;
    if constexpr (std::is_pointer_v<T> &&
                  std::is_convertible_v<P, const std::remove_pointer_t<T> *>) {
        const std::remove_pointer_t<T> *base =
            static_cast<P>(const_cast<void *>(matcher.as.object.address));
        matcher.as.object = {const_cast<const void *>(static_cast<const volatile void *>(base)), 0};
    }
    return matcher;
}

template <class T, class Argument> vf_matcher borrowed(const predicate<Argument> &where) {
    return vf_detail_match_closure(where.held);
}

/* The engine can't see what a pointer points at, so that is checked here. */
template <class T, class M> inline constexpr bool takes = true;
template <class T, class A>
inline constexpr bool fits_enum<T, predicate<A>> =
    !std::is_enum_v<T> || !std::is_enum_v<A> || std::is_same_v<const T, const A>;
template <class T, class A>
inline constexpr bool takes<T *, predicate<A *>> =
    std::is_void_v<T> || std::is_void_v<A> ||
    (std::is_convertible_v<T *, A *> && (!reach_of<T *> || std::is_same_v<const T, const A>));

/* A parameter of type T, in a member's `when`. */
template <class T> struct slot {
    vf_matcher vf_unused;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): this assignment makes a value
    template <class M> vf_detail_option operator=(const M &matcher) const {
        static_assert(takes<T, M>, "VF_WHERE's predicate takes another type of pointer");
        static_assert(fits_enum<T, M>, VF_DETAIL_OTHER_ENUM);
        vf_detail_option made = option(VF_DETAIL_OPTION_WHEN, this);
        made.as.matcher = borrowed<T>(matcher);
        if (reach_of<T> && made.as.matcher.kind == VF_DETAIL_KIND_POINTER)
            made.as.matcher.as.object.reach = -reach_of<T>;
        return made;
    }

    auto vf_target() const {
        static_assert(std::is_pointer_v<T>, "a stub can write only through a pointer");
        return part_of<std::remove_pointer_t<T>>(this, 0);
    }

    template <class Size> auto vf_limited_by(const slot<Size> &size) const {
        static_assert(std::is_integral_v<Size>, "VF_FILLS needs an integer for the caller's room");
        return decltype(vf_target()){this, &size, 0};
    }

    /* It gives find(this slot, a null T). */
    template <class F> auto vf_part(F find) const {
        return find(vf_target().slot, static_cast<T>(nullptr));
    }
};

} // namespace vf_detail_cpp
}

// clang-format off
#define VF_DETAIL_SETS_WHOLE(parameter, ...) .when.parameter.vf_target().sets(__VA_ARGS__)
#define VF_DETAIL_SETS_ITEMS(parameter, ...) .when.parameter.vf_target().sets_items({__VA_ARGS__})
#define VF_DETAIL_WRITES(parameter, ...) .when.parameter.vf_target().writes(__VA_ARGS__)
#define VF_DETAIL_SETS_FIELD(parameter, member, ...)                                               \
    .when.parameter.vf_part([](const void *vf_slot, auto *vf_whole) {                              \
        using vf_owner = std::remove_pointer_t<decltype(vf_whole)>;                                \
        return vf_detail_cpp::part_of<decltype(vf_whole->member)>(vf_slot, offsetof(vf_owner, member)); \
    }).sets(__VA_ARGS__)
#define VF_DETAIL_FILLS(parameter, size_parameter, ...) \
    .vf_pick([](const auto &vf_when) { return vf_when.parameter.vf_limited_by(vf_when.size_parameter); }).writes(__VA_ARGS__)
// clang-format on

#endif
