/* Waiting for something that another thread or an event loop will do. C only. */
#ifndef VFAKE_CHECK_WAIT_H
#define VFAKE_CHECK_WAIT_H

#include <vfake/check/assert.h>

VF_DETAIL_INSIST_ON_PADDING

typedef struct vf_wait_options {
    const vf_detail_site *site;  /* filled by the macro */
    double timeout;              /* seconds of real time; default 5, counted after min_time */
    void (*pump)(void *context); /* called once a tick, on the waiting thread */
    void *context;
    uint64_t min_ticks; /* keep ticking at least this often... */
    double min_time;    /* ...and this long, before the condition is looked at */
} vf_wait_options;

/* VF_ASSERT_EVENTUALLY(condition, options...): evaluates the condition once a tick until it holds.
 * Fails at the deadline, or when the test is cancelled. The condition must read shared data safely.
 */
#define VF_ASSERT_EVENTUALLY(...) \
    VF_DETAIL_WAIT("VF_ASSERT_EVENTUALLY(" #__VA_ARGS__ ")", , __VA_ARGS__, )

/* A flag that a callback raises. It lasts until the test ends. */
typedef struct vf_done vf_done;
vf_done *vf_done_new(void);

/* Takes a vf_done *, so that it fits a callback slot as it is. Any thread. What that thread did
 * before is visible to the test after the wait. */
void vf_done_signal(void *done);

/* VF_ASSERT_DONE(done, options...): waits for vf_done_signal. */
#define VF_ASSERT_DONE(...) \
    VF_DETAIL_WAIT("VF_ASSERT_DONE(" #__VA_ARGS__ ")", vf_detail_is_done, __VA_ARGS__, )

/* ---- Called by the macros above ---- */

typedef struct vf_detail_wait {
    vf_wait_options options;
    const char *written; /* the options, with their macros expanded */
    int64_t started;
    uint64_t ticks;
    bool holds;
} vf_detail_wait;

// clang-format off
#define VF_DETAIL_WAIT(text, test, condition, ...)                                              \
    VF_DETAIL_BLOCK(                                                                            \
        VF_DETAIL_REFUSE_ADDRESS(test(condition));                                              \
        VF_DETAIL_SITE(text, 0);                                                                \
        vf_detail_wait vf_wait_ = {{.site = &vf_site_, __VA_ARGS__}, #__VA_ARGS__, 0, 0, 0};    \
        while (vf_detail_wait_tick(&vf_wait_)) vf_wait_.holds = test(condition) ? true : false; \
        vf_detail_assert_waited(&vf_wait_, VF_DETAIL_WAS_POINTER))
// clang-format on

bool vf_detail_wait_tick(vf_detail_wait *wait);
bool vf_detail_assert_waited(const vf_detail_wait *wait, bool is_pointer);
bool vf_detail_is_done(const vf_done *done);

#ifdef __cplusplus
#include <vfake/detail/c_only.h>
#endif

#endif
