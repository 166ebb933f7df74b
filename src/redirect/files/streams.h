/* A FILE on a descriptor that libc cannot use by itself. */
#ifndef VFAKE_REDIRECT_STREAMS_H
#define VFAKE_REDIRECT_STREAMS_H

#include <vfake/containers/table.h>

#include "redirect/files/descriptors.h"

typedef struct vf_stdio {
    vf_entry entry;
    FILE *stream;
    int fd;          /* -1 once the test has ended */
    FILE **standard; /* stdin, stdout or stderr, if this stands in for it */
    FILE *displaced; /* what that variable held */
} vf_stdio;

/* Gives NULL for a stream of libc's own. */
vf_stdio *vf_stdio_of(const FILE *stream);

/* It takes over the descriptor. */
vf_reply vf_stdio_new(int fd, const char *mode);

/* The flags of open for a mode of fopen, or -EINVAL. */
int vf_flags_of_mode(const char *mode);

/* Opens the file as fopen would, and gives its descriptor. */
vf_reply vf_open_with_mode(const char *path, const char *mode);

#endif
