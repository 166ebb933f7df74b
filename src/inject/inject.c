/* Finding a value for a type, and keeping the test's single instances. */
#include "inject/inject.h"

#include <string.h>

typedef struct {
    const vf_injection *instances, *parameters;
    const vf_injection *innermost; /* This request is being answered now. */
    bool saw_cut;
} wiring_state;

VF_TEST_STATE(wiring_state, wiring);

static const char *key_of_type(const char *spelling) {
    vf_text key = {0};
    vf_type_key_add(&key, spelling);
    return vf_keep(key.items);
}

static vf_injection *new_injection(const vf_detail_wanted *wanted, const char *name) {
    return VF_NEW(vf_injection, .wanted = *wanted, .key = key_of_type(wanted->type.name),
                  .name = name ? name : "", .asker = wiring()->innermost);
}

const vf_injection *vf_instance_of(const char *key) {
    const vf_injection *it = wiring()->instances;
    while (it && strcmp(it->key, key) != 0) it = it->earlier_instance;
    return it;
}

static void keep_instance(vf_injection *request) {
    request->earlier_instance = wiring()->instances;
    wiring()->instances = request;
}

static const char *chain_to(const vf_injection *last) {
    const char *type = last->wanted.type.name;
    return last->asker ? vf_format("%s -> %s", chain_to(last->asker), type) : type;
}

VF_DETAIL_NORETURN static void refuse_injection(const vf_injection *request, const char *problem) {
    wiring()->innermost = NULL;
    VF_REFUSE(request->wanted.site, "cannot provide %s: %s", chain_to(request), problem);
}

static vf_provision provide_from_fixture(const vf_injection *request) {
    const vf_detail_fixture *rival = NULL, *fixture = vf_fixture_find(request, &rival);
    if (!fixture) return VF_UNKNOWN_TYPE;
    const char *site = fixture->made.site;
    if (rival)
        refuse_injection(request,
                         vf_format("it has two fixtures, at %s and at %s", site, rival->made.site));
    if (fixture->made.type.size != request->wanted.type.size)
        refuse_injection(request,
                         vf_format("the fixture at %s makes another type of the same name", site));
    const unsigned checks = vf_check_count();
    fixture->make(request->value);
    vf_set_check_count(checks); /* A fixture cannot assert for the test. */
    return fixture->is_service ? VF_SINGLE_INSTANCE : VF_FRESH_VALUE;
}

static void make_value(vf_injection *request) {
    for (const vf_injection *outer = request->asker; outer; outer = outer->asker)
        if (strcmp(outer->key, request->key) == 0) refuse_injection(request, "that is a cycle");
    request->value = vf_detail_new(NULL, request->wanted.type.size, request->wanted.alignment);
    vf_provision provision = provide_from_fixture(request);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_ready_made(request);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_mock(request);
    if (provision == VF_UNKNOWN_TYPE) provision = vf_provide_plain(request);
    if (provision == VF_SINGLE_INSTANCE) keep_instance(request);
    if (provision != VF_UNKNOWN_TYPE) return;
    refuse_injection(request,
                     vf_format("nothing makes that type; write a VF_FIXTURE(%s), or a %s for it",
                               request->wanted.type.name,
                               request->wanted.is_enum ? "VF_ENUM" : "VF_MOCK"));
}

void *vf_detail_get(const vf_detail_wanted *wanted, const char *name, bool is_parameter) {
    wiring_state *state = wiring();
    /* A failure inside a fixture abandons its chain of requests, and clean-up may ask again. */
    if (vf_test_cut_short() && !state->saw_cut) state->innermost = NULL;
    state->saw_cut = vf_test_cut_short();

    vf_injection *request = new_injection(wanted, name);
    const vf_injection *instance = vf_instance_of(request->key);
    if (instance && instance->wanted.type.size != wanted->type.size)
        refuse_injection(request,
                         vf_format("%s gave another type of the same name", instance->wanted.site));
    state->innermost = request;
    if (instance)
        request->value = instance->value;
    else
        make_value(request);
    state->innermost = request->asker;

    if (is_parameter) {
        request->earlier_parameter = state->parameters;
        state->parameters = request;
    }
    return request->value;
}

void *vf_get_for(const vf_injection *request, const char *type, uint32_t size) {
    return vf_detail_get(&(vf_detail_wanted){request->wanted.site,
                                             request->wanted.source,
                                             {.size = size, .name = type},
                                             .alignment = 1},
                         "", false);
}

void vf_detail_supply(const vf_detail_wanted *wanted, const void *value) {
    vf_injection *supplied = new_injection(wanted, "");
    const vf_injection *made = vf_instance_of(supplied->key);
    if (made)
        VF_REFUSE(wanted->site, "cannot supply %s: the test has had one since %s; supply it first",
                  wanted->type.name, made->wanted.site);
    supplied->value = vf_detail_new(value, wanted->type.size, wanted->alignment);
    keep_instance(supplied);
}

const char *vf_parameter_name(void) { return wiring()->innermost ? wiring()->innermost->name : ""; }

void *vf_detail_latest(const char *type) {
    const char *key = key_of_type(type);
    const vf_injection *parameter = wiring()->parameters;
    while (parameter && strcmp(parameter->key, key) != 0) parameter = parameter->earlier_parameter;
    return parameter ? parameter->value : NULL;
}
