#include "mock/wraps.h"

#include <string.h>

#include "mock/registry.h"

/* With _FORTIFY_SOURCE, glibc's headers send some calls of these to other functions, such as
 * __read_chk and __open_2. Their addresses show nothing of it. */
static const char fortified_functions[] =
    " asprintf bcopy bzero confstr dprintf explicit_bzero fgets fgets_unlocked fgetws fprintf fread"
    " fread_unlocked fwprintf getcwd getdomainname getgroups gethostname getlogin_r gets getwd"
    " inet_ntop inet_pton mbsnrtowcs mbsrtowcs mbstowcs mempcpy mq_open open open64 openat openat64"
    " poll ppoll pread pread64 printf ptsname_r read readlink readlinkat realpath recv recvfrom"
    " siglongjmp snprintf sprintf stpcpy stpncpy strcat strcpy strlcat strlcpy strncat strncpy "
    "swprintf"
    " syslog ttyname_r vasprintf vdprintf vfprintf vfwprintf vprintf vsnprintf vsprintf vswprintf"
    " vsyslog vwprintf wcpcpy wcpncpy wcrtomb wcscat wcscpy wcsncat wcsncpy wcsnrtombs wcsrtombs"
    " wcstombs wctomb wmemcpy wmemmove wmemset wprintf ";

static const char functions_that_never_return[] = " _Exit __assert_fail __assert_func _exit abort "
                                                  "err errx exit pthread_exit quick_exit siglongjmp"
                                                  " thrd_exit verr verrx ";

static bool is_listed(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

bool vf_is_known_never_to_return(const char *function) {
    return is_listed(functions_that_never_return, function);
}

bool vf_wrap_is_sound(const vf_detail_mock_type *type, vf_text *problem) {
    /* The volatile keeps a compiler from deciding that two functions' addresses must differ. */
    const volatile vf_detail_wrap *wrap = type->wrap;
    const char *name = type->signatures->name;
    const vf_detail_function wrapper = wrap->wrapper, as_linked = wrap->as_linked;
    if (wrapper != as_linked) {
        vf_text_printf(problem, "%s: calls of %s don't reach its wrap\n", type->place, name);
        if (wrap->has_large_files)
            vf_text_printf(
                problem,
                "_FILE_OFFSET_BITS=64 or _TIME_BITS may have renamed it, as to %s64: wrap that "
                "name, or build with -U_FILE_OFFSET_BITS (Meson sets it by default)\n",
                name);
        vf_text_printf(
            problem,
            "if %s is defined in this file, or compiled with -flto, the linker never sees those "
            "calls: compile it apart, with -fno-lto\n"
            "if a header gives it another name, which `nm -u` shows, wrap that name\n",
            name);
        return false;
    }
    if (!wrap->is_fortified || !is_listed(fortified_functions, name)) return true;
    vf_text_printf(
        problem,
        "%s: _FORTIFY_SOURCE sends some calls of %s past its wrap; build the test and the "
        "code under test with -U_FORTIFY_SOURCE\n",
        type->place, name);
    return false;
}

bool vf_all_wraps_are_sound(vf_text *problem) {
    for (const vf_detail_mock_type *type = vf_declared_mocks(); type; type = type->next)
        if (type->wrap && !vf_wrap_is_sound(type, problem)) return false;
    return true;
}
