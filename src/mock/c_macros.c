/* The front end for C's macros. It reads from an initialiser's text which fields were written, and
 * gives the engine explicit flags. */
#include "mock/engine.h"

typedef struct {
    VF_DETAIL_OPTION_FIELDS(vf_detail_function)
} __attribute__((may_alias)) common_options;

/* Every member's `when` has this layout. */
typedef struct {
    const void *vf_first;
    vf_matcher matchers[];
} when_layout;

typedef struct {
    const char *refusal;
    short matchers; /* how many */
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
    if (has_name(item, written) && vf_literal_use_in(item, VF_IN_COMPARED_VALUE) == VF_LITERAL_KEPT)
        written->refusal = "no argument has the address of that compound literal; match what it "
                           "holds with VF_EQ_AS or VF_POINTS_TO";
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

static void read_options(const char *text, written_fields *written) {
    for (const char *item = text; !vf_ends_list(item); item = vf_next_argument(item))
        read_option(item, written);
}

/* Each VF_EQ and its kin has expanded to name(relation, ((operand){(type){value}, ...})). */
static bool compares_literal_address(const char *text) {
    static const char name[] = "vf_detail_match_relation(";
    for (const char *at = text; (at = strstr(at, name));) {
        at = vf_next_argument(at + strlen(name));
        at = vf_skip_group(vf_next_token(at));
        at = vf_skip_group(vf_next_token(at));
        if (vf_spells_literal_address(vf_next_token(at))) return true;
    }
    return false;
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
        if (!known->written.refusal && compares_literal_address(text))
            known->written.refusal = "a literal would be compared by its address; use VF_BYTES_EQ, "
                                     "or for text drop the cast";
    }
    const written_fields written = known->written;
    vf_engine_leave();
    return written;
}

static vf_detail_calls calls_from(vf_detail_mocked *member, const when_layout *when,
                                  written_fields written) {
    return (vf_detail_calls){member, when->matchers, written.matchers, written.refusal};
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
        .literals = {options, written.result_literals, written.output_literals,
                     written.context_literals},
        .is_expectation = stub->is_expectation,
        .is_fault = common->fault,
        .forwards = common->forwards,
        .leaves = common->leaves,
        .has_two_results = written.returns && common->vf_each});
}
