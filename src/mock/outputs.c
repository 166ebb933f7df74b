/* What a stub writes through a call's pointers: VF_SETS, VF_WRITES and their kin. */
#include "mock/engine.h"

/* ---- Keeping them in the stub ---- */

static const vf_output *new_output(vf_method *method, const vf_detail_output *given,
                                   const vf_output *next, vf_text *problem) {
    const vf_detail_parameter *parameters = method->signature->parameters,
                              *parameter = &parameters[given->parameter];
    const size_t size = vf_size_of_amount(given->size);
    const char *macro = given->room < 0 ? "VF_WRITES" : "VF_FILLS";
    if (size == SIZE_MAX || (size && !given->data)) {
        vf_text_printf(problem, "%s was given %s for %s\n", macro,
                       given->data ? "a negative size" : "NULL", parameter->name);
        return next;
    }
    if (size % given->item_size)
        vf_text_printf(problem,
                       "%s was given %zu bytes for %s, which end inside an item of %zu bytes; give "
                       "the size with sizeof\n",
                       macro, size, parameter->name, given->item_size);
    vf_output *output = VF_ARENA_NEW(&method->stubs.memory, vf_output);
    *output = (vf_output){next,
                          given->ops,
                          parameter,
                          given->room < 0 ? NULL : &parameters[given->room],
                          given->offset,
                          size,
                          given->item_size,
                          vf_arena_copy(&method->stubs.memory, given->data, size)};
    return output;
}

/* Outputs are applied in the order of their numbers. The list is built from its end. */
static const vf_output *new_outputs(vf_method *method, const vf_stub_spec *spec, vf_text *problem) {
    const vf_output *outputs = NULL;
    int count = 0;
    for (unsigned below = UINT_MAX;; count++) {
        const vf_detail_output *last = NULL;
        for (size_t i = 0; i < VF_DETAIL_MOST_OUTPUTS; i++) {
            const vf_detail_output *it = spec->outputs[i];
            if (it && it->number < below && (!last || it->number > last->number)) last = it;
        }
        if (!last) break;
        outputs = new_output(method, last, outputs, problem);
        below = last->number;
    }
    if (count < spec->output_count)
        vf_text_printf(problem, "a stub writes at most %d outputs; use .does for more\n",
                       VF_DETAIL_MOST_OUTPUTS);
    return outputs;
}

/* ---- Writing them ---- */

static const vf_detail_pointee *mark_of(const vf_detail_parameter *parameter) {
    return parameter->pointee ? parameter->pointee : parameter->output;
}

/* How many bytes the caller has room for, as the parameter's mark tells. SIZE_MAX if it doesn't. */
static size_t marked_room(const vf_detail_parameter *parameter, const vf_call *call) {
    const vf_detail_pointee *pointee = mark_of(parameter);
    if (!pointee || pointee->mark == VF_DETAIL_AS_STRING) return SIZE_MAX;

    const size_t size = vf_marked_size(call->method->signature, call->fields, parameter);
    return size == SIZE_MAX && parameter->pointee ? 0 : size;
}

static size_t stated_room(const vf_output *output, const vf_call *call) {
    const vf_detail_pointee *pointee = mark_of(output->parameter);
    if (pointee && pointee->mark == VF_DETAIL_AS_COUNTED)
        return marked_room(output->parameter, call);
    const vf_value room = vf_value_read(&output->room->type, call->fields + output->room->offset);
    return vf_value_is_negative(&room)   ? 0
           : room.as_unsigned < SIZE_MAX ? (size_t)room.as_unsigned
                                         : SIZE_MAX;
}

static void write_through(const vf_detail_parameter *parameter, char *target, const char *data,
                          size_t size) {
    vf_follow(VF_TO_WRITE, parameter);
    memcpy(target, data, size);
    vf_follow(VF_TO_WRITE, NULL);
}

static void write_outputs(const vf_stub *stub, const vf_call *call) {
    for (const vf_output *output = stub->outputs; output; output = output->next) {
        const vf_detail_parameter *parameter = output->parameter;
        char *target = VF_LOAD(char *, call->fields + parameter->offset);
        if (!target) continue;
        const size_t room = output->room ? stated_room(output, call) : SIZE_MAX;
        const size_t size = output->size < room ? output->size : room;
        if (output->room && size % output->item_size)
            vf_record_failure(
                stub->site->place,
                "%s: %s is %zu, which ends inside an item of %s; if it counts items, mark that "
                "parameter VF_COUNTED(%s)",
                stub->site->text, output->room->name, room, parameter->name, output->room->name);
        else if (output->offset + size > marked_room(parameter, call))
            vf_record_failure(stub->site->place,
                              "%s would write %zu bytes to %s, but the caller has room for %zu",
                              stub->site->text, output->offset + size, parameter->name,
                              marked_room(parameter, call));
        else
            write_through(parameter, target + output->offset, output->data, size);
    }
}

const struct vf_detail_output_ops vf_detail_writing = {new_outputs, write_outputs};
