/* What the files of the Windows port share. */
#ifndef VFAKE_PORT_WINDOWS_WINDOWS_H
#define VFAKE_PORT_WINDOWS_WINDOWS_H

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <signal.h>
#include <windows.h>

#include "port/process.h"

enum { VF_MOST_SHARED_BLOCKS = 32 };

/* A parent leaves this for the process that it spawns. */
typedef struct {
    void *request;
    HANDLE blocks[VF_MOST_SHARED_BLOCKS]; /* Each is an inherited mapping, or NULL. */
} vf_handover;

/* Leaves the request for that process, which has not begun to run. Close the result when it ends.
 */
HANDLE vf_hand_over(DWORD process, void *request);

#endif
