/* Finding a value for a type, and keeping the test's single instances. */
#include "runner/inject.h"

#include <string.h>

#include "data/draw.h"

enum { LONGEST_TYPE = 96 };

typedef struct {
    char text[LONGEST_TYPE];
} type_key;

typedef struct held {
    const struct held *earlier;
    void *value;
    const char *site;
    size_t size;
    type_key type;
} held;

/* A request that is being answered. */
typedef struct asking {
    const struct asking *asker;
    const char *spelling, *name, *source;
    type_key type;
} asking;

typedef struct {
    const vf_fixture *fixture;
    type_key type;
} registered;

static VF_ARRAY(registered) fixtures;

static struct {
    uint64_t test; /* the vf_scope_serial that the rest is for */
    const held *instances, *parameters;
    const asking *innermost;
    bool saw_cut;
} wiring;

static void join_test(void) {
    if (wiring.test == vf_scope_serial) return;
    wiring.test = vf_scope_serial;
    wiring.instances = wiring.parameters = NULL;
    wiring.innermost = NULL;
}

static bool is_word_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is_word(const char *at, size_t length, const char *word) {
    return strlen(word) == length && memcmp(at, word, length) == 0;
}

static void make_key(type_key *key, const char *spelling) {
    size_t size = 0;
    for (const char *at = spelling; *at;) {
        size_t length = 0;
        while (is_word_character(at[length])) length++;
        const bool follows_word = length && size && is_word_character(key->text[size - 1]);
        const bool is_dropped =
            *at == ' ' || is_word(at, length, "const") || is_word(at, length, "volatile");
        if (length == 0) length = 1;
        if (!is_dropped) {
            if (size + length + 2 > sizeof key->text)
                vf_panic(VF_ERR_INVALID, "the type `%s` is too long to inject; use a typedef",
                         spelling);
            if (follows_word) key->text[size++] = ' ';
            memcpy(key->text + size, at, length);
            size += length;
        }
        at += length;
    }
    key->text[size] = '\0';
}

void vf_detail_register_fixture(const vf_fixture *fixture) {
    VF_PUSH(fixtures, (registered){.fixture = fixture});
    make_key(&fixtures.items[fixtures.count - 1].type, fixture->type);
}

static const held *find(const held *latest, const type_key *type) {
    while (latest && strcmp(latest->type.text, type->text) != 0) latest = latest->earlier;
    return latest;
}

static void hold(const held **list, const vf_request *request, const type_key *type, void *value) {
    *list = VF_NEW(held, .earlier = *list, .value = value, .site = request->site,
                   .size = request->shape.size, .type = *type);
}

static const char *chain_to(const asking *last) {
    return last->asker ? vf_format("%s -> %s", chain_to(last->asker), last->spelling)
                       : last->spelling;
}

VF_DETAIL_NORETURN static void refuse(const vf_request *request, const char *problem) {
    const char *chain = chain_to(wiring.innermost);
    wiring.innermost = NULL;
    vf_own_leave();
    vf_draw_refuse(request->site, "cannot provide %s: %s", chain, problem);
}

/* The test's own source file comes first, even when a fixture in another file asks. */
static const vf_fixture *find_fixture(const vf_request *request, const asking *asked) {
    const asking *root = asked;
    while (root->asker) root = root->asker;
    const vf_fixture *found = NULL, *rival = NULL;
    int best_rank = -1;
    for (const registered *it = fixtures.items; it < fixtures.items + fixtures.count; it++) {
        if (strcmp(it->type.text, asked->type.text) != 0) continue;
        const char *source = it->fixture->source;
        const int rank = strcmp(source, root->source) == 0 ? 2 : strcmp(source, asked->source) == 0;
        if (rank == best_rank && strcmp(it->fixture->site, found->site) != 0) rival = it->fixture;
        if (rank <= best_rank) continue;
        best_rank = rank;
        found = it->fixture;
        rival = NULL;
    }
    if (rival)
        refuse(request,
               vf_format("it has two fixtures, at %s and at %s", found->site, rival->site));
    if (found && found->size != request->shape.size)
        refuse(request,
               vf_format("the fixture at %s makes another type of the same name", found->site));
    return found;
}

static vf_provision provide(const vf_request *request, const asking *asked, void *value) {
    for (const asking *outer = asked->asker; outer; outer = outer->asker)
        if (strcmp(outer->type.text, asked->type.text) == 0) refuse(request, "that is a cycle");
    const vf_fixture *fixture = find_fixture(request, asked);
    if (fixture) {
        const unsigned own_depth = vf_own_depth;
        vf_own_depth = 0;
        fixture->make(value);
        vf_own_depth = own_depth;
        return fixture->is_service ? VF_SINGLE_INSTANCE : VF_FRESH_VALUE;
    }
    vf_provision provision = vf_provide_ready_made(request, asked->type.text, value);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_plain(request, value);
    if (provision == VF_UNKNOWN_TYPE)
        refuse(request,
               vf_format("nothing makes that type; write a VF_FIXTURE(%s), or a VF_MOCK for it",
                         asked->spelling));
    return provision;
}

void *vf_detail_get(const vf_request *request) {
    join_test();
    vf_own_enter();
    /* A failure inside a fixture abandons its chain, and clean-up may ask again. */
    if (vf_test_cut_short() && !wiring.saw_cut) wiring.innermost = NULL;
    wiring.saw_cut = vf_test_cut_short();
    asking *asked = VF_NEW(asking, .asker = wiring.innermost, .spelling = request->type,
                           .name = request->name, .source = request->source);
    make_key(&asked->type, request->type);
    wiring.innermost = asked;

    const held *instance = find(wiring.instances, &asked->type);
    if (instance && instance->size != request->shape.size)
        refuse(request, vf_format("%s gave another type of the same name", instance->site));
    void *value =
        vf_detail_new(instance ? instance->value : NULL, request->shape.size, request->alignment);
    if (!instance && provide(request, asked, value) == VF_SINGLE_INSTANCE)
        hold(&wiring.instances, request, &asked->type, value);
    if (request->is_parameter) hold(&wiring.parameters, request, &asked->type, value);
    wiring.innermost = asked->asker;
    vf_own_leave();
    return value;
}

void *vf_get_for(const vf_request *request, const char *type, size_t size) {
    return vf_detail_get(&(vf_request){
        request->site, request->source, type, "", {VF_KIND_OPAQUE, size}, .alignment = 1});
}

void vf_detail_supply(const vf_request *request, const void *value) {
    join_test();
    vf_own_enter();
    type_key type;
    make_key(&type, request->type);
    const held *made = find(wiring.instances, &type);
    if (!made)
        hold(&wiring.instances, request, &type,
             vf_detail_new(value, request->shape.size, request->alignment));
    vf_own_leave();
    if (made)
        vf_draw_refuse(request->site,
                       "cannot supply %s: the test has had one since %s; supply it first",
                       request->type, made->site);
}

const char *vf_parameter_name(void) {
    join_test();
    return wiring.innermost && wiring.innermost->name ? wiring.innermost->name : "";
}

void *vf_detail_latest(const char *type) {
    join_test();
    vf_own_enter();
    type_key key;
    make_key(&key, type);
    const held *parameter = find(wiring.parameters, &key);
    vf_own_leave();
    return parameter ? parameter->value : NULL;
}
