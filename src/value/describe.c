/* Finding what a macro has declared for a type, and checking the descriptions that VF_STRUCT and
 * VF_ENUM make. */
#include <string.h>

#include <vfake/check/scope.h>
#include <vfake/detail/describe.h>
#include <vfake/detail/mock_types.h>

#include "port/port.h"
#include "value/value.h"

const vf_detail_type vf_detail_address_type = {.kind = VF_DETAIL_KIND_POINTER,
                                               .size = sizeof(void *)};
const vf_detail_type vf_detail_bytes_pointer_type = {VF_DETAIL_KIND_POINTER, sizeof(void *),
                                                     .name = "const uint8_t *"};
const vf_detail_type vf_detail_byte_type = {.kind = VF_DETAIL_KIND_UNSIGNED, .size = 1};
const vf_detail_type vf_detail_resource_type = {.kind = VF_DETAIL_KIND_RESOURCE,
                                                .size = sizeof(vf_resource)};
const vf_detail_pointee vf_detail_strings[2] = {{VF_DETAIL_AS_STRING, true, 1, {.size = 1}},
                                                {VF_DETAIL_AS_STRING, false, 1, {.size = 1}}};

/* ---- Catalogs ---- */

/* Only the word that names the base type is hashed, since all spellings of a type share it. */
static size_t hash_of_spelling(const char *spelling) {
    const char *word = vf_type_word(spelling);
    return (size_t)vf_hash_bytes(word, vf_token_length(word));
}

const vf_catalog_entry *vf_catalog_newest(const vf_catalog *catalog, const char *spelling) {
    if (!spelling || !catalog->newest.count) return NULL;
    const size_t hash = hash_of_spelling(spelling);
    for (const vf_entry *it = NULL; (it = vf_table_find(&catalog->newest, hash, it));)
        if (vf_type_names_agree(((const vf_catalog_entry *)it)->spelling, spelling))
            return (const vf_catalog_entry *)it;
    return NULL;
}

void vf_catalog_add(vf_catalog *catalog, const char *spelling, const char *source,
                    const void *declaration) {
    vf_catalog_entry *added = vf_heap_allocate(sizeof *added);
    *added = (vf_catalog_entry){.older = vf_catalog_newest(catalog, spelling),
                                .spelling = spelling,
                                .source = source,
                                .declaration = declaration};
    if (added->older) vf_table_remove(&catalog->newest, &added->older->in_table);
    vf_table_add(&catalog->newest, &added->in_table, hash_of_spelling(spelling));
}

const void *vf_catalog_find(const vf_catalog *catalog, const char *spelling, const char *source) {
    const vf_catalog_entry *newest = vf_catalog_newest(catalog, spelling);
    for (const vf_catalog_entry *it = newest; it && source; it = it->older)
        if (it->source == source) return it->declaration;
    return newest ? newest->declaration : NULL;
}

/* ---- Descriptions ---- */

static vf_catalog described_types;

void vf_detail_list_type(const vf_detail_listed_type *listed) {
    vf_catalog_add(&described_types, listed->type->name, listed->source, listed);
}

static const vf_detail_listed_type *listed_type_of(const vf_catalog_entry *entry) {
    return entry->declaration;
}

vf_detail_type vf_type_of_member(const vf_detail_member *member) {
    vf_detail_type type = member->described ? *member->described : member->type;
    type.array_size = member->type.array_size;
    if (member->described == &vf_detail_resource_type) type.name = member->type.name;
    if (member->marking)
        type.kind =
            member->marking->pointee && member->marking->pointee->mark == VF_DETAIL_AS_STRING
                ? VF_DETAIL_KIND_TEXT
                : VF_DETAIL_KIND_POINTER;
    return type;
}

bool vf_type_has_targets(const vf_detail_type *type) {
    if (!vf_type_is_described_struct(type)) return type->kind == VF_DETAIL_KIND_TEXT;
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_type own = vf_type_of_member(member);
        if (vf_member_is_buffer(member) || vf_type_has_targets(&own)) return true;
    }
    return false;
}

/* A `size` of 0 matches any size. Another translation unit may mean another type by the name, so
 * its description only ever prints, and not if it has a pointer that vfake would follow. */
static const vf_detail_type *find_listed_type(const char *name, vf_detail_kind kind, size_t size,
                                              const char *source, bool only_prints) {
    const vf_detail_type *found = NULL;
    for (const vf_catalog_entry *it = vf_catalog_newest(&described_types, name); it;
         it = it->older) {
        const vf_detail_type *type = listed_type_of(it)->type;
        if (vf_kind_of(type) != kind || (size && type->size != size)) continue;
        if (it->source == source) return type;
        if (only_prints && !vf_type_has_targets(type)) found = type;
    }
    return found;
}

static vf_detail_type with_members(vf_detail_type type, const char *source, bool only_prints) {
    if (!type.name || type.members) return type;
    const vf_detail_type *found =
        find_listed_type(type.name, vf_kind_of(&type), type.size, source, only_prints);
    if (found) type.members = found->members;
    return type;
}

