/* How the first parameter of a slot leads to the table that holds the slot. */
#include "tools/mock/mock.h"

/* Returns what the type points at, behind any typedef, or NULL. */
static const c_type *target_of(const c_type *type) {
    return resolved(type)->kind == TYPE_POINTER ? resolved(resolved(type)->target) : NULL;
}

static const c_type *target_of_self(const declaration *slot) {
    return target_of(function_of(slot->type)->parameters->type);
}

static bool is_record(const c_type *type, const record *wanted) {
    return type && has_members(type) && type->record == wanted;
}

const char *path_to_table(const declaration *slot, const record *table) {
    const c_type *target = target_of_self(slot);
    if (!target) return NULL;
    if (is_record(target, table)) return "self";
    if (is_record(target_of(target), table)) return "*self";
    if (target->kind != TYPE_STRUCT) return NULL;
    const char *path = NULL;
    for (const declaration *each = target->record->members; each; each = each->next)
        if (each->name && !each->name->is_macro && is_record(target_of(each->type), table))
            path = path ? "" : name_printed("self->%s", each->name->chars)->chars;
    return path;
}

/* A path that begins with a member of `self` needs that member. Of any other, the tool knows only
 * that it was written for one type of `self`. */
bool can_take_path(const declaration *slot, const char *path, const declaration *model) {
    static const char arrow[] = "self->";
    const c_type *target = target_of_self(slot);
    if (!target) return false;
    if (strncmp(path, arrow, strlen(arrow)) != 0) {
        const c_type *wanted = model ? target_of_self(model) : target;
        return has_members(wanted) ? is_record(target, wanted->record)
                                   : target->kind == wanted->kind;
    }
    const char *member = path + strlen(arrow);
    const name *wanted = name_spelled(member, strcspn(member, "-.[ "));
    const declaration *each = has_members(target) ? target->record->members : NULL;
    while (each && each->name != wanted) each = each->next;
    return each != NULL;
}
