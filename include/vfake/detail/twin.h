/* What the macros of <vfake/twin.h> expand to. A twin's call has the same record and signature as a
 * mock's. */
#ifndef VFAKE_DETAIL_TWIN_H
#define VFAKE_DETAIL_TWIN_H

#include <vfake/detail/mock_member.h>

VF_DETAIL_INSIST_ON_PADDING

typedef struct vf_detail_twin_method {
    vf_detail_signature signature;
    uint32_t writable; /* This has a bit for each parameter that is a pointer, but not to const. */
    const char
        *marks; /* The mark of each parameter after `self` is spelt here, and ends in a NUL. */

    /* Makes the call that the record holds, and stores its result there. With `instead`, it calls
     * that function on the record's resource and `second`. */
    void (*invoke)(void *record, vf_detail_function instead, vf_resource second);

    /* Stores the length of each VF_BYTES and VF_COUNTED of that call, by parameter. */
    void (*measure)(const void *record, uint64_t *lengths);

    /* The user's rules set these. */
    bool may_differ, blocks;
    bool (*agree)(const void *first, const void *second);
    vf_detail_function instead;
    void (*draw)(void *record);

    struct vf_twin_plan *plan; /* It is NULL until the first call. */
} vf_detail_twin_method;

typedef struct vf_detail_twin_type {
    const char *name, *place, *source;
    const vf_impl *thunks;
    vf_detail_twin_method *const *methods; /* The last is `dispose`. */
    size_t method_count;
} vf_detail_twin_type;

void vf_detail_twin_register(const vf_detail_twin_type *type);
vf_handle vf_detail_twin_new(const vf_detail_twin_type *type, vf_resource first,
                             vf_resource second);
const vf_resource *vf_detail_twin_sides(vf_resource twin, const char *function);
void vf_detail_twin_explore(const vf_detail_twin_type *type, const vf_resource *sides);
bool vf_detail_twin_is_disposed(vf_resource self);
const char *vf_detail_twin_name(vf_resource self);

/* `records` are three of the method's. The first holds the call, and gets the result. */
void vf_detail_twin_call(vf_detail_twin_method *method, void *records);

// clang-format off

#define VF_DETAIL_FOR_TWIN(id, type, name, mark, ...) (twin_##id, type, name, mark, ),

