/* The command line, and Bazel's test protocol. */
#ifndef VFAKE_RUNNER_OPTIONS_H
#define VFAKE_RUNNER_OPTIONS_H

#include <stdatomic.h>

#include "port/port.h"
#include <vfake/check/text.h>

typedef enum vf_exit_status { VF_EXIT_PASSED, VF_EXIT_FAILED, VF_EXIT_INCOMPLETE } vf_exit_status;

#define VF_DEFAULT_TIMEOUT 30.0

typedef struct vf_filter {
    const char *pattern;
    bool excludes;
} vf_filter;

typedef struct vf_options {
    const char *program;
    VF_ARRAY(vf_filter) filters;
    const char *only, *junit, *replay;
    const char *premature_exit_file; /* It exists from the start of a run until its proper end. */
    double timeout;
    uint64_t seed, jobs, repeat;
    uint64_t shard, shard_count; /* Shards count from 0 here. */
    bool no_fork, fork, debugging;
    bool list, help, tap, verbose, fail_fast, shuffle, exact;
} vf_options;

/* These are set once, before any test runs. */
extern vf_options vf_settings;

/* Returns false after saying what is wrong. */
bool vf_options_parse(int argc, char **argv);
void vf_options_print_help(void);

/* These are the first and the last step of parsing, for a run that has no command line. */
void vf_options_reset(const char *program);
void vf_options_fit_machine(void);

/* Prints a reason why the run can't be carried out, and returns false. */
bool vf_complain(const char *format, ...) VF_DETAIL_PRINTF(1, 2);

/* Whether the text is a decimal number from `low` to `high`. */
bool vf_read_within(const char *text, uint64_t low, uint64_t high, uint64_t *number);

/* Fills in the settings that Bazel's variables give. Returns false after a complaint. */
bool vf_bazel_variables_read(void);

/* Creates the empty file that an environment variable names, unless `path` is NULL. Returns false
 * after a complaint. */
bool vf_touch(const char *variable, const char *path);

/* This is a constant on bare metal, so that no code for processes is needed there. */
#define VF_IN_PROCESS (!VF_DETAIL_HAS_OS || vf_settings.no_fork)

#endif
