/* The failures that the test has planned. They are kept apart from their fakes, since either may
 * outlive the other. Hold the fakes' lock for every call. */
#ifndef VFAKE_FAKES_PLANS_H
#define VFAKE_FAKES_PLANS_H

#include <vfake/fakes/failure.h>

bool vf_names_operation(const char *name, const vf_operation *operation);

/* An id for a fake. It is never 0, and never given out twice. */
size_t vf_plans_new_id(void);

/* Copies the failure, whose `times` is not 0. The test's end checks that it came. */
void vf_plans_add(size_t fake_id, vf_failure failure);

/* Counts a call against the fake's plans. Gives the errno of the one that is due, or 0. */
int vf_plans_meet_call(size_t fake_id, const vf_operation *operation, const char *path,
                       const char *other_path);

void vf_plans_close(size_t fake_id);

#endif
