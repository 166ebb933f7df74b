#include "redirect/entry/refusals.h"

#include <string.h>

#include "redirect/entry/aliases.h"
#include "redirect/files/files.h"
#include "redirect/survivors.h"
#include "redirect/time/room.h"

static const char *reason_to_refuse(vf_refusal refusal, long subject) {
    const void *pointer = (const void *)subject; // NOLINT(performance-no-int-to-ptr)
    const bool has_files = vf_files_are_redirected();
    switch (refusal) {
    case VF_ON_FILES: return has_files ? "it is not covered, and would use the real disk" : NULL;
    case VF_ON_PROCESS:
    case VF_ON_EXEC:
    case VF_ON_COMMAND: return has_files ? "another process would use the real disk" : NULL;
    case VF_ON_PATTERN:
        return has_files ? "a wildcard would search the real disk; expand it with glob" : NULL;
    case VF_ON_OLD_TYPES:
        return has_files ? "it is covered only in code built with -D_FILE_OFFSET_BITS=64 "
                           "-D_TIME_BITS=64"
                         : NULL;
    case VF_ON_CLOCK:
        return vf_redirected()->to.clock.impl ? "it is not covered, and would use the real clock"
                                              : NULL;
    case VF_ON_DESCRIPTOR:
        return vf_descriptor_is_provided((int)subject) ? "it is not covered on a redirected file"
                                                       : NULL;
    case VF_ON_STREAM:
        return vf_stream_is_provided(pointer) ? "a redirected stream takes no wide characters"
                                              : NULL;
    case VF_ON_FOLDER:
        return vf_folder_is_provided(pointer) ? "it is not covered on a redirected folder" : NULL;
    default:
        return vf_mapping_holds(pointer)
                   ? "it is not covered on a shared mapping of a redirected file"
                   : NULL;
    }
}

/* The children of a plain fork tell the clock of their own children. */
static bool may_leave_orphans(const char *function, vf_refusal refusal) {
    if (refusal == VF_ON_EXEC) return vf_is_guest();
    return refusal == VF_ON_COMMAND || (refusal == VF_ON_PROCESS && strcmp(function, "fork") != 0);
}

bool vf_is_refused(const char *function, vf_refusal refusal, long subject) {
    if (!vf_call_is_watched()) return false;
    VF_HOLD_CANCELLATION;
    vf_own_enter();
    vf_function_served = function;
    const char *reason = reason_to_refuse(refusal, subject);
    if (reason) errno = (int)-vf_refuse_call(reason);
    const bool is_guarded = !reason && refusal == VF_ON_COMMAND &&
                            vf_command_is_guarded(vf_handle_to_pointer((uintptr_t)subject));
    if (is_guarded) errno = EROFS;
    if (!reason && refusal == VF_ON_EXEC) vf_give_alarm_to_kernel();
    if (!reason && refusal == VF_ON_COMMAND && vf_time_source().impl && !vf_is_guest())
        vf_monitor_start();
    if (!reason && may_leave_orphans(function, refusal) && vf_time_source().impl)
        vf_room_expect_orphans();
    vf_own_leave();
    return reason || is_guarded;
}
