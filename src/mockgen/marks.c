#include "mockgen/marks.h"

#include "mockgen/hints.h"

static type_kind kind_of(const c_type *type) { return resolved(type)->kind; }

static type_kind innermost_kind(const c_type *type) {
    for (int level = 0; level < 2 && pointee_of(type); level++) type = pointee_of(type);
    return kind_of(type);
}

static bool points_at_constant(const c_type *type) {
    const c_type *pointee = pointee_of(type);
    if (!pointee) return false;
    const trait_set of_array = kind_of(type) == TYPE_ARRAY ? traits_of(type) : 0;
    return ((traits_of(pointee) | of_array) & (IS_CONST | IS_VOLATILE | IS_ATOMIC)) == IS_CONST;
}

bool is_text(const c_type *type) {
    return points_at_constant(type) && kind_of(pointee_of(type)) == TYPE_CHAR;
}

static bool is_output_buffer(const declaration *item) {
    return item && pointee_of(item->type) && !is_text(item->type) &&
           kind_of(pointee_of(item->type)) <= TYPE_BYTE;
}

static bool may_be_end(const declaration *other, const declaration *item) {
    if (!pointee_of(other->type) || function_of(other->type)) return false;
    if (!other->name) return innermost_kind(other->type) == innermost_kind(item->type);
    return hints_of(other->name) & HINT_END;
}

static bool may_be_length(const declaration *other, const declaration *previous,
                          const declaration *item) {
    const c_type *number = pointee_of(other->type) ? pointee_of(other->type) : other->type;
    const type_kind kind = kind_of(number);
    const bool is_small = kind == TYPE_BYTE && number == other->type;
    const bool is_unknown =
        kind == TYPE_OPAQUE && strcmp(resolved(number)->words->chars, "__builtin_va_list") != 0;
    if (kind != TYPE_INTEGER && !is_unknown && !is_small) return false;
    /* In load(path, buffer, size), the size is the buffer's. */
    if (hints_of(item->name) & HINT_LABEL && previous != item && is_output_buffer(previous))
        return false;
    const unsigned hints = hints_of(other->name);
    return !other->name || traits_of(number) & IS_SIZE || hints & HINT_ANY_LENGTH ||
           (previous == item && !(hints & HINT_NO_LENGTH));
}

/* Whether something beside the pointer may say how far it reaches, which could be nowhere. */
static bool may_have_extent(const declaration *item, const declaration *siblings) {
    if (hints_of(item->name) & HINT_END) return true;
    for (const declaration *other = siblings, *previous = NULL; other; other = other->next) {
        if (other != item && (may_be_end(other, item) || may_be_length(other, previous, item)))
            return true;
        previous = other;
    }
    return false;
}

/* Returns the hints of a length's name, less the pointer's name where it holds that. */
static unsigned hints_apart_from(const name *length, const name *pointer, bool *names_pointer) {
    const char *stem = pointer->chars + strspn(pointer->chars, "_");
    const char *at = *stem ? strcasestr(length->chars, stem) : NULL;
    const bool is_at_edge =
        at && (at == length->chars + strspn(length->chars, "_") || !at[strlen(stem)]);
    *names_pointer = is_at_edge && strlen(stem) > 1;
    if (!*names_pointer) return hints_of(name_spelled(length->chars, length->length));
    return hints_of(
        name_printed("%.*s_%s", (int)(at - length->chars), length->chars, at + strlen(stem)));
}

static bool is_plural(const name *word) {
    const char *end = word->chars + word->length;
    return word->length > 2 && end[-1] == 's' && end[-2] != 's' && end[-2] != 'u';
}

static bool is_integer(const declaration *item) {
    return item && (kind_of(item->type) == TYPE_INTEGER || kind_of(item->type) == TYPE_BYTE);
}

/* The parameter after the pointer must plainly be its exact length, and be the only such. */
static mark mark_with_length(const declaration *item) {
    const declaration *length = item->next;
    if (!is_integer(length) || !length->name || !item->name) return MARK_NONE;
    if (is_integer(length->next) && hints_of(length->next->name) & HINT_ANY_LENGTH)
        return MARK_NONE;
    bool names_pointer;
    const unsigned own = hints_of(item->name);
    const unsigned hints = hints_apart_from(length->name, item->name, &names_pointer);
    const bool is_of_something_else =
        hints & (HINT_UNKNOWN_WORD | HINT_CONTENT | HINT_LABEL) ||
        (hints & (HINT_NO_LENGTH | HINT_FILLER)) == HINT_NO_LENGTH ||
        (hints & HINT_BUFFER && !(own & HINT_BUFFER) && !strcasestr(length->name->chars, "byte"));
    if (own & HINT_ADDRESS || is_of_something_else || hints & HINT_LIMIT ||
        !(hints & HINT_ANY_LENGTH))
        return MARK_NONE;
    const bool counts_items = !(hints & HINT_BYTE_COUNT);
    const c_type *pointee = resolved(pointee_of(item->type));
    switch (pointee->kind) {
    case TYPE_BYTE: return MARK_BYTES;
    /* The length of text is often only a limit, as it is for strncmp. */
    case TYPE_CHAR: return own & HINT_BUFFER ? MARK_BYTES : MARK_NONE;
    case TYPE_VOID:
        return names_pointer || own & (HINT_BUFFER | HINT_CONTENT) ? MARK_BYTES : MARK_NONE;
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return counts_items && (names_pointer || is_plural(item->name)) ? MARK_COUNTED : MARK_NONE;
    case TYPE_STRUCT:
        return counts_items && names_pointer && pointee->record->is_described ? MARK_COUNTED
                                                                              : MARK_NONE;
    default: return MARK_NONE;
    }
}

mark safe_mark(const declaration *item, const declaration *siblings) {
    if (!points_at_constant(item->type)) return MARK_NONE;
    const bool has_bound = resolved(item->type)->traits & HAS_FIXED_BOUND;
    if (may_have_extent(item, siblings)) return mark_with_length(item);
    const c_type *pointee = resolved(pointee_of(item->type));
    /* Callers pass short literals for a `const char name[32]`. */
    if (pointee->kind == TYPE_CHAR)
        return has_bound || hints_of(item->name) & (HINT_BUFFER | HINT_ADDRESS) ? MARK_NONE
                                                                                : MARK_STRING;
    if (pointee->kind == TYPE_STRUCT)
        return pointee->record->is_described ? MARK_POINTEE : MARK_NONE;
    return has_bound && pointee->kind <= TYPE_NUMBER ? MARK_POINTEE : MARK_NONE;
}
