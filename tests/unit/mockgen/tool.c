#include "unit/mockgen/tool.h"

#include <vfake/check/text.h>

shell_result in_scratch(const char *format, ...) {
    vf_text commands = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&commands, format, arguments);
    va_end(arguments);
    const shell_result result =
        shell("unset MAKEFLAGS MFLAGS MAKELEVEL; export LC_ALL=C CC='" TEST_CC "'\n"
              "mock=$(realpath " BUILD_DIR "/vfake-mock); cd %s || exit 99\n%s",
              scratch_folder(), commands.items);
    vf_text_free(&commands);
    return result;
}

shell_result run_on(const char *header, const char *options) {
    scratch_file("hal.h", header);
    return in_scratch("\"$mock\" --out out hal.h %s", options);
}

const char *mocks_of(const char *header, const char *options) {
    const shell_result result = run_on(header, options);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return in_scratch("sed -z 's/,\\n    /, /g' out/mock_hal.h").output;
}

void assert_refused(shell_result result, const char *message) {
    VF_ASSERT_CONTAINS(result.output, message, "%s", result.output);
    VF_ASSERT_EQ(result.status, 2);
    VF_ASSERT_EQ(in_scratch("test -e out").status, 1);
}

size_t below(size_t bound) {
    static uint64_t state = 16;
    return (size_t)(vf_next_bits(&state) % bound);
}
