/* fopencookie, which makes a FILE out of four functions. Each libc has it a little differently. */
#ifndef VFAKE_PORT_COOKIES_H
#define VFAKE_PORT_COOKIES_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* The BSDs do not need to ask, since their ftell flushes a stream that appends. */
#if __has_include(<stdio_ext.h>)
#include <stdio_ext.h>
#define has_unwritten_output(stream) (__fpending(stream) > 0)
#else
#define has_unwritten_output(stream) false
#endif

/* glibc wants a failed write to give what it wrote, where the others want -1. */
#ifdef __GLIBC__
typedef off64_t cookie_offset;
enum { APPENDING_STARTS_AT_THE_END = true, A_FAILED_WRITE_GIVES_ITS_COUNT = true };
#else
typedef off_t cookie_offset;
enum { APPENDING_STARTS_AT_THE_END = false, A_FAILED_WRITE_GIVES_ITS_COUNT = false };
#endif

#ifdef __APPLE__
typedef struct {
    ssize_t (*read)(void *cookie, char *buffer, size_t size);
    ssize_t (*write)(void *cookie, const char *bytes, size_t size);
    int (*seek)(void *cookie, off_t *offset, int whence);
    int (*close)(void *cookie);
} cookie_io_functions_t;

FILE *vf_funopen_cookie(void *cookie, const char *mode, cookie_io_functions_t functions);
#undef fopencookie
#define fopencookie vf_funopen_cookie
#endif

#endif
