/* Which of a header's functions are mocked, and which are wrapped. */
#include <dlfcn.h>

#include "mockgen/draft.h"
#include "tools/problem.h"

static const char never_wrapped[] =
    "memcpy memmove memset setjmp _setjmp sigsetjmp __sigsetjmp longjmp __errno_location";

static name *symbol_of(const declaration *function) {
    const name *label = function->label;
    return label ? name_spelled(label->chars, label->length) : function->name;
}

static const char *obstacle(const declaration *object, bool is_wrap) {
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
    const char *why = obstacle(object, is_wrap);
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
