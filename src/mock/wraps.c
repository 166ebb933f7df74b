#include "mock/wraps.h"

#include <string.h>

#include "mock/leaves.h"
#include "mock/registry.h"
#include "mock/state.h"
#include "port/code.h"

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

static bool wrap_is_sound(const vf_detail_mock_type *type, vf_text *problem) {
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
        if (type->wrap && !wrap_is_sound(type, problem)) return false;
    return true;
}

/* ---- Mocks that hide a function of libc ---- */

/* The loader, libc and the C++ runtime need these before the first test and after the last. */
static const char allocator_functions[] =
    " aligned_alloc calloc free malloc memalign posix_memalign realloc ";

/* A program gets these from an archive, or needs them to find the others. */
static const char functions_out_of_reach[] = " at_quick_exit dladdr dlsym pthread_atfork ";

VF_THREAD_LOCAL bool vf_is_looking_for_libc;

static vf_detail_function look_for_libc(vf_detail_function mock, const char *name) {
    vf_is_looking_for_libc = true;
    const vf_detail_function found = vf_libc_function_behind(mock, name);
    vf_is_looking_for_libc = false;
    return found;
}

/* A cover that hides nothing points at its own mock. */
static vf_detail_function hidden_function(const vf_detail_mock_type *type) {
    vf_detail_cover *cover = type->cover;
    vf_detail_function hidden = __atomic_load_n(&cover->hidden, __ATOMIC_RELAXED);
    if (!hidden && !vf_is_looking_for_libc) {
        hidden = look_for_libc(cover->mock, type->signatures->name);
        __atomic_store_n(&cover->hidden, hidden ? hidden : cover->mock, __ATOMIC_RELAXED);
    }
    return hidden == cover->mock ? NULL : hidden;
}

/* An own call of a mock that hides nothing comes from a signal handler or from a provider, unless
 * the search could not have found libc's function. */
static void refuse_if_out_of_reach(const vf_detail_mock_type *type) {
    static bool is_refusing;
    if (is_refusing) return;
    is_refusing = true;
    const char *name = type->signatures->name;
    if (!look_for_libc(NULL, "exit") || is_listed(functions_out_of_reach, name)) {
        fprintf(stderr,
                "%s: vfake needs libc's own %s, and in this build it can't get past the mock; use "
                "VF_MOCK_WRAP and link with -Wl,--wrap=%s\n",
                type->place, name, name);
        _Exit(2);
    }
    is_refusing = false;
}

static bool is_needed_outside_tests(const vf_detail_mocked *member) {
    const char *name = member->function->signatures->name;
    if (vf_is_known_never_to_return(name)) return !vf_can_leave();
    return is_listed(allocator_functions, name) &&
           !(member->method && member->method->stubs.oldest);
}

vf_detail_function vf_detail_call_for_libc(const vf_detail_mocked *member) {
    const bool is_in_test = vf_test_is_running();
    if (is_in_test && !vf_call_is_own() && !vf_recognise_runners_call) return NULL;
    const vf_detail_function hidden = hidden_function(member->function);
    if (hidden)
        return vf_call_is_runners() || (!is_in_test && is_needed_outside_tests(member)) ? hidden
                                                                                        : NULL;
    if (vf_call_is_own() && !is_in_test && !vf_is_looking_for_libc)
        refuse_if_out_of_reach(member->function);
    return NULL;
}
