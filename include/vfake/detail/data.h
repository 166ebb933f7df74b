/* What the macros of <vfake/data.h> expand to. */
#ifndef VFAKE_DETAIL_DATA_H
#define VFAKE_DETAIL_DATA_H

#include <vfake/check/scope.h>
#include <vfake/detail/type.h>

VF_DETAIL_INSIST_ON_PADDING

typedef enum vf_detail_name_form {
    VF_DETAIL_SLUG,
    VF_DETAIL_FOLDER_PATH,
    VF_DETAIL_FILE_PATH
} vf_detail_name_form;

/* The two ends travel in an array, which compilers fill from left to right, unlike a call's
 * arguments. Naming them here makes a missing one an error. */
#define VF_DETAIL_RANGE(type, low, high, ...) ((const type[2]){low, high, __VA_ARGS__})

// clang-format off
#define VF_DETAIL_ANY_OF(type, spelling, ...)                                                      \
    (*(__typeof__(type) *)vf_detail_any_of(VF_HERE, (__typeof__(type)[]){__VA_ARGS__},             \
        sizeof(__typeof__((__typeof__(type)[]){__VA_ARGS__})) / sizeof(type), sizeof(type), spelling, \
        VF_DETAIL_DECAYS(*(__typeof__(type) *)0)))
// clang-format on

int64_t vf_detail_any_int(const char *site, const int64_t range[2]);
uint64_t vf_detail_any_uint(const char *site, const uint64_t range[2]);
bool vf_detail_any_bool(const char *site);
double vf_detail_any_real(const char *site, const double range[2]);
void *vf_detail_any_of(const char *site, const volatile void *items, size_t count, size_t size,
                       const char *spelling, bool is_array);
int64_t vf_detail_any_timestamp(const char *site);
unsigned char *vf_detail_any_bytes(const char *site, size_t size);
char *vf_detail_any_text(const char *site, const size_t range[2]);
char *vf_detail_any_words(const char *site, size_t count);
char *vf_detail_any_name(const char *site, vf_detail_name_form form);
char *vf_detail_any_uuid(const char *site);
VF_DETAIL_ENDS_TEST void vf_detail_discard(const char *site);

/* ---- Arrays ---- */

typedef struct vf_detail_array_options {
    const char *site;
    size_t count;
    bool distinct;
} vf_detail_array_options;

typedef struct vf_detail_array vf_detail_array;

/* `spelling` is that of the options. It alone tells a count of 0 from no count. */
vf_detail_array *vf_detail_array_begin(const vf_detail_array_options *options, const char *spelling,
                                       const vf_detail_type *item, size_t alignment);
bool vf_detail_array_wants(vf_detail_array *array);
void vf_detail_array_offer(vf_detail_array *array, const void *item);
void *vf_detail_array_end(const vf_detail_array *array, size_t *count);

// clang-format off

/* The typedef stands outside the struct, where clang would want compound literals to be constant. */
#define VF_DETAIL_ANY_ARRAY(name, expression, ...)                                                 \
    typedef VF_DETAIL_VALUE_TYPE_OF(expression) vf_detail_item_of_##name;                          \
    struct { vf_detail_item_of_##name *items; size_t count; } name;                                \
    do {                                                                                           \
        vf_detail_array *vf_detail_array_of_##name = vf_detail_array_begin(                        \
            &(vf_detail_array_options){.site = VF_HERE, __VA_ARGS__},                              \
            VF_DETAIL_STRING(__VA_ARGS__), &(vf_detail_type){VF_DETAIL_WHOLE_OF(*name.items)},     \
            _Alignof(vf_detail_item_of_##name));                                                   \
        while (vf_detail_array_wants(vf_detail_array_of_##name))                                   \
            vf_detail_array_offer(vf_detail_array_of_##name,                                       \
                                  (vf_detail_item_of_##name[1]){expression});                      \
        name.items = vf_detail_array_end(vf_detail_array_of_##name, &name.count);                  \
    } while (0)
// clang-format on

/* ---- Builders ---- */

typedef struct vf_detail_building vf_detail_building;

typedef struct vf_detail_build_order {
    const char *site, *type;
    void (*generate)(vf_detail_building *building, const void *object);
    size_t size, alignment, count;
    const char *spelling; /* This is the text of the named members, and `initial` their values. */
    const void *initial;
} vf_detail_build_order;

void *vf_detail_build(const vf_detail_build_order *order);
bool vf_detail_build_wants(vf_detail_building *building, const char *member);
void vf_detail_build_store(vf_detail_building *building, size_t offset,
                           const vf_detail_type *member, const vf_detail_type *type,
                           const void *value);

// clang-format off
#define VF_DETAIL_BUILDER(type, ...)                                                               \
    VF_DETAIL_INLINE void vf_detail_builder_of_##type(vf_detail_building *vf_building_,            \
                                                      const void *vf_object_) {                    \
        const type *const self = vf_object_;                                                       \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_BUILT, type, __VA_ARGS__)                                  \
    }                                                                                              \
    struct vf_detail_building

/* The conditional inside sizeof compiles only if the value's type suits the member. */
#define VF_DETAIL_BUILT(type, member) VF_DETAIL_BUILT_(type, VF_DETAIL_UNWRAP member)
#define VF_DETAIL_BUILT_(...) VF_DETAIL_BUILT__(__VA_ARGS__)
#define VF_DETAIL_BUILT__(type, member, ...)                                                       \
    if (vf_detail_build_wants(vf_building_, #member)) {                                            \
        VF_DETAIL_VALUE_TYPE_OF((__VA_ARGS__)) vf_value_ = VF_DETAIL_ONE_VALUE(__VA_ARGS__);       \
        (void)sizeof(__typeof__(1 ? self->member : vf_value_));                                    \
        vf_detail_build_store(vf_building_, offsetof(type, member),                                \
                              &(vf_detail_type){VF_DETAIL_WHOLE_OF(self->member)},                 \
                              &(vf_detail_type){VF_DETAIL_WHOLE_OF(vf_value_)}, &vf_value_);       \
    }

#define VF_DETAIL_BUILD(count, ...)                                                                \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_BUILD_PLAIN,  \
                         VF_DETAIL_BUILD_NAMED)(count, __VA_ARGS__)
#define VF_DETAIL_BUILD_PLAIN(count, type) VF_DETAIL_BUILD_FROM(count, type, "", NULL)
#define VF_DETAIL_BUILD_NAMED(count, type, ...)                                                    \
    VF_DETAIL_BUILD_FROM(count, type, #__VA_ARGS__, (&(type){__VA_ARGS__}))
#define VF_DETAIL_BUILD_FROM(count, type, spelling, initial)                                       \
    ((type *)vf_detail_build(&(vf_detail_build_order){VF_HERE, #type, vf_detail_builder_of_##type, \
                                 sizeof(type), _Alignof(type), (size_t)(count), spelling, initial}))
// clang-format on

#endif
