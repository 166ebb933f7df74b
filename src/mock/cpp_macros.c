/* The front end for C++'s macros. It turns a list of options into what the engine takes. */
#include <vfake/detail/mock_options.h>

#include "mock/engine.h"

static int parameter_at(const void *slot, const vf_detail_options *options) {
    return (int)((size_t)((const char *)slot - (const char *)options->when) / sizeof(vf_matcher));
}

vf_detail_calls vf_detail_calls_with(vf_detail_options options, vf_matcher *room) {
    vf_detail_calls calls = {.member = options.member};
    for (const vf_detail_option *it = options.items; it < options.items + options.count; it++) {
        if (it->name != VF_DETAIL_OPTION_WHEN) continue;
        room[parameter_at(it->slot, &options)] = it->as.matcher;
        calls.matchers = room;
        calls.matcher_count++;
    }
    return calls;
}

typedef struct {
    vf_detail_output items[VF_DETAIL_MOST_OUTPUTS];
    const vf_detail_output *slots[VF_DETAIL_MOST_OUTPUTS];
} output_room;

static void take_output(vf_stub_spec *stub, const vf_detail_option *option,
                        const vf_detail_options *options, output_room *room) {
    const int index = stub->output_count++;
    if (index == 0) memset((void *)room->slots, 0, sizeof room->slots);
    if (index >= VF_DETAIL_MOST_OUTPUTS) return;
    vf_detail_output *output = &room->items[index];
    *output = option->as.output;
    output->number = (unsigned)index;
    output->parameter = parameter_at(option->slot, options);
    if (option->room_slot) output->room = parameter_at(option->room_slot, options);
    room->slots[index] = output;
    stub->outputs = room->slots;
}

/* C++ takes the address of no literal but an array. g++ makes a constant one static, so the values
 * must decide. */
static vf_literals array_literals_in(const char *statement, const void *frame) {
    vf_literals literals = {frame, 0, 0, 0};
    if (!strstr(statement, "])")) return literals;
    for (const char *item = vf_next_token(vf_next_token(statement)); !vf_ends_list(item);
         item = vf_next_argument(item)) {
        if (vf_literal_use_in(item, VF_IN_VALUE) < VF_LITERAL_LENT) continue;
        if (vf_argument_names(item, "returns") == VF_NAMES_WHOLE ||
            strncmp(item, "VF_RETURNS_EACH", strlen("VF_RETURNS_EACH")) == 0)
            literals.in_results = VF_LITERAL_LENT;
        if (vf_argument_names(item, "context") == VF_NAMES_WHOLE)
            literals.in_context = VF_LITERAL_LENT;
        if (strncmp(item, "VF_SETS", strlen("VF_SETS")) == 0) literals.in_outputs = VF_LITERAL_LENT;
    }
    return literals;
}

void vf_detail_stub_with(const vf_detail_site *site, bool is_expectation,
                         vf_detail_options options) {
    vf_matcher matchers[VF_DETAIL_MOST_MATCHERS] = {{0}};
    output_room outputs;
    vf_stub_spec stub = {.site = site,
                         .calls = vf_detail_calls_with(options, matchers),
                         .literals = array_literals_in(site->text, options.items),
                         .is_expectation = is_expectation};
    bool has_one_result = false, has_each_result = false;
    for (const vf_detail_option *it = options.items; it < options.items + options.count; it++) {
        has_one_result |= it->name == VF_DETAIL_OPTION_RETURNS;
        has_each_result |= it->name == VF_DETAIL_OPTION_RETURNS_EACH;
        switch (it->name) {
        case VF_DETAIL_OPTION_NONE:
        case VF_DETAIL_OPTION_WHEN: break;
        case VF_DETAIL_OPTION_OUTPUT: take_output(&stub, it, &options, &outputs); break;
        case VF_DETAIL_OPTION_RETURNS:
        case VF_DETAIL_OPTION_RETURNS_EACH: stub.results = it->as.results; break;
        case VF_DETAIL_OPTION_DOES:
            stub.does = it->as.does.function;
            stub.closure = it->as.does.closure;
            break;
        case VF_DETAIL_OPTION_CONTEXT: stub.context = it->as.context; break;
        case VF_DETAIL_OPTION_TIMES: stub.times = &it->as.amount; break;
        case VF_DETAIL_OPTION_AFTER: stub.after = &it->as.amount; break;
        case VF_DETAIL_OPTION_SETS_ERRNO: stub.sets_errno = &it->as.number; break;
        case VF_DETAIL_OPTION_FAULT: stub.is_fault = it->as.flag; break;
        case VF_DETAIL_OPTION_FORWARDS: stub.forwards = it->as.flag; break;
        case VF_DETAIL_OPTION_LEAVES: stub.leaves = it->as.flag; break;
        }
    }
    stub.has_two_results = has_one_result && has_each_result;
    vf_text problem = {0};
    vf_finish_stub(vf_begin_stub(options.member, &problem), &problem, &stub);
}

vf_matcher vf_detail_match_string(const vf_detail_matcher_ops *ops, vf_detail_relation relation,
                                  const char *data, size_t size) {
    char *text = vf_matcher_memory(size + 1);
    if (size) memcpy(text, data, size);
    const vf_detail_extent extent = ((uint32_t)size + 1) * VF_DETAIL_ONE_CHAR + VF_DETAIL_LITERAL;
    const vf_detail_shape shape = (vf_detail_shape)extent << 16 | sizeof text << 8 |
                                  (unsigned)relation << 4 | VF_DETAIL_KIND_TEXT;
    return vf_matcher_with_memory(ops == &vf_detail_related
                                      ? vf_detail_match_relation((const void *)&text, shape, NULL)
                                      : vf_detail_match_text(ops, text, extent));
}
