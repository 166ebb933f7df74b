/* Finding libc's own functions, and its code. This file calls no other of the redirect's. */
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include "redirect/entry/entry.h"

vf_code_range vf_libc_code, vf_loader_code;
static vf_code_range program_code, malloc_code;
const char *vf_bypassed_symbol;

static long lacking_function(void) {
    errno = ENOSYS;
    return -1;
}

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

static bool has_loader(void) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the segments lie past the end of the header.
    const ElfW(Phdr) *segments = (const void *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
    for (size_t i = 0; i < __ehdr_start.e_phnum; i++)
        if (segments[i].p_type == PT_INTERP) return true;
    return false;
}

static _Noreturn void refuse_static_program(void) {
    static const char why[] =
        "vfake: the redirect is not in effect, because this program is linked "
        "statically; link it without -static\n";
    fputs(why, stderr);
    _exit(2);
}

static vf_any_function look_up_original(vf_original *original) {
    vf_any_function function = original->interceptor;
    if (!function) {
        const int saved_errno = errno;
        const void *address = dlsym(RTLD_NEXT, original->symbol);
        if (!address) dlerror();
        memcpy(&function, &address, sizeof function);
        errno = saved_errno;
    }
    if (!function) function = (vf_any_function)lacking_function;
    atomic_store_explicit(&original->found, function, memory_order_relaxed);
    return function;
}

/* dlsym frees the message of an earlier failure, so `free` must be known before there is one. */
vf_any_function vf_original_find(vf_original *original) {
    if (!has_loader()) refuse_static_program();
    if (!vf_original_free.found) look_up_original(&vf_original_free);
    return look_up_original(original);
}

typedef struct {
    const void *in_libc, *in_malloc;
} known_addresses;

static int survey_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    const known_addresses *known = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        const vf_code_range range = {object->dlpi_addr + segment->p_vaddr, segment->p_memsz};
        if (vf_code_holds(range, known->in_libc)) vf_libc_code = range;
        if (vf_code_holds(range, known->in_malloc)) malloc_code = range;
        if (object->dlpi_addr && object->dlpi_addr == getauxval(AT_BASE)) vf_loader_code = range;
        if ((uintptr_t)survey_object - range.start < range.size) program_code = range;
    }
    return 0;
}

static void survey_code(void) {
    if (malloc_code.size) return;
    dl_iterate_phdr(survey_object, &(known_addresses){dlsym(RTLD_NEXT, "__errno_location"),
                                                      dlsym(RTLD_NEXT, "malloc")});
}

/* A library's constructor may come before the survey. What a replacement for malloc maps is the
 * heap, which holds the leaked blocks too. */
bool vf_program_maps_from(const void *caller) {
    if (vf_call_is_runners()) return false;
    survey_code();
    return !vf_code_holds(malloc_code, caller);
}

#define SYMBOL_OF(result, ...) VF_DETAIL_STRING(VF_DETAIL_FIRST(__VA_ARGS__)),

static void survey_symbols(void) {
    static const char *const symbols[] = {VF_DETAIL_LIBC(SYMBOL_OF)};
    survey_code();
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols && !vf_bypassed_symbol; i++) {
        const void *seen = dlsym(RTLD_DEFAULT, symbols[i]);
        if (!seen) dlerror();
        if (seen && !vf_code_holds(program_code, seen)) vf_bypassed_symbol = symbols[i];
    }
}

VF_ORIGINAL(syscall, "syscall");

long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f) {
    return VF_CALL_ORIGINAL(syscall, vf_real_syscall)(number, a, b, c, d, e, f);
}

// clang-format off

#define REAL(result, name, parameters, arguments, symbol) \
    VF_ORIGINAL_AS(vf_original vf_original_##name, name, VF_SYMBOL(name, symbol)); \
    result vf_real_##name parameters { VF_RETURN(result) VF_REAL(name) arguments; }

#define SAME_NAME(...) VF_WITH_SIGNATURE(SAME_NAME_, __VA_ARGS__)
#define SAME_NAME_(result, name, ...) REAL(result, name, __VA_ARGS__, #name)

#if VF_HAS_NARROW_OFFSETS
#define LARGE_NAME(...) VF_WITH_SIGNATURE(LARGE_NAME_, __VA_ARGS__)
#define LARGE_NAME_(result, name, ...) REAL(result, name, __VA_ARGS__, #name "64")
#else
#define LARGE_NAME SAME_NAME
#endif

VF_DETAIL_LIBC_VARIADIC(LARGE_NAME) VF_DETAIL_LIBC_LARGE(LARGE_NAME) VF_DETAIL_LIBC_OPENING(LARGE_NAME)
VF_DETAIL_LIBC_MEMORY(SAME_NAME) VF_DETAIL_LIBC_PLAIN(SAME_NAME)
VF_DETAIL_LIBC_FOLLOWED(SAME_NAME) VF_DETAIL_LIBC_WATCHED(SAME_NAME)

#define ORIGINAL_OF(result, ...) &VF_LISTED(result, __VA_ARGS__),

/* What is found now need not be found again in each test's process, or in a signal handler. */
__attribute__((constructor(101))) static void find_originals(void) {
    static vf_original *const originals[] = {VF_DETAIL_LIBC(ORIGINAL_OF)};
    for (size_t i = 0; i < sizeof originals / sizeof *originals; i++)
        vf_original_function(originals[i]);
    survey_symbols();
}

// clang-format on
