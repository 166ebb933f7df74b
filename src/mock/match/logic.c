/* The matchers that need no value of their own type: combinations and VF_SAME. */
#include "mock/match/match.h"

vf_matcher vf_detail_match_composite(const vf_detail_matcher_ops *ops, const vf_matcher *matchers) {
    size_t count = 0;
    while (matchers[count].ops || !matchers[count].relation) count++;
    vf_parts *parts = vf_parts_new(count);
    memcpy(parts->matchers, matchers, count * sizeof *matchers);
    return vf_matcher_of_parts(ops, parts);
}

static const char *bind_children(vf_condition *condition, const vf_binding *binding) {
    const vf_parts *parts = condition->matcher.as.parts;
    const vf_condition **end = &condition->child;
    for (size_t i = 0; i < parts->count; i++) {
        vf_condition *child = vf_condition_bind(&parts->matchers[i], condition->subject,
                                                condition->keeps_texts, binding);
        *end = child;
        end = &child->next;
    }
    if (binding->problem->count || condition->matcher.ops == &vf_detail_either) return NULL;
    return vf_conditions_can_hold(condition, condition) ? NULL : VF_MATCHES_NOTHING;
}

static void describe_children(vf_text *out, const vf_condition *condition, const char *source,
                              const char *between) {
    for (const vf_condition *child = condition->child; child; child = child->next) {
        const bool is_list = child->child && child->child->next;
        vf_text_add(out, is_list ? "(" : "");
        child->matcher.ops->describe(out, child, source);
        vf_text_printf(out, "%s%s", is_list ? ")" : "", child->next ? between : "");
    }
}

/* ---- VF_ALL_OF ---- */

static const vf_condition *first_unmet_child(const vf_condition *condition, vf_question *question) {
    const vf_condition *child = condition->child;
    while (child && vf_condition_holds(child, *question)) child = child->next;
    return child;
}

static bool all_hold(const vf_condition *condition, vf_question question) {
    return !first_unmet_child(condition, &question);
}

static void describe_all(vf_text *out, const vf_condition *condition, const char *source) {
    describe_children(out, condition, source, " and ");
}

const vf_detail_matcher_ops vf_detail_all_of = {.role = VF_ROLE_ALL_OF,
                                                .bind = bind_children,
                                                .holds = all_hold,
                                                .describe = describe_all,
                                                .blame = first_unmet_child};

/* ---- VF_EITHER and VF_NOT ---- */

static bool either_holds(const vf_condition *condition, vf_question question) {
    const vf_condition *child = condition->child;
    while (child && !vf_condition_holds(child, question)) child = child->next;
    return child != NULL;
}

static void describe_either(vf_text *out, const vf_condition *condition, const char *source) {
    describe_children(out, condition, source, " or ");
}

const vf_detail_matcher_ops vf_detail_either = {.role = VF_ROLE_EITHER,
                                                .bind = bind_children,
                                                .holds = either_holds,
                                                .describe = describe_either};

static const char *bind_not(vf_condition *condition, const vf_binding *binding) {
    const vf_parts *parts = condition->matcher.as.parts;
    if (parts->count != 1)
        return "VF_NOT takes one matcher; join several with VF_EITHER or VF_ALL_OF";
    if (parts->matchers[0].ops == &vf_detail_anything) return "VF_NOT(VF_ANYTHING) matches nothing";
    return bind_children(condition, binding);
}

static bool none_holds(const vf_condition *condition, vf_question question) {
    question.doubt = (signed char)-question.doubt;
    return !either_holds(condition, question);
}

static void describe_not(vf_text *out, const vf_condition *condition, const char *source) {
    vf_text_add(out, "anything but ");
    describe_children(out, condition, source, "");
}

const vf_detail_matcher_ops vf_detail_not = {
    .role = VF_ROLE_NOT, .bind = bind_not, .holds = none_holds, .describe = describe_not};

/* ---- VF_SAME ---- */

/* A typed resource is a struct like any other, and is known only by its layout. Its type may have
 * another name, so only an argument's provider shows that it is of another type. */
static const char *bind_same(vf_condition *condition, const vf_binding *binding) {
    const vf_detail_parameter *subject = condition->subject;
    const bool is_resource =
        vf_subject_kind(condition) == VF_DETAIL_KIND_RESOURCE ||
        (vf_subject_kind(condition) == VF_DETAIL_KIND_OPAQUE &&
         subject->type.size == sizeof(vf_resource) && subject->alignment >= _Alignof(vf_resource));
    if (!is_resource || vf_type_described(subject->type, binding->source).members)
        return "VF_SAME is for resources";
    if (!VF_SMALL_MEMORY && vf_subject_kind(condition) == VF_DETAIL_KIND_OPAQUE) {
        const char *type = vf_resource_type_at(condition->matcher.as.resource.impl);
        condition->may_doubt =
            type && !(subject->type.name && vf_type_names_agree(subject->type.name, type));
    }
    if (!VF_SMALL_MEMORY && vf_has_extensions() &&
        !(subject->name && strcmp(subject->name, "self") == 0))
        condition->may_doubt = true;
    return condition->matcher.as.resource.impl ? NULL : "VF_SAME was given a zeroed resource";
}

static bool is_same_resource(const vf_condition *condition, vf_question question) {
    const char *at = question.base + condition->offset;
    const vf_resource wanted = condition->matcher.as.resource;
    const vf_impl *impl = VF_LOAD(const vf_impl *, at + offsetof(vf_resource, impl));
    if (impl == wanted.impl) return VF_LOAD(vf_handle, at) == wanted.handle;
    if (VF_SMALL_MEMORY || !condition->may_doubt) return false;
    if (vf_spy_stands_for(VF_LOAD(vf_resource, at), wanted))
        return vf_in_doubt("the argument is a spy's form of the resource that VF_SAME was given; "
                           "name the resource that the spy gave",
                           question);
    if (vf_subject_kind(condition) != VF_DETAIL_KIND_OPAQUE) return false;
    const char *type = vf_resource_type_at(impl), *wanted_type = vf_resource_type_at(wanted.impl);
    const char *declared = condition->subject->type.name;
    return type && wanted_type && strcmp(type, wanted_type) != 0 &&
           !(declared && vf_type_names_agree(declared, wanted_type)) &&
           vf_in_doubt("VF_SAME was given a resource of another type", question);
}

static bool resources_differ(const vf_condition *condition, const vf_condition *other) {
    const vf_resource a = condition->matcher.as.resource, b = other->matcher.as.resource;
    return a.handle != b.handle || a.impl != b.impl;
}

static void describe_same(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    vf_print_resource(out, condition->matcher.as.resource);
}

const vf_detail_matcher_ops vf_detail_same_resource = {.role = VF_ROLE_SAME,
                                                       .bind = bind_same,
                                                       .holds = is_same_resource,
                                                       .excludes = resources_differ,
                                                       .describe = describe_same};
