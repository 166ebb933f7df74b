/* The spy on libc. A program that never asks for it does not link this file. */
#include <vfake/redirect.h>

#include <sys/ioctl.h>

#include "redirect/redirect.h"

static vf_libc_spy *libc_spy;

// clang-format off

#define THUNK(...) VF_DETAIL_WITH_LIBC_ID(THUNK_, __VA_ARGS__)
#define THUNK_(result, id, name, ...) \
    static result vf_spied_##name(VF_DETAIL_PARAMS(__VA_ARGS__)) { \
        VF_DETAIL_FUNCTION_BODY(vf_detail_call_function, &libc_spy->name.vf_detail, result, id, __VA_ARGS__) \
    }
VF_DETAIL_LIBC(THUNK)

#define SIGNATURE(...) VF_DETAIL_WITH_LIBC_ID(SIGNATURE_, __VA_ARGS__)
#define SIGNATURE_(result, id, name, ...) \
    {VF_DETAIL_SIGNATURE(id, #name, result, VF_DETAIL_NOTHING, __VA_ARGS__), 0, (vf_detail_function)vf_route_##name},
static const vf_detail_signature signatures[] = {VF_DETAIL_LIBC(SIGNATURE)};

#define THUNK_ADDRESS(result, ...) VF_DETAIL_CAT(vf_spied_, VF_DETAIL_FIRST(__VA_ARGS__)),
static vf_spy_thunks thunks = {VF_DETAIL_LIBC(THUNK_ADDRESS)};

// clang-format on

/* The kernel reads 32 bits of a request, and of an argument that is an int. The upper half depends
 * on the caller's types, and an argument that the caller did not pass is noise. */
static int vf_spied_ioctl_as_read(int fd, unsigned long request, void *argument) {
    switch ((uint32_t)request) {
    case FIOCLEX:
    case FIONCLEX:
    case TIOCCBRK:
    case TIOCCONS:
    case TIOCEXCL:
    case TIOCNOTTY:
    case TIOCNXCL:
    case TIOCSBRK: argument = NULL; break;
    case TCFLSH:
    case TCSBRK:
    case TCSBRKP:
    case TCXONC:
    case TIOCGPTPEER:
    case TIOCMIWAIT:
    case TIOCSCTTY: argument = vf_handle_to_pointer((uintptr_t)(int)(intptr_t)argument); break;
    default: break;
    }
    return vf_spied_ioctl(fd, (uint32_t)request, argument);
}

static void spy_on_free(void *block) {
    const uintptr_t address = (uintptr_t)block;
    const bool is_runners =
        block && (address == vf_blocks_of_runner.object || address == vf_blocks_of_runner.part);
    (is_runners ? vf_route_free : vf_spied_free)(block);
}

static void forget_spy(void *unused) {
    (void)unused;
    libc_spy = NULL;
}

vf_libc_spy *vf_spy_on_libc(void) {
    static const vf_detail_mock_type type = {.name = "libc",
                                             .place = VF_HERE,
                                             .source = __FILE__,
                                             .signatures = signatures,
                                             .signature_count =
                                                 sizeof signatures / sizeof *signatures,
                                             .impl_size = sizeof(vf_impl)};
    if (!libc_spy) {
        thunks.ioctl = vf_spied_ioctl_as_read;
        if (thunks.free != spy_on_free) thunks.free = spy_on_free;
        libc_spy = vf_detail_mock_new(&type);
        vf_at_teardown(forget_spy, NULL);
    }
    vf_redirect_add_spy(&thunks);
    return libc_spy;
}
