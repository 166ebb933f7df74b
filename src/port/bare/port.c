#include "port/port.h"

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
