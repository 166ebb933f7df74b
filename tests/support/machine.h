/* What the machine that runs the tests can do. */
#ifndef VFAKE_TESTS_MACHINE_H
#define VFAKE_TESTS_MACHINE_H

#include "port/platform.h"

#ifndef VF_LINUX_EXTRAS
#define VF_LINUX_EXTRAS 0
#endif

/* qemu-user has a thread of its own, lets no process adopt orphans, and maps "/" elsewhere. */
#ifndef TEST_UNDER_QEMU
#define TEST_UNDER_QEMU 0
#endif

#define TEST_ADOPTS_ORPHANS (VF_LINUX_EXTRAS && !TEST_UNDER_QEMU)

#endif
