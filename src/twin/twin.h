/* Twins. A twin's calls have the same records as a mock's, and mock/record.h copies and prints
 * them. Each file calls only those above it in this list.
 *
 *     plan.c      works out what each part of a method's call is to a twin
 *     twin.c      keeps the test's twins, and the journal of their latest calls
 *     sides.c     gives each side its own arguments, and the caller the first side's answer
 *     compare.c   finds where the two answers differ
 *     call.c      makes one call on both sides
 *     draw.c      draws the arguments of one call
 *     explore.c   makes a generated sequence of calls
 *
 * Each function here needs the library's lock, unless it says otherwise. */
#ifndef VFAKE_TWIN_TWIN_H
#define VFAKE_TWIN_TWIN_H

#include <vfake/twin.h>

#include "mock/record.h"
#include "scope/scope.h"

enum { VF_FIRST_SIDE, VF_SECOND_SIDE, VF_SIDES };

enum { VF_MOST_TWIN_PARAMETERS = 17 };

/* Drawn text begins with one of the first four letters, and each overwriting moves that on by four.
 */
enum { VF_FIRST_LETTERS = 4, VF_MOST_OVERWRITINGS = 5 };

/* ---- plan.c ---- */

typedef enum vf_twin_role {
    VF_TWIN_VALUE,    /* a number, or an array of char */
    VF_TWIN_POINTER,  /* text or an address, with no mark */
    VF_TWIN_BUFFER,   /* a marked pointer */
    VF_TWIN_RESOURCE, /* a vf_resource, or one whose type has a VF_TWIN */
    VF_TWIN_STRUCT,   /* one that VF_STRUCT describes in full */
    VF_TWIN_UNKNOWN   /* any other struct */
} vf_twin_role;

/* A *part* is a parameter, the result, a struct's member, or each item behind a marked pointer. */
typedef struct vf_twin_part {
    vf_twin_role role;
    const char *name; /* It is NULL for the result, and an item has its pointer's. */
    vf_detail_type type;
    uint32_t offset;  /* in the record or the struct */
    bool is_writable; /* It points at a function, or at something that is not const. */
    bool is_output;   /* It is marked VF_OUT. */
    bool is_shared;   /* It is a parameter whose length is spelt 0, so the sides share it. */
    bool hides_parts; /* It has no mark, and points at a struct that the sides can't share. */

    const vf_detail_twin_type *twin;       /* a resource's, or NULL for a vf_resource */
    const struct vf_twin_members *members; /* a struct's */

    /* These are for a buffer. A parameter has an index, and a member has a marking. */
    const vf_detail_pointee *pointee;
    const struct vf_twin_part *item;
    const vf_detail_marking *marking;
    size_t index;
} vf_twin_part;

typedef struct vf_twin_members {
    const struct vf_twin_members *older;
    const vf_detail_member *described;
    const char *source;
    bool are_values; /* None of them holds a pointer or a resource. */
    bool are_shared; /* None of them holds a resource or a writable pointer. */
    size_t count;
    vf_twin_part parts[];
} vf_twin_members;

/* What explore.c has seen of one method. */
typedef struct vf_twin_tally {
    struct vf_twin_plan *next;
    size_t calls;
    bool is_listed, has_answered, was_skipped;
    bool had_target;  /* There was a twin to call it on. */
    bool gave_shared; /* Both sides gave one resource, which is no twin. */
    size_t error_count;
    struct {
        vf_status panic;
        int64_t result;
    } errors[4];
} vf_twin_tally;

typedef struct vf_twin_plan {
    vf_call_layout layout;         /* The journal keeps its copies. It must be the first member. */
    vf_detail_signature signature; /* Here a VF_OUT parameter has a pointee like any other. */
    const vf_detail_twin_type *type;
    vf_detail_twin_method *method;
    uint32_t to_split; /* This has a bit for each parameter, but `self`, that is no plain value. */
    bool compares_values, compares_errno;
    vf_twin_tally tally;
    vf_twin_part parts[]; /* The result's comes last. */
} vf_twin_plan;

