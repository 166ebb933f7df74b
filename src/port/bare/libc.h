/* Smaller stand-ins for the costliest parts of newlib. */
#ifndef VFAKE_PORT_BARE_LIBC_H
#define VFAKE_PORT_BARE_LIBC_H

/* Reads a plain decimal of up to 15 digits, scaled by up to 22 powers of ten, for which one
 * operation gives the exact result. Anything else is NaN. newlib's strtod would cost 10 KB. */
double vf_read_short_real(const char *text, char **end);

#undef snprintf
#undef strtod
#undef strtof
#undef strtold

#define snprintf vf_snprintf
#define strtod vf_read_short_real
#define strtof (float)vf_read_short_real
#define strtold vf_read_short_real

#endif
