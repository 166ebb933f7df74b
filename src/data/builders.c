/* VF_BUILD: the named members as given, and the rest from the builder. */
#include <vfake/data.h>

#include <string.h>

#include "check/spelling.h"
#include "check/value.h"
#include "data/distinct.h"

struct vf_build {
    const vf_build_request *request;
    char *object;
    const char *member;
    vf_draw_mark mark;
    uint64_t key;
};

bool vf_detail_build_wants(vf_build *build, const char *member) {
    const vf_build_request *request = build->request;
    for (const char *argument = request->spelling; *argument;
         argument = vf_next_argument(argument)) {
        const int length = (int)vf_argument_length(argument);
        switch (vf_argument_names(argument, member)) {
        case VF_NAMES_OTHER: break;
        case VF_NAMES_WHOLE: return false;
        case VF_NAMES_PART:
            VF_REFUSE(request->site,
                      "`%.*s` is only a part of %s, which the builder of %s generates whole; "
                      "name all of it, or list its parts in the builder",
                      length, argument, member, request->type);
        case VF_NAMES_NOTHING:
            VF_REFUSE(request->site, "`%.*s` must name its member, as in `.%s = ...`", length,
                      argument, member);
        }
    }
    build->member = member;
    build->mark = vf_draw_attempt();
    return true;
}

static bool store(char *at, const vf_built_member *member, vf_shape shape, const void *source) {
    const vf_value value = vf_value_load(shape, source);
    if (member->is_char_array && value.kind == VF_KIND_TEXT) {
        if (!value.text || strlen(value.text) >= member->shape.size) return false;
        memcpy(at, value.text, strlen(value.text) + 1);
        return true;
    }
    if (vf_kind_is_number(shape.kind)) return vf_value_store(&value, member->shape, at);
    /* An array's member would get a pointer's bytes. */
    if (shape.size != member->shape.size ||
        (shape.kind == VF_KIND_OPAQUE) != (member->shape.kind == VF_KIND_OPAQUE))
        return false;
    memcpy(at, source, shape.size);
    return true;
}

void vf_detail_build_store(vf_build *build, const vf_built_member *member, vf_shape shape,
                           const void *value) {
    char *at = build->object + member->offset;
    const bool fits = store(at, member, shape, value);
    if (!fits) {
        vf_text text = {0};
        const vf_value loaded = vf_value_load(shape, value);
        vf_value_print(&text, &loaded);
        const char *shown = vf_keep(text.items);
        VF_REFUSE(build->request->site,
                  "the builder of %s made %s, which does not fit its member %s",
                  build->request->type, shown, build->member);
    }
    const bool is_stored_number =
        vf_kind_is_number(member->shape.kind); /* a float may have rounded it */
    build->key = vf_hash_number(build->key) + (is_stored_number ? vf_distinct_key(member->shape, at)
                                                                : vf_distinct_key(shape, value));
    vf_draw_keep(&build->mark);
}

static uint64_t build_one(const vf_build_request *request, char *object) {
    vf_build build = {.request = request, .object = object};
    if (request->initial)
        memcpy(object, request->initial, request->size);
    else
        memset(object, 0, request->size);
    request->generate(&build, object);
    return build.key;
}

void *vf_detail_build(const vf_build_request *request) {
    char *objects = vf_new_items(request->site, request->count, request->size, request->alignment);
    if (request->count == 1) {
        build_one(request, objects);
        return objects;
    }
    vf_distinct distinct;
    vf_distinct_begin(&distinct, request->site, request->count);
    for (size_t built = 0; built < request->count;) {
        vf_distinct_try(&distinct);
        built += vf_distinct_accept(&distinct, build_one(request, objects + built * request->size));
    }
    return objects;
}
