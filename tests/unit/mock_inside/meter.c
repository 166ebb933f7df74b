#include "meter.h"

#include <pthread.h>
#include <string.h>

#include "mock/state.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_memalign(size_t alignment, size_t size);
void __real_free(void *block);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
__typeof__(__real_malloc) __wrap_malloc;
__typeof__(__real_calloc) __wrap_calloc;
__typeof__(__real_realloc) __wrap_realloc;
__typeof__(__real_memalign) __wrap_memalign;
__typeof__(__real_free) __wrap_free;
__typeof__(__real_pthread_mutex_lock) __wrap_pthread_mutex_lock;

_Thread_local meter_readings meter;

static void *counted(void *block, size_t size) {
    meter.blocks++;
    meter.allocations++;
    meter.bytes += size;
    if (size > meter.largest) meter.largest = size;
    return block;
}

void *__wrap_malloc(size_t size) { return counted(memset(__real_malloc(size), 0xa5, size), size); }

void *__wrap_calloc(size_t count, size_t size) {
    return counted(__real_calloc(count, size), count * size);
}

void *__wrap_memalign(size_t alignment, size_t size) {
    return counted(__real_memalign(alignment, size), size);
}

void *__wrap_realloc(void *block, size_t size) {
    meter.blocks -= block != NULL;
    return counted(__real_realloc(block, size), size);
}

void __wrap_free(void *block) {
    meter.blocks -= block != NULL;
    if (meter.holds_frees)
        meter.held = block;
    else
        __real_free(block);
    meter.holds_frees = false;
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    meter.locks += mutex == &vf_mock_lock.mutex;
    return __real_pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
