/* A test that a C++ runner runs. It is ended by an exception, and is cleaned up only afterwards,
 * since the destructors on the way may still use its mocks. */
#include <stdio.h>
#include <stdlib.h>

#include <vfake/check/containers.h>

#include "scope/scope.h"

/* Code that catches every exception in an endless loop can't be stopped. */
enum { MOST_STOPS = 100 };

static vf_detail_cpp_runner cpp_runner;
static size_t told_length; /* how much of the report the runner has heard */
static unsigned stop_count;

/* A runner may keep the pointer to a file's name until it writes its summary. */
static const char *lasting_file_name(const char *name, size_t length) {
    static VF_ARRAY(char *) names;
    for (size_t i = 0; i < names.count; i++)
        if (strncmp(names.items[i], name, length) == 0 && !names.items[i][length])
            return names.items[i];
    VF_PUSH(names, memcpy(vf_heap_zeroed(length + 1, 1), name, length));
    return names.items[names.count - 1];
}

/* The colon before the number, if the line begins with "file:12: ". Otherwise NULL. */
static const char *line_number_in(const char *line) {
    for (const char *at = line; *at != '\n' && !(at[0] == ':' && at[1] == ' '); at++) {
        const size_t digits = *at == ':' ? strspn(at + 1, "0123456789") : 0;
        if (digits && strncmp(at + 1 + digits, ": ", 2) == 0) return at;
    }
    return NULL;
}

/* Each line of a report ends with a newline. A failure's further lines are indented. */
static void tell_runner(const char *report, size_t length) {
    static vf_text text; /* It is static because the runner may throw. */
    while (told_length < length) {
        const char *start = report + told_length, *end = start;
        do end = strchr(end, '\n') + 1;
        while (end < report + length && (*end == ' ' || *end == '\n'));
        told_length = (size_t)(end - report);

        const char *colon = line_number_in(start), *words = colon ? strchr(colon, ' ') + 1 : start;
        text.count = 0;
        vf_text_printf(&text, "%.*s", (int)(end - 1 - words), words);
        cpp_runner.report(colon ? lasting_file_name(start, (size_t)(colon - start)) : "",
                          colon ? (int)strtol(colon + 1, NULL, 10) : 0, text.items);
    }
}

static void tell_rest_of_report(const char *report) { tell_runner(report, strlen(report)); }

void vf_detail_cut_test_short(void) { vf_cut_short(); }

vf_detail_stopper vf_detail_prepare_stop(void) {
    if (!vf_is_test_thread || !vf_current.cpp_runner) return NULL;
    vf_detail_cut_test_short();
    vf_lock_library();
    const size_t length = vf_current.outcome->length;
    vf_unlock_library();
    tell_runner(vf_current.outcome->report, length);
    return cpp_runner.stop;
}

static void stop_by_throwing(void) {
    const bool is_in_vain = ++stop_count > MOST_STOPS;
    if (!is_in_vain) vf_detail_prepare_stop()();
    fflush(NULL);
    fprintf(stderr, "vfake: the test can't go on, but %s\n",
            is_in_vain ? "the code under test keeps catching the exception that would end it"
                       : "its runner did not throw an exception to end it");
}

void vf_detail_begin_cpp_test(vf_detail_cpp_runner runner) {
    if (!runner.report || !runner.stop)
        vf_panic(VF_ERR_INVALID, "vf_test_begin was given a null function");
    vf_test_begin(tell_rest_of_report);
    cpp_runner = runner;
    told_length = stop_count = 0;
    vf_current.cpp_runner = &cpp_runner;
    vf_current.on_leave = stop_by_throwing;
}
