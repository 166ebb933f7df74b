/* Which matching calls a stub or a planned failure answers: it lets `.after` of them go by, and
 * then answers `.times` of them. Its user locks. C only. */
#ifndef VFAKE_DETAIL_SCHEDULE_H
#define VFAKE_DETAIL_SCHEDULE_H

#include <vfake/check/expectation.h>

VF_DETAIL_INSIST_ON_PADDING

typedef struct vf_detail_schedule {
    size_t after, times; /* These are as the test wrote them. `times` may be VF_EVERY_TIME. */
    size_t uses;
    vf_countdown countdown;
} vf_detail_schedule;

static inline vf_detail_schedule vf_detail_schedule_of(size_t after, size_t times) {
    return (vf_detail_schedule){after, times, 0, {after, times}};
}

/* Counts a call that a due schedule answers. */
static inline void vf_detail_schedule_use(vf_detail_schedule *schedule) {
    vf_countdown_use(&schedule->countdown);
    schedule->uses++;
}

/* Gives how many matching calls `.after` has let go by so far. */
static inline size_t vf_detail_schedule_passed(const vf_detail_schedule *schedule) {
    return schedule->after - schedule->countdown.to_skip;
}

/* Says whether it has answered fewer than `times` calls, or none at all for VF_EVERY_TIME. */
static inline bool vf_detail_schedule_falls_short(const vf_detail_schedule *schedule) {
    return schedule->uses < (schedule->times == VF_EVERY_TIME ? 1 : schedule->times);
}

#endif
