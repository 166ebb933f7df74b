/* Marks, such as VF_BYTES(size), which say what a parameter or a struct's member points at. */
#ifndef VFAKE_DETAIL_MARKS_H
#define VFAKE_DETAIL_MARKS_H

#include <vfake/detail/type.h>

VF_DETAIL_BEGIN_C

typedef enum VF_DETAIL_ENUM32 vf_detail_mark {
    VF_DETAIL_AS_STRING,
    VF_DETAIL_AS_BYTES,
    VF_DETAIL_AS_COUNTED,
    VF_DETAIL_AS_POINTEE
} vf_detail_mark;

/* What a marked pointer points at. */
typedef struct vf_detail_pointee {
    uint8_t mark;
    bool is_const;
    uint32_t size; /* of a VF_POINTEE, or of one item that VF_COUNTED counts; otherwise 1 */
    vf_detail_type item;
} vf_detail_pointee;

/* What VF_STRING marks: const text, and writable text. */
extern const vf_detail_pointee vf_detail_strings[2];

/* The mark of a struct's member. One of the two pointees is set, as in a vf_detail_parameter. */
typedef struct vf_detail_marking {
    const vf_detail_pointee *pointee, *output;
    uint64_t (*length)(const void *owner); /* NULL unless it is VF_BYTES or VF_COUNTED */
    const char *spelling;                  /* of the length, in parentheses */
    const char *source;                    /* the translation unit */
} vf_detail_marking;

VF_DETAIL_END_C

#ifdef __cplusplus
extern "C++" {
namespace vf_detail_cpp {

template <class T> using number_or_char = std::conditional_t<std::is_arithmetic_v<T>, T, char>;

/* What a marked pointer, declared as a T, points at. */
template <class T> using target = std::remove_pointer_t<std::decay_t<T>>;

template <class T>
constexpr vf_detail_pointee pointee(vf_detail_mark mark, size_t size, vf_detail_type item) {
    static_assert(std::is_pointer_v<std::decay_t<T>>, "only a pointer can be marked");
    return {static_cast<uint8_t>(mark), std::is_const_v<target<T>>, static_cast<uint32_t>(size),
            item};
}

template <class T> constexpr vf_detail_pointee string_pointee(const char *) {
    static_assert(sizeof(target<T>) == 1, "VF_STRING is for pointers to characters");
    return pointee<T>(VF_DETAIL_AS_STRING, 1, {0, 1, 0, nullptr, nullptr});
}

template <class T> constexpr vf_detail_pointee bytes_pointee(const char *name) {
    return pointee<T>(VF_DETAIL_AS_BYTES, 1,
                      named(whole<number_or_char<target<T>>>(), name_of<T>(name)));
}

template <class T> constexpr vf_detail_pointee counted_pointee(const char *name) {
    return pointee<T>(VF_DETAIL_AS_COUNTED, sizeof(target<T>),
                      named(layout<target<T>>(), name_of<T>(name)));
}

template <class T> constexpr vf_detail_pointee object_pointee(const char *name) {
    return pointee<T>(VF_DETAIL_AS_POINTEE,
                      sizeof(std::conditional_t<std::is_array_v<T>, T, target<T>>),
                      named(layout<target<T>>(), name_of<T>(name)));
}

} // namespace vf_detail_cpp
}
#endif

// clang-format off

/* ---- Marks. Each becomes `pointee, measure, length, role`. The role puts what the first macro gives
 * in its field of the vf_detail_parameter. The second macro uses the length, if there is one. ---- */

#define VF_DETAIL_TO_COPY(pointee, ...) pointee(__VA_ARGS__), 0
#define VF_DETAIL_TO_FILL(pointee, ...) 0, pointee(__VA_ARGS__)

#define VF_DETAIL_MARK_ VF_DETAIL_NO_POINTEE, VF_DETAIL_NOTHING, ~
#define VF_DETAIL_MARK_VF_OUT(mark) VF_DETAIL_MARK_##mark, VF_DETAIL_TO_FILL
#define VF_DETAIL_MARK_VF_STRING VF_DETAIL_STRING_POINTEE, VF_DETAIL_NOTHING, ~
#define VF_DETAIL_MARK_VF_POINTEE VF_DETAIL_OBJECT_POINTEE, VF_DETAIL_NOTHING, ~
#define VF_DETAIL_MARK_VF_BYTES(...) VF_DETAIL_BYTES_POINTEE, VF_DETAIL_MEASURE, (__VA_ARGS__)
#define VF_DETAIL_MARK_VF_COUNTED(...) VF_DETAIL_COUNTED_POINTEE, VF_DETAIL_MEASURE, (__VA_ARGS__)

