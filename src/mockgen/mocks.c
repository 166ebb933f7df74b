/* One function mock: which macro fits the function, and with what arguments. */
#include "mockgen/draft.h"
#include "mockgen/marks.h"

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

static const char *obstacle(const signature *call) {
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

const char *write_mock(draft *out, name *called, const declaration *subject, bool is_wrap) {
    const signature call = signature_of(subject);
    const char *why = obstacle(&call);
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
