/* The functions of libc that the test library calls. The build includes this file ahead of each of
 * that library's sources, so a plain call to one of them counts as vfake's own. tests/libc.sh
 * checks that the library calls nothing else.
 *
 * Compilers emit calls to memcpy, memmove and memset by themselves, so those cannot count so.
 * Neither can setjmp, longjmp and the function behind errno. */
#ifndef VFAKE_PORT_LIBC_H
#define VFAKE_PORT_LIBC_H

/* Every header that declares one of these functions must come before the macros. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "port/own.h"

#ifdef __APPLE__
#include <unistd.h>
#elif VF_PLATFORM_WINDOWS
#include <malloc.h>
#endif

/* Some C libraries define these as macros too. */
#undef ferror
#undef fprintf
#undef getc
#undef memchr
#undef printf
#undef snprintf
#undef stpcpy
#undef strchr
#undef strpbrk
#undef strrchr
#undef strstr
#undef vsnprintf

#define abort() (vf_own_enter(), abort())
#define exit(status) (vf_own_enter(), exit(status))
#define _Exit(status) (vf_own_enter(), _Exit(status))

#define fopencookie(...) VF_OWN(fopencookie, __VA_ARGS__)
#define memalign(alignment, size) VF_OWN(vf_allocate_aligned, size, alignment)
#define memmem(...) VF_OWN(memmem, __VA_ARGS__)
#define unsetenv(...) VF_OWN(unsetenv, __VA_ARGS__)

#define calloc(...) VF_OWN(calloc, __VA_ARGS__)
#define free(...) VF_OWN(free, __VA_ARGS__)
#define malloc(...) VF_OWN(malloc, __VA_ARGS__)
#define realloc(...) VF_OWN(realloc, __VA_ARGS__)

#define atexit(...) VF_OWN(atexit, __VA_ARGS__)
#define getenv(...) VF_OWN(getenv, __VA_ARGS__)
#define qsort(...) VF_OWN(qsort, __VA_ARGS__)
#define strtod(...) VF_OWN(strtod, __VA_ARGS__)
#define strtof(...) VF_OWN(strtof, __VA_ARGS__)
#define strtol(...) VF_OWN(strtol, __VA_ARGS__)
#define strtold(...) VF_OWN(strtold, __VA_ARGS__)
#define strtoll(...) VF_OWN(strtoll, __VA_ARGS__)
#define strtoul(...) VF_OWN(strtoul, __VA_ARGS__)
#define strtoull(...) VF_OWN(strtoull, __VA_ARGS__)

#define memchr(...) VF_OWN(memchr, __VA_ARGS__)
#define memcmp(...) VF_OWN(memcmp, __VA_ARGS__)
#define stpcpy(...) VF_OWN(stpcpy, __VA_ARGS__)
#define strchr(...) VF_OWN(strchr, __VA_ARGS__)
#define strcmp(...) VF_OWN(strcmp, __VA_ARGS__)
#define strcspn(...) VF_OWN(strcspn, __VA_ARGS__)
#define strerror(...) VF_OWN(strerror, __VA_ARGS__)
#define strlen(...) VF_OWN(strlen, __VA_ARGS__)
#define strncmp(...) VF_OWN(strncmp, __VA_ARGS__)
#define strnlen(...) VF_OWN(strnlen, __VA_ARGS__)
#define strpbrk(...) VF_OWN(strpbrk, __VA_ARGS__)
#define strrchr(...) VF_OWN(strrchr, __VA_ARGS__)
#define strspn(...) VF_OWN(strspn, __VA_ARGS__)
#define strstr(...) VF_OWN(strstr, __VA_ARGS__)
#define strtok_r(...) VF_OWN(strtok_r, __VA_ARGS__)

#define fclose(...) VF_OWN(fclose, __VA_ARGS__)
#define ferror(...) VF_OWN(ferror, __VA_ARGS__)
#define fflush(...) VF_OWN(fflush, __VA_ARGS__)
#define fgets(...) VF_OWN(fgets, __VA_ARGS__)
#define fopen(...) VF_OWN(fopen, __VA_ARGS__)
#define fprintf(...) VF_OWN(fprintf, __VA_ARGS__)
#define fputc(...) VF_OWN(fputc, __VA_ARGS__)
#define fputs(...) VF_OWN(fputs, __VA_ARGS__)
#define fread(...) VF_OWN(fread, __VA_ARGS__)
#define fseek(...) VF_OWN(fseek, __VA_ARGS__)
#define ftell(...) VF_OWN(ftell, __VA_ARGS__)
#define fwrite(...) VF_OWN(fwrite, __VA_ARGS__)
#define getc(...) VF_OWN(getc, __VA_ARGS__)
#define perror(...) VF_OWN(perror, __VA_ARGS__)
#define printf(...) VF_OWN(printf, __VA_ARGS__)
#define puts(...) VF_OWN(puts, __VA_ARGS__)
#define remove(...) VF_OWN(remove, __VA_ARGS__)
#define rewind(...) VF_OWN(rewind, __VA_ARGS__)
#define setvbuf(...) VF_OWN(setvbuf, __VA_ARGS__)
#define snprintf(...) VF_OWN(snprintf, __VA_ARGS__)
#define vfprintf(...) VF_OWN(vfprintf, __VA_ARGS__)
#define vsnprintf(...) VF_OWN(vsnprintf, __VA_ARGS__)

#define fegetround(...) VF_OWN(fegetround, __VA_ARGS__)
#define fesetround(...) VF_OWN(fesetround, __VA_ARGS__)
#define fma(...) VF_OWN(fma, __VA_ARGS__)
#define fmax(...) VF_OWN(fmax, __VA_ARGS__)
#define fmin(...) VF_OWN(fmin, __VA_ARGS__)
#define frexp(...) VF_OWN(frexp, __VA_ARGS__)
#define ldexp(...) VF_OWN(ldexp, __VA_ARGS__)
#define llround(...) VF_OWN(llround, __VA_ARGS__)
#define trunc(...) VF_OWN(trunc, __VA_ARGS__)
#define truncl(...) VF_OWN(truncl, __VA_ARGS__)

/* Reads the nearest real of that size. Firmware's own strtod, below, reads only short ones. */
static inline long double vf_read_real(const char *text, size_t size, char **end) {
    if (size == sizeof(float)) return strtof(text, end);
    return size == sizeof(double) ? strtod(text, end) : strtold(text, end);
}

#if VF_PLATFORM_WINDOWS
#include "port/windows/libc.h"
#else
#include "port/cookies.h"
#endif
#if VF_PLATFORM_BARE
#include "port/bare/libc.h"
#endif

#endif
