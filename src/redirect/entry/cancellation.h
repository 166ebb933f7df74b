/* Where a thread can be cancelled in each function. Each macro is a placeholder and an expression,
 * which may use the function's parameters, whose names end in an underscore. A function that has
 * none is no cancellation point. */
#ifndef VFAKE_REDIRECT_CANCELLATION_H
#define VFAKE_REDIRECT_CANCELLATION_H

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "redirect/calls.h"

typedef enum vf_cancellation {
    VF_NOT_CANCELLED = 0,
    VF_CANCELLED_AT_START = 1, /* a request that is pending takes effect before the call does */
    VF_CANCELLED_WITHIN = 2,   /* any cancellation point beneath the call stays one */
    VF_CANCELLED_THROUGHOUT = VF_CANCELLED_AT_START | VF_CANCELLED_WITHIN
} vf_cancellation;

#define VF_CANCELLATION_OF(name) (VF_DETAIL_SECOND(VF_CANCEL_##name, VF_NOT_CANCELLED))

/* musl's stdio has no cancellation points. */
#ifdef __GLIBC__
#define VF_CANCEL_fopen ~, (mode_ && strchr(mode_, 'c') ? VF_NOT_CANCELLED : VF_CANCELLED_AT_START)
#define VF_CANCEL_getdelim ~, VF_CANCELLED_WITHIN
#endif

#define VF_CANCEL_fcntl \
    ~, (command_ == F_SETLKW || command_ == F_OFD_SETLKW ? VF_CANCELLED_AT_START : VF_NOT_CANCELLED)
#define VF_CANCEL_lockf ~, (command_ == F_LOCK ? VF_CANCELLED_AT_START : VF_NOT_CANCELLED)
#define VF_CANCEL_open ~, VF_CANCELLED_AT_START
#define VF_CANCEL_openat ~, VF_CANCELLED_AT_START
#define VF_CANCEL_close ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fsync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fdatasync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_msync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_sync_file_range ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fallocate ~, VF_CANCELLED_AT_START
#define VF_CANCEL_copy_file_range ~, VF_CANCELLED_AT_START
#define VF_CANCEL_splice ~, VF_CANCELLED_AT_START

/* These may block. */
#define VF_CANCEL_read ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_write ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pread ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwrite ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_readv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_writev ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_preadv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwritev ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_preadv2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwritev2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_getrandom ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_usleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_nanosleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_clock_nanosleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pause ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_poll ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_ppoll ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_select ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pselect ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_pwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_pwait2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_timedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_clockwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_join ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_timedjoin_np ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_clockjoin_np ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_timedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_clockwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigsuspend ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigwaitinfo ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigtimedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_waitpid ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_waitid ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_wait4 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_mq_timedsend ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_mq_timedreceive ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_accept ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_accept4 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_connect ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_send ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sendto ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sendmsg ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recvfrom ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recvmsg ~, VF_CANCELLED_THROUGHOUT

#endif
