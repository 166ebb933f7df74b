/* Whose call it is: another runner's, or that of the code under test. */
#include "scope/callers.h"

#include <errno.h>

#include "scope/scope.h"

static vf_frame_kind look_up_frame(vf_frame_judge *judge, uintptr_t return_address) {
    const int saved_errno = errno;
    vf_code_place place = {0};
    uintptr_t offset = 0;
    const char *path = vf_code_locate(return_address - 1, &offset);
    if (path) vf_code_name(path, offset, &place);
    errno = saved_errno;
    return judge(&place, return_address);
}

/* A slot packs an address with its kind, so that threads and signal handlers need no lock. */
static vf_frame_kind kind_of_frame(vf_frame_judge *judge, uintptr_t return_address) {
    enum { FRAME_SLOTS = VF_READS_CODE ? 1 << 14 : 1, FRAME_PROBES = 16 };
    static VF_SHARED_64 uint64_t slots[FRAME_SLOTS];
    size_t at = (size_t)vf_hash_number(return_address) % FRAME_SLOTS;
    for (unsigned probe = 0; probe < FRAME_PROBES; probe++, at = (at + 1) % FRAME_SLOTS) {
        const uint64_t slot = slots[at];
        if (slot / VF_FRAME_KINDS == return_address) return (vf_frame_kind)(slot % VF_FRAME_KINDS);
        if (!slot) break;
    }
    const vf_frame_kind kind = look_up_frame(judge, return_address);
    slots[at] = (uint64_t)return_address * VF_FRAME_KINDS + kind;
    return kind;
}

bool vf_stack_shows_runner(vf_frame_judge *judge) {
    vf_own_enter();
    vf_stack stack;
    vf_stack_capture(&stack);
    const uintptr_t *frame = stack.return_addresses, *end = frame + sizeof stack / sizeof *frame;
    vf_frame_kind kind = VF_FRAME_SAYS_NOTHING;
    for (; kind == VF_FRAME_SAYS_NOTHING && frame < end && *frame; frame++)
        kind = kind_of_frame(judge, *frame);
    vf_own_leave();
    return kind == VF_FRAME_OF_RUNNER;
}

/* ---- Runners in C, which call tests and fixtures only through pointers ---- */

/* These begin the names of a statically linked runner's functions that call libc or the tests. */
static const char *const c_runners_functions[] = {
    "_cmocka_run_",      "cmocka_run_",      "_will_return",      "_expect_",
    "_check_expected",   "_function_called", "srunner_",          "tcase_run_",
    "tcase_fn_start",    "send_loc_info",    "send_ctx_info",     "send_failure_info",
    "_ck_assert_failed", "UnityPrint",       "UnityConcludeTest", "UnityEnd"};

static bool begins_as(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

/* A test that ends with a tail call leaves no frame, so the runner's instruction tells. */
static vf_frame_kind kind_of_c_frame(const vf_code_place *place, uintptr_t return_address) {
    if (!*place->function && place->is_in_program) return VF_FRAME_OF_USER;
    bool is_runners = begins_as(place->module, "libcmocka.") ||
                      begins_as(place->module, "libcheck.so") ||
                      strcmp(place->function, "_mock") == 0;
    for (size_t i = 0; i < sizeof c_runners_functions / sizeof *c_runners_functions; i++)
        is_runners |= begins_as(place->function, c_runners_functions[i]);
    if (!is_runners) return VF_FRAME_SAYS_NOTHING;
    return vf_follows_direct_call(return_address) ? VF_FRAME_OF_RUNNER : VF_FRAME_OF_USER;
}

bool vf_is_c_runners_call(void) { return vf_stack_shows_runner(kind_of_c_frame); }
