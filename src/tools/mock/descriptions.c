/* VF_ENUM and VF_STRUCT for a header's types. */
#include "tools/mock/mock.h"

enum { MOST_ITEMS = 100, MOST_DIMENSIONS = 2 };

typedef struct {
    draft *out;
    record *subject;
    const name *called;
    size_t count;
} description;

static const char *member_problem(const declaration *member, const char *problem) {
    return name_printed("its member %s %s", member->name->chars, problem)->chars;
}

/* A description reads a `char *` as a string, and a char array only up to its first NUL. */
static bool holds_text(const description *so_far, const declaration *member,
                       const record *container) {
    const char *given =
        user_mark_for(so_far->out->asked, so_far->called->chars, member->name->chars);
    if (given) return strcmp(given, "VF_STRING") == 0;
    if (resolved(member->type)->kind == TYPE_ARRAY)
        return resolved(pointee_of(member->type))->kind != TYPE_POINTER &&
               is_named_as_text(member) && !is_named_as_buffer(member);
    return safe_mark(member, container->members) == MARK_STRING;
}

static const char *write_member(description *so_far, const declaration *member,
                                const record *container) {
    vf_text *out = &so_far->out->arguments;
    const c_type *type = member->type;
    trait_set traits = member->traits | traits_of(type);
    int dimensions = 0;
    for (; resolved(type)->kind == TYPE_ARRAY && dimensions <= MOST_DIMENSIONS; dimensions++) {
        type = resolved(type);
        if (!(type->traits & HAS_FIXED_BOUND) || strcmp(type->words->chars, "0") == 0)
            return member_problem(member, "is an array of no fixed size");
        type = type->target;
        traits |= traits_of(type);
    }
    type = resolved(type);
    if (dimensions > MOST_DIMENSIONS) return member_problem(member, "has over two dimensions");
    if (traits & (IS_VOLATILE | IS_ATOMIC)) return member_problem(member, "is volatile or atomic");
    if (type->kind == TYPE_UNION) return member_problem(member, "is a union");
    if (type->kind == TYPE_OPAQUE || traits & (IS_COMPLEX | IS_VECTOR | IS_UNAVAILABLE))
        return member_problem(member, "has a type that vfake can't compare");
    const bool has_chars = type->kind == TYPE_POINTER ? resolved(type->target)->kind == TYPE_CHAR
                                                      : dimensions && type->kind == TYPE_CHAR;
    if (has_chars && !holds_text(so_far, member, container)) {
        const bool is_pointer = type->kind == TYPE_POINTER;
        if (dimensions && (is_pointer || is_named_as_buffer(member)))
            return member_problem(member, "is an array that may not hold strings");
        vf_text_printf(out, "(%s, %s)\n", is_pointer ? "void *" : "uint8_t", member->name->chars);
        return NULL;
    }

    const bool is_described =
        (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM) && type->record->is_described;
    if (type->kind == TYPE_STRUCT && !is_described)
        return member_problem(member, "is a struct that is not described");
    if (!is_described) {
        vf_text_printf(out, "%s\n", member->name->chars);
        return NULL;
    }
    so_far->subject->is_c_only |= type->record->is_c_only;
    vf_text_add(out, "(");
    spell_record(out, type->record);
    vf_text_printf(out, ", %s)\n", member->name->chars);
    return NULL;
}

static const char *write_items(description *so_far, const record *container) {
    if (container->kind == TYPE_UNION)
        return container == so_far->subject ? "it is a union" : "it holds a union";
    for (const declaration *item = container->members; item; item = item->next)
        if (++so_far->count > MOST_ITEMS) return "it has more than 100 items";
    for (const declaration *item = container->members; item; item = item->next) {
        const char *why = NULL;
        if (item->traits & IS_BIT_FIELD) return "it has bit-fields";
        if (item->name) hide_macro(so_far->out, item->name);
        if (container->kind == TYPE_ENUM) {
            if (!(item->traits & IS_UNAVAILABLE))
                vf_text_printf(&so_far->out->arguments, "%s\n", item->name->chars);
        } else if (item->name) {
            why = write_member(so_far, item, container);
        } else {
            why = has_members(item->type) ? write_items(so_far, item->type->record)
                                          : "a member has no name";
        }
        if (why) return why;
    }
    return container->members ? NULL : "it is empty";
}

static void describe(draft *out, record *subject, const name *called) {
    description so_far = {out, subject, called, 0};
    vf_text_truncate(&out->arguments, 0);
    spell_record(&out->arguments, subject);
    const int length = (int)out->arguments.count;
    vf_text_add(&out->arguments, "\n");
    const char *why = write_items(&so_far, subject);
    if (why) {
        omit(out, subject->at, "%.*s is not described: %s", length, out->arguments.items, why);
        return;
    }
    subject->is_described = true;
    if (subject->is_c_only) vf_text_add(&out->declarations, "#ifndef __cplusplus\n");
    add_macro_call(&out->declarations, subject->kind == TYPE_ENUM ? "VF_ENUM" : "VF_STRUCT", "",
                   &out->arguments);
    if (subject->is_c_only) vf_text_add(&out->declarations, "#endif\n");
}

void describe_types(draft *out, record *records) {
    for (record *each = records; each; each = each->next) {
        const name *called = record_name(each);
        if (called && !matches(&out->asked->skip, called->chars)) describe(out, each, called);
    }
    end_paragraph(out);
}
