#include "mock/stub.h"

#include "mock/index.h"
#include "mock/print.h"

static size_t stub_count_option(long double number, const char *name, vf_text *problem) {
    if (number >= 0 && number <= PTRDIFF_MAX && number == (long double)(ptrdiff_t)number)
        return (size_t)(ptrdiff_t)number;
    vf_text_printf(problem, ".%s must be a whole number, 0 or more, but is %.20Lg\n", name, number);
    return 0;
}

static void keep_matcher_contents(vf_arena *arena, vf_matcher *matcher) {
    if (matcher->match == VF_MATCH_BYTES)
        matcher->as.bytes.data =
            vf_arena_copy(arena, matcher->as.bytes.data, matcher->as.bytes.size);
    else if ((matcher->match == VF_MATCH_CONTAINS || matcher->kind == VF_KIND_TEXT) &&
             matcher->as.text)
        matcher->as.text = vf_arena_copy(arena, matcher->as.text, strlen(matcher->as.text));
}

static void add_stub_output(vf_stub *stub, vf_arena *arena, const vf_parameter *parameter,
                            vf_output what, vf_text *problem) {
    if (what.size > PTRDIFF_MAX || (what.size && !what.data)) {
        vf_text_printf(problem, "VF_FILLS was given %s for %s\n",
                       what.data ? "a negative size" : "NULL", parameter->name);
        return;
    }
    what.data = vf_arena_copy(arena, what.data, what.size);
    vf_stub_output *output = vf_arena_take(arena, sizeof *output, _Alignof(vf_stub_output));
    *output = (vf_stub_output){stub->outputs, parameter, what};
    stub->outputs = output;
}

static const char *stub_fault_label(const vf_method *method) {
    vf_text name = {0};
    vf_print_method(&name, method);
    const char *label = vf_arena_copy(&method->member->mock->arena, name.items, name.count);
    vf_text_free(&name);
    return label;
}

static vf_special_stubs *special_stubs(vf_method *method) {
    if (!method->special) {
        method->special = vf_arena_take(&method->member->mock->arena, sizeof *method->special,
                                        _Alignof(vf_special_stubs));
        *method->special = (vf_special_stubs){.unfiled.standing = method->newest};
    }
    return method->special;
}

static void link_special_stub(vf_method *method, vf_stub *stub) {
    vf_special_stubs *special = special_stubs(method);
    vf_stub_lists *lists = stub->number < VF_STUBS_BEFORE_INDEX || stub->fault
                               ? NULL
                               : vf_index_lists_of(method, stub);
    if (!lists) lists = &special->unfiled;
    if (stub->calls_to_skip) {
        stub->next_waiting = lists->waiting;
        lists->waiting = stub;
    }
    if (stub->fault || !stub->counted) {
        vf_stub **list = stub->fault ? &special->faults : &lists->standing;
        stub->next = *list;
        *list = stub;
    } else if (stub->times) {
        stub->next = NULL;
        *(lists->queue ? &lists->queue_end->next : &lists->queue) = stub;
        lists->queue_end = stub;
        special->owed++;
        vf_count_check();
    }
}

static void link_stub(vf_method *method, vf_stub *stub) {
    stub->next = stub->older = method->newest;
    stub->number = stub->older ? stub->older->number + 1 : 0;
    if (method->special || stub->calls_to_skip || stub->fault || stub->counted ||
        stub->number >= VF_STUBS_BEFORE_INDEX)
        link_special_stub(method, stub);
    method->newest = stub;
}

static bool is_quick_stub(const vf_method *method, const vf_stub *stub) {
    const vf_mock *mock = method->member->mock;
    const size_t result_size = method->signature->result_size;
    for (const vf_condition *condition = stub->conditions; condition < stub->end; condition++)
        if (condition->word_size < sizeof(uint32_t)) return false;
    return !stub->outputs && !stub->sets_errno && !stub->does && !method->special &&
           !method->copies && !mock->checks_handles && !mock->outside &&
           vf_is_few_pieces(method->call_size) && (result_size == 0 || vf_is_word(result_size));
}

/* Taken with room for every condition, and then cut down. */
static vf_stub *new_stub(vf_arena *arena, const vf_signature *signature,
                         const vf_stub_options *options, vf_written written, vf_text *problem) {
    const size_t most = signature->parameter_count * sizeof(vf_condition) + signature->result_size;
    vf_stub *stub = vf_arena_take(arena, sizeof *stub + most, _Alignof(vf_stub));
    vf_condition *end =
        stub->conditions +
        vf_conditions_make(stub->conditions, signature, options->when, written, false, problem);
    stub->end = end;
    vf_copy_small((char *)end, options->returns, signature->result_size);
    arena->next = (char *)end + signature->result_size;
    for (vf_condition *condition = stub->conditions; condition < end; condition++)
        if (!condition->word_size && !problem->count)
            keep_matcher_contents(arena, &condition->matcher);
    return stub;
}

static void add_stub(vf_method *method, const char *headline, const vf_stub_options *options,
                     vf_text *problem) {
    const vf_signature *signature = method->signature;
    vf_arena *arena = &method->member->mock->arena;
    const vf_written written = vf_written_read(options->written, false);
    vf_stub *stub = new_stub(arena, signature, options, written, problem);
    stub->headline = headline;
    stub->fault = options->fault ? stub_fault_label(method) : NULL;
    stub->outputs = NULL;
    stub->does = options->does;
    stub->context = options->context;
    stub->counted = written.times;
    stub->times = written.times ? stub_count_option(*options->times, "times", problem) : 0;
    stub->uses_left = written.times ? stub->times : SIZE_MAX;
    stub->calls_to_skip = written.after ? stub_count_option(*options->after, "after", problem) : 0;
    stub->errno_value = options->sets_errno;
    stub->sets_errno = written.sets_errno;
    for (size_t i = 0; written.outputs && i < signature->parameter_count; i++)
        if (options->outputs[i])
            add_stub_output(stub, arena, &signature->parameters[i], *options->outputs[i], problem);
    if (options->does && written.returns)
        vf_text_add(problem, ".does gives the result, so .returns would be ignored; keep one\n");
    if (problem->count) return;
    link_stub(method, stub);
    method->quick = is_quick_stub(method, stub) ? stub : NULL;
}

vf_detail_stop vf_detail_stub(const char *headline, vf_member *member,
                              const vf_stub_options *options) {
    vf_text problem = {0};
    vf_own_lock(&vf_mock_lock);
    vf_method *method = vf_method_named(member, &problem);
    if (method) add_stub(method, headline, options, &problem);
    return vf_mock_conclude(headline, &problem);
}
