/* What the macros of <vfake/data.h> expand to. */
#ifndef VFAKE_DETAIL_DATA_H
#define VFAKE_DETAIL_DATA_H

#include <vfake/detail/stop.h>
#include <vfake/detail/value.h>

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
        sizeof(__typeof__((__typeof__(type)[]){__VA_ARGS__})) / sizeof(type), sizeof(type), spelling))
// clang-format on

int64_t vf_detail_any_int(const char *site, const int64_t range[2]);
uint64_t vf_detail_any_uint(const char *site, const uint64_t range[2]);
bool vf_detail_any_bool(const char *site);
double vf_detail_any_real(const char *site, const double range[2]);
void *vf_detail_any_of(const char *site, const volatile void *items, size_t count, size_t size,
                       const char *spelling);
int64_t vf_detail_any_timestamp(const char *site);
unsigned char *vf_detail_any_bytes(const char *site, size_t size);
char *vf_detail_any_text(const char *site, const size_t range[2]);
char *vf_detail_any_words(const char *site, size_t count);
char *vf_detail_any_name(const char *site, vf_detail_name_form form);
char *vf_detail_any_uuid(const char *site);
VF_DETAIL_ENDS_TEST void vf_detail_discard(const char *site);

#define VF_DETAIL_DECAYED(x) __typeof__((void)0, (x))

/* ---- Arrays ---- */

typedef struct vf_array_options {
    const char *site;
    size_t count;
    bool distinct;
} vf_array_options;

typedef struct vf_fill vf_fill;

// clang-format off
#define VF_DETAIL_ANY_ARRAY(name, expression, ...)                                                 \
    typedef VF_DETAIL_DECAYED(expression) vf_item_of_##name; /* clang needs it outside */ \
    struct { vf_item_of_##name *items; size_t count; } name;                        \
    do {                                                                                           \
        vf_fill *vf_fill_##name = vf_detail_array_begin(                                           \
            &(vf_array_options){.site = VF_HERE, __VA_ARGS__}, VF_DETAIL_STRING(__VA_ARGS__),      \
            VF_DETAIL_SHAPE(*name.items), _Alignof(__typeof__(*name.items)));                      \
        while (vf_detail_array_wants(vf_fill_##name))                                              \
            vf_detail_array_offer(vf_fill_##name, (__typeof__(*name.items)[1]){expression});       \
        name.items = vf_detail_array_end(vf_fill_##name, &name.count);                             \
    } while (0)
// clang-format on

vf_fill *vf_detail_array_begin(const vf_array_options *options, const char *spelling,
                               vf_shape shape, size_t alignment);
bool vf_detail_array_wants(vf_fill *fill);
void vf_detail_array_offer(vf_fill *fill, const void *item);
void *vf_detail_array_end(const vf_fill *fill, size_t *count);

/* ---- Builders ---- */

typedef struct vf_build vf_build;

typedef struct vf_built_member {
    size_t offset;
    vf_shape shape;
    bool is_char_array;
} vf_built_member;

typedef struct vf_build_request {
    const char *site, *type;
    void (*generate)(vf_build *build, const void *object);
    size_t size, alignment, count;
    const char *spelling; /* of the named members */
    const void *initial;
} vf_build_request;

// clang-format off
#define VF_DETAIL_BUILDER(type, ...)                                                               \
    VF_DETAIL_INLINE void vf_builder_##type(vf_build *vf_build_, const void *vf_object_) {         \
        const type *const self = vf_object_;                                                       \
        VF_DETAIL_EACH_METHOD(VF_DETAIL_MEMBER, type, __VA_ARGS__)                                 \
    }                                                                                              \
    struct vf_build

#define VF_DETAIL_MEMBER(type, member) VF_DETAIL_MEMBER_(type, VF_DETAIL_UNWRAP member)
#define VF_DETAIL_MEMBER_(...) VF_DETAIL_MEMBER__(__VA_ARGS__)
#define VF_DETAIL_MEMBER__(type, member, ...)                                                      \
    if (vf_detail_build_wants(vf_build_, #member)) {                                               \
        VF_DETAIL_DECAYED((__VA_ARGS__)) vf_value_ = (__VA_ARGS__);                             \
        (void)sizeof(__typeof__(1 ? self->member : vf_value_)); /* their types must agree */       \
        vf_detail_build_store(                                                                     \
            vf_build_,                                                                             \
            &(vf_built_member){offsetof(type, member), VF_DETAIL_SHAPE(self->member),                    \
                         _Generic(&self->member, const char (*)[]: true, default: false)},         \
            VF_DETAIL_SHAPE(vf_value_), &vf_value_);                                               \
    }

#define VF_DETAIL_BUILD(count, ...)                                                                \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_BUILD_PLAIN,  \
                         VF_DETAIL_BUILD_NAMED)(count, __VA_ARGS__)
#define VF_DETAIL_BUILD_PLAIN(count, type) VF_DETAIL_BUILD_FROM(count, type, "", NULL)
#define VF_DETAIL_BUILD_NAMED(count, type, ...)                                                    \
    VF_DETAIL_BUILD_FROM(count, type, #__VA_ARGS__, (&(type){__VA_ARGS__}))
#define VF_DETAIL_BUILD_FROM(count, type, spelling, initial)                                       \
    ((type *)vf_detail_build(&(vf_build_request){VF_HERE, #type, vf_builder_##type, sizeof(type),  \
                                                 _Alignof(type), (size_t)(count), spelling, initial}))
// clang-format on

void *vf_detail_build(const vf_build_request *request);
bool vf_detail_build_wants(vf_build *build, const char *member);
void vf_detail_build_store(vf_build *build, const vf_built_member *member, vf_shape shape,
                           const void *value);

#endif
