/* A mapping is a copy of the file in anonymous memory. These keep a shared one and its file alike.
 */
#ifndef VFAKE_REDIRECT_MAPPINGS_H
#define VFAKE_REDIRECT_MAPPINGS_H

#include "redirect/files/mapping.h"

/* Writes what has changed in the file's mappings to the file. Gives whether it has any. */
bool vf_mappings_store(const vf_opened *opened);

void vf_mappings_store_all(void);

/* Tells the mappings that this range of the file has changed, and perhaps its size. */
void vf_mappings_reload(const vf_opened *opened, int64_t start, int64_t end);

/* Syncs the file. Every mapping is stored first, because the kernel may write a page at any time,
 * and a power cut must see those changes as unsynced while this sync runs. */
vf_reply vf_mappings_sync(const vf_opened *opened);

/* Whether the new shared mapping has bytes in common with another, and one of the two can write. */
bool vf_mappings_clash(const vf_mapping *wanted);

static inline vf_reply vf_refuse_clash(void) {
    return vf_refuse_call(
        "two shared mappings of the same bytes would not see each other's changes");
}

/* The mapping becomes a user of its file. */
void vf_mappings_add(const vf_mapping *mapping);

#endif