vf_detail_type vf_type_described(vf_detail_type type, const char *source) {
    return with_members(type, source, false);
}

vf_detail_type vf_type_as_printed(vf_detail_type type, const char *source) {
    return with_members(type, source, true);
}

const vf_detail_type *vf_struct_named(const char *spelling, const char *source) {
    if (!spelling) return NULL;
    const char *first_step = strpbrk(spelling, "*[(");
    if (first_step && strpbrk(first_step + 1, "*[(")) return NULL;
    return find_listed_type(spelling, VF_DETAIL_KIND_OPAQUE, 0, source, false);
}

/* ---- What marked pointers point at ---- */

vf_detail_type vf_item_type(const vf_detail_pointee *pointee, const char *source) {
    vf_detail_type type = pointee->item;
    if (pointee->mark < VF_DETAIL_AS_COUNTED) {
        const vf_detail_type *named = vf_struct_named(type.name, source);
        type = named ? *named : vf_detail_byte_type;
    }
    type.array_size = 0;
    return vf_type_described(type, source);
}

vf_detail_type vf_items_of_member(const vf_detail_member *member, const void *owner,
                                  unsigned depth) {
    const vf_detail_marking *marking = member->marking;
    const size_t size = marking->length ? vf_size_of_items(marking->pointee, marking->length(owner))
                                        : marking->pointee->size;
    vf_detail_type items = vf_item_type(marking->pointee, marking->source);
    const char *problem = size > INT32_MAX ? "is longer than 2 GiB; did a subtraction wrap round?"
                          : depth >= VF_DEEPEST_MARK ? VF_TOO_DEEP
                                                     : NULL;
    if (problem) {
        vf_record_failure(NULL, "the member %s %s", member->name, problem);
        return (vf_detail_type){0};
    }
    if ((marking->pointee->mark == VF_DETAIL_AS_BYTES && size != items.size) ||
        (vf_kind_of(&items) == VF_DETAIL_KIND_OPAQUE && !items.members))
        items = vf_detail_byte_type;
    items.array_size = (uint32_t)size;
    return items;
}

typedef struct {
    vf_items_test *test;
    void *context;
    VF_ARRAY(const vf_detail_member *) seen; /* Marks may lead round in a ring. */
} mark_search;

static bool search_marks(mark_search *self, const vf_detail_type *type) {
    if (!vf_type_is_described_struct(type)) return true;
    for (size_t i = 0; i < self->seen.count; i++)
        if (self->seen.items[i] == type->members) return true;
    VF_PUSH(self->seen, type->members);
    for (const vf_detail_member *it = type->members; it->name; it++) {
        const bool is_buffer = vf_member_is_buffer(it);
        const vf_detail_type own = is_buffer
                                       ? vf_item_type(it->marking->pointee, it->marking->source)
                                       : vf_type_of_member(it);
        if ((is_buffer && !self->test(&own, self->context)) || !search_marks(self, &own))
            return false;
    }
    return true;
}

bool vf_all_marked_items(const vf_detail_type *type, vf_items_test *test, void *context) {
    if (VF_SMALL_MEMORY || !vf_type_has_targets(type)) return true;
    mark_search search = {test, context, {0}};
    const bool all_pass = search_marks(&search, type);
    vf_heap_free((void *)search.seen.items);
    return all_pass;
}

/* ---- Unions ---- */

bool vf_member_stands_for_union(const vf_detail_type *owner, const vf_detail_member *member) {
    const char *dot = strrchr(member->name, '.');
    if (!dot) return owner->kind == VF_DETAIL_UNION_CLASS && !owner->members[1].name;
    for (const vf_detail_member *it = owner->members; it->name; it++)
        if (it != member && strncmp(it->name, member->name, (size_t)(dot + 1 - member->name)) == 0)
            return false;
    return true;
}

bool vf_member_is_overlaid(const vf_detail_type *owner, const vf_detail_member *member) {
    for (const vf_detail_member *it = owner->members; it->name; it++)
        if (it->position < member->position + member->type.array_size &&
            member->position < it->position + it->type.array_size &&
            vf_type_of_member(it).kind != vf_type_of_member(member).kind)
            return true;
    return false;
}

bool vf_type_can_be_followed(const vf_detail_type *type, vf_text *problem) {
    for (const vf_detail_member *it = type->members; vf_type_is_described_struct(type) && it->name;
         it++) {
        const vf_detail_type own = vf_type_of_member(it);
        if (!vf_type_has_targets(&own)) continue;
        if (!vf_type_can_be_followed(&own, problem)) return false;
        if (!vf_member_is_overlaid(type, it) &&
            (own.members || !vf_member_stands_for_union(type, it)))
            continue;
        vf_text_printf(
            problem,
            "VF_STRUCT can't tell when a union holds the text in %s: list %s as (void *, %s), "
            "and check the text by itself\n",
            it->name, own.members ? "each char pointer" : "it", own.members ? "name" : it->name);
        return false;
    }
    return true;
}

