/* The names that a 32-bit glibc gives the listed functions for code built with -D_TIME_BITS=64, as
 * vfake is. Each macro is a placeholder and the name. */
#ifndef VFAKE_REDIRECT_TIME64_H
#define VFAKE_REDIRECT_TIME64_H

#include "redirect/entry/symbols.h"

#if VF_HAS_NARROW_OFFSETS
_Static_assert(sizeof(time_t) == 8, "build the redirect library with -D_TIME_BITS=64");
#define VF_TIME64_stat ~, "__stat64_time64"
#define VF_TIME64_lstat ~, "__lstat64_time64"
#define VF_TIME64_fstat ~, "__fstat64_time64"
#define VF_TIME64_fstatat ~, "__fstatat64_time64"
#define VF_TIME64_utime ~, "__utime64"
#define VF_TIME64_utimes ~, "__utimes64"
#define VF_TIME64_futimes ~, "__futimes64"
#define VF_TIME64_futimens ~, "__futimens64"
#define VF_TIME64_utimensat ~, "__utimensat64"
#define VF_TIME64_time ~, "__time64"
#define VF_TIME64_gettimeofday ~, "__gettimeofday64"
#define VF_TIME64_clock_gettime ~, "__clock_gettime64"
#define VF_TIME64_timespec_get ~, "__timespec_get64"
#define VF_TIME64_nanosleep ~, "__nanosleep64"
#define VF_TIME64_ppoll ~, "__ppoll64"
#define VF_TIME64_select ~, "__select64"
#define VF_TIME64_pselect ~, "__pselect64"
#define VF_TIME64_pthread_cond_timedwait ~, "__pthread_cond_timedwait64"
#define VF_TIME64_pthread_cond_clockwait ~, "__pthread_cond_clockwait64"
#define VF_TIME64_pthread_mutex_timedlock ~, "__pthread_mutex_timedlock64"
#define VF_TIME64_pthread_mutex_clocklock ~, "__pthread_mutex_clocklock64"
#define VF_TIME64_sem_timedwait ~, "__sem_timedwait64"
#define VF_TIME64_sem_clockwait ~, "__sem_clockwait64"
#define VF_TIME64_sendmsg ~, "__sendmsg64"
#define VF_TIME64_recvmsg ~, "__recvmsg64"
#define VF_TIME64_getsockopt ~, "__getsockopt64"
#define VF_TIME64_setsockopt ~, "__setsockopt64"
#define VF_TIME64_fcntl ~, "__fcntl_time64"
#define VF_TIME64_ioctl ~, "__ioctl_time64"
#define VF_TIME64_clock_nanosleep ~, "__clock_nanosleep_time64"
#endif

#endif
