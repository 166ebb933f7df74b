/* What each assertion expands to, inside the frame that site.h gives. Every function here returns
 * true only if it has failed and its site has a note. */
#ifndef VFAKE_DETAIL_ASSERT_H
#define VFAKE_DETAIL_ASSERT_H

#include <vfake/detail/describe.h>
#include <vfake/detail/site.h>

VF_DETAIL_INSIST_ON_PADDING

// clang-format off

/* ---- Values ---- */

/* The commonest assertions have one string for their site, which compiles fastest: the place, the text
 * and, for VF_ASSERT_NE of a pointer, the two arguments with their macros expanded. Each ends with a NUL.
 *
 * A comparison is one constant. From its lowest byte up, it holds a vf_detail_relation with the flags
 * below, the two kinds in four bits each, and the two sizes. The actual value comes first. */
typedef uint32_t vf_detail_comparison;

/* A pointer to bytes or wide characters may well hold text, and an array may be meant for its contents. */
enum { VF_DETAIL_HAS_NOTE = 16, VF_DETAIL_HAS_BYTE_POINTER = 32, VF_DETAIL_HAS_ARRAY = 64 };

/* clang keeps `const` on a member of a returned struct, but drops it from a call's result. */
#ifdef __clang__
#define VF_DETAIL_VARIABLE_FOR(x) __typeof__(((__typeof__((void)0, (x))(*)(void))0)())
#else
#define VF_DETAIL_VARIABLE_FOR(x) __typeof__((void)0, (x))
#endif

/* A value to assign. A later clang warns that a pointer into a temporary struct will dangle, though
 * it is used within the same expression. It does not look inside an array. */
#if defined(__clang__) && __clang_major__ >= 19
#define VF_DETAIL_FOR(variable, x) *(__typeof__(variable)[1]){(x)}
#else
#define VF_DETAIL_FOR(variable, x) (x)
#endif

/* vf_a and vf_b hold the values, vf_A and vf_B are their types as written, and vf_j and vf_k their
 * kinds. vf_p and vf_q say that they are no arrays. `is_clear` says that the comparison can mean only
 * one thing. */
#define VF_DETAIL_COMPARISON(site, has_note, relation, a, b, is_clear, advice)                     \
    VF_DETAIL_VARIABLE_FOR(a) vf_a;                                                                \
    VF_DETAIL_VARIABLE_FOR(b) vf_b;                                                                \
    typedef VF_DETAIL_UNEVALUATED_TYPE_OF(__builtin_choose_expr(__builtin_classify_type(vf_a) == 5, a, vf_a)) vf_A; \
    typedef VF_DETAIL_UNEVALUATED_TYPE_OF(__builtin_choose_expr(__builtin_classify_type(vf_b) == 5, b, vf_b)) vf_B; \
    enum { vf_j = VF_DETAIL_KIND_OF(vf_a), vf_k = VF_DETAIL_KIND_OF(vf_b),                         \
           vf_p = VF_DETAIL_HAS_TYPE(vf_a, vf_A), vf_q = VF_DETAIL_HAS_TYPE(vf_b, vf_B) };         \
    _Static_assert((vf_j | vf_k) < 8, VF_DETAIL_NOT_COMPARABLE);                                   \
    _Static_assert(is_clear, advice);                                                              \
    vf_a = VF_DETAIL_FOR(vf_a, a), vf_b = VF_DETAIL_FOR(vf_b, b),                                  \
    vf_detail_assert_relation(site, relation | has_note << 4 | vf_j << 8 | vf_k << 12 | sizeof vf_a << 16 | sizeof vf_b << 24, \
                              &vf_a, &vf_b, VF_DETAIL_EXTENT(vf_A, vf_p, a), VF_DETAIL_EXTENT(vf_B, vf_q, b))

#define VF_DETAIL_BOTH_TEXT (vf_j == 4 && vf_k == 4)
#define VF_DETAIL_EQUALITY(site, has_note, relation, a, b)                                         \
    VF_DETAIL_COMPARISON(site, has_note, relation, a, b, vf_p | vf_q || VF_DETAIL_BOTH_TEXT,         \
        "two arrays would be compared by address: use VF_ASSERT_BYTES or VF_ASSERT_ARRAY_EQ, or cast one to const void *")

