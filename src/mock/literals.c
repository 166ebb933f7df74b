/* Finding a compound literal in a stub's options whose address the stub would keep. The spelling
 * settles most cases, and the stub's values settle the rest. */
#include "mock/engine.h"
#include "port/checkers.h"

enum { LARGEST_FRAME = VF_SMALL_MEMORY ? 2 << 10 : 64 << 10 };

/* ---- Reading the spelling ---- */

typedef struct {
    vf_literal_place wanted;
    vf_literal_use limit; /* No literal here is more suspect than this. */
    int copied_levels;    /* So many levels of literals are the macros' own, or are copied. */
    bool is_addressed;
    bool is_inside_object; /* Parentheses round here have their address or a part taken. */
} surroundings;

static vf_literal_use worse_use(vf_literal_use a, vf_literal_use b) { return a > b ? a : b; }

static surroundings lent(surroundings here) {
    if (here.limit > VF_LITERAL_LENT) here.limit = VF_LITERAL_LENT;
    return here;
}

static bool is_name(const char *token, const char *name) {
    return strncmp(token, name, strlen(name)) == 0 && !vf_is_word_character(token[strlen(name)]);
}

static bool evaluates_nothing(const char *token) {
    return is_name(token, "sizeof") || is_name(token, "__typeof__") || is_name(token, "typeof");
}

static bool selects_a_part(const char *token) {
    return *token == '.' || vf_punctuator_at(token) == '[' || (token[0] == '-' && token[1] == '>');
}

static vf_literal_use use_in_item(const char *item, surroundings here);

static vf_literal_use use_in_group(const char *opening, surroundings here) {
    vf_literal_use use = VF_NO_LITERAL;
    for (const char *item = vf_next_token(opening); !vf_ends_list(item);
         item = vf_next_argument(item))
        use = worse_use(use, use_in_item(item, here));
    return use;
}

static vf_literal_use use_of_literal(const char *type, const char *body, surroundings here) {
    bool is_array = false, is_static = false;
    for (const char *at = vf_next_token(type); !vf_ends_list(at); at = vf_skip_group(at)) {
        is_array = vf_punctuator_at(at) == '[';
        is_static |= is_name(at, "static");
    }
    const bool has_part_taken = selects_a_part(vf_skip_group(body));
    if (has_part_taken) here = lent(here);
    const bool decays = is_array && here.wanted != VF_IN_COMPARED_VALUE;
    vf_literal_use own = here.limit;
    if (own && !here.is_addressed && !decays && !has_part_taken) own = VF_LITERAL_BY_VALUE;
    if (is_static || here.copied_levels) own = VF_NO_LITERAL;
    here.copied_levels -= here.copied_levels > 0;
    here.is_addressed = false;
    return worse_use(own, use_in_group(body, here));
}

/* So many levels of the literals in a function's arguments are known to be copied. VF_ANY_OF gives
 * an item of its literal, which is safe only as a value. */
static int levels_copied_by(const char *function, surroundings here) {
    if (is_name(function, "vf_detail_build")) return 2;
    if (is_name(function, "vf_detail_any_of")) return !here.is_inside_object;
    return is_name(function, "vf_detail_new_struct") ||
           strncmp(function, "vf_detail_any_", strlen("vf_detail_any_")) == 0;
}

/* `before` is the token or the group before the parenthesis. */
static surroundings inside_parentheses(const char *before, const char *after, surroundings here) {
    if (vf_is_word_character(*before)) {
        here =
            (surroundings){here.wanted, here.limit, levels_copied_by(before, here), false, false};
        return here.copied_levels ? here : lent(here);
    }
    here.is_inside_object |= here.is_addressed || selects_a_part(after);
    return *before == '(' || selects_a_part(after) ? lent(here) : here;
}

static vf_literal_use use_in_item(const char *item, surroundings here) {
    if (here.wanted == VF_IN_PREDICATE_CONTEXT &&
        vf_argument_names(item, "as.where") == VF_NAMES_WHOLE)
        here.limit = VF_LITERAL_KEPT;
    vf_literal_use use = VF_NO_LITERAL;
    const char *before = "";
    for (const char *at = item; *at != ',' && !vf_ends_list(at); at = vf_skip_group(at)) {
        if (*at == '(' && !evaluates_nothing(before)) {
            const char *after = vf_skip_group(at);
            const bool is_literal = vf_punctuator_at(after) == '{';
            use = worse_use(use, is_literal
                                     ? use_of_literal(at, after, here)
                                     : use_in_group(at, inside_parentheses(before, after, here)));
            if (is_literal) at = after;
        } else if (vf_punctuator_at(at) == '{') {
            use = worse_use(use, use_in_group(at, here));
        } else if (*at == '*' && !here.is_addressed) {
            here = lent(here);
        }
        here.is_addressed = *at == '&' && !vf_is_word_character(*before);
        before = at;
    }
    return use;
}

vf_literal_use vf_literal_use_in(const char *option, vf_literal_place place) {
    const vf_literal_use limit = place == VF_IN_PREDICATE_CONTEXT ? VF_NO_LITERAL : VF_LITERAL_KEPT;
    return use_in_item(option,
                       (surroundings){place, limit, place == VF_IN_LIST ? 2 : 0, false, false});
}

/* ---- Looking at the values ---- */

static bool points_into_frame(const void *bytes, size_t size, const void *frame) {
    for (size_t at = 0; at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
        uintptr_t word = VF_LOAD(uintptr_t, (const char *)bytes + at);
        vf_checkers_take_as_set(&word, sizeof word);
        if (word - (uintptr_t)frame + LARGEST_FRAME < (uintptr_t)2 * LARGEST_FRAME) return true;
    }
    return false;
}

bool vf_stub_holds_literal(const vf_stub *stub, const vf_literals *literals) {
    const vf_detail_signature *signature = stub->method->signature;
    const vf_detail_type *result = &signature->parameters[signature->parameter_count].type;
    const vf_literal_use least =
        vf_kind_is_address(vf_kind_of(result)) ? VF_LITERAL_BY_VALUE : VF_LITERAL_LENT;
    bool holds = literals->in_context &&
                 points_into_frame(&stub->context, sizeof stub->context, literals->frame);
    if (stub->result && literals->in_results >= least)
        holds |= points_into_frame(stub->result,
                                   (size_t)(stub->last_result - stub->result) + result->size,
                                   literals->frame);
    for (const vf_output *it = stub->outputs; it && literals->in_outputs >= VF_LITERAL_LENT;
         it = it->next)
        holds |= points_into_frame(it->data, it->size, literals->frame);
    return holds;
}
