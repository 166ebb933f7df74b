/* For a struct with pointers to functions: a mock for each slot, and a table that holds them. */
#include "mockgen/draft.h"

typedef struct {
    draft *out;
    const name *owner;
    bool is_chosen_whole;
    vf_text slots; /* These are the lines of the table's initialiser. */
} table;

static name *unused_name(const name *owner, const char *ending) {
    name *chosen = name_printed("%s_%s", owner->chars, ending);
    while (chosen->declared || chosen->is_macro || chosen->symbol_owner)
        chosen = name_printed("%s_slot", chosen->chars);
    return chosen;
}

static bool is_array_of_slots(const c_type *type) {
    type = resolved(type);
    return type->kind == TYPE_ARRAY && function_of(type->target);
}

static void mock_slot(table *filled, const declaration *slot, bool is_in_union) {
    const request *asked = filled->out->asked;
    name *called = unused_name(filled->owner, slot->name->chars);
    const bool is_chosen = matches(&asked->only, called->chars) || filled->is_chosen_whole;
    if (!is_chosen || matches(&asked->skip, called->chars)) return;
    const char *why = is_in_union ? "it is in a union"
                      : is_array_of_slots(slot->type)
                          ? "it is an array"
                          : write_mock(filled->out, called, slot, false);
    if (why) {
        omit(filled->out, slot->at, "%s.%s is not mocked: %s", filled->owner->chars,
             slot->name->chars, why);
        return;
    }
    called->symbol_owner = called;
    hide_macro(filled->out, slot->name);
    vf_text_printf(&filled->slots, "    .%s = %s,\n", slot->name->chars, called->chars);
}

static void mock_slots(table *filled, const record *holder, bool is_in_union) {
    is_in_union |= holder->kind == TYPE_UNION;
    for (const declaration *member = holder->members; member; member = member->next) {
        if (member->name && (function_of(member->type) || is_array_of_slots(member->type)))
            mock_slot(filled, member, is_in_union);
        else if (!member->name && !(member->traits & IS_BIT_FIELD) &&
                 (member->type->kind == TYPE_STRUCT || member->type->kind == TYPE_UNION))
            mock_slots(filled, member->type->record, is_in_union);
    }
}

static void write_table(const table *filled, const record *holder) {
    draft *out = filled->out;
    name *called = unused_name(filled->owner, "mocks");
    called->symbol_owner = called;
    vf_text_truncate(&out->arguments, 0);
    spell_record(&out->arguments, holder);
    vf_text_printf(&out->declarations, "%sextern const %s %s;\n%s",
                   holder->is_c_only ? "#ifndef __cplusplus\n" : "", out->arguments.items,
                   called->chars, holder->is_c_only ? "#endif\n" : "");
    vf_text_printf(&out->definitions, "const %s %s = {\n%s};\n", out->arguments.items,
                   called->chars, filled->slots.items);
    end_paragraph(out);
}

void mock_tables(draft *out, const record *records) {
    const request *asked = out->asked;
    for (const record *holder = records; holder; holder = holder->next) {
        const name *owner = holder->typedef_name ? holder->typedef_name : holder->tag;
        if (holder->kind == TYPE_ENUM || !owner || matches(&asked->skip, owner->chars)) continue;
        table filled = {out, owner, !asked->only.count || matches(&asked->only, owner->chars), {0}};
        mock_slots(&filled, holder, false);
        if (filled.slots.count) write_table(&filled, holder);
        vf_text_free(&filled.slots);
    }
}
