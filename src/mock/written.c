#include "mock/written.h"

#include "check/spelling.h"

static bool names_option(const char *item, const char *option) {
    const vf_naming naming = vf_argument_names(item, option);
    return naming == VF_NAMES_WHOLE || naming == VF_NAMES_PART;
}

static void read_when(const char *text, vf_written *written) {
    for (const char *item = text; *item && *item != '}'; item = vf_next_argument(item)) {
        written->matchers++;
        written->unnamed |= *item != '.';
    }
}

static void read_options(const char *text, vf_written *written) {
    for (const char *item = text; *item; item = vf_next_argument(item)) {
        written->unnamed |= *item != '.';
        written->times |= names_option(item, "times");
        written->after |= names_option(item, "after");
        written->outputs |= names_option(item, "vf_outputs");
        written->returns |= names_option(item, "returns");
        written->sets_errno |= names_option(item, "sets_errno");
        const vf_naming when = vf_argument_names(item, "when");
        if (when == VF_NAMES_PART) written->matchers++;
        if (when == VF_NAMES_WHOLE && vf_argument_list(item))
            read_when(vf_argument_list(item), written);
    }
}

vf_written vf_written_parse(const char *text, bool is_when) {
    vf_written written = {0};
    (is_when ? read_when : read_options)(text, &written);
    return written;
}
