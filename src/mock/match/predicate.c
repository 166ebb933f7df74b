/* VF_WHERE. While a call runs, its predicate gets the caller's own argument. In a check the call is
 * over, so the predicate gets what the history has kept, unless that could mislead it. */
#include "mock/match/match.h"
#include "port/checkers.h"
#include "port/code.h"

#define NULL_DOUBT                                                             \
    "a predicate is never asked about NULL; write VF_EITHER(VF_NULL, ...) or " \
    "VF_ALL_OF(VF_NOT_NULL, ...)"
#define CHANGED_DOUBT                                                                           \
    "the predicate holds the address that was passed, but the bytes there have changed since; " \
    "match the address with VF_EQ, or use the predicate in a stub or an expectation"
#define STALE_DOUBT                                                                               \
    "the argument holds a pointer whose target was not kept; describe its struct with VF_STRUCT " \
    "and pass it by its own type, or use the predicate in a stub or an expectation"

VF_THREAD_LOCAL size_t vf_size_for_predicate;

/* ---- Pointers whose targets the history has not kept ---- */

/* Bytes may be a struct's. With 32 bits, too many plain bytes would look like an address. */
static bool may_hold_struct(const vf_detail_parameter *subject) {
    return subject->pointee && subject->pointee->mark == VF_DETAIL_AS_BYTES &&
           subject->pointee->item.size == 1 &&
           (sizeof(void *) > 4 ||
            (subject->type.name && vf_type_names_agree(subject->type.name, "void")));
}

static bool is_mocked_resource(const vf_detail_type *type, const char *source) {
    return type->name && vf_mock_type_find(vf_type_word(type->name), source);
}

static bool hides_no_pointer(const vf_detail_type *items, void *source) {
    return items->members || vf_kind_of(items) != VF_DETAIL_KIND_OPAQUE ||
           items->size % sizeof(void *) != 0 || is_mocked_resource(items, *(const char **)source);
}

static vf_hidden_pointers hidden_pointers_in(const vf_condition *condition, const char *source) {
    const vf_detail_parameter *subject = condition->subject;
    const vf_detail_type held = vf_held_type(subject, source);
    const bool keeps_texts = subject->pointee ? vf_keeps_texts(subject) : condition->keeps_texts;
    if (subject->pointee && held.kind == VF_DETAIL_KIND_TEXT) return VF_ALL_POINTERS;
    if (!held.members && may_hold_struct(subject)) return VF_POINTERS_IF_ALIGNED;
    if (vf_kind_of(&held) != VF_DETAIL_KIND_OPAQUE || held.size % sizeof(void *) != 0)
        return VF_NO_POINTERS;
    if (!vf_all_marked_items(&held, hides_no_pointer, (void *)&source)) return VF_ALL_POINTERS;
    if (held.members)
        return keeps_texts || !vf_type_has_targets(&held) ? VF_NO_POINTERS : VF_MAYBE_POINTERS;
    const bool is_resource = is_mocked_resource(&held, source);
    return is_resource || subject->alignment < _Alignof(void *) ? VF_NO_POINTERS
                                                                : VF_MAYBE_POINTERS;
}

static bool holds_unkept_pointer(vf_hidden_pointers hidden, const char *bytes, size_t size) {
    if (hidden == VF_POINTERS_IF_ALIGNED && ((uintptr_t)bytes | size) % sizeof(void *))
        return false;
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        const void *pointer = vf_pointer_at(bytes + at);
        vf_checkers_take_as_set((const void *)&pointer, sizeof pointer);
        if (pointer && (hidden == VF_ALL_POINTERS || vf_may_be_address(bytes + at)) &&
            !vf_is_constant_memory(pointer))
            return true;
    }
    return false;
}

/* ---- The address that was passed ---- */

/* Whether the predicate's context, or one of its captures, points into the caller's object. */
static bool holds_address(const vf_condition *condition, vf_copy_head passed) {
    for (size_t at = 0; at + sizeof(uintptr_t) <= condition->state_size; at += sizeof(uintptr_t)) {
        uintptr_t offset = VF_LOAD(uintptr_t, condition->state + at) - (uintptr_t)passed.address;
        vf_checkers_take_as_set(&offset, sizeof offset);
        if (offset == 0 || offset < passed.size) return true;
    }
    return false;
}

