/* A call as data, for mocks, spies and twins alike.
 *
 * A *record* is the struct that a thunk fills: a head, the arguments and the result. In a record
 * that is kept, each marked pointer points at a *copy* of what the caller's pointer pointed at. */
#ifndef VFAKE_MOCK_RECORD_H
#define VFAKE_MOCK_RECORD_H

#include <vfake/detail/mock_types.h>

#include "mock/memory.h"
#include "value/value.h"

/* Loops with `index` over the bits of a mask. */
#define VF_EACH_BIT(index, mask)                                                                \
    for (uint32_t left_ = (mask), index; left_ && (index = (uint32_t)__builtin_ctzl(left_), 1); \
         left_ &= left_ - 1)

static inline const char *vf_pointer_at(const char *at) { return VF_LOAD(const char *, at); }

/* Most results are one word, for which a call of memcpy would cost more than the copying. */
static inline void vf_copy_result(void *to, const void *from, size_t size) {
    if (size == 4)
        __builtin_memcpy(to, from, 4);
    else if (size == 8)
        __builtin_memcpy(to, from, 8);
    else if (size)
        memcpy(to, from, size);
}

/* ---- Describing the calls of one method or function ---- */

typedef struct vf_call_layout {
    const vf_detail_signature *signature;
    const char *owner;  /* the name of the resource's type, or NULL for a function */
    const char *source; /* the translation unit, whose VF_STRUCTs are preferred */
    bool has_self;
    /* This has a bit for each parameter whose pointers lead to copies. A result that is text may
     * have the next bit. */
    uint32_t copied;
    vf_detail_type *structs; /* by parameter, the described struct in it or behind it; or NULL */
    size_t most_shown;       /* Unless this is 0, copies are cut short after so many bytes. */
    /* This is optional. It returns true if it has printed that parameter, or the result, itself. */
    bool (*print_part)(vf_text *out, const struct vf_call_layout *layout, size_t index,
                       const char *record);
} vf_call_layout;

/* The described type of a parameter's value, or of each item behind it if it is marked. */
vf_detail_type vf_held_type(const vf_detail_parameter *parameter, const char *source);

/* Whether the text in a described struct that this parameter holds, or points at, is copied. */
static inline bool vf_keeps_texts(const vf_detail_parameter *parameter) {
    return !parameter->pointee || parameter->pointee->mark >= VF_DETAIL_AS_COUNTED;
}

/* How many bytes a running call's marked pointer points at, or SIZE_MAX if no object has that many.
 */
static inline size_t vf_marked_size(const vf_detail_signature *signature, const char *fields,
                                    const vf_detail_parameter *parameter) {
    const vf_detail_pointee *pointee = parameter->pointee ? parameter->pointee : parameter->output;
    if (pointee->mark == VF_DETAIL_AS_STRING)
        return strlen(vf_pointer_at(fields + parameter->offset));
    if (pointee->mark == VF_DETAIL_AS_POINTEE) return pointee->size;
    return vf_size_of_items(pointee,
                            VF_LOAD(const uint64_t *, fields)[parameter - signature->parameters]);
}

/* ---- Copies ---- */

/* A head stands before each copy, and before the copy's guard if it has one. */
typedef struct vf_copy_head {
    const void *address; /* as the caller passed it */
    size_t size;
} vf_copy_head;

/* A *tail* is a copy that is the last part of a longer one, so its head has to stand apart. */
typedef struct vf_tail {
    vf_entry entry; /* in vf_tails, under the key of the tail's address */
    vf_copy_head head;
    struct vf_tail *older; /* in the same history */
} vf_tail;

extern vf_table vf_tails;

static inline vf_copy_head vf_head_of(const char *copy) {
    const vf_entry *tail =
        VF_SMALL_MEMORY ? NULL : vf_table_find(&vf_tails, vf_key_of_address(copy), NULL);
    return tail ? ((const vf_tail *)tail)->head
                : VF_LOAD(vf_copy_head, copy - vf_guard_size - sizeof(vf_copy_head));
}