/* Only text is ordered against a string literal, and two arrays have no order by address. */
#define VF_DETAIL_ORDERING(text, has_note, relation, a, b)                                         \
    VF_DETAIL_COMPARISON(VF_HERE "\0" text, has_note, relation, a, b,                              \
        !VF_DETAIL_BOTH_TEXT || !(vf_p | vf_q) || VF_DETAIL_IS_LITERAL(vf_A, a) || VF_DETAIL_IS_LITERAL(vf_B, b), \
        "two char pointers may be ordered as text or by address: compare strcmp(a, b) with 0, or cast both to const void *")

#define VF_DETAIL_CHECK_EQ(t, n, a, b) VF_DETAIL_EQUALITY(VF_HERE "\0" t, n, VF_DETAIL_IS_EQUAL, a, b)
#define VF_DETAIL_CHECK_NE(t, n, a, b)                                                             \
    VF_DETAIL_EQUALITY(vf_j == 5 || vf_k == 5 ? VF_HERE "\0" t "\0" #a "," #b : VF_HERE "\0" t "\0", n, \
        VF_DETAIL_IS_UNEQUAL | VF_DETAIL_HAS_ARRAY * (vf_p ^ vf_q) |                               \
        VF_DETAIL_HAS_BYTE_POINTER * (VF_DETAIL_POINTS_AT_UNITS(vf_a, 1) | VF_DETAIL_POINTS_AT_UNITS(vf_b, 1)), a, b)
#define VF_DETAIL_CHECK_LT(t, n, a, b) VF_DETAIL_ORDERING(t, n, VF_DETAIL_IS_LESS, a, b)
#define VF_DETAIL_CHECK_LE(t, n, a, b) VF_DETAIL_ORDERING(t, n, VF_DETAIL_IS_AT_MOST, a, b)
#define VF_DETAIL_CHECK_GT(t, n, a, b) VF_DETAIL_ORDERING(t, n, VF_DETAIL_IS_GREATER, a, b)
#define VF_DETAIL_CHECK_GE(t, n, a, b) VF_DETAIL_ORDERING(t, n, VF_DETAIL_IS_AT_LEAST, a, b)

/* Only a function or an array changes its type by more than _Atomic when it is read. */
#define VF_DETAIL_REFUSE_ADDRESS(x)                                                                \
    typedef __typeof__(__builtin_choose_expr(__builtin_classify_type(x) == 5, x, 0)) vf_C;         \
    typedef __typeof__((void)0, *(vf_C *)1) vf_D;                                                  \
    _Static_assert(__builtin_types_compatible_p(vf_C, vf_D) | __builtin_types_compatible_p(vf_C, _Atomic vf_D), \
                   "a function or an array is always true: call it or look inside it; for a weak symbol, write != NULL")
#define VF_DETAIL_WAS_POINTER !__builtin_types_compatible_p(vf_D, int)

#ifdef __clang_analyzer__ /* This form lets the analyser learn the condition. */
#define VF_DETAIL_CHECK_TRUE(t, n, condition) (bool)((condition) ? false : (__builtin_trap(), true))
#else
#define VF_DETAIL_CHECK_TRUE(t, n, condition) \
    VF_DETAIL_REFUSE_ADDRESS((condition)); VF_DETAIL_SITE(t, n); vf_detail_assert_true(&vf_site_, (condition) ? true : false, VF_DETAIL_WAS_POINTER)
#endif

/* VF_ASSERT with two arguments, the second of which may be meant as a text to compare with. */
#define VF_DETAIL_CHECK_TRUE_OF_TWO(t, n, condition)                                               \
    _Static_assert(_Generic((condition), char *: 0, const char *: 0, default: 1),                  \
                   "to compare two texts, use VF_ASSERT_EQ; to give a pointer a note, write pointer != NULL"); \
    VF_DETAIL_CHECK_TRUE(t, n, condition)
