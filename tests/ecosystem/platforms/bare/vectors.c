/* The least that QEMU's mps2-an385 board needs: a first stack, newlib's entry point, and an end to
 * the run if the processor faults. */
#include <stdlib.h>

void _start(void); // NOLINT(bugprone-reserved-identifier): newlib's name

static void on_fault(void) { _Exit(2); }

__attribute__((section(".vectors"), used)) static const struct {
    unsigned long stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {0x20400000, _start, on_fault, on_fault};
