#include "mock/record.h"

#include "mock/engine.h"
#include "port/checkers.h"

vf_detail_type vf_held_type(const vf_detail_parameter *parameter, const char *source) {
    if (parameter->pointee) return vf_item_type(parameter->pointee, source);
    vf_detail_type type = parameter->type;
    type.array_size = 0;
    return vf_type_described(type, source);
}

/* ---- Copies ---- */

vf_table vf_tails;

/* The `text` of a printf-style mock is marked as bytes, since it may hold a NUL of its own. */
bool vf_is_copied_as_text(const vf_detail_parameter *parameter) {
    return !parameter || parameter->pointee->mark == VF_DETAIL_AS_STRING ||
           (parameter->type.kind == VF_DETAIL_KIND_TEXT && strcmp(parameter->name, "text") == 0);
}

/* A copy is no better aligned than its original, so that a check of alignment can fail. ASan can
 * forbid a part of 8 bytes only at their end, so it misses a read just before a misaligned copy. */
char *vf_copy_new(vf_copies *copies, vf_copy_head head, const void *bytes,
                  const vf_detail_parameter *parameter) {
    const size_t size = head.size;
    const size_t guard = VF_SMALL_MEMORY ? 0 : vf_guard_size;
    const bool is_string = !parameter || parameter->pointee->mark == VF_DETAIL_AS_STRING;
    size_t alignment = guard ? guard : vf_copy_alignment(head.address);
    if (!is_string && alignment < 64)
        alignment = alignment < sizeof head ? sizeof head : 2 * alignment;
    const size_t skew = is_string ? 0 : (uintptr_t)head.address & (alignment - 1);
    const size_t before = sizeof head + ((skew - sizeof head) & (alignment - 1));
    char *start = vf_arena_take(&copies->memory, before + size + 1 + 2 * guard, alignment);
    char *copy = start + before + guard;
    __builtin_memcpy(start + before - sizeof head, &head, sizeof head);
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    if (guard) {
        vf_checkers_forbid(copy - guard, guard);
        vf_checkers_forbid(copy + size + vf_is_copied_as_text(parameter), guard);
    }
    copies->size += before + size;
    return copy;
}

/* ---- The walk ---- */

typedef struct {
    vf_pointer_visitor *visit;
    void *context;
} member_visit;

static void visit_member(void *pointer, size_t size, void *context) {
    const member_visit *visit = context;
    visit->visit(pointer, NULL, size, visit->context);
}

void vf_walk_structs(const vf_call_layout *layout, char *record, size_t index,
                     vf_pointer_visitor *visit, void *context) {
    const vf_detail_parameter *parameter = &layout->signature->parameters[index];
    const vf_detail_type *type = &layout->structs[index];
    if (!vf_keeps_texts(parameter) || !vf_type_has_targets(type)) return;
    char *field = record + parameter->offset;
    char *items = parameter->pointee ? VF_LOAD(char *, field) : field;
    const size_t size = !parameter->pointee ? type->size : items ? vf_head_of(items).size : 0;
    for (size_t offset = 0; offset < size; offset += type->size)
        vf_object_visit_targets(type, items + offset, visit_member,
                                &(member_visit){visit, context});
}

void vf_walk_pointers(const vf_call_layout *layout, char *record, vf_pointer_visitor *visit,
                      void *context) {
    VF_EACH_BIT(index, layout->copied) vf_walk_part(layout, record, index, visit, context);
}

enum { STACK_REACH = 256 << 10, DATA_REACH = 16 << 20 };

/* The reach shrinks for a low address, so that it takes in no small number. */
static bool is_near(uintptr_t word, uintptr_t address, uintptr_t reach) {
    if (reach > address / 16) reach = address / 16;
    return (word < address ? address - word : word - address) < reach;
}

bool vf_may_be_address(const char *at) {
    static char initialised = 1, zeroed; /* These two sorts of variable may lie far apart. */
    uintptr_t word = VF_LOAD(uintptr_t, at);
    vf_checkers_take_as_set(&word, sizeof word);
    void *block = vf_heap_allocate(1);
    const uintptr_t heap = (uintptr_t)block;
    vf_heap_free(block);
    return is_near(word, (uintptr_t)__builtin_frame_address(0), STACK_REACH) ||
           is_near(word, (uintptr_t)&initialised, DATA_REACH) ||
           is_near(word, (uintptr_t)&zeroed, DATA_REACH) || is_near(word, heap, DATA_REACH);
}

/* ---- Packed calls ---- */

typedef struct {
    const vf_call_layout *layout;
    const char *fields; /* the record if its call is running, and otherwise NULL */
    char *to;
    size_t size;
} call_packer;

