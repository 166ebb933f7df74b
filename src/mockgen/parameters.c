/* A mock's parameters: their types, names and marks. */
#include "mockgen/draft.h"
#include "mockgen/marks.h"

typedef struct {
    const name *items[MOST_PARAMETERS];
    size_t count;
    const char *taken;
} name_list;

static bool is_free(const name *wanted, const name_list *used) {
    for (size_t i = 0; i < used->count; i++)
        if (used->items[i] == wanted) return false;
    const token word = {.spelling = wanted->chars, .length = wanted->length};
    return !wanted->keyword && !wanted->is_reserved && !is(&word, used->taken) &&
           !(wanted->is_macro && !wanted->takes_arguments) &&
           !(wanted->declared && wanted->declared->traits & IS_TYPEDEF);
}

/* A system header's `__fd` becomes `fd`, and an unnamed second parameter becomes `arg2`. */
static const name *choose_name(const declaration *parameter, const name_list *used) {
    const name *chosen = parameter->name;
    if (chosen && *chosen->chars == '_') {
        const char *stem = chosen->chars + strspn(chosen->chars, "_");
        chosen = *stem > '9' || *stem < 0 ? name_spelled(stem, strlen(stem)) : NULL;
    }
    if (!chosen) chosen = name_printed("arg%zu", used->count + 1);
    while (!is_free(chosen, used)) chosen = name_printed("%s_", chosen->chars);
    return chosen;
}

static void add_mark(draft *out, const char *given, mark safe, const name *length) {
    static const char *const spellings[] = {[MARK_NONE] = "",
                                            [MARK_STRING] = "VF_STRING",
                                            [MARK_POINTEE] = "VF_POINTEE",
                                            [MARK_BYTES] = "VF_BYTES",
                                            [MARK_COUNTED] = "VF_COUNTED"};
    const char *spelling = given ? given : spellings[safe];
    if (!*spelling) return;
    vf_text_add(&out->arguments, ", ");
    vf_text_add(&out->arguments, spelling);
    if (given || safe < MARK_BYTES) return;
    vf_text_add(&out->arguments, "(");
    vf_text_add(&out->arguments, length->chars);
    vf_text_add(&out->arguments, ")");
}

static bool has_unusual_bound(const c_type *type) {
    for (; type && type->kind != TYPE_ALIAS; type = type->target)
        if (type->traits & HAS_UNUSUAL_BOUND) return true;
    return false;
}

const char *write_parameters(draft *out, const name *function, const declaration *first,
                             const declaration *end, const char *taken) {
    name_list names = {.taken = taken};
    for (const declaration *each = first; each != end; each = each->next) {
        const name *chosen = choose_name(each, &names);
        names.items[names.count++] = chosen;
    }
    size_t index = 0;
    for (const declaration *each = first; each != end; each = each->next, index++) {
        const name *called = names.items[index];
        if (is_incomplete(each->type)) return "it takes a struct that the header never defines";
        vf_text_add_bytes(&out->arguments, "(", 1);
        if (each->traits & IS_VECTOR || !spell_parameter_type(&out->arguments, each->type))
            return name_printed("the type of %s can't be written again without a typedef",
                                called->chars)
                ->chars;
        out->has_unusual_bounds |= has_unusual_bound(each->type);
        vf_text_add_bytes(&out->arguments, ", ", 2);
        vf_text_add_bytes(&out->arguments, called->chars, called->length);
        if (pointee_of(each->type) && !function_of(each->type))
            add_mark(out, user_mark_for(out->asked, function->chars, called->chars),
                     safe_mark(each, first),
                     index + 1 < names.count ? names.items[index + 1] : NULL);
        vf_text_add_bytes(&out->arguments, ")\n", 2);
    }
    return NULL;
}
