/* Keeping LeakSanitizer from reporting blocks that are no leaks. */
#ifndef VFAKE_REDIRECT_LEAK_CHECKER_H
#define VFAKE_REDIRECT_LEAK_CHECKER_H

__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
__attribute__((weak)) void __lsan_ignore_object(const void *block);

static inline void vf_stop_excusing(const char *unused) {
    (void)unused;
    if (__lsan_enable) __lsan_enable();
}

/* What this thread allocates until the end of the enclosing block is never reported. */
#define VF_EXCUSE_NEW_BLOCKS              \
    if (__lsan_disable) __lsan_disable(); \
    __attribute__((cleanup(vf_stop_excusing), unused)) const char vf_excuse = 0

#endif
