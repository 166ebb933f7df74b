/* Injection: finding a value for a type. A request gets the test's single instance of the type if
 * there is one. Otherwise make_value asks the fixtures, the ready-made fakes, the mocks and the
 * generators, in that order. */
#include <vfake/check/fault.h>
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/inject.h>

#include <float.h>
#include <string.h>

#include "data/data.h"
#include "mock/engine.h"
#include "value/value.h"

/* One request for a value. It lasts until the test ends. */
typedef struct injection {
    vf_detail_wanted wanted;
    const char *key;  /* This is the type's spelling, as vf_type_key_add gives it. */
    const char *name; /* This is the parameter's name, or "". */
    void *value;
    struct injection *asker;  /* This request is made to answer that one. It may be NULL. */
    struct injection *origin; /* That request made the value. It may be this one. */
    const struct injection *last_asked, *asked_before; /* These list what it asked for. */
    struct injection *earlier_instance;
    const struct injection *earlier_parameter, *earlier_half;
    size_t number;
    bool is_supplied, is_from_fixture, is_listed, is_listed_for_user;
} injection;

/* What a source of values did with a request. It has filled in the value if it knows the type. */
typedef enum { UNKNOWN_TYPE, FRESH_VALUE, SINGLE_INSTANCE } provision_kind;

typedef struct {
    injection *instances;
    const injection *parameters, *resources, *controls;
    injection *innermost; /* This request is being answered now. */
    size_t request_count;
    bool saw_cut;
} wiring_state;

VF_TEST_STATE(wiring_state, wiring);

static const char *key_of_type(const char *spelling) {
    vf_text key = {0};
    vf_type_key_add(&key, spelling);
    return vf_keep(key.items);
}

static injection *new_injection(const vf_detail_wanted *wanted, const char *name) {
    injection *made = VF_NEW(injection, .wanted = *wanted, .key = key_of_type(wanted->type.name),
                             .name = name ? name : "", .asker = wiring()->innermost,
                             .number = wiring()->request_count++);
    if (made->asker) {
        made->asked_before = made->asker->last_asked;
        made->asker->last_asked = made;
    }
    return made->origin = made;
}

/* The test's single instance of the type with that key, or NULL if it has none yet. */
static injection *instance_of(const char *key) {
    injection *it = wiring()->instances;
    while (it && strcmp(it->key, key) != 0) it = it->earlier_instance;
    return it;
}

static void keep_instance(injection *request) {
    request->earlier_instance = wiring()->instances;
    wiring()->instances = request;
}

static const char *chain_to(const injection *last) {
    const char *type = last->wanted.type.name;
    return last->asker ? vf_format("%s -> %s", chain_to(last->asker), type) : type;
}

VF_DETAIL_NORETURN static void refuse_injection(const injection *request, const char *problem) {
    wiring()->innermost = NULL;
    VF_REFUSE(request->wanted.site, "cannot provide %s: %s", chain_to(request), problem);
}

/* Asks for another type on behalf of a request, so that a failure points at the user's line. */
static void *get_for(const injection *request, const char *type, uint32_t size) {
    return vf_detail_get(&(vf_detail_wanted){request->wanted.site,
                                             request->wanted.source,
                                             {.size = size, .name = type},
                                             .alignment = 1},
                         "", false);
}

/* ---- The program's fixtures and services ---- */

static vf_catalog all_fixtures;

void vf_detail_register_fixture(const vf_detail_fixture *fixture) {
    vf_text key = {0}; /* The catalog keeps it. */
    vf_type_key_add(&key, fixture->made.type.name);
    vf_catalog_add(&all_fixtures, key.items, fixture->made.source, fixture);
}

/* A fixture in the test's source file ranks highest, even when a fixture in another file asks. */
static int rank_of_fixture(const vf_detail_fixture *fixture, const injection *request) {
    const injection *first = request;
    while (first->asker) first = first->asker;
    if (fixture->made.source == first->wanted.source) return 2;
    return fixture->made.source == request->wanted.source;
}

