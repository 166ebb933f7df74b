/* What VF_MOCK expands to, and the parts that it shares with mocks of functions. In the shared
 * parts, `id` makes names unique, and the variadic part is `name, parameter...`. */
#ifndef VFAKE_DETAIL_MOCK_DECLARE_H
#define VFAKE_DETAIL_MOCK_DECLARE_H

#include <vfake/detail/mock_types.h>

// clang-format off

/* ---- Types ---- */

/* The type with arrays decayed and qualifiers dropped. */
#define VF_DETAIL_VALUE_TYPE(type) __typeof__((void)0, *(__typeof__(type) *)0)
#define VF_DETAIL_CALL_FIELD(unused, param) VF_DETAIL_VALUE_TYPE(VF_DETAIL_FIRST param) VF_DETAIL_SECOND param;
#define VF_DETAIL_WHEN_FIELD(unused, param) vf_matcher VF_DETAIL_SECOND param;
#define VF_DETAIL_RETURNS_FIELD(result) VF_DETAIL_VALUE_TYPE(result) returns;

#define VF_DETAIL_PARAMETER_COUNT(id) sizeof(struct vf_when_##id) / sizeof(vf_matcher)

/* The counts are long double because both int and size_t convert to that without a warning. */
#define VF_DETAIL_MEMBER_TYPE(id, function, result, call_self, when_self, ...)                     \
    union {                                                                                        \
        vf_member vf_detail;                                                                       \
        struct {                                                                                   \
            const size_t count;                                                                    \
            const struct vf_call_##id {                                                            \
                call_self VF_DETAIL_EACH_PARAM(VF_DETAIL_CALL_FIELD, ~, __VA_ARGS__)               \
            } *const calls;                                                                        \
        };                                                                                         \
        struct {                                                                                   \
            VF_DETAIL_IF_VOID(result, VF_DETAIL_ALLOW, VF_DETAIL_RETURNS_FIELD)(result)            \
            long double times, after;                                                              \
            __typeof__(function) *does;                                                            \
            void *context;                                                                         \
            struct vf_when_##id {                                                                  \
                const void *vf_first;                                                              \
                when_self VF_DETAIL_EACH_PARAM(VF_DETAIL_WHEN_FIELD, ~, __VA_ARGS__)               \
            } when;                                                                                \
            const struct vf_output *vf_outputs[VF_DETAIL_PARAMETER_COUNT(id) + 1];                 \
            int sets_errno;                                                                        \
            bool fault, vf_last;                                                                   \
        } *vf_stub;                                                                                \
    }

/* ---- Signatures ---- */

#define VF_DETAIL_INDEX(when, name) (offsetof(when, name) / sizeof(vf_matcher))
#define VF_DETAIL_REQUIRE(condition, message) \
    (0 * sizeof(struct { _Static_assert(condition, message); char unused; }))
#define VF_DETAIL_IS_POINTER(x) (__builtin_classify_type(x) == 5)

/* The index of a parameter that must be an integer. */
#define VF_DETAIL_LENGTH(call, when, name) \
    (int)(VF_DETAIL_INDEX(when, name) + 0 * sizeof(((call *)0)->name % 2))

/* Each mark becomes `macro, argument`; the macro gives a vf_parameter from `mark` on. */
#define VF_DETAIL_MARK_VF_DETAIL_UNMARKED VF_DETAIL_KEEP, VF_MARK_NONE
#define VF_DETAIL_MARK_VF_DETAIL_FORMATTED VF_DETAIL_KEEP, VF_MARK_FORMATTED
#define VF_DETAIL_MARK_VF_STRING VF_DETAIL_COPY_STRING, ~
#define VF_DETAIL_MARK_VF_BYTES(length) VF_DETAIL_COPY_BYTES, length
#define VF_DETAIL_MARK_VF_POINTEE VF_DETAIL_COPY_POINTEE, ~
#define VF_DETAIL_KEEP(sort, id, type, field) sort
#define VF_DETAIL_COPY_STRING(unused, id, type, field)                                             \
    VF_MARK_STRING, 0, VF_DETAIL_REQUIRE(sizeof(*field) == 1, "VF_STRING is for pointers to characters")
