/* Running unmodified code, shared libraries included, on the fakes. C11 and C++17; Linux with glibc
 * or musl. Link libvfake-redirect.a before the other two libraries. docs/redirect.md lists the
 * calls that are covered. */
#ifndef VFAKE_REDIRECT_H
#define VFAKE_REDIRECT_H

#include <vfake/allocator.h>
#include <vfake/clock.h>
#include <vfake/detail/libc_spy.h>
#include <vfake/fs.h>
#include <vfake/random.h>

VF_DETAIL_BEGIN_C

/* What is left out stays real. */
typedef struct vf_redirect_options {
    const char *site; /* filled by the macro */
    vf_fs fs;
    vf_allocator allocator;
    vf_clock clock;
    vf_random random;

    /* More real files and folders that the code may read where `fs` has nothing of that name,
     * joined by colons: "/etc/ssl:tests/data". The text is copied. */
    const char *host_paths;
} vf_redirect_options;

/* vf_redirect(.fs = fs, .allocator = memory);
 *
 * Sends the calls to libc of every thread to those providers, until the next vf_redirect or until
 * the test's deferred calls have run. The providers must last that long, and their own calls to
 * libc stay real. A descriptor or a block always goes back to the provider that made it.
 *
 * While files are redirected, a call that is not covered, or that starts a process, fails the test
 * and gives ENOSYS. So does a descriptor that is still open when the test ends. A thread or a
 * handler that begins then never reaches the real disk, however long it lives.
 *
 * A redirected clock moves only when every thread and child process is blocked. If nothing could
 * then wake any of them, the test fails and ends.
 *
 * Call it on the test's own thread. It fails the test and ends it if the program was linked so that
 * shared libraries would bypass the redirect. */
#ifdef __cplusplus
#define vf_redirect(...)                                                                    \
    vf_detail_redirect([&] {                                                                \
        vf_redirect_options vf_options{};                                                   \
        VF_DETAIL_EACH_PARAM(VF_DETAIL_REDIRECT_OPTION, ~, ~, .site = VF_HERE, __VA_ARGS__) \
        return vf_options;                                                                  \
    }())
#define VF_DETAIL_REDIRECT_OPTION(unused, option) (void)(vf_options option);
#else
#define vf_redirect(...) vf_detail_redirect((vf_redirect_options){.site = VF_HERE, __VA_ARGS__})
#endif

/* Between these, paths, new blocks, time and randomness are real on every thread, and the spy sees
 * nothing. A thread that was started under a redirect stays redirected, unless it is the one that
 * pauses, and its pause is for itself alone. They nest, and end with the test's body or the next
 * vf_redirect. Resuming what was not paused panics with VF_ERR_INVALID. The destructors that a C++
 * exception runs are redirected. Any thread. */
void vf_redirect_pause(void);
void vf_redirect_resume(void);

/* Makes libc mockable until the test ends, and gives the same spy each time. It has a member for
 * each function in <vfake/detail/libc.h>, with the parameters named there:
 *
 *     VF_STUB(libc->open, .when.path = VF_EQ("/dev/ttyS0"), .returns = 40);
 *
 * A member sees the calls of every thread and library, under any alias, but not those that libc or
 * vfake make for themselves. What no stub answers goes to the redirect's providers, or else to
 * libc. Call it as you would vf_redirect. */
vf_libc_spy *vf_spy_on_libc(void);

/* ---- Called by the macro above ---- */

void vf_detail_redirect(vf_redirect_options options);

VF_DETAIL_END_C

#endif
