/* What all matchers share: binding one to its subject, and explaining why it does not hold. */
#include "mock/match/match.h"

#define PLAIN_VALUE_ADVICE "write VF_EQ(value), or VF_NULL for a null pointer"

vf_parts *vf_parts_new(size_t count) {
    vf_parts *parts = vf_matcher_memory(sizeof *parts + count * sizeof *parts->matchers);
    parts->count = count;
    return parts;
}

vf_matcher vf_matcher_of_parts(const vf_detail_matcher_ops *ops, const vf_parts *parts) {
    return vf_matcher_with_memory((vf_matcher){.ops = ops, .as.parts = parts});
}

/* ---- VF_ANYTHING ---- */

static const char *bind_anything(vf_condition *condition, const vf_binding *binding) {
    (void)condition, (void)binding;
    return NULL;
}

static bool always_holds(const vf_condition *condition, vf_question question) {
    (void)condition, (void)question;
    return true;
}

static void describe_anything(vf_text *out, const vf_condition *condition, const char *source) {
    (void)condition, (void)source;
    vf_text_add(out, "anything");
}

const vf_detail_matcher_ops vf_detail_anything = {
    .bind = bind_anything, .holds = always_holds, .describe = describe_anything};

/* ---- Binding ---- */

__attribute__((cold)) static void explain_misfit(const vf_condition *condition, const char *misfit,
                                                 vf_text *problem) {
    const vf_detail_parameter *subject = condition->subject;
    const vf_detail_kind kind = vf_kind_of(&subject->type);
    if (!condition->matcher.ops)
        vf_text_printf(problem, "%s was given a plain value: " PLAIN_VALUE_ADVICE "\n",
                       subject->name);
    else if (misfit)
        vf_text_printf(problem, "the matcher doesn't fit %s, which is %s: %s\n", subject->name,
                       kind == VF_DETAIL_KIND_OPAQUE ? "a struct" : vf_kind_words(kind), misfit);
    else if (strpbrk(subject->name, ".>*"))
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may be gone: match it in a stub or an "
                       "expectation%s\n",
                       subject->name,
                       kind == VF_DETAIL_KIND_TEXT
                           ? ", or describe its struct with VF_STRUCT where the mock is defined, "
                             "spelled as the mock spells it"
                           : "");
    else if (kind == VF_DETAIL_KIND_OPAQUE)
        vf_text_printf(
            problem,
            "the text in %s was not kept, and may be gone: give the parameter the type's "
            "name that VF_STRUCT has, where the mock is defined\n",
            subject->name);
    else
        vf_text_printf(problem,
                       "what %s pointed at was not kept, and may be gone: mark it %s where the "
                       "mock's parameters are listed, as a third item after its name\n",
                       subject->name,
                       kind == VF_DETAIL_KIND_TEXT ? "VF_STRING or VF_BYTES(length)"
                                                   : "VF_POINTEE or VF_BYTES(length)");
}

__attribute__((always_inline)) static inline vf_condition *
bind_condition(const vf_matcher *matcher, const vf_detail_parameter *subject, bool keeps_texts,
               const vf_binding *binding) {
    vf_condition *condition = VF_ARENA_NEW(binding->memory, vf_condition);
    memset(condition, 0, offsetof(vf_condition, subject));
    condition->offset = subject->offset;
    condition->keeps_texts = keeps_texts;
    condition->subject = subject;
    condition->matcher = *matcher;
    if (vf_matcher_has_gone(matcher)) {
        condition->matcher = (vf_matcher){.ops = &vf_detail_anything};
        vf_text_printf(
            binding->problem,
            "the matcher of %s was made inside an earlier stub or check, which has freed "
            "it; make it before that statement\n",
            subject->name);
        return condition;
    }
    const char *misfit = matcher->ops ? matcher->ops->bind(condition, binding) : "";
    if (misfit || (binding->is_afterwards && condition->reads && !subject->pointee))
        explain_misfit(condition, misfit, binding->problem);
    if (!matcher->ops) condition->matcher.ops = &vf_detail_anything; /* Every condition has ops. */
    return condition;
}

vf_condition *vf_condition_bind(const vf_matcher *matcher, const vf_detail_parameter *subject,
                                bool keeps_texts, const vf_binding *binding) {
    return bind_condition(matcher, subject, keeps_texts, binding);
}

static bool names_other_provider(const vf_condition *condition, const vf_impl *own) {
    for (const vf_condition *child = condition->child; child; child = child->next)
        if (names_other_provider(child, own)) return true;
    return condition->matcher.ops->role == VF_ROLE_SAME &&
           condition->matcher.as.resource.impl != own;
}

