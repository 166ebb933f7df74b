/* The matchers that look inside their subject: VF_POINTS_TO, VF_FIELD and VF_EQ_AS. Each binds one
 * child to a part of the subject, or to what the subject points at. */
#include "mock/match/match.h"
#include "port/code.h"

static bool is_pointer_subject(const vf_condition *condition) {
    return vf_kind_is_address(vf_subject_kind(condition));
}

/* Binds the matcher to a part of the subject. Messages name that part by joining `before`, the
 * subject's name, `after` and the member's name, if it has one.
 */
static void bind_part(vf_condition *condition, const vf_matcher *matcher, vf_detail_parameter part,
                      const char *before, const char *after, const vf_binding *binding) {
    vf_text name = {0};
    vf_text_printf(&name, "%s%s%s%s", before, condition->subject->name, after,
                   part.name ? part.name : "");
    part.name = vf_arena_copy(binding->memory, name.items, name.count);
    vf_text_free(&name);
    condition->reads = is_pointer_subject(condition);
    if (!condition->reads) part.offset += condition->offset;
    vf_detail_parameter *kept = VF_ARENA_NEW(binding->memory, vf_detail_parameter);
    *kept = part;
    condition->child = vf_condition_bind(matcher, kept, condition->keeps_texts, binding);
}

static const vf_condition *reach_part(const vf_condition *condition, vf_question *question) {
    if (!condition->reads) return condition->child;
    const char *target = vf_subject_target(condition, *question);
    if (!target) return NULL;
    const size_t size =
        condition->subject->pointee ? vf_head_of(target).size : condition->least_size;
    if (size < condition->least_size || (condition->exact_size && size > condition->exact_size))
        return NULL;
    question->base = target;
    return condition->child;
}

static bool part_holds(const vf_condition *condition, vf_question question) {
    const vf_condition *part = reach_part(condition, &question);
    return part && vf_condition_holds(part, question);
}

static bool parts_exclude(const vf_condition *condition, const vf_condition *other) {
    const vf_detail_parameter *a = condition->child->subject, *b = other->child->subject;
    return a->offset == b->offset && a->type.kind == b->type.kind && a->type.size == b->type.size &&
           a->type.array_size == b->type.array_size &&
           !vf_conditions_can_hold(condition->child, other->child);
}

static void describe_pointer(vf_text *out, const vf_condition *condition, const char *source) {
    if (condition->reads) vf_text_add(out, "a pointer to ");
    condition->child->matcher.ops->describe(out, condition->child, source);
}

/* The type of the struct that the subject is or points at, as far as its declaration tells. Its
 * size is 0 if that is unknown. It also notes whether the struct's texts are copied. */
static vf_detail_type declared_struct(vf_condition *condition, const char *source) {
    const vf_detail_parameter *subject = condition->subject;
    if (!is_pointer_subject(condition)) return vf_type_described(subject->type, source);
    condition->keeps_texts = subject->pointee && vf_keeps_texts(subject);
    if (condition->keeps_texts) return vf_type_described(subject->pointee->item, source);
    const vf_detail_type *named = vf_struct_named(subject->type.name, source);
    return named ? *named : (vf_detail_type){0};
}

#define OTHER_TYPE "it is of another type than the matcher names"

static const char *misfit_of_type(const vf_detail_type *declared, const vf_detail_type *wanted,
                                  const char *source) {
    const bool is_other = declared->members && declared->name &&
                          vf_struct_named(wanted->name, source) &&
                          !vf_type_names_agree(declared->name, wanted->name);
    const bool differs =
        declared->size != wanted->size || vf_kind_of(declared) != vf_kind_of(wanted);
    return declared->size && (differs || is_other) ? OTHER_TYPE : NULL;
}

/* ---- VF_POINTS_TO ---- */