typedef struct vf_copies {
    vf_arena memory;
    size_t size; /* of all the copies and their heads */
} vf_copies;

/* A copy is aligned as well as its original, which may be of any type, up to a cache line. */
static inline size_t vf_copy_alignment(const void *address) {
    const size_t bits = (uintptr_t)address | 64;
    return bits & -bits;
}

/* In the functions below, `parameter` is NULL for a struct's member or a result. */

/* Whether the NUL that follows a copy may be read. Otherwise that byte is part of the guard. */
bool vf_is_copied_as_text(const vf_detail_parameter *parameter);

/* Copies `head.size` bytes, which stood at `head.address` during the call. */
char *vf_copy_new(vf_copies *copies, vf_copy_head head, const void *bytes,
                  const vf_detail_parameter *parameter);

/* ---- The walk over a record's pointers ---- */

/* `pointer` is the place of a pointer, which may be NULL. The visitor may store a copy there.
 * With no `parameter`, `size` is as for a vf_target_visitor. */
typedef void vf_pointer_visitor(char *pointer, const vf_detail_parameter *parameter, size_t size,
                                void *context);

/* Visits the text and the marked members in a parameter's structs. Structs behind a pointer must be
 * copied already. */
void vf_walk_structs(const vf_call_layout *layout, char *record, size_t index,
                     vf_pointer_visitor *visit, void *context);

/* This is inline so that a mock's call makes its copies with no call through a pointer. */
__attribute__((always_inline)) static inline void vf_walk_part(const vf_call_layout *layout,
                                                               char *record, size_t index,
                                                               vf_pointer_visitor *visit,
                                                               void *context) {
    const vf_detail_parameter *parameter = &layout->signature->parameters[index];
    char *field = record + parameter->offset;
    if (parameter->pointee || parameter->type.kind == VF_DETAIL_KIND_TEXT)
        visit(field, parameter->pointee ? parameter : NULL, VF_SIZE_OF_TEXT, context);
    if (layout->structs) vf_walk_structs(layout, record, index, visit, context);
}

/* Visits each pointer that the layout copies, an outer one before those that it leads to. */
void vf_walk_pointers(const vf_call_layout *layout, char *record, vf_pointer_visitor *visit,
                      void *context);

/* Nothing tells which bytes of a struct that is not described are a pointer. So the word at that
 * place counts as one if it leads near the stack, the program or the heap. */
bool vf_may_be_address(const char *at);

/* ---- Packed calls: a record, and then the head and the bytes for each of its pointers ---- */

/* Writes the packed call unless `to` is NULL. It returns the size, which is SIZE_MAX for a call
 * with an impossible length unless the layout cuts copies short. The record of a running call has
 * the caller's pointers, and needs a layout with no structs. This needs no lock for such a call. */
size_t vf_pack_call(const vf_call_layout *layout, const char *record, bool is_running, char *to);

/* Gives a record that was taken from a packed call its own copies. */
void vf_unpack_copies(const vf_call_layout *layout, char *record, const char *packed,
                      vf_copies *copies);

/* ---- Calls in words. These follow only the pointers that lead to copies. ---- */

enum { VF_CALLS_SHOWN = 20 };

/* Prints a name such as `camera.save`. */
void vf_print_name(vf_text *out, const vf_call_layout *layout);

/* Prints a call such as `camera.save(self = #7, path = "a.cam")`, and perhaps ` -> 3`. */
void vf_print_record(vf_text *out, const vf_call_layout *layout, const char *record,
                     bool with_result);

/* Prints a parameter, or a part of one, whose offset counts from `base`. The text in a described
 * struct is read only if `reads_texts`. */
void vf_print_argument(vf_text *out, const vf_detail_parameter *parameter, const char *base,
                       const char *source, bool reads_texts);

/* Prints bytes that a marked pointer may point at, as text or as items. */
void vf_print_items(vf_text *out, const vf_detail_pointee *pointee, const char *copy, size_t size,
                    const char *source);

/* Prints a resource of a pool or of a live mock by its type, and any other by handle and provider.
 */
void vf_print_resource(vf_text *out, vf_resource resource);

#endif
