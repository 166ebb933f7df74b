/* What VF_STRUCT and VF_ENUM expand to: a constant descriptor, and its entry in a list. */
#ifndef VFAKE_DETAIL_DESCRIBE_H
#define VFAKE_DETAIL_DESCRIBE_H

#include <vfake/detail/marks.h>

VF_DETAIL_BEGIN_C

/* The list lets a mock find the description of a parameter from the spelling of its type. */
typedef struct vf_detail_listed_type {
    const vf_detail_type *type;
    const char *source; /* the translation unit */
    /* Fills an object with zeroes in its padding and other bytes in its members. It is NULL unless
     * the compiler can do so and a member could hide there. */
    void (*paint_members)(void *object);
} vf_detail_listed_type;

void vf_detail_list_type(const vf_detail_listed_type *listed);

/* The types of members that are listed as (void *, name) and as (uint8_t, name). */
extern const vf_detail_type vf_detail_address_type, vf_detail_byte_type;

/* The type of a member that points at bytes, which a literal may have given. */
extern const vf_detail_type vf_detail_bytes_pointer_type;

/* The type of a member that is listed with a resource's type. */
extern const vf_detail_type vf_detail_resource_type;

VF_DETAIL_END_C

#ifdef __cplusplus
extern "C++" {
namespace vf_detail_cpp {
constexpr const vf_detail_type *unless_resource(const vf_detail_type *type) { return type; }
constexpr const vf_detail_type *unless_resource(const void *) { return &vf_detail_resource_type; }
} // namespace vf_detail_cpp
}
#endif

// clang-format off

/* The descriptor's name: vf_detail_described_vec3, or vf_detail_described_struct_item. */
#define VF_DETAIL_DESCRIPTOR(type) VF_DETAIL_DESCRIPTOR_(VF_DETAIL_TAGGED_##type, type)
#define VF_DETAIL_DESCRIPTOR_(tagged, type) VF_DETAIL_PASTE_DESCRIPTOR(tagged, , type, ~)
#define VF_DETAIL_PASTE_DESCRIPTOR(unused, keyword, name, ...) vf_detail_described_##keyword##name
#define VF_DETAIL_TAGGED_struct ~, struct_,
#define VF_DETAIL_TAGGED_union ~, union_,
#define VF_DETAIL_TAGGED_enum ~, enum_,

#define VF_DETAIL_DESCRIPTION(T, descriptor, item, paint_members, ...)                             \
    static const vf_detail_member descriptor##_members[] = {                                       \
        VF_DETAIL_EACH_METHOD(item, T, __VA_ARGS__) {0, 0, __alignof__(T), 0, 0, VF_DETAIL_ZEROES, 0}}; \
    static const vf_detail_type descriptor = VF_DETAIL_DESCRIBED(T, #T, descriptor##_members);     \
    __attribute__((constructor)) static void descriptor##_is_listed(void) {                        \
        static const vf_detail_listed_type vf_entry_ = {&descriptor, vf_detail_source, paint_members}; \
        vf_detail_list_type(&vf_entry_);                                                           \
    }

/* ---- Enums ---- */

#define VF_DETAIL_ENUMERATOR(T, enumerator) {#enumerator, (int64_t)(enumerator), 0, 0, 0, VF_DETAIL_ZEROES, 0},
#define VF_DETAIL_ENUM(T, descriptor, ...)                                                         \
    VF_DETAIL_DESCRIPTION(T, descriptor, VF_DETAIL_ENUMERATOR, 0, __VA_ARGS__)                     \
    VF_DETAIL_STATIC_ASSERT(__builtin_classify_type(*(T *)0) < 5, "VF_ENUM is for enums and integers")

/* ---- Structs ---- */

/* A member's *alias* is a short name for its type, which keeps the expansion small. C also names the
 * types of an array's rows and items. Those variables are never defined. */
