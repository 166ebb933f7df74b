/* What a spy stands in front of may *escape*: reach the caller by a way that the spy can't change,
 * such as a callback. The spy then misses calls, so it refuses to say that there were none. */
#include "mock/engine.h"

enum { DEEPEST_SOUGHT = 4, LONGEST_TYPE_WORD = 127 };

static bool names_type(const char *spelling, const char *name, const char *source, unsigned depth);

static bool members_name_type(const vf_detail_type *type, const char *name, const char *source,
                              unsigned depth) {
    for (const vf_detail_member *each = type->members; each && each->name; each++) {
        const vf_detail_marking *marking = each->marking;
        const char *spelling = !marking           ? each->type.name
                               : marking->pointee ? marking->pointee->item.name
                                                  : marking->output->item.name;
        if (names_type(spelling, name, source, depth + 1)) return true;
    }
    return false;
}

static bool names_type(const char *spelling, const char *name, const char *source, unsigned depth) {
    for (const char *at = spelling; at && *at && depth < DEEPEST_SOUGHT; at = vf_next_token(at)) {
        char word[LONGEST_TYPE_WORD + 1] = {0};
        const size_t length = vf_token_length(at);
        if (!vf_is_word_character(*at) || length > LONGEST_TYPE_WORD) continue;
        memcpy(word, at, length);
        if (name ? vf_are_same_token(name, word) : vf_mock_type_find(word, source) != NULL)
            return true;
        const vf_detail_type *described = vf_struct_named(word, source);
        if (described && members_name_type(described, name, source, depth)) return true;
    }
    return false;
}

bool vf_spelling_leads_to(const char *spelling, const char *name, const char *source) {
    return names_type(spelling, name, source, 0);
}

void vf_note_escape(vf_extension *spy, const vf_method *method, const char *part,
                    const char *advice) {
    const vf_mock *mock = spy->mock;
    if (!spy->escape.count) {
        vf_print_name(&spy->escape, &method->layout);
        vf_text_printf(&spy->escape,
                       " may have handed out the real %s through %s, so the spy can't tell that a "
                       "call never came\n%s, or answer that call with a stub\n",
                       mock->type->name, part ? part : "its result", advice);
    }
    for (size_t i = 0; i < mock->member_count && !vf_test_failed(); i++) {
        const vf_method *each = mock->members[i].method;
        if (each && vf_method_of(each->member)->stubs.has_prohibition)
            vf_record_failure(mock->type->place, "%s.%s has a prohibition, but %s",
                              mock->type->name, each->signature->name, spy->escape.items);
    }
}

void vf_refuse_after_escape(const vf_method *method, vf_text *problem) {
    const vf_text *escape = &method->mock->extension->escape;
    if (escape->count) vf_text_add(problem, escape->items);
}
