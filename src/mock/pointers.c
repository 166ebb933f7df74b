/* The pointers that callers pass: explaining a crash at one, finding one from its copy, and telling
 * an assertion what it may read through one. */
#include "mock/engine.h"
#include "port/checkers.h"
#include "port/code.h"

/* ---- A pointer that can't be followed ---- */

static void report_bad_pointer(const vf_method *method, const vf_detail_parameter *parameter,
                               vf_purpose purpose) {
    static const char *const deeds[VF_PURPOSES] = {"copy", "match", "write to"};
    static const char *const cures[VF_PURPOSES] = {
        "if it is an address that only the target can read, take its mark away; otherwise the "
        "pointer, its length or a text in its struct is wrong",
        "if it is an address that only the target can read, match it with VF_EQ((void *)address); "
        "otherwise the pointer is wrong",
        "if it is an address that only the target can write, take the output from the stub; "
        "otherwise the pointer is wrong, or has too little room"};
    vf_text name = {0};
    vf_print_name(&name, &method->layout);
    vf_record_failure(method->mock->type->place,
                      "the mock of %s could not %s what %s points at\n    %s", name.items,
                      deeds[purpose], parameter->name, cures[purpose]);
    vf_text_free(&name);
}

/* Mocks of one type share their parameters. The one that was copying has the newest call. */
static bool was_following(const vf_method *method, const vf_detail_parameter *parameter,
                          vf_purpose purpose) {
    const vf_detail_signature *signature = method->signature;
    const size_t count = method->member->count;
    return (uintptr_t)parameter - (uintptr_t)signature->parameters <
               signature->parameter_count * sizeof *parameter &&
           (purpose != VF_TO_COPY ||
            (count && vf_record_at(method, count - 1)->order == vf_all_histories.order));
}

static bool explain_crash(void) {
    for (vf_purpose purpose = 0; vf_is_in_engine && purpose < VF_PURPOSES; purpose++) {
        const vf_detail_parameter *parameter = vf_followed[purpose];
        const vf_method *method = parameter ? vf_next_method(NULL) : NULL;
        while (method && !was_following(method, parameter, purpose))
            method = vf_next_method(method);
        if (!method) continue;
        vf_followed[purpose] = NULL;
        if (purpose == VF_TO_COPY) { /* A record that lacks its copies can't be read. */
            method->member->count--;
            vf_all_histories.bytes_freed += method->call_size;
        }
        report_bad_pointer(method, parameter, purpose);
        vf_engine_leave();
        return true;
    }
    return false;
}

/* ---- From a copy to the address that was passed ---- */

typedef struct {
    vf_entry entry;
    uint64_t order; /* of the first call that has this copy */
} indexed_copy;

/* The index is filled only when a test compares two addresses. It lives among the history's copies.
 */
typedef struct vf_copy_index {
    vf_table copies;
    size_t call_count; /* Calls before this index are in the table. */
} vf_copy_index;

static void index_copy(char *pointer, const vf_detail_parameter *parameter, size_t size,
                       void *context) {
    (void)parameter, (void)size;
    const vf_call *call = context;
    const char *copy = vf_pointer_at(pointer);
    if (!copy) return;
    indexed_copy *it = vf_entry_for_key(&call->method->copy_index->copies, vf_key_of_address(copy),
                                        sizeof *it, &call->method->copies.memory);
    if (!it->order) it->order = call->order;
}

static const indexed_copy *find_copy(const void *pointer) {
    for (vf_method *method = NULL; (method = vf_next_method(method));) {
        if (!method->copies.size) continue;
        if (!method->copy_index)
            method->copy_index =
                vf_arena_take_zeroed(&method->copies.memory, sizeof(vf_copy_index));
        vf_copy_index *index = method->copy_index;
        for (; index->call_count < method->member->count; index->call_count++) {
            vf_call call = vf_history_at(method, index->call_count);
            vf_walk_pointers(&method->layout, (char *)vf_record_at(method, call.index), index_copy,
                             &call);
        }
        const vf_entry *found = vf_table_find(&index->copies, vf_key_of_address(pointer), NULL);
        if (found) return (const indexed_copy *)found;
    }
    return NULL;
}

