/* What the assertions share, with each other and with the checks on mocks. Every assertion calls
 * vf_note_check first, and ends with VF_VERDICT or VF_FAIL_AT. */
#ifndef VFAKE_ASSERT_ASSERT_H
#define VFAKE_ASSERT_ASSERT_H

#include <string.h>

#include <vfake/detail/site.h>

#include "scope/scope.h"
#include "value/value.h"

static inline vf_detail_type vf_type_of_shape(vf_detail_shape shape) {
    return (vf_detail_type){shape & 15, (uint8_t)(shape >> 8),
                            .array_size = (uint32_t)(shape >> 16)};
}

/* Some macros hand over several texts in one string. This gives the one after the next NUL. */
static inline const char *vf_after_text(const char *text) { return text + strlen(text) + 1; }

/* ---- verdict.c ---- */

/* Fails the test, with the details indented under the site, and frees them. It may jump, so hold no
 * lock. Its value is what the assertion must return.
 *
 * It is a macro so that a debugger stops in the assertion's own function, one frame below the
 * user's line. */
#define VF_FAIL_AT(site, details)        \
    __extension__({                      \
        if (vf_fail_at(site, details)) { \
            VF_TRAP();                   \
            vf_detail_leave();           \
        }                                \
        (site)->has_note;                \
    })

/* Passes if the text of the problem is empty, and otherwise fails with it. */
#define VF_VERDICT(site, problem) ((problem)->count ? VF_FAIL_AT(site, problem) : false)

/* Adds a site's text, without the arguments in which a user's macro has expanded one of vfake's. */
void vf_add_statement(vf_text *out, const char *text);

/* Returns true if a debugger is to be stopped. */
bool vf_fail_at(const vf_detail_site *site, vf_text *details);

/* ---- slips.c ---- */

/* What follows the argument's own =, or NULL if it has none. */
const char *vf_assigned_value(const char *at);

/* Gives the reason, and true, if the first argument of the assertion is an assignment. A pointer
 * that is assigned from a call, as in p = malloc(n), is taken as meant. */
bool vf_refuse_assignment(vf_text *problem, const char *assertion, bool is_pointer);

/* Takes an ordering that has held. The test fails at its end if the types alone made it hold. */
void vf_note_bound(const char *site, vf_detail_relation relation, const vf_value sides[2],
                   const size_t sizes[2]);

/* ---- text.c: pointers from a mock's history ---- */

typedef struct vf_recorded {
    const char *parameter; /* that the pointer came in by, or NULL if no history has it */
    bool is_copy;          /* Otherwise what it pointed at was not kept. */
    bool is_bytes;         /* It is a copy whose length the caller gave. */
    bool is_string;        /* It is a copy that ends at a NUL. */
    size_t room;           /* from the pointer to the copy's end */
    bool is_result;        /* It is in what a call returned, and `parameter` names the function. */
    bool is_inner;         /* It is a member or an item of the parameter. */
} vf_recorded;

typedef struct vf_reading {
    const void *pointer;
    const char *argument;  /* how the pointer is spelled, or "" */
    const char *assertion; /* that has that argument, or NULL while no check has begun */
    bool is_text, is_array;
} vf_reading;

/* A mock's history sets this. */
extern vf_recorded (*_Atomic vf_record_finder)(const vf_reading *reading);

/* For a value that a check is about to take: fails the test if a mock did not keep what it points
 * at. The spelling may be NULL. */
void vf_fail_if_unkept(const void *pointer, const char *spelling);

/* The same for a matcher's text, which must not be a copy of bytes that go on past a NUL. */
void vf_fail_if_unkept_or_cut(const char *text, const char *spelling);

/* These give the reason if an assertion that is spelled so would read, through its argument of that
 * index, what a mock did not keep. The second also gives text the length of its copy. */
void vf_refuse_unkept_bytes(vf_text *problem, const char *assertion, int index, const void *bytes,
                            size_t size);
void vf_refuse_unkept_text(vf_text *problem, const char *assertion, int index, vf_value *text);

/* The same if that argument, which is compared by address, is a mock's copy of a string, or is any
 * copy and meets an array. */
void vf_refuse_address_of_copy(vf_text *problem, const char *assertion, int index,
                               const void *pointer, bool meets_array);

/* Makes that argument text if it is a pointer to a mock's copy of a string. */
void vf_take_string_as_text(const char *assertion, int index, vf_value *value);

#endif
