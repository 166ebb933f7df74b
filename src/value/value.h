/* Types and values, as assertions, mocks, twins and generated data all see them.
 *
 * A *value* is one number, text, pointer or resource. An *object* is memory that a vf_detail_type
 * describes: a value, an array or a struct. The functions on objects read the text that a char
 * pointer in them points at. Each source file below calls only those before it. */
#ifndef VFAKE_VALUE_VALUE_H
#define VFAKE_VALUE_VALUE_H

#include <string.h>

#include <vfake/check/containers.h>
#include <vfake/check/text.h>
#include <vfake/detail/marks.h>

/* Where a char array comes from, which decides whether the bytes after its first NUL count. */
typedef enum vf_text_origin {
    VF_TEXT_IN_BUFFER,   /* The rest may be stale, or never have been written. */
    VF_TEXT_IN_CONSTANT, /* The rest is meant, unless it is all zeroes. */
    VF_TEXT_IN_LITERAL
} vf_text_origin;

typedef struct vf_value {
    vf_detail_kind kind;     /* never CHARS, which is read as TEXT */
    unsigned char real_size; /* of a real's own type, so that it prints with no false digits */
    unsigned char origin;    /* a vf_text_origin, for text that has a limit */
    bool is_bytes;           /* The text has just `text_limit` bytes, NULs among them. */
    uint32_t text_limit;     /* the size of the char array that the text stands in, or 0 */
    union {
        int64_t as_signed;
        uint64_t as_unsigned; /* bools too */
        long double real;
        const char *text;
        const void *pointer;
        vf_resource resource;
    };
} vf_value;

static inline vf_detail_kind vf_kind_of(const vf_detail_type *type) {
    return type->kind < 8 || type->kind == VF_DETAIL_KIND_CHARS ? (vf_detail_kind)type->kind
                                                                : VF_DETAIL_KIND_OPAQUE;
}

static inline bool vf_kind_is_integer(vf_detail_kind kind) {
    return kind == VF_DETAIL_KIND_SIGNED || kind == VF_DETAIL_KIND_UNSIGNED ||
           kind == VF_DETAIL_KIND_BOOL;
}

static inline bool vf_kind_is_number(vf_detail_kind kind) {
    return vf_kind_is_integer(kind) || kind == VF_DETAIL_KIND_REAL;
}

static inline bool vf_kind_is_address(vf_detail_kind kind) {
    return kind == VF_DETAIL_KIND_TEXT || kind == VF_DETAIL_KIND_POINTER;
}

static inline bool vf_value_is_negative(const vf_value *integer) {
    return integer->kind == VF_DETAIL_KIND_SIGNED && integer->as_signed < 0;
}

static inline size_t vf_type_item_count(const vf_detail_type *type) {
    return type->array_size ? type->array_size / type->size : 1;
}

static inline bool vf_type_is_described_struct(const vf_detail_type *type) {
    return type->members && vf_kind_of(type) == VF_DETAIL_KIND_OPAQUE;
}

/* ---- spelling.c ---- */

/* Reading source text that a macro has made into a string, for what C itself can't tell: the name
 * of a type, or which members a designated initialiser names. The preprocessor has made each
 * comment and each run of white space into one space. No function here reads past the text's end.
 */

/* A token is a name, a number, a quoted literal, a digraph or any other character. */
const char *vf_next_token(const char *token);

/* The next token, or if this one opens a bracket, the token after the one that closes it. */
const char *vf_skip_group(const char *token);

/* The token's first character, or the bracket that it stands for if it is a digraph. */
char vf_punctuator_at(const char *token);

size_t vf_token_length(const char *token);

bool vf_are_same_token(const char *a, const char *b);

bool vf_is_word_character(char character);

/* Whether the token closes a bracket, or is the end of the text. */
bool vf_ends_list(const char *token);

/* Whether one of the string literals in the spelling begins with the text, and then holds a NUL. */
bool vf_spells_past_nul(const char *spelling, const char *text);

/* ---- spelling.c: types. The *base type* of `const struct item *` is `struct item`. ---- */

/* The first token of the text that is not `const`, `volatile` or a part of `::`. */
const char *vf_skip_qualifiers(const char *spelling);

/* The same, but also past `struct`, `union`, `enum` and namespaces: the word that names the base
 * type. */
const char *vf_type_word(const char *spelling);

