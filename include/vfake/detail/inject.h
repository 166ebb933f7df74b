/* What the macros of <vfake/inject.h> expand to. */
#ifndef VFAKE_DETAIL_INJECT_H
#define VFAKE_DETAIL_INJECT_H

#include <vfake/detail/type.h>

VF_DETAIL_INSIST_ON_PADDING

/* A type that a line of the user's asks for, supplies or makes. */
typedef struct vf_detail_wanted {
    const char *site;
    const char *source; /* This is the translation unit. */
    vf_detail_type type;
    size_t alignment;
    bool is_enum;
} vf_detail_wanted;

typedef struct vf_detail_fixture {
    vf_detail_wanted made;
    void (*make)(void *value);
    bool is_service;
} vf_detail_fixture;

void vf_detail_register_fixture(const vf_detail_fixture *fixture);
void *vf_detail_get(const vf_detail_wanted *wanted, const char *name, bool is_parameter);
void vf_detail_supply(const vf_detail_wanted *wanted, const void *value);
void *vf_detail_latest(const char *type);

// clang-format off

/* An integer type is compatible with every enum that it underlies, but two enums never are. So
 * there is one enum here for each size and sign, whatever -fshort-enums does to the user's. */
#define VF_DETAIL_EACH_ENUM_BASE(f, type)                                                          \
    f(type, u8, unsigned char, 0xFF) f(type, s8, signed char, -0x7F)                               \
    f(type, u16, unsigned short, 0xFFFF) f(type, s16, short, -0x7FFF)                              \
    f(type, u32, unsigned, 0x7FFFFFFF) f(type, s32, int, -0x7FFFFFFF)                              \
    f(type, u64, uint64_t, 0x7FFFFFFFFFFFFFFF) f(type, s64, int64_t, -0x7FFFFFFFFFFFFFFF)
#define VF_DETAIL_DEFINE_ENUM(type, id, base, value)                                               \
    __extension__ enum __attribute__((packed)) vf_detail_enum_##id { VF_DETAIL_ENUM_##id = value };
VF_DETAIL_EACH_ENUM_BASE(VF_DETAIL_DEFINE_ENUM, ~)
#define VF_DETAIL_IS_ENUM_OVER(type, id, base, value)                                              \
    | (__builtin_types_compatible_p(type, base) > __builtin_types_compatible_p(type, enum vf_detail_enum_##id))

#define VF_DETAIL_WANTED(wanted)                                                                   \
    {VF_HERE, vf_detail_source,                                                                       \
     {VF_DETAIL_WHOLE_OF(*(__typeof__(wanted) *)0), .name = VF_DETAIL_STRING(wanted)},             \
     _Alignof(wanted), 0 VF_DETAIL_EACH_ENUM_BASE(VF_DETAIL_IS_ENUM_OVER, wanted)}

#define VF_DETAIL_GET(type, is_parameter, ...)                                                     \
    (*(__typeof__(type) *)vf_detail_get(&(const vf_detail_wanted)VF_DETAIL_WANTED(type),           \
                                        __VA_ARGS__, is_parameter))

#define VF_DETAIL_FIXTURE(...) VF_DETAIL_FIXTURE_(__VA_ARGS__)
#define VF_DETAIL_FIXTURE_(type, is_service, id)                                                   \
    static __typeof__(type) vf_detail_fixture_body_##id(void);                                     \
    static void vf_detail_fixture_make_##id(void *vf_value_) {                                     \
        __builtin_memcpy(vf_value_, (__typeof__(type)[1]){vf_detail_fixture_body_##id()},          \
                         sizeof(type));                                                            \
    }                                                                                              \
    __attribute__((constructor)) static void vf_detail_fixture_start_##id(void) {                  \
        static const vf_detail_fixture vf_fixture_ = {VF_DETAIL_WANTED(type),                      \
                                                      vf_detail_fixture_make_##id, is_service};    \
        vf_detail_register_fixture(&vf_fixture_);                                                  \
    }                                                                                              \
    static __typeof__(type) vf_detail_fixture_body_##id(void)
// clang-format on

#endif