static const char *bind_pointing_to(vf_condition *condition, const vf_binding *binding) {
    const vf_detail_pointee *pointee = condition->subject->pointee;
    const vf_parts *parts = condition->matcher.as.parts;
    if (!pointee || pointee->mark != VF_DETAIL_AS_POINTEE)
        return "VF_POINTS_TO needs it to be marked VF_POINTEE";
    if (parts->count != 1) return "VF_POINTS_TO takes one matcher; join several with VF_ALL_OF";
    if (pointee->item.size != pointee->size)
        return "match an array with VF_BYTES_EQ, VF_EQ_AS or VF_WHERE";
    vf_detail_parameter part = {.alignment = _Alignof(max_align_t), .type = pointee->item};
    part.type.array_size = 0;
    bind_part(condition, parts->matchers, part, "*", "", binding);
    return NULL;
}

const vf_detail_matcher_ops vf_detail_pointing_to = {.bind = bind_pointing_to,
                                                     .holds = part_holds,
                                                     .describe = describe_pointer,
                                                     .blame = reach_part,
                                                     .excludes = parts_exclude};

/* ---- VF_FIELD ---- */

/* The description of the part of `type` that has that offset and size, or a zeroed one. It stores
 * the part's mark, if that is a buffer. */
static vf_detail_type described_part(const vf_detail_type *type, int64_t offset, size_t size,
                                     const vf_detail_pointee **mark) {
    for (const vf_detail_member *it = type->members; it && it->name; it++) {
        if (offset < it->position || offset >= it->position + it->type.array_size) continue;
        const vf_detail_type own = vf_type_of_member(it);
        const int64_t inside = (offset - it->position) % own.size;
        if (vf_member_is_buffer(it)) *mark = it->marking->pointee;
        if (inside == 0 && own.size == size) return own;
        if (vf_type_is_described_struct(&own)) return described_part(&own, inside, size, mark);
    }
    return (vf_detail_type){0};
}

static bool is_other_number(const vf_detail_type *described, const vf_detail_type *wanted) {
    return described->size && vf_kind_is_number(vf_kind_of(described)) &&
           (described->kind == VF_DETAIL_KIND_REAL) != (wanted->kind == VF_DETAIL_KIND_REAL);
}

/* The part of a struct's name that its tag and its typedef usually share. */
static const char *stem_of_type(const char *name, size_t *length) {
    name = vf_type_word(name);
    name += strspn(name, "_ ");
    *length = strcspn(name, " *[");
    if (*length > 2 && name[*length - 2] == '_' && strchr("ts", name[*length - 1])) *length -= 2;
    return name;
}

/* Two structs of one size can be told apart only by their names. This is false if a typedef of a
 * pointer hides the struct's name. */
static bool is_named_otherwise(const vf_condition *condition, const vf_detail_type *declared,
                               const char *wanted) {
    const bool is_behind_pointer =
        is_pointer_subject(condition) || *condition->subject->name == '*';
    if (!declared->size || !declared->name || strchr(declared->name, '(') || strchr(wanted, '(') ||
        (is_behind_pointer && !strpbrk(declared->name, "*[")))
        return false;
    size_t length = 0, wanted_length = 0;
    const char *stem = stem_of_type(declared->name, &length);
    wanted = stem_of_type(wanted, &wanted_length);
    return length != wanted_length || memcmp(stem, wanted, length) != 0;
}

