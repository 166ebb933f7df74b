#include "port/port.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include <vfake/check/containers.h>
#include <vfake/resource.h>

bool vf_heap_is_checked(void) { return false; }

void *vf_pages_new(size_t size) { return calloc(1, size); }

void vf_pages_free(void *pages, size_t size) {
    (void)size;
    free(pages);
}

void *vf_shared_new(size_t size) { return vf_heap_zeroed(size, 1); }

void vf_shared_free(void *memory, size_t size) { vf_pages_free(memory, size); }

int64_t vf_now(void) { return (int64_t)VF_OWN(clock, ) * (VF_BILLION / CLOCKS_PER_SEC) + 1; }

void vf_sleep(int64_t nanoseconds) {
    for (const int64_t end = vf_now() + nanoseconds; vf_now() < end;) continue;
}

unsigned vf_core_count(void) { return 1; }

bool vf_under_debugger(void) { return false; }

void vf_trap(void) { __builtin_trap(); }

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
/* A program that has this function of newlib's uses semihosting. In any other, asking the host
 * would be a fault. */
__attribute__((weak)) void initialise_monitor_handles(void);

static int ask_host(int operation, void *block) {
    register int result __asm__("r0") = operation;
    register void *argument __asm__("r1") = block;
    __asm__ volatile("bkpt 0xAB" : "+r"(result) : "r"(argument) : "memory");
    return result;
}

/* A host that has no command lines fails the request too, and not every host says why. */
bool vf_command_line_is_too_long(void) {
    enum { GET_ERRNO = 0x13, GET_COMMAND_LINE = 0x15, NEWLIBS_LONGEST = 254 };
    if (!initialise_monitor_handles) return false;
    char line[1024];
    uintptr_t block[] = {(uintptr_t)line, sizeof line};
    line[0] = '\0';
    return ask_host(GET_COMMAND_LINE, block) == 0 ? strlen(line) > NEWLIBS_LONGEST
                                                  : ask_host(GET_ERRNO, NULL) == E2BIG;
}
#else
bool vf_command_line_is_too_long(void) { return false; }
#endif

unsigned vf_terminal_width(FILE *stream) {
    (void)stream;
    return 0;
}

FILE *vf_divert_stdout(void) {
    FILE *real = stdout;
    stdout = stderr;
    return real;
}

void vf_thread_back_off(unsigned attempt) { (void)attempt; }

void vf_thread_block(unsigned wakes, void (*on_cancel)(void *context), void *context) {
    (void)wakes;
    on_cancel(context);
    vf_panic(VF_ERR_INVALID, "a fake would wait for ever: there is no other thread to wake it");
}

bool vf_thread_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                    void *context) {
    (void)on_cancel;
    (void)context;
    return ask(question);
}

unsigned vf_threads_wakes(void) { return 0; }

void vf_threads_wake(void) {}

void vf_thread_test_cancel(void) {}

void vf_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before;
    (void)in_parent;
    (void)in_child;
}
