/* Production code: zlib inflates whatever a resource hands it. */
#ifndef GUNZIP_H
#define GUNZIP_H

#include <vfake/factory.h>

#include <stdio.h>

/* read gives the number of bytes stored, at most `capacity`: 0 at the end, and -1 on an error. */
VF_RESOURCE(source, (ptrdiff_t, read, (unsigned char *, into), (size_t, capacity)));

/* The real provider: files. Disposing a source closes its file. */
source_pool *new_file_pool(vf_factory *factory);
vf_status open_file_source(source_pool *files, const char *path, source *out);

typedef enum {
    GUNZIP_OK,
    GUNZIP_TRUNCATED,
    GUNZIP_CORRUPT,
    GUNZIP_READ_FAILED,
    GUNZIP_NO_MEMORY
} gunzip_result;

/* Inflates one or more gzip members, to the source's end. The caller checks `out` for errors. */
gunzip_result gunzip(source in, FILE *out);

#endif
