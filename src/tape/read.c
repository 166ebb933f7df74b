/* A tape's text as a call or an answer. The text may be anything, so nothing is stored before its
 * size is known to fit. */
#include "tape/tape.h"

/* The reader has made this buffer. Its mark must give the same size, once its owner is whole. */
typedef struct vf_read_buffer {
    const vf_twin_part *part;
    const vf_twin_part *siblings;
    size_t sibling_count;
    const char *owner;
    size_t size;
} read_buffer;

void vf_tape_refuse(vf_tape_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!reader->problem.count) vf_text_vprintf(&reader->problem, format, arguments);
    va_end(arguments);
    reader->at = "";
}

/* ---- Tokens ---- */

static char peek_on_tape(vf_tape_reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t') reader->at++;
    return *reader->at;
}

static bool accept_character(vf_tape_reader *reader, char wanted) {
    return peek_on_tape(reader) == wanted && (reader->at++, true);
}

static void refuse_unexpected(vf_tape_reader *reader, const char *kind, const char *wanted) {
    if (reader->problem.count) return;
    vf_text found = {0};
    if (peek_on_tape(reader)) vf_text_add_quoted(&found, reader->at, strnlen(reader->at, 24));
    vf_tape_refuse(reader, "expected %s%s, but %s%s", kind, wanted,
                   found.count ? "found " : "the line ends", vf_text_chars(&found));
    vf_text_free(&found);
}

static void expect_character(vf_tape_reader *reader, char wanted) {
    if (!accept_character(reader, wanted))
        refuse_unexpected(reader, "", (const char[]){'`', wanted, '`', '\0'});
}

static inline bool is_in_tapes_word(char it) {
    return (unsigned)((it | ' ') - 'a') < 26 || (unsigned)(it - '0') < 10 || it == '_';
}

static size_t length_of_word(vf_tape_reader *reader) {
    size_t length = 0;
    for (peek_on_tape(reader); is_in_tapes_word(reader->at[length]);) length++;
    return length;
}

bool vf_tape_accept_word(vf_tape_reader *reader, const char *word) {
    peek_on_tape(reader);
    const char *at = reader->at;
    while (*word && *word == *at) word++, at++;
    return !*word && !is_in_tapes_word(*at) && (reader->at = at);
}

void vf_tape_read_end_of_line(vf_tape_reader *reader) {
    if (peek_on_tape(reader) && *reader->at != '#') refuse_unexpected(reader, "", "the line's end");
}

/* ---- Numbers and strings ---- */