/* Returns the fixture for the request, or NULL. It sets `rival` if another fits just as well. */
static const vf_detail_fixture *fixture_find(const injection *request,
                                             const vf_detail_fixture **rival) {
    const vf_detail_fixture *found = NULL;
    int best_rank = 0;
    for (const vf_catalog_entry *it = vf_catalog_newest(&all_fixtures, request->key); it;
         it = it->older) {
        if (strcmp(it->spelling, request->key) != 0) continue;
        const vf_detail_fixture *fixture = it->declaration;
        const int rank = rank_of_fixture(fixture, request);
        if (!found || rank > best_rank) {
            best_rank = rank;
            found = fixture;
            *rival = NULL;
        } else if (rank == best_rank && strcmp(fixture->made.site, found->made.site) != 0) {
            *rival = fixture; /* A fixture in a header is listed once for each includer. */
        }
    }
    return found;
}

static provision_kind provide_from_fixture(injection *request) {
    const vf_detail_fixture *rival = NULL, *fixture = fixture_find(request, &rival);
    if (!fixture) return UNKNOWN_TYPE;
    const char *site = fixture->made.site;
    if (rival)
        refuse_injection(request,
                         vf_format("it has two fixtures, at %s and at %s", site, rival->made.site));
    if (fixture->made.type.size != request->wanted.type.size)
        refuse_injection(request,
                         vf_format("the fixture at %s makes another type of the same name", site));
    const unsigned checks = vf_check_count();
    request->is_from_fixture = true;
    fixture->make(request->value);
    vf_set_check_count(checks); /* A fixture cannot assert for the test. */
    return fixture->is_service ? SINGLE_INSTANCE : FRESH_VALUE;
}

/* ---- Ready-made fakes, and paths in the fake file system ---- */

#define GET_FOR(request, type) (*(type *)get_for(request, #type, sizeof(type)))

/* If the test has supplied its own resource, a fake that is made now would never be called. */
static void refuse_if_replaced(const injection *request, const char *resource) {
    if (instance_of(resource))
        VF_REFUSE(request->wanted.site,
                  "cannot provide %s: this test has its own %s; supply the %s too",
                  request->wanted.type.name, resource, request->wanted.type.name);
}

#define READY_MADE(name, options)                                                      \
    static void provide_fake_##name(const injection *request) {                        \
        refuse_if_replaced(request, "vf_" #name);                                      \
        *(vf_fake_##name **)request->value = vf_fake_##name##_new(options);            \
    }                                                                                  \
    static void provide_##name(const injection *request) {                             \
        vf_fake_##name **fake = get_for(request, "vf_fake_" #name " *", sizeof *fake); \
        *(vf_##name *)request->value = vf_fake_##name##_resource(*fake);               \
    }

READY_MADE(fs, &(vf_fake_fs_options){.clock = GET_FOR(request, vf_clock)})
READY_MADE(clock, NULL)
READY_MADE(allocator, NULL)
READY_MADE(stream, NULL)
READY_MADE(random, NULL)

static bool must_exist(const char *name) {
    return strstr(name, "existing") && !strstr(name, "nonexisting") &&
           !strstr(name, "non_existing") && !strstr(name, "not_existing");
}

/* Returns the fake's direct access, or the file system that the test supplied in its place. */
static vf_fs files_for(const injection *request) {
    const vf_fs fs = instance_of("vf_fake_fs*") ? (vf_fs){0} : GET_FOR(request, vf_fs);
    const injection *fake = instance_of("vf_fake_fs*");
    return fake ? vf_fake_fs_direct(*(vf_fake_fs **)fake->value) : fs;
}

static const char *provide_path(const injection *request, vf_detail_name_form form) {
    const char *path = vf_detail_any_name(request->wanted.site, form);
    const bool exists = must_exist(request->name);
    const char *words =
        exists && form == VF_DETAIL_FILE_PATH ? vf_detail_any_words(request->wanted.site, 3) : NULL;
    const vf_fs fs = files_for(request);
    vf_faults_pause();
    int error = vf_fs_make_parents(fs, path);
    if (!error && exists)
        error = words ? vf_fs_write_file(fs, path, words, strlen(words)) : vf_fs_mkdir(fs, path);
    vf_faults_resume();
    if (error)
        VF_REFUSE(request->wanted.site, "cannot make %s in the test's file system: %s", path,
                  strerror(-error));
    return path;
}

static void provide_file(const injection *request) {
    *(const char **)request->value = provide_path(request, VF_DETAIL_FILE_PATH);
}

static void provide_dir(const injection *request) {
    *(const char **)request->value = provide_path(request, VF_DETAIL_FOLDER_PATH);
}

static const struct {
    const char *type;
    void (*provide)(const injection *request);
    provision_kind provision;
} built_in[] = {
#define ROWS(name)                                                 \
    {"vf_" #name, provide_##name, SINGLE_INSTANCE}, {              \
        "vf_fake_" #name "*", provide_fake_##name, SINGLE_INSTANCE \
    }
    ROWS(fs),
    ROWS(clock),
    {"vf_test_file", provide_file, FRESH_VALUE},
    {"vf_test_dir", provide_dir, FRESH_VALUE},
    ROWS(allocator),
    ROWS(stream),
    ROWS(random),
#undef ROWS
};

static provision_kind provide_ready_made(const injection *request) {
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        if (strcmp(built_in[i].type, request->key) != 0) continue;
        built_in[i].provide(request);
        return built_in[i].provision;
    }
    return UNKNOWN_TYPE;
}

