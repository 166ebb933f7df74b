/* What the test library uses and Windows's C library lacks, or does in its own way. */
#ifndef VFAKE_PORT_WINDOWS_LIBC_H
#define VFAKE_PORT_WINDOWS_LIBC_H

#include <stddef.h>
#include <stdio.h>

void *vf_windows_calloc(size_t count, size_t size);
FILE *vf_windows_fopen(const char *path, const char *mode);
void *vf_windows_memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *vf_windows_stpcpy(char *to, const char *from);
int vf_windows_unsetenv(const char *name);

#undef calloc
#undef fopen
#undef free
#undef malloc
#undef memalign
#undef memmem
#undef realloc
#undef stpcpy
#undef unsetenv

/* Only _aligned_free takes an aligned block, so every block comes from that family. */
#define malloc(size) VF_OWN(_aligned_malloc, size, _Alignof(max_align_t))
#define memalign(alignment, size) VF_OWN(_aligned_malloc, size, alignment)
#define realloc(block, size) VF_OWN(_aligned_realloc, block, size, _Alignof(max_align_t))
#define free(block) VF_OWN(_aligned_free, block)
#define calloc vf_windows_calloc

#define fopen vf_windows_fopen
#define memmem vf_windows_memmem
#define stpcpy vf_windows_stpcpy
#define unsetenv vf_windows_unsetenv

#endif