static unsigned value_of_digit(char digit) {
    const unsigned decimal = (unsigned)(digit - '0'), letter = (unsigned)((digit | ' ') - 'a');
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

/* Gives false if the number needs more than 64 bits. */
static bool read_digits(vf_tape_reader *reader, uint64_t *number) {
    const bool is_hex = peek_on_tape(reader) == '0' && (reader->at[1] | ' ') == 'x';
    const char *first = reader->at + (is_hex ? 2 : 0), *at = first;
    const unsigned base = is_hex ? 16 : 10;
    bool wraps = false;
    *number = 0;
    for (unsigned digit; (digit = value_of_digit(*at)) < base; at++) {
        wraps |= __builtin_mul_overflow(*number, (uint64_t)base, number);
        wraps |= __builtin_add_overflow(*number, (uint64_t)digit, number);
    }
    /* C would read a leading zero as octal. */
    if (at == first || is_in_tapes_word(*at) || *at == '.'
            ? at == first || *at != '.' || value_of_digit(at[1]) < 10
            : !is_hex && *first == '0' && at > first + 1)
        refuse_unexpected(reader, "", "a whole number");
    else
        reader->at = at;
    return !wraps;
}

static size_t read_size(vf_tape_reader *reader) {
    uint64_t number = 0;
    return read_digits(reader, &number) && number < SIZE_MAX ? (size_t)number : SIZE_MAX;
}

/* strtod wants the decimal point of the program's locale, which printing a half shows. */
static bool read_tapes_real(vf_tape_reader *reader, const vf_detail_type *type, vf_value *value) {
    const size_t length = strspn(reader->at, "0123456789+-.eEafin");
    const char *point = memchr(reader->at, '.', length);
    const int whole = (int)(point ? (size_t)(point - reader->at) : length);
    vf_text local = {0};
    vf_text_add_bytes(&local, reader->at, (size_t)whole);
    if (point) {
        char half[16];
        const int size = snprintf(half, sizeof half, "%.1f", 0.5);
        vf_text_add_bytes(&local, half + 1, (size_t)size - 2);
        vf_text_add_bytes(&local, point + 1, length - (size_t)whole - 1);
    }
    char *end = NULL;
    const int rounding = vf_tape_round_to_nearest();
    *value = (vf_value){VF_DETAIL_KIND_REAL,
                        .real = vf_read_real(vf_text_chars(&local), type->size, &end)};
    vf_tape_restore_rounding(rounding);
    const bool fits = !vf_real_is_infinite(value->real) || memchr(reader->at, 'f', length);
    if (length == 0 || *end)
        refuse_unexpected(reader, "", "a number");
    else
        reader->at += length;
    vf_text_free(&local);
    return fits;
}

static bool read_named_number(vf_tape_reader *reader, const vf_detail_type *type, vf_value *value) {
    const bool is_bool = type->kind == VF_DETAIL_KIND_BOOL;
    *value = (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED};
    if (is_bool && vf_tape_accept_word(reader, "false")) return true;
    if (is_bool && vf_tape_accept_word(reader, "true")) return value->as_unsigned = 1, true;
    if (vf_tape_accept_word(reader, "SIZE_MAX")) return value->as_unsigned = SIZE_MAX, true;
    for (const vf_detail_member *it = type->members; it && it->name; it++) {
        *value = (vf_value){it->position < 0 ? VF_DETAIL_KIND_SIGNED : VF_DETAIL_KIND_UNSIGNED,
                            .as_signed = it->position};
        if (vf_tape_accept_word(reader, it->name)) return true;
    }
    refuse_unexpected(reader, type->members ? "a value of " : "",
                      type->members && type->name ? type->name
                      : type->members             ? "the enum"
                      : is_bool                   ? "true or false"
                                                  : "a number");
    return true;
}

/* A plain char is signed on some machines, and only a parameter's spelling tells it from others. */
static bool may_be_plain_char(const vf_detail_type *type) {
    const bool is_like_char =
        type->size == 1 &&
        type->kind == ((char)-1 < 0 ? VF_DETAIL_KIND_SIGNED : VF_DETAIL_KIND_UNSIGNED);
    return is_like_char && (!type->name || vf_type_names_agree(type->name, "char"));
}

static bool read_integer(vf_tape_reader *reader, const vf_detail_type *type, vf_value *value) {
    if (value_of_digit(*reader->at) > 9 && *reader->at != '-')
        return read_named_number(reader, type, value);
    const bool is_negative = accept_character(reader, '-');
    uint64_t size = 0;
    const bool fits = read_digits(reader, &size) && (!is_negative || size <= UINT64_C(1) << 63);
    *value = (vf_value){is_negative ? VF_DETAIL_KIND_SIGNED : VF_DETAIL_KIND_UNSIGNED,
                        .as_unsigned = is_negative ? -size : size};
    if (size <= (is_negative ? 128U : 255U) && (is_negative || size > 127) &&
        may_be_plain_char(type))
        *value = vf_value_read(type, &(unsigned char){(unsigned char)value->as_unsigned});
    return fits;
}

void vf_tape_read_number(vf_tape_reader *reader, const vf_detail_type *type, void *at) {
    const char *start = (peek_on_tape(reader), reader->at);
    const bool is_real = type->kind == VF_DETAIL_KIND_REAL;
    vf_value value = {0};
    const bool fits =
        is_real ? read_tapes_real(reader, type, &value) : read_integer(reader, type, &value);
    if (reader->problem.count) return;
    /* In a union, another member may have given the NaN's very bits. */
    if (is_real && vf_real_is_nan(value.real) && vf_real_is_nan(vf_value_read(type, at).real))
        return;
    if (!fits || !vf_value_write(&value, type, at))
        vf_tape_refuse(reader, "%.*s is out of range for %s",
                       (int)(reader->at - start < 40 ? reader->at - start : 40), start,
                       type->name ? type->name : "its member");
}

/* Gives the string's size, and stores its bytes unless `to` is NULL. */
static size_t read_string(vf_tape_reader *reader, char *to) {
    expect_character(reader, '"');
    size_t size = 0;
    const char *at = reader->at;
    for (; *at != '"'; size++) {
        char byte = *at++;
        const char escape = (char)(byte == '\\' ? *at++ : '\0');
        if (!byte || (byte == '\\' && !escape))
            return vf_tape_refuse(reader, "a string has no closing quote"), 0;
        if (escape == 'x' && value_of_digit(at[0]) < 16 && value_of_digit(at[1]) < 16) {
            byte = (char)(value_of_digit(at[0]) << 4 | value_of_digit(at[1]));
            at += 2;
        } else if (escape == 'n' || escape == 'r' || escape == 't') {
            byte = (char)(escape == 'n' ? '\n' : escape == 'r' ? '\r' : '\t');
        } else if (escape == '"' || escape == '\\') {
            byte = escape;
        } else if (escape) {
            return vf_tape_refuse(
                       reader,
                       "a string's escapes are \\n, \\r, \\t, \\\", \\\\, and \\x with two digits"),
                   0;
        }
        if (to) to[size] = byte;
    }
    reader->at = at + 1;
    return size;
}

static size_t size_of_string(vf_tape_reader *reader) {
    const char *start = reader->at;
    const size_t size = read_string(reader, NULL);
    if (!reader->problem.count) reader->at = start;
    return size;
}

static size_t read_string_into(vf_tape_reader *reader, const char *name, char *to, size_t room) {
    const size_t size = size_of_string(reader);
    if (size > room) vf_tape_refuse(reader, "%s has room for %zu bytes, not %zu", name, room, size);
    return reader->problem.count ? 0 : read_string(reader, to);
}

/* Counts the items of the list that begins here, and stays where it is. */
static size_t count_items(vf_tape_reader *reader) {
    const char *start = reader->at;
    expect_character(reader, '[');
    size_t count = peek_on_tape(reader) != ']';
    for (size_t depth = 1; depth > 0 && *reader->at;) {
        const char next = *reader->at;
        if (next == '"')
            read_string(reader, NULL);
        else
            reader->at++;
        depth += (size_t)(next == '[' || next == '{') - (size_t)(next == ']' || next == '}');
        count += depth == 1 && next == ',';
        if (depth > VF_DEEPEST_TAPE_VALUE) vf_tape_refuse(reader, VF_TAPE_VALUE_TOO_DEEP);
    }
    if (!reader->problem.count) reader->at = start;
    return count;
}

/* ---- Resources ---- */

vf_tape_resource *vf_tape_resource_numbered(const vf_tape_reader *reader, size_t number) {
    for (size_t low = 0, high = reader->resources.count; low < high;) {
        vf_tape_resource *middle = &reader->resources.items[(low + high) / 2];
        if (middle->stand_in->number_on_tape == number) return middle;
        if (middle->stand_in->number_on_tape < number)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

static void add_stand_in(vf_tape_reader *reader, const vf_detail_twin_type *type, size_t number) {
    const vf_twin_pair *root = reader->tape->root;
    vf_twin_pair *pair =
        vf_twin_pair_for(type, (vf_resource){number, root->sides[0].impl}, root->sides[1], root);
    pair->number_on_tape = reader->tape->last_number = number;
    VF_PUSH(reader->resources, (vf_tape_resource){pair, NULL});
}

/* Reads a name such as `voice#2`. With `type`, it must be of that type, and an answer may give it
 * for the first time. */
static vf_tape_resource *read_resource_name(vf_tape_reader *reader,
                                            const vf_detail_twin_type *type) {
    const size_t length = length_of_word(reader);
    const char *name = reader->at;
    if (!length || name[length] != '#')
        return refuse_unexpected(reader, "", "a resource, such as eeprom#1"), NULL;
    reader->at += length + 1;
    const size_t number = read_size(reader);
    if (type && reader->answered && number > reader->tape->last_number && number < SIZE_MAX)
        add_stand_in(reader, type, number);
    vf_tape_resource *found = vf_tape_resource_numbered(reader, number);
    const char *known = found ? found->stand_in->type->name : "";
    size_t same = 0;
    while (same < length && known[same] == name[same]) same++;
    if (!found)
        vf_tape_refuse(
            reader, "no earlier answer has given %.*s#%zu%s", (int)(length < 80 ? length : 80),
            name, number,
            reader->answered
                ? ", and a new resource needs a VF_TWIN and a higher number than all before it"
                : "");
    else if (same < length || known[same] ||
             (type && type != found->stand_in->type && strcmp(type->name, known) != 0))
        vf_tape_refuse(reader, "%.*s#%zu does not fit here, where #%zu is a %s and a %s is needed",
                       (int)(length < 80 ? length : 80), name, number, number, known,
                       type ? type->name : known);
    return reader->problem.count ? NULL : found;
}

static void store_named_resource(vf_tape_reader *reader, vf_tape_resource *named, char *at) {
    const bool is_twin = named && reader->gives_twins && !reader->answered;
    if (is_twin && !named->twin)
        vf_tape_refuse(reader, "the fake gave no resource for #%zu",
                       named->stand_in->number_on_tape);
    if (reader->problem.count) return;
    const vf_twin_pair *pair = is_twin ? named->twin : named ? named->stand_in : NULL;
    const vf_resource resource = pair ? vf_twin_resource(pair) : (vf_resource){0};
    if (named && reader->answered) named->stand_in->is_spent = false;
    memcpy(at, &resource, sizeof resource);
}

/* ---- Parts ---- */

/* The parameters or members round the part that is being read. */
typedef struct {
    const vf_twin_part *parts;
    size_t count;
    char *owner;
} tapes_family;

static void read_part(vf_tape_reader *reader, const vf_twin_part *part, tapes_family family);

static const char *name_on_tape(const vf_twin_part *part) {
    return part->name ? part->name : "the result";
}

static bool read_deeper(vf_tape_reader *reader) {
    if (++reader->depth > VF_DEEPEST_TAPE_VALUE) vf_tape_refuse(reader, VF_TAPE_VALUE_TOO_DEEP);
    return !reader->problem.count;
}

/* An answer may give only the start of a buffer. */
static void read_tapes_contents(vf_tape_reader *reader, const vf_twin_part *buffer, char *start,
                                size_t size) {
    const vf_twin_part *item = buffer->item;
    if (vf_tape_holds_bytes(buffer, size)) {
        if (size && item->members && !item->members->are_values)
            vf_tape_refuse(reader, "%s has a size other than its struct's", buffer->name);
        read_string_into(reader, buffer->name, start, size);
        return;
    }
    if (!read_deeper(reader)) return;
    const bool is_one = size == item->type.size && buffer->pointee->mark != VF_DETAIL_AS_COUNTED;
    expect_character(reader, is_one ? '&' : '[');
    for (size_t at = 0; !reader->problem.count && (is_one ? !at : !accept_character(reader, ']'));
         at += item->type.size) {
        if (at) expect_character(reader, ',');
        if (size - at < item->type.size)
            vf_tape_refuse(reader, "%s has room for no more items", buffer->name);
        if (!reader->problem.count) read_part(reader, item, (tapes_family){item, 1, start + at});
    }
    reader->depth--;
}

static char *make_buffer(vf_tape_reader *reader, const vf_twin_part *part, size_t size, char *at) {
    if (size > VF_LONGEST_TAPE_LINE - reader->size_made)
        vf_tape_refuse(reader, VF_TAPE_CALL_TOO_LARGE);
    if (reader->problem.count) return NULL;
    reader->size_made += size;
    char *start = vf_arena_take_zeroed(
        part->is_writable && !reader->answered ? &reader->scratch : reader->constants, size + 1);
    memcpy(at, (const void *)&start, sizeof start);
    return start;
}

static void read_text(vf_tape_reader *reader, const vf_twin_part *part, char *at) {
    const size_t length = size_of_string(reader);
    char *text = make_buffer(reader, part, length, at);
    if (text && read_string(reader, text) != strlen(text))
        vf_tape_refuse(reader, "%s is text, which can't hold a NUL", name_on_tape(part));
}

static void read_new_buffer(vf_tape_reader *reader, const vf_twin_part *part, tapes_family family,
                            char *at) {
    const vf_detail_pointee *pointee = part->pointee;
    const bool is_output =
        part->is_writable && !reader->answered && vf_tape_accept_word(reader, "out");
    const char next = peek_on_tape(reader);
    size_t size = pointee->size;
    if (is_output && pointee->mark != VF_DETAIL_AS_POINTEE) {
        expect_character(reader, '[');
        size = vf_size_of_items(pointee, read_size(reader));
        expect_character(reader, ']');
    } else if (!is_output && next == '"') {
        size = size_of_string(reader);
    } else if (!is_output) {
        size = vf_size_of_items(&(vf_detail_pointee){.size = part->item->type.size},
                                next == '&' ? 1 : count_items(reader));
    }
    char *start = make_buffer(reader, part, size, at);
    if (!start) return;
    VF_PUSH(reader->made, (read_buffer){part, family.parts, family.count, family.owner, size});
    if (!is_output) read_tapes_contents(reader, part, start, size);
}

/* The buffers stand in the answer in the call's order, so the search goes on from the last. */
static const vf_tape_buffer *read_path(vf_tape_reader *reader, size_t *next) {
    const vf_tape_call *call = reader->answered;
    const size_t length = (peek_on_tape(reader), strcspn(reader->at, " \t=+"));
    for (size_t tries = call->buffers.count; tries-- > 0;) {
        const vf_tape_buffer *it = &call->buffers.items[(*next)++ % call->buffers.count];
        if (it->path_length == length &&
            memcmp(call->paths.items + it->path, reader->at, length) == 0)
            return reader->at += length, it;
    }
    return refuse_unexpected(reader, "", "one of the call's buffers"), NULL;
}

static void read_place_in_call(vf_tape_reader *reader, char *at) {
    const vf_tape_buffer *buffer = read_path(reader, &(size_t){0});
    expect_character(reader, '+');
    const size_t offset = read_size(reader);
    if (!buffer) return;
    if (offset > buffer->size)
        vf_tape_refuse(reader, "%s has only %zu bytes", buffer->part->name, buffer->size);
    const char *pointer = reader->problem.count ? NULL : buffer->start + offset;
    memcpy(at, (const void *)&pointer, sizeof pointer);
}

static void read_pointer(vf_tape_reader *reader, const vf_twin_part *part, tapes_family family,
                         char *at) {
    if (vf_tape_accept_word(reader, "NULL"))
        memset(at, 0, sizeof(void *));
    else if (reader->answered && accept_character(reader, '@'))
        read_place_in_call(reader, at);
    else if (part->item ? part->pointee->mark == VF_DETAIL_AS_STRING
                        : part->type.kind == VF_DETAIL_KIND_TEXT)
        read_text(reader, part, at);
    else if (part->item)
        read_new_buffer(reader, part, family, at);
    else
        refuse_unexpected(reader, "NULL for the unmarked pointer ", name_on_tape(part));
}

/* Reads `name = value` for each of the parts, with `lead` before each name. */
static void read_named_parts(vf_tape_reader *reader, tapes_family family, char lead) {
    for (size_t i = 0; i < family.count && !reader->problem.count; i++) {
        const vf_twin_part *part = &family.parts[i];
        if ((i > 0 && !accept_character(reader, ',')) ||
            (lead && !accept_character(reader, lead)) || !vf_tape_accept_word(reader, part->name))
            refuse_unexpected(reader, lead ? "the member ." : "the argument ", part->name);
        expect_character(reader, '=');
        read_part(reader, part, family);
    }
}

static void read_item(vf_tape_reader *reader, const vf_twin_part *part, tapes_family family,
                      char *at) {
    if (part->type.kind == VF_DETAIL_KIND_CHARS) {
        const size_t size = read_string_into(reader, name_on_tape(part), at, part->type.size);
        memset(at + size, 0, part->type.size - size);
    } else if (part->role == VF_TWIN_VALUE) {
        vf_tape_read_number(reader, &part->type, at);
    } else if (part->members) {
        expect_character(reader, '{');
        if (read_deeper(reader))
            read_named_parts(reader, (tapes_family){part->members->parts, part->members->count, at},
                             '.');
        expect_character(reader, '}');
        reader->depth--;
    } else if (part->role == VF_TWIN_UNKNOWN) {
        vf_tape_refuse(reader, "%s has a type with no VF_STRUCT or VF_TWIN here",
                       name_on_tape(part));
    } else if (reader->answered && vf_tape_accept_word(reader, "_")) {
        return;
    } else if (part->role == VF_TWIN_RESOURCE) {
        store_named_resource(
            reader,
            vf_tape_accept_word(reader, "none") ? NULL : read_resource_name(reader, part->twin),
            at);
    } else {
        read_pointer(reader, part, family, at);
    }
}

static void read_part(vf_tape_reader *reader, const vf_twin_part *part, tapes_family family) {
    const size_t count = vf_type_item_count(&part->type);
    char *at = family.owner + part->offset;
    if (count == 1) {
        read_item(reader, part, family, at);
    } else if (vf_tape_is_byte(part)) {
        if (read_string_into(reader, name_on_tape(part), at, count) < count)
            vf_tape_refuse(reader, "%s needs all its %zu bytes", name_on_tape(part), count);
    } else if (read_deeper(reader)) {
        for (size_t i = 0; i < count && !reader->problem.count; i++) {
            expect_character(reader, i ? ',' : '[');
            read_item(reader, part, family, at + i * part->type.size);
        }
        expect_character(reader, ']');
        reader->depth--;
    }
}

/* ---- Sizes. A provider trusts a length, so a buffer must have just the size that its mark gives.
 * ---- */

/* A length such as `*size` can't be worked out if the tape has NULL for that pointer. */
static void refuse_null_in_length(vf_tape_reader *reader, const read_buffer *buffer) {
    const vf_twin_part *part = buffer->part;
    for (const vf_twin_part *it = buffer->siblings; it < buffer->siblings + buffer->sibling_count;
         it++)
        if (vf_kind_is_address(vf_kind_of(&it->type)) &&
            !vf_pointer_at(buffer->owner + it->offset) && vf_tape_length_needs(part, it) &&
            !strchr(part->marking ? part->marking->spelling : part->name + strlen(part->name) + 1,
                    '?'))
            vf_tape_refuse(reader, "the length of %s needs %s, which is NULL", part->name,
                           it->name);
}

static void check_sizes(vf_tape_reader *reader, const vf_twin_plan *plan, char *record) {
    for (size_t i = 0; i < reader->made.count && !reader->problem.count; i++)
        refuse_null_in_length(reader, &reader->made.items[i]);
    if (plan && !reader->problem.count) plan->method->measure(record, VF_LOAD(uint64_t *, record));
    for (size_t i = 0; i < reader->made.count && !reader->problem.count; i++) {
        const read_buffer *it = &reader->made.items[i];
        const size_t size = vf_twin_buffer_size(it->part, it->owner);
        if (size != it->size)
            vf_tape_refuse(reader, "%s has %zu bytes, but its mark gives it %zu", it->part->name,
                           it->size, size);
    }
}

/* ---- Calls and answers ---- */

static const vf_twin_plan *read_method_of(vf_tape_reader *reader, const vf_detail_twin_type *type) {
    expect_character(reader, '.');
    for (size_t i = 0; i < type->method_count; i++)
        if (vf_tape_accept_word(reader, type->methods[i]->signature.name))
            return vf_twin_plan_of(type, type->methods[i]);
    const size_t length = length_of_word(reader);
    vf_tape_refuse(reader, "%s has no method `%.*s`", type->name, (int)(length < 80 ? length : 80),
                   reader->at);
    return NULL;
}

const vf_twin_plan *vf_tape_read_method(vf_tape_reader *reader) {
    const size_t length = length_of_word(reader);
    const char *name = vf_arena_copy(&reader->scratch, reader->at, length);
    const vf_detail_twin_type *type =
        length ? vf_twin_type_named(name, reader->tape->root->type->source) : NULL;
    reader->at += length;
    if (!type) vf_tape_refuse(reader, "the type `%.80s` has no VF_TWIN in this program", name);
    return type ? read_method_of(reader, type) : NULL;
}

static void begin_reading(vf_tape_reader *reader, const vf_tape_call *answered) {
    reader->answered = answered;
    reader->made.count = reader->size_made = reader->depth = 0;
}

const vf_twin_plan *vf_tape_read_call(vf_tape_reader *reader, char **records) {
    begin_reading(reader, NULL);
    vf_tape_resource *self = read_resource_name(reader, NULL);
    const vf_twin_plan *plan = self ? read_method_of(reader, self->stand_in->type) : NULL;
    if (!plan) return NULL;
    const size_t size = plan->signature.call_size, count = plan->signature.parameter_count;
    char *record =
        memset(vf_arena_take(&reader->scratch, 3 * size, plan->signature.call_alignment), 0, size);
    uint64_t *lengths =
        vf_arena_take(&reader->scratch, (count + 1) * sizeof *lengths, sizeof *lengths);
    memcpy(record, (const void *)&lengths, sizeof lengths);
    store_named_resource(reader, self, record + plan->parts[0].offset);
    expect_character(reader, '(');
    read_named_parts(reader, (tapes_family){plan->parts + 1, count - 1, record}, '\0');
    expect_character(reader, ')');
    check_sizes(reader, plan, record);
    *records = record;
    return reader->problem.count ? NULL : plan;
}

static void read_outputs(vf_tape_reader *reader) {
    for (size_t next = 0; accept_character(reader, ',');) {
        const vf_tape_buffer *buffer = read_path(reader, &next);
        expect_character(reader, '=');
        if (buffer && !(buffer->part->item && buffer->part->is_writable))
            vf_tape_refuse(reader, "%s is const, so a call can't write to it", buffer->part->name);
        if (buffer && !reader->problem.count)
            read_tapes_contents(reader, buffer->part, buffer->start, buffer->size);
    }
}

static void read_remark(vf_tape_reader *reader, vf_tape_ending *ending) {
    if (vf_tape_accept_word(reader, "errno")) {
        vf_tape_read_number(reader, vf_tape_errno_type(), &ending->error);
        ending->sets_errno = true;
    } else if (vf_tape_accept_word(reader, "disposes")) {
        const vf_tape_resource *named = read_resource_name(reader, NULL);
        if (named) named->stand_in->is_spent = true;
    } else if (vf_tape_accept_word(reader, "times")) {
        const size_t times = read_size(reader);
        if (times == 0 || times > INT32_MAX)
            vf_tape_refuse(reader, "`times` must be from 1 to %ld", (long)INT32_MAX);
        ending->times = (uint32_t)times;
    } else {
        refuse_unexpected(reader, "", "`errno`, `disposes` or `times`");
    }
}

/* An enumerator may be named `panic` too, but no word follows it. */
static bool accept_panic(vf_tape_reader *reader) {
    const char *start = reader->at;
    if (vf_tape_accept_word(reader, "panic") && length_of_word(reader)) return true;
    reader->at = start;
    return false;
}

vf_tape_ending vf_tape_read_answer(vf_tape_reader *reader, const vf_tape_call *call) {
    const vf_twin_plan *plan = call->method->plan;
    const vf_twin_part *result = vf_twin_result(plan);
    vf_tape_ending ending = {.times = 1};
    begin_reading(reader, call);
    if (!accept_character(reader, '-') || !accept_character(reader, '>'))
        refuse_unexpected(reader, "", "`->` and the answer");
    if (accept_panic(reader)) {
        vf_tape_read_number(reader, vf_tape_panic_type(plan), &ending.panic);
        if (ending.panic <= VF_OK || ending.panic > VF_ERR_AMBIGUOUS)
            vf_tape_refuse(reader, "a panic needs a vf_status other than VF_OK");
    } else if (result->type.size) {
        read_part(reader, result, (tapes_family){result, 1, call->record});
    } else if (!vf_tape_accept_word(reader, "void")) {
        refuse_unexpected(reader, "", "`void`");
    }
    read_outputs(reader);
    check_sizes(reader, NULL, NULL);
    while (accept_character(reader, ';')) read_remark(reader, &ending);
    vf_tape_read_end_of_line(reader);
    return ending;
}

void vf_tape_reader_free(vf_tape_reader *reader) {
    vf_text_free(&reader->problem);
    vf_heap_free(reader->resources.items);
    vf_heap_free(reader->made.items);
    vf_arena_clear(&reader->scratch);
}
