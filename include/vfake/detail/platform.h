/* Which platform this is, and what it can do. Nothing else in vfake tests for an operating system,
 * apart from the code for each platform in src/port. */
#ifndef VFAKE_DETAIL_PLATFORM_H
#define VFAKE_DETAIL_PLATFORM_H

#if !defined(VF_PLATFORM_POSIX) && !defined(VF_PLATFORM_WINDOWS) && !defined(VF_PLATFORM_BARE)
#if defined(__MINGW32__)
#define VF_PLATFORM_WINDOWS 1
#elif defined(__unix__) || (defined(__APPLE__) && defined(__MACH__))
#define VF_PLATFORM_POSIX 1
#elif defined(__ELF__) && (__has_include(<newlib.h>) || !__has_include(<pthread.h>))
#define VF_PLATFORM_BARE 1
#else
#error \
    "vfake does not know this platform: define VF_PLATFORM_POSIX if it has POSIX, or VF_PLATFORM_BARE if it has no operating system"
#define VF_PLATFORM_POSIX 1 /* This keeps further errors from burying the one above. */
#endif
#endif

#ifndef VF_PLATFORM_POSIX
#define VF_PLATFORM_POSIX 0
#endif
#ifndef VF_PLATFORM_WINDOWS
#define VF_PLATFORM_WINDOWS 0
#endif
#ifndef VF_PLATFORM_BARE
#define VF_PLATFORM_BARE 0
#endif

/* There are threads, child processes, a clock, randomness and output that can be captured. */
#define VF_DETAIL_HAS_OS (!VF_PLATFORM_BARE)

/* A process can be copied, as death assertions and parallel jobs need. */
#define VF_DETAIL_HAS_FORK VF_PLATFORM_POSIX

/* libc can make a FILE out of functions. */
#define VF_DETAIL_HAS_CUSTOM_STREAMS (!VF_PLATFORM_WINDOWS)

/* These go after the declaration of a function that needs the capability. Where it is missing, a
 * use of the function is then a compile error. */
#if __has_attribute(unavailable)
#define VF_DETAIL_UNAVAILABLE(why) __attribute__((unavailable(why)))
#else
#define VF_DETAIL_UNAVAILABLE(why) __attribute__((error(why)))
#endif

#if VF_DETAIL_HAS_OS
#define VF_DETAIL_NEEDS_OS
#else
#define VF_DETAIL_NEEDS_OS VF_DETAIL_UNAVAILABLE("this needs an operating system")
#endif

#if VF_DETAIL_HAS_CUSTOM_STREAMS
#define VF_DETAIL_NEEDS_CUSTOM_STREAMS
#else
#define VF_DETAIL_NEEDS_CUSTOM_STREAMS VF_DETAIL_UNAVAILABLE("Windows cannot put a FILE on a fake")
#endif

/* gcc takes "printf" to mean Microsoft's formats there, but vfake uses those of C11. */
#if VF_PLATFORM_WINDOWS && !defined(__clang__)
#define VF_DETAIL_PRINTF_STYLE gnu_printf
#else
#define VF_DETAIL_PRINTF_STYLE printf
#endif

#if VF_PLATFORM_POSIX
#define VF_DETAIL_NEEDS_POSIX
#else
#define VF_DETAIL_NEEDS_POSIX VF_DETAIL_UNAVAILABLE("this needs POSIX, which this platform lacks")
#endif

#endif
