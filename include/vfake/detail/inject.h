/* What the macros of <vfake/inject.h> expand to. */
#ifndef VFAKE_DETAIL_INJECT_H
#define VFAKE_DETAIL_INJECT_H

#include <vfake/detail/value.h>

typedef struct vf_request {
    const char *site, *source, *type, *name;
    vf_shape shape;
    size_t alignment;
    bool is_enum, is_parameter;
} vf_request;

typedef struct vf_fixture {
    const char *site, *source, *type;
    size_t size;
    void (*make)(void *value);
    bool is_service;
} vf_fixture;

/* An integer type is compatible with an enum that it underlies; another enum is not. */
enum vf_detail_unsigned_enum { VF_DETAIL_LARGE = 0x7FFFFFFF };
enum vf_detail_signed_enum { VF_DETAIL_SMALL = -0x7FFFFFFF };
#define VF_DETAIL_IS_ENUM(type)                                                               \
    (__builtin_types_compatible_p(type, unsigned) + __builtin_types_compatible_p(type, int) > \
     __builtin_types_compatible_p(type, enum vf_detail_unsigned_enum) +                       \
         __builtin_types_compatible_p(type, enum vf_detail_signed_enum))

// clang-format off
#define VF_DETAIL_REQUEST(type, spelling, name, is_parameter)                                      \
    (&(vf_request){VF_HERE, __BASE_FILE__, spelling, name,                                         \
                   VF_DETAIL_SHAPE(*(__typeof__(type) *)0), _Alignof(type),                        \
                   VF_DETAIL_IS_ENUM(type), is_parameter})

#define VF_DETAIL_GET(type, spelling, name, is_parameter)                                          \
    (*(__typeof__(type) *)vf_detail_get(VF_DETAIL_REQUEST(type, spelling, name, is_parameter)))

#define VF_DETAIL_FIXTURE(...) VF_DETAIL_FIXTURE_(__VA_ARGS__)
#define VF_DETAIL_FIXTURE_(type, spelling, is_service, id)                                         \
    static __typeof__(type) vf_fixture_##id(void);                                                 \
    static void vf_make_##id(void *vf_value_) {                                                    \
        __builtin_memcpy(vf_value_, (__typeof__(type)[1]){vf_fixture_##id()}, sizeof(type));       \
    }                                                                                              \
    __attribute__((constructor)) static void vf_register_fixture_##id(void) {                      \
        static const vf_fixture vf_fixture_ = {VF_HERE, __BASE_FILE__, spelling, sizeof(type),     \
                                               vf_make_##id, is_service};                          \
        vf_detail_register_fixture(&vf_fixture_);                                                  \
    }                                                                                              \
    static __typeof__(type) vf_fixture_##id(void)
// clang-format on

void vf_detail_register_fixture(const vf_fixture *fixture);
void *vf_detail_get(const vf_request *request);
void vf_detail_supply(const vf_request *request, const void *value);
void *vf_detail_latest(const char *type);

#endif
