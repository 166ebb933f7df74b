/* The mocks of a header's functions, and of the function pointers in its structs. */
#include <dlfcn.h>

#include "tools/mock/mock.h"

enum { MOST_PARAMETERS = 16, MOST_METHODS = 100 };

/* ---- A mock's parameters: their types, names and marks ---- */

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
    if (*spelling) vf_text_printf(&out->arguments, ", %s", spelling);
    if (!given && safe >= MARK_BYTES) vf_text_printf(&out->arguments, "(%s)", length->chars);
}

static bool has_unusual_bound(const c_type *type) {
    for (; type && type->kind != TYPE_ALIAS; type = type->target)
        if (type->traits & HAS_UNUSUAL_BOUND) return true;
    return false;
}

/* Appends `(type, name, mark)` to the arguments for each parameter before `end`. Returns NULL, or
 * why it can't. `taken` lists the names that the macro gives to parameters of its own. */
static const char *write_parameters(draft *out, const name *function, const declaration *first,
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

/* ---- One mock: which macro fits the function, and with what arguments ---- */

typedef enum { FORM_PLAIN, FORM_PRINTF, FORM_VARIADIC } form;

typedef struct {
    const c_type *function;
    trait_set traits;
    const declaration *last;
    size_t count;
    bool returns_void;
} signature;

static signature signature_of(const declaration *subject) {
    const c_type *function = function_of(subject->type);
    signature found = {function, subject->traits | function->traits, NULL, 0,
                       resolved(function->target)->kind == TYPE_VOID};
    for (const declaration *each = function->parameters; each; each = each->next, found.count++)
        found.last = each;
    return found;
}

static const char *signature_obstacle(const signature *call) {
    const bool is_variadic = call->traits & IS_VARIADIC;
    if (call->traits & IS_UNAVAILABLE) return "the header forbids calling it";
    if (call->traits & RETURNS_TWICE) return "it returns twice";
    if (call->traits & HAS_CONVENTION) return "it has a calling convention of its own";
    if (call->count > MOST_PARAMETERS) return "it has more than 16 parameters";
    if (is_variadic && call->count == MOST_PARAMETERS) return "it has 16 parameters and `...`";
    if (is_variadic && !call->count) return "it has no parameter before `...`";
    if (call->traits & IS_NORETURN && !call->returns_void) return "it never returns its result";
    if (is_incomplete(call->function->target))
        return "it returns a struct that the header never defines";
    return NULL;
}

static form form_of(const draft *out, const name *called, const signature *call) {
    if (!(call->traits & IS_VARIADIC)) return FORM_PLAIN;
    const bool takes_format =
        call->last && is_text(call->last->type) &&
        (matches(&out->asked->printf_like, called->chars) || call->traits & IS_LIKE_PRINTF);
    return takes_format ? FORM_PRINTF : FORM_VARIADIC;
}

static const char *macro_for(form fitting, bool never_returns, bool is_wrap) {
    if (fitting == FORM_PLAIN && !never_returns && !is_wrap) return "VF_MOCK_FUNCTION";
    static const char *const endings[] = {
        [FORM_PLAIN] = "", [FORM_PRINTF] = "_PRINTF", [FORM_VARIADIC] = "_VARIADIC"};
    return name_printed("VF_MOCK%s%s%s", is_wrap ? "_WRAP" : "", never_returns ? "_NORETURN" : "",
                        endings[fitting])
        ->chars;
}

static bool write_result(vf_text *out, const signature *call) {
    /* The macros know `void` only by that word. */
    if (call->returns_void)
        vf_text_add(out, "void");
    else if (call->traits & IS_VECTOR || !spell_type(out, call->function->target))
        return false;
    vf_text_add_bytes(out, "\n", 1);
    return true;
}

/* The linker wraps a function under its asm label, so the wrapper must answer to that. */
static void write_labels(draft *out, const name *called, const name *label) {
    static const char *const prefixes[] = {"__wrap_", "__real_"};
    for (size_t i = 0; i < 2; i++)
        vf_text_printf(&out->definitions, "extern __typeof__(%s) %s%s __asm__(\"%s%s\");\n",
                       called->chars, prefixes[i], called->chars, prefixes[i], label->chars);
}

/* Writes a function mock with that name, or returns why it can't. `subject` is a function, or a
 * member that points at one. */
static const char *write_mock(draft *out, name *called, const declaration *subject, bool is_wrap) {
    const signature call = signature_of(subject);
    const char *why = signature_obstacle(&call);
    if (why) return why;
    const form fitting = form_of(out, called, &call);
    vf_text_truncate(&out->arguments, 0);
    if (!(call.traits & IS_NORETURN) && !write_result(&out->arguments, &call))
        return "its result's type can't be written again without a typedef";
    vf_text_add_bytes(&out->arguments, called->chars, called->length);
    vf_text_add_bytes(&out->arguments, "\n", 1);
    why = fitting == FORM_PRINTF
              ? write_parameters(out, called, call.function->parameters, call.last, "format text")
              : write_parameters(out, called, call.function->parameters, NULL, "");
    if (why) return why;

    if (is_wrap && subject->label) write_labels(out, called, subject->label);
    const char *macro = macro_for(fitting, call.traits & IS_NORETURN, is_wrap);
    const size_t start = add_macro_call(&out->declarations, macro, "_DECLARE", &out->arguments);
    vf_text_add(&out->definitions, macro);
    vf_text_add(&out->definitions, "_DEFINE");
    vf_text_add_bytes(&out->definitions, out->declarations.items + start,
                      out->declarations.count - start);
    out->uses_deprecated |= (call.traits & IS_DEPRECATED) != 0;
    hide_macro(out, called);
    return NULL;
}

/* ---- Which functions are mocked, and which are wrapped ---- */

static const char never_wrapped[] =
    "memcpy memmove memset setjmp _setjmp sigsetjmp __sigsetjmp longjmp __errno_location";

static name *symbol_of(const declaration *function) {
    const name *label = function->label;
    return label ? name_spelled(label->chars, label->length) : function->name;
}

static const char *linking_obstacle(const declaration *object, bool is_wrap) {
    if (resolved(object->type)->kind != TYPE_FUNCTION) return "it is a variable";
    if (object->traits & IS_INLINE) return "it is inline";
    if (object->traits & IS_STATIC) return "it is static";
    if (object->traits & HAS_BODY) return "the header defines it";
    const name *symbol = symbol_of(object);
    if (symbol->symbol_owner)
        return name_printed("the linker knows it and %s by one name, so they share a mock",
                            symbol->symbol_owner->chars)
            ->chars;
    if (is_wrap && is(&(token){.spelling = symbol->chars, .length = symbol->length}, never_wrapped))
        return "vfake can't tell its own calls of it from yours";
    return NULL;
}

/* This tool links only the C library, so whatever it can look up is there. */
static void refuse_to_replace_libc(const draft *out, const declaration *function) {
    const region *part = region_of(out->source, function->at);
    if (part->is_system && dlsym(RTLD_DEFAULT, symbol_of(function)->chars))
        give_up_at(
            part->shown_as->chars, function->at.line,
            "%s is in the C library, which vfake needs too; add --wrap '*' to mock it safely",
            function->name->chars);
}

static void mock_function(draft *out, const declaration *object) {
    const request *asked = out->asked;
    const char *called = object->name->chars;
    if ((asked->only.count && !matches(&asked->only, called)) || matches(&asked->skip, called))
        return;
    const bool is_wrap = matches(&asked->wrap, called);
    const char *why = linking_obstacle(object, is_wrap);
    if (!why) why = write_mock(out, object->name, object, is_wrap);
    if (why) {
        omit(out, object->at, "%s is not mocked: %s", called, why);
        return;
    }
    symbol_of(object)->symbol_owner = object->name;
    if (is_wrap)
        vf_text_printf(&out->wraps, "--wrap=%s\n", symbol_of(object)->chars);
    else
        refuse_to_replace_libc(out, object);
    if (object->name->is_macro)
        note(out, object->at, "%s is mocked, but a macro of that name may lead calls past the mock",
             called);
}

void mock_functions(draft *out, const declaration *objects) {
    for (; objects; objects = objects->next) mock_function(out, objects);
    end_paragraph(out);
}

/* ---- A struct of function pointers: a mock for each slot, and a table that holds them ---- */

typedef struct {
    const declaration *member;
    const name *function; /* the name of its function mock, which marks go by */
} mocked_slot;

typedef struct {
    draft *out;
    const name *owner;
    bool is_chosen_whole;
    vf_text slots;                 /* These are the lines of the table's initialiser. */
    VF_ARRAY(mocked_slot) methods; /* These are the slots that VF_MOCK_TABLE could list. */
    size_t slot_count;
    const name *constant; /* It holds the function mocks. */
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
    filled->slot_count++;
    const signature call = signature_of(slot);
    if (call.count && !(call.traits & (IS_VARIADIC | IS_NORETURN)) &&
        strcmp(slot->name->chars, "impl") != 0)
        VF_PUSH(filled->methods, (mocked_slot){slot, called});
}

static void mock_slots(table *filled, const record *container, bool is_in_union) {
    is_in_union |= container->kind == TYPE_UNION;
    for (const declaration *member = container->members; member; member = member->next) {
        if (member->name && (function_of(member->type) || is_array_of_slots(member->type)))
            mock_slot(filled, member, is_in_union);
        else if (!member->name && !(member->traits & IS_BIT_FIELD) && has_members(member->type))
            mock_slots(filled, member->type->record, is_in_union);
    }
}

static void write_table(table *filled, const record *container) {
    draft *out = filled->out;
    name *called = unused_name(filled->owner, "mocks");
    filled->constant = called;
    called->symbol_owner = called;
    vf_text_truncate(&out->arguments, 0);
    spell_record(&out->arguments, container);
    vf_text_printf(&out->declarations, "%sextern const %s %s;\n%s",
                   container->is_c_only ? "#ifndef __cplusplus\n" : "", out->arguments.items,
                   called->chars, container->is_c_only ? "#endif\n" : "");
    vf_text_printf(&out->definitions, "const %s %s = {\n%s};\n", out->arguments.items,
                   called->chars, filled->slots.items);
}

/* ---- VF_MOCK_TABLE, for the slots whose first parameter leads to the table ---- */

/* Leaves only those slots in the list. The result is as for path_to_table. */
static const char *choose_methods(table *filled, const record *container, const char *given) {
    const char *path = given;
    size_t kept = 0;
    for (size_t i = 0; i < filled->methods.count; i++) {
        const declaration *slot = filled->methods.items[i].member;
        if (given) {
            if (!can_take_path(slot, given, kept ? filled->methods.items->member : NULL)) continue;
        } else {
            const char *found = path_to_table(slot, container);
            if (!found) continue;
            path = !path || strcmp(path, found) == 0 ? found : "";
        }
        filled->methods.items[kept++] = filled->methods.items[i];
    }
    filled->methods.count = kept;
    return path;
}

static bool has_free_names(const name *owner) {
    static const char *const endings[] = {"mock", "mock_new", "spy_new", "mock_free"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        const name *wanted = name_printed("%s_%s", owner->chars, endings[i]);
        if (wanted->declared || wanted->tagged || wanted->is_macro || wanted->symbol_owner)
            return false;
    }
    return !owner->symbol_owner && !owner->is_macro;
}

static const char *table_obstacle(const table *filled, const char *path) {
    if (!*path) return "its slots lead to it in several ways; name one with --table";
    if (filled->methods.count > MOST_METHODS) return "it has over 100 slots; pick some with --only";
    return has_free_names(filled->owner) ? NULL : "the header uses one of its names";
}

/* The slot has a function mock, so its types can be written. */
static void write_method(draft *out, const mocked_slot *slot) {
    const signature call = signature_of(slot->member);
    vf_text_truncate(&out->arguments, 0);
    write_result(&out->arguments, &call);
    vf_text_printf(&out->arguments, "%s\n", slot->member->name->chars);
    write_parameters(out, slot->function, call.function->parameters, NULL, "");
    vf_text_add(&out->declarations, ",\n");
    add_macro_call(&out->declarations, "    ", "", &out->arguments);
    vf_text_truncate(&out->declarations, out->declarations.count - strlen(";\n"));
}

static void write_table_mock(table *filled, const record *container) {
    draft *out = filled->out;
    const char *owner = filled->owner->chars, *given = user_path_for(out->asked, owner);
    if (given && strcmp(given, "none") == 0) return;
    const char *path = choose_methods(filled, container, given);
    if (!path) return;
    if (!filled->methods.count)
        give_up("--table: `%s` fits the first parameter of no slot of %s", path, owner);
    const char *why = table_obstacle(filled, path);
    if (why) {
        omit(out, container->at, "%s gets no VF_MOCK_TABLE: %s", owner, why);
        return;
    }
    vf_text *text = &out->declarations;
    vf_text_printf(text, "%sVF_MOCK_TABLE(%s, ",
                   container->is_c_only ? "#ifndef __cplusplus\n" : "", owner);
    spell_record(text, container);
    vf_text_printf(text, ", %s", path);
    for (size_t i = 0; i < filled->methods.count; i++) write_method(out, &filled->methods.items[i]);
    vf_text_add(text, ");\n");
    if (filled->methods.count < filled->slot_count)
        vf_text_printf(text,
                       "/* The slots that are not listed hold their function mocks. "
                       "*/\nVF_DETAIL_FILL_TABLE(%s, %s);\n",
                       owner, filled->constant->chars);
    vf_text_add(text, container->is_c_only ? "#endif\n" : "");
    name_printed("%s", owner)->symbol_owner = filled->owner;
}

void mock_tables(draft *out, const record *records) {
    const request *asked = out->asked;
    for (const record *container = records; container; container = container->next) {
        const name *owner = record_name(container);
        if (container->kind == TYPE_ENUM || !owner || matches(&asked->skip, owner->chars)) continue;
        table filled = {out, owner,
                        .is_chosen_whole =
                            !asked->only.count || matches(&asked->only, owner->chars)};
        mock_slots(&filled, container, false);
        if (filled.slots.count) {
            write_table(&filled, container);
            write_table_mock(&filled, container);
            end_paragraph(out);
        }
        vf_heap_free(filled.methods.items);
        vf_text_free(&filled.slots);
    }
}
