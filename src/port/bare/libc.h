/* Smaller stand-ins for the costliest parts of newlib. */
#ifndef VFAKE_PORT_BARE_LIBC_H
#define VFAKE_PORT_BARE_LIBC_H

/* Reads a plain decimal of up to 15 digits, scaled by up to 22 powers of ten, to the nearest
 * double. Anything else is NaN. newlib's strtod would cost 10 KB. */
double vf_read_short_real(const char *text, char **end);

/* Reads decimal digits, with no sign or space before them. */
unsigned long long vf_read_digits(const char *text, char **end);

void vf_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *vf_find_bytes(const void *whole, size_t size, const void *part, size_t part_size);
char *vf_find_text(const char *whole, const char *part);

#undef memmem
#undef qsort
#undef snprintf
#undef strstr
#undef strtod
#undef strtof
#undef strtold
#undef strtoull

#define memmem vf_find_bytes
#define qsort vf_sort
#define snprintf vf_snprintf
#define strstr vf_find_text
#define strtod vf_read_short_real
#define strtof (float)vf_read_short_real
#define strtold vf_read_short_real
#define strtoull(text, end, ten) vf_read_digits(text, end)

/* VF_OWN takes several times the room of a plain call, so the commonest calls share one each. */
int vf_own_memcmp(const void *a, const void *b, size_t size);
char *vf_own_strchr(const char *text, int wanted);
int vf_own_strcmp(const char *a, const char *b);
size_t vf_own_strlen(const char *text);
int vf_own_strncmp(const char *a, const char *b, size_t most);

#undef memcmp
#undef strchr
#undef strcmp
#undef strlen
#undef strncmp

#define memcmp(...) vf_own_memcmp(__VA_ARGS__)
#define strchr(...) vf_own_strchr(__VA_ARGS__)
#define strcmp(...) vf_own_strcmp(__VA_ARGS__)
#define strlen(...) vf_own_strlen(__VA_ARGS__)
#define strncmp(...) vf_own_strncmp(__VA_ARGS__)

/* These flush a stream and write past its buffer, which spares an image most of stdio. */
#if defined(_NEWLIB_VERSION) && !defined(__PICOLIBC__)
#define VF_BYPASSES_STDIO

size_t vf_write_unbuffered(const char *bytes, size_t size, FILE *stream);
int vf_put_unbuffered(const char *text, FILE *stream);

#undef fputs
#undef fwrite

#define fputs vf_put_unbuffered
#define fwrite(bytes, size, count, stream) \
    (vf_write_unbuffered(bytes, (size) * (count), stream) / (size))
#endif

#endif
