#include <vfake/clock.h>

#include <errno.h>

#include "port/platform.h"

static int64_t system_monotonic(vf_clock self) {
    (void)self;
    return vf_os_monotonic_time();
}

static int64_t system_wall(vf_clock self) {
    (void)self;
    return vf_os_wall_time();
}

static int system_sleep_until(vf_clock self, int64_t deadline) {
    (void)self;
    return vf_os_sleep_until(deadline);
}

static int system_sleep(vf_clock self, int64_t duration) {
    return system_sleep_until(self, vf_time_add(system_monotonic(self), duration));
}

static int system_wait_until(vf_clock self, int64_t deadline, bool (*is_over)(void *context),
                             void *context) {
    for (;;) {
        const int64_t now = system_monotonic(self), next = vf_time_add(now, VF_MILLISECOND);
        if (is_over(context)) return 0;
        if (now >= deadline) return -ETIMEDOUT;
        system_sleep_until(self, next < deadline ? next : deadline);
    }
}

static const char *system_clock_name(vf_resource self) {
    (void)self;
    return "system clock";
}

vf_clock vf_system_clock(void) {
    static const vf_clock_impl impl = {.base = {.name = system_clock_name},
                                       .monotonic = system_monotonic,
                                       .wall = system_wall,
                                       .sleep = system_sleep,
                                       .sleep_until = system_sleep_until,
                                       .wait_until = system_wait_until};
    return vf_clock_create_custom(0, &impl);
}
