/* Which pointers a mock may read. C's types don't say, so this goes by types and names together.
 * In doubt it leaves a pointer alone, because a wrong mark reads past the caller's memory. */
#include <ctype.h>

#include "tools/mock/mock.h"

/* ---- Hints: what the words in a name suggest ---- */

typedef enum {
    HINT_BYTE_COUNT = 1 << 0,
    HINT_ITEM_COUNT = 1 << 1,
    HINT_LIMIT = 1 << 2, /* The number may be a length, or only a bound on one. */
    HINT_ANY_LENGTH = HINT_BYTE_COUNT | HINT_ITEM_COUNT | HINT_LIMIT,
    HINT_NO_LENGTH = 1 << 3,
    HINT_END = 1 << 4,
    HINT_BUFFER = 1 << 5,
    HINT_CONTENT = 1 << 6,
    HINT_LABEL = 1 << 7,   /* The text is a path or the like. */
    HINT_ADDRESS = 1 << 8, /* The pointer may not be readable. */
    HINT_FILLER = 1 << 9,  /* The word says nothing, as a Hungarian prefix does. */
    HINT_UNKNOWN_WORD = 1 << 10,
    HINT_WORDS = 1 << 11, /* An array of char holds text. */
    HINTS_ARE_KNOWN = 1 << 12
} hint;

enum { LONGEST_WORD = 24 };

static const struct {
    hint meaning;
    const char *words;
} vocabulary[] = {
    {HINT_BYTE_COUNT, "len length size sz nbyte nbytes amt amount cb"},
    {HINT_BYTE_COUNT | HINT_BUFFER, "byte bytes buflen bufsize datalen"},
    {HINT_ITEM_COUNT, "n nb nr num number count cnt nmemb nitems nelem items elements"},
    {HINT_LIMIT, "l max min most cap capacity room cch chars characters width bits total left "
                 "remaining avail available used stride span extent"},
    {HINT_LIMIT | HINT_END, "limit end last stop"},
    {HINT_NO_LENGTH, "flag flags oflag mode fd dirfd level x y z id type kind index idx value val "
                     "port timeout ms option options opt priority prio line row col column code "
                     "status error err color colour base op depth pin channel baud baudrate "
                     "version enable enabled force uid gid owner perm permissions age"},
    {HINT_END, "e to tail endp endptr eptr finish until"},
    {HINT_BUFFER, "buf buff buffer data begin beg start first block chunk raw"},
    {HINT_CONTENT, "src source in input msg message payload packet frame tx blob"},
    {HINT_LABEL, "path pathname file filename fname dir dirname url uri host hostname"},
    {HINT_WORDS | HINT_UNKNOWN_WORD,
     "text txt str string label title caption description desc comment note reason author email"},
    {HINT_ADDRESS, "addr address mem memory region page sector flash reg base"},
    {HINT_FILLER, "i u x w p z us ul ux dw ui uc pc pv puc lp of"},
};

void begin_hints(void) {
    name *word;
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++)
        for (const char *list = vocabulary[i].words; (word = next_listed(&list));)
            word->hints |= (uint16_t)(vocabulary[i].meaning | HINTS_ARE_KNOWN);
}

/* A word outside the vocabulary may still be two run together, as `keylen` is. */
static unsigned hints_of_word(const char *word, size_t length) {
    const name *known = name_spelled(word, length);
    if (known->hints) return known->hints;
    const bool has_length = strstr(word, "len") || strstr(word, "siz") || strstr(word, "count") ||
                            strstr(word, "cnt") || strstr(word, "num") || strstr(word, "byte") ||
                            strstr(word, "char") || strstr(word, "max");
    return HINT_UNKNOWN_WORD | (has_length ? HINT_LIMIT : 0) |
           (strstr(word, "buf") ? HINT_BUFFER : 0) | (strstr(word, "name") ? HINT_WORDS : 0);
}