#ifdef __cplusplus
#define VF_DETAIL_DECLARE_ALIAS(alias, x) typedef __typeof__(x) alias;
#define VF_DETAIL_LEAF(alias) VF_DETAIL_ITEM_OF(VF_DETAIL_ITEM_OF(*(alias *)0))
#define VF_DETAIL_IS_PLAIN(alias) (VF_DETAIL_KIND_OF(VF_DETAIL_LEAF(alias)) < 8 && !VF_DETAIL_DECAYS(VF_DETAIL_LEAF(alias)))
#define VF_DETAIL_ALIAS_LAYOUT(alias, name) vf_detail_cpp::named(vf_detail_cpp::layout<alias>(), name)
#define VF_DETAIL_ALIAS_WRITES(alias) \
    std::is_pointer_v<std::remove_all_extents_t<alias>> && !std::is_const_v<std::remove_pointer_t<std::remove_all_extents_t<alias>>>
#define VF_DETAIL_UNLESS_RESOURCE(descriptor) vf_detail_cpp::unless_resource(&descriptor)
#define VF_DETAIL_BEGIN_MARKING(alias, T, type, pointee, role)                                        \
    static constexpr vf_detail_pointee alias##_pointee = vf_detail_cpp::VF_DETAIL_UNWRAP pointee<alias>( \
        std::is_same_v<const volatile vf_detail_cpp::target<alias>, const volatile T> ? #T " *" : #type); \
    static const vf_detail_marking alias##_marking = {role(VF_DETAIL_UNWRAP, &alias##_pointee),
#define VF_DETAIL_IF_BYTES_POINTER(alias) \
    (vf_detail_cpp::points_at_units<alias> || std::is_same_v<const alias, const void *const> ? &vf_detail_bytes_pointer_type : nullptr)