/* Whether two spellings have the same base type, with or without `struct` and its like. */
bool vf_type_names_agree(const char *a, const char *b);

/* Adds the spelling without its qualifiers, and with a space only between two words. */
void vf_type_key_add(vf_text *key, const char *spelling);

/* ---- spelling.c: arguments ---- */

/* Up to the comma that ends the argument, the brace that ends its list, or the end of the text. */
size_t vf_argument_length(const char *argument);

/* The start of the next argument, or else the end of the list. */
const char *vf_next_argument(const char *argument);

/* The argument of that index in a call such as "VF_ASSERT_EQ(a, b)", or NULL if it is no call. */
const char *vf_argument_of_call(const char *call, int index);

#define VF_CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* Whether the argument has only numbers, characters, operators, casts, names in capitals, and
 * sizeof and its kin. */
bool vf_spells_constant(const char *argument);

/* Whether the whole argument is the address of a literal, as a pointer that is not spelled as text:
 * (uint8_t *)"a", &(point){0} or (int[]){1}. */
bool vf_spells_literal_address(const char *argument);

typedef enum vf_naming {
    VF_NAMES_OTHER,
    VF_NAMES_WHOLE, /* the member, or one that holds it */
    VF_NAMES_PART,
    VF_NAMES_NOTHING /* it has no designator */
} vf_naming;

/* How an argument such as `.home.city = x` bears on a member such as "home". */
vf_naming vf_argument_names(const char *argument, const char *member);

/* The first item of the braced list that the argument assigns, or NULL if it assigns none. */
const char *vf_argument_list(const char *argument);

/* ---- describe.c ---- */

/* A catalog finds what one macro, such as VF_STRUCT or VF_MOCK, has declared, by the spelling of a
 * type. Only the base type counts. A zeroed catalog is empty. Constructors fill it, so reading it
 * needs no lock. */
typedef struct vf_catalog {
    vf_table newest; /* has one entry for each base type */
} vf_catalog;

typedef struct vf_catalog_entry {
    vf_entry in_table;
    const struct vf_catalog_entry *older; /* for the same base type, or NULL */
    const char *spelling;
    const char *source; /* the vf_detail_source of the declaration */
    const void *declaration;
} vf_catalog_entry;

/* The last three arguments must last as long as the program. */
void vf_catalog_add(vf_catalog *catalog, const char *spelling, const char *source,
                    const void *declaration);

/* NULL if nothing is declared for the type, or if the spelling is NULL. */
const vf_catalog_entry *vf_catalog_newest(const vf_catalog *catalog, const char *spelling);

/* Source files may mean different types by one name. This gives the declaration from `source` if
 * there is one, or else the newest, or else NULL. `source` may be NULL. */
const void *vf_catalog_find(const vf_catalog *catalog, const char *spelling, const char *source);

/* The member's type, with the description that VF_STRUCT named for it. */
vf_detail_type vf_type_of_member(const vf_detail_member *member);

/* Whether it is, or holds, a pointer that is followed: text, or a member that has a mark. */
bool vf_type_has_targets(const vf_detail_type *type);

/* The described type of each item behind a marked pointer. */
vf_detail_type vf_item_type(const vf_detail_pointee *pointee, const char *source);

/* The bytes that a length stands for, or SIZE_MAX if no object has that many. A product of mixed
 * signs would need a function that libgcc lacks. */
static inline size_t vf_size_of_items(const vf_detail_pointee *pointee, uint64_t length) {
    uint64_t size = 0;
    const bool wraps = __builtin_mul_overflow(length, (uint64_t)pointee->size, &size);
    return wraps || size > PTRDIFF_MAX ? SIZE_MAX : (size_t)size;
}

/* Marked members may lead through a list, but only this far. */
enum { VF_DEEPEST_MARK = 1000 };
#define VF_TOO_DEEP                                                                          \
    "leads through more than 1,000 marked pointers; is it a ring? Mark one that leads back " \
    "VF_BYTES(0)"

#define VF_LENGTH_MOVES                                                                           \
    "has a length that depends on where its bytes lie, so they can't be copied; give the length " \
    "as a count"

static inline bool vf_marking_is_shared(const vf_detail_marking *marking) {
    return strcmp(marking->spelling, "(0)") == 0;
}