/* NULL if the type has no VF_TWIN. */
const vf_detail_twin_type *vf_twin_type_named(const char *name, const char *source);

vf_twin_plan *vf_twin_plan_new(const vf_detail_twin_type *type, vf_detail_twin_method *method);

static inline vf_twin_plan *vf_twin_plan_of(const vf_detail_twin_type *type,
                                            vf_detail_twin_method *method) {
    return method->plan ? method->plan : vf_twin_plan_new(type, method);
}

static inline const vf_twin_part *vf_twin_result(const vf_twin_plan *plan) {
    return &plan->parts[plan->signature.parameter_count];
}

static inline bool vf_twin_is_dispose(const vf_twin_plan *plan) {
    return plan->method == plan->type->methods[plan->type->method_count - 1];
}

static inline bool vf_twin_holds_only_values(const vf_twin_part *part) {
    return part->role == VF_TWIN_VALUE || (part->members && part->members->are_values);
}

/* The bytes behind a buffer's pointer, or SIZE_MAX if no object has so many. Text counts its NUL.
 * `owner` is the record or the struct that holds the pointer. */
size_t vf_twin_buffer_size(const vf_twin_part *buffer, const char *owner);

/* How many of a buffer's bytes are whole items. What VF_BYTES marks has at most one struct, since a
 * flexible array may follow that. */
static inline size_t vf_twin_items_size(const vf_twin_part *buffer, size_t size) {
    const size_t step = buffer->item->type.size;
    return buffer->pointee->mark == VF_DETAIL_AS_BYTES && size > step ? step : size - size % step;
}

/* Whether it is a member that is marked VF_BYTES(0), of which only the address counts. */
static inline bool vf_twin_is_shared(const vf_twin_part *part) {
    return part->marking && vf_marking_is_shared(part->marking);
}

/* Says why a twin can't take that part, and what to add. */
void vf_twin_explain_refusal(vf_text *out, const vf_twin_plan *plan, const vf_twin_part *part,
                             const vf_twin_part *owner);

/* ---- twin.c ---- */

struct vf_twin_pair;

/* A tape's recorder or stand-in is a twin with no second side, whose calls go to this function. */
typedef struct vf_twin_tape {
    vf_status (*call)(struct vf_twin_pair *pair, vf_detail_twin_method *method, char *records);
    bool is_stand_in;
} vf_twin_tape;

/* A twin's handle points at its pair. */
typedef struct vf_twin_pair {
    vf_entry by_sides, by_address, by_side[VF_SIDES];
    const vf_detail_twin_type *type;
    vf_resource sides[VF_SIDES];
    size_t number; /* Reports count the test's twins from 1. */
    struct vf_twin_pair *older;
    /* The parent's method gave this twin. Following parents leads to the root, which has none. */
    const struct vf_twin_pair *parent, *root;
    const vf_twin_plan *giver; /* the method that gave it first, or NULL */
    bool has_ended;            /* It is disposed, so a provider may use its handle anew. */
    bool has_come_again;       /* That method has given it more than once. */

    /* These are for tapes. Only a root has the first two, and each may be NULL. */
    vf_twin_tape *tape;
    vf_text *differences; /* It takes the lines that would otherwise fail the test. */
    size_t number_on_tape;
    bool is_spent; /* The tape has seen it disposed. */
} vf_twin_pair;

/* The number that reports give it. */
static inline size_t vf_twin_number(const vf_twin_pair *pair) {
    return pair->number_on_tape ? pair->number_on_tape : pair->number;
}

static inline bool vf_are_one_resource(vf_resource a, vf_resource b) {
    return a.handle == b.handle && a.impl == b.impl;
}

static inline vf_resource vf_twin_resource(const vf_twin_pair *pair) {
    return (vf_resource){vf_handle_from_pointer(pair), pair->type->thunks};
}

