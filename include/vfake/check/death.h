/* For fakes: making what happens inside VF_ASSERT_DIES and VF_ASSERT_EXITS count in the test. C11
 * and C++17. Any thread may call these.
 *
 * The statement runs in a child process, which changes only its own copy of a fake. So the fake
 * logs each change, and the test's process replays the log when the child has ended, however it
 * ended:
 *
 *     static void add(void *context, const void *bytes, size_t size) {
 *         counter *fake = context;
 *         fake->total += *(const int *)bytes;
 *         vf_death_log(fake->born, add, fake, bytes, size);
 *     }
 *
 * Here `born` is what vf_death_depth() gave when the fake was made. */
#ifndef VFAKE_CHECK_DEATH_H
#define VFAKE_CHECK_DEATH_H

#include <stddef.h>

#include <vfake/detail/macros.h>

VF_DETAIL_BEGIN_C

extern unsigned vf_detail_death_depth;

/* How many death assertions this code runs inside. A fake has something to log only when this is
 * greater than it was when the fake was made. */
VF_DETAIL_INLINE unsigned vf_death_depth(void) {
    return VF_DETAIL_HAS_FORK ? vf_detail_death_depth : 0;
}

/* The bytes are aligned for any type, and last until the function returns. */
typedef void (*vf_death_replay)(void *context, const void *bytes, size_t size);

/* Copies the bytes. Each outer process in which the fake exists will call replay(context, bytes,
 * size), in the order of logging, on the asserting thread, with no lock held and with fault points
 * paused. Pointers to what the child allocated mean nothing there.
 *
 * It does nothing during a replay, or unless vf_death_depth() is greater than `born`. A lock may be
 * held. An assertion that logs more than 256 MiB fails. */
void vf_death_log(unsigned born, vf_death_replay replay, void *context, const void *bytes,
                  size_t size);

VF_DETAIL_END_C

#endif
