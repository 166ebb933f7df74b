/* The top of the parser: the declarations at file scope. */
#include "mockgen/parser.h"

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
    if (known->traits & (IS_TYPEDEF | IS_ENUMERATOR))
        syntax_error(in->source, object->at, "'%s' was declared as something else",
                     object->name->chars);
    known->traits |= object->traits;
    if (object->label) known->label = object->label;
    if (has_parameters(object) && !(known->is_chosen && has_parameters(known)))
        known->type = object->type;
    if (known->is_chosen || !region_of(in->source, object->at)->is_chosen) return;
    known->is_chosen = true;
    known->at = object->at;
    *in->objects_end = known;
    in->objects_end = &known->next;
}

static void read_declaration(parser *in) {
    const declaration specifiers = read_specifiers(in);
    if (accept(in, ';')) return;
    do {
        declaration *found = read_declarator(in, &specifiers, false);
        const bool has_body = found->type->kind == TYPE_FUNCTION && is_symbol(in->at, '{');
        if (has_body) found->traits |= HAS_BODY;
        found->traits &IS_TYPEDEF ? add_typedef(found) : add_object(in, found);
        if (has_body) {
            step(in);
            return;
        }
        if (accept(in, '=')) skip_expression(in);
    } while (accept(in, ','));
    if (!accept(in, ';'))
        syntax_error(in->source, in->at - 1, "expected ';' after '%.*s'", (int)in->at[-1].length,
                     in->at[-1].spelling);
}

header_contents parse_unit(const unit *source) {
    parser in = {.source = source};
    in.objects_end = &in.found.objects;
    in.records_end = &in.found.records;
    move_to(&in, source->tokens.all.items + 1);
    while (in.at->kind != TOKEN_NONE)
        if (!skip_non_declaration(&in)) read_declaration(&in);
    return in.found;
}
