/* What the mock macros hand to the library. */
#ifndef VFAKE_DETAIL_MOCK_TYPES_H
#define VFAKE_DETAIL_MOCK_TYPES_H

#include <vfake/detail/assert.h>

typedef void (*vf_function)(void);

/* ---- Signatures ---- */

typedef enum vf_mark {
    VF_MARK_NONE,
    VF_MARK_STRING,
    VF_MARK_BYTES,
    VF_MARK_POINTEE,
    VF_MARK_FORMATTED /* text that the mock holds already */
} vf_mark;

typedef struct vf_parameter {
    const char *name;
    uint32_t offset, size; /* in the call's record */
    uint8_t kind, alignment;
    uint8_t mark, pointee_kind;
    uint32_t extent;    /* the index of a VF_BYTES length, or the size of a VF_POINTEE */
    uint32_t item_size; /* of a VF_POINTEE: less than its extent if that is an array */
} vf_parameter;

typedef struct vf_signature {
    const char *name;
    const vf_parameter *parameters; /* a method's first is self */
    uint32_t parameter_count, call_size, call_alignment, result_size;
} vf_signature;

typedef struct vf_mock_type {
    const char *name; /* the resource's; NULL for a function */
    const char *site;
    const vf_signature *signatures;
    size_t signature_count;
    vf_function wrapped;
    const vf_impl *impl; /* the thunks */
    size_t impl_size;
    const char *source; /* the translation unit */
    const struct vf_mock_type *next;
} vf_mock_type;

typedef struct vf_member {
    size_t count;
    void *calls;
    struct vf_method *method;     /* NULL until it is used */
    struct vf_mock *mock;         /* for a function, likewise */
    const vf_mock_type *function; /* NULL for a method */
} vf_member;

/* ---- Matchers ---- */

typedef enum vf_match {
    VF_MATCH_UNSET,
    VF_MATCH_ANYTHING,
    VF_MATCH_RELATION,
    VF_MATCH_NEAR,
    VF_MATCH_CONTAINS,
    VF_MATCH_BYTES,
    VF_MATCH_SAME,
    VF_MATCH_WHERE
} vf_match;

typedef struct vf_matcher {
    /* A plain value written in a matcher's place lands here, and the compiler prints this type. */
    const struct vf_write_a_matcher_such_as_VF_EQ *plain;
    uint8_t match, relation, kind, size, indirections;
    union {
        uint64_t bits;
        unsigned char real[sizeof(long double)];
        const char *text;
        vf_resource resource;
        struct {
            double expected, tolerance;
        } near;
        struct {
            const void *data;
            size_t size;
        } bytes;
        struct {
            bool (*predicate)(const void *argument, void *context);
            void *context;
        } where;
    } as;
} vf_matcher;

/* How every member's `when` is laid out. */
typedef struct vf_when {
    const void *vf_first;
    vf_matcher matchers[];
} vf_when;

/* ---- Calls ---- */

/* The function that must answer a call, or NULL if the result has been filled in. */
typedef struct vf_forward {
    vf_function function;
    void *outer_context; /* for vf_detail_forwarded, after the function */
} vf_forward;

vf_forward vf_detail_method_call(size_t member_offset, void *call, void *result);
vf_forward vf_detail_function_call(vf_member *member, void *call, void *result);
void vf_detail_forwarded(void *outer_context);

#endif