/* ---- Mocks and their resources ---- */

/* The resource's name if the key is that of a pointer to a mock, or else NULL. */
static const char *mocked_by(const char *key) {
    static const char suffix[] = "_mock*";
    const size_t length = strlen(key), stem = length - (sizeof suffix - 1);
    return length >= sizeof suffix && strcmp(key + stem, suffix) == 0
               ? vf_format("%.*s", (int)stem, key)
               : NULL;
}

/* A file that has no part in the request may mean another resource by the name. */
static const vf_detail_mock_type *mock_in_sight(const injection *request, const char *name) {
    for (; request; request = request->asker) {
        const vf_detail_mock_type *type = vf_mock_type_find(name, request->wanted.source);
        if (type && type->source == request->wanted.source) return type;
    }
    return NULL;
}

static provision_kind provide_mock(const injection *request) {
    const char *type = request->key, *mocked = mocked_by(type);
    const vf_detail_mock_type *declared = mock_in_sight(request, mocked ? mocked : type);
    if (!declared ||
        request->wanted.type.size != (mocked ? sizeof(vf_impl *) : sizeof(vf_resource)))
        return UNKNOWN_TYPE;

    if (mocked) {
        const vf_impl *made = vf_detail_mock_new(declared);
        memcpy(request->value, &made, sizeof made);
    } else {
        vf_resource resource = {.handle = 1};
        memcpy(&resource.impl, get_for(request, vf_format("%s_mock *", type), sizeof resource.impl),
               sizeof resource.impl);
        memcpy(request->value, &resource, sizeof resource);
    }
    return SINGLE_INSTANCE;
}

/* ---- A resource and its controls, which are a mock or a ready-made fake ----
 *
 * If a test has both and the resource never reaches the controls, no check on them can fail. */

/* The key of the resource that the request's value controls, or NULL. */
static const char *controlled_by(const injection *request) {
    for (size_t i = 1; i < sizeof built_in / sizeof *built_in; i++)
        if (strchr(built_in[i].type, '*') && strcmp(built_in[i].type, request->key) == 0)
            return built_in[i - 1].type;
    const char *mocked = mocked_by(request->key);
    return mocked && vf_mock_type_find(mocked, NULL) ? mocked : NULL;
}

static bool are_halves(const injection *resource, const injection *controls) {
    const char *key = controlled_by(controls);
    return key && strcmp(key, resource->key) == 0;
}

static bool is_made_from(const injection *whole, const injection *part) {
    const injection *it = whole->origin->last_asked;
    while (it && !is_made_from(it, part)) it = it->asked_before;
    return it || whole->origin == part->origin;
}

static bool is_for_user(const injection *request) {
    return !request->asker || request->asker->is_from_fixture;
}

/* Every mock and ready-made fake starts with its vtable. A test may have built what it supplies on
 * anything that it had by then. */
static bool may_reach(const injection *resource, const injection *controls) {
    const injection *made = resource->origin;
    return VF_LOAD(const void *, (const char *)resource->value + offsetof(vf_resource, impl)) ==
               VF_LOAD(const void *, controls->value) ||
           is_made_from(resource, controls) ||
           (made->is_supplied &&
            (controls->origin->is_supplied || controls->origin->number < made->number));
}

static void refuse_if_split(const injection *request, const injection *resource,
                            const injection *controls) {
    if (!are_halves(resource, controls) || may_reach(resource, controls) ||
        (!is_for_user(resource) && mocked_by(controls->key)))
        return;
    const char *name = controls->wanted.type.name;
    const bool is_fresh = controls->is_from_fixture && !instance_of(controls->key);
    refuse_injection(request,
                     vf_format("the test's %s would never reach its %s; %s", resource->key, name,
                               is_fresh ? vf_format("make the fixture of %s a VF_SERVICE", name)
                                        : vf_format("write a VF_SERVICE(%s) that builds on "
                                                    "VF_GET(%s), or ask for only one of them",
                                                    resource->key, name)));
}