/* A pointer to text in a struct's copy leads to a copy of that text. */
static bool is_as_it_was(const char *copy, vf_copy_head passed) {
    const char *now = passed.address;
    vf_checkers_take_as_set(copy, passed.size);
    vf_checkers_take_as_set(now, passed.size);
    for (size_t at = 0; at < passed.size; at++) {
        if (copy[at] == now[at]) continue;
        at -= at % sizeof(void *);
        if (at + sizeof(void *) > passed.size) return false;
        const char *kept = vf_pointer_at(copy + at), *text = vf_pointer_at(now + at);
        if (vf_address_passed(kept) != text || strcmp(kept, text) != 0) return false;
        at += sizeof(void *) - 1;
    }
    return true;
}

static bool ask_predicate(const vf_condition *condition, const void *argument, size_t size) {
    const int saved_errno = vf_engine_pause();
    vf_size_for_predicate = condition->subject->pointee ? size : SIZE_MAX;
    const bool accepts =
        condition->matcher.as.where.predicate(argument, condition->matcher.as.where.context);
    vf_engine_resume(saved_errno);
    return accepts;
}

/* A context may be new text that was allocated where the argument had been. The address doesn't
 * matter to a predicate that accepts what is there now both in its place and elsewhere. */
static bool ignores_address(const vf_condition *condition, vf_copy_head passed) {
    const vf_detail_pointee *pointee = condition->subject->pointee;
    if (pointee->size != 1 ||
        (pointee->mark != VF_DETAIL_AS_STRING && vf_subject_kind(condition) != VF_DETAIL_KIND_TEXT))
        return false;
    const size_t size = pointee->mark == VF_DETAIL_AS_STRING ? strlen(passed.address) : passed.size;
    char *elsewhere = memcpy(vf_heap_zeroed(size + 1, 1), passed.address, size);
    const bool ignores =
        ask_predicate(condition, elsewhere, size) && ask_predicate(condition, passed.address, size);
    vf_heap_free(elsewhere);
    return ignores;
}

/* ---- The matcher ---- */

static const char *bind_predicate(vf_condition *condition, const vf_binding *binding) {
    condition->reads = vf_kind_is_address(vf_subject_kind(condition));
    condition->state = (const char *)&condition->matcher.as.where.context;
    condition->state_size = sizeof condition->matcher.as.where.context;
    if (binding->is_afterwards)
        condition->hidden_pointers = (uint8_t)hidden_pointers_in(condition, binding->source);
    condition->may_doubt = condition->reads || condition->hidden_pointers;
    return condition->matcher.as.where.predicate ? NULL : "VF_WHERE was given NULL";
}

/* A predicate that holds the caller's address may compare with it, so it gets that address in a
 * check too. The object is then taken to be alive. */
static bool predicate_accepts(const vf_condition *condition, vf_question question) {
    const vf_detail_parameter *subject = condition->subject;
    const char *kept = condition->reads ? vf_subject_target(condition, question)
                                        : question.base + condition->offset;
    if (!kept) return vf_in_doubt(NULL_DOUBT, question);
    const vf_copy_head passed =
        subject->pointee ? vf_head_of(kept) : (vf_copy_head){kept, subject->type.size};
    if (condition->hidden_pointers &&
        holds_unkept_pointer(condition->hidden_pointers, kept, passed.size))
        return vf_in_doubt(STALE_DOUBT, question);
    const bool gets_address =
        question.is_running || (subject->pointee && holds_address(condition, passed));
    if (!gets_address || question.is_running || is_as_it_was(kept, passed))
        return ask_predicate(condition, gets_address ? passed.address : kept, passed.size);
    return ignores_address(condition, passed) ? ask_predicate(condition, kept, passed.size)
                                              : vf_in_doubt(CHANGED_DOUBT, question);
}

static void describe_predicate(vf_text *out, const vf_condition *condition, const char *source) {
    (void)condition, (void)source;
    vf_text_add(out, "what the predicate accepts");
}

const vf_detail_matcher_ops vf_detail_accepted = {.role = VF_ROLE_PREDICATE,
                                                  .bind = bind_predicate,
                                                  .holds = predicate_accepts,
                                                  .describe = describe_predicate};