/* The same two resources always give the same pair. `parent` may be NULL. */
vf_twin_pair *vf_twin_pair_for(const vf_detail_twin_type *type, vf_resource first,
                               vf_resource second, const vf_twin_pair *parent);

/* Returns NULL if the resource is no twin. With `may_be_stale`, it may be any bytes at all. */
vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale);

/* The twin under the parent's root, not ended, that has this resource on that side; or NULL. */
vf_twin_pair *vf_twin_with_side(const vf_twin_pair *parent, int side, vf_resource resource);

void vf_twin_end(vf_twin_pair *pair);

/* The test's twins, from the newest by `older`. */
vf_twin_pair *vf_newest_twin(void);

static inline bool vf_side_is_disposed(vf_resource side) {
    return side.impl->is_disposed && side.impl->is_disposed(side);
}

/* Whether the provider itself knows what is disposed. A spy or a twin in front of it always seems
 * to. */
bool vf_side_tracks_disposal(vf_resource side);

/* Adds lines if only one side is disposed, as far as the first can tell. Call it with no lock. */
void vf_twin_compare_disposal(vf_text *details, const vf_twin_pair *pair);

/* If the call's arguments last until the test ends, the journal can show more of them. */
void vf_twin_note_call(const vf_twin_plan *plan, const char *record, bool arguments_last,
                       vf_status panic);

/* Notes constant text or items that were drawn for a call. `item_size` is 0 for text. */
void vf_twin_lend(char *bytes, size_t size, size_t item_size);

/* Overwriting all that was lent shows whether a side has kept a pointer in place of a copy. */
bool vf_twin_can_overwrite(void);
void vf_twin_overwrite(void);

/* A tape would show neither that nor what an output held before its call. So once a test has set
 * this, it lends nothing, and draws zeroes for each buffer that the function calls an output. */
typedef bool vf_output_test(const vf_twin_plan *plan, const vf_twin_part *buffer);
vf_output_test **vf_twin_tapes_outputs(void);

/* Fails the test over the call that was noted last. */
void vf_twin_report(const vf_detail_twin_type *type, const char *headline, const vf_text *details);

/* After a report, calls go only to the first side, since the second no longer matches it. */
bool vf_twins_have_parted(void);

/* ---- sides.c ---- */

/* A *region* is the caller's memory behind one marked pointer. */
typedef struct vf_twin_region {
    const vf_twin_part *buffer;
    const char *owner; /* the record or the struct that holds the pointer */
    char *start;
    size_t size;
    unsigned holds;
} vf_twin_region;

/* An array that grows in the call's arena. */
#define VF_TWIN_LIST(type)      \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

typedef struct vf_twin_call {
    vf_twin_plan *plan;
    vf_twin_pair *self;
    char *caller, *sides[VF_SIDES]; /* These are records. */
    vf_arena memory;
    VF_TWIN_LIST(vf_twin_region) regions;
    VF_TWIN_LIST(struct vf_twin_block) blocks;
    VF_TWIN_LIST(struct vf_twin_patch) patches;
    VF_TWIN_LIST(struct vf_twin_unmarked) unmarked;
    vf_text problem;
    bool is_refused;
} vf_twin_call;

/* Fills in the sides' records. It sets `is_refused` if the call can't be made twice. */
void vf_twin_split(vf_twin_call *call);

/* Where that side has its copy of the caller's memory. It is the same place if there is no copy. */
char *vf_twin_to_side(const vf_twin_call *call, int side, const char *address);

/* Whether the side's pointer is still what the caller had at `before`, which may be NULL. */
bool vf_twin_pointer_is_unchanged(const vf_twin_call *call, int side, const char *pointer,
                                  const char *before);

/* The side's pointer as the caller would have it: one into a copy leads to the original. */
const char *vf_twin_pointer_meant(const vf_twin_call *call, int side, const char *pointer,
                                  const char *before);

/* Whether the place holds a resource after the call. A place that a side has left alone may hold
 * rubbish. */
bool vf_twin_holds_resource(const char *place, const char *before);