static const char *bind_field(vf_condition *condition, const vf_binding *binding) {
    const vf_parts *parts = condition->matcher.as.parts;
    const vf_detail_member *field = &parts->as.field.member;
    vf_detail_type declared = declared_struct(condition, binding->source);
    if (declared.kind == VF_DETAIL_KIND_RESOURCE &&
        (strcmp(field->name, "handle") == 0 || strcmp(field->name, "impl") == 0))
        declared.kind = parts->as.field.owner.kind; /* `self` is declared as an erased one. */
    const char *misfit = misfit_of_type(&declared, &parts->as.field.owner, binding->source);
    if (misfit || !vf_type_can_be_followed(&declared, binding->problem)) return misfit;

    const vf_detail_pointee *pointee = condition->subject->pointee;
    if (pointee && pointee->mark == VF_DETAIL_AS_POINTEE && pointee->size != declared.size)
        return "match an array with VF_EQ_AS or VF_WHERE";
    if (is_named_otherwise(condition, &declared, parts->as.field.owner.name))
        return OTHER_TYPE "; if they are one type, give VF_FIELD the name that the parameter has";
    condition->least_size = (size_t)field->position + field->type.size;
    const bool is_in_bytes = pointee && pointee->mark <= VF_DETAIL_AS_BYTES;
    if (condition->least_size > parts->as.field.owner.size && !is_in_bytes &&
        (pointee || !is_pointer_subject(condition)))
        return "the member lies past the struct's size, so it is not copied; pass a pointer that "
               "is "
               "marked VF_BYTES(length)";
    condition->may_doubt = pointee && pointee->mark != VF_DETAIL_AS_POINTEE;
    condition->exact_size = pointee && vf_keeps_texts(condition->subject) ? declared.size : 0;
    vf_detail_parameter part = {field->name, (uint32_t)field->position, field->alignment,
                                .type = field->type};
    const vf_detail_pointee *mark = NULL;
    const vf_detail_type own = described_part(&declared, field->position, field->type.size, &mark);
    if (is_other_number(&own, &field->type) &&
        !(declared.name && vf_type_names_agree(declared.name, parts->as.field.owner.name)))
        return OTHER_TYPE;
    if (own.kind == field->type.kind) part.type.members = own.members;
    if (condition->keeps_texts)
        part.pointee = own.kind == VF_DETAIL_KIND_TEXT ? &vf_detail_strings[0] : mark;
    bind_part(condition, parts->matchers, part, "", is_pointer_subject(condition) ? "->" : ".",
              binding);
    return NULL;
}

static void describe_field(vf_text *out, const vf_condition *condition, const char *source) {
    vf_text_printf(out, "one where %s is ", condition->child->subject->name);
    condition->child->matcher.ops->describe(out, condition->child, source);
}

/* Bytes that end before a member don't have it. Text ends where its bytes do. */
static bool field_holds(const vf_condition *condition, vf_question question) {
    const char *copy = condition->may_doubt ? vf_subject_target(condition, question) : NULL;
    const size_t size = copy ? vf_head_of(copy).size : 0;
    const vf_condition *part = condition->child;
    if (size > condition->exact_size && condition->subject->pointee->mark == VF_DETAIL_AS_COUNTED)
        return vf_in_doubt(
            "VF_FIELD is for one item, and there are several; use VF_WHERE or VF_EQ_AS", question);
    if (size <= part->offset || size >= condition->least_size)
        return part_holds(condition, question);
    if (vf_subject_kind(part) != VF_DETAIL_KIND_CHARS || part->matcher.ops == &vf_equal_bytes)
        return vf_in_doubt("the marked bytes end inside the member; name a smaller part of it, or "
                           "use VF_BYTES_EQ on them all",
                           question);
    char *padded = memcpy(vf_heap_zeroed(condition->least_size, 1), copy, size);
    question.base = padded;
    const bool holds = vf_condition_holds(part, question);
    vf_heap_free(padded);
    return holds;
}

static const vf_detail_matcher_ops having_field = {.bind = bind_field,
                                                   .holds = field_holds,
                                                   .describe = describe_field,
                                                   .blame = reach_part,
                                                   .excludes = parts_exclude};

vf_matcher vf_detail_match_field(vf_detail_type owner, vf_detail_member field, vf_matcher matcher) {
    vf_parts *parts = vf_parts_new(1);
    parts->as.field.owner = owner;
    parts->as.field.member = field;
    parts->matchers[0] = matcher;
    return vf_matcher_of_parts(&having_field, parts);
}

/* ---- VF_EQ_AS ---- */

static bool is_constant_bytes(const vf_detail_type *type, const char *at) {
    return type->name == vf_detail_bytes_pointer_type.name &&
           vf_is_constant_memory(vf_pointer_at(at));
}

static bool has_constant_bytes(const vf_detail_type *type, const char *at) {
    for (size_t left = vf_type_item_count(type); left > 0; left--, at += type->size) {
        if (is_constant_bytes(type, at)) return true;
        for (const vf_detail_member *it = type->members;
             vf_type_is_described_struct(type) && it->name; it++) {
            const vf_detail_type own = vf_type_of_member(it);
            if (has_constant_bytes(&own, at + it->position)) return true;
        }
    }
    return false;
}