/* A test may pass a copy on to a mock, so this goes back through ever earlier calls. */
const void *vf_address_passed(const void *pointer) {
    uint64_t before = UINT64_MAX;
    for (const indexed_copy *copy; (copy = find_copy(pointer)) && copy->order < before;) {
        before = copy->order;
        pointer = vf_head_of(pointer).address;
    }
    return pointer;
}

/* ---- What an assertion may read ---- */

enum { CALLS_REMEMBERED = VF_SMALL_MEMORY ? 4 : 8, LARGEST_OFFSET = 1 << 28 };

/* A call is known to be still there only while no history has been freed. */
static VF_THREAD_LOCAL struct {
    const vf_method *method;
    size_t index;
    uintptr_t place; /* of the record that VF_CALL gave */
    uint64_t bytes_freed;
    unsigned checks; /* how many the test had made by then */
} calls_read[CALLS_REMEMBERED];
static VF_THREAD_LOCAL size_t calls_read_count;

static unsigned checks_so_far(void) {
    return vf_current.outcome
               ? atomic_load_explicit(&vf_current.outcome->checks, memory_order_relaxed)
               : 0;
}

void vf_note_call_read(const vf_method *method, size_t index, const void *record) {
    const size_t slot = calls_read_count++ % CALLS_REMEMBERED;
    calls_read[slot].method = method;
    calls_read[slot].index = index;
    if (!VF_SMALL_MEMORY) calls_read[slot].checks = checks_so_far();
    calls_read[slot].place = (uintptr_t)record;
    calls_read[slot].bytes_freed = vf_all_histories.bytes_freed;
}

typedef struct {
    const char *pointer;
    bool is_from_history; /* The test may own the same buffer, and read it by another name. */
    bool is_from_result;
    bool skips_outputs; /* A pointer that is not to const is taken for the test's own buffer. */
    bool has_offset;    /* The argument adds to a macro, which may select any parameter. */
    bool is_in_record;  /* The pointer leads into a record itself, as to an array in a struct. */
    vf_recorded found;
    const char *argument; /* how the pointer is spelled, if it is from a history */
    const char *part;     /* the parameter whose copies are being searched */
    const char *copy;     /* that the pointer leads into */
} record_search;

/* Whether the argument has `.name`. */
static bool selects_member(const char *argument, const char *name) {
    const char *end = argument + vf_argument_length(argument);
    for (const char *token = argument; token < end; token = vf_next_token(token))
        if (*token == '.' && vf_are_same_token(vf_next_token(token), name)) return true;
    return false;
}

/* Looks among a parameter's words for the pointer. If the argument selects that parameter, a word
 * near the pointer counts too, since the test has then added an offset to it. */
static void search_words(record_search *search, const char *bytes, size_t size, const char *name,
                         bool is_inner) {
    if (!search->is_from_history || search->found.parameter) return;
    const uintptr_t pointer = (uintptr_t)search->pointer;
    const uintptr_t reach =
        !search->is_in_record && (search->has_offset || selects_member(search->argument, name))
            ? LARGEST_OFFSET
            : 0;
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        uintptr_t word = VF_LOAD(uintptr_t, bytes + at);
        vf_checkers_take_as_set(&word, sizeof word);
        if (word && (word < pointer ? pointer - word : word - pointer) <= reach)
            search->found = (vf_recorded){.parameter = name, .is_inner = is_inner};
    }
}

