/* A processor with no atomic instructions, such as Cortex-M0, has the compiler call these. They are
 * weak, since a board's support package may have its own. */
#include "port/platform.h"

#if __GCC_ATOMIC_INT_LOCK_FREE < 2

/* The C names differ from the symbols, which the compiler knows as built-in functions. */
#define ATOMIC_HELPER(result, name, size, ...)                                          \
    result vf_atomic_##name##_##size(__VA_ARGS__) __asm__("__atomic_" #name "_" #size); \
    __attribute__((weak, used)) result vf_atomic_##name##_##size(__VA_ARGS__)

#define ATOMIC_UPDATE(type, name, size, updated)                        \
    ATOMIC_HELPER(type, name, size, volatile type *place, type value) { \
        vf_scheduler_lock();                                            \
        const type old = *place;                                        \
        *place = (type)(updated);                                       \
        vf_scheduler_unlock();                                          \
        return old;                                                     \
    }

ATOMIC_UPDATE(uint8_t, exchange, 1, value)
ATOMIC_UPDATE(uint32_t, exchange, 4, value)
ATOMIC_UPDATE(uint32_t, fetch_add, 4, old + value)

ATOMIC_HELPER(bool, compare_exchange, 4, volatile uint32_t *place, uint32_t *expected,
              uint32_t value) {
    vf_scheduler_lock();
    const uint32_t old = *place;
    if (old == *expected) *place = value;
    vf_scheduler_unlock();
    const bool was_expected = old == *expected;
    *expected = old;
    return was_expected;
}
#endif