#else
#define VF_DETAIL_DECLARE_ALIAS(alias, x) VF_DETAIL_DECLARE_ALIASES(alias, alias##_row, alias##_item, x)
#define VF_DETAIL_DECLARE_ALIASES(alias, row, item, x)                                             \
    extern __typeof__(x) alias;                                                                    \
    extern __typeof__(VF_DETAIL_ITEM_OF(alias)) row;                                               \
    extern __typeof__(VF_DETAIL_ITEM_OF(row)) item;                                                \
    enum { alias##_kind = VF_DETAIL_ITEM_KIND(alias, row, item) };
#define VF_DETAIL_LEAF(alias) alias##_item
#define VF_DETAIL_IS_PLAIN(alias) alias##_kind != 0 && alias##_kind % 32 < 8
#define VF_DETAIL_ALIAS_LAYOUT(alias, name) {alias##_kind, VF_DETAIL_ITEM_SIZE(alias, alias##_row, alias##_item), sizeof alias, name, 0}
#define VF_DETAIL_ALIAS_WRITES(alias) VF_DETAIL_MAY_WRITE(alias##_item)
#define VF_DETAIL_UNLESS_RESOURCE(descriptor) \
    _Generic(&descriptor, const vf_detail_type *: &descriptor, default: &vf_detail_resource_type)
#define VF_DETAIL_BEGIN_MARKING(alias, T, type, pointee, role) \
    static const vf_detail_marking alias##_marking = {role(pointee, type, VF_DETAIL_HAS_TYPE(*(alias), T) ? #T " *" : #type, alias),
#define VF_DETAIL_IF_BYTES_POINTER(alias) \
    _Generic(alias, const uint8_t *: 1, uint8_t *: 1, const void *: 1, default: 0) && alias##_kind == 5 ? &vf_detail_bytes_pointer_type : 0
#endif

/* `member`, `(type, member)` or `(type, member, mark)` as `, (alias, T, member, sort, type)`. It stays
 * that short because each pass over the list copies it many times. A mark's `type` is `(type, mark)`. */
#define VF_DETAIL_OPEN_MEMBER(T, listed)                                                           \
    , (VF_DETAIL_CAT(vf_detail_m, VF_DETAIL_COUNTER), T,                                           \
       VF_DETAIL_THIRD(VF_DETAIL_PAREN_PROBE listed, VF_DETAIL_TYPED_MEMBER, VF_DETAIL_PLAIN_MEMBER)(listed))
#define VF_DETAIL_PLAIN_MEMBER(member) member, vf_plain,
#define VF_DETAIL_TYPED_MEMBER(listed) VF_DETAIL_TYPED_MEMBER_ listed
#define VF_DETAIL_TYPED_MEMBER_(...) VF_DETAIL_FOURTH(__VA_ARGS__, VF_DETAIL_MARKED_MEMBER, VF_DETAIL_UNMARKED_MEMBER, ~)(__VA_ARGS__)
#define VF_DETAIL_MARKED_MEMBER(type, member, mark) member, vf_marked, (type, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_UNMARKED_MEMBER(type, member) VF_DETAIL_UNQUALIFIED_MEMBER(VF_DETAIL_SECOND(VF_DETAIL_QUALIFIER_##type, type), member)
#define VF_DETAIL_QUALIFIER_const ~,
#define VF_DETAIL_UNQUALIFIED_MEMBER(type, member) VF_DETAIL_SORTED_MEMBER(type, member)
#define VF_DETAIL_SORTED_MEMBER(type, member) member, VF_DETAIL_THIRD(VF_DETAIL_MEMBER_PROBE_##type, vf_address, vf_described), type
#define VF_DETAIL_MEMBER_PROBE_void ~, ~
#define VF_DETAIL_MEMBER_PROBE_uint8_t ~, ~, vf_byte

/* For each sort, the check that it fits the member, and the last fields of its vf_detail_member. */
#define VF_DETAIL_CHECK_vf_plain(alias, T, member, type) VF_DETAIL_MUST_FIT(member, VF_DETAIL_IS_PLAIN(alias))
#define VF_DETAIL_CHECK_vf_byte(alias, T, member, type) VF_DETAIL_MUST_FIT(member, sizeof VF_DETAIL_LEAF(alias) == 1)
#define VF_DETAIL_CHECK_vf_address(alias, T, member, type) VF_DETAIL_MUST_FIT(member, __builtin_classify_type(VF_DETAIL_LEAF(alias)) == 5)
#define VF_DETAIL_CHECK_vf_described(alias, T, member, type) VF_DETAIL_MUST_FIT(member, VF_DETAIL_HAS_TYPE(VF_DETAIL_LEAF(alias), type))
#define VF_DETAIL_CHECK_vf_marked(alias, T, member, type) VF_DETAIL_WITH_MARK(VF_DETAIL_MARKING, alias, T, member, VF_DETAIL_UNWRAP type)
#define VF_DETAIL_FIELDS_vf_plain(alias, type) VF_DETAIL_ALIAS_WRITES(alias), VF_DETAIL_IF_BYTES_POINTER(alias), VF_DETAIL_ALIAS_LAYOUT(alias, 0), 0
#define VF_DETAIL_FIELDS_vf_byte(alias, type) 0, &vf_detail_byte_type, VF_DETAIL_ALIAS_LAYOUT(alias, 0), 0
#define VF_DETAIL_FIELDS_vf_address(alias, type) VF_DETAIL_ALIAS_WRITES(alias), &vf_detail_address_type, VF_DETAIL_ALIAS_LAYOUT(alias, 0), 0
#define VF_DETAIL_FIELDS_vf_described(alias, type) 0, VF_DETAIL_UNLESS_RESOURCE(VF_DETAIL_DESCRIPTOR(type)), VF_DETAIL_ALIAS_LAYOUT(alias, #type), 0
#define VF_DETAIL_FIELDS_vf_marked(alias, type) 0, 0, VF_DETAIL_ALIAS_LAYOUT(alias, 0), &alias##_marking

#define VF_DETAIL_MUST_FIT(member, ...) \
    VF_DETAIL_STATIC_ASSERT(__VA_ARGS__, "VF_STRUCT cannot compare " #member ": describe its own type, and list it as (type, " #member ")");

/* A member that points at its own struct is spelled as that is, since it was declared by its tag. */
#define VF_DETAIL_MARKING(alias, T, member, type, pointee, measure, length, role, ...)             \
    VF_DETAIL_STATIC_ASSERT(VF_DETAIL_HAS_TYPE(VF_DETAIL_LEAF(alias), type) && sizeof(alias) == sizeof(void *), \
                            "VF_STRUCT cannot mark " #member ": a mark is for one pointer, listed with its own type"); \
    VF_DETAIL_IF_PAREN(length, VF_DETAIL_MEMBERS_LENGTH, VF_DETAIL_NOTHING)(alias, T, member, length) \
    VF_DETAIL_BEGIN_MARKING(alias, T, type, pointee, role) VF_DETAIL_IF_PAREN(length, alias##_length, 0), \
        VF_DETAIL_STRING(length), vf_detail_source};
#define VF_DETAIL_MEMBERS_LENGTH(alias, T, member, length)                                         \
    static uint64_t alias##_length(const void *vf_owner) {                                         \
        const T *self = VF_DETAIL_CAST(const T *, vf_owner);                                       \
        return VF_DETAIL_COUNT_OF(self->member, length);                                           \
    }

#define VF_DETAIL_CHECK_MEMBER(T, opened) VF_DETAIL_CHECK_MEMBER_ opened
#define VF_DETAIL_CHECK_MEMBER_(alias, T, member, sort, type) \
    VF_DETAIL_DECLARE_ALIAS(alias, ((T *)0)->member) VF_DETAIL_CHECK_##sort(alias, T, member, type)

#define VF_DETAIL_STRUCT_MEMBER(T, opened) VF_DETAIL_STRUCT_MEMBER_ opened
#define VF_DETAIL_STRUCT_MEMBER_(alias, T, member, sort, type) \
    {#member, __builtin_offsetof(T, member), __alignof__(((T *)0)->member), VF_DETAIL_FIELDS_##sort(alias, type)},

/* No member takes more room than its size, rounded up to the struct's alignment. */
#define VF_DETAIL_MOST_ROOM(T, opened) + (sizeof(VF_DETAIL_FIRST_ opened) + __alignof__(T) - 1) / __alignof__(T)

#if !defined __clang__ && __GNUC__ >= 12
#define VF_DETAIL_OWN_SIZE(T, opened) + sizeof(VF_DETAIL_FIRST_ opened)
#define VF_DETAIL_PADDING(T, descriptor, ...)                                                      \
    enum { descriptor##_has_gap = __builtin_classify_type(*(T *)0) == 12 &&                        \
                                  VF_DETAIL_EACH_METHOD(VF_DETAIL_OWN_SIZE, T, __VA_ARGS__) + 0 != sizeof(T) }; \
    VF_DETAIL_PAINTS_LOCALS static inline void descriptor##_paint(void *vf_object) { VF_DETAIL_PAINT_MEMBERS(descriptor##_has_gap, T, vf_object); }
#define VF_DETAIL_PAINTER(descriptor) descriptor##_has_gap ? descriptor##_paint : 0
#ifdef __cplusplus
#define VF_DETAIL_PAINT_MEMBERS(has_gap, T, object) vf_detail_cpp::paint_members<has_gap, T>(object)
#else
#define VF_DETAIL_PAINT_MEMBERS(has_gap, T, object) VF_DETAIL_COPY_PAINTED(VF_DETAIL_VALUE_TYPE_OF(*(T *)0), object)
#endif
#else
#define VF_DETAIL_PADDING(...)
#define VF_DETAIL_PAINTER(descriptor) 0
#endif

#define VF_DETAIL_STRUCT(T, descriptor, ...) \
    VF_DETAIL_STRUCT_(T, descriptor VF_DETAIL_EACH_METHOD(VF_DETAIL_OPEN_MEMBER, T, __VA_ARGS__))
#define VF_DETAIL_STRUCT_(...) \
    VF_DETAIL_IF_PAREN(VF_DETAIL_THIRD(__VA_ARGS__, ~), VF_DETAIL_OPENED_STRUCT, VF_DETAIL_LONG_STRUCT)(__VA_ARGS__)
#define VF_DETAIL_LONG_STRUCT(T, ...) VF_DETAIL_STATIC_ASSERT(0, "VF_STRUCT lists more than 100 members of " #T)
#define VF_DETAIL_OPENED_STRUCT(T, descriptor, ...)                                                \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_CHECK_MEMBER, T, __VA_ARGS__)                                  \
    VF_DETAIL_PADDING(T, descriptor, __VA_ARGS__)                                                  \
    VF_DETAIL_BEGIN_MISMATCH                                                                       \
    VF_DETAIL_DESCRIPTION(T, descriptor, VF_DETAIL_STRUCT_MEMBER, VF_DETAIL_PAINTER(descriptor), __VA_ARGS__) \
    VF_DETAIL_END_MISMATCH                                                                         \
    VF_DETAIL_STATIC_ASSERT(VF_DETAIL_EACH_METHOD(VF_DETAIL_MOST_ROOM, T, __VA_ARGS__) + 0 >= sizeof(T) / __alignof__(T), \
                            "VF_STRUCT leaves out a member of " #T ": list them all, at most 100")
// clang-format on

#endif