/* The child's subject has the matcher's own type, and its matcher holds the expected `bytes`. */
static bool objects_are_equal(const vf_condition *condition, vf_question question) {
    const char *actual = question.base + condition->offset,
               *expected = condition->matcher.as.bytes.data;
    vf_difference first = {0};
    const bool are_equal = vf_objects_equal(&condition->subject->type, actual, expected,
                                            condition->may_doubt ? &first : NULL);
    if (are_equal || !condition->may_doubt) return are_equal;
    vf_text_free(&first.path);
    return is_constant_bytes(&first.type, first.expected) &&
           vf_may_hold_same_bytes(vf_pointer_at(first.actual), vf_pointer_at(first.expected)) &&
           vf_in_doubt("a member points at constant data, which may be a literal; use VF_FIELD "
                       "with VF_BYTES_EQ, or for its address list it as (void *, name)",
                       question);
}

static void describe_objects(vf_text *out, const vf_condition *condition, const char *source) {
    (void)source;
    vf_object_print(out, &condition->subject->type, condition->matcher.as.bytes.data);
}

static void name_first_difference(vf_text *out, const vf_condition *condition,
                                  vf_question question) {
    vf_difference first = {0};
    vf_objects_equal(&condition->subject->type, question.base + condition->offset,
                     condition->matcher.as.bytes.data, &first);
    if (first.path.count) vf_text_printf(out, "; they differ in %s", first.path.items);
    vf_text_free(&first.path);
}

/* With no arena, the copy lasts as long as the matcher that is being made. */
static void keep_member_target(void *pointer, size_t size, void *arena) {
    const char *target = vf_pointer_at(pointer);
    if (!target || !size) return;
    if (!arena) vf_fail_if_unkept(target, NULL);
    if (size == VF_SIZE_OF_TEXT) size = strlen(target) + 1;
    target =
        arena ? vf_arena_copy(arena, target, size) : memcpy(vf_matcher_memory(size), target, size);
    memcpy(pointer, (const void *)&target, sizeof target);
}

static const char *bind_equal_objects(vf_condition *condition, const vf_binding *binding) {
    vf_matcher *matcher = &condition->matcher;
    char *copy = vf_arena_copy(binding->memory, matcher->as.bytes.data, matcher->as.bytes.size);
    vf_object_visit_targets(&condition->subject->type, copy, keep_member_target, binding->memory);
    matcher->as.bytes.data = copy;
    condition->may_doubt = VF_READS_CODE && has_constant_bytes(&condition->subject->type, copy);
    condition->reads = vf_type_has_targets(&condition->subject->type) && !condition->keeps_texts;
    return vf_objects_equal(&condition->subject->type, copy, copy, NULL)
               ? NULL
               : "it holds a NaN, which equals nothing; use VF_FIELD or VF_WHERE";
}

static bool objects_differ(const vf_condition *condition, const vf_condition *other) {
    const vf_detail_type *type = &condition->subject->type;
    const void *a = condition->matcher.as.bytes.data, *b = other->matcher.as.bytes.data;
    return type->members == other->subject->type.members && !vf_objects_equal(type, a, b, NULL) &&
           !vf_objects_equal(type, b, a, NULL);
}

static const vf_detail_matcher_ops equal_objects = {.bind = bind_equal_objects,
                                                    .holds = objects_are_equal,
                                                    .excludes = objects_differ,
                                                    .describe = describe_objects,
                                                    .remark = name_first_difference};

/* Whether one of the initialiser's values, at any depth of braces, is a literal's address. */
static bool lists_literal_address(const char *at) {
    for (; *at; at = *at == '(' ? vf_skip_group(at) : vf_next_token(at))
        if (strchr("{,=", *at) && vf_spells_literal_address(at + 1)) return true;
    return false;
}

/* Whether the objects hold a pointer, other than NULL, that has no mark. */
static bool has_bare_address(const vf_detail_type *type, const char *at, size_t size) {
    for (const char *end = at + size; at < end; at += type->size) {
        if (type->kind == VF_DETAIL_KIND_POINTER && vf_pointer_at(at)) return true;
        for (const vf_detail_member *it = type->members;
             vf_type_is_described_struct(type) && it->name; it++) {
            const vf_detail_type own = vf_type_of_member(it);
            if (!it->marking && has_bare_address(&own, at + it->position, own.array_size))
                return true;
        }
    }
    return false;
}

