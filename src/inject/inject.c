/* Finding a value for a type, and keeping the test's single instances. */
#include "inject/inject.h"

#include <string.h>

#include "data/draw.h"

enum { LONGEST_TYPE = 96 };

typedef struct {
    char text[LONGEST_TYPE];
} type_key;

/* A request: while it is being answered, and afterwards if it gave an instance or a parameter. */
typedef struct asking {
    const struct asking *asker, *earlier_instance, *earlier_parameter;
    vf_request request;
    void *value;
    type_key type;
} asking;

typedef struct {
    const vf_fixture *fixture;
    type_key type;
} registered;

static VF_ARRAY(registered) fixtures;

static struct {
    uint64_t test; /* the vf_scope_serial that the rest is for */
    const asking *instances, *parameters, *innermost;
    bool saw_cut;
} wiring;

static void join_test(void) {
    if (wiring.test == vf_scope_serial) return;
    wiring.test = vf_scope_serial;
    wiring.instances = wiring.parameters = NULL;
    wiring.innermost = NULL;
}

static bool is_word_character(char c) {
    return (unsigned)((c | 32) - 'a') < 26 || c == '_' || (unsigned)(c - '0') < 10;
}

static bool is_qualifier(const char *word, size_t length) {
    return (length == 5 && memcmp(word, "const", 5) == 0) ||
           (length == 8 && memcmp(word, "volatile", 8) == 0);
}

static void make_key(type_key *key, const char *spelling) {
    size_t size = 0;
    for (const char *at = spelling; *at;) {
        size_t length = 0;
        while (is_word_character(at[length])) length++;
        const bool follows_word = length && size && is_word_character(key->text[size - 1]);
        const bool is_dropped = *at == ' ' || is_qualifier(at, length);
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

static const asking *find_instance(const type_key *type) {
    const asking *it = wiring.instances;
    while (it && strcmp(it->type.text, type->text) != 0) it = it->earlier_instance;
    return it;
}

static void keep_instance(asking *asked) {
    asked->earlier_instance = wiring.instances;
    wiring.instances = asked;
}

static asking *new_asking(const vf_request *request) {
    asking *asked = vf_keep(vf_heap_allocate(sizeof *asked));
    asked->asker = wiring.innermost;
    asked->request = *request;
    make_key(&asked->type, request->type);
    return asked;
}

static const char *chain_to(const asking *last) {
    return last->asker ? vf_format("%s -> %s", chain_to(last->asker), last->request.type)
                       : last->request.type;
}

VF_DETAIL_NORETURN static void refuse(const vf_request *request, const char *problem) {
    const char *chain = chain_to(wiring.innermost);
    wiring.innermost = NULL;
    VF_REFUSE(request->site, "cannot provide %s: %s", chain, problem);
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
        const int rank =
            strcmp(source, root->request.source) == 0 ? 2 : strcmp(source, request->source) == 0;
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
        const unsigned checks = vf_check_count();
        fixture->make(value);
        vf_set_check_count(checks); /* A fixture cannot assert for the test. */
        return fixture->is_service ? VF_SINGLE_INSTANCE : VF_FRESH_VALUE;
    }
    vf_provision provision = vf_provide_ready_made(request, asked->type.text, value);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_mock(request, asked->type.text, value);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_plain(request, value);
    if (provision == VF_UNKNOWN_TYPE)
        refuse(request,
               vf_format("nothing makes that type; write a VF_FIXTURE(%s), or a VF_MOCK for it",
                         request->type));
    return provision;
}

void *vf_detail_get(const vf_request *request) {
    join_test();
    /* A failure inside a fixture abandons its chain, and clean-up may ask again. */
    if (vf_test_cut_short() && !wiring.saw_cut) wiring.innermost = NULL;
    wiring.saw_cut = vf_test_cut_short();
    asking *asked = new_asking(request);
    wiring.innermost = asked;

    const asking *instance = find_instance(&asked->type);
    if (instance && instance->request.shape.size != request->shape.size)
        refuse(request, vf_format("%s gave another type of the same name", instance->request.site));
    void *value = asked->value =
        instance ? instance->value : vf_detail_new(NULL, request->shape.size, request->alignment);
    if (!instance && provide(request, asked, value) == VF_SINGLE_INSTANCE) keep_instance(asked);
    if (request->is_parameter) {
        asked->earlier_parameter = wiring.parameters;
        wiring.parameters = asked;
    }
    wiring.innermost = asked->asker;
    return value;
}

void *vf_instance_of(const char *type) {
    type_key key;
    make_key(&key, type);
    const asking *instance = find_instance(&key);
    return instance ? instance->value : NULL;
}

void *vf_get_for(const vf_request *request, const char *type, size_t size) {
    return vf_detail_get(&(vf_request){
        request->site, request->source, type, "", {VF_KIND_OPAQUE, size}, .alignment = 1});
}

void vf_detail_supply(const vf_request *request, const void *value) {
    join_test();
    asking *supplied = new_asking(request);
    supplied->value = vf_detail_new(value, request->shape.size, request->alignment);
    const asking *made = find_instance(&supplied->type);
    if (!made) keep_instance(supplied);
    if (made)
        VF_REFUSE(request->site, "cannot supply %s: the test has had one since %s; supply it first",
                  request->type, made->request.site);
}

const char *vf_parameter_name(void) {
    join_test();
    return wiring.innermost && wiring.innermost->request.name ? wiring.innermost->request.name : "";
}

void *vf_detail_latest(const char *type) {
    join_test();
    type_key key;
    make_key(&key, type);
    const asking *parameter = wiring.parameters;
    while (parameter && strcmp(parameter->type.text, key.text) != 0)
        parameter = parameter->earlier_parameter;
    return parameter ? parameter->value : NULL;
}