#define VF_DETAIL_TRUTH_CHECK_FOR(...) \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_AFTER_2(__VA_ARGS__, VF_DETAIL_NO_MORE, ~, ~), VF_DETAIL_CHECK_TRUE_OF_TWO, VF_DETAIL_CHECK_TRUE)

#define VF_DETAIL_CHECK_NEAR(t, n, a, b, tolerance)                                                \
    VF_DETAIL_SITE(t, n);                                                                          \
    vf_detail_operand vf_a, vf_b;                                                                   \
    vf_a = VF_DETAIL_OPERAND(a), vf_b = VF_DETAIL_OPERAND(b),                                        \
    vf_detail_assert_near(&vf_site_, vf_a, vf_b, VF_DETAIL_OPERAND(tolerance))

#define VF_DETAIL_STATUS(x)                                                                        \
    (VF_DETAIL_REFUSE_UNLESS(!__builtin_types_compatible_p(VF_DETAIL_VALUE_TYPE_OF(x), _Bool),     \
                             "a bool is no status, and false would count as VF_OK: use VF_ASSERT"), \
     VF_DETAIL_INTEGER(x))
/* An int or an unsigned may hold a vf_status. Another enum is compatible with none of these. */
#define VF_DETAIL_STATUS_TYPE(x)                                                                   \
    _Generic((x), enum vf_detail_signed_word: VF_DETAIL_PLAIN_INT, enum vf_detail_unsigned_word: VF_DETAIL_PLAIN_INT, \
             default: _Generic((x), vf_status: VF_DETAIL_OWN_STATUS, default: VF_DETAIL_NO_STATUS))
#define VF_DETAIL_CHECK_OK(t, n, status) \
    VF_DETAIL_SITE(t, n); vf_detail_assert_status(&vf_site_, VF_DETAIL_STATUS(status), VF_OK, VF_DETAIL_STATUS_TYPE(status))
#define VF_DETAIL_CHECK_STATUS(t, n, a, b)                                                         \
    VF_DETAIL_SITE(t, n);                                                                          \
    long long vf_a;                                                                                \
    vf_a = VF_DETAIL_STATUS(a), vf_detail_assert_status(&vf_site_, vf_a, VF_DETAIL_STATUS(b),      \
                                                        VF_DETAIL_STATUS_TYPE(a) & VF_DETAIL_STATUS_TYPE(b))

