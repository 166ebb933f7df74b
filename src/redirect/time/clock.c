/* Reading the time, and finding deadlines. The clocks of processor time stay real. */
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <unistd.h>

#include "redirect/time/room.h"

/* These are added to the provider's two times. */
static _Atomic int64_t head_start, wall_setting;

void vf_clock_reset(void) {
    head_start = wall_setting = 0;
    vf_note_fruitful_wait();
}

vf_clock vf_time_source(void) {
    const vf_clock clock = vf_redirected()->to.clock;
    return clock.impl && vf_is_guest() ? vf_hosts_clock() : clock;
}

static bool is_wall_clock(int id) {
    return id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_REALTIME_ALARM ||
           id == CLOCK_TAI;
}

static bool is_covered_clock(int id) {
    return is_wall_clock(id) || id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW ||
           id == CLOCK_MONOTONIC_COARSE || id == CLOCK_BOOTTIME || id == CLOCK_BOOTTIME_ALARM;
}

vf_clock vf_provider_of_clock(int id) {
    return is_covered_clock(id) ? vf_time_source() : (vf_clock){0};
}

/* ---- Waits of no length ---- */

static VF_THREAD_LOCAL struct {
    bool has_read_clock;
    unsigned rounds;
    int64_t time; /* The clock shows this unless something else has moved it. */
} empty_waits;

void vf_note_clock_reading(void) { empty_waits.has_read_clock = true; }

void vf_note_fruitful_wait(void) { empty_waits.rounds = 0; }

/* Each round counts as a microsecond, which is about what a real one takes. */
int64_t vf_length_of_empty_wait(vf_clock clock) {
    enum { ROUNDS_AT_ONCE = 100, FREE_ROUNDS = 1000 };
    if (!empty_waits.has_read_clock) return 0;
    empty_waits.has_read_clock = false;
    if (++empty_waits.rounds % ROUNDS_AT_ONCE) return 0;
    const int64_t now = vf_clock_monotonic(clock);
    if (now != empty_waits.time) empty_waits.rounds = ROUNDS_AT_ONCE;
    const int64_t length = empty_waits.rounds < FREE_ROUNDS ? 0 : ROUNDS_AT_ONCE * VF_MICROSECOND;
    empty_waits.time = vf_time_add(now, length);
    return length;
}

/* ---- Reading ---- */

int64_t vf_wall_time(vf_clock clock) {
    if (!clock.impl) return vf_clock_wall(vf_system_clock());
    return vf_time_add(vf_clock_wall(clock), wall_setting);
}

void vf_set_wall_time(vf_clock clock, int64_t time) {
    wall_setting = vf_time_add(time, -vf_clock_wall(clock));
}

/* No machine has been up for no time, and libraries take a time of 0 for one that is not set. */
int64_t vf_shown_monotonic(vf_clock clock) {
    const int64_t now = vf_clock_monotonic(clock);
    if (now < VF_SECOND) head_start = VF_HOUR;
    return vf_time_add(now, head_start);
}

/* Code may well read the clock this often, so it gets a hint and no failure. */
static int64_t watch_for_spinning(int64_t now) {
    enum { MANY_READINGS = 5000000 };
    static VF_THREAD_LOCAL int64_t last;
    static VF_THREAD_LOCAL uint64_t readings;
    vf_note_clock_reading();
    readings = now == last ? readings + 1 : 0;
    last = now;
    if (readings == MANY_READINGS)
        fputs(
            "vfake: a thread keeps reading the redirected clock, which stands still while it runs; "
            "give a loop that waits for the time a sleep\n",
            stderr);
    return now;
}

vf_reply vf_serve_clock_gettime(int clock, struct timespec *out) {
    const vf_clock provider = vf_provider_of_clock(clock);
    if (!provider.impl) return VF_PASS;
    *out = vf_timespec_of(
        watch_for_spinning((is_wall_clock(clock) ? vf_wall_time : vf_shown_monotonic)(provider)));
    return 0;
}

vf_reply vf_serve_time(int64_t *out) {
    struct timespec now;
    if (vf_serve_clock_gettime(CLOCK_REALTIME, &now) == VF_PASS) return VF_PASS;
    if (out) *out = now.tv_sec;
    return now.tv_sec;
}

vf_reply vf_serve_gettimeofday(struct timeval *out, void *zone) {
    const vf_clock provider = vf_provider_of_clock(CLOCK_REALTIME);
    if (!provider.impl) return VF_PASS;
    if (zone) *(struct timezone *)zone = (struct timezone){0};
    if (out) *out = vf_timeval_of(watch_for_spinning(vf_wall_time(provider)));
    return 0;
}

vf_reply vf_serve_timespec_get(struct timespec *out, int base) {
    return base != TIME_UTC || vf_serve_clock_gettime(CLOCK_REALTIME, out) ? VF_PASS : base;
}

vf_reply vf_serve_times(struct tms *out) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl) return VF_PASS;
    vf_real_times(out);
    return watch_for_spinning(vf_shown_monotonic(clock)) / (VF_SECOND / sysconf(_SC_CLK_TCK));
}

vf_reply vf_serve_sysinfo(struct sysinfo *out) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl) return VF_PASS;
    if (vf_real_sysinfo(out) != 0) return -errno;
    out->uptime = (__typeof__(out->uptime))(vf_shown_monotonic(clock) / VF_SECOND);
    return 0;
}

/* ---- Deadlines ---- */

int64_t vf_monotonic_deadline(vf_clock clock, vf_deadline deadline) {
    if (!deadline.is_wall || deadline.time == VF_NEVER) return deadline.time;
    int64_t now = vf_clock_monotonic(clock), wall = vf_wall_time(clock);

    /* Another thread may have moved the fake clock between the two readings. */
    for (int64_t later; vf_known_fake_clock && (later = vf_clock_monotonic(clock)) != now;)
        now = later, wall = vf_wall_time(clock);
    return vf_time_add(vf_time_add(deadline.time, -wall), now);
}

vf_reply vf_deadline_at(int clock_id, const struct timespec *time, vf_deadline *out) {
    const vf_clock clock = vf_provider_of_clock(clock_id);
    *out = (vf_deadline){VF_NEVER, is_wall_clock(clock_id)};
    if (!clock.impl) return VF_PASS;
    if (!time) return 0;
    if (!vf_timespec_is_valid(*time)) return -EINVAL;
    out->time = vf_nanoseconds_of(*time);
    if (out->is_wall || out->time == VF_NEVER) return 0;
    vf_shown_monotonic(clock); /* The code may name a time without ever having read one. */
    out->time = vf_time_add(out->time, -head_start);
    return 0;
}

vf_reply vf_deadline_after(const struct timespec *duration, vf_deadline *out) {
    const vf_clock clock = vf_time_source();
    *out = (vf_deadline){VF_NEVER, false};
    if (!clock.impl) return VF_PASS;
    if (!duration) return 0;
    if (!vf_timespec_is_valid(*duration) || duration->tv_sec < 0) return -EINVAL;
    out->time = vf_time_add(vf_clock_monotonic(clock), vf_nanoseconds_of(*duration));
    return 0;
}
