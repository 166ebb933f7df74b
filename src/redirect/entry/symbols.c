#include "redirect/entry/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct {
    uintptr_t start, size;
} code_range;

static code_range libc_code, loader_code, program_code;
static const char *bypassed_symbol;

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

/* dlsym frees the message of an earlier failure, so `free` must be known before there can be one.
 */
vf_any_function vf_original_find(vf_original *original) {
    if (!has_loader()) refuse_static_program();
    if (!vf_original_free->found) look_up_original(vf_original_free);
    return look_up_original(original);
}

static bool holds(code_range range, const void *address) {
    return (uintptr_t)address - range.start < range.size;
}

static int survey_object(struct dl_phdr_info *object, size_t size, void *in_libc) {
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        const code_range range = {object->dlpi_addr + segment->p_vaddr, segment->p_memsz};
        if (holds(range, in_libc)) libc_code = range;
        if (object->dlpi_addr && object->dlpi_addr == getauxval(AT_BASE)) loader_code = range;
        if ((uintptr_t)survey_object - range.start < range.size) program_code = range;
    }
    return 0;
}

#define SYMBOL_OF(result, ...) VF_DETAIL_STRING(VF_DETAIL_FIRST(__VA_ARGS__)),

void vf_symbols_survey(void) {
    static const char *const symbols[] = {VF_DETAIL_LIBC(SYMBOL_OF)};
    dl_iterate_phdr(survey_object, dlsym(RTLD_NEXT, "__errno_location"));
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols && !bypassed_symbol; i++) {
        const void *seen = dlsym(RTLD_DEFAULT, symbols[i]);
        if (!seen) dlerror();
        if (seen && !holds(program_code, seen)) bypassed_symbol = symbols[i];
    }
}

const char *vf_symbol_bypassed(void) { return bypassed_symbol; }

bool vf_is_libc_code(const void *address) {
    return holds(libc_code, address) || holds(loader_code, address);
}

bool vf_is_loader_code(const void *address) { return holds(loader_code, address); }