const vf_condition *vf_conditions_bind(const vf_method *method, const vf_detail_calls *calls,
                                       const vf_binding *binding) {
    const vf_condition *first = NULL, **end = &first;
    int missing = calls->matcher_count;
    for (size_t i = 0; calls->matchers && i < method->signature->parameter_count; i++) {
        const vf_matcher *matcher = &calls->matchers[i];
        if (!matcher->ops && !matcher->plain) continue;
        missing--;
        if (matcher->ops == &vf_detail_anything) continue;
        vf_condition *condition =
            bind_condition(matcher, &method->signature->parameters[i], true, binding);
        if (i == 0 && vf_has_self(method) && !binding->problem->count &&
            names_other_provider(condition, vf_impl_of(method->mock)))
            vf_text_add(binding->problem, "self can only be one of this mock's own resources\n");
        condition->on_record = method->layout.copied >> i & 1;
        *end = condition;
        end = &condition->next;
    }
    if (calls->refusal)
        vf_text_printf(binding->problem, "%s\n", calls->refusal);
    else if (missing > 0 && !binding->problem->count)
        vf_text_add(binding->problem,
                    "a parameter was given a plain 0, or named twice: " PLAIN_VALUE_ADVICE "\n");
    return first;
}

bool vf_condition_outlives_call(const vf_condition *condition) {
    if (condition->matcher.ops->role == VF_ROLE_PREDICATE) return false;
    for (const vf_condition *child = condition->child; child; child = child->next)
        if (!vf_condition_outlives_call(child)) return false;
    return !condition->reads || condition->subject->pointee;
}

static const char *last_doubt;

bool vf_in_doubt(const char *reason, vf_question question) {
    last_doubt = reason;
    return question.doubt > 0;
}

bool vf_has_constant_length(const vf_detail_parameter *subject) {
    const vf_detail_pointee *pointee = subject->pointee;
    if (!pointee ||
        (pointee->mark != VF_DETAIL_AS_BYTES && pointee->mark != VF_DETAIL_AS_COUNTED) ||
        strpbrk(subject->name, ".>*"))
        return false;
    const char *length = vf_after_text(subject->name) + 1;
    const bool may_name_parameter = *length > '9' && !strchr(length, '_'); /* as N does */
    return (!may_name_parameter || vf_are_same_token("sizeof", length)) &&
           vf_spells_constant(length);
}

static bool has_blind_spot(const vf_condition *condition) {
    for (const vf_condition *child = condition->child; child; child = child->next)
        if (has_blind_spot(child)) return true;
    return condition->may_doubt;
}

const vf_condition *vf_conditions_for_never(const vf_condition *conditions, vf_arena *memory) {
    if (!conditions) return NULL;
    const vf_condition *next = vf_conditions_for_never(conditions->next, memory);
    if (next == conditions->next && !has_blind_spot(conditions)) return conditions;
    vf_condition *copy = VF_ARENA_NEW(memory, vf_condition);
    *copy = *conditions;
    copy->next = next;
    copy->says_never = has_blind_spot(conditions);
    return copy;
}

void vf_explain_doubt(vf_text *out, const vf_condition *conditions, const vf_call *call) {
    for (const vf_condition *it = conditions; it; it = it->next) {
        vf_question question = vf_question_about(call, it);
        question.doubt = -1;
        if (it->says_never && !vf_condition_holds(it, question))
            vf_text_printf(out, "the matcher of %s can't judge this call: %s\n", it->subject->name,
                           last_doubt);
    }
}

static void print_subject(vf_text *out, const vf_condition *condition, vf_question question,
                          const char *source) {
    const vf_detail_parameter *subject = condition->subject;
    const vf_detail_matcher_ops *ops = condition->matcher.ops;
    const bool is_pointer = vf_kind_is_address(vf_subject_kind(condition));
    const bool reads_as_text = condition->reads && condition->matcher.kind == VF_DETAIL_KIND_TEXT;
    if (ops->role == VF_ROLE_SAME)
        vf_print_resource(out, VF_LOAD(vf_resource, question.base + condition->offset));
    else if (is_pointer && !subject->pointee && reads_as_text)
        vf_object_print(out, &subject->type, question.base + condition->offset);
    else if (is_pointer && ops->role == VF_ROLE_RELATION)
        vf_value_print(out, &(vf_value){.kind = VF_DETAIL_KIND_POINTER,
                                        .pointer = vf_subject_address(condition, question)});
    else
        vf_print_argument(out, subject, question.base, source,
                          condition->keeps_texts || (question.is_running && condition->reads));
}

void vf_print_mismatch(vf_text *out, const vf_condition *condition, const vf_call *call) {
    vf_question question = vf_question_about(call, condition);
    for (const vf_condition *narrower = condition; narrower;) {
        condition = narrower;
        const vf_detail_matcher_ops *ops = condition->matcher.ops;
        narrower = ops->blame ? ops->blame(condition, &question) : NULL;
    }
    vf_text_printf(out, "%s is ", condition->subject->name);
    print_subject(out, condition, question, vf_source_of(call->method));
    vf_text_add(out, ", wanted ");
    condition->matcher.ops->describe(out, condition, vf_source_of(call->method));
    if (condition->matcher.ops->remark) condition->matcher.ops->remark(out, condition, question);
    question.doubt = 1;
    if (has_blind_spot(condition) && vf_condition_holds(condition, question))
        vf_text_printf(out, "; %s", last_doubt);
}
