/* The least that a board under QEMU needs: a first stack, newlib's entry point, and an end to the
 * run if the processor faults. With --gc-sections, link with -u vectors. */
#include <vfake/bare.h>

#include <stdlib.h>

#ifndef END_OF_RAM
#define END_OF_RAM 0x20400000 /* This suits the mps2-an385 board. */
#endif

void _start(void);

static void on_fault(void) {
    vf_report_crash("a hard fault");
    _Exit(2);
}

__attribute__((section(".vectors"), used)) const struct {
    unsigned long stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {END_OF_RAM, _start, on_fault, on_fault};
