/* macOS has funopen in place of fopencookie. */
#include "port/port.h"

#ifdef __APPLE__
#include <vfake/check/containers.h>

typedef struct {
    void *cookie;
    cookie_io_functions_t functions;
} cookie_adapter;

static int adapt_read(void *context, char *buffer, int size) {
    const cookie_adapter *adapter = context;
    return (int)(adapter->functions.read)(adapter->cookie, buffer, (size_t)size);
}

static int adapt_write(void *context, const char *bytes, int size) {
    const cookie_adapter *adapter = context;
    return (int)(adapter->functions.write)(adapter->cookie, bytes, (size_t)size);
}

static fpos_t adapt_seek(void *context, fpos_t offset, int whence) {
    const cookie_adapter *adapter = context;
    return adapter->functions.seek(adapter->cookie, &offset, whence) == 0 ? offset : -1;
}

static int adapt_close(void *context) {
    const cookie_adapter adapter = *(cookie_adapter *)context;
    vf_heap_free(context);
    return (adapter.functions.close)(adapter.cookie);
}

FILE *vf_funopen_cookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    cookie_adapter *adapter = vf_heap_allocate(sizeof *adapter);
    *adapter = (cookie_adapter){cookie, functions};
    const bool updates = strchr(mode, '+') != NULL;
    FILE *stream = VF_OWN(funopen, adapter, updates || *mode == 'r' ? adapt_read : NULL,
                          updates || *mode != 'r' ? adapt_write : NULL, adapt_seek, adapt_close);
    if (!stream) vf_heap_free(adapter);
    return stream;
}
#endif
