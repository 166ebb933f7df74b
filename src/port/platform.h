/* What the core needs from a platform. Each platform's core.h defines these:
 *
 *     VF_THREAD_LOCAL      declares a variable that each thread has for itself
 *     VF_SINGLE_THREADED   is true only while the process has one thread
 *     VF_SMALL_MEMORY      is a constant that says whether buffers should be small
 *     VF_READS_CODE        is a constant that says whether stacks can be taken and described
 *     vf_lock, VF_LOCK_INIT, vf_lock_acquire, vf_lock_release
 *     vf_scheduler_lock, vf_scheduler_unlock   keep out tasks that VF_SINGLE_THREADED cannot see
 *     vf_core_around_fork(enter, leave)        calls `leave` in both the parent and the child
 *     vf_allocate_aligned(size, alignment)     gives a block that free can take, or NULL
 *     vf_write_error(text)
 */
#ifndef VFAKE_PORT_PLATFORM_H
#define VFAKE_PORT_PLATFORM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <vfake/detail/platform.h>

#if VF_PLATFORM_POSIX
#include "port/posix/core.h"
#elif VF_PLATFORM_WINDOWS
#include "port/windows/core.h"
#else
#include "port/bare/core.h"
#endif

/* Where there is an operating system, the real clock and the real randomness use these. Times are
 * in nanoseconds. The last two give 0 or a negative errno, and entropy comes 256 bytes at most at
 * once. */
int64_t vf_os_monotonic_time(void);
int64_t vf_os_wall_time(void);
int vf_os_sleep_until(int64_t deadline);
int vf_os_entropy(void *buffer, size_t size);

#endif
