/* What fakes and mocks share to keep a test's expectations. C11 and C++17. */
#ifndef VFAKE_CHECK_EXPECTATION_H
#define VFAKE_CHECK_EXPECTATION_H

#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

/* ---- Reporting ---- */

typedef enum VF_DETAIL_ENUM32 vf_unmet {
    VF_UNMET_EXPECTATION, /* something that the test asked for did not happen */
    VF_UNMET_RELEASE      /* a leak: something was never freed, closed or joined */
} vf_unmet;

/* As vf_record_failure, unless the test has an excuse. A test that was cut short is excused both
 * kinds. Once a sweep has injected a fault, expectations are excused too, but leaks are not.
 * Returns whether it failed the test. Any thread may call it. It never jumps, so a lock may be
 * held. */
bool vf_report_unmet(vf_unmet kind, const char *site, const char *format, ...)
    VF_DETAIL_PRINTF(3, 4);

/* ---- Counting .after and .times ---- */

#define VF_EVERY_TIME (SIZE_MAX / 2) /* A count that has wrapped round is not this one. */

/* Start it as {after, times}. Its user locks. */
typedef struct vf_countdown {
    size_t to_skip; /* matching calls that have yet to go by */
    size_t left;    /* uses after those, or VF_EVERY_TIME */
} vf_countdown;

VF_DETAIL_INLINE bool vf_countdown_is_due(const vf_countdown *countdown) {
    return countdown->to_skip == 0 && countdown->left > 0;
}

/* Counts a matching call that went by, whoever answered it. */
VF_DETAIL_INLINE void vf_countdown_skip(vf_countdown *countdown) {
    if (countdown->to_skip > 0) countdown->to_skip--;
}

/* Spends one use of a countdown that is due. */
VF_DETAIL_INLINE void vf_countdown_use(vf_countdown *countdown) {
    if (countdown->left != VF_EVERY_TIME) countdown->left--;
}

VF_DETAIL_END_C

#endif