static void search_copy(char *pointer, const vf_detail_parameter *parameter, size_t marked_size,
                        void *context) {
    record_search *search = context;
    const char *copy = vf_pointer_at(pointer);
    if (!copy || search->found.is_copy) return;
    const size_t size = vf_head_of(copy).size,
                 offset = (uintptr_t)search->pointer - (uintptr_t)copy;
    const vf_detail_mark mark = parameter ? parameter->pointee->mark : VF_DETAIL_AS_STRING;
    const char *name = parameter ? parameter->name : "a struct's text";
    const bool has_nul = mark == VF_DETAIL_AS_STRING;
    if (offset > size) {
        if (parameter ? !has_nul && parameter->type.kind != VF_DETAIL_KIND_TEXT
                      : marked_size != VF_SIZE_OF_TEXT)
            search_words(search, copy, size, search->part, true);
        return;
    }
    const bool is_bytes = !has_nul && mark != VF_DETAIL_AS_POINTEE &&
                          (offset == 0 || parameter->type.kind == VF_DETAIL_KIND_TEXT);
    search->found =
        (vf_recorded){name, true, is_bytes, has_nul, size - offset + has_nul, false, false};
    search->copy = copy;
}

/* A test that follows a returned pointer, other than to text, mostly wants what it points at now.
 */
static void search_result(record_search *search, const vf_method *method, size_t index) {
    const vf_detail_signature *signature = method->signature;
    if (search->found.parameter ||
        signature->parameters[signature->parameter_count].type.kind == VF_DETAIL_KIND_POINTER)
        return;
    search_words(search, (const char *)vf_record_at(method, index) + method->result_offset,
                 method->result_size, signature->name, false);
    search->found.is_result = search->found.parameter != NULL;
}

static void search_call(record_search *search, const vf_method *method, size_t index) {
    if (index >= method->member->count) return;
    search->is_in_record |=
        (uintptr_t)search->pointer - (uintptr_t)method->block < method->block_size;
    if (search->is_from_result) {
        search_result(search, method, index);
        return;
    }
    VF_EACH_BIT(i, method->layout.copied) {
        search->part = method->signature->parameters[i].name;
        vf_walk_part(&method->layout, (char *)vf_record_at(method, index), i, search_copy, search);
    }
    for (size_t i = 0; i < method->signature->parameter_count; i++) {
        const vf_detail_parameter *parameter = &method->signature->parameters[i];
        const vf_detail_kind kind = vf_kind_of(&parameter->type);
        if (parameter->pointee || vf_kind_is_number(kind) ||
            (search->skips_outputs && vf_kind_is_address(kind) &&
             !(parameter->type.name && strstr(parameter->type.name, "const"))))
            continue;
        search_words(search, (const char *)vf_record_at(method, index) + parameter->offset,
                     parameter->type.size, parameter->name, !vf_kind_is_address(kind));
    }
}

static bool is_still_there(size_t slot) {
    return calls_read[slot].method && calls_read[slot].bytes_freed == vf_all_histories.bytes_freed;
}

static void search_calls_read(record_search *search) {
    for (size_t i = 0; i < CALLS_REMEMBERED; i++)
        search->is_in_record |=
            is_still_there(i) &&
            (uintptr_t)search->pointer - calls_read[i].place < calls_read[i].method->call_size;
    for (size_t i = 0; i < CALLS_REMEMBERED; i++)
        if (is_still_there(i)) search_call(search, calls_read[i].method, calls_read[i].index);
}

/* The engine's own comparisons already have the addresses that were passed. */
static const void *address_for_assertion(const void *pointer) {
    if (vf_is_in_engine) return pointer;
    vf_engine_enter();
    record_search search = {.pointer = pointer};
    search_calls_read(&search);
    pointer = search.copy
                  ? (const char *)vf_address_passed(search.copy) + (search.pointer - search.copy)
                  : vf_address_passed(pointer);
    vf_engine_leave();
    return pointer;
}

/* The search spreads out from the last call found, since a loop reads one after another. */
static void search_histories(record_search *search, const char *argument) {
    static size_t last_found;
    for (size_t distance = 0, most = 0; distance <= most; distance++) {
        for (const vf_method *method = NULL; (method = vf_next_method(method));) {
            if (argument && !strstr(argument, method->signature->name)) continue;
            const size_t count = method->member->count, from = last_found < count ? last_found : 0;
            if (count > most) most = count;
            for (size_t side = 0; side < 2; side++) {
                const size_t index = side ? from - distance : from + distance;
                search_call(search, method, index);
                if (search->found.parameter) last_found = index;
                if (search->found.parameter || search->is_in_record) return;
            }
        }
    }
}

