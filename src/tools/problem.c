/* Ending a tool's run with a message. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "port/process.h"
#include "tools/tools.h"

const char *tool_name;

static struct {
    atomic_bool is_taken;
    char message[1 << 16];
} * held;

static vf_text message;

static _Noreturn void end_with_message(void) {
    if (!held)
        fprintf(stderr, "%s\n", message.items);
    else if (!atomic_exchange(&held->is_taken, true))
        snprintf(held->message, sizeof held->message, "%s", message.items);
    exit(2);
}

void give_up(const char *format, ...) {
    vf_text_printf(&message, "%s: ", tool_name);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    end_with_message();
}

void give_up_at(const char *file, size_t line, const char *format, ...) {
    vf_text_printf(&message, "%s:%zu: error: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    end_with_message();
}

void give_up_on(const char *action, const char *path) {
    give_up("cannot %s %s: %s", action, path, strerror(errno));
}

void hold_problems(void) { held = vf_shared_new(sizeof *held); }

bool print_held_problem(void) {
    if (held->is_taken) fprintf(stderr, "%s\n", held->message);
    return held->is_taken;
}