#define VF_DETAIL_WITH_MARK(f, ...) f(__VA_ARGS__, VF_DETAIL_TO_COPY, ~)

/* The count that a mark's length gives. The remainder refuses a length that is no integer. */
#define VF_DETAIL_COUNT_OF(pointer, length) (pointer && length % 1 + length > 0 ? (uint64_t)VF_DETAIL_ONE_VALUE length : 0)

/* ---- What a marked pointer points at ---- */

#ifdef __cplusplus
#define VF_DETAIL_NO_POINTEE ~
#define VF_DETAIL_STRING_POINTEE (string_pointee)
#define VF_DETAIL_BYTES_POINTEE (bytes_pointee)
#define VF_DETAIL_COUNTED_POINTEE (counted_pointee)
#define VF_DETAIL_OBJECT_POINTEE (object_pointee)
#else
/* Before C23, gcc's conditional operator drops the const of an array. clang warns of a const function. */
#ifdef __clang__
#define VF_DETAIL_IS_WRITABLE(pointer) _Generic(1 ? pointer : (void *)(char *)1, void *: 1, volatile void *: 1, default: 0)
#else
#define VF_DETAIL_IS_WRITABLE(pointer) (!__builtin_types_compatible_p(__typeof__(pointer), const __typeof__(*(pointer)) *))
#endif

/* A number of the type that the pointer points at, or else a char. It takes void and incomplete types. */
#define VF_DETAIL_NUMBER_BEHIND(pointer)                                                           \
    _Generic((const volatile __typeof__(*(pointer)) *)0, VF_DETAIL_BEHIND(short), VF_DETAIL_BEHIND(int), \
             VF_DETAIL_BEHIND(long), VF_DETAIL_BEHIND(long long), VF_DETAIL_BEHIND(unsigned short), \
             VF_DETAIL_BEHIND(unsigned), VF_DETAIL_BEHIND(unsigned long), VF_DETAIL_BEHIND(unsigned long long), \
             VF_DETAIL_BEHIND(float), VF_DETAIL_BEHIND(double), VF_DETAIL_BEHIND(long double), default: (char)0)
#define VF_DETAIL_BEHIND(type) const volatile type *: (type)0

#define VF_DETAIL_POINTEE(field, mark, size, ...) \
    &(const vf_detail_pointee){mark, !VF_DETAIL_IS_WRITABLE(field), size, {__VA_ARGS__}}
#define VF_DETAIL_NO_POINTEE(type, spelling, field) 0
#define VF_DETAIL_STRING_POINTEE(type, spelling, field)                                                      \
    &vf_detail_strings[VF_DETAIL_IS_WRITABLE(field) + VF_DETAIL_INSIST(sizeof(*field) == 1, "VF_STRING is for pointers to characters")]
#define VF_DETAIL_BYTES_POINTEE(type, spelling, field)                                                       \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_BYTES, 1, .kind = VF_DETAIL_KIND_OF(VF_DETAIL_NUMBER_BEHIND(field)), \
                      .size = sizeof VF_DETAIL_NUMBER_BEHIND(field), .name = spelling)
#define VF_DETAIL_COUNTED_POINTEE(type, spelling, field) \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_COUNTED, __extension__ sizeof(__typeof__(*field)[1]), VF_DETAIL_LAYOUT_OF(*field), .name = spelling)
#define VF_DETAIL_OBJECT_POINTEE(type, spelling, field)                                                      \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_POINTEE,                                                 \
                      VF_DETAIL_DECAYS(*(__typeof__(type) *)0) ? sizeof(type) : __extension__ sizeof(__typeof__(*field)[1]), \
                      VF_DETAIL_LAYOUT_OF(*field), .name = spelling)

/* Whether `x` points at a function, or at something that is not const. It may be no pointer. clang
 * warns of a function there, unless that stands between the two macros below. */
#define VF_DETAIL_MAY_WRITE(x) \
    __extension__ VF_DETAIL_IS_WRITABLE(__builtin_choose_expr(__builtin_classify_type(x) == 5, x, (const char *)""))
#endif

#if defined __clang__ && !defined __cplusplus
#define VF_DETAIL_BEGIN_MISMATCH _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpointer-type-mismatch\"")
#define VF_DETAIL_END_MISMATCH _Pragma("clang diagnostic pop")
#else
#define VF_DETAIL_BEGIN_MISMATCH
#define VF_DETAIL_END_MISMATCH
#endif

// clang-format on

#endif
