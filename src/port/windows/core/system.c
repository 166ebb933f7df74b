#include <windows.h>

#include <ntsecapi.h>

#include "port/platform.h"

#define NANOSECONDS_IN_A_SECOND INT64_C(1000000000)
#define TICKS_FROM_1601_TO_1970 INT64_C(116444736000000000)

void vf_lock_acquire(vf_lock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }

void vf_lock_release(vf_lock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }

int64_t vf_os_monotonic_time(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * NANOSECONDS_IN_A_SECOND +
           count.QuadPart % rate.QuadPart * NANOSECONDS_IN_A_SECOND / rate.QuadPart;
}

int64_t vf_os_wall_time(void) {
    FILETIME now; /* It counts ticks of 100 nanoseconds. */
    GetSystemTimePreciseAsFileTime(&now);
    return (((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - TICKS_FROM_1601_TO_1970) *
           100;
}

int vf_os_sleep_until(int64_t deadline) {
    for (int64_t now; (now = vf_os_monotonic_time()) < deadline;) {
        const int64_t milliseconds = (deadline - now) / 1000000 + 1;
        Sleep(milliseconds < INT32_MAX ? (DWORD)milliseconds : INT32_MAX);
    }
    return 0;
}

int vf_os_entropy(void *buffer, size_t size) {
    return RtlGenRandom(buffer, (ULONG)size) ? 0 : -EIO;
}
