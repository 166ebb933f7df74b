/* Matchers and a stub's options, as plain data. */
#ifndef VFAKE_DETAIL_MOCK_MATCHER_H
#define VFAKE_DETAIL_MOCK_MATCHER_H

#include <vfake/detail/describe.h>
#include <vfake/detail/site.h>

VF_DETAIL_BEGIN_C

/* A count or a size. Both int and size_t convert to this type without a warning. */
typedef long double vf_detail_amount;

/* ---- Matchers ---- */

/* The functions of one kind of matcher, which src/mock/match/match.h lists. */
typedef struct vf_detail_matcher_ops vf_detail_matcher_ops;
extern const vf_detail_matcher_ops vf_detail_anything, vf_detail_related, vf_detail_containing,
    vf_detail_starting, vf_detail_same_resource, vf_detail_accepted, vf_detail_pointing_to,
    vf_detail_all_of, vf_detail_either, vf_detail_not;

typedef struct vf_matcher {
    /* A plain value written in a matcher's place lands here, and the compiler prints this type. */
    const struct vf_write_a_matcher_such_as_VF_EQ *plain;
    const vf_detail_matcher_ops *ops; /* NULL if no matcher was written */
    uint8_t relation;
    uint8_t kind, size;      /* of a relation's value */
    vf_detail_extent extent; /* as in a vf_detail_operand */
    union {
        unsigned char value[sizeof(long double) < sizeof(vf_resource) ? sizeof(vf_resource)
                                                                      : sizeof(long double)];
        vf_resource resource;
        struct {
            const void *data;
            size_t size;
        } bytes;
        struct {
            const void *address;
            /* In C++, how far from there a pointer to a base or a derived class may lead, or 0. */
            ptrdiff_t reach;
        } object;
        struct {
            bool (*predicate)(const void *argument, void *context);
            void *context;
        } where;
        const struct vf_detail_parts *parts;
    } as;
} vf_matcher;

/* `spelling` is that of a pointer, in which to look for a literal; or NULL. The first function
 * takes only an integer, and the second takes any value. */
vf_matcher vf_detail_match_integer(const void *value, vf_detail_shape shape, const char *spelling);
vf_matcher vf_detail_match_relation(const void *value, vf_detail_shape shape, const char *spelling);
vf_matcher vf_detail_match_near(vf_detail_operand value, vf_detail_operand tolerance);
vf_matcher vf_detail_match_text(const vf_detail_matcher_ops *ops, const char *text,
                                vf_detail_extent extent);
vf_matcher vf_detail_match_bytes(const void *data, vf_detail_amount size);
vf_matcher vf_detail_match_objects(const vf_detail_type *type, const void *objects, size_t count,
                                   bool is_widened, const char *spelling);
vf_matcher vf_detail_match_field(vf_detail_type owner, vf_detail_member field, vf_matcher matcher);

/* The matchers end with one that has a relation and no ops. */
vf_matcher vf_detail_match_composite(const vf_detail_matcher_ops *ops, const vf_matcher *matchers);

/* ---- A stub's options ---- */

/* The code for outputs. Only an output points at it, so firmware without one leaves it out. */
extern const struct vf_detail_output_ops vf_detail_writing;

/* Something that a stub writes through a pointer parameter. */
typedef struct vf_detail_output {
    unsigned number;  /* Outputs are written in the order of their numbers. */
    int parameter;    /* its index */
    int room;         /* the index of the parameter that limits the size, or -1 */
    size_t offset;    /* from where the parameter points */
    size_t item_size; /* The size must be a multiple of it. */
    const void *data;
    vf_detail_amount size;
    const struct vf_detail_output_ops *ops;
} vf_detail_output;

typedef struct vf_detail_results {
    const void *values;
    size_t count;
} vf_detail_results;

enum { VF_DETAIL_MOST_OUTPUTS = 16 };

/* The options that every member has, with the same layout whatever the type of `does`. */
#define VF_DETAIL_OPTION_FIELDS(function)                       \
    vf_detail_amount times, after;                              \
    function does;                                              \
    void *context;                                              \
    const vf_detail_results *vf_each;                           \
    const vf_detail_output *vf_outputs[VF_DETAIL_MOST_OUTPUTS]; \
    int sets_errno;                                             \
    bool fault, forwards, leaves, vf_first;

VF_DETAIL_END_C

#endif
