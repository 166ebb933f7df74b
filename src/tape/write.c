/* A call or an answer as a tape's text. The text holds only printable ASCII, and no address,
 * padding or other trace of the machine that wrote it. */
#include "port/checkers.h"
#include "tape/tape.h"

static inline void put_chars(vf_text *out, const char *chars, size_t size) {
    VF_RESERVE(*out, size + 1);
    memcpy(out->items + out->count, chars, size);
    out->items[out->count += size] = '\0';
}

#define PUT(out, literal) put_chars(out, literal, sizeof(literal) - 1)

static void put_name(vf_text *out, const char *name) {
    size_t size = 0;
    while (name[size]) size++;
    put_chars(out, name, size);
}

/* ---- Numbers and strings ---- */

static void put_decimal_digits(vf_text *out, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    put_chars(out, first, (size_t)(digits + sizeof digits - first));
}

/* The program's locale may have any characters for the decimal point. */
static void write_tapes_real(vf_text *out, const vf_value *real) {
    vf_text local = {0};
    const int rounding = vf_tape_round_to_nearest();
    vf_real_print(&local, real, vf_read_real);
    vf_tape_restore_rounding(rounding);
    for (const char *at = local.items; *at;) {
        const size_t plain = strspn(at, "0123456789+-eafin");
        put_chars(out, at, plain);
        at += plain;
        if (*at) PUT(out, ".");
        at += strcspn(at, "0123456789");
    }
    vf_text_free(&local);
}

void vf_tape_write_number(vf_text *out, const vf_detail_type *type, const void *at) {
    vf_checkers_take_as_set(at, type->size);
    const vf_value value = vf_value_read(type, at);
    const char *name = value.kind == VF_DETAIL_KIND_REAL ? NULL : vf_enumerator_of(type, &value);
    if (value.kind == VF_DETAIL_KIND_REAL) {
        write_tapes_real(out, &value);
    } else if (name || value.kind == VF_DETAIL_KIND_BOOL) {
        put_name(out, name ? name : value.as_unsigned ? "true" : "false");
    } else if (vf_value_is_negative(&value)) {
        PUT(out, "-");
        put_decimal_digits(out, -value.as_unsigned);
    } else if (value.as_unsigned == SIZE_MAX && type->name &&
               vf_type_names_agree(type->name, "size_t")) {
        PUT(out, "SIZE_MAX");
    } else {
        put_decimal_digits(out, value.as_unsigned);
    }
}

static void write_string(vf_text *out, const char *bytes, size_t size) {
    vf_checkers_take_as_set(bytes, size);
    VF_RESERVE(*out, 4 * size + 3);
    char *to = out->items + out->count;
    *to++ = '"';
    for (const unsigned char *at = (const void *)bytes; size--; at++) {
        const int escape = *at == '\n'                 ? 'n'
                           : *at == '\r'               ? 'r'
                           : *at == '\t'               ? 't'
                           : *at == '"' || *at == '\\' ? *at
                           : *at < ' ' || *at > '~'    ? 'x'
                                                       : 0;
        if (escape) *to++ = '\\';
        *to++ = (char)(escape ? escape : *at);
        if (escape != 'x') continue;
        *to++ = "0123456789abcdef"[*at >> 4];
        *to++ = "0123456789abcdef"[*at & 15];
    }
    *to++ = '"';
    *to = '\0';
    out->count = (size_t)(to - out->items);
}

/* What follows an array's NUL may be rubbish, unless the call has written it or it is no text. */
static void write_char_array(vf_text *out, const vf_detail_type *type, const char *at,
                             const char *before) {
    vf_checkers_take_as_set(at, type->size);
    vf_value value = vf_value_read(type, at);
    const bool was_emptied = before && *before && !*at;
    for (size_t i = vf_value_text_length(&value); before && i < type->size && !value.is_bytes; i++)
        if (at[i] && at[i] != before[i]) vf_value_take_as_bytes(&value, 0);
    if (!was_emptied) vf_value_extend_if_binary(&value);
    write_string(out, at, vf_value_text_length(&value));
}

/* ---- Parts ---- */

static void refuse_on_tape(vf_tape_call *call, const vf_twin_part *part, const char *why) {
    if (!call->problem.count)
        vf_text_printf(&call->problem, "%s %s\n", part->name ? part->name : "the result", why);
    PUT(&call->text, "?");
}

void vf_tape_write_resource(vf_text *out, const vf_twin_pair *pair) {
    put_name(out, pair->type->name);
    PUT(out, "#");
    put_decimal_digits(out, pair->number_on_tape);
}

