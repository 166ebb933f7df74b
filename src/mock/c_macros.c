/* The front end for C's macros. It reads from an initialiser's outline which fields were written,
 * and gives the engine explicit flags. */
#include "mock/engine.h"

/* Every member's `when` has this layout. */
typedef struct {
    const void *vf_first;
    vf_matcher matchers[];
} when_layout;

/* In every member's options, these stand between `returns` and `when`. */
typedef struct {
    VF_DETAIL_OPTION_FIELDS(vf_detail_function)
} __attribute__((may_alias)) common_options;

_Static_assert(_Alignof(common_options) >= _Alignof(vf_matcher), "`when` follows with no gap");

typedef struct {
    const char *refusal, *text; /* The second is a stub as it was written. */
    short matchers;             /* how many */
    uint8_t outputs;
    bool times, after, returns, sets_errno;
    uint8_t result_literals, output_literals, context_literals; /* each a vf_literal_use */
} written_fields;

static bool names_option(const char *item, const char *option) {
    const vf_naming naming = vf_argument_names(item, option);
    return naming == VF_NAMES_WHOLE || naming == VF_NAMES_PART;
}

static bool has_name(const char *item, written_fields *written) {
    if (vf_argument_names(item, "") != VF_NAMES_NOTHING) return true;
    written->refusal = "each item needs a name, as in .name = value";
    return false;
}

static void read_matcher(const char *item, written_fields *written) {
    written->matchers++;
    has_name(item, written);
}

static void read_matchers(const char *text, written_fields *written) {
    for (const char *item = text; !vf_ends_list(item); item = vf_next_argument(item))
        read_matcher(item, written);
}

static void read_literals(const char *item, vf_literal_place place, uint8_t *worst,
                          written_fields *written) {
    const vf_literal_use use = vf_literal_use_in(item, place);
    if (use == VF_LITERAL_KEPT) written->refusal = VF_LITERAL_ENDS;
    if (use > *worst) *worst = (uint8_t)use;
}

static void read_when(const char *item, written_fields *written) {
    if (vf_argument_names(item, "when") == VF_NAMES_PART)
        read_matcher(item, written);
    else if (vf_argument_list(item))
        read_matchers(vf_argument_list(item), written);
    read_literals(item, VF_IN_PREDICATE_CONTEXT, &(uint8_t){0}, written);
}

static void read_option(const char *item, written_fields *written) {
    if (names_option(item, "when")) {
        read_when(item, written);
    } else if (names_option(item, "returns")) {
        written->returns = true;
        read_literals(item, VF_IN_VALUE, &written->result_literals, written);
    } else if (names_option(item, "vf_each")) {
        read_literals(item, VF_IN_LIST, &written->result_literals, written);
    } else if (names_option(item, "vf_outputs")) {
        if (written->outputs < UINT8_MAX) written->outputs++;
        read_literals(item, VF_IN_LIST, &written->output_literals, written);
    } else if (names_option(item, "context")) {
        read_literals(item, VF_IN_VALUE, &written->context_literals, written);
    } else if (names_option(item, "times")) {
        written->times = true;
    } else if (names_option(item, "after")) {
        written->after = true;
    } else if (names_option(item, "sets_errno")) {
        written->sets_errno = true;
    } else if (has_name(item, written) && !names_option(item, "does") &&
               !names_option(item, "fault") && !names_option(item, "forwards") &&
               !names_option(item, "leaves")) {
        written->refusal = "a macro has replaced the name of an option; #undef it in this file, "
                           "before <vfake/mock.h>";
    }
}

static void read_options(const char *site, written_fields *written) {
    const char *outline = vf_after_text(vf_after_text(site));
    written->text = vf_after_text(site);
    for (const char *item = outline; !vf_ends_list(item); item = vf_next_argument(item))
        read_option(item, written);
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
    if (known->text != text) {
        known->text = text;
        known->written = (written_fields){0};
        read(text, &known->written);
    }
    return known->written;
}

static vf_detail_calls calls_from(vf_detail_mocked *member, const when_layout *when,
                                  written_fields written) {
    return (vf_detail_calls){member, when->matchers, written.matchers, written.refusal};
}

vf_detail_calls vf_detail_calls_as_written(vf_detail_mocked *member, const void *when,
                                           const char *outline) {
    if (!when) return (vf_detail_calls){.member = member};
    vf_engine_enter();
    const written_fields written = fields_written_in(outline, read_matchers);
    vf_engine_leave();
    return calls_from(member, when, written);
}

static void add_written_stub(const char *site, vf_detail_mocked *member, const void *options,
                             bool is_expectation) {
    vf_text problem = {0};
    vf_method *method = vf_begin_stub(member, &problem);
    const written_fields written = fields_written_in(site, read_options);
    const size_t alignment = _Alignof(common_options),
                 result_size = method ? method->result_size : 0;
    const common_options *common =
        (const void *)((const char *)options +
                       (result_size + alignment - 1) / alignment * alignment);
    vf_finish_stub(
        method, &problem,
        &(vf_stub_spec){.site = &(vf_detail_site){site, written.text, false},
                        .calls = calls_from(member, (const void *)(common + 1), written),
                        .results = common->vf_each
                                       ? *common->vf_each
                                       : (vf_detail_results){written.returns ? options : NULL, 1},
                        .outputs = written.outputs ? common->vf_outputs : NULL,
                        .output_count = written.outputs,
                        .times = written.times ? &common->times : NULL,
                        .after = written.after ? &common->after : NULL,
                        .sets_errno = written.sets_errno ? &common->sets_errno : NULL,
                        .does = common->does,
                        .context = common->context,
                        .closure = NULL,
                        .literals = {options, written.result_literals, written.output_literals,
                                     written.context_literals},
                        .is_expectation = is_expectation,
                        .is_fault = common->fault,
                        .forwards = common->forwards,
                        .leaves = common->leaves,
                        .has_two_results = written.returns && common->vf_each});
}

void vf_detail_stub_as_written(const char *site, vf_detail_mocked *member, const void *options) {
    add_written_stub(site, member, options, false);
}

void vf_detail_expect_as_written(const char *site, vf_detail_mocked *member, const void *options) {
    add_written_stub(site, member, options, true);
}
