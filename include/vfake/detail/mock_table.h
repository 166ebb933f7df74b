/* What VF_MOCK_TABLE expands to. A method is declared as a mocked function is. Its private names
 * begin with `stem`, which keeps them apart from those of a function such as uart_put. */
#ifndef VFAKE_DETAIL_MOCK_TABLE_H
#define VFAKE_DETAIL_MOCK_TABLE_H

#include <vfake/detail/mock_function.h>
#include <vfake/detail/mock_resource.h>

VF_DETAIL_BEGIN_C

typedef struct vf_detail_table_type {
    vf_detail_mock_type mock;
    const vf_detail_function *thunks; /* one for each signature */
    const char *path;                 /* as it was written */
    size_t table_offset, table_size;  /* in the mock's struct */
    const void *latest;               /* the live table that was last called, or NULL */
    const void *blank;                /* what a mock's table starts as, or NULL for zeroes */
} vf_detail_table_type;

void *vf_detail_table_mock_new(vf_detail_table_type *type);
void *vf_detail_table_spy_new(vf_detail_table_type *type, const void *inner);

/* As vf_detail_call_method. `table` is where the call's first argument has led, or NULL. */
bool vf_detail_call_table(vf_detail_table_type *type, const void *table, size_t index, void *call,
                          vf_detail_forward *to);

VF_DETAIL_END_C

// clang-format off

#ifdef __cplusplus
extern "C++" {
template <class T> bool vf_detail_is_given(const T &) { return true; }
template <class T> bool vf_detail_is_given(T *pointer) { return pointer != nullptr; }
}
#define VF_DETAIL_IS_GIVEN(self) vf_detail_is_given(self)
#define VF_DETAIL_FITS_SLOT(table, method, function) (std::is_convertible_v<decltype(table::method), function *>)
#else
#define VF_DETAIL_IS_GIVEN(self) __builtin_choose_expr(__builtin_classify_type(self) == 5, self, 1)
#define VF_DETAIL_FITS_SLOT(table, method, function) VF_DETAIL_HAS_TYPE(*((table *)0)->method, function)
#endif

