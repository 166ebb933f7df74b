#include "mock/effects.h"

#include "mock/parameters.h"
#include "mock/pointers.h"

static const vf_detail_pointee *mark_of(const vf_detail_parameter *parameter) {
    return parameter->pointee ? parameter->pointee : parameter->output;
}

/* How many bytes the caller has room for, as the parameter's mark tells. SIZE_MAX if it doesn't. */
static size_t marked_room(const vf_detail_parameter *parameter, const vf_call *call) {
    const vf_detail_pointee *pointee = mark_of(parameter);
    if (!pointee || pointee->mark == VF_DETAIL_AS_STRING) return SIZE_MAX;
    if (pointee->mark == VF_DETAIL_AS_POINTEE) return pointee->size;
    const size_t index = (size_t)(parameter - call->method->signature->parameters);
    const size_t size = vf_measured_size(call->fields, index, pointee);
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

void vf_write_outputs(const vf_stub *stub, const vf_call *call) {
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

static bool hand_inward(vf_mock *spy, char *resource) {
    char *impl = resource + offsetof(vf_resource, impl);
    if (VF_LOAD(const vf_impl *, impl) != vf_impl_of(spy)) return false;
    memcpy(impl, (const void *)&spy->inner, sizeof(const vf_impl *));
    return true;
}

/* The caller's items are const, so the provider gets a copy of them if any has to change. */
static void hand_items_inward(const vf_call *call, const vf_detail_parameter *parameter,
                              char *field) {
    const char *recorded = vf_pointer_at(call->record + parameter->offset);
    if (!recorded) return;
    const vf_copy_head head = vf_head_of(recorded);
    char *copy = vf_history_keep(call->method, head.address, head.address, head.size, parameter);
    bool has_changed = false;
    for (size_t at = 0; at < head.size; at += sizeof(vf_resource))
        has_changed |= hand_inward(call->method->mock, copy + at);
    if (has_changed) memcpy(field, (const void *)&copy, sizeof copy);
}

void vf_hand_resources_inward(const vf_call *call, char *fields) {
    for (uint32_t left = call->method->resource_parameters; left; left &= left - 1) {
        const vf_detail_parameter *parameter =
            &call->method->signature->parameters[__builtin_ctzl(left)];
        if (parameter->pointee)
            hand_items_inward(call, parameter, fields + parameter->offset);
        else
            hand_inward(call->method->mock, fields + parameter->offset);
    }
}
