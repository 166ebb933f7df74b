/* The program's fixtures and services, by the spelling of their types. */
#include <string.h>

#include "inject/inject.h"

typedef struct {
    vf_entry entry;
    const vf_detail_fixture *fixture;
    vf_text key;
} listed_fixture;

static vf_table all_fixtures;

static bool is_word_character(char c) {
    return (unsigned)((c | 32) - 'a') < 26 || c == '_' || (unsigned)(c - '0') < 10;
}

static bool is_qualifier(const char *word, size_t length) {
    return (length == 5 && memcmp(word, "const", 5) == 0) ||
           (length == 8 && memcmp(word, "volatile", 8) == 0);
}

void vf_type_key_add(vf_text *key, const char *spelling) {
    for (size_t length = 0; *spelling; spelling += length ? length : 1) {
        for (length = 0; is_word_character(spelling[length]);) length++;
        if (*spelling == ' ' || is_qualifier(spelling, length)) continue;
        if (length && key->count && is_word_character(key->items[key->count - 1]))
            vf_text_add(key, " ");
        vf_text_add_bytes(key, spelling, length ? length : 1);
    }
}

static size_t hash_of_key(const char *key) { return (size_t)vf_hash_bytes(key, strlen(key)); }

void vf_detail_register_fixture(const vf_detail_fixture *fixture) {
    listed_fixture *listed = vf_heap_allocate(sizeof *listed);
    *listed = (listed_fixture){.fixture = fixture};
    vf_type_key_add(&listed->key, fixture->made.type.name);
    vf_table_add(&all_fixtures, &listed->entry, hash_of_key(vf_text_chars(&listed->key)));
}

/* The test's own source file comes first, even when a fixture in another file asks. */
static int rank_of_fixture(const vf_detail_fixture *fixture, const vf_injection *request) {
    const vf_injection *first = request;
    while (first->asker) first = first->asker;
    if (strcmp(fixture->made.source, first->wanted.source) == 0) return 2;
    return strcmp(fixture->made.source, request->wanted.source) == 0;
}

const vf_detail_fixture *vf_fixture_find(const vf_injection *request,
                                         const vf_detail_fixture **rival) {
    const vf_detail_fixture *found = NULL;
    int best_rank = 0;
    const size_t hash = hash_of_key(request->key);
    for (const vf_entry *entry = NULL; (entry = vf_table_find(&all_fixtures, hash, entry));) {
        const listed_fixture *it = (const listed_fixture *)entry;
        if (strcmp(it->key.items, request->key) != 0) continue;
        const int rank = rank_of_fixture(it->fixture, request);
        if (!found || rank > best_rank) {
            best_rank = rank;
            found = it->fixture;
            *rival = NULL;
        } else if (rank == best_rank && strcmp(it->fixture->made.site, found->made.site) != 0) {
            *rival = it->fixture; /* A fixture in a header is listed once for each includer. */
        }
    }
    return found;
}