#define VF_DETAIL_COPY_BYTES(length, id, type, field)                                              \
    VF_MARK_BYTES, VF_DETAIL_REQUIRE(VF_DETAIL_IS_POINTER(field), "VF_BYTES is for pointers"),     \
    VF_DETAIL_LENGTH(struct vf_call_##id, struct vf_when_##id, length)
#define VF_DETAIL_COPY_POINTEE(unused, id, type, field)                                            \
    VF_MARK_POINTEE, VF_DETAIL_IS_ARRAY(*field) ? VF_KIND_OPAQUE : VF_DETAIL_KIND(*field),         \
    VF_DETAIL_IS_ARRAY(*(__typeof__(type) *)0) ? sizeof(type) : sizeof(__typeof__(*field)[1]),     \
    sizeof(__typeof__(*field)[1])

#define VF_DETAIL_PARAMETER(id, param) VF_DETAIL_PARAMETER_(id, VF_DETAIL_UNWRAP param)
#define VF_DETAIL_PARAMETER_(id, ...) VF_DETAIL_PARAMETER__(id, __VA_ARGS__, VF_DETAIL_UNMARKED, ~)
#define VF_DETAIL_PARAMETER__(id, type, name, mark, ...) \
    VF_DETAIL_PARAMETER___(id, type, name, ((struct vf_call_##id *)0)->name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_PARAMETER___(id, type, name, field, marked)                                      \
    {#name, __builtin_offsetof(struct vf_call_##id, name), sizeof(__typeof__(field)),              \
     VF_DETAIL_KIND(field), _Alignof(__typeof__(field)) & 255,                                     \
     .mark = VF_DETAIL_APPLY_MARK(marked, id, type, field)},
#define VF_DETAIL_APPLY_MARK(f, ...) f(__VA_ARGS__)

/* The last four fields of a vf_signature. */
#define VF_DETAIL_SIZES(id, result)                                                                \
    VF_DETAIL_PARAMETER_COUNT(id), sizeof(struct vf_call_##id), _Alignof(struct vf_call_##id),     \
    VF_DETAIL_IF_VOID(result, 0, sizeof(__typeof__(result)))

#define VF_DETAIL_SELF_PARAMETER {"self", 0, sizeof(vf_resource), .kind = VF_KIND_RESOURCE}

/* ---- Thunks: the statements after `vf_call` has been filled ---- */

#define VF_DETAIL_ANSWER(result) VF_DETAIL_IF_VOID(result, VF_DETAIL_ANSWER_VOID, VF_DETAIL_ANSWER_VALUE)
#define VF_DETAIL_ANSWER_VOID(result, enter, member, thunk, arguments)                             \
    const vf_forward vf_to = enter(member, &vf_call, 0);                                           \
    if (!vf_to.function) return;                                                                   \
    ((__typeof__(thunk) *)vf_to.function) arguments;                                               \
    vf_detail_forwarded(vf_to.outer_context);
#define VF_DETAIL_ANSWER_VALUE(result, enter, member, thunk, arguments)                            \
    VF_DETAIL_VALUE_TYPE(result) vf_stubbed;                                                       \
    const vf_forward vf_to = enter(member, &vf_call, &vf_stubbed);                                 \
    if (!vf_to.function) return vf_stubbed;                                                        \
    __typeof__(result) vf_answer = ((__typeof__(thunk) *)vf_to.function) arguments;                \
    vf_detail_forwarded(vf_to.outer_context);                                                      \
    return vf_answer;

/* ---- Resources ---- */

#define VF_DETAIL_METHOD_TYPE(type, result, method, ...)                                           \
    VF_DETAIL_MEMBER_TYPE(type##_##method, type##_##method, result, type self;, vf_matcher self;,  \
                          __VA_ARGS__)

#define VF_DETAIL_MOCK_MEMBER(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_MOCK_MEMBER_, type, method)
#define VF_DETAIL_MOCK_MEMBER_(type, result, method, ...) \
    VF_DETAIL_METHOD_TYPE(type, result, method, __VA_ARGS__) method;

#define VF_DETAIL_THUNK(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_THUNK_, type, method)
#define VF_DETAIL_THUNK_(type, result, method, ...)                                                \
    VF_DETAIL_THUNK__(type, result, method, type##_##method,                                       \
                      (type self VF_DETAIL_EACH_PARAM(VF_DETAIL_PARAM, ~, __VA_ARGS__)),           \
                      VF_DETAIL_EACH_PARAM(VF_DETAIL_ARGUMENT, ~, __VA_ARGS__))
#define VF_DETAIL_THUNK__(type, result, method, id, parameters, ...)                               \
    static __typeof__(result) vf_thunk_##id parameters {                                           \
        struct vf_call_##id vf_call = {self __VA_ARGS__};                                          \
        VF_DETAIL_ANSWER(result)(result, vf_detail_method_call, offsetof(type##_mock, method),     \
                         vf_thunk_##id, (vf_call.self __VA_ARGS__))                                \
    }

#define VF_DETAIL_THUNK_SLOT(type, method) \
    VF_DETAIL_CAT(vf_thunk_##type##_, VF_DETAIL_SECOND method),

#define VF_DETAIL_METHOD_SIGNATURE(type, method) \
    VF_DETAIL_OPEN_METHOD(VF_DETAIL_METHOD_SIGNATURE_, type, method),
#define VF_DETAIL_METHOD_SIGNATURE_(type, result, method, ...)                                     \
    {#method,                                                                                      \
     (const vf_parameter[]){VF_DETAIL_SELF_PARAMETER,                                              \
                            VF_DETAIL_EACH_PARAM(VF_DETAIL_PARAMETER, type##_##method, __VA_ARGS__)}, \
     VF_DETAIL_SIZES(type##_##method, result)}

/* How many, leaving out dispose and name. */
#define VF_DETAIL_OWN_MEMBERS(type) ((sizeof(type##_mock) - sizeof(type##_impl)) / sizeof(vf_member) - 2)

#define VF_DETAIL_MOCK(name, ...) VF_DETAIL_MOCK_(name, __VA_ARGS__)
#define VF_DETAIL_MOCK_(type, ...)                                                                 \
    typedef struct type##_mock {                                                                   \
        union { type##_impl impl; vf_impl vf_detail; };                                            \
        vf_dispose_member dispose;                                                                 \
        vf_name_member name;                                                                       \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_MOCK_MEMBER, __VA_ARGS__)                                  \
    } type##_mock;                                                                                 \
    _Static_assert((sizeof(type##_impl) - sizeof(vf_impl)) / sizeof(vf_function) ==                \
                       VF_DETAIL_OWN_MEMBERS(type),                                                \
                   "VF_MOCK needs the method list that VF_RESOURCE was given");                    \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_THUNK, __VA_ARGS__)                                            \
    static const type##_impl vf_thunks_##type = {                                                  \
        {0}, VF_DETAIL_EACH_METHOD(VF_DETAIL_THUNK_SLOT, __VA_ARGS__)};                            \
    static const vf_signature vf_signatures_##type[] = {                                           \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_METHOD_SIGNATURE, __VA_ARGS__) {0}};                       \
    static vf_mock_type vf_mock_type_##type = {                                                    \
        #type, VF_HERE, vf_signatures_##type, VF_DETAIL_OWN_MEMBERS(type), 0,                      \
        &vf_thunks_##type.base, sizeof(type##_impl), __BASE_FILE__, 0};                            \
    __attribute__((constructor)) static void vf_register_mock_##type(void) {                       \
        vf_detail_mock_register(&vf_mock_type_##type);                                             \
    }                                                                                              \
    VF_DETAIL_INLINE type##_mock *type##_mock_new(void) {                                          \
        return vf_detail_mock_new(&vf_mock_type_##type);                                           \
    }                                                                                              \
    VF_DETAIL_INLINE type##_mock *type##_spy_new(const type##_impl *inner_) {                      \
        return vf_detail_spy_new(&vf_mock_type_##type, (const vf_impl *)inner_);                   \
    }                                                                                              \
    VF_DETAIL_INLINE void type##_mock_free(type##_mock *mock_) {                                   \
        vf_detail_mock_free((vf_impl *)mock_);                                                     \
    }                                                                                              \
    struct type##_mock

typedef VF_DETAIL_METHOD_TYPE(vf_resource, vf_status, dispose, ~) vf_dispose_member;
typedef VF_DETAIL_METHOD_TYPE(vf_resource, const char *, name, ~) vf_name_member;

// clang-format on

void vf_detail_mock_register(vf_mock_type *type);
void *vf_detail_mock_new(const vf_mock_type *type);
void *vf_detail_spy_new(const vf_mock_type *type, const vf_impl *inner);
void vf_detail_mock_free(vf_impl *impl);

#endif