/* Whether the member has a mark that assertions and mocks follow. VF_STRING makes it text instead,
 * and VF_BYTES(0) leaves it an address. */
static inline bool vf_member_is_buffer(const vf_detail_member *member) {
    const vf_detail_pointee *pointee = member->marking ? member->marking->pointee : NULL;
    return pointee && pointee->mark != VF_DETAIL_AS_STRING &&
           !vf_marking_is_shared(member->marking);
}

/* The items behind such a member of the struct at `owner`, as an array. What VF_BYTES marks is
 * bytes, unless it is just one described struct. If it can't be followed at that depth, this fails
 * the test and gives a type whose size is 0. */
vf_detail_type vf_items_of_member(const vf_detail_member *member, const void *owner,
                                  unsigned depth);

/* Whether the test accepts the items behind every such member, at any depth. Firmware has no room
 * for the search, so there it is always true. */
typedef bool vf_items_test(const vf_detail_type *items, void *context);
bool vf_all_marked_items(const vf_detail_type *type, vf_items_test *test, void *context);

/* The type with the members that VF_STRUCT or VF_ENUM gave for its name, if either did. The name is
 * a spelling such as "const struct item *", of which only the base type counts. Translation units
 * may differ about a name, so only a description from `source` counts. */
vf_detail_type vf_type_described(vf_detail_type type, const char *source);

/* The same, or else with another translation unit's description, on which no verdict may rest. */
vf_detail_type vf_type_as_printed(vf_detail_type type, const char *source);

/* The described struct that is spelled so, or that the spelling points straight at; or NULL. */
const vf_detail_type *vf_struct_named(const char *spelling, const char *source);

/* Whether the member may be all that is listed of a union, whose other members use its bytes. */
bool vf_member_stands_for_union(const vf_detail_type *owner, const vf_detail_member *member);

/* Whether another listed member, of another kind, has some of the same bytes. */
bool vf_member_is_overlaid(const vf_detail_type *owner, const vf_detail_member *member);

/* Returns false, with the reason, if a union may hold something else where the type has text. */
bool vf_type_can_be_followed(const vf_detail_type *type, vf_text *problem);

/* The same, and also if the layout shows that a description leaves a member out. */
bool vf_type_is_complete(const vf_detail_type *type, vf_text *problem);

/* ---- compare.c: to and from memory ---- */

/* The bits of an integer of 1, 2, 4 or 8 bytes, with zeroes above them. */
static inline uint64_t vf_load_bits(const void *at, size_t size) {
#define VF_LOAD(type, at) (*(type *)__builtin_memcpy(&(type){0}, at, sizeof(type)))
    if (size == 4) return VF_LOAD(uint32_t, at);
    if (size == 8) return VF_LOAD(uint64_t, at);
    return size == 1 ? VF_LOAD(uint8_t, at) : VF_LOAD(uint16_t, at);
}

/* The same integer, with its sign extended to 64 bits. */
static inline uint64_t vf_load_signed(const void *at, size_t size) {
    const uint64_t sign = UINT64_C(1) << (size * 8 - 1);
    return (vf_load_bits(at, size) ^ sign) - sign;
}

/* Reads one item of that type. It follows no pointer. */
vf_value vf_value_read(const vf_detail_type *type, const void *at);

vf_value vf_text_value(const char *text, vf_detail_extent extent);

/* As vf_value_read for a macro's argument, where a char pointer may have decayed from an array. */
static inline vf_value vf_operand_read(const vf_detail_type *type, const void *at) {
    return type->kind == VF_DETAIL_KIND_TEXT
               ? vf_text_value(VF_LOAD(const char *, at), type->array_size)
               : vf_value_read(type, at);
}

static inline bool vf_is_wide_literal(vf_detail_kind kind, vf_detail_extent extent) {
    return extent & VF_DETAIL_LITERAL &&
           (kind != VF_DETAIL_KIND_TEXT || extent < VF_DETAIL_ONE_CHAR);
}

#define VF_WIDE_LITERAL "a wide literal is no text here, and its address equals nothing"

#define VF_BINARY_BUFFER                                                                          \
    "the part's array holds no text and goes on past a NUL; make it const for all of its bytes, " \
    "or "                                                                                         \
    "cast it to const char * for those before the NUL"

#define VF_MEANT_FIRST_ITEM \
    "this compares an address with NULL: for text or an array, compare its first item\n"

