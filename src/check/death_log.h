/* The log of <vfake/check/death.h>, as a death assertion sees it. */
#ifndef VFAKE_CHECK_DEATH_LOG_H
#define VFAKE_CHECK_DEATH_LOG_H

#include <vfake/check/death.h>

#include <stdatomic.h>

enum { VF_DEATH_LOG_SIZE = 256 << 20 };

/* Nested assertions append to the outermost one's log, which is in shared memory. */
typedef struct vf_death_entries {
    atomic_size_t used;
    _Alignas(max_align_t) unsigned char bytes[];
} vf_death_entries;

/* The log that this process appends to. It is NULL outside a death assertion's child. */
extern vf_death_entries *vf_death_entries_here;

/* Replays the entries from that offset on. */
void vf_death_log_replay(const vf_death_entries *entries, size_t start);

#endif
