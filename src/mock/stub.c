/* Making a stub or an expectation from the options that a front end has read. */
#include "mock/match/match.h"

static size_t count_option(const vf_detail_amount *amount, const char *name, vf_text *problem) {
    const size_t count = vf_size_of_amount(*amount);
    if (count != SIZE_MAX) return count;
    vf_text_printf(problem, ".%s must be a whole number, 0 or more, but is ", name);
    vf_value_print(problem, &(vf_value){VF_DETAIL_KIND_REAL, sizeof *amount, .real = *amount});
    vf_text_add(problem, (double)*amount == (double)VF_EVERY_TIME
                             ? "; for VF_EVERY_TIME, leave .times out of a stub\n"
                             : "\n");
    return 0;
}

static const char *new_fault_label(vf_method *method) {
    vf_text name = {0};
    vf_print_name(&name, &method->layout);
    const char *label = vf_arena_copy(&method->stubs.memory, name.items, name.count);
    vf_text_free(&name);
    return label;
}

static const char *contradiction_in(const vf_stub_spec *spec, const vf_method *method) {
    const bool has_result = spec->results.values != NULL;
    if (spec->has_two_results)
        return "VF_RETURNS_EACH gives the results, so .returns would be ignored; keep one";
    if (spec->does && has_result)
        return ".does gives the result, so .returns would be ignored; keep one";
    if (spec->leaves && has_result)
        return "a call that leaves returns nothing, so .returns would be ignored; keep one";
    if (spec->is_expectation && spec->is_fault)
        return "an expectation can't be a fault point; add a VF_STUB with .fault beside it";
    if (!spec->forwards) return NULL;
    if (has_result || spec->does)
        return ".forwards gives the result, so .returns or .does would be ignored; keep one";
    return method->real || method->mock->inner
               ? NULL
               : ".forwards needs a wrap or a spy: this member has nothing to go on to";
}

/* A count from a variable may come to 0 harmlessly, as in a loop that lets ever more calls fail. */
static bool has_variable_times(const vf_stub_spec *spec) {
    bool is_variable = false;
    for (const char *item = vf_after_text(spec->site->text); !vf_ends_list(item);
         item = vf_next_argument(item))
        if (vf_argument_names(item, "times") == VF_NAMES_WHOLE)
            is_variable = !vf_spells_constant(strchr(item, '='));
    return is_variable;
}

static vf_stub_role role_of(const vf_stub_spec *spec, const vf_stub *stub) {
    const bool only_counts = !spec->is_expectation && !stub->has_effects && !spec->results.values;
    if (spec->is_fault) return VF_STUB_FAULT;
    if (spec->times && !stub->schedule.times && (only_counts || !has_variable_times(spec)))
        return VF_STUB_FORBIDDING;
    if (spec->is_expectation) return VF_STUB_EXPECTED;
    return spec->times ? VF_STUB_COUNTED : VF_STUB_STANDING;
}

static void set_effects(vf_stub *stub, const vf_stub_spec *spec) {
    stub->sets_errno = spec->sets_errno != NULL;
    stub->errno_value = spec->sets_errno ? *spec->sets_errno : 0;
    stub->forwards = spec->forwards;
    stub->leaves = spec->leaves;
    stub->does = spec->does;
    stub->context = spec->context;
    stub->closure = spec->closure;
    stub->has_effects =
        spec->sets_errno || spec->does || spec->outputs || spec->forwards || spec->leaves;
}

static void set_counts(vf_stub *stub, const vf_stub_spec *spec, vf_text *problem) {
    const size_t after = spec->after ? count_option(spec->after, "after", problem) : 0;
    const size_t times = spec->times             ? count_option(spec->times, "times", problem)
                         : !spec->is_expectation ? VF_EVERY_TIME
                         : spec->results.values  ? spec->results.count
                                                 : 1;
    stub->schedule = vf_detail_schedule_of(after, times);
    stub->has_after = spec->after != NULL;
    stub->role = (uint8_t)role_of(spec, stub);
    if (stub->role != VF_STUB_FORBIDDING) return;
    stub->has_effects = true;
    stub->schedule.countdown.left = VF_EVERY_TIME;
}

/* A prohibition that follows a call may be meant for that call. It counts as the test's check only
 * once a later call to some mock shows that code has run under it. */
typedef struct {
    vf_detail_site site;
    uint64_t order;
} late_prohibition;

