/* The frame of every assertion: a site, the arguments in order, one call and the note. */
#ifndef VFAKE_DETAIL_SITE_H
#define VFAKE_DETAIL_SITE_H

#include <vfake/detail/type.h>

VF_DETAIL_BEGIN_C

/* Where a macro stands in the user's source. */
typedef struct vf_detail_site {
    const char *place; /* "file:line" */
    const char *text;  /* the macro and its arguments, as written */
    bool has_note;     /* a failed check returns true, and vf_detail_add_note then reports it */
} vf_detail_site;

void vf_detail_add_note(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* An assertion whose statement is running. Unless it is closed, it fails the test. Closing sets the
 * pointer to NULL, and abandoning a NULL does nothing. None of these jumps. */
typedef struct vf_detail_pending vf_detail_pending;
vf_detail_pending *vf_detail_open_assertion(const char *place, const char *text);
void vf_detail_close_assertion(vf_detail_pending **pending);
void vf_detail_abandon_assertion(vf_detail_pending **pending);

/* A plain value and its type, whose `array_size` holds the value's vf_detail_extent. An array of
 * anything but char counts there as one char. */
typedef struct vf_detail_operand {
    const void *at;
    vf_detail_type type;
} vf_detail_operand;

/* The same type as one constant: its extent << 16 | its size << 8 | its kind. A matcher adds its
 * vf_detail_relation << 4. */
typedef uint64_t vf_detail_shape;

vf_detail_operand vf_detail_operand_of(const void *at, vf_detail_shape shape);

/* Text for what ends at a NUL, such as a path. If it fills its char array, this gives a copy that
 * lasts until the test ends. It fails the test for text that goes on past a NUL. */
const char *vf_detail_ended_text(const char *place, const char *text, vf_detail_extent extent);

/* How many bytes the text stands for, with any NULs inside it; 0 for NULL. It panics for a wide
 * literal. */
size_t vf_detail_text_size(const char *text, vf_detail_extent extent);

/* The size or count, or SIZE_MAX, which every check refuses, if a size_t can't hold it. */
VF_DETAIL_INLINE size_t vf_detail_size(unsigned long long count) {
    return count == (size_t)count ? (size_t)count : SIZE_MAX;
}

VF_DETAIL_END_C

// clang-format off

/* The parentheses hide the block's commas, so that it can be another macro's argument. */
#define VF_DETAIL_BLOCK(...) (void)__extension__({ __VA_ARGS__; })

/* A static assertion as an expression. Unlike VF_DETAIL_INSIST, it takes a compound literal under
 * clang, and works only inside a function. */
#define VF_DETAIL_REFUSE_UNLESS(condition, message) (void)sizeof __extension__({ _Static_assert(condition, message); 0; })

/* Expands check(text, has_note, the first `arity` arguments). The other arguments are the note.
 * `check` gives declarations, and then one expression that evaluates the arguments from left to
 * right. One expression keeps each temporary alive until the library has read it. */
#define VF_DETAIL_ASSERTION(arity, check, text, ...)                                               \
    VF_DETAIL_THIRD(VF_DETAIL_AFTER_##arity(__VA_ARGS__, VF_DETAIL_NO_MORE, ~)(),                  \
                    VF_DETAIL_WITHOUT_NOTE, VF_DETAIL_WITH_NOTE)(arity, check, text, __VA_ARGS__)
/* This spells VF_DETAIL_BLOCK out, which spares the preprocessor a pass over the whole check. */
#define VF_DETAIL_WITHOUT_NOTE(arity, check, text, ...) (void)__extension__({ check(text, 0, __VA_ARGS__); })
#define VF_DETAIL_WITH_NOTE(arity, check, text, ...)                                               \
    VF_DETAIL_BLOCK(VF_DETAIL_CHECK_FORMAT(VF_DETAIL_AFTER_##arity(__VA_ARGS__, ~));               \
                    VF_DETAIL_APPLY(check, text, 1, VF_DETAIL_TAKE_##arity(__VA_ARGS__))           \
                        ? vf_detail_add_note(VF_DETAIL_DROP_##arity(__VA_ARGS__)) : (void)0)
#define VF_DETAIL_CHECK_FORMAT(x)                                                                  \
    _Static_assert(VF_DETAIL_IS_LITERAL(__typeof__(x), x),                                         \
                   "one argument too many: to compare two values, use VF_ASSERT_EQ; a note begins with a literal format, such as %s in quotes")
#define VF_DETAIL_APPLY(f, ...) f(__VA_ARGS__)

/* The site is not static. Its pointers would need relocating, on pages that every fork must copy. */
#define VF_DETAIL_SITE(text, has_note) const vf_detail_site vf_site_ = {VF_HERE, text, has_note}

#define VF_DETAIL_AFTER_1(a, next, ...) next
#define VF_DETAIL_AFTER_2(a, b, next, ...) next
#define VF_DETAIL_AFTER_3(a, b, c, next, ...) next
#define VF_DETAIL_AFTER_4(a, b, c, d, next, ...) next
#define VF_DETAIL_AFTER_5(a, b, c, d, e, next, ...) next
#define VF_DETAIL_TAKE_1(a, ...) a
#define VF_DETAIL_TAKE_2(a, b, ...) a, b
#define VF_DETAIL_TAKE_3(a, b, c, ...) a, b, c
#define VF_DETAIL_TAKE_4(a, b, c, d, ...) a, b, c, d
#define VF_DETAIL_TAKE_5(a, b, c, d, e, ...) a, b, c, d, e
#define VF_DETAIL_DROP_1(a, ...) __VA_ARGS__
#define VF_DETAIL_DROP_2(a, b, ...) __VA_ARGS__
#define VF_DETAIL_DROP_3(a, b, c, ...) __VA_ARGS__
#define VF_DETAIL_DROP_4(a, b, c, d, ...) __VA_ARGS__
#define VF_DETAIL_DROP_5(a, b, c, d, e, ...) __VA_ARGS__

/* ---- Arguments of a known kind ---- */

/* The type of `x` before it decays. __typeof__ alone would refuse a bit-field. */
#define VF_DETAIL_WRITTEN_TYPE_OF(x) \
    VF_DETAIL_UNEVALUATED_TYPE_OF(__builtin_choose_expr(__builtin_classify_type(x) == 5, x, ((void)0, x)))

#define VF_DETAIL_NOT_COMPARABLE \
    "use VF_ASSERT_EQ_AS for a struct and VF_ASSERT_SAME for a resource; compare a complex number or a 128-bit integer in parts"

/* Two arguments: the address of a copy of `x`, and its vf_detail_shape with those bits added. The
 * copy lasts as long as the block that the macro stands in. */
#define VF_DETAIL_VALUE(x, bits)                                                                   \
    (VF_DETAIL_VALUE_TYPE_OF(x)[1]){(x)}, __extension__({                                          \
        typedef VF_DETAIL_WRITTEN_TYPE_OF(x) vf_t;                                                 \
        __typeof__((void)0, *(vf_t *)0) vf_v;                                                      \
        enum { vf_u = VF_DETAIL_KIND_OF(vf_v), vf_w = VF_DETAIL_HAS_TYPE(vf_v, vf_t) };            \
        _Static_assert(vf_u < 8, VF_DETAIL_NOT_COMPARABLE);                                        \
        (vf_detail_shape)(VF_DETAIL_EXTENT(vf_t, vf_w, x) | (vf_u == 5 && !vf_w) << 2 |              \
                          VF_DETAIL_POINTS_AT_UNITS(vf_v, vf_w) << 1) << 16 | sizeof vf_v << 8 | bits | vf_u; })
#define VF_DETAIL_OPERAND(x) vf_detail_operand_of(VF_DETAIL_VALUE(x, 0))

#ifndef __cplusplus
/* The sizeof keeps x out of a constant context, in which clang takes no format for a literal. */
#define VF_DETAIL_IS_LITERAL(type, x)                                                              \
    (sizeof(__builtin_choose_expr(__builtin_constant_p(__builtin_choose_expr(                      \
        __builtin_types_compatible_p(type, char[]), (x), vf_detail_varies)), (char)0, 0)) == 1)
extern int vf_detail_varies;

#define VF_DETAIL_EXTENT_OF(x) \
    __extension__({ typedef VF_DETAIL_UNEVALUATED_TYPE_OF(x) vf_t;                                 \
        _Static_assert(_Generic(*(vf_t *)0, char *: 1, const char *: 1, void *: 1, const void *: 1, VF_DETAIL_IF_NULLPTR \
                                default: __builtin_classify_type(*(vf_t *)0) != 5), \
                       "bytes and wider units are no text: give their size, or use a const char array; for a string, cast it to const char *"); \
        VF_DETAIL_EXTENT(vf_t, VF_DETAIL_HAS_TYPE(((void)0, *(vf_t *)0), vf_t), x); })
#endif

/* The objects of VF_ASSERT_EQ_AS and VF_EQ_AS are not cut to fit. Those of an enum are written as
 * long long, for the library to check. A constant that is too large for a member is an error. */
#define VF_DETAIL_IS_WIDENED(type) ((__builtin_classify_type(*(type *)1) < 4) & (sizeof(type) <= 4))
#define VF_DETAIL_WIDENED(type) __typeof__(__builtin_choose_expr(VF_DETAIL_IS_WIDENED(type), 0LL, *(type *)0))
#ifdef __clang__
#define VF_DETAIL_BEGIN_UNCUT _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wconstant-conversion\"")
#else
#define VF_DETAIL_BEGIN_UNCUT _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Woverflow\"")
#endif
#define VF_DETAIL_END_UNCUT _Pragma("GCC diagnostic pop")

/* Two arguments: the text and its extent. A second text is one argument too many for the call. */
#define VF_DETAIL_CHARS(...) __VA_ARGS__, VF_DETAIL_EXTENT_OF((__VA_ARGS__))

#define VF_DETAIL_TEXT(x) vf_detail_ended_text(VF_HERE, VF_DETAIL_CHARS(x))

/* An integer of at most 64 bits, as a long long. */
#define VF_DETAIL_INTEGER(x)                                                                       \
    (VF_DETAIL_REFUSE_UNLESS(__builtin_classify_type(VF_DETAIL_SAMPLE_OF(x)) < 5 &&                \
                                 sizeof(VF_DETAIL_VALUE_TYPE_OF(x)) <= 8,                          \
                             "this must be an integer of at most 64 bits, or it would be cut down"), \
     (long long)(+(x)))

#define VF_DETAIL_SIZE(x) vf_detail_size((unsigned long long)VF_DETAIL_INTEGER(x))
// clang-format on

#endif
