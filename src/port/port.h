/* What the test library needs from a platform. Each folder beside this file implements it.
 * Platforms with an operating system also implement process.h. */
#ifndef VFAKE_PORT_PORT_H
#define VFAKE_PORT_PORT_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "port/own.h"

/* ---- Debuggers ---- */

bool vf_under_debugger(void);
void vf_trap(void);

/* Stops a debugger in the very frame that uses it. */
#if defined(__clang__)
#define VF_TRAP() __builtin_debugtrap()
#elif defined(__x86_64__) || defined(__i386__)
#define VF_TRAP() __asm__ volatile("int3; nop")
#else
#define VF_TRAP() vf_trap()
#endif

/* ---- Firmware's command line ---- */

#if VF_PLATFORM_BARE
/* Whether the host has a command line that is too long for the start-up code, which then gives
 * `main` no arguments at all. */
bool vf_command_line_is_too_long(void);
#endif

/* ---- Reals ---- */

/* In firmware, these would otherwise link 7 KB of floating-point arithmetic. */
#define VF_CONVERTS_REALS_BY_BITS (VF_PLATFORM_BARE && LDBL_MANT_DIG == DBL_MANT_DIG)

/* The first gives the nearest real. The second drops the fraction of a product, which must be from
 * 0 up to 2^64. The third says whether two finite reals differ by at most one of so many parts of
 * the second. */
#if VF_CONVERTS_REALS_BY_BITS
long double vf_real_of_whole(uint64_t whole);
uint64_t vf_whole_of_product(long double real, uint32_t factor);
bool vf_real_is_close(long double a, long double b, uint32_t parts);
#else
#define vf_real_of_whole(whole) ((long double)(whole))
#define vf_whole_of_product(real, factor) ((uint64_t)((real) * (double)(factor)))
#define vf_real_is_close(a, b, parts) (__builtin_fabsl((a) - (b)) <= __builtin_fabsl(b) / (parts))
#endif

/* ---- Time ---- */

enum { VF_BILLION = 1000000000 };

/* Monotonic nanoseconds. It is never 0. */
int64_t vf_now(void);

/* Seconds from 0 up, as nanoseconds. A cap of a century lets no sum with vf_now overflow. */
static inline int64_t vf_nanoseconds(double seconds) {
    return seconds < 3e9 ? (int64_t)vf_whole_of_product(seconds, VF_BILLION)
                         : INT64_C(3000000000000000000);
}

/* A signal may end it early. */
void vf_sleep(int64_t nanoseconds);

/* ---- Text and the terminal ---- */

bool vf_glob_matches(const char *pattern, const char *text);

/* Whether `name` is `prefix`, or starts with it and then a dot. */
bool vf_is_dotted_prefix(const char *prefix, const char *name);

bool vf_is_glob(const char *pattern);

/* Whether the pattern is a dotted prefix of the name, or a glob that matches the name or one of its
 * dotted prefixes. */
bool vf_pattern_matches(const char *pattern, const char *name);

/* The width of the terminal, or 0 if the stream is not one that can redraw a line. */
unsigned vf_terminal_width(FILE *stream);

/* Returns a stream to the real stdout, or NULL, and sends what is printed there to stderr. */
FILE *vf_divert_stdout(void);

/* ---- Replacing a file whole ---- */

/* Gives a path that leads to that file from any working folder, for vf_heap_free. The file need not
 * exist. It gives NULL and errno if something other than a regular file has that name. */
char *vf_path_to_replace(const char *path);

/* Makes `from` durable, and renames it over `to`. It gives false and errno on failure. */
bool vf_replace_file(const char *from, const char *to);

/* After this call, and with glibc only, the flag is set for the older exit handlers of a process
 * that exits with a status other than 0. */
void vf_watch_exit_status(void);
extern bool vf_exit_is_failure;

/* ---- Memory ---- */

/* Zeroed memory that later children share, at the same address. A page costs nothing until it is
 * touched. It aborts on failure. */
void *vf_shared_new(size_t size);
void vf_shared_free(void *memory, size_t size);

/* This declares a 64-bit value that another process reads as it changes. */
#if VF_DETAIL_HAS_OS
#define VF_SHARED_64 _Alignas(8) _Atomic
#else
#define VF_SHARED_64
#endif

/* A large zeroed block, or NULL. Where there are signals, a handler may call both. They leave errno
 * alone. */
void *vf_pages_new(size_t size);
void vf_pages_free(void *pages, size_t size);

/* ---- Threads ---- */

unsigned vf_core_count(void);

/* TSan cannot see the atomics of a library that was built without it, so the lock must tell it.
 * Both are NULL in a program without TSan. */
extern struct vf_race_checker {
    void (*acquire)(void *lock), (*release)(void *lock);
} vf_race_checker;

/* Lets other threads run, for longer as `attempt` grows. It is no cancellation point. */
void vf_thread_back_off(unsigned attempt);

/* Blocks until vf_threads_wake has been called more often than `wakes`, which vf_threads_wakes gave
 * earlier. If the thread is cancelled meanwhile, it calls on_cancel(context) as it ends. */
void vf_thread_block(unsigned wakes, void (*on_cancel)(void *context), void *context);
unsigned vf_threads_wakes(void);
void vf_threads_wake(void);

/* Returns ask(question), after a pause of about a millisecond if that is false. If the thread is
 * cancelled meanwhile, it calls on_cancel(context) as it ends. */
bool vf_thread_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                    void *context);

/* Ends this thread if another has cancelled it. */
void vf_thread_test_cancel(void);

/* As pthread_atfork. It does nothing where there is no fork. */
void vf_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

#endif