static void judge_late_prohibition(void *context) {
    const late_prohibition *late = context;
    vf_engine_enter();
    if (vf_all_histories.order != late->order) vf_count_check();
    if (!vf_check_count())
        vf_remark(
            "%s: %s came after a call, and forbids only later ones\n"
            "    write it before the code runs, or count the earlier calls with VF_ASSERT_CALLED\n",
            late->site.place, late->site.text);
    vf_engine_leave();
}

static void count_as_check(const vf_stub *stub) {
    if (VF_SMALL_MEMORY || stub->role != VF_STUB_FORBIDDING || !stub->method->member->count ||
        !vf_current.outcome || vf_check_count()) {
        vf_count_check();
        return;
    }
    late_prohibition *late = vf_alloc(sizeof *late);
    *late = (late_prohibition){*stub->site, vf_all_histories.order};
    vf_defer(judge_late_prohibition, late);
}

static void add_stub(vf_method *method, const vf_stub_spec *spec, vf_text *problem) {
    struct vf_method_stubs *stubs = &method->stubs;
    vf_detail_site *site = VF_ARENA_NEW(&stubs->memory, vf_detail_site);
    *site = *spec->site;
    vf_stub *stub = vf_arena_take_zeroed(&stubs->memory, sizeof *stub);
    stub->method = method;
    stub->site = site;
    stub->born = vf_death_depth();
    set_effects(stub, spec);
    stub->conditions = vf_conditions_bind(
        method, &spec->calls, &(vf_binding){&stubs->memory, vf_source_of(method), problem, false});
    if (spec->results.values) {
        const size_t size = spec->results.count * method->result_size;
        char *results = vf_arena_take(&stubs->memory, size, 1);
        vf_copy_result(results, spec->results.values, size);
        stub->result = stub->first_result = results;
        stub->last_result = results + size - method->result_size;
    }
    for (size_t i = 0; spec->outputs && i < VF_DETAIL_MOST_OUTPUTS; i++) {
        if (!spec->outputs[i]) continue;
        stub->outputs = spec->outputs[i]->ops->keep(method, spec, problem);
        break;
    }
    if (spec->is_fault) stub->fault_label = new_fault_label(method);
    set_counts(stub, spec, problem);
    if (spec->literals.frame && !problem->count && vf_stub_holds_literal(stub, &spec->literals))
        vf_text_add(problem, VF_LITERAL_ENDS "\n");
    if (stub->role == VF_STUB_FORBIDDING) vf_refuse_unseen_calls(method, problem);
    const char *contradiction = contradiction_in(spec, method);
    if (contradiction) vf_text_printf(problem, "%s\n", contradiction);
    if (problem->count) return;
    if (stub->role == VF_STUB_FORBIDDING)
        stub->conditions = vf_conditions_for_never(stub->conditions, &stubs->memory);

    vf_file_stub(stub);
    if (vf_death_depth() && vf_stub_wants_calls(stub))
        stub->debt = vf_death_owe(VF_UNMET_EXPECTATION, stub->site->place, stub->site->text,
                                  "was made inside a death test, which ended before it was met");
    if (vf_closures.count) vf_closures.retain(stub);

    stubs->has_expectation |= spec->is_expectation;
    vf_expected.is_strict |= spec->is_expectation;
    if (spec->is_expectation || stub->role == VF_STUB_FORBIDDING ||
        (stub->role == VF_STUB_COUNTED && stub->schedule.times))
        count_as_check(stub);
}

vf_method *vf_begin_stub(vf_detail_mocked *member, vf_text *problem) {
    vf_engine_enter();
    return vf_method_named(member, problem);
}

void vf_finish_stub(vf_method *method, vf_text *problem, const vf_stub_spec *spec) {
    if (method) add_stub(method, spec, problem);
    vf_end_statement();
    VF_ENGINE_VERDICT(spec->site, problem);
}

/* ---- VF_FAULT_ALL, which adds a fault point to each method that returns its value's type ---- */

static bool is_result_type(const vf_detail_type *result, const vf_detail_operand *value) {
    const vf_detail_kind kind = vf_kind_of(result);
    if (vf_kind_is_address(kind))
        return vf_kind_is_address(vf_kind_of(&value->type)) &&
               (kind == value->type.kind || !vf_pointer_at(value->at));
    return kind == value->type.kind && result->size == value->type.size;
}

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static bool is_one_name(const char *spelling) {
    spelling += strspn(spelling, "( ");
    const char *end = spelling + strspn(spelling, NAME_CHARACTERS);
    return *spelling > '9' && !end[strspn(end, ") ")];
}

static bool types_begin_alike(const char *a, const char *b) {
    return vf_are_same_token(vf_type_word(a + strspn(a, "( ")), vf_type_word(b));
}

