/* Where a test's files are. A test that passes in each place shows that the redirect acts as the
 * kernel does. */
#ifndef VFAKE_TESTS_REDIRECT_PLACES_H
#define VFAKE_TESTS_REDIRECT_PLACES_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

/* Each makes an empty folder the working one, and gives its absolute path with no last slash. */
const char *on_the_kernel(void);
const char *on_the_kernel_through_the_wrappers(void);
const char *on_the_fake(void);
const char *on_a_provider_with_the_first_methods(void);
const char *on_the_real_provider(void);

#define MAIN_PLACES                                                                      \
    {"kernel", on_the_kernel}, {"wrapped_kernel", on_the_kernel_through_the_wrappers}, { \
        "fake", on_the_fake                                                              \
    }

#define PLACES                                                            \
    VF_PROVIDERS(places, const char *, MAIN_PLACES,                       \
                 {"first_methods", on_a_provider_with_the_first_methods}, \
                 {"real_provider", on_the_real_provider})

#define IN_EACH_PLACE(name) VF_CONTRACT(name, places, home)

/* The vtable of a fake file system's files, for a test to change in place. */
vf_file_impl *file_methods_of(vf_fs fake);

/* These use libc, and assert that it succeeds. The text lasts until the test ends. */
void put(const char *path, const char *text);
const char *text_of(const char *path);
struct stat status_of(const char *path);
char *map(int fd, size_t size, int protection, int flags);

/* Fails unless the function makes one call that the redirect refuses for that reason. */
void assert_refused(void (*body)(void), const char *reason);

/* clang links a sanitizer ahead of the redirect, so of two weak definitions the sanitizer's wins.
 */
#if defined(__clang__)
#define TEST_SANITIZER_TAKES_WEAK_NAMES \
    (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define TEST_SANITIZER_TAKES_WEAK_NAMES 0
#endif

#define ASSERT_FAILS(call, error)   \
    do {                            \
        errno = 0;                  \
        VF_ASSERT_EQ(call, -1);     \
        VF_ASSERT_EQ(errno, error); \
    } while (0)

#endif