/* A provider may give a disposed resource's handle to a new one, which must get a new number. */
static void number_child(vf_tape *tape, vf_twin_pair *pair) {
    if (pair->number_on_tape && (!pair->is_spent || vf_side_is_disposed(pair->sides[0]))) return;
    vf_twin_pair_for(pair->type, pair->sides[0], pair->sides[1], pair->parent);
    pair->number_on_tape = ++tape->last_number;
    pair->is_spent = false;
    tape->live_count++;
}

static void write_resource_part(vf_tape_call *call, const vf_twin_part *part, const char *at,
                                bool is_unchanged) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    vf_twin_pair *pair = vf_twin_pair_of(resource, call->depth > 0 || call->is_answer);
    const bool is_tapes = pair && pair->root == call->tape->root;
    if (is_unchanged && !(call->is_in_output && (is_tapes || !resource.impl))) {
        PUT(&call->text, "_");
    } else if (!resource.impl) {
        PUT(&call->text, "none");
    } else if (is_tapes) {
        if (call->is_answer) number_child(call->tape, pair);
        vf_tape_write_resource(&call->text, pair);
    } else {
        refuse_on_tape(call, part,
                       call->is_answer
                           ? "is a resource that a tape can't stand for: give its type a VF_TWIN, "
                             "and give it by value or through an output"
                           : "is a resource that did not come from this tape: leave it out of the "
                             "method, or make it with one of the tape's calls");
    }
}

static void write_part(vf_tape_call *call, const vf_twin_part *part, const char *owner,
                       const char *before);

static bool go_deeper(vf_tape_call *call, const vf_twin_part *part) {
    if (call->depth == VF_DEEPEST_TAPE_VALUE)
        refuse_on_tape(call, part, "is too deep, or a ring: " VF_TAPE_VALUE_TOO_DEEP);
    call->depth += !call->problem.count;
    return !call->problem.count;
}

static void add_index_to_path(vf_tape_call *call, const vf_twin_part *part, size_t length,
                              size_t index) {
    if (vf_twin_holds_only_values(part)) return;
    call->path.count = length;
    PUT(&call->path, "[");
    put_decimal_digits(&call->path, index);
    PUT(&call->path, "]");
}

/* `size` is the whole buffer's, and `kept` is how much of it is written down. */
static void write_tapes_contents(vf_tape_call *call, const vf_twin_part *buffer, const char *start,
                                 const char *before, size_t size, size_t kept) {
    const vf_twin_part *item = buffer->item;
    if (vf_tape_holds_bytes(buffer, size)) {
        if (size && item->members && !item->members->are_values)
            refuse_on_tape(call, buffer, "has a size other than its struct's: mark it VF_COUNTED");
        write_string(&call->text, start, kept);
        return;
    }
    if (!go_deeper(call, buffer)) return;
    const bool is_one = size == item->type.size && buffer->pointee->mark != VF_DETAIL_AS_COUNTED;
    const size_t path = call->path.count;
    put_name(&call->text, is_one ? "&" : "[");
    for (size_t at = 0; at < kept && !call->problem.count; at += item->type.size) {
        if (at) PUT(&call->text, ", ");
        if (!is_one || !item->members) add_index_to_path(call, item, path, at / item->type.size);
        write_part(call, item, start + at, before ? before + at : NULL);
    }
    if (!is_one) PUT(&call->text, "]");
    call->path.count = path;
    call->depth--;
}

static void list_buffer(vf_tape_call *call, const vf_twin_part *part, const char *at, size_t size,
                        bool is_output) {
    VF_PUSH(call->buffers, (vf_tape_buffer){part, VF_LOAD(char *, at), size, call->paths.count,
                                            call->path.count, .is_output = is_output});
    put_chars(&call->paths, call->path.items, call->path.count);
}

static void write_buffer(vf_tape_call *call, const vf_twin_part *part, const char *owner,
                         const char *at) {
    const vf_detail_mark mark = (vf_detail_mark)part->pointee->mark;
    const size_t size = vf_twin_buffer_size(part, owner);
    const bool is_output =
        !call->is_answer &&
        (part->marking ? vf_tape_member_is_output(part) : call->method->outputs >> part->index & 1);
    if (size > VF_LONGEST_TAPE_LINE - call->size_of_buffers) {
        refuse_on_tape(call, part, "is too large: " VF_TAPE_CALL_TOO_LARGE);
        return;
    }
    call->size_of_buffers += size;
    if (!call->is_answer) list_buffer(call, part, at, size, is_output);
    if (!is_output || mark == VF_DETAIL_AS_STRING) {
        write_tapes_contents(call, part, vf_pointer_at(at), NULL, size,
                             size - (mark == VF_DETAIL_AS_STRING));
        return;
    }
    if (vf_tape_holds_writable_buffer(part->item))
        refuse_on_tape(call, part,
                       "is marked VF_OUT, but holds buffers that a provider would read the places "
                       "of: take VF_OUT away, and set all its members");
    PUT(&call->text, "out");
    if (mark == VF_DETAIL_AS_POINTEE) return;
    PUT(&call->text, "[");
    put_decimal_digits(&call->text, size / part->pointee->size);
    PUT(&call->text, "]");
}

