#include <vfake/random.h>

#include <errno.h>

#include "port/platform.h"

enum { MOST_ENTROPY_AT_ONCE = 256 };

static int system_random_bytes(vf_random self, void *buffer, size_t size) {
    (void)self;
    for (size_t done = 0; done < size; done += MOST_ENTROPY_AT_ONCE) {
        const size_t count =
            size - done < MOST_ENTROPY_AT_ONCE ? size - done : MOST_ENTROPY_AT_ONCE;
        const int error = vf_os_entropy((char *)buffer + done, count);
        if (error) return error;
    }
    return 0;
}

static int system_random_between(vf_random self, int64_t low, int64_t high, int64_t *result) {
    if (low > high) return -EINVAL;
    for (;;) {
        uint64_t bits = 0;
        const int error = system_random_bytes(self, &bits, sizeof bits);
        if (error || vf_bits_to_range(bits, low, high, result)) return error;
    }
}

static const char *system_random_name(vf_resource self) {
    (void)self;
    return "system entropy";
}

vf_random vf_system_random(void) {
    static const vf_random_impl impl = {.base = {.name = system_random_name},
                                        .bytes = system_random_bytes,
                                        .between = system_random_between};
    return vf_random_create_custom(0, &impl);
}
