/* The latest calls on the test's twins. They are put into words only for a failure. */
#include <string.h>

#include "mock/print.h"
#include "twin/twin.h"

enum { NOTED_BYTES = 64 };

/* The bytes are a call's record. After it comes, for each noted pointer and for a result that is
 * text, the full size and the first NOTED_BYTES of what it points at. */
typedef struct {
    const vf_detail_twin_type *type;
    const vf_detail_twin_method *method;
    char *bytes;
    size_t room;
} noted_call;

typedef struct {
    size_t size;
    _Alignas(max_align_t) char bytes[NOTED_BYTES];
} noted_contents;

typedef struct {
    size_t count;
    bool have_parted;
    noted_call calls[VF_CALLS_SHOWN];
} twin_journal;

VF_TEST_STATE(twin_journal, journal);

bool vf_twins_have_parted(void) { return journal()->have_parted; }

static uint32_t noted_parts(const vf_detail_twin_method *method) {
    const uint32_t result = method->signature.parameter_count;
    return method->plan->noted |
           (uint32_t)(method->plan->parts[result].type.kind == VF_DETAIL_KIND_TEXT &&
                      !method->agree && !method->may_differ)
               << result;
}

static size_t contents_offset(const vf_detail_twin_method *method) {
    return (method->signature.call_size + _Alignof(noted_contents) - 1) &
           ~(_Alignof(noted_contents) - 1);
}

void vf_twin_note_call(const vf_twin_call *call) {
    const vf_detail_twin_method *method = call->method;
    const uint32_t parts = noted_parts(method);
    size_t size = contents_offset(method);
    for (uint32_t left = parts; left; left &= left - 1) size += sizeof(noted_contents);
    noted_call *noted = &journal()->calls[journal()->count++ % VF_CALLS_SHOWN];
    if (!noted->bytes || size > noted->room) noted->bytes = vf_alloc(noted->room = 2 * size);
    noted->type = call->type;
    noted->method = method;
    memcpy(noted->bytes, call->caller, method->signature.call_size);

    noted_contents *contents = (void *)(noted->bytes + contents_offset(method));
    VF_EACH_BIT(index, parts) {
        const char *from = vf_twin_pointer(call, call->caller, index);
        const bool is_result = index == method->signature.parameter_count;
        contents->size = !from ? 0 : is_result ? strlen(from) : vf_twin_measure(call, index);
        if (contents->size == SIZE_MAX) contents->size = 0;
        if (from)
            memcpy(contents->bytes, from,
                   contents->size < NOTED_BYTES ? contents->size : NOTED_BYTES);
        contents++;
    }
}

/* An output that was left alone may hold anything, so a resource is not asked for its name. */
static void print_noted_resource(vf_text *out, const char *at, bool may_be_stale) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    const vf_twin_pair *pair = vf_twin_pair_of(resource, true);
    if (pair)
        vf_text_printf(out, "%s #%zu", pair->type->name, pair->number);
    else
        vf_text_add(out, may_be_stale || !resource.impl ? "none" : "a resource that is no twin");
}

static void print_noted_part(vf_text *out, const noted_call *noted, size_t index,
                             const noted_contents *contents) {
    const vf_detail_parameter *parameter = &noted->method->signature.parameters[index];
    const vf_twin_part *part = &noted->method->plan->parts[index];
    const char *at = noted->bytes + parameter->offset;
    const size_t kept = !contents ? 0 : contents->size < NOTED_BYTES ? contents->size : NOTED_BYTES;
    if (index == 0) {
        vf_text_printf(out, "%s #%zu", noted->type->name,
                       vf_twin_pair_of(VF_LOAD(vf_resource, at), false)->number);
    } else if (!parameter->pointee && part->twin) {
        print_noted_resource(out, at, false);
    } else if ((!contents && !parameter->pointee) || !VF_LOAD(const char *, at)) {
        vf_print_argument(out, parameter, noted->bytes, noted->type->source, false);
    } else if (!contents) {
        vf_text_add(out, "...");
    } else if (part->twin) {
        for (size_t i = 0; i + sizeof(vf_resource) <= kept; i += sizeof(vf_resource)) {
            vf_text_add(out, i ? ", " : "{");
            print_noted_resource(out, contents->bytes + i, !parameter->pointee->is_const);
        }
        vf_text_add(out, kept ? "}" : "{}");
    } else if (parameter->pointee) {
        vf_print_items(out, parameter->pointee, contents->bytes, kept, noted->type->source);
    } else {
        vf_text_add_quoted(out, contents->bytes, kept);
    }
    if (contents && kept < contents->size) vf_text_add(out, "...");
}

static void print_noted_call(vf_text *out, const noted_call *noted, bool with_result) {
    const vf_detail_signature *signature = &noted->method->signature;
    const noted_contents *contents = (const void *)(noted->bytes + contents_offset(noted->method));
    vf_text_printf(out, "%s.%s(", noted->type->name, signature->name);
    for (size_t i = 0; i <= signature->parameter_count; i++) {
        const vf_detail_parameter *parameter = &signature->parameters[i];
        if (!parameter->name) vf_text_add(out, ")");
        if (!parameter->name && !(with_result && parameter->type.size)) return;
        vf_text_add(out, !parameter->name ? " -> " : i ? ", " : "");
        if (parameter->name) vf_text_printf(out, "%s = ", parameter->name);
        print_noted_part(out, noted, i, noted_parts(noted->method) >> i & 1 ? contents++ : NULL);
    }
}

void vf_twin_report(const vf_twin_call *call, const char *headline, const vf_text *details) {
    twin_journal *all = journal();
    if (all->count == 0) __builtin_unreachable(); /* The failing call has been noted. */
    const size_t last = all->count - 1,
                 first = all->count > VF_CALLS_SHOWN ? all->count - VF_CALLS_SHOWN : 0;
    vf_text lines = {0};
    print_noted_call(&lines, &all->calls[last % VF_CALLS_SHOWN], false);
    vf_text_add(&lines, "\n");
    vf_text_add_lines(&lines, "    ", details->items, details->count);
    if (first > 0)
        vf_text_printf(&lines, "    the last %zu of the %zu calls before it:\n", last - first,
                       last);
    else if (last > 0)
        vf_text_add(&lines, "    the calls before it:\n");
    for (size_t i = first; i < last; i++) {
        vf_text_add(&lines, "      ");
        print_noted_call(&lines, &all->calls[i % VF_CALLS_SHOWN], true);
        vf_text_add(&lines, "\n");
    }
    vf_record_failure(call->type->place, "%s %s", headline, lines.items);
    vf_text_free(&lines);

    /* The second side is now abandoned, so what it leaves open is no news. */
    all->have_parted = true;
    if (vf_current.outcome) vf_current.outcome->cut_short = true;
}
