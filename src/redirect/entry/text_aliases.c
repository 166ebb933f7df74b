/* The functions that format into new memory or onto a descriptor. Inside libc they would call its
 * own malloc and write. */
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>

#include "redirect/entry/aliases.h"
#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"

const char vf_has_text_aliases;

VF_ORIGINAL(vasprintf, "vasprintf");
VF_ORIGINAL(vdprintf, "vdprintf");

static int vf_alias_vasprintf(char **out, const char *format, va_list arguments) {
    char *text = NULL;
    const int length = VF_CALL_ORIGINAL(vasprintf, vf_alias_vasprintf)(&text, format, arguments);
    if (length < 0) return length;
    if (!vf_call_is_watched()) {
        *out = text;
        return length;
    }
    char *copy = vf_entry_malloc((size_t)length + 1);
    if (copy) *out = memcpy(copy, text, (size_t)length + 1);
    vf_pass_free(text);
    return copy ? length : -1;
}
VF_EXPORT("vasprintf", vf_alias_vasprintf);

static int vf_alias_vdprintf(int fd, const char *format, va_list arguments) {
    if (!vf_call_is_watched())
        return VF_CALL_ORIGINAL(vdprintf, vf_alias_vdprintf)(fd, format, arguments);
    char *text = NULL;
    const int length = VF_CALL_ORIGINAL(vasprintf, vf_alias_vasprintf)(&text, format, arguments);
    if (length < 0) return length;
    ssize_t done = 0, count = 0;
    while (done < length && (count = vf_entry_write(fd, text + done, (size_t)(length - done))) > 0)
        done += count;
    vf_pass_free(text);
    return done == length ? length : -1;
}
VF_EXPORT("vdprintf", vf_alias_vdprintf);

#ifdef __GLIBC__
VF_ORIGINAL(backtrace_symbols_fd, "backtrace_symbols_fd");

/* A crash handler calls this, so the text passes through a file in memory and not the heap. */
static void vf_alias_backtrace_symbols_fd(void *const *frames, int count, int fd) {
    const bool is_provided = vf_call_is_watched() && vf_descriptor_is_provided(fd);
    const int real =
        is_provided ? (int)vf_real_syscall(SYS_memfd_create, (long)"vfake", 0, 0, 0, 0, 0) : fd;
    VF_CALL_ORIGINAL(backtrace_symbols_fd, vf_alias_backtrace_symbols_fd)(frames, count, real);
    if (!is_provided) return;
    char text[512];
    ssize_t size = 0;
    for (off_t at = 0; (size = vf_real_pread(real, text, sizeof text, at)) > 0; at += size)
        if ((size = vf_entry_write(fd, text, (size_t)size)) <= 0) break;
    vf_real_close(real);
}
VF_EXPORT("backtrace_symbols_fd", vf_alias_backtrace_symbols_fd);
VF_EXPORT("__backtrace_symbols_fd", vf_alias_backtrace_symbols_fd);
#endif

/* ---- Wide characters, for which glibc's custom streams have no buffers ---- */

#ifdef __GLIBC__
#include <wchar.h>

#include "redirect/entry/refusals.h"

#define WIDE(name)                                                                 \
    VF_ORIGINAL(name, #name);                                                      \
    VF_ALIAS(int, name, (FILE * stream, const wchar_t *format, va_list arguments), \
             vf_is_refused(#name, VF_ON_STREAM, (long)stream)                      \
                 ? -1                                                              \
                 : VF_CALL_ORIGINAL(name, vf_alias_##name)(stream, format, arguments))
WIDE(vfwprintf);
WIDE(vfwscanf);
WIDE(__isoc99_vfwscanf);
WIDE(__isoc23_vfwscanf);
#endif

// clang-format off

#define VARIADIC(name, listed, target_type, format_type, ...) \
    static int vf_alias_##name(target_type target, __VA_ARGS__ format_type format, ...) { \
        va_list arguments; \
        va_start(arguments, format); \
        const int result = vf_alias_##listed(target, format, arguments); \
        va_end(arguments); \
        return result; \
    } \
    VF_EXPORT(#name, vf_alias_##name)

VARIADIC(asprintf, vasprintf, char **, const char *, );
VARIADIC(dprintf, vdprintf, int, const char *, );

#ifdef __GLIBC__
#define LEVEL VF_DETAIL_UNUSED int level
VARIADIC(__asprintf, vasprintf, char **, const char *, );
VARIADIC(__asprintf_chk, vasprintf, char **, const char *, LEVEL,);
VARIADIC(__dprintf_chk, vdprintf, int, const char *, LEVEL,);
VARIADIC(fwprintf, vfwprintf, FILE *, const wchar_t *, );
VARIADIC(__fwprintf_chk, vfwprintf, FILE *, const wchar_t *, LEVEL,);
VARIADIC(fwscanf, vfwscanf, FILE *, const wchar_t *, );
VARIADIC(__isoc99_fwscanf, __isoc99_vfwscanf, FILE *, const wchar_t *, );
VARIADIC(__isoc23_fwscanf, __isoc23_vfwscanf, FILE *, const wchar_t *, );

/* The same, on a standard stream. */
#define STANDARD(name, listed_name, on_stream, stream, ...) \
    VF_ALIAS(int, listed_name, (__VA_ARGS__ const wchar_t *format, va_list arguments), vf_alias_##on_stream(stream, format, arguments)); \
    static int vf_alias_##name(__VA_ARGS__ const wchar_t *format, ...) { \
        va_list arguments; \
        va_start(arguments, format); \
        const int result = vf_alias_##on_stream(stream, format, arguments); \
        va_end(arguments); \
        return result; \
    } \
    VF_EXPORT(#name, vf_alias_##name)
STANDARD(wprintf, vwprintf, vfwprintf, stdout, );
STANDARD(__wprintf_chk, __vwprintf_chk, vfwprintf, stdout, LEVEL,);
STANDARD(wscanf, vwscanf, vfwscanf, stdin, );
STANDARD(__isoc99_wscanf, __isoc99_vwscanf, __isoc99_vfwscanf, stdin, );
STANDARD(__isoc23_wscanf, __isoc23_vwscanf, __isoc23_vfwscanf, stdin, );

VF_ALIAS(int, __vasprintf_chk, (char **out, LEVEL, const char *format, va_list arguments), vf_alias_vasprintf(out, format, arguments));
VF_ALIAS(int, __vdprintf_chk, (int fd, LEVEL, const char *format, va_list arguments), vf_alias_vdprintf(fd, format, arguments));
#endif

// clang-format on
