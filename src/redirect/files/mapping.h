/* One mapping, and the copying between it and its file. */
#ifndef VFAKE_REDIRECT_MAPPING_H
#define VFAKE_REDIRECT_MAPPING_H

#include <unistd.h>

#include "redirect/files/opened.h"

typedef struct vf_mapping {
    vf_opened *opened;
    uint64_t id; /* the file's */
    char *start;
    char *stored;   /* what the file holds, to tell what has changed; NULL unless it writes to it */
    size_t size;    /* whole pages */
    size_t reached; /* how many of those bytes are in pages that the file reaches */
    int64_t offset;
    int protection;
    bool is_shared;
} vf_mapping;

static inline size_t vf_whole_pages(size_t size) { return size + -size % (size_t)getpagesize(); }

/* Makes pages that raise SIGBUS, as those past a file's end do. It gives what mmap gives. */
char *vf_map_missing_pages(void *address, size_t size, int protection, int placing);

/* Takes away the pages that the file has lost, and loads those that it has gained. A shared mapping
 * also loads that range of the file. */
void vf_mapping_follow(vf_mapping *mapping, int64_t start, int64_t end);

void vf_mapping_store(const vf_mapping *mapping);

#endif