/* The byte after a text may well be the start of another. */
static bool write_place_in_call(vf_tape_call *call, const char *pointer) {
    for (size_t i = 0; i < call->buffers.count; i++) {
        const vf_tape_buffer *it = &call->buffers.items[i];
        const size_t offset = (uintptr_t)pointer - (uintptr_t)it->start;
        if (offset >= it->size + (it->part->item && it->part->pointee->mark != VF_DETAIL_AS_STRING))
            continue;
        PUT(&call->text, "@");
        put_chars(&call->text, call->paths.items + it->path, it->path_length);
        PUT(&call->text, "+");
        put_decimal_digits(&call->text, offset);
        return true;
    }
    return false;
}

/* An output's pointer that is as it was may be rubbish, unless the provider has given it before. */
static bool write_pointer_of_answer(vf_tape_call *call, const vf_twin_part *part,
                                    const char *pointer, bool is_unchanged) {
    const size_t key = vf_key_of_address(pointer);
    const bool was_given = !pointer || vf_table_find(call->given, key, NULL);
    if (is_unchanged && !(call->is_in_output && was_given)) return PUT(&call->text, "_"), true;
    if (!pointer) return false;
    if (write_place_in_call(call, pointer)) return true;
    const bool is_const = !part->item && part->type.name ? strstr(part->type.name, "const") != NULL
                                                         : !part->is_writable;
    if (!is_const)
        refuse_on_tape(call, part,
                       "points at the provider's writable memory, and a tape can't tell who frees "
                       "that: make it const, or have the caller supply the buffer");
    if (!was_given && call->is_in_output)
        vf_table_add(call->given, VF_ARENA_NEW(&call->tape->memory, vf_entry), key);
    return !is_const;
}

static void write_pointer(vf_tape_call *call, const vf_twin_part *part, const char *owner,
                          const char *at, bool is_unchanged) {
    const char *pointer = vf_pointer_at(at);
    if (call->is_answer && write_pointer_of_answer(call, part, pointer, is_unchanged)) return;
    if (!pointer) {
        PUT(&call->text, "NULL");
    } else if (part->item) {
        write_buffer(call, part, owner, at);
    } else if (part->type.kind == VF_DETAIL_KIND_TEXT && !part->is_writable) {
        const size_t length = strlen(pointer);
        if (!call->is_answer) list_buffer(call, part, at, length + 1, false);
        write_string(&call->text, pointer, length);
    } else {
        refuse_on_tape(
            call, part,
            "is an address or a callback, which would mean nothing in another run: if "
            "it points at data, mark it VF_POINTEE, VF_BYTES(size) or VF_COUNTED(count)");
    }
}

static void write_struct(vf_tape_call *call, const vf_twin_part *part, const char *at,
                         const char *before) {
    if (!go_deeper(call, part)) return;
    const size_t path = call->path.count;
    for (size_t i = 0; i < part->members->count; i++) {
        const vf_twin_part *member = &part->members->parts[i];
        put_name(&call->text, i ? ", ." : "{.");
        put_name(&call->text, member->name);
        PUT(&call->text, " = ");
        if (!vf_twin_holds_only_values(member))
            PUT(&call->path, "."), put_name(&call->path, member->name);
        write_part(call, member, at, before);
        call->path.count = path;
    }
    PUT(&call->text, "}");
    call->depth--;
}

static void write_item(vf_tape_call *call, const vf_twin_part *part, const char *owner,
                       const char *at, const char *before) {
    if (part->type.kind == VF_DETAIL_KIND_CHARS) {
        write_char_array(&call->text, &part->type, at, before);
    } else if (part->role == VF_TWIN_VALUE) {
        vf_tape_write_number(&call->text, &part->type, at);
    } else if (part->members) {
        write_struct(call, part, at, before);
    } else if (part->role == VF_TWIN_UNKNOWN) {
        if (!call->problem.count)
            vf_twin_explain_refusal(&call->problem, call->method->plan, part, NULL);
        PUT(&call->text, "?");
    } else {
        vf_checkers_take_as_set(at, part->type.size);
        const bool is_unchanged = before && memcmp(at, before, part->type.size) == 0;
        if (part->role == VF_TWIN_RESOURCE)
            write_resource_part(call, part, at, is_unchanged);
        else
            write_pointer(call, part, owner, at, is_unchanged);
    }
}

