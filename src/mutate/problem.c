#include "mutate/problem.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/child.h"

static struct {
    atomic_bool is_taken;
    char message[1 << 16];
} * held;

void give_up(const char *format, ...) {
    const bool prints = !held;
    if (prints) hold_problems();
    va_list arguments;
    va_start(arguments, format);
    if (!atomic_exchange(&held->is_taken, true))
        vsnprintf(held->message, sizeof held->message, format, arguments);
    va_end(arguments);
    if (prints) print_held_problem();
    exit(2);
}

void give_up_on(const char *action, const char *path) {
    give_up("cannot %s %s: %s", action, path, strerror(errno));
}

void hold_problems(void) { held = vf_shared_new(sizeof *held); }

bool print_held_problem(void) {
    if (held->is_taken) fprintf(stderr, "vfake-mutate: %s\n", held->message);
    return held->is_taken;
}