static bool is_lower(char c) { return islower((unsigned char)c); }
static bool is_upper(char c) { return isupper((unsigned char)c); }

/* Returns the hints of all the words in a name such as `max_len` or `pcTaskName`, or 0 for NULL. */
static unsigned hints_of(name *subject) {
    if (!subject) return 0;
    if (subject->hints) return subject->hints;
    unsigned hints = HINTS_ARE_KNOWN;
    for (const char *at = subject->chars; *at;) {
        char word[LONGEST_WORD + 1];
        size_t length = 0;
        for (; is_upper(*at) && length < LONGEST_WORD && !(length && is_lower(at[1])); at++)
            word[length++] = (char)tolower((unsigned char)*at);
        for (; is_lower(*at) && length < LONGEST_WORD; at++) word[length++] = *at;
        word[length] = '\0';
        if (length)
            hints |= hints_of_word(word, length);
        else
            at++;
    }
    subject->hints = (uint16_t)hints;
    return hints;
}

bool is_named_as_buffer(const declaration *item) { return hints_of(item->name) & HINT_BUFFER; }

bool is_named_as_text(const declaration *item) {
    return hints_of(item->name) & (HINT_WORDS | HINT_LABEL);
}

/* ---- Marks ---- */

static type_kind kind_of(const c_type *type) { return resolved(type)->kind; }

static type_kind innermost_kind(const c_type *type) {
    for (int level = 0; level < 2 && pointee_of(type); level++) type = pointee_of(type);
    return kind_of(type);
}

static bool points_at_constant(const c_type *type) {
    const c_type *pointee = pointee_of(type);
    if (!pointee) return false;
    const trait_set of_array = kind_of(type) == TYPE_ARRAY ? traits_of(type) : 0;
    return ((traits_of(pointee) | of_array) & (IS_CONST | IS_VOLATILE | IS_ATOMIC)) == IS_CONST;
}

bool is_text(const c_type *type) {
    return points_at_constant(type) && kind_of(pointee_of(type)) == TYPE_CHAR;
}

static bool is_output_buffer(const declaration *item) {
    return item && pointee_of(item->type) && !is_text(item->type) &&
           kind_of(pointee_of(item->type)) <= TYPE_BYTE;
}

static bool may_be_end(const declaration *other, const declaration *item) {
    if (!pointee_of(other->type) || function_of(other->type)) return false;
    if (!other->name) return innermost_kind(other->type) == innermost_kind(item->type);
    return hints_of(other->name) & HINT_END;
}

static bool may_be_length(const declaration *other, const declaration *previous,
                          const declaration *item) {
    const c_type *number = pointee_of(other->type) ? pointee_of(other->type) : other->type;
    const type_kind kind = kind_of(number);
    const bool is_small = kind == TYPE_BYTE && number == other->type;
    const bool is_unknown =
        kind == TYPE_OPAQUE && strcmp(resolved(number)->words->chars, "__builtin_va_list") != 0;
    if (kind != TYPE_INTEGER && !is_unknown && !is_small) return false;
    /* In load(path, buffer, size), the size is the buffer's. */
    if (hints_of(item->name) & HINT_LABEL && previous != item && is_output_buffer(previous))
        return false;
    const unsigned hints = hints_of(other->name);
    return !other->name || traits_of(number) & IS_SIZE || hints & HINT_ANY_LENGTH ||
           (previous == item && !(hints & HINT_NO_LENGTH));
}

/* Whether something beside the pointer may say how far it reaches, which could be nowhere. */
static bool may_have_extent(const declaration *item, const declaration *siblings) {
    if (hints_of(item->name) & HINT_END) return true;
    for (const declaration *other = siblings, *previous = NULL; other; other = other->next) {
        if (other != item && (may_be_end(other, item) || may_be_length(other, previous, item)))
            return true;
        previous = other;
    }
    return false;
}

/* Returns the hints of a length's name. If that begins or ends with the pointer's name, as
 * `key_len` does with `key`, that part is left out and `*names_pointer` is set. */
