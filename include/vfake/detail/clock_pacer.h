/* What the fake clock and the redirect tell each other, so that a redirected clock moves only when
 * everything is blocked. C only. */
#ifndef VFAKE_DETAIL_CLOCK_PACER_H
#define VFAKE_DETAIL_CLOCK_PACER_H

#include <vfake/fakes/clock.h>

VF_DETAIL_INSIST_ON_PADDING

/* Every fake clock calls these, with no lock held. */
typedef struct vf_detail_clock_pacer {
    /* This shows the pacer which fake stands behind a spy. */
    void (*was_read)(vf_fake_clock *fake);

    /* The clock has moved, or has a new timer. */
    void (*has_changed)(vf_fake_clock *fake);

    /* Returns false when this thread may move the clock to the deadline, or true as soon as
     * is_over(context) is. `is_over` is NULL for a sleep. */
    bool (*await_turn)(vf_fake_clock *fake, int64_t deadline, bool (*is_over)(void *context),
                       void *context);
} vf_detail_clock_pacer;

/* This is NULL unless a clock is redirected. */
extern _Atomic(const vf_detail_clock_pacer *) vf_detail_clock_pacer_now;

/* Gives NULL for any other provider. */
vf_fake_clock *vf_detail_fake_clock_of(vf_clock clock);

typedef struct vf_detail_clock_view {
    int64_t now;
    int64_t next_timer, next_sleeper; /* INT64_MAX if there is none */
    bool holds_sleepers, holds_this_thread;
} vf_detail_clock_view;

vf_detail_clock_view vf_detail_view_clock(vf_fake_clock *fake);

/* A held thread that waits in the pacer counts among vf_fake_clock_sleepers. */
void vf_detail_count_held_wait(vf_fake_clock *fake, bool begins);

#endif