/* These are the flaws of a function's parameters, and having none. */
#define VF_DETAIL_SLOT_FLAWS(stem, method) VF_DETAIL_SLOT_FLAWS_ method
#define VF_DETAIL_SLOT_FLAWS_(result, ...) VF_DETAIL_SLOT_FLAWS__(VF_DETAIL_PARAM_COUNT(__VA_ARGS__), __VA_ARGS__, )
#define VF_DETAIL_SLOT_FLAWS__(n, name, ...) VF_DETAIL_COUNTED_SLOT_FLAWS(n, __VA_ARGS__)
#define VF_DETAIL_COUNTED_SLOT_FLAWS(n, ...)                                                       \
    VF_DETAIL_THIRD(VF_DETAIL_IS_EMPTY_##n, ~, ) VF_DETAIL_THIRD(VF_DETAIL_LIMIT_##n, ~, )         \
    VF_DETAIL_EACH_##n(VF_DETAIL_PARAM_FLAW, __VA_ARGS__)

#define VF_DETAIL_SLOT_TYPES(stem, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_SLOT_TYPES_, stem, method)
#define VF_DETAIL_SLOT_TYPES_(stem, result, method, ...)                                           \
    VF_DETAIL_INSIST_ON_UNNAMED(#method, __VA_ARGS__)                                              \
    VF_DETAIL_FUNCTION_TYPES(result, stem##_##method, __VA_ARGS__)                                 \
    VF_DETAIL_STATIC_ASSERT(VF_DETAIL_FITS_SLOT(stem, method, vf_detail_does_##stem##_##method),   \
                            #method " has another type in the table: list its result and all its parameters, the first too"); \
    VF_DETAIL_PARAMETERS(stem##_##method, result, VF_DETAIL_NOTHING, __VA_ARGS__)                  \
    static vf_detail_does_##stem##_##method vf_detail_thunk_##stem##_##method;

#define VF_DETAIL_SLOT_MEMBER(stem, method) vf_detail_member_of_##stem##_##method method;
#define VF_DETAIL_SLOT_INDEX(stem, method) vf_detail_index_##stem##_##method,
#define VF_DETAIL_SLOT_ADDRESS(stem, method) (vf_detail_function)vf_detail_thunk_##stem##_##method,
#define VF_DETAIL_SLOT_SIGNATURE(stem, method) \
    {#method, VF_DETAIL_SIGNATURE(stem##_##method), __builtin_offsetof(stem, method), 0},

/* `context` is (stem, (path)). */
#define VF_DETAIL_SLOT_THUNK(context, method) \
    VF_DETAIL_SLOT_THUNK_(VF_DETAIL_SECOND context, VF_DETAIL_OPEN_METHOD(VF_DETAIL_UNWRAP, VF_DETAIL_FIRST context, method))
#define VF_DETAIL_SLOT_THUNK_(...) VF_DETAIL_SLOT_THUNK__(__VA_ARGS__)
#define VF_DETAIL_SLOT_THUNK__(path, stem, result, method, n, first, ...)                          \
    static __typeof__(result) vf_detail_thunk_##stem##_##method(VF_DETAIL_PARAMS(n, first, __VA_ARGS__)) { \
        const stem *vf_table_ = NULL;                                                              \
        {                                                                                          \
            __typeof__(VF_DETAIL_LOCAL_OF first) self = VF_DETAIL_LOCAL_OF first;                  \
            if (VF_DETAIL_IS_GIVEN(self)) vf_table_ = path;                                        \
        }                                                                                          \
        VF_DETAIL_FUNCTION_BODY(VF_DETAIL_ENTER_TABLE, (&vf_detail_declared_##stem, vf_table_, vf_detail_index_##stem##_##method), \
                                result, stem##_##method, n, first, __VA_ARGS__)                    \
    }
#define VF_DETAIL_LOCAL_OF(id, type, name, ...) name##_
#define VF_DETAIL_ENTER_TABLE(slot, call, to) vf_detail_call_table(VF_DETAIL_UNWRAP slot, call, to)

#define VF_DETAIL_MOCK_TABLE(name, table, path, spelling, ...)                                     \
    VF_DETAIL_IF_NO_FLAW(VF_DETAIL_MOCK_TABLE_, VF_DETAIL_BAD_TABLE, VF_DETAIL_EACH_METHOD(VF_DETAIL_SLOT_FLAWS, ~, __VA_ARGS__)) \
    (name, vf_detail_table_##name, table, path, spelling, __VA_ARGS__)
#define VF_DETAIL_BAD_TABLE(name, ...)                                                             \
    VF_DETAIL_STATIC_ASSERT(0, #name ": a table has methods (result, name, parameter...) of 1 to 16 parameters, " \
                               "of which the first leads to the table, and " VF_DETAIL_PARAM_ADVICE)
#define VF_DETAIL_MOCK_TABLE_(name, stem, table, path, spelling, ...)                              \
    VF_DETAIL_LIMIT(VF_DETAIL_METHOD_COUNT(~, __VA_ARGS__), #name " has more than 100 methods: list fewer") \
    typedef table stem;                                                                            \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_SLOT_TYPES, stem, __VA_ARGS__)                                 \
    VF_DETAIL_TABLE_WITH_NAMES(name, stem, spelling, (stem VF_DETAIL_EACH_METHOD(VF_DETAIL_METHOD_NAME, ~, __VA_ARGS__))) \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_SLOT_THUNK, (stem, path), __VA_ARGS__)                         \
    struct name##_mock
#define VF_DETAIL_TABLE_WITH_NAMES(name, stem, spelling, names)                                    \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    typedef struct name##_mock {                                                                   \
        vf_impl vf_detail;                                                                         \
        stem impl;                                                                                 \
        VF_DETAIL_EACH_NAME(VF_DETAIL_SLOT_MEMBER, names)                                          \
    } name##_mock;                                                                                 \
    enum { VF_DETAIL_EACH_NAME(VF_DETAIL_SLOT_INDEX, names) vf_detail_count_##stem };              \
    static const vf_detail_function vf_detail_thunks_##stem[] = {VF_DETAIL_EACH_NAME(VF_DETAIL_SLOT_ADDRESS, names)}; \
    static const vf_detail_signature vf_detail_signatures_##stem[] = {VF_DETAIL_EACH_NAME(VF_DETAIL_SLOT_SIGNATURE, names)}; \
    static vf_detail_table_type vf_detail_declared_##stem = {                                      \
        {#name, VF_HERE, vf_detail_source, vf_detail_signatures_##stem, vf_detail_count_##stem, 0,    \
         __builtin_offsetof(name##_mock, VF_DETAIL_SECOND names), 0, 0, 0, 0, 0},                  \
        vf_detail_thunks_##stem, spelling, __builtin_offsetof(name##_mock, impl), sizeof(stem), 0, 0}; \
    VF_DETAIL_INLINE name##_mock *name##_mock_new(void) {                                          \
        return (name##_mock *)vf_detail_table_mock_new(&vf_detail_declared_##stem);                \
    }                                                                                              \
    VF_DETAIL_INLINE name##_mock *name##_spy_new(const stem *inner_) {                             \
        return (name##_mock *)vf_detail_table_spy_new(&vf_detail_declared_##stem, inner_);         \
    }                                                                                              \
    VF_DETAIL_INLINE void name##_mock_free(name##_mock *mock_) {                                   \
        vf_detail_mock_free((vf_impl *)mock_);                                                     \
    }

/* vfake-mock writes this for a table some of whose slots have only function mocks. */
#define VF_DETAIL_FILL_TABLE(name, mocks)                                                          \
    __attribute__((constructor)) static void vf_detail_fill_table_##name(void) {                   \
        vf_detail_declared_vf_detail_table_##name.blank = &mocks;                                  \
    }                                                                                              \
    struct name##_mock

// clang-format on

#endif
