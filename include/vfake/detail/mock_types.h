/* The plain data that the declarations of mocks hand to the library, and the calls that their
 * thunks make. */
#ifndef VFAKE_DETAIL_MOCK_TYPES_H
#define VFAKE_DETAIL_MOCK_TYPES_H

#include <stdarg.h>

#include <vfake/detail/marks.h>
#include <vfake/detail/site.h>

VF_DETAIL_BEGIN_C

typedef void (*vf_detail_function)(void);

/* ---- Signatures ---- */

typedef struct vf_detail_parameter {
    const char *name; /* NULL for the result. The length in its mark follows the NUL. */
    uint32_t offset;  /* in the call's record */
    uint32_t alignment;
    const vf_detail_pointee *pointee; /* NULL if it is not marked, or is marked VF_OUT */
    const vf_detail_pointee *output;  /* what VF_OUT marks, or NULL */
    vf_detail_type type;
} vf_detail_parameter;

typedef struct vf_detail_signature {
    const char *name;
    /* A method's first is `self`. The result follows the last, with a size of 0 if it is void. */
    const vf_detail_parameter *parameters;
    uint32_t parameter_count, call_size, call_alignment;
    uint32_t slot;           /* a method's offset in the vtable */
    vf_detail_function real; /* what a function goes on to when no stub answers, or NULL */
} vf_detail_signature;

/* What shows whether the linker's --wrap is in effect. */
typedef struct vf_detail_wrap {
    vf_detail_function wrapper, as_linked;
    bool is_fortified, has_large_files;
} vf_detail_wrap;

/* A function mock may have the name of one of libc's functions, and so hide it from the runner. */
typedef struct vf_detail_cover {
    vf_detail_function mock;
    vf_detail_function hidden; /* The library fills this in when it first needs it. */
} vf_detail_cover;

/* One declaration: a resource's mock, a function's, or a group of functions with one struct. */
typedef struct vf_detail_mock_type {
    const char *name;           /* NULL for a function */
    const char *place, *source; /* "file:line", and the translation unit */
    const vf_detail_signature *signatures;
    size_t signature_count;
    const vf_impl *thunks; /* a resource's vtable; otherwise NULL */
    size_t impl_size;      /* the offset of the first member in the mock's struct */
    const vf_detail_wrap *wrap;
    vf_detail_cover *cover; /* NULL unless the mock defines a public function */
    bool never_returns;
    const struct vf_detail_mock_type *next;
    const void *member; /* a function mock's own, which tells it from a copy */
} vf_detail_mock_type;

/* What the library keeps in a member. The user sees the first two. */
typedef struct vf_detail_mocked {
    size_t count;
    void *calls;
    struct vf_detail_method *method;     /* NULL until the member is used */
    struct vf_detail_mock *mock;         /* for a function, also NULL until then */
    const vf_detail_mock_type *function; /* NULL for a member of a struct */
} vf_detail_mocked;

/* ---- Calls ---- */

/* The start of each call's record. */
typedef union vf_detail_call_head {
    const uint64_t *lengths; /* From a thunk: each VF_BYTES and VF_COUNTED, by parameter. */
    uint64_t order __attribute__((aligned(8))); /* In the history; see src/mock/engine.h. */
} vf_detail_call_head;

/* A call that a function of the user's must answer. */
typedef struct vf_detail_forward {
    vf_detail_function function;
    vf_detail_mocked *member; /* NULL if the call is not recorded */
    void *outer_context;
    size_t index;
    uint64_t order;
    const vf_detail_site *leaving_stub;
    struct vf_detail_closure *closure; /* These two are set only for a C++ stub's .does. */
    void *context;
    /* Unless this is NULL, it makes the resources that come back a spy's. It reads `fields`. */
    void (*bring_back)(const struct vf_detail_forward *to, void *result);
    char *fields;
#if VF_PLATFORM_POSIX
    const void *frame,
        *caller; /* The thunk's frame and return address tell whether it is running. */
#endif
} vf_detail_forward;

#if VF_PLATFORM_POSIX
#define VF_DETAIL_FORWARD(to) \
    vf_detail_forward to;     \
    to.frame = __builtin_frame_address(0), to.caller = __builtin_return_address(0)
#else
#define VF_DETAIL_FORWARD(to) vf_detail_forward to
#endif

/* Each records the call. It returns false once the record holds the result. Otherwise the thunk
 * calls `to->function` with the record's arguments, and then vf_detail_forwarded. */
bool vf_detail_call_method(size_t member_offset, void *call, vf_detail_forward *to);
bool vf_detail_call_function(vf_detail_mocked *member, void *call, vf_detail_forward *to);
bool vf_detail_call_public(vf_detail_mocked *member, void *call, vf_detail_forward *to);
bool vf_detail_call_wrap(vf_detail_mocked *member, void *call, vf_detail_forward *to);
void vf_detail_forwarded(const vf_detail_forward *to, void *result);

/* Returns the function of libc that the mock hides, if this call is for that one. Otherwise NULL.
 */
vf_detail_function vf_detail_call_for_libc(const vf_detail_mocked *member);

/* Ends a call to a function that never returns. */
VF_DETAIL_NORETURN void vf_detail_leave_function(const vf_detail_mocked *member);

/* This stands just before the text of a printf-style call. */
typedef struct vf_detail_text_head {
    size_t length;
    char *onward; /* If the text holds a NUL, a format that prints it when given the text and 0. */
} vf_detail_text_head;

VF_DETAIL_INLINE const vf_detail_text_head *vf_detail_head_of_text(const char *text) {
    return (const vf_detail_text_head *)(const void *)text - 1;
}

/* The text of a printf-style call. A short one needs no allocation. */
typedef struct vf_detail_formatted {
    char *text;
    vf_detail_text_head head;
    char room[256];
} vf_detail_formatted;

/* It has no format attribute, or clang would ask for one on the mock. */
void vf_detail_format_begin(vf_detail_formatted *out, const vf_detail_mocked *member,
                            const char *format, va_list arguments);

/* What a wrap gives the real function, before the text and 0. */
const char *vf_detail_onward_format(const char *text);
void vf_detail_format_end(const vf_detail_formatted *formatted);

/* Variadic arguments, to be passed on blindly. The words include what did not fit in a register. */
typedef struct vf_detail_tail {
    void *words[32];
    double reals[8];
} vf_detail_tail;

vf_detail_tail vf_detail_read_tail(va_list arguments);

/* ---- Mocks ---- */

void vf_detail_mock_register(vf_detail_mock_type *type);
void *vf_detail_mock_new(const vf_detail_mock_type *type);
void *vf_detail_spy_new(const vf_detail_mock_type *type, const vf_impl *inner);
void *vf_detail_follow(const vf_impl *impl, const vf_detail_mock_type *type);
void vf_detail_mock_free(vf_impl *impl);

VF_DETAIL_END_C

#endif
