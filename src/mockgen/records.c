/* Structs, unions and enums. */
#include "mockgen/parser.h"

static void read_enumerators(parser *in, record *subject) {
    declaration **end = &subject->members;
    do {
        if (!in->word || in->word->keyword) expected(in, "an enumerator");
        *end = NEW(declaration, .name = in->word, .at = place_of(in->at), .traits = IS_ENUMERATOR);
        if (!in->word->declared) in->word->declared = *end;
        step(in);
        (*end)->traits |= read_attributes(in) & IS_UNAVAILABLE;
        if (accept(in, '=')) skip_expression(in);
        end = &(*end)->next;
    } while (accept(in, ',') && !is_symbol(in->at, '}'));
}

static declaration *read_member(parser *in, const declaration *specifiers) {
    declaration *member = is_symbol(in->at, ':') || is_symbol(in->at, ';')
                              ? NEW(declaration, .at = place_of(in->at), .type = specifiers->type)
                              : read_declarator(in, specifiers, false);
    if (!accept(in, ':')) return member;
    member->traits |= IS_BIT_FIELD;
    skip_expression(in);
    read_attributes(in);
    return member;
}

static void read_members(parser *in, record *subject) {
    declaration **end = &subject->members;
    while (!is_symbol(in->at, '}')) {
        if (skip_non_declaration(in)) continue;
        const declaration specifiers = read_specifiers(in);
        const c_type *type = specifiers.type;
        const bool is_anonymous =
            (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) && !type->record->tag;
        if (!is_anonymous && accept(in, ';')) continue;
        do {
            *end = read_member(in, &specifiers);
            end = &(*end)->next;
        } while (accept(in, ','));
        if (!is_symbol(in->at, '}')) expect(in, ';');
    }
}

static void read_body(parser *in, record *subject) {
    if (subject->at.line)
        syntax_error(in->source, place_of(in->at), "'%s' is defined twice", subject->tag->chars);
    subject->at = place_of(in->at);
    subject->is_c_only = in->record_depth++ > 0;
    descend(in);
    expect(in, '{');
    subject->kind == TYPE_ENUM ? read_enumerators(in, subject) : read_members(in, subject);
    expect(in, '}');
    in->depth--;
    in->record_depth--;
    subject->is_complete = true;
    if (subject->is_local) return;
    *in->records_end = subject;
    in->records_end = &subject->next;
}

/* C23 lets an enum name its integer type after a colon, where a bit-field has its width. */
static void skip_enum_base(parser *in) {
    parser ahead = *in;
    if (!accept(&ahead, ':') || !starts_type(&ahead)) return;
    step(in);
    descend(in);
    read_specifiers(in);
    in->depth--;
}

record *read_record(parser *in, type_kind kind) {
    step(in);
    read_attributes(in);
    name *tag = keyword_at(in) == KEYWORD_NONE ? in->word : NULL;
    if (tag) step(in);
    if (kind == TYPE_ENUM) skip_enum_base(in);
    const bool has_body = is_symbol(in->at, '{'), is_local = in->parameter_depth > 0;
    if (!tag && !has_body) expected(in, "a tag or '{'");

    record *subject = tag && !(has_body && is_local) ? tag->tagged : NULL;
    if (!subject) subject = NEW(record, .kind = kind, .tag = tag, .is_local = is_local);
    if (subject->kind != kind)
        syntax_error(in->source, place_of(in->at - 1),
                     "this tag was declared as another kind of type");
    if (tag && !subject->is_local) tag->tagged = subject;
    if (has_body) read_body(in, subject);
    return subject;
}
