/* Bazel's test protocol, which passes options in environment variables. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner/options.h"

bool vf_touch(const char *variable, const char *path) {
    if (!path) return true;
    FILE *file = fopen(path, "w");
    return (file && fclose(file) == 0) ||
           vf_complain("cannot write %s %s: %s", variable, path, strerror(errno));
}

/* A test program that a test starts must not obey the variable again. The copy is never freed. */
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

bool vf_bazel_variables_read(void) {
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
        !(count && index && vf_read_within(count, 1, UINT32_MAX, &vf_settings.shard_count) &&
          vf_read_within(index, 0, vf_settings.shard_count - 1, &vf_settings.shard)))
        return vf_complain(
            "TEST_SHARD_INDEX must be a number from 0 to one less than TEST_TOTAL_SHARDS");

    return vf_touch("TEST_SHARD_STATUS_FILE", take_variable("TEST_SHARD_STATUS_FILE"));
}