/* ---- Members that a description leaves out ---- */

static size_t alignment_of_struct(const vf_detail_type *type) {
    const vf_detail_member *last = type->members;
    while (last->name) last++;
    return last->alignment;
}

static int64_t end_of_member(const vf_detail_member *member) {
    return member ? member->position + member->type.array_size : 0;
}

/* Of the listed members that start before `offset`, the one that ends last, or NULL. */
static const vf_detail_member *member_before(const vf_detail_type *type, int64_t offset) {
    const vf_detail_member *last = NULL;
    for (const vf_detail_member *member = type->members; member->name; member++)
        if (member->position < offset && end_of_member(member) > end_of_member(last)) last = member;
    return last;
}

static int64_t first_painted(const char *bytes, int64_t start, int64_t end) {
    while (start < end && !bytes[start]) start++;
    return start;
}

/* Zeroes the bytes of each listed member. For a path such as value.number, it zeroes up to the next
 * listed member, since the union's other members may be longer. */
static void clear_listed_members(const vf_detail_type *type, char *bytes) {
    for (const vf_detail_member *member = type->members; member->name; member++) {
        int64_t end =
            strchr(member->name, '.') ? type->size : member->position + member->type.array_size;
        for (const vf_detail_member *it = type->members; strchr(member->name, '.') && it->name;
             it++)
            if (it->position >= member->position + member->type.array_size && it->position < end)
                end = it->position;
        memset(bytes + member->position, 0, (size_t)(end - member->position));
    }
}

/* Returns an object whose padding alone is zero, or NULL if the compiler can't make one. */
static char *painted_object(const vf_detail_type *type) {
    const vf_catalog_entry *entry = vf_catalog_newest(&described_types, type->name);
    while (entry && listed_type_of(entry)->type->members != type->members) entry = entry->older;
    if (!entry || !listed_type_of(entry)->paint_members) return NULL;
    char *bytes = vf_heap_zeroed(type->size, alignment_of_struct(type));
    listed_type_of(entry)->paint_members(bytes);
    if (first_painted(bytes, 0, type->size) < type->size) return bytes;
    vf_heap_free(bytes);
    return NULL;
}

/* The alignment of the largest struct or union that holds `member` but not `other`, as far as paths
 * and shared offsets show it. */
static int64_t alignment_apart_from(const vf_detail_type *type, const vf_detail_member *member,
                                    const vf_detail_member *other) {
    size_t path = 0;
    while (member->name[path] && member->name[path] == other->name[path]) path++;
    path += strcspn(member->name + path, ".") + 1;
    int64_t alignment = 1;
    for (const vf_detail_member *it = type->members; it->name; it++)
        if (it->alignment > alignment &&
            (it->position == member->position || strncmp(it->name, member->name, path) == 0))
            alignment = it->alignment;
    return alignment;
}

/* Whether the bytes between two members hold another. Padding is shorter than the alignment of what
 * follows it, unless a nested struct or union begins or ends there. */
static bool holds_member(const vf_detail_type *type, const char *painted,
                         const vf_detail_member *before, const vf_detail_member *after) {
    const int64_t start = end_of_member(before), end = after->position;
    if (end - start < after->alignment) return false;
    if (painted) return first_painted(painted, start, end) < end;
    if (!before) return true;
    const int64_t ending = alignment_apart_from(type, before, after),
                  beginning = alignment_apart_from(type, after, before);
    return end - (start + ending - 1) / ending * ending >= beginning;
}

static bool lists_every_member(const vf_detail_type *type, void *problem) {
    if (!vf_type_is_described_struct(type)) return true;
    if (!vf_type_can_be_followed(type, problem)) return false;
    for (const vf_detail_member *member = type->members; member->name; member++)
        if (member->described && !lists_every_member(member->described, problem)) return false;
    char *painted = painted_object(type);
    int64_t gap_start = 0, gap_end = 0;
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const vf_detail_member *before = member_before(type, member->position);
        if (!holds_member(type, painted, before, member)) continue;
        gap_start = end_of_member(before);
        gap_end = member->position;
    }
    const int64_t end = end_of_member(member_before(type, type->size));
    if (type->size - end >= (int64_t)alignment_of_struct(type)) {
        gap_start = end;
        gap_end = type->size;
    }
    if (gap_end == 0 && painted) {
        clear_listed_members(type, painted);
        gap_start = first_painted(painted, 0, type->size);
        const size_t size = strnlen(painted + gap_start, (size_t)(type->size - gap_start));
        if (size) gap_end = gap_start + (int64_t)size;
    }
    vf_heap_free(painted);
    if (gap_end == 0) return true;
    vf_text_printf(problem,
                   "VF_STRUCT(%s) leaves out a member, in bytes %lld to %lld: list them all\n",
                   type->name, (long long)gap_start, (long long)gap_end - 1);
    return false;
}

bool vf_type_is_complete(const vf_detail_type *type, vf_text *problem) {
    return lists_every_member(type, problem) &&
           vf_all_marked_items(type, lists_every_member, problem);
}
