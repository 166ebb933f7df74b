/* The settings of a run, from the command line and from Bazel's variables. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner/runner.h"
#include "scope/scope.h"
#include "value/value.h"

enum { MOST_JOBS = 1024, MOST_REPEATS = 1000000000 };

vf_options vf_settings;

bool vf_complain(const char *format, ...) {
    vf_text line = {0};
    vf_text_add(&line, "vfake: ");
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&line, format, arguments);
    va_end(arguments);
    vf_text_add(&line, "\n");
    fflush(stdout);
    fputs(line.items, stderr);
    vf_text_free(&line);
    return false;
}

/* Firmware gives the number, because strerror's texts would fill its flash. */
bool vf_complain_of_write(const char *what, int error) {
    return VF_DETAIL_HAS_OS ? vf_complain("cannot write %s: %s", what, strerror(error))
                            : vf_complain("cannot write %s: errno %d", what, error);
}

/* ---- The command line ---- */

/* Returns what follows the digits, or NULL if there are none or the number is too large. */
static const char *read_number(const char *text, uint64_t *number) {
    if (*text < '0' || *text > '9') return NULL;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno ? NULL : end;
}

static bool read_within(const char *text, uint64_t low, uint64_t high, uint64_t *number) {
    const char *end = read_number(text, number);
    return end && !*end && *number >= low && *number <= high;
}

static bool take_jobs(const char *value) {
    return read_within(value, 1, MOST_JOBS, &vf_settings.jobs);
}

static bool take_repeat(const char *value) {
    return read_within(value, 1, MOST_REPEATS, &vf_settings.repeat);
}

static bool take_seed(const char *value) {
    if (strcmp(value, "random") != 0) return read_within(value, 0, UINT64_MAX, &vf_settings.seed);
    vf_settings.seed = vf_hash_number((uint64_t)vf_now()) >> 32;
    return true;
}

static bool take_timeout(const char *value) {
    char *end = NULL;
    vf_settings.timeout = strtod(value, &end);
    return !*end && !vf_real_is_nan(vf_settings.timeout) && vf_settings.timeout > 0;
}

static bool take_shard(const char *value) {
    uint64_t number = 0;
    const char *slash = read_number(value, &number);
    vf_settings.shard = number - 1;
    return slash && *slash == '/' && number > 0 &&
           read_within(slash + 1, number, UINT32_MAX, &vf_settings.shard_count);
}

static bool take_exclude(const char *value) {
    VF_PUSH(vf_settings.filters, (vf_filter){.pattern = value, .excludes = true});
    return true;
}

static bool take_junit(const char *value) {
    vf_settings.junit = value;
    return *value != '\0';
}

static bool take_only(const char *value) {
    vf_settings.only = value;
    return true;
}

/* Whether the replay's value for that key, if it has one, is made of the allowed characters. */
static bool has_form(const char *key, const char *allowed) {
    size_t length = 0;
    const char *value = vf_replay_find(vf_settings.replay, key, &length);
    return !value || (*value >= '0' && *value <= '9' && strspn(value, allowed) == length);
}

static bool take_replay(const char *value) {
    vf_settings.replay = value;
    return strchr(value, '=') && has_form("fault", "0123456789+") &&
           has_form("run", "0123456789") && has_form("case", "0123456789.");
}

typedef struct {
    const char *name, *help;
    bool *flag;
    const char *value_name, *wants;
    bool (*take)(const char *value);
} option;

static const option options[] = {
    {"--exclude", "leave out what this filter matches; may be repeated", NULL, "FILTER", "a filter",
     take_exclude},
    {"--exact", "filters are whole names, not prefixes or globs", .flag = &vf_settings.exact},
    {"--only", "of the selected tests, run the one with this full name", NULL, "NAME",
     "a test's name", take_only},
    {"--list", "print the selected tests' names and run nothing", .flag = &vf_settings.list},
    {"--jobs", "run N tests at a time (default: one for each core)", NULL, "N",
     "a number from 1 to 1024", take_jobs},
    {"--no-fork", "run in this process, with output not captured", .flag = &vf_settings.no_fork},
    {"--fork", "give each test a process even under a debugger", .flag = &vf_settings.fork},
    {"--timeout", "the limit for tests with no .timeout (default: 30)", NULL, "SECONDS",
     "a number above 0", take_timeout},
    {"--fail-fast", "start no more tests after a failure", .flag = &vf_settings.fail_fast},
    {"--repeat", "run the selection N times", NULL, "N", "a number from 1 to 1000000000",
     take_repeat},
    {"--shuffle", "run in an order taken from the seed", .flag = &vf_settings.shuffle},
    {"--seed", "a number or \"random\", for generated data (default: 0)", NULL, "N",
     "a number or \"random\"", take_seed},
    {"--shard", "run part I of N, counted from 1", NULL, "I/N", "I/N with I from 1 to N",
     take_shard},
    {"--replay", "run one case, as a failure's rerun command gives it", NULL, "KEY=VALUE",
     "KEY=VALUE from a rerun command", take_replay},
    {"--verbose", "show the output of passing tests too", .flag = &vf_settings.verbose},
    {"--tap", "report in TAP", .flag = &vf_settings.tap},
    {"--junit", "also write a JUnit XML report", NULL, "FILE", "a file name", take_junit},
    {"--help", "print this", .flag = &vf_settings.help},
};

