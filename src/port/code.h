/* What a platform can tell about the running program's code. It also provides vf_stack_capture. */
#ifndef VFAKE_PORT_CODE_H
#define VFAKE_PORT_CODE_H

#include <stdbool.h>
#include <stdint.h>

/* Returns the path of the program or library that holds the address, or NULL. `offset` is then the
 * address as that file numbers it, which is the same in every process. */
const char *vf_code_locate(uintptr_t address, uintptr_t *offset);

/* Whether the address lies where the program or a library keeps its literals and constants. */
bool vf_is_constant_memory(const void *address);

/* A text is empty, and the line is 0, where the file does not say. */
typedef struct vf_code_place {
    char module[64], function[128], source[256];
    unsigned long line;
    bool is_vfakes, is_libcs, is_in_program;
} vf_code_place;

/* Reads the file at `path`, which vf_code_locate gave. `place` must start as zero. */
void vf_code_describe(const char *path, uintptr_t offset, vf_code_place *place);

/* The same, but quicker, since it leaves out the source and the line. */
void vf_code_name(const char *path, uintptr_t offset, vf_code_place *place);

/* Whether the call that returns there named its function. False for a call through a pointer, and
 * where the processor's code is not known. */
bool vf_follows_direct_call(uintptr_t return_address);

/* Whether the program has cmocka, Check or Unity. Only where VF_READS_CODE. */
bool vf_has_c_runner(void);

typedef void (*vf_any_function)(void);

/* Returns the function of libc that the program's function `mock` has taken the place of. It gives
 * NULL if libc has none of that name, or if the platform or a static link gives no way to it. */
vf_any_function vf_libc_function_behind(vf_any_function mock, const char *name);

#endif
