/* Lines that show how two things differ. */
#ifndef VFAKE_CHECK_DIFFERENCE_H
#define VFAKE_CHECK_DIFFERENCE_H

#include "value/value.h"

/* Lines for "actual:" and "expected:". Two texts that should be equal are shown where they part. */
void vf_explain_values(vf_text *details, const vf_value *actual, vf_detail_relation relation,
                       const vf_value *expected);

/* Lines for two numbers that are not near. */
void vf_explain_distance(vf_text *details, const vf_value *actual, const vf_value *expected,
                         const vf_value *tolerance);

/* For a negative check, says why the two don't count as different, if they don't. `size` is that of
 * the actual's type. */
void vf_explain_false_difference(vf_text *problem, const vf_value *actual, size_t size,
                                 const vf_value *other, bool pointer_may_hold_text);

/* If the objects differ, names the first part that does, and shows both. */
void vf_explain_objects(vf_text *details, const vf_detail_type *type, const void *actual,
                        const void *expected);

/* Returns true, with the reason, if the value is a wide literal. */
bool vf_refuse_wide_literal(vf_text *problem, vf_detail_kind kind, vf_detail_extent extent);

/* Returns true, with the reason, if what a negative check looks for is NaN. */
bool vf_refuse_nan(vf_text *problem, const vf_value *unwanted);

/* Gives a reason, unless there is one, if a literal in the spelling has more than the text shows.
 */
void vf_refuse_cut_literal(vf_text *problem, const char *spelling, const char *text);

/* The same for each char pointer in the objects. */
void vf_refuse_cut_members(vf_text *problem, const char *spelling, const vf_detail_type *type,
                           const void *objects);

void vf_explain_incomparable(vf_text *details, vf_detail_kind a, vf_detail_kind b);

/* Both texts around their first difference, marked, with its line and column. */
void vf_explain_texts(vf_text *details, const char *actual, const char *expected);

/* Both in hex around their first difference, marked. */
void vf_explain_bytes(vf_text *details, const void *actual, size_t actual_size,
                      const void *expected, size_t expected_size);

#endif