enum { OPTION_COUNT = sizeof options / sizeof *options };

void vf_options_add_help(vf_text *out) {
    vf_text_printf(
        out,
        "usage: %s [OPTION]... [FILTER]...\n\n"
        "A filter is a dotted prefix of tests' full names, or a glob. With none, all tests "
        "run.\n\n",
        vf_settings.program);
    for (const option *it = options; it < options + OPTION_COUNT; it++)
        vf_text_printf(out, "  %s %-*s %s\n", it->name, 18 - (int)strlen(it->name),
                       it->value_name ? it->value_name : "", it->help);
    vf_text_add(
        out, "\nExit status: 0 if all passed, 1 if any failed, 2 if the run was not carried out in "
             "full.\n");
}

/* Moves `at` past the option's value, if that is a separate argument. */
static bool parse_option(int argc, char **argv, int *at) {
    const char *argument = argv[*at];
    const size_t length = strcspn(argument, "=");
    const option *it = options;
    while (it < options + OPTION_COUNT &&
           (strncmp(it->name, argument, length) != 0 || it->name[length]))
        it++;
    if (it == options + OPTION_COUNT) return vf_complain("unknown option %s; see --help", argument);

    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (it->flag) {
        *it->flag = true;
        return !value || vf_complain("%s takes no value", it->name);
    }
    if (!value && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0) value = argv[++*at];
    if (!value) return vf_complain("%s needs %s", it->name, it->wants);
    return it->take(value) || vf_complain("%s needs %s, not \"%s\"", it->name, it->wants, value);
}

void vf_options_reset(const char *program) {
    vf_heap_free(vf_settings.filters.items);
    vf_settings = (vf_options){
        .program = program, .timeout = VF_DEFAULT_TIMEOUT, .repeat = 1, .shard_count = 1};
}

void vf_options_fit_machine(void) {
    vf_settings.debugging = vf_under_debugger();
    if (!VF_DETAIL_HAS_OS || (vf_settings.debugging && !vf_settings.fork))
        vf_settings.no_fork = true;
    if (vf_settings.jobs == 0) vf_settings.jobs = vf_core_count();
}

/* ---- Bazel's test protocol, which passes options in environment variables ---- */

#if VF_DETAIL_HAS_OS
bool vf_touch(const char *variable, const char *path) {
    if (!path) return true;
    FILE *file = fopen(path, "w");
    return (file && fclose(file) == 0) ||
           vf_complain("cannot write %s %s: %s", variable, path, strerror(errno));
}

/* Removes the variable, so that a test program which a test starts doesn't obey it too. The copy of
 * its value is never freed. */
static char *take_variable(const char *name) {
    static VF_ARRAY(vf_text) copies;
    const char *value = getenv(name);
    if (!value || !*value) return NULL;
    vf_text copy = {0};
    vf_text_add(&copy, value);
    VF_PUSH(copies, copy);
    unsetenv(name);
    return copy.items;
}

static bool read_bazel_variables(void) {
    vf_settings.junit = take_variable("XML_OUTPUT_FILE");
    vf_settings.premature_exit_file = take_variable("TEST_PREMATURE_EXIT_FILE");

    char *filters = take_variable("TESTBRIDGE_TEST_ONLY"), *rest = NULL;
    for (const char *it = filters ? strtok_r(filters, ",:", &rest) : NULL; it;
         it = strtok_r(NULL, ",:", &rest))
        VF_PUSH(vf_settings.filters,
                (vf_filter){.pattern = it + (*it == '-'), .excludes = *it == '-'});

    const char *count = take_variable("TEST_TOTAL_SHARDS"),
               *index = take_variable("TEST_SHARD_INDEX");
    if ((count || index) &&
        !(count && index && read_within(count, 1, UINT32_MAX, &vf_settings.shard_count) &&
          read_within(index, 0, vf_settings.shard_count - 1, &vf_settings.shard)))
        return vf_complain(
            "TEST_SHARD_INDEX must be a number from 0 to one less than TEST_TOTAL_SHARDS");

    return vf_touch("TEST_SHARD_STATUS_FILE", take_variable("TEST_SHARD_STATUS_FILE"));
}
#endif

bool vf_options_parse(int argc, char **argv) {
    vf_options_reset(argc > 0 ? argv[0] : "tests");
#if VF_DETAIL_HAS_OS
    if (!read_bazel_variables()) return false;
#else
    if (argc == 0 && vf_command_line_is_too_long())
        return vf_complain("the command line is over 254 bytes, which is all that newlib takes");
#endif

    bool options_ended = false;
    for (int at = 1; at < argc; at++) {
        if (options_ended || argv[at][0] != '-')
            VF_PUSH(vf_settings.filters, (vf_filter){.pattern = argv[at]});
        else if (strcmp(argv[at], "--") == 0)
            options_ended = true;
        else if (!parse_option(argc, argv, &at))
            return false;
    }
    if (vf_settings.fork && vf_settings.no_fork)
        return vf_complain("--fork and --no-fork contradict each other");
    vf_options_fit_machine();
    return true;
}