/* `before` is a copy of the owner from before the call, or NULL if the caller does not own it. */
static void write_part(vf_tape_call *call, const vf_twin_part *part, const char *owner,
                       const char *before) {
    const size_t count = vf_type_item_count(&part->type), path = call->path.count;
    if (count > 1 && vf_tape_is_byte(part)) {
        write_string(&call->text, owner + part->offset, count);
        return;
    }
    if (count > 1 && !go_deeper(call, part)) return;
    for (size_t i = 0, at = part->offset; i < count; i++, at += part->type.size) {
        if (count > 1)
            put_name(&call->text, i ? ", " : "["), add_index_to_path(call, part, path, i);
        write_item(call, part, owner, owner + at, before ? before + at : NULL);
    }
    if (count > 1) PUT(&call->text, "]"), call->depth--;
    call->path.count = path;
}

/* ---- Calls and answers ---- */

void vf_tape_write_call(vf_tape_call *call, const vf_twin_plan *plan, char *record) {
    if (!call->method || call->method->plan != plan)
        call->method = vf_tape_method_of(call->tape, plan);
    call->record = record;
    call->text.count = call->paths.count = call->buffers.count = call->size_of_buffers = 0;
    call->is_answer = call->is_in_output = false;
    call->depth = 0;
    vf_tape_write_resource(
        &call->text, vf_twin_pair_of(VF_LOAD(vf_resource, record + plan->parts[0].offset), false));
    PUT(&call->text, ".");
    put_name(&call->text, plan->signature.name);
    PUT(&call->text, "(");
    if (plan->method->instead)
        vf_text_add(&call->problem, "it has a VF_TWIN_INSTEAD, whose calls a tape can't see\n");
    for (size_t i = 1; i < plan->signature.parameter_count; i++) {
        const vf_twin_part *part = &plan->parts[i];
        if (i > 1) PUT(&call->text, ", ");
        put_name(&call->text, part->name);
        PUT(&call->text, " = ");
        call->path.count = 0;
        if (part->role != VF_TWIN_VALUE) put_name(&call->path, part->name);
        write_part(call, part, record, NULL);
    }
    PUT(&call->text, ")");
}

void vf_tape_write_result(vf_tape_call *call) {
    const vf_twin_part *result = vf_twin_result(call->method->plan);
    call->is_answer = true;
    if (result->type.size)
        write_part(call, result, call->record, NULL);
    else
        PUT(&call->text, "void");
}

void vf_tape_write_output(vf_tape_call *call, const vf_tape_buffer *buffer, size_t size) {
    PUT(&call->text, ", ");
    put_chars(&call->text, call->paths.items + buffer->path, buffer->path_length);
    PUT(&call->text, " = ");
    call->is_in_output = buffer->is_output;
    write_tapes_contents(call, buffer->part, buffer->start, buffer->before, buffer->size, size);
}

/* `bool` is a macro before C23, and so is spelled in two ways. */
static void write_spelling(vf_text *out, const char *spelling) {
    vf_text key = {0};
    vf_type_key_add(&key, spelling ? spelling : "void");
    const char *word = strstr(vf_text_chars(&key), "_Bool");
    put_chars(out, vf_text_chars(&key), word ? (size_t)(word - key.items) : key.count);
    if (word) PUT(out, "bool"), put_name(out, word + sizeof "_Bool" - 1);
    vf_text_free(&key);
}

void vf_tape_write_signature(vf_text *out, const vf_twin_plan *plan) {
    vf_text_printf(out, "%s.%s(", plan->type->name, plan->signature.name);
    for (size_t i = 1; i < plan->signature.parameter_count; i++) {
        if (i > 1) PUT(out, ", ");
        write_spelling(out, plan->signature.parameters[i].type.name);
        vf_text_printf(out, " %s", plan->parts[i].name);
    }
    PUT(out, ") -> ");
    write_spelling(out, plan->signature.parameters[plan->signature.parameter_count].type.name);
}

void vf_tape_call_free(vf_tape_call *call) {
    vf_text_free(&call->text);
    vf_text_free(&call->problem);
    vf_text_free(&call->path);
    vf_text_free(&call->paths);
    vf_heap_free(call->buffers.items);
}