static size_t last_padding_of(const vf_detail_type *type) {
    if (!vf_type_is_described_struct(type)) return 0;
    size_t end = 0;
    for (const vf_detail_member *it = type->members; it->name; it++) {
        const vf_detail_type own = vf_type_of_member(it);
        const size_t own_end = (size_t)it->position + own.array_size - last_padding_of(&own);
        if (own_end > end) end = own_end;
    }
    return type->size - end;
}

static const char *bind_objects(vf_condition *condition, const vf_binding *binding) {
    const vf_parts *parts = condition->matcher.as.parts;
    const vf_detail_parameter *subject = condition->subject;
    const size_t size = parts->as.objects.count * parts->as.objects.type->size;
    vf_detail_parameter part = {.type = *parts->as.objects.type};
    vf_detail_type declared = declared_struct(condition, binding->source);
    if (subject->type.array_size && subject->type.size == size) declared.size = 0;
    const char *misfit = misfit_of_type(&declared, &part.type, binding->source);
    if (misfit || !vf_type_is_complete(&part.type, binding->problem)) return misfit;
    const bool has_fixed_size =
        !is_pointer_subject(condition) ||
        (subject->pointee && subject->pointee->mark == VF_DETAIL_AS_POINTEE);
    if (has_fixed_size && size != (subject->pointee ? subject->pointee->size : subject->type.size))
        return "it has another number of items";
    if (has_bare_address(&part.type, parts->as.objects.items, size) &&
        lists_literal_address(parts->as.objects.spelling))
        return "a literal in it would be compared by its address; mark that member in VF_STRUCT, "
               "or use VF_FIELD with VF_BYTES_EQ";

    condition->least_size = size - last_padding_of(&part.type);
    condition->exact_size = size;
    condition->may_doubt = vf_has_constant_length(subject);
    condition->keeps_texts &= declared.members != NULL;
    part.type.array_size = (uint32_t)size;
    const void *items = parts->as.objects.items;
    if (parts->as.objects.is_widened) {
        void *narrowed = vf_arena_take(binding->memory, size, 1);
        vf_narrow_enums(binding->problem, &part.type, items, parts->as.objects.count, narrowed);
        items = narrowed;
    }
    vf_refuse_unknown_targets(binding->problem, &part.type, items);
    vf_refuse_cut_members(binding->problem, parts->as.objects.spelling, &part.type, items);
    const vf_matcher equal = {.ops = &equal_objects, .as.bytes = {items, size}};
    bind_part(condition, &equal, part, is_pointer_subject(condition) ? "*" : "", "", binding);
    return NULL;
}

static bool objects_hold(const vf_condition *condition, vf_question question) {
    const vf_condition *part = reach_part(condition, &question);
    if (part) return vf_condition_holds(part, question);
    return condition->may_doubt && vf_subject_target(condition, question) &&
           vf_in_doubt(VF_OTHER_LENGTH, question);
}

static const vf_detail_matcher_ops holding_objects = {.bind = bind_objects,
                                                      .holds = objects_hold,
                                                      .describe = describe_pointer,
                                                      .blame = reach_part,
                                                      .excludes = parts_exclude};

vf_matcher vf_detail_match_objects(const vf_detail_type *type, const void *objects, size_t count,
                                   bool is_widened, const char *spelling) {
    vf_parts *parts = vf_parts_new(0);
    parts->as.objects.type = type;
    const size_t size = count * (is_widened ? sizeof(long long) : type->size);
    char *items = memcpy(vf_matcher_memory(size), objects, size);
    vf_text refusal = {0}; /* Binding gives it again. */
    for (size_t at = 0; at < size && vf_type_can_be_followed(type, &refusal); at += type->size)
        vf_object_visit_targets(type, items + at, keep_member_target, NULL);
    vf_text_free(&refusal);
    parts->as.objects.items = items;
    parts->as.objects.count = count;
    parts->as.objects.is_widened = is_widened;
    parts->as.objects.spelling = spelling;
    return vf_matcher_of_parts(&holding_objects, parts);
}
