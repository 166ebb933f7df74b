/* The front end for C's macros. It reads from an initialiser's text which fields were written, and
 * gives the engine explicit flags. */
#include "check/spelling.h"
#include "mock/members.h"

typedef struct {
    VF_DETAIL_OPTION_FIELDS(vf_detail_function)
} __attribute__((may_alias)) common_options;

/* How every member's `when` is laid out. */
typedef struct {
    const void *vf_first;
    vf_matcher matchers[];
} when_layout;

typedef struct {
    _Alignas(8) short matchers; /* how many */
    uint8_t outputs;
    bool times, after, returns, sets_errno;
    bool has_unnamed_item;
} written_fields;

static bool names_option(const char *item, const char *option) {
    const vf_naming naming = vf_argument_names(item, option);
    return naming == VF_NAMES_WHOLE || naming == VF_NAMES_PART;
}

static void read_matchers(const char *text, written_fields *written) {
    for (const char *item = text; *item && *item != '}'; item = vf_next_argument(item)) {
        written->matchers++;
        written->has_unnamed_item |= *item != '.';
    }
}

static void read_options(const char *text, written_fields *written) {
    for (const char *item = text; *item; item = vf_next_argument(item)) {
        written->has_unnamed_item |= *item != '.';
        written->times |= names_option(item, "times");
        written->after |= names_option(item, "after");
        written->returns |= names_option(item, "returns");
        written->sets_errno |= names_option(item, "sets_errno");
        if (names_option(item, "vf_outputs") && written->outputs < UINT8_MAX) written->outputs++;
        const vf_naming when = vf_argument_names(item, "when");
        if (when == VF_NAMES_PART) written->matchers++;
        if (when == VF_NAMES_WHOLE && vf_argument_list(item))
            read_matchers(vf_argument_list(item), written);
    }
}

/* The text is a string literal, so its address stands for it, and a loop reads it only once. */
__attribute__((always_inline)) static inline written_fields
fields_written_in(const char *text, void (*read)(const char *text, written_fields *written)) {
    enum { SLOTS = VF_SMALL_MEMORY ? 2 : 127 };
    static struct {
        const char *text;
        written_fields written;
    } remembered[2][SLOTS];
    __typeof__(**remembered) *known = &remembered[read == read_options][(uintptr_t)text % SLOTS];
    vf_engine_enter();
    if (known->text != text) {
        known->text = text;
        known->written = (written_fields){0};
        read(text, &known->written);
    }
    const written_fields written = known->written;
    vf_engine_leave();
    return written;
}

static vf_detail_calls calls_from(vf_detail_mocked *member, const when_layout *when,
                                  written_fields written) {
    return (vf_detail_calls){member, when->matchers,
                             written.has_unnamed_item ? -1 : written.matchers};
}

vf_detail_calls vf_detail_calls_as_written(vf_detail_mocked *member, const void *when,
                                           const char *text) {
    return when ? calls_from(member, when, fields_written_in(text, read_matchers))
                : (vf_detail_calls){.member = member};
}

void vf_detail_stub_as_written(const vf_detail_written_stub *stub, vf_detail_mocked *member,
                               const void *options) {
    const written_fields written = fields_written_in(stub->text, read_options);
    const common_options *common = (const void *)((const char *)options + stub->options_offset);
    vf_detail_add_stub(&(vf_detail_stub){
        .site = &stub->site,
        .calls =
            calls_from(member, (const void *)((const char *)options + stub->when_offset), written),
        .results = common->vf_each ? *common->vf_each
                                   : (vf_detail_results){written.returns ? options : NULL, 1},
        .outputs = written.outputs ? common->vf_outputs : NULL,
        .output_count = written.outputs,
        .times = written.times ? &common->times : NULL,
        .after = written.after ? &common->after : NULL,
        .sets_errno = written.sets_errno ? &common->sets_errno : NULL,
        .does = common->does,
        .context = common->context,
        .closure = NULL,
        .is_expectation = stub->is_expectation,
        .is_fault = common->fault,
        .forwards = common->forwards,
        .leaves = common->leaves,
        .has_two_results = written.returns && common->vf_each});
}