/* The two values stand in one initialiser, so that either may hold bare commas. */
#define VF_DETAIL_EQ_AS(text, type, ...)                                                           \
    (void)__extension__({                                                                          \
        VF_DETAIL_SITE(text, 0);                                                                   \
        _Static_assert(sizeof((const type[]){__VA_ARGS__}) == 2 * sizeof(type),                    \
                       "VF_ASSERT_EQ_AS takes a type and two values of it, and no note");          \
        VF_DETAIL_BEGIN_UNCUT                                                                      \
        vf_detail_assert_equal_as(&vf_site_, &VF_DETAIL_DESCRIPTOR(type), (const VF_DETAIL_WIDENED(type)[]){__VA_ARGS__}, \
                                  VF_DETAIL_IS_WIDENED(type), #__VA_ARGS__);                       \
        VF_DETAIL_END_UNCUT (void)0; })

bool vf_detail_assert_true(const vf_detail_site *site, bool condition, bool is_pointer);
bool vf_detail_assert_relation(const char *site, vf_detail_comparison comparison, const void *actual, const void *expected,
                               vf_detail_extent actual_extent, vf_detail_extent expected_extent);
bool vf_detail_assert_near(const vf_detail_site *site, vf_detail_operand actual, vf_detail_operand expected,
                           vf_detail_operand tolerance);
/* What a status's type says of it. For two statuses, & gives what holds of the pair. */
enum { VF_DETAIL_NO_STATUS = 0, VF_DETAIL_OWN_STATUS = 1, VF_DETAIL_PLAIN_INT = 3 };
bool vf_detail_assert_status(const vf_detail_site *site, long long actual, long long expected, int status_type);
bool vf_detail_assert_equal_as(const vf_detail_site *site, const vf_detail_type *type, const void *pair, bool is_widened,
                               const char *spelling);

/* ---- Text and bytes ---- */

#define VF_DETAIL_TWO_TEXTS(t, n, function, a, b)                                                  \
    VF_DETAIL_SITE(t, n);                                                                          \
    const char *vf_a;                                                                              \
    vf_a = (a), function(&vf_site_, vf_a, VF_DETAIL_EXTENT_OF(a), VF_DETAIL_CHARS(b))
#define VF_DETAIL_CHECK_CONTAINS(t, n, a, b) VF_DETAIL_TWO_TEXTS(t, n, vf_detail_assert_contains, a, b)
#define VF_DETAIL_CHECK_LACKS(t, n, a, b) VF_DETAIL_TWO_TEXTS(t, n, vf_detail_assert_lacks, a, b)
#define VF_DETAIL_CHECK_STARTS_WITH(t, n, a, b) VF_DETAIL_TWO_TEXTS(t, n, vf_detail_assert_starts_with, a, b)

#define VF_DETAIL_CHECK_BYTES(t, n, a, a_size, b, b_size)                                          \
    VF_DETAIL_SITE(t, n);                                                                          \
    const void *vf_a, *vf_b;                                                                       \
    size_t vf_a_size;                                                                              \
    vf_a = VF_DETAIL_FOR(vf_a, a), vf_a_size = VF_DETAIL_SIZE(a_size), vf_b = VF_DETAIL_FOR(vf_b, b), \
    vf_detail_assert_bytes(&vf_site_, vf_a, vf_a_size, vf_b, VF_DETAIL_SIZE(b_size))

bool vf_detail_assert_same_text(const vf_detail_site *site, const char *actual, const char *expected);
bool vf_detail_assert_contains(const vf_detail_site *site, const char *text, vf_detail_extent text_extent,
                               const char *part, vf_detail_extent part_extent);
bool vf_detail_assert_lacks(const vf_detail_site *site, const char *text, vf_detail_extent text_extent,
                            const char *part, vf_detail_extent part_extent);
bool vf_detail_assert_starts_with(const vf_detail_site *site, const char *text, vf_detail_extent text_extent,
                                  const char *part, vf_detail_extent part_extent);
bool vf_detail_assert_bytes(const vf_detail_site *site, const void *actual, size_t actual_size,
                            const void *expected, size_t expected_size);

/* ---- Arrays ---- */

typedef struct vf_detail_items {
    union {
        const volatile void *given;
        const void *first;
    };
    size_t count;
    vf_detail_type type;
    bool has_const_chars;
    const char *spelling; /* of an array of char pointers, whose literals may hold NULs; or NULL */
} vf_detail_items;

#define VF_DETAIL_ITEMS_OF(v, array) \
    vf_detail_items v = {.type = {VF_DETAIL_WHOLE_OF(*(array))}, __builtin_types_compatible_p(__typeof__(&*(array)), const char (*)[]), \
                         _Generic(*(array), char *: #array, const char *: #array, default: 0)}
#define VF_DETAIL_TAKE_ITEMS(v, array, n) v.given = (array), v.count = VF_DETAIL_SIZE(n)

#define VF_DETAIL_TWO_ARRAYS(t, n, a, a_count, b, b_count)                                         \
    VF_DETAIL_SITE(t, n);                                                                          \
    VF_DETAIL_ITEMS_OF(vf_a, a);                                                                   \
    _Static_assert(__builtin_classify_type(*(a)) != 12 || VF_DETAIL_HAS_TYPE(*(a), vf_resource),   \
                   "compare structs one by one, with VF_ASSERT_EQ_AS");                            \
    VF_DETAIL_ITEMS_OF(vf_b, b);                                                                   \
    VF_DETAIL_TAKE_ITEMS(vf_a, a, a_count), VF_DETAIL_TAKE_ITEMS(vf_b, b, b_count)
#define VF_DETAIL_CHECK_ARRAY_EQ(...) VF_DETAIL_TWO_ARRAYS(__VA_ARGS__), vf_detail_assert_array_eq(&vf_site_, &vf_a, &vf_b)
#define VF_DETAIL_CHECK_SAME_ITEMS(...) VF_DETAIL_TWO_ARRAYS(__VA_ARGS__), vf_detail_assert_same_items(&vf_site_, &vf_a, &vf_b)
#define VF_DETAIL_CHECK_ARRAY_NEAR(t, n, a, a_count, b, b_count, tolerance)                        \
    VF_DETAIL_TWO_ARRAYS(t, n, a, a_count, b, b_count),                                            \
    vf_detail_assert_array_near(&vf_site_, &vf_a, &vf_b, VF_DETAIL_OPERAND(tolerance))

#define VF_DETAIL_ONE_ARRAY(t, n, a, count) \
    VF_DETAIL_SITE(t, n); VF_DETAIL_ITEMS_OF(vf_a, a); VF_DETAIL_TAKE_ITEMS(vf_a, a, count)
#define VF_DETAIL_CHECK_ARRAY_EMPTY(t, n, a, count) \
    VF_DETAIL_ONE_ARRAY(t, n, a, count), vf_detail_assert_array_empty(&vf_site_, &vf_a)
#define VF_DETAIL_CHECK_ARRAY_CONTAINS(t, n, a, count, item) \
    VF_DETAIL_ONE_ARRAY(t, n, a, count), vf_detail_assert_array_contains(&vf_site_, &vf_a, VF_DETAIL_OPERAND(item))
#define VF_DETAIL_CHECK_ARRAY_LACKS(t, n, a, count, item) \
    VF_DETAIL_ONE_ARRAY(t, n, a, count), vf_detail_assert_array_lacks(&vf_site_, &vf_a, VF_DETAIL_OPERAND(item), #item)

bool vf_detail_assert_array_eq(const vf_detail_site *site, const vf_detail_items *actual, const vf_detail_items *expected);
bool vf_detail_assert_array_near(const vf_detail_site *site, const vf_detail_items *actual,
                                 const vf_detail_items *expected, vf_detail_operand tolerance);
bool vf_detail_assert_same_items(const vf_detail_site *site, const vf_detail_items *actual, const vf_detail_items *expected);
bool vf_detail_assert_array_empty(const vf_detail_site *site, const vf_detail_items *actual);
bool vf_detail_assert_array_contains(const vf_detail_site *site, const vf_detail_items *actual, vf_detail_operand item);
bool vf_detail_assert_array_lacks(const vf_detail_site *site, const vf_detail_items *actual, vf_detail_operand item,
                                  const char *spelling);

/* ---- Resources ---- */

#define VF_DETAIL_ONE_RESOURCE(t, n, a) VF_DETAIL_SITE(t, n); vf_resource vf_a; vf_a = VF_AS_RESOURCE(a)
#define VF_DETAIL_CHECK_SAME(t, n, a, b) VF_DETAIL_ONE_RESOURCE(t, n, a), vf_detail_assert_same(&vf_site_, vf_a, VF_AS_RESOURCE(b))
#define VF_DETAIL_CHECK_HANDLE(t, n, a, handle) VF_DETAIL_ONE_RESOURCE(t, n, a), vf_detail_assert_handle(&vf_site_, vf_a, VF_DETAIL_OPERAND(handle))
#define VF_DETAIL_CHECK_DISPOSED(t, n, a) VF_DETAIL_ONE_RESOURCE(t, n, a), vf_detail_assert_disposed(&vf_site_, vf_a)
#define VF_DETAIL_CHECK_PROVIDER(t, n, a, provider) \
    VF_DETAIL_ONE_RESOURCE(t, n, a), vf_detail_assert_provider(&vf_site_, vf_a, (__typeof__((a).impl)){provider})

bool vf_detail_assert_same(const vf_detail_site *site, vf_resource actual, vf_resource expected);
bool vf_detail_assert_handle(const vf_detail_site *site, vf_resource actual, vf_detail_operand handle);
bool vf_detail_assert_disposed(const vf_detail_site *site, vf_resource actual);
bool vf_detail_assert_provider(const vf_detail_site *site, vf_resource actual, const void *impl);

// clang-format on

#endif