static void pair_up(injection *request) {
    injection *origin = request->origin;
    const bool is_controls = controlled_by(request);
    if (request->wanted.type.size != (is_controls ? sizeof(vf_impl *) : sizeof(vf_resource)) ||
        (is_for_user(request) ? origin->is_listed_for_user : origin->is_listed))
        return;
    for (const injection *outer = request->asker; outer; outer = outer->asker)
        if (is_controls ? are_halves(outer, request) : are_halves(request, outer)) return;
    const injection **own = is_controls ? &wiring()->controls : &wiring()->resources;
    for (const injection *it = is_controls ? wiring()->resources : wiring()->controls; it;
         it = it->earlier_half)
        refuse_if_split(request, is_controls ? it : request, is_controls ? request : it);
    origin->is_listed = true;
    origin->is_listed_for_user |= is_for_user(request);
    request->earlier_half = *own;
    *own = request;
}

/* ---- Numbers, text and described enums ---- */

enum { LOWEST = 2, HIGHEST = 1000, PATIENCE = 10000, LONGEST_TEXT = 100 };

typedef struct {
    vf_entry entry;
    vf_value value;
} given_value;

typedef struct {
    vf_table values;
    bool has_bool, last_bool;
} given_values;

VF_TEST_STATE(given_values, given);

static vf_value draw_number(const char *site, const vf_detail_type *type) {
    const vf_detail_kind kind = vf_kind_of(type);
    const bool whole_range = vf_draw_is_property();
    if (kind == VF_DETAIL_KIND_BOOL)
        return (vf_value){.kind = kind, .as_unsigned = vf_detail_any_bool(site)};
    if (kind == VF_DETAIL_KIND_REAL) {
        const double largest = type->size == sizeof(float) ? FLT_MAX : DBL_MAX;
        return (vf_value){.kind = kind,
                          .real = whole_range
                                      ? vf_detail_any_real(site, (double[]){-largest, largest})
                                      : vf_detail_any_real(site, (double[]){LOWEST, HIGHEST})};
    }
    const uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + (kind == VF_DETAIL_KIND_SIGNED));
    if (whole_range && kind == VF_DETAIL_KIND_SIGNED)
        return (vf_value){.kind = kind,
                          .as_signed = vf_detail_any_int(
                              site, (int64_t[]){-(int64_t)largest - 1, (int64_t)largest})};
    return (vf_value){
        .kind = kind,
        .as_unsigned =
            whole_range ? vf_detail_any_uint(site, (uint64_t[]){0, largest})
                        : vf_detail_any_uint(
                              site, (uint64_t[]){LOWEST, largest < HIGHEST ? largest : HIGHEST})};
}

/* A bool has only two values, so it need only differ from the bool before it. A property's bools
 * are independent, so that some runs get two equal ones. */
static bool claim_bool(bool value) {
    if (given()->has_bool && given()->last_bool == value && !vf_draw_is_property()) return false;
    given()->has_bool = true;
    given()->last_bool = value;
    return true;
}

static uint64_t hash_of_value(const vf_value *value) {
    if (value->kind == VF_DETAIL_KIND_TEXT) return vf_hash_bytes(value->text, strlen(value->text));
    const double rounded = (double)vf_value_as_real(value);
    return vf_hash_number(vf_load_bits(&rounded, sizeof rounded));
}

/* Returns false if the test has been given that value already, as any type. */
static bool claim_value(vf_value value) {
    if (value.kind == VF_DETAIL_KIND_BOOL) return claim_bool(value.as_unsigned);
    const size_t hash = (size_t)hash_of_value(&value);
    for (const vf_entry *it = NULL; (it = vf_table_find(&given()->values, hash, it));)
        if (vf_value_compare(&((const given_value *)it)->value, &value) == VF_ORDER_EQUAL)
            return false;
    vf_table_add_for_test(&given()->values, &VF_NEW(given_value, .value = value)->entry, hash);
    return true;
}

