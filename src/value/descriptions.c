/* The descriptions that VF_STRUCT and VF_ENUM make: finding them, and checking them. */
#include <string.h>

#include <vfake/detail/describe.h>

#include "value/objects.h"

const vf_detail_type vf_detail_address_type = {.kind = VF_DETAIL_KIND_POINTER,
                                               .size = sizeof(void *)};
const vf_detail_type vf_detail_byte_type = {.kind = VF_DETAIL_KIND_UNSIGNED, .size = 1};

static const vf_detail_listed_type *newest_listed_type;

void vf_detail_list_type(vf_detail_listed_type *entry) {
    entry->next = newest_listed_type;
    newest_listed_type = entry;
}

vf_detail_type vf_type_of_member(const vf_detail_member *member) {
    vf_detail_type type = member->described ? *member->described : member->type;
    type.array_size = member->type.array_size;
    return type;
}

bool vf_type_has_text(const vf_detail_type *type) {
    if (!vf_type_is_described_struct(type)) return type->kind == VF_DETAIL_KIND_TEXT;
    for (const vf_detail_member *member = type->members; member->name; member++)
        if (vf_type_has_text(member->described ? member->described : &member->type)) return true;
    return false;
}

static bool is_spelled(const char *word, size_t length, const char *keyword) {
    return strlen(keyword) == length && memcmp(word, keyword, length) == 0;
}

/* Moves to the next word of the base type, and returns its length, or 0 if there is no more. */
static size_t next_type_word(const char **at) {
    for (;;) {
        *at += strspn(*at, " ");
        const size_t length = strcspn(*at, " *[(");
        if (!is_spelled(*at, length, "const") && !is_spelled(*at, length, "volatile"))
            return length;
        *at += length;
    }
}

bool vf_type_names_agree(const char *a, const char *b) {
    for (size_t length = 1; length > 0; a += length, b += length) {
        length = next_type_word(&a);
        if (next_type_word(&b) != length || memcmp(a, b, length) != 0) return false;
    }
    return true;
}

/* A `size` of 0 is any. Another translation unit may mean another type by the name, so its
 * description is taken only if no pointer would be followed by it. */
static const vf_detail_type *find_listed_type(const char *name, vf_detail_kind kind, size_t size,
                                              const char *source) {
    const vf_detail_type *found = NULL;
    for (const vf_detail_listed_type *it = newest_listed_type; it; it = it->next) {
        if (vf_kind_of(it->type) != kind || (size && it->type->size != size) ||
            !vf_type_names_agree(it->type->name, name))
            continue;
        if (strcmp(it->source, source) == 0) return it->type;
        if (!vf_type_has_text(it->type)) found = it->type;
    }
    return found;
}

vf_detail_type vf_type_described(vf_detail_type type, const char *source) {
    if (!type.name || type.members) return type;
    const vf_detail_type *found = find_listed_type(type.name, vf_kind_of(&type), type.size, source);
    if (found) type.members = found->members;
    return type;
}

const vf_detail_type *vf_struct_named(const char *spelling, const char *source) {
    if (!spelling || !newest_listed_type) return NULL;
    const char *first_step = strpbrk(spelling, "*[(");
    if (first_step && strpbrk(first_step + 1, "*[(")) return NULL;
    return find_listed_type(spelling, VF_DETAIL_KIND_OPAQUE, 0, source);
}

/* Where the listed members that start before `offset` end. */
static int64_t end_of_members_before(const vf_detail_type *type, int64_t offset) {
    int64_t end = 0;
    for (const vf_detail_member *member = type->members; member->name; member++) {
        const int64_t own_end = member->position + member->type.array_size;
        if (member->position < offset && own_end > end) end = own_end;
    }
    return end;
}

/* What follows a path such as value.number may belong to the union's other members. */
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

/* Finds the first run of bytes that are neither padding nor listed, if the compiler can tell. */
static void find_hidden_member(const vf_detail_type *type, int64_t *start, int64_t *end) {
    const vf_detail_listed_type *listed = newest_listed_type;
    while (listed && listed->type->members != type->members) listed = listed->next;
    if (!listed || !listed->clear_padding) return;
    const vf_detail_member *last = type->members;
    while (last->name) last++;
    char *block = vf_heap_allocate(type->size + last->alignment);
    char *bytes = memset(block + (-(uintptr_t)block & (last->alignment - 1)), 0xFF, type->size);
    listed->clear_padding(bytes);
    clear_listed_members(type, bytes);
    size_t at = 0;
    while (at < type->size && !bytes[at]) at++;
    if (at < type->size) {
        *start = (int64_t)at;
        *end = (int64_t)(at + strnlen(bytes + at, type->size - at));
    }
    vf_heap_free(block);
}

/* Padding is always shorter than the alignment that it serves. */
bool vf_type_is_complete(const vf_detail_type *type, vf_text *problem) {
    if (!vf_type_is_described_struct(type)) return true;
    int64_t gap_start = 0, gap_end = 0;
    for (const vf_detail_member *member = type->members; member->name; member++) {
        if (member->described && !vf_type_is_complete(member->described, problem)) return false;
        const int64_t end = end_of_members_before(type, member->position);
        if (member->position - end < member->alignment) continue;
        gap_start = end;
        gap_end = member->position;
    }
    const vf_detail_member *last = type->members;
    while (last->name) last++;
    if (type->size - end_of_members_before(type, type->size) >= last->alignment) {
        gap_start = end_of_members_before(type, type->size);
        gap_end = type->size;
    }
    if (gap_end == 0) find_hidden_member(type, &gap_start, &gap_end);
    if (gap_end == 0) return true;
    vf_text_printf(problem,
                   "VF_STRUCT(%s) leaves out a member, in bytes %lld to %lld: list them all\n",
                   type->name, (long long)gap_start, (long long)gap_end - 1);
    return false;
}
