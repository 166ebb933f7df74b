/* The top of the parser: the declarations at file scope. */
#include "mockgen/parser.h"

static void refuse_other_meaning(parser *in, const declaration *found) {
    const declaration *known = found->name->declared;
    if (known && (known->traits ^ found->traits) & (IS_TYPEDEF | IS_ENUMERATOR))
        syntax_error(in->source, found->at, "'%s' was declared as something else",
                     found->name->chars);
}

static void add_typedef(declaration *alias) {
    const c_type *type = alias->type;
    alias->traits |= traits_of(type) & (QUALIFIERS | IS_COMPLEX | IS_SIZE | IS_VECTOR);
    if (strcasestr(alias->name->chars, "size") || strcasestr(alias->name->chars, "len") ||
        strcasestr(alias->name->chars, "ptrdiff"))
        alias->traits |= IS_SIZE;
    alias->name->declared = alias;
    const bool is_record =
        type->kind == TYPE_STRUCT || type->kind == TYPE_UNION || type->kind == TYPE_ENUM;
    if (is_record && !type->traits && !type->record->typedef_name)
        type->record->typedef_name = alias->name;
}

static bool has_parameters(const declaration *object) {
    const c_type *function = function_of(object->type);
    return function && function->parameters;
}

/* A function may be declared many times, and each time say more. */
static void add_object(parser *in, declaration *object) {
    declaration *known = object->name->declared;
    if (!known) known = object->name->declared = object;
    known->traits |= object->traits;
    if (object->label) known->label = object->label;
    if (!has_parameters(known)) known->type = object->type;
    *in->objects_end = object;
    in->objects_end = &object->next;
}

static void read_declaration(parser *in) {
    const declaration specifiers = read_specifiers(in);
    if (accept(in, ';')) return;
    do {
        declaration *found = read_declarator(in, &specifiers, false);
        const bool has_body = found->type->kind == TYPE_FUNCTION && is_symbol(in->at, '{');
        if (has_body) found->traits |= HAS_BODY;
        refuse_other_meaning(in, found);
        if (found->traits & IS_TYPEDEF)
            add_typedef(found);
        else
            add_object(in, found);
        if (has_body) {
            step(in);
            return;
        }
        if (accept(in, '=')) skip_expression(in);
    } while (accept(in, ','));
    if (!accept(in, ';'))
        syntax_error(in->source, place_of(in->at - 1), "expected ';' after '%.*s'",
                     (int)in->at[-1].length, in->at[-1].spelling);
}

header_contents parse_unit(unit *source) {
    parser in = {.source = source};
    in.objects_end = &in.found.objects;
    in.records_end = &in.found.records;
    for (const token *first; (first = next_batch(source));)
        for (move_to(&in, first); in.at->kind != TOKEN_NONE;)
            if (!skip_non_declaration(&in)) read_declaration(&in);
    return in.found;
}

/* A name's first declaration stands for them all, with the parameters' names of the chosen one. */
static declaration *chosen_objects(declaration *all, const unit *source) {
    declaration *first = NULL, **end = &first;
    for (declaration *next; all; all = next) {
        next = all->next;
        declaration *known = all->name->declared;
        if (known->is_chosen || !region_of(source, all->at)->is_chosen) continue;
        if (has_parameters(all)) known->type = all->type;
        known->is_chosen = true;
        known->at = all->at;
        *end = known;
        end = &known->next;
    }
    *end = NULL;
    return first;
}

void keep_chosen(header_contents *found, const unit *source) {
    found->objects = chosen_objects(found->objects, source);
    for (record **link = &found->records; *link;) {
        if (region_of(source, (*link)->at)->is_chosen)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    for (size_t i = 0; i < source->regions.count; i++)
        found->has_deprecated |=
            source->regions.items[i].is_chosen && source->regions.items[i].has_deprecated;
}
