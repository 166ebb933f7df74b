#include "port/port.h"

#include <stdlib.h>

#include <vfake/resource.h>

void *vf_pages_new(size_t size) { return calloc(1, size); }

void vf_pages_free(void *pages, size_t size) {
    (void)size;
    free(pages);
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
