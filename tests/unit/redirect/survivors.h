/* The routes of specimens/survivors.c, and how to run one beside a real file. */
#ifndef VFAKE_TESTS_REDIRECT_SURVIVORS_H
#define VFAKE_TESTS_REDIRECT_SURVIVORS_H

#include <string.h>

#include <vfake/test.h>

#include "support/shell.h"

static const struct {
    const char *name;
} survivors[] = {{"exit_handler"},
                 {"exit_handlers_shell"},
                 {"exit_handlers_handler"},
                 {"older_destructor"},
                 {"older_destructors_shell"},
                 {"older_destructors_spelling"},
                 {"older_teardown"},
                 {"failure_in_a_pause"},
                 {"return_in_a_pause"},
                 {"teardown_between_redirects"},
                 {"teardown_before_a_spy"},
                 {"unflushed_stream"},
                 {"fork_handler"},
                 {"thread"},
                 {"threads_thread"},
                 {"c11_thread"},
                 {"thread_in_a_pause"},
                 {"thread_after_another_redirect"},
                 {"older_thread"},
                 {"signal_handler"},
                 {"sigset_handler"},
                 {"signal_handler_in_a_pause"},
                 {"fork_handler_in_a_pause"},
                 {"older_destructor_after_a_death"},
                 {"signal_handler_inside_a_provider"},
                 {"descriptor_that_was_left_open"}};

/* Runs the route under each runner, after the words of `launcher`, in the scratch folder. */
static inline void assert_harms_nothing(const char *launcher, const char *route) {
    const char *path = scratch_file("precious", "kept");
    const char *program = vf_format("%s \"$program\"", launcher);
    const char *commands[] = {
        vf_format("%s --verbose survivors.by.%s", program, route),
        vf_format("%s --no-fork --verbose survivors.by.%s survivors.later", program, route),
        vf_format("OTHER_RUNNER=%s %s", route, program)};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *output = shell("program=$(realpath " SPECIMEN(
                                       "unit/redirect", "survivors") ") && cd %s && %s; ls",
                                   scratch_folder(), commands[i])
                                 .output;
        VF_ASSERT_CONTAINS(output, "it tried\n", "%s", commands[i]);
        VF_ASSERT_LACKS(output, "FAIL survivors.later", "%s", commands[i]);
        VF_ASSERT_LACKS(output, "\nlater\n", "%s", commands[i]);
        VF_ASSERT_EQ(read_text(path), "kept", "%s", commands[i]);
    }
}

#endif
