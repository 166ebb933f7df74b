/* What a C++ compiler says about a type. The macros mean what those of <vfake/detail/type.h> do. */
#ifndef VFAKE_DETAIL_CPP_TYPE_H
#define VFAKE_DETAIL_CPP_TYPE_H

extern "C++" {
#include <type_traits>

namespace vf_detail_cpp {

template <class T> constexpr uint8_t kind_of() {
    using plain = std::remove_cv_t<T>;
    if constexpr (std::is_same_v<plain, bool>)
        return VF_DETAIL_KIND_BOOL;
    else if constexpr (std::is_enum_v<plain>)
        return kind_of<std::underlying_type_t<plain>>();
    else if constexpr (std::is_integral_v<plain> && sizeof(plain) <= sizeof(int64_t))
        return std::is_signed_v<plain> ? VF_DETAIL_KIND_SIGNED : VF_DETAIL_KIND_UNSIGNED;
    else if constexpr (std::is_same_v<plain, float> || std::is_same_v<plain, double> ||
                       std::is_same_v<plain, long double>)
        return VF_DETAIL_KIND_REAL;
    else if constexpr (std::is_same_v<plain, char *> || std::is_same_v<plain, const char *>)
        return VF_DETAIL_KIND_TEXT;
    else if constexpr (std::is_pointer_v<plain> || std::is_null_pointer_v<plain>)
        return VF_DETAIL_KIND_POINTER;
    else
        return std::is_same_v<plain, vf_resource> ? VF_DETAIL_KIND_RESOURCE : VF_DETAIL_KIND_OPAQUE;
}

template <class T> inline constexpr uint8_t kind = kind_of<T>();

template <class T>
inline constexpr bool is_chars =
    std::is_array_v<T> &&std::is_same_v<std::remove_cv_t<std::remove_extent_t<T>>, char>;

template <class T> constexpr vf_detail_type whole(size_t array_size = 0) {
    return {is_chars<T> ? uint8_t{VF_DETAIL_KIND_CHARS} : kind<T>, sizeof(T),
            static_cast<uint32_t>(array_size), nullptr, nullptr};
}

template <class T> constexpr vf_detail_type layout() {
    using row = std::conditional_t<is_chars<T>, T, std::remove_extent_t<T>>;
    return whole<std::conditional_t<is_chars<row>, row, std::remove_extent_t<row>>>(sizeof(T));
}

constexpr vf_detail_type named(vf_detail_type type, const char *name,
                               const vf_detail_member *members = nullptr) {
    return {type.kind, type.size, type.array_size, name, members};
}

/* ---- The name by which a mock finds a type's description ---- */

template <class T> constexpr const char *signature_with() { return __PRETTY_FUNCTION__; }

constexpr size_t length_if_prefix(const char *prefix, const char *text) {
    size_t length = 0;
    while (prefix[length] && prefix[length] == text[length]) length++;
    return prefix[length] ? 0 : length;
}

/* Writes the type that ends "... [T = type]", without unnamed namespaces, and then the stars. Gives
 * its length, or 0 if no namespace or class qualifies it. */
constexpr size_t write_qualified(const char *at, size_t stars, char *out) {
    while (*at && *at != '=') at++;
    size_t length = 0;
    bool is_qualified = false;
    for (at += *at ? 2 : 0; *at && at[1];) {
        const size_t unnamed =
            length_if_prefix("{anonymous}::", at) + length_if_prefix("(anonymous namespace)::", at);
        at += unnamed;
        if (unnamed) continue;
        is_qualified |= *at == ':';
        if (out) out[length] = *at == '*' || *at == '[' || *at == '(' ? '_' : *at;
        length++, at++;
    }
    for (size_t i = 0; out && i < stars; i++) out[length + i] = '*';
    return is_qualified ? length + stars : 0;
}

template <size_t length> struct name_text {
    char chars[length + 1] = {};
    constexpr name_text(const char *signature, size_t stars) {
        write_qualified(signature, stars, chars);
    }
};

template <class T, size_t stars, size_t length>
inline constexpr name_text<length> qualified_name{signature_with<T>(), stars};

/* Unlike std::decay, this takes a va_list without a warning from g++. */
template <class T> T decayed(T);

using passed_va_list = decltype(decayed(std::declval<__builtin_va_list>()));

/* A type in a namespace has many spellings, and shares the shortest with others. Any other type
 * keeps its spelling, which C knows it by too. */
template <class T, size_t stars = 0> constexpr const char *name_of(const char *spelling) {
    using plain = std::remove_cv_t<T>;
    if constexpr (__is_same(plain, passed_va_list) || __is_same(plain, __builtin_va_list)) {
        return spelling;
    } else if constexpr (std::is_pointer_v<plain>) {
        return name_of<std::remove_pointer_t<plain>, stars + 1>(spelling);
    } else if constexpr (std::is_array_v<plain>) {
        return name_of<std::remove_extent_t<plain>, stars + 1>(spelling);
    } else if constexpr (std::is_class_v<plain> || std::is_union_v<plain> ||
                         std::is_enum_v<plain>) {
        constexpr size_t length = write_qualified(signature_with<plain>(), stars, nullptr);
        if constexpr (length > 0) spelling = qualified_name<plain, stars, length>.chars;
    }
    return spelling;
}

template <class T> constexpr vf_detail_type declared_as(const char *spelling) {
    return {kind<T>, sizeof(T), 0, name_of<T>(spelling), nullptr};
}

template <class T>
constexpr vf_detail_type described(const char *name, const vf_detail_member *members) {
    return {std::is_union_v<T> ? uint8_t{VF_DETAIL_UNION_CLASS} : whole<T>().kind, sizeof(T), 0,
            name_of<T>(name), members};
}

#if !defined __clang__ && __GNUC__ >= 12
/* A local of a class that has a constructor would not keep its pattern. A class that can't be
 * copied as bytes may have some that no member names, so all of its bytes count as padding. */
template <bool has_gap, class T> VF_DETAIL_PAINTS_LOCALS void paint_members(void *object) {
    using plain = std::remove_cv_t<T>;
    if constexpr (!has_gap || !std::is_trivially_copyable_v<T>) {
        __builtin_memset(object, 0, sizeof(T));
    } else if constexpr (std::is_trivially_default_constructible_v<plain>) {
        VF_DETAIL_COPY_PAINTED(plain, object);
    } else {
        __builtin_clear_padding(static_cast<plain *>(__builtin_memset(object, 0xFF, sizeof(T))));
    }
}
#endif

/* Whether it is a pointer to bytes or wide characters. */
template <class T, class U = std::remove_cv_t<std::remove_pointer_t<T>>>
inline constexpr bool points_at_units = std::is_pointer_v<T> && (std::is_same_v<U, unsigned char> ||
                                                                 std::is_same_v<U, signed char> ||
                                                                 std::is_same_v<U, wchar_t>);

/* ---- The extent of an expression, which these see only by its type ---- */

struct no_array {
    no_array(const volatile void *) {}
    template <class T> no_array(const T &) {}
};

inline void *as_array(no_array) { return nullptr; }
template <class T, size_t size> auto as_array(T (&array)[size]) { return &array; }

constexpr vf_detail_extent extent(void *, bool) { return 0; }
template <class T, size_t size> constexpr vf_detail_extent extent(T (*)[size], bool is_constant) {
    constexpr bool is_text = std::is_const_v<T> && (is_chars<T[size]> || points_at_units<T *>);
    return (is_chars<T[size]> ? size * VF_DETAIL_ONE_CHAR : 0) +
           (is_text ? VF_DETAIL_CONST_CHARS : 0) + is_constant;
}

/* std::string, std::string_view and their like. */
template <class T, class = void> inline constexpr bool is_string = false;
template <class T>
inline constexpr bool is_string<T, std::void_t<typename T::traits_type, typename T::value_type>> =
    std::is_same_v<typename T::value_type, char>;

} // namespace vf_detail_cpp
}

// clang-format off
#define VF_DETAIL_KIND_OF(x) (vf_detail_cpp::kind<__typeof__(x)> ? vf_detail_cpp::kind<__typeof__(x)> : 8)
#define VF_DETAIL_HAS_TYPE(x, type) (std::is_same_v<const volatile __typeof__(x), const volatile __typeof__(type)>)
#define VF_DETAIL_EXTENT_OF(x) vf_detail_cpp::extent(true ? nullptr : vf_detail_cpp::as_array(x), __builtin_constant_p(x))
#define VF_DETAIL_DECAYS(x) std::is_array_v<__typeof__(x)>
#define VF_DETAIL_ITEM_OF(x) (*static_cast<std::remove_extent_t<__typeof__(x)> *>(nullptr))
#define VF_DETAIL_LAYOUT_OF(x) vf_detail_cpp::layout<__typeof__(x)>()
#define VF_DETAIL_DESCRIBED(T, name, members) vf_detail_cpp::described<T>(name, members)
#define VF_DETAIL_INSIST(condition, message) ([] { static_assert(condition, message); return 0u; }())
// clang-format on

#endif