/* Text that lies in a marked buffer, as a result may, need not have a NUL there. */
static size_t length_to_show(const call_packer *packer, const char *text) {
    const vf_detail_signature *signature = packer->layout->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const vf_detail_parameter *each = &signature->parameters[i];
        const char *start =
            each->pointee || each->output ? vf_pointer_at(packer->fields + each->offset) : NULL;
        const size_t size = start ? vf_marked_size(signature, packer->fields, each) : 0;
        const size_t offset = (uintptr_t)text - (uintptr_t)start;
        if (size && size != SIZE_MAX && offset <= size) return strnlen(text, size - offset);
    }
    return strlen(text);
}

/* A copy that is cut short has one byte more than is shown, which tells the printer so. */
static size_t size_to_pack(const call_packer *packer, const char *address,
                           const vf_detail_parameter *parameter) {
    const size_t most = packer->layout->most_shown;
    if (!parameter && !most) return strlen(address);
    const size_t size = parameter
                            ? vf_marked_size(packer->layout->signature, packer->fields, parameter)
                            : length_to_show(packer, address);
    if (!most || size <= most) return size;
    return size == SIZE_MAX ? 0 : most + 1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other visitors write there
static void pack_pointer(char *pointer, const vf_detail_parameter *parameter, size_t size,
                         void *context) {
    (void)size;
    call_packer *packer = context;
    const char *bytes = vf_pointer_at(pointer);
    if (!bytes || packer->size == SIZE_MAX) return;
    const vf_copy_head head = packer->fields
                                  ? (vf_copy_head){bytes, size_to_pack(packer, bytes, parameter)}
                                  : vf_head_of(bytes);
    if (head.size > PTRDIFF_MAX - packer->size - sizeof head) {
        packer->size = SIZE_MAX;
        return;
    }
    if (packer->to) {
        memcpy(packer->to + packer->size, &head, sizeof head);
        memcpy(packer->to + packer->size + sizeof head, bytes, head.size);
    }
    packer->size += sizeof head + head.size;
}

size_t vf_pack_call(const vf_call_layout *layout, const char *record, bool is_running, char *to) {
    call_packer packer = {layout, is_running ? record : NULL, to, layout->signature->call_size};
    if (to) memcpy(to, record, packer.size);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it drops const, and this visitor only reads
    vf_walk_pointers(layout, (char *)(uintptr_t)record, pack_pointer, &packer);
    return packer.size;
}

typedef struct {
    vf_copies *copies;
    const char *next;
} call_unpacker;

static void unpack_pointer(char *pointer, const vf_detail_parameter *parameter, size_t size,
                           void *context) {
    (void)size;
    call_unpacker *unpacker = context;
    if (!vf_pointer_at(pointer)) return;
    const vf_copy_head head = VF_LOAD(vf_copy_head, unpacker->next);
    const char *copy = vf_copy_new(unpacker->copies, head, unpacker->next + sizeof head, parameter);
    memcpy(pointer, (const void *)&copy, sizeof copy);
    unpacker->next += sizeof head + head.size;
}

void vf_unpack_copies(const vf_call_layout *layout, char *record, const char *packed,
                      vf_copies *copies) {
    vf_walk_pointers(layout, record, unpack_pointer,
                     &(call_unpacker){copies, packed + layout->signature->call_size});
}

/* ---- Calls in words ---- */

enum { POINTEE_ITEMS_SHOWN = 17 };

static void print_handle(vf_text *out, vf_handle handle) {
    vf_text_printf(out, handle > UINT32_MAX ? "#0x%llx" : "#%llu", (unsigned long long)handle);
}

static const vf_mock *live_mock_at(const vf_impl *impl) {
    vf_mock *mock = vf_next_mock(NULL);
    while (mock && !(mock->type->thunks && vf_impl_of(mock) == impl)) mock = vf_next_mock(mock);
    return mock;
}

void vf_print_resource(vf_text *out, vf_resource resource) {
    const vf_mock *mock = live_mock_at(resource.impl);
    if (mock) vf_text_printf(out, "%s ", mock->type->name);
    vf_object_print(out,
                    &(vf_detail_type){.kind = VF_DETAIL_KIND_RESOURCE, .size = sizeof resource},
                    &resource);
}

static void print_typed(vf_text *out, const vf_detail_type *type, const char *at,
                        bool reads_texts) {
    const vf_detail_kind kind = vf_kind_of(type);
    const bool may_be_resource = type->size == sizeof(vf_resource) &&
                                 vf_type_item_count(type) == 1 &&
                                 (kind == VF_DETAIL_KIND_OPAQUE || kind == VF_DETAIL_KIND_RESOURCE);
    if (may_be_resource && live_mock_at(VF_LOAD(vf_resource, at).impl))
        vf_print_resource(out, VF_LOAD(vf_resource, at));
    else if (reads_texts && kind != VF_DETAIL_KIND_TEXT)
        vf_object_print(out, type, at);
    else
        vf_object_print_shallow(out, type, at);
}

void vf_print_items(vf_text *out, const vf_detail_pointee *pointee, const char *copy, size_t size,
                    const char *source) {
    if (pointee->mark == VF_DETAIL_AS_STRING || pointee->mark == VF_DETAIL_AS_BYTES) {
        vf_text_add_quoted(out, copy, size);
        return;
    }
    vf_detail_type items = vf_type_as_printed(pointee->item, source);
    const size_t count = size / items.size;
    const bool is_one_object = count == 1 && pointee->mark == VF_DETAIL_AS_POINTEE;
    items.array_size =
        (uint32_t)(count < POINTEE_ITEMS_SHOWN ? count : POINTEE_ITEMS_SHOWN) * items.size;
    vf_text_add(out, is_one_object ? "&" : count <= 1 ? "{" : "");
    if (count > 0) print_typed(out, &items, copy, true);
    if (count <= 1 && !is_one_object) vf_text_add(out, "}");
}

void vf_print_argument(vf_text *out, const vf_detail_parameter *parameter, const char *base,
                       const char *source, bool reads_texts) {
    const char *at = base + parameter->offset;
    if (parameter->pointee && vf_pointer_at(at)) {
        const char *copy = vf_pointer_at(at);
        vf_print_items(out, parameter->pointee, copy, vf_head_of(copy).size, source);
        return;
    }
    const vf_detail_type type = vf_type_as_printed(parameter->type, source);
    print_typed(out, &type, at, reads_texts);
    if (type.size == 1 && type.name && vf_type_names_agree(type.name, "char") && *at >= ' ' &&
        *at < 0x7F)
        vf_text_printf(out, " '%c'", *at);
}

void vf_print_name(vf_text *out, const vf_call_layout *layout) {
    if (layout->owner) vf_text_printf(out, "%s.", layout->owner);
    vf_text_add(out, layout->signature->name);
}

static void print_copy(vf_text *out, const vf_call_layout *layout, const vf_detail_pointee *pointee,
                       const char *copy) {
    const size_t size = vf_head_of(copy).size, most = layout->most_shown;
    const size_t shown = most && size > most ? most : size;
    vf_checkers_take_as_set(copy, shown); /* A struct that is not described prints its padding. */
    if (pointee)
        vf_print_items(out, pointee, copy, shown, layout->source);
    else
        vf_text_add_quoted(out, copy, shown);
    if (shown < size) vf_text_add(out, "...");
}

static void print_record_part(vf_text *out, const vf_call_layout *layout, size_t index,
                              const char *record) {
    const vf_detail_parameter *parameter = &layout->signature->parameters[index];
    const char *field = record + parameter->offset;
    const bool is_copied = layout->copied >> index & 1;
    const bool is_pointer = parameter->pointee || parameter->type.kind == VF_DETAIL_KIND_TEXT;
    if (layout->print_part && layout->print_part(out, layout, index, record)) return;
    if (index == 0 && layout->has_self)
        print_handle(out, VF_LOAD(vf_handle, field));
    else if (is_pointer && is_copied && vf_pointer_at(field))
        print_copy(out, layout, parameter->pointee, vf_pointer_at(field));
    else if (parameter->pointee && vf_pointer_at(field))
        vf_text_add(out, "...");
    else
        vf_print_argument(out, parameter, record, layout->source, is_copied);
}

void vf_print_record(vf_text *out, const vf_call_layout *layout, const char *record,
                     bool with_result) {
    const vf_detail_parameter *parameters = layout->signature->parameters;
    const size_t count = layout->signature->parameter_count;
    vf_checkers_take_as_set(record, layout->signature->call_size);
    vf_print_name(out, layout);
    vf_text_add(out, "(");
    for (size_t i = 0; i < count; i++) {
        vf_text_add(out, i ? ", " : "");
        if (strcmp(parameters[i].name, "vf_rest") == 0) {
            vf_text_add(out, "...");
            continue;
        }
        vf_text_printf(out, "%s = ", parameters[i].name);
        print_record_part(out, layout, i, record);
    }
    vf_text_add(out, ")");
    if (!with_result || !parameters[count].type.size) return;
    vf_text_add(out, " -> ");
    print_record_part(out, layout, count, record);
}
