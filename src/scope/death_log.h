/* The log of <vfake/check/death.h>, as a death assertion sees it. */
#ifndef VFAKE_CHECK_DEATH_LOG_H
#define VFAKE_CHECK_DEATH_LOG_H

#include <vfake/check/death.h>
#include <vfake/check/expectation.h>

#include <stdatomic.h>

enum { VF_DEATH_LOG_SIZE = 256 << 20 };

/* Nested assertions append to the outermost one's log, which is in shared memory. */
typedef struct vf_death_entries {
    atomic_size_t used;
    _Alignas(max_align_t) unsigned char bytes[];
} vf_death_entries;

/* The log that this process appends to. It is NULL outside a death assertion's child. */
extern vf_death_entries *vf_death_entries_here;

/* Something that the child must do before it ends, which it may do without warning. */
typedef struct vf_debt {
    vf_unmet kind;
    const char *place, *text, *complaint;
    bool is_paid;
} vf_debt;

/* Unless the child marks the debt as paid, its parent reports the text and the complaint. The texts
 * must be literals. It gives NULL outside a child, or if the log is full. */
vf_debt *vf_death_owe(vf_unmet kind, const char *place, const char *text, const char *complaint);

/* Replays the entries from that offset on. A child that has failed is excused its debts. */
void vf_death_log_replay(const vf_death_entries *entries, size_t start, bool child_has_failed);

#endif