static unsigned hints_apart_from(const name *length, const name *pointer, bool *names_pointer) {
    const char *stem = pointer->chars + strspn(pointer->chars, "_");
    const char *at = *stem ? strcasestr(length->chars, stem) : NULL;
    const bool is_at_edge =
        at && (at == length->chars + strspn(length->chars, "_") || !at[strlen(stem)]);
    *names_pointer = is_at_edge && strlen(stem) > 1;
    if (!*names_pointer) return hints_of(name_spelled(length->chars, length->length));
    return hints_of(
        name_printed("%.*s_%s", (int)(at - length->chars), length->chars, at + strlen(stem)));
}

static bool is_plural(const name *word) {
    const char *end = word->chars + word->length;
    return word->length > 2 && end[-1] == 's' && end[-2] != 's' && end[-2] != 'u';
}

static bool is_integer(const declaration *item) {
    return item && (kind_of(item->type) == TYPE_INTEGER || kind_of(item->type) == TYPE_BYTE);
}

/* Gives a mark only if the next parameter is plainly the pointer's exact length, and the one after
 * that is no length too. */
static mark mark_with_length(const declaration *item) {
    const declaration *length = item->next;
    if (!is_integer(length) || !length->name || !item->name) return MARK_NONE;
    if (is_integer(length->next) && hints_of(length->next->name) & HINT_ANY_LENGTH)
        return MARK_NONE;
    bool names_pointer;
    const unsigned own = hints_of(item->name);
    const unsigned hints = hints_apart_from(length->name, item->name, &names_pointer);
    const bool is_of_something_else =
        hints & (HINT_UNKNOWN_WORD | HINT_CONTENT | HINT_LABEL) ||
        (hints & (HINT_NO_LENGTH | HINT_FILLER)) == HINT_NO_LENGTH ||
        (hints & HINT_BUFFER && !(own & HINT_BUFFER) && !strcasestr(length->name->chars, "byte"));
    if (own & HINT_ADDRESS || is_of_something_else || hints & HINT_LIMIT ||
        !(hints & HINT_ANY_LENGTH))
        return MARK_NONE;
    const bool counts_items = !(hints & HINT_BYTE_COUNT);
    const c_type *pointee = resolved(pointee_of(item->type));
    switch (pointee->kind) {
    case TYPE_BYTE: return MARK_BYTES;
    /* The length of text is often only a limit, as it is for strncmp. */
    case TYPE_CHAR: return own & HINT_BUFFER ? MARK_BYTES : MARK_NONE;
    case TYPE_VOID:
        return names_pointer || own & (HINT_BUFFER | HINT_CONTENT) ? MARK_BYTES : MARK_NONE;
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return counts_items && (names_pointer || is_plural(item->name)) ? MARK_COUNTED : MARK_NONE;
    case TYPE_STRUCT:
        return counts_items && names_pointer && pointee->record->is_described ? MARK_COUNTED
                                                                              : MARK_NONE;
    default: return MARK_NONE;
    }
}

mark safe_mark(const declaration *item, const declaration *siblings) {
    if (!points_at_constant(item->type)) return MARK_NONE;
    const bool has_bound = resolved(item->type)->traits & HAS_FIXED_BOUND;
    if (may_have_extent(item, siblings)) return mark_with_length(item);
    const c_type *pointee = resolved(pointee_of(item->type));
    /* Callers pass short literals for a `const char name[32]`. */
    if (pointee->kind == TYPE_CHAR)
        return has_bound || hints_of(item->name) & (HINT_BUFFER | HINT_ADDRESS) ? MARK_NONE
                                                                                : MARK_STRING;
    if (pointee->kind == TYPE_STRUCT)
        return pointee->record->is_described ? MARK_POINTEE : MARK_NONE;
    return has_bound && pointee->kind <= TYPE_NUMBER ? MARK_POINTEE : MARK_NONE;
}