/* Call this as each side returns or panics. It notes an overrun. For the second side it copies what
 * the answer points at, which the first side's call may change. */
void vf_twin_side_returned(vf_twin_call *call, int side, bool has_answered);

/* Gives the caller the first side's answer, with each resource in it as a twin. */
void vf_twin_join(vf_twin_call *call);

void vf_twin_free_sides(vf_twin_call *call);

/* ---- compare.c ---- */

/* Adds lines about the first difference to the call's problem. Even without `compares_values`, both
 * sides must give a resource or neither, since a twin needs two. */
void vf_twin_compare(vf_twin_call *call, bool compares_values);

/* A word of a name begins the name, or follows an underscore, or has a capital. `word` is in small
 * letters, and may be only the start of one unless `is_whole`. */
bool vf_name_has_word(const char *name, const char *word, bool is_whole);

/* Gives true, and the number that stands for it, if the record's result says that a call failed. */
bool vf_twin_result_is_error(const vf_twin_plan *plan, const char *record, int64_t *error);

void vf_twin_compare_errno(vf_twin_call *call, int before, const int after[VF_SIDES]);

/* ---- call.c ---- */

/* No provider sets this errno. The caller's own could hide that only one side has set it again. */
enum { VF_UNSET_ERRNO = 0x7E57 };

/* As vf_detail_twin_call, but it returns the status of the first side's panic, or VF_OK. Call it
 * with no lock. */
vf_status vf_twin_make_call(vf_detail_twin_method *method, char *records, bool arguments_last);

/* The same within the turn, and for a recorder on its one side. */
vf_status vf_twin_call_sides(vf_detail_twin_method *method, char *records, bool arguments_last);

/* ---- draw.c. Call these between vf_draw_begin and vf_draw_end, unless they draw nothing. ---- */

enum { VF_DEEPEST_DRAWN = 4, VF_REMEMBERED = 16 };

typedef struct vf_explorer {
    vf_twin_pair *root;
    size_t newest_before; /* Twins up to this number are the test's own to dispose. */
    bool is_ending;
    VF_ARRAY(vf_twin_plan *) plans;
    /* While this has calls left, they all go to one method. That fills whatever has a capacity. */
    struct {
        size_t plan, calls;
    } burst;
    int64_t remembered[VF_REMEMBERED];
    size_t remembered_count;

    /* These are for the call that is being drawn. */
    vf_twin_plan *plan;
    char *record;
    VF_ARRAY(struct vf_integer_slot) integers;
    VF_ARRAY(struct vf_sized_buffer) buffers;
    bool lacks_resource;
} vf_explorer;

typedef enum vf_twin_use { VF_AS_ARGUMENT, VF_AS_SELF, VF_TO_DISPOSE } vf_twin_use;

bool vf_one_in(uint64_t count);

/* Adds a line if the method needs a VF_TWIN_DRAW that it lacks. */
void vf_refuse_if_undrawable(vf_text *problem, const vf_twin_plan *plan);

/* Whether the pair is live, and can be used so. `type` may be NULL, for any. */
bool vf_can_use_live(const vf_explorer *self, const vf_twin_pair *pair,
                     const vf_detail_twin_type *type, vf_twin_use use);

/* It gives a zeroed resource if there is no twin to use. */
vf_resource vf_draw_twin(const vf_explorer *self, const vf_detail_twin_type *type, vf_twin_use use);

/* Makes a record for a call of that method, with no arguments yet. */
void vf_begin_drawn_call(vf_explorer *self, vf_twin_plan *plan, vf_resource target);
void vf_draw_arguments(vf_explorer *self);

/* After a VF_TWIN_DRAW, grows the buffers to fit. It returns a part that the block had to set and
 * has not, or else NULL. */
const vf_twin_part *vf_settle_arguments(vf_explorer *self);

/* Call this once the call has returned. */
void vf_lend_buffers(const vf_explorer *self);

/* Later draws favour the numbers that the call has given. */
void vf_remember_answer(vf_explorer *self);

#endif
