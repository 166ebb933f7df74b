#include "mock/tally.h"

#include "mock/keys.h"

enum { CALLS_BEFORE_TALLIES = 32, MOST_QUESTIONS = 16, MOST_FILINGS = 8, LONGEST_QUESTION = 512 };

/* The calls that share a key, newest first. */
typedef struct filed_call {
    const struct filed_call *older;
    size_t index;
} filed_call;

typedef struct {
    vf_entry entry;
    const filed_call *newest;
} filed_key;

typedef struct {
    vf_key_shape shape;
    size_t filed; /* Calls before this index are in the table. */
    vf_table keys;
} call_filing;

/* A question is the bytes that tell its conditions from any others. */
typedef struct {
    size_t size;
    char bytes[LONGEST_QUESTION];
} asked_question;

typedef struct {
    asked_question question;
    size_t seen, matches; /* So many of the first `seen` calls match. */
    uint64_t last_use;
} known_answer;

/* It lives among the history's copies, and is forgotten with them. */
typedef struct vf_tallies {
    known_answer answers[MOST_QUESTIONS];
    call_filing filings[MOST_FILINGS];
    size_t filing_count;
    uint64_t uses;
} vf_tallies;

static bool add_to_question(asked_question *question, const void *bytes, size_t size) {
    if (size > LONGEST_QUESTION - question->size) return false;
    memcpy(question->bytes + question->size, bytes, size);
    question->size += size;
    return true;
}

/* Returns false for conditions whose answer may change, or that are too long to remember. */
static bool spell_question(const vf_condition *conditions, asked_question *question) {
    for (const vf_condition *it = conditions; it; it = it->next) {
        const vf_matcher *matcher = &it->matcher;
        const vf_detail_matcher_ops *ops = matcher->ops;
        const uint32_t shape =
            (uint32_t)((unsigned)it->subject->type.kind << 24 | (unsigned)matcher->relation << 16 |
                       (unsigned)matcher->kind << 8 | (it->says_never ? 4U : 0U) |
                       (it->child ? 2U : 0U) | (it->next ? 1U : 0U));
        const uint64_t head[] = {(uintptr_t)ops, (uint64_t)it->offset << 32 | shape,
                                 it->subject->type.size};
        if (!ops->identify || !add_to_question(question, head, sizeof head)) return false;
        size_t size = 0;
        const void *identity = ops->identify(it, &size);
        if (!add_to_question(question, &size, sizeof size) ||
            !add_to_question(question, identity, size) || !spell_question(it->child, question))
            return false;
    }
    return true;
}

static known_answer *answer_to(vf_tallies *tallies, const asked_question *question) {
    known_answer *oldest = tallies->answers;
    for (known_answer *it = tallies->answers; it < tallies->answers + MOST_QUESTIONS; it++) {
        if (it->question.size == question->size &&
            memcmp(it->question.bytes, question->bytes, question->size) == 0)
            return it;
        if (it->last_use < oldest->last_use) oldest = it;
    }
    oldest->seen = oldest->matches = oldest->question.size = 0;
    add_to_question(&oldest->question, question->bytes, question->size);
    return oldest;
}

static const call_filing *filing_for(vf_method *method, vf_key_shape shape) {
    vf_tallies *tallies = method->tallies;
    call_filing *filing = tallies->filings, *end = filing + tallies->filing_count;
    while (filing < end && !vf_key_shapes_equal(filing->shape, shape)) filing++;
    if (filing == tallies->filings + MOST_FILINGS) return NULL;
    if (filing == end) tallies->filings[tallies->filing_count++].shape = shape;
    for (; filing->filed < method->member->count; filing->filed++) {
        const vf_call call = vf_history_at(method, filing->filed);
        filed_key *key = vf_entry_for_key(&filing->keys, vf_key_of_call(&call, shape), sizeof *key,
                                          &method->copies);
        filed_call *added = VF_ARENA_NEW(&method->copies, filed_call);
        *added = (filed_call){key->newest, call.index};
        key->newest = added;
    }
    return filing;
}

static size_t count_from(const vf_selection *selection, size_t index) {
    size_t matches = 0;
    for (const size_t end = selection->method->member->count;
         vf_selection_find(selection, &index, end); index++)
        matches++;
    return matches;
}

static size_t count_by_key(const vf_selection *selection) {
    vf_key_shape shape;
    const size_t hash = vf_key_of_conditions(selection->method, selection->conditions, &shape);
    const call_filing *filing =
        shape.words | shape.copies ? filing_for(selection->method, shape) : NULL;
    if (!filing) return count_from(selection, 0);
    const filed_key *key = (const filed_key *)vf_table_find(&filing->keys, hash, NULL);
    size_t matches = 0;
    for (const filed_call *it = key ? key->newest : NULL; it; it = it->older)
        matches += vf_selection_find(selection, &(size_t){it->index}, it->index + 1);
    return matches;
}

size_t vf_tally(const vf_selection *selection) {
    vf_method *method = selection->method;
    const size_t count = method->member->count;
    if (!selection->conditions)
        return selection->only_counts ? count : (method->checked_count = count);
    asked_question question;
    question.size = 1;
    question.bytes[0] = (char)selection->only_counts;
    if (count < CALLS_BEFORE_TALLIES || !spell_question(selection->conditions, &question))
        return count_from(selection, 0);

    if (!method->tallies)
        method->tallies = vf_arena_take_zeroed(&method->copies, sizeof *method->tallies);
    vf_tallies *tallies = method->tallies;
    known_answer *answer = answer_to(tallies, &question);
    answer->last_use = ++tallies->uses;
    /* Filing costs more than one reading, so the first few questions do without it. */
    answer->matches += answer->seen || tallies->uses <= MOST_QUESTIONS
                           ? count_from(selection, answer->seen)
                           : count_by_key(selection);
    answer->seen = count;
    return answer->matches;
}

void vf_refuse_unjudged_calls(const vf_selection *doubting, vf_text *problem) {
    const size_t end = doubting->method->member->count;
    vf_text doubt = {0};
    for (size_t index = 0; !doubt.count && vf_selection_find(doubting, &index, end); index++) {
        const vf_call call = vf_history_at(doubting->method, index);
        vf_explain_doubt(&doubt, doubting->conditions, &call);
        if (!doubt.count) continue;
        vf_print_call(problem, &call);
        vf_text_printf(problem, "\n%s", doubt.items);
    }
    vf_text_free(&doubt);
}