static provision_kind provide_enumerator(const injection *request) {
    const vf_detail_type type = vf_type_described(request->wanted.type, request->wanted.source);
    size_t count = 0;
    while (type.members && type.members[count].name) count++;
    if (count == 0) return UNKNOWN_TYPE;
    vf_draw_begin(request->wanted.site);
    const vf_detail_member *picked = &type.members[vf_draw_even(count - 1)];
    if (vf_draw_is_shown()) vf_draw_show(picked->name);
    vf_draw_end();
    vf_value_write(&(vf_value){.kind = vf_kind_of(&type), .as_signed = picked->position}, &type,
                   request->value);
    return FRESH_VALUE;
}

static provision_kind provide_plain(const injection *request) {
    const char *site = request->wanted.site;
    const vf_detail_type *type = &request->wanted.type;
    void *value = request->value;
    const bool is_text = vf_kind_of(type) == VF_DETAIL_KIND_TEXT;
    if (is_text && !vf_draw_is_property()) {
        *(char **)value = vf_detail_any_name(site, VF_DETAIL_SLUG);
        return FRESH_VALUE;
    }
    if (request->wanted.is_enum) return provide_enumerator(request);
    if (!is_text && !vf_kind_is_number(vf_kind_of(type))) return UNKNOWN_TYPE;

    vf_attempt attempt = vf_draw_attempt();
    for (int tries = 0; tries < PATIENCE; tries++) {
        if (is_text) {
            *(char **)value = vf_detail_any_text(site, (size_t[]){0, LONGEST_TEXT});
        } else {
            const vf_value drawn = draw_number(site, type);
            vf_value_write(&drawn, type, value);
        }
        if (claim_value(vf_distinct_read(type, value))) {
            vf_draw_keep(&attempt);
            return FRESH_VALUE;
        }
        vf_draw_reject(&attempt);
    }
    VF_REFUSE(site, "no %s is left that differs from all the others", type->name);
}

/* ---- Answering a request ---- */

static void make_value(injection *request) {
    for (const injection *outer = request->asker; outer; outer = outer->asker)
        if (strcmp(outer->key, request->key) == 0) refuse_injection(request, "that is a cycle");
    request->value = vf_detail_new(NULL, request->wanted.type.size, request->wanted.alignment);
    provision_kind provision = provide_from_fixture(request);
    if (provision == UNKNOWN_TYPE) provision = provide_ready_made(request);
    if (provision == UNKNOWN_TYPE) provision = provide_mock(request);
    if (provision == UNKNOWN_TYPE) provision = provide_plain(request);
    if (provision == SINGLE_INSTANCE) keep_instance(request);
    if (provision != UNKNOWN_TYPE) return;
    refuse_injection(
        request,
        vf_format("nothing makes that type; write a VF_FIXTURE(%s), or a %s for it in this file",
                  request->wanted.type.name, request->wanted.is_enum ? "VF_ENUM" : "VF_MOCK"));
}

void *vf_detail_get(const vf_detail_wanted *wanted, const char *name, bool is_parameter) {
    wiring_state *state = wiring();
    /* A failure inside a fixture abandons its chain of requests, and clean-up may ask again. */
    if (vf_test_cut_short() && !state->saw_cut) state->innermost = NULL;
    state->saw_cut = vf_test_cut_short();

    injection *request = new_injection(wanted, name);
    injection *instance = instance_of(request->key);
    if (instance && instance->wanted.type.size != wanted->type.size)
        refuse_injection(request,
                         vf_format("%s gave another type of the same name", instance->wanted.site));
    state->innermost = request;
    if (instance) {
        request->origin = instance;
        request->value = instance->value;
    } else {
        make_value(request);
    }
    state->innermost = request->asker;
    pair_up(request);

    if (is_parameter) {
        request->earlier_parameter = state->parameters;
        state->parameters = request;
    }
    return request->value;
}

void vf_detail_supply(const vf_detail_wanted *wanted, const void *value) {
    injection *supplied = new_injection(wanted, "");
    const injection *made = instance_of(supplied->key);
    if (made)
        VF_REFUSE(wanted->site, "cannot supply %s: the test has had one since %s; supply it first",
                  wanted->type.name, made->wanted.site);
    supplied->value = vf_detail_new(value, wanted->type.size, wanted->alignment);
    supplied->is_supplied = true;
    keep_instance(supplied);
}

const char *vf_parameter_name(void) { return wiring()->innermost ? wiring()->innermost->name : ""; }

void *vf_detail_latest(const char *type) {
    const char *key = key_of_type(type);
    const injection *parameter = wiring()->parameters;
    while (parameter && strcmp(parameter->key, key) != 0) parameter = parameter->earlier_parameter;
    return parameter ? parameter->value : NULL;
}