/* Writes a number as that type. Returns false if it doesn't fit. A real may be rounded. */
bool vf_value_write(const vf_value *number, const vf_detail_type *type, void *at);

/* Converts any number. A large integer may be rounded. */
long double vf_value_as_real(const vf_value *number);

/* Gives the integer that is the real without its fraction, or false if 64 bits hold none. */
bool vf_value_whole_part(long double real, vf_value *whole);

size_t vf_value_text_length(const vf_value *text);

/* Makes a literal or a const array into bytes if it goes on past a NUL. Returns whether the value
 * is now bytes.
 */
bool vf_value_extend(vf_value *text);

/* The same for any char array, but only if what stands before the NUL is no plain text. */
bool vf_value_extend_if_binary(vf_value *text);

/* Makes a char array into bytes. It drops the zeroes at the array's end, but never shortens the
 * array below `least` bytes.
 */
void vf_value_take_as_bytes(vf_value *text, size_t least);

/* Readies two values to be compared: both become bytes if the expected text goes on past a NUL, or
 * a literal does. Returns false if the other is then a char pointer, whose size is unknown. */
bool vf_values_pair(vf_value *actual, vf_value *expected);

/* These two give the right answer under -ffast-math and valgrind, where isnan and isinf don't. */
bool vf_real_is_nan(long double real);
bool vf_real_is_infinite(long double real);

/* ---- compare.c: values ---- */

/* The mocks set this function. For a pointer into a history's copy of an argument, it gives the
 * address that the caller passed. */
extern const void *(*_Atomic vf_address_finder)(const void *pointer);

/* The address that the pointer is compared and printed as. */
const void *vf_address_meant(const void *pointer);

/* A relation holds if it shares a bit with the order. None does with VF_INCOMPARABLE. */
typedef enum vf_order {
    VF_INCOMPARABLE = 0,
    VF_ORDER_LESS = VF_DETAIL_IS_LESS,
    VF_ORDER_EQUAL = VF_DETAIL_IS_EQUAL,
    VF_ORDER_GREATER = VF_DETAIL_IS_GREATER,
    VF_UNORDERED = 8 /* unequal, but neither less nor greater */
} vf_order;

static inline bool vf_relation_holds(vf_detail_relation relation, vf_order order) {
    return ((unsigned)relation & (unsigned)order) != 0;
}

/* The order is exact, across sign, width, and integer against real. Two texts are compared by their
 * contents. A pointer can be compared with a number only if that is 0. */
vf_order vf_value_compare(const vf_value *a, const vf_value *b);

vf_order vf_bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size);

/* Whether `other` would equal `actual` once converted to the actual's type, which has that size. */
bool vf_value_converts_to(const vf_value *other, const vf_value *actual, size_t size);

/* How far apart two numbers are. It is exact between integers. */
vf_value vf_value_distance(const vf_value *a, const vf_value *b);

/* Whether the two differ by at most the tolerance. It is false unless all three are numbers and the
 * tolerance is 0 or more. */
bool vf_value_is_near(const vf_value *actual, const vf_value *expected, const vf_value *tolerance);

/* ---- compare.c: objects ---- */

typedef struct vf_difference {
    vf_text path;                  /* such as "at.z" or "ids[2]"; empty for the whole object */
    vf_detail_type type;           /* of the part that differs */
    const char *actual, *expected; /* where that part stands in each object */
} vf_difference;

/* Reads one item of each object. A char array is bytes if the expected one goes on past a NUL. */
void vf_read_parts(const vf_detail_type *type, const void *actual_at, const void *expected_at,
                   vf_value *actual, vf_value *expected);

/* Whether all parts of `a` are equal to those of the expected `b`. If not, it fills `first`, unless
 * that is NULL. The caller frees the path. An opaque part that has no description is never equal.
 */
bool vf_objects_equal(const vf_detail_type *type, const void *a, const void *b,
                      vf_difference *first);

#define VF_SIZE_OF_TEXT SIZE_MAX

/* `pointer` is the place of a pointer to `size` bytes, or to text. It may hold NULL. The visitor
 * may store a copy's address there, and the visit then goes on in that copy. */
typedef void vf_target_visitor(void *pointer, size_t size, void *context);

/* Visits each pointer in the object that is followed, an outer one before those that it leads to.
 */