#define VF_DETAIL_WRITABLE_BIT(id, type, name, ...) \
    | (uint32_t)VF_DETAIL_MAY_WRITE(vf_detail_sample_##id.name) << VF_DETAIL_INDEX(struct vf_detail_when_##id, name)

#define VF_DETAIL_SPELL_MARK(id, type, name, mark, ...) #mark "\0"
#define VF_DETAIL_TWIN_ARGUMENT(id, type, name, ...) , vf_call->name
#define VF_DETAIL_TWIN_STORE_NOTHING(call) call
#define VF_DETAIL_TWIN_STORE_RESULT(call) \
    __builtin_memcpy(&vf_call->vf_result, (__typeof__(vf_call->vf_result)[1]){call}, sizeof(__typeof__(vf_call->vf_result)))

#define VF_DETAIL_TWIN_METHOD(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_TWIN_METHOD_, type, method)
#define VF_DETAIL_TWIN_METHOD_(type, result, method, n, ...) \
    VF_DETAIL_TWIN_METHOD__(twin_##type##_##method, type, result, method, n, VF_DETAIL_EACH_##n(VF_DETAIL_FOR_TWIN, __VA_ARGS__))
#define VF_DETAIL_TWIN_METHOD__(...) VF_DETAIL_TWIN_METHOD___(__VA_ARGS__)
#define VF_DETAIL_TWIN_METHOD___(id, type, result, method, n, ...)                                 \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    VF_DETAIL_RECORD(id, type##_##method, result, type self;, vf_matcher self;, n, __VA_ARGS__)    \
    typedef __typeof__(result) vf_detail_both_##id(type, type VF_DETAIL_EACH_##n(VF_DETAIL_AS_PARAM, __VA_ARGS__)); \
    static void vf_detail_invoke_##id(void *vf_record, vf_detail_function vf_instead, vf_resource vf_second) { \
        struct vf_detail_args_##id *vf_call = vf_record;                                           \
        VF_DETAIL_IF_VOID(result, VF_DETAIL_TWIN_STORE_NOTHING, VF_DETAIL_TWIN_STORE_RESULT)((     \
            vf_instead ? ((vf_detail_both_##id *)vf_instead)(vf_call->self,                        \
                             (__typeof__(vf_call->self)){vf_second.handle, (const void *)vf_second.impl} \
                             VF_DETAIL_EACH_##n(VF_DETAIL_TWIN_ARGUMENT, __VA_ARGS__))             \
                       : type##_##method(vf_call->self VF_DETAIL_EACH_##n(VF_DETAIL_TWIN_ARGUMENT, __VA_ARGS__)))); \
    }                                                                                              \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                  \
    static void vf_detail_measure_##id(const void *vf_record, uint64_t *vf_lengths) {              \
        VF_DETAIL_UNUSED const struct vf_detail_args_##id vf_call = *(const struct vf_detail_args_##id *)vf_record; \
        VF_DETAIL_EACH_##n(VF_DETAIL_ALIAS, __VA_ARGS__)                                           \
        vf_lengths[0] = 0;                                                                         \
        VF_DETAIL_EACH_##n(VF_DETAIL_LENGTH, __VA_ARGS__)                                          \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")                                                                  \
    VF_DETAIL_BEGIN_MISMATCH                                                                       \
    enum { vf_detail_writable_##id = 0 VF_DETAIL_EACH_##n(VF_DETAIL_WRITABLE_BIT, __VA_ARGS__) };  \
    VF_DETAIL_END_MISMATCH                                                                         \
    VF_DETAIL_PARAMETERS(id, result, VF_DETAIL_SELF_PARAMETER, n, __VA_ARGS__)                     \
    static vf_detail_twin_method vf_detail_method_##id = {                                         \
        {#method, VF_DETAIL_SIGNATURE(id), 0, 0},                                                  \
        vf_detail_writable_##id, "" VF_DETAIL_EACH_##n(VF_DETAIL_SPELL_MARK, __VA_ARGS__),         \
        .invoke = vf_detail_invoke_##id, vf_detail_measure_##id};                                  \
    static __typeof__(result)                                                                      \
    vf_detail_thunk_##id(type self VF_DETAIL_EACH_##n(VF_DETAIL_AS_PARAM, __VA_ARGS__)) {          \
        struct vf_detail_args_##id vf_call = {.self = self VF_DETAIL_EACH_##n(VF_DETAIL_AS_ARGUMENT, __VA_ARGS__)}; \
        struct vf_detail_args_##id vf_records[3] = {vf_call, vf_call, vf_call};                    \
        vf_detail_twin_call(&vf_detail_method_##id, vf_records);                                   \
        VF_DETAIL_IF_VOID(result, , return vf_records[0].vf_result;)                               \
    }

#define VF_DETAIL_TWIN_SLOT(type, method) \
    .VF_DETAIL_SECOND method = VF_DETAIL_CAT(vf_detail_thunk_twin_##type##_, VF_DETAIL_SECOND method),
#define VF_DETAIL_TWIN_ENTRY(type, method) &VF_DETAIL_CAT(vf_detail_method_twin_##type##_, VF_DETAIL_SECOND method),
#define VF_DETAIL_TWIN_COUNT(type, method) + 1

#define VF_DETAIL_TWIN(name, ...) VF_DETAIL_IF_METHODS_OK(VF_DETAIL_TWIN_, VF_DETAIL_BAD_TWIN, __VA_ARGS__)(name, __VA_ARGS__)
#define VF_DETAIL_BAD_TWIN(type, ...) struct vf_detail_twin_type /* VF_RESOURCE has given the error. */
#define VF_DETAIL_TWIN_(type, ...)                                                                 \
    _Static_assert((sizeof(type##_impl) - sizeof(vf_impl)) / sizeof(vf_detail_function) ==         \
                       0 VF_DETAIL_EACH_METHOD(VF_DETAIL_TWIN_COUNT, __VA_ARGS__),                 \
                   "VF_TWIN needs the method list that VF_RESOURCE was given");                    \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_TWIN_METHOD, __VA_ARGS__)                                      \
    VF_DETAIL_TWIN_METHOD(type, (vf_status, dispose))                                              \
    static vf_status vf_detail_dispose_twin_##type(vf_resource vf_self) {                          \
        return vf_detail_thunk_twin_##type##_dispose((type){vf_self.handle, (const void *)vf_self.impl}); \
    }                                                                                              \
    static const type##_impl vf_detail_twin_thunks_##type = {                                      \
        .base = {.dispose = vf_detail_dispose_twin_##type, vf_detail_twin_is_disposed, vf_detail_twin_name}, \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_TWIN_SLOT, __VA_ARGS__)};                                  \
    static vf_detail_twin_method *const vf_detail_twin_methods_##type[] = {                        \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_TWIN_ENTRY, __VA_ARGS__) &vf_detail_method_twin_##type##_dispose}; \
    static const vf_detail_twin_type vf_detail_twin_declared_##type = {                            \
        #type, VF_HERE, vf_detail_source, &vf_detail_twin_thunks_##type.base, vf_detail_twin_methods_##type, \
        sizeof vf_detail_twin_methods_##type / sizeof(vf_detail_twin_method *)};                   \
    __attribute__((constructor)) static void vf_detail_twin_announce_##type(void) {                \
        vf_detail_twin_register(&vf_detail_twin_declared_##type);                                  \
    }                                                                                              \
    VF_DETAIL_INLINE type type##_twin_new(type first_, type second_) {                             \
        return type##_create_custom(vf_detail_twin_new(&vf_detail_twin_declared_##type,            \
                                        type##_as_resource(first_), type##_as_resource(second_)),  \
                                    &vf_detail_twin_thunks_##type);                                \
    }                                                                                              \
    VF_DETAIL_TWIN_SIDE(type, type##_twin_first, 0)                                                \
    VF_DETAIL_TWIN_SIDE(type, type##_twin_second, 1)                                               \
    VF_DETAIL_INLINE void type##_twin_explore(type both_) {                                        \
        vf_detail_twin_explore(&vf_detail_twin_declared_##type,                                    \
                               vf_detail_twin_sides(type##_as_resource(both_), #type "_twin_explore")); \
    }                                                                                              \
    struct vf_detail_twin_type

#define VF_DETAIL_TWIN_SIDE(type, function, index)                                                 \
    VF_DETAIL_INLINE type function(type both_) {                                                   \
        const vf_resource vf_side = vf_detail_twin_sides(type##_as_resource(both_), #function)[index]; \
        return (type){vf_side.handle, (const void *)vf_side.impl};                                 \
    }

/* ---- Rules ---- */

#define VF_DETAIL_TWIN_RULE(type, method, field, value)                                            \
    __attribute__((constructor)) static void vf_detail_twin_##field##_##type##_##method(void) {    \
        vf_detail_method_twin_##type##_##method.field = value;                                     \
    }                                                                                              \
    struct vf_detail_twin_type

#define VF_DETAIL_TWIN_INSTEAD(type, method, function)                                             \
    _Static_assert(__builtin_types_compatible_p(__typeof__(*function), vf_detail_both_twin_##type##_##method), \
                   #function " must take two " #type "s and then the parameters of " #method);     \
    VF_DETAIL_TWIN_RULE(type, method, instead, (vf_detail_function)function)

#define VF_DETAIL_TWIN_COMPARE(type, method) VF_DETAIL_TWIN_COMPARE_(type, method, twin_##type##_##method)
#define VF_DETAIL_TWIN_COMPARE_(type, method, id)                                                  \
    static bool vf_detail_compare_##id(const struct vf_detail_args_##id *, const struct vf_detail_args_##id *); \
    static bool vf_detail_agree_##id(const void *vf_first, const void *vf_second) {                \
        return vf_detail_compare_##id(vf_first, vf_second);                                        \
    }                                                                                              \
    VF_DETAIL_TWIN_RULE(type, method, agree, vf_detail_agree_##id);                                \
    static bool vf_detail_compare_##id(VF_DETAIL_UNUSED const struct vf_detail_args_##id *first,   \
                                       VF_DETAIL_UNUSED const struct vf_detail_args_##id *second)

#define VF_DETAIL_TWIN_DRAW(type, method) VF_DETAIL_TWIN_DRAW_(type, method, twin_##type##_##method)
#define VF_DETAIL_TWIN_DRAW_(type, method, id)                                                     \
    static void vf_detail_narrow_##id(struct vf_detail_args_##id *);                               \
    static void vf_detail_draw_##id(void *vf_record) { vf_detail_narrow_##id(vf_record); }         \
    VF_DETAIL_TWIN_RULE(type, method, draw, vf_detail_draw_##id);                                  \
    static void vf_detail_narrow_##id(VF_DETAIL_UNUSED struct vf_detail_args_##id *call)
// clang-format on

#endif
