/* The core's locks. They are a fixed set, so that a fork can take them all and its child inherits
 * none from another thread. No code holds two of them, or runs a user's code under one. */
#ifndef VFAKE_CORE_LOCKS_H
#define VFAKE_CORE_LOCKS_H

#include "port/platform.h"

/* This lock guards the pools that belong to no factory. */
vf_lock *vf_global_lock(void);

/* A lock for a new factory. Factories share locks only when there are many. */
vf_lock *vf_next_factory_lock(void);

#endif
