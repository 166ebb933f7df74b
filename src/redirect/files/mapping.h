/* One shared mapping, and the copying between it and its file. */
#ifndef VFAKE_REDIRECT_MAPPING_H
#define VFAKE_REDIRECT_MAPPING_H

#include <unistd.h>

#include "redirect/files/opened.h"

typedef struct vf_mapping {
    vf_opened *opened;
    uint64_t id; /* the file's */
    char *start;
    char *stored; /* what the file holds, to tell what has changed; NULL if it is read-only */
    size_t size;  /* whole pages */
    int64_t offset;
    int protection;
} vf_mapping;

static inline size_t vf_whole_pages(size_t size) { return size + -size % (size_t)getpagesize(); }

/* Copies a range of the file, as far as the mapping covers it. What lies past the end of the file
 * is zeroed only if `clears`. */
void vf_mapping_load(const vf_mapping *mapping, int64_t start, int64_t end, bool clears);

void vf_mapping_store(const vf_mapping *mapping);

#endif