static bool is_standard_integer(const char *spelling) {
    static const char *const names[] = {"int",     "unsigned", "signed",   "long",      "short",
                                        "char",    "size_t",   "ssize_t",  "ptrdiff_t", "int8_t",
                                        "uint8_t", "int16_t",  "uint16_t", "int32_t",   "uint32_t",
                                        "int64_t", "uint64_t"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (types_begin_alike(spelling, names[i])) return true;
    return false;
}

static const vf_detail_type *result_of(const vf_detail_signature *signature) {
    return &signature->parameters[signature->parameter_count].type;
}

/* The type of the methods that an enum's value is meant for: the one that it is cast to, or else
 * the only one that may be an enum. NULL if there is none, or there are several. */
static const char *enum_meant(const vf_detail_mock_type *type, const vf_detail_operand *value,
                              const char *spelling) {
    const char *cast = strpbrk(spelling, "(<"), *found = NULL;
    bool is_only = true;
    for (size_t i = 0; i < type->signature_count; i++) {
        const vf_detail_type *result = result_of(&type->signatures[i]);
        if (!is_result_type(result, value) || is_standard_integer(result->name)) continue;
        if (cast && types_begin_alike(cast + 1, result->name)) return result->name;
        is_only &= !found || types_begin_alike(found, result->name);
        found = result->name;
    }
    return is_only ? found : NULL;
}

static bool fault_fits(const vf_detail_type *result, const vf_detail_operand *value, bool is_enum,
                       const char *enum_name) {
    if (!is_result_type(result, value)) return false;
    if (is_enum) return enum_name && types_begin_alike(enum_name, result->name);
    return !vf_kind_is_integer(vf_kind_of(result)) || !types_begin_alike("vf_status", result->name);
}

/* Before C23, false and true are ints, and only the text as it was written tells them from 0 and 1.
 */
static void settle_truth(const vf_detail_mock_type *type, vf_detail_operand *value,
                         const char *written, vf_text *problem) {
    static const bool truths[] = {false, true};
    const unsigned number = VF_LOAD(unsigned, value->at);
    written += strspn(written, "( ");
    if (number > 1 || vf_are_same_token("int", written)) return;
    if (vf_are_same_token(number ? "true" : "false", written)) {
        *value = (vf_detail_operand){&truths[number], {VF_DETAIL_KIND_BOOL, .size = sizeof(bool)}};
        return;
    }
    for (size_t i = 0; i < type->signature_count && !problem->count; i++)
        if (result_of(&type->signatures[i])->kind == VF_DETAIL_KIND_BOOL)
            vf_text_printf(problem, "C gives %u and %s the same type; cast it to bool or to int",
                           number, number ? "true" : "false");
}

void vf_detail_fault_all(const vf_detail_site *site, const vf_impl *mock, vf_detail_operand result,
                         const char *spelling, bool is_enum, bool is_constant_int) {
    vf_text problem = {0};
    vf_detail_mocked *members = NULL;
    size_t added = 0;
    const vf_literals literals = {result.at, (uint8_t)vf_literal_use_in(site->text, VF_IN_VALUE), 0,
                                  0};
    vf_engine_enter();
    const size_t count = vf_members_named(vf_detail_all_members(mock), &members, &problem);
    const vf_detail_mock_type *type = count ? members->mock->type : NULL;
    const char *enum_name = type && is_enum ? enum_meant(type, &result, spelling) : NULL;
    if (type && is_constant_int && is_one_name(spelling))
        vf_text_printf(
            &problem,
            "C gives the enumerator %s the type int; cast it to the type that the methods return",
            spelling);
    else if (type && is_constant_int)
        settle_truth(type, &result, vf_argument_of_call(site->text, 1), &problem);
    for (size_t i = 0; type && !problem.count && i < type->signature_count; i++) {
        if (!fault_fits(result_of(&type->signatures[i]), &result, is_enum, enum_name)) continue;
        vf_method *method = vf_method_of(&members[count - type->signature_count + i]);
        add_stub(
            method,
            &(vf_stub_spec){
                .site = site, .results = {result.at, 1}, .literals = literals, .is_fault = true},
            &problem);
        if (problem.count) break;
        method->stubs.newest->was_reached = true;
        added++;
    }
    if (type && !added && !problem.count)
        vf_text_printf(
            &problem,
            "no method of %s returns that type; cast the value to the type that they return",
            type->name);
    VF_ENGINE_VERDICT(site, &problem);
}