/* Whether the argument has that word, other than inside an index or a function's arguments. */
static bool starts_from(const char *argument, const char *word) {
    if (!strstr(argument, word)) return false;
    const char *end = argument + vf_argument_length(argument);
    for (const char *token = argument; token < end;) {
        if (strncmp(token, word, strlen(word)) == 0) return true;
        const bool is_name = vf_is_word_character(*token);
        token = vf_next_token(token);
        if (*token == '[' || (is_name && *token == '(')) token = vf_skip_group(token);
    }
    return false;
}

static size_t reads_spelled_in(const char *text, size_t length) {
    size_t count = 0;
    for (const char *at = text; at < text + length; at = vf_next_token(at))
        count += vf_are_same_token("VF_CALL", at) || vf_are_same_token("VF_LAST_CALL", at) ||
                 vf_are_same_token("VF_RETURNED", at);
    return count;
}

/* A macro, a function or a variable may hide where a pointer comes from. It is taken for a
 * history's if a call that holds it has been read since the last check, other than by the other
 * arguments. */
static void search_hidden_reads(record_search *search, const vf_reading *reading) {
    const char *argument = reading->argument + strspn(reading->argument, "(");
    const size_t length = vf_argument_length(argument);
    const bool is_macro = *argument > '9' && strncmp(argument, "VF_", 3) != 0 &&
                          strspn(argument, VF_CAPITALS) == vf_token_length(argument);
    size_t slots[CALLS_REMEMBERED], count = 0;
    for (size_t i = 0; i < CALLS_REMEMBERED; i++)
        if (is_still_there(i) &&
            calls_read[i].checks + (reading->assertion != NULL) == checks_so_far())
            slots[count++] = i;
    if (count && reading->assertion &&
        count + reads_spelled_in(argument, length) <=
            reads_spelled_in(reading->assertion, strlen(reading->assertion)))
        count = 0;
    search->is_from_history = true;
    search->skips_outputs = !is_macro || !count;
    search->has_offset = is_macro && count && memchr(argument, '+', length);
    for (size_t i = 0; i < count * (is_macro ? 2 : 1) && !search->found.parameter; i++) {
        search->is_from_result = i >= count;
        search_call(search, calls_read[slots[i % count]].method,
                    calls_read[slots[i % count]].index);
    }
    if (is_macro && !count && reading->is_text) search_histories(search, NULL);
    if (search->found.parameter && !search->found.is_copy && vf_is_constant_memory(search->pointer))
        search->found = (vf_recorded){0};
}

static vf_recorded record_for_assertion(const vf_reading *reading) {
    const char *pointer = reading->pointer, *argument = reading->argument;
    if (vf_is_in_engine) return (vf_recorded){0};
    const bool is_from_field = starts_from(argument, "calls[");
    const bool is_from_call = is_from_field || starts_from(argument, "VF_CALL(") ||
                              starts_from(argument, "VF_LAST_CALL(");
    const bool is_from_result = !is_from_call && starts_from(argument, "VF_RETURNED(");
    record_search search = {.pointer = pointer,
                            .is_from_history = is_from_call || is_from_result,
                            .is_from_result = is_from_result,
                            .argument = argument};
    vf_engine_enter();
    if (is_from_field)
        search_histories(&search, argument);
    else
        search_calls_read(&search);
    if (!VF_SMALL_MEMORY && !search.is_from_history && !search.found.parameter &&
        !reading->is_array && vf_current.outcome)
        search_hidden_reads(&search, reading);
    vf_engine_leave();
    return search.found;
}

void vf_watch_pointers(void) {
    atomic_store_explicit(&vf_record_finder, record_for_assertion, memory_order_relaxed);
    if (VF_DETAIL_HAS_OS)
        atomic_store_explicit(&vf_crash_explainer, explain_crash, memory_order_relaxed);
    atomic_store_explicit(&vf_address_finder, address_for_assertion, memory_order_relaxed);
}