void vf_object_visit_targets(const vf_detail_type *type, void *at, vf_target_visitor *visit,
                             void *context);

/* Gives a reason, unless there is one, if a mark in the objects leads to a struct that has no
 * description. Its padding and its pointers would be compared as bytes. */
void vf_refuse_unknown_targets(vf_text *problem, const vf_detail_type *type, const void *objects);

/* ---- print.c ---- */

/* Printing reads a text's contents, and asks a resource's provider for its name. */
void vf_value_print(vf_text *out, const vf_value *value);

/* Prints the fewest digits that the reader takes for the same real. Firmware's usual reader is
 * small, and knows only short numbers. */
typedef long double vf_real_reader(const char *digits, size_t size, char **end);
void vf_real_print(vf_text *out, const vf_value *value, vf_real_reader *reader);

/* As vf_value_print for a failure, where an unsigned number from 10 up is given in hex as well. */
void vf_value_show(vf_text *out, const vf_value *value);

/* The name that VF_ENUM gave for that value of the type, or NULL. */
const char *vf_enumerator_of(const vf_detail_type *type, const vf_value *value);

/* "a number", "text" and so on. */
const char *vf_kind_words(vf_detail_kind kind);

/* "", "less than " and so on. */
const char *vf_relation_words(vf_detail_relation relation);

/* An opaque object prints as its bytes, unless it is a resource of a pool. */
void vf_object_print(vf_text *out, const vf_detail_type *type, const void *at);

/* The same, but a char pointer prints as its address, since its text may be gone. */
void vf_object_print_shallow(vf_text *out, const vf_detail_type *type, const void *at);

/* ---- differences.c. Each adds whole lines. ---- */

/* Lines for "actual:" and "expected:". Two texts that should be equal are shown where they part. */
void vf_explain_values(vf_text *details, const vf_value *actual, vf_detail_relation relation,
                       const vf_value *expected);

/* Lines for two numbers that are not near. */
void vf_explain_distance(vf_text *details, const vf_value *actual, const vf_value *expected,
                         const vf_value *tolerance);

/* For a negative check, says why the two don't count as different, if they don't. `size` is that of
 * the actual's type. */
void vf_explain_false_difference(vf_text *problem, const vf_value *actual, size_t size,
                                 const vf_value *other, bool pointer_may_hold_text);

/* If the objects differ, names the first part that does, and shows both. */
void vf_explain_objects(vf_text *details, const vf_detail_type *type, const void *actual,
                        const void *expected);

/* As vf_values_pair, and gives the reason when it returns false. */
bool vf_pair_or_refuse(vf_text *problem, vf_value *actual, vf_value *expected);

/* Returns true, with the reason, if the value is a wide literal. */
bool vf_refuse_wide_literal(vf_text *problem, vf_detail_kind kind, vf_detail_extent extent);

/* For a negative check, gives a reason, unless there is one, if the value is spelled as the address
 * of a literal. The spelling ends at a comma. */
void vf_refuse_literal_address(vf_text *problem, const char *spelling, const vf_value *value);

/* The same if two pointers to bytes or wide characters differ, and either may be a literal's. */
void vf_refuse_constant_address(vf_text *problem, const vf_value *a, const vf_value *b);

/* Stores `count` long longs as objects of an enum's type, and gives a reason for each that is cut.
 */
void vf_narrow_enums(vf_text *problem, const vf_detail_type *type, const long long *wide,
                     size_t count, void *objects);

/* Returns true, with the reason, if what a negative check looks for is NaN. */
bool vf_refuse_nan(vf_text *problem, const vf_value *unwanted);

/* Gives a reason, unless there is one, if a literal in the spelling goes on past the NUL that ends
 * the text.
 */
void vf_refuse_cut_literal(vf_text *problem, const char *spelling, const char *text);

/* The same for each char pointer in the objects. */
void vf_refuse_cut_members(vf_text *problem, const char *spelling, const vf_detail_type *type,
                           const void *objects);

void vf_explain_incomparable(vf_text *details, vf_detail_kind a, vf_detail_kind b);

/* Both texts around their first difference, with its line and column. */
void vf_explain_texts(vf_text *details, const char *actual, const char *expected);

/* Both in hex around their first difference. */
void vf_explain_bytes(vf_text *details, const void *actual, size_t actual_size,
                      const void *expected, size_t expected_size);

#endif
