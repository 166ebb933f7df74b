/* A FILE on a descriptor that libc cannot use by itself. */
#ifndef VFAKE_REDIRECT_STREAMS_H
#define VFAKE_REDIRECT_STREAMS_H

#include <vfake/containers/table.h>

#include "redirect/files/descriptors.h"

typedef struct vf_stdio {
    vf_entry entry;
    FILE *stream;
    int fd; /* -1 once the test has ended */
} vf_stdio;

/* Gives NULL for a stream of libc's own. */
vf_stdio *vf_stdio_of(const FILE *stream);

/* It takes over the descriptor. */
vf_reply vf_stdio_new(int fd, const char *mode);

/* The flags of open for a mode of fopen, or -EINVAL. */
int vf_flags_of_mode(const char *mode);

/* Opens the file as fopen would, and gives its descriptor. */
vf_reply vf_open_with_mode(const char *path, const char *mode);

/* ---- standard.c ---- */

#ifdef __GLIBC__
enum { VF_HAS_STAND_INS = true };
#else
enum { VF_HAS_STAND_INS = false };
#endif

/* Gives 0, 1 or 2 for a standard stream, by its old pointer or its stand-in, and otherwise -1. */
int vf_standard_descriptor_of(const FILE *stream);

/* Gives the stand-in of such a stream, or NULL if it has none. */
FILE *vf_stand_in_for(const FILE *stream);

/* Call it, with no lock held, when what a standard descriptor stands for has changed. */
void vf_standard_follow(int fd);

/* If the stream is a stand-in, this gives its variable the old pointer again, and gives true. */
bool vf_standard_put_back(const FILE *stream);
void vf_standard_end(void);

extern atomic_int vf_relay_count;
void vf_relays_collect_now(void);

/* Hands the providers what has been written through the old pointers. */
static inline void vf_relays_collect(void) {
    if (atomic_load_explicit(&vf_relay_count, memory_order_relaxed)) vf_relays_collect_now();
}

/* The same, after flushing the stream if it is such a pointer. NULL flushes each of them. */
void vf_relays_flush(const FILE *stream);

#endif
