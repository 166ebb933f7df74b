/* Resources: a handle and a pointer to its provider's vtable. C11 and C++17.
 *
 * A resource is a plain value that owns nothing: copy it freely. Everything here may be called from
 * any thread; whether a method may is up to its provider. */
#ifndef VFAKE_RESOURCE_H
#define VFAKE_RESOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <vfake/detail/declare.h>

VF_DETAIL_BEGIN_C

/* ---- Errors ---- */

/* The numbers are stable. */
typedef enum VF_DETAIL_ENUM32 vf_status {
    VF_OK = 0,
    VF_ERR_INVALID = 1,       /* a zeroed resource, a null pointer or a bad option */
    VF_ERR_FAKE = 2,          /* a real resource was needed */
    VF_ERR_FOREIGN = 3,       /* the resource is another factory's */
    VF_ERR_DISPOSED = 4,      /* the resource, or its factory, is gone */
    VF_ERR_IN_USE = 5,        /* other resources still use it */
    VF_ERR_UNIMPLEMENTED = 6, /* the provider left the method out */
    VF_ERR_NO_MEMORY = 7,
    VF_ERR_NOT_FOUND = 8,
    VF_ERR_AMBIGUOUS = 9 /* several resources have the name */
} vf_status;

/* "VF_ERR_FAKE" and so on. Static text. */
const char *vf_status_name(vf_status status);

/* The sentence for this thread's latest error or panic, or "". Success leaves it alone. The text is
 * overwritten by the thread's next error. */
const char *vf_last_error(void);

/* For providers: sets the sentence, cut to 1023 bytes, and returns `status`. vf_last_error() may be
 * among the arguments. */
vf_status vf_error(vf_status status, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Reports misuse: calls the panic handler, then prints and aborts, in NDEBUG builds too. Hold no
 * lock when you call it, because a test's handler jumps out. */
VF_DETAIL_NORETURN void vf_panic(vf_status status, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Runs on the panicking thread. It may exit or longjmp; if it returns, the process aborts. */
typedef void (*vf_panic_handler)(vf_status status, const char *message);

/* Replaces the handler for all threads and returns the one before. NULL is the default. */
vf_panic_handler vf_set_panic_handler(vf_panic_handler handler);

/* "file:line" of the place where it is written. */
#define VF_HERE __FILE__ ":" VF_DETAIL_STRING(__LINE__)

/* ---- Resources ---- */

/* Means whatever its provider wants. Any value is valid, 0 included. */
typedef uint64_t vf_handle;

typedef struct vf_impl vf_impl;

/* Any resource, with its type erased. */
typedef struct vf_resource {
    vf_handle handle;
    const vf_impl *impl;
} vf_resource;

typedef enum VF_DETAIL_ENUM32 vf_provider_sort {
    VF_PROVIDER_CUSTOM, /* written by hand */
    VF_PROVIDER_POOL,
    VF_PROVIDER_MOCK
} vf_provider_sort;

/* The first member, `base`, of every vtable. Each method is optional. */
struct vf_impl {
    vf_status (*dispose)(vf_resource self); /* default: does nothing, VF_OK */
    bool (*is_disposed)(vf_resource self);  /* default: never */
    const char *(*name)(vf_resource self);  /* default, and for NULL: "" */

    /* vfake sets this; leave it zero. It counts only in the vtable at `home`, so a copy of a
     * vtable is a hand-written provider. */
    struct {
        const vf_impl *home;
        const char *type;
        vf_provider_sort sort;
    } owner;
};

/* Such as `texture "brick" #3`. A long name is cut short. */
typedef struct vf_description {
    char text[160];
} vf_description;

/* VF_RESOURCE(camera, (vec3, position), (void, move_to, (vec3, to)));
 *
 * Declares, at file scope, the types `camera`, `camera_impl` and `camera_pool`, an inline forwarder
 * for each method (`camera_position`), and:
 *
 *   camera camera_create_custom(vf_handle, const camera_impl *)
 *       A resource of your own provider, which must outlive it. No factory knows it or accepts it.
 *   vf_handle camera_extract_handle(camera)       Panics if it is disposed.
 *   const camera_impl *camera_extract_impl(camera)
 *       For assertions. It is no way round a library's API: what a real vtable holds may change.
 *   bool camera_equal(camera, camera)             The same handle and the same provider instance.
 *   vf_status camera_dispose(camera)
 *   const char *camera_name(camera)
 *       Never NULL; the provider owns the text. Panics if it is disposed.
 *   vf_description camera_description(camera)     Safe on zeroed and disposed resources.
 *   vf_resource camera_as_resource(camera)
 *
 * In C++, == and != compare as camera_equal does, and GoogleTest prints the description.
 *
 * A zeroed resource panics with VF_ERR_INVALID, except in equal, description and as_resource;
 * dispose returns that status. A method that the provider left out panics with
 * VF_ERR_UNIMPLEMENTED. Forwarders don't check for disposal: providers do, with VF_REQUIRE_LIVE or
 * VF_OBJECT.
 *
 * A method is (return type, name, (type, name)...), with at most 100 methods and 16 parameters. A
 * parameter's optional third item (VF_STRING, VF_BYTES(expression), VF_COUNTED(expression) or
 * VF_POINTEE) tells mocks what to copy, and is ignored here. Reserved: the parameter name `self`,
 * the names of the functions above, and the method names base, impl, pool, mock, mock_new,
 * mock_free and spy_new. */
#define VF_RESOURCE(...)                            \
    VF_RESOURCE_TYPE(VF_DETAIL_FIRST(__VA_ARGS__)); \
    VF_RESOURCE_METHODS(__VA_ARGS__)

/* The two halves of VF_RESOURCE, for resources that name each other: first every type, then every
 * method list. */
#define VF_RESOURCE_TYPE(name) VF_DETAIL_TYPE(name)
#define VF_RESOURCE_METHODS(...) VF_DETAIL_METHODS(VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)

/* A resource of any type, or a vf_resource, as a vf_resource. Evaluates it once. */
#ifdef __cplusplus
#define VF_AS_RESOURCE(...)                                                                \
    ([](const auto &typed_) {                                                              \
        return vf_resource{typed_.handle, reinterpret_cast<const vf_impl *>(typed_.impl)}; \
    }(__VA_ARGS__))
#else
// clang-format off
#define VF_AS_RESOURCE(...)                                                                        \
    vf_detail_erase((__typeof__(__VA_ARGS__)[1]){VF_DETAIL_ONE_VALUE(__VA_ARGS__)},                \
                    sizeof(char[sizeof(__typeof__(__VA_ARGS__)) == sizeof(vf_resource) &&          \
                                offsetof(__typeof__(__VA_ARGS__), impl) == sizeof(vf_handle)       \
                                ? 1 : -1])) /* A negative size here means that it is no resource. */
// clang-format on
#endif

/* The type-erased forms of the functions that VF_RESOURCE declares. */
vf_status vf_resource_dispose(vf_resource self);
const char *vf_resource_name(vf_resource self);
vf_description vf_resource_description(vf_resource self);

/* Who owns a vtable, which must not be NULL. */
VF_DETAIL_INLINE vf_provider_sort vf_provider_sort_of(const vf_impl *impl) {
    return impl->owner.home == impl ? impl->owner.sort : VF_PROVIDER_CUSTOM;
}

/* ---- Writing a provider by hand ---- */

/* The struct of type `type` whose member `impl` is the vtable of `self`, typed or erased. It does
 * not compile if that member is a pointer, or the vtable of another type of resource. It panics
 * with VF_ERR_INVALID if the vtable is a pool's or a mock's, or if VF_NEW made it as part of
 * another type of struct; docs/resources.md says how far that is known. */
#define VF_PROVIDER(type, self)                                                   \
    VF_DETAIL_CAST(type *, vf_detail_provider(VF_DETAIL_PROVIDED(type, self),     \
                                              offsetof(type, impl), sizeof(type), \
                                              VF_DETAIL_STRING(type), VF_DETAIL_CLASS_OF(type)))

/* A method's guard: panics with VF_ERR_DISPOSED if the provider's is_disposed says so. */
#define VF_REQUIRE_LIVE(self) vf_detail_require_live(VF_AS_RESOURCE(self), __func__)

VF_DETAIL_INLINE vf_handle vf_handle_from_pointer(const void *pointer) {
    return VF_DETAIL_CAST(uintptr_t, pointer);
}

/* Only for a handle made by vf_handle_from_pointer. */
void *vf_handle_to_pointer(vf_handle handle);

/* ---- Called by the macros above ---- */

VF_DETAIL_INLINE vf_resource vf_detail_erase(const void *typed, VF_DETAIL_UNUSED size_t check) {
    vf_resource erased;
    __builtin_memcpy(&erased, typed, sizeof erased);
    return erased;
}

/* What C++ knows of a type, whose identity is the address of this. C gives NULL for it. */
typedef struct vf_detail_class {
    /* The class that declares its vtable `impl`. With no public one, all members are NULL. */
    const struct vf_detail_class *holder;
    const vf_impl *(*impl_of)(const void *object);
    /* These are NULL unless `impl` is inherited, and exceptions are on. */
    void (*throw_pointer)(void);
    bool (*catches_pointer)(void (*throw_pointer)(void));
} vf_detail_class;

void vf_detail_create_custom(const vf_impl *impl, const char *type);
VF_DETAIL_NORETURN void vf_detail_missing(vf_resource self, const char *type, const char *method);
vf_handle vf_detail_extract_handle(vf_resource self, const char *type);
const char *vf_detail_error_of(long long status); /* the sentence, if it came with that status */
vf_status vf_detail_dispose(vf_resource self, const char *type);
const char *vf_detail_name(vf_resource self, const char *type);
vf_description vf_detail_describe(vf_resource self, const char *type);
void *vf_detail_provider(vf_resource self, size_t offset, size_t size, const char *provider_type,
                         const vf_detail_class *cpp_class);
void vf_detail_require_live(vf_resource self, const char *function);

/* The test library watches hand-written providers through these. A program without it has none. */
typedef struct vf_detail_watcher {
    void (*note)(const vf_impl *impl, const char *type);
    const char *(*type_of)(const vf_impl *impl);
    void (*check)(const vf_impl *impl, size_t offset, size_t size, const char *provider_type,
                  const vf_detail_class *cpp_class);
} vf_detail_watcher;

void vf_detail_set_watcher(const vf_detail_watcher *watcher);

/* Whether a pool's vtable is at that address, which is never read. It takes no lock. */
bool vf_detail_is_pool_impl(const void *address);

VF_DETAIL_END_C

/* VF_DETAIL_PROVIDED(type, self) erases a resource, if `type` can be the struct of its provider. */
#define VF_DETAIL_WRONG_IMPL                                                                       \
    "VF_PROVIDER: the member `impl` must be the vtable of this resource itself, as in `lamp_impl " \
    "impl;`"
#ifdef __cplusplus
#include <vfake/detail/cpp/class.h>
#include <vfake/detail/cpp/resource.h>
extern "C++" {
template <class Impl, class Self> vf_resource vf_detail_provided(const Impl *, const Self &self) {
    static_assert(__is_class(Impl) && (__is_same(decltype(self.impl), const Impl *) ||
                                       __is_same(Self, vf_resource)),
                  VF_DETAIL_WRONG_IMPL);
    return {self.handle, reinterpret_cast<const vf_impl *>(self.impl)};
}
}
#define VF_DETAIL_PROVIDED(type, self) \
    vf_detail_provided(static_cast<decltype(static_cast<type *>(nullptr)->impl) *>(nullptr), self)
#define VF_DETAIL_CLASS_OF(type) vf_detail_cpp::class_of<type>()
#else
#define VF_DETAIL_CLASS_OF(type) NULL
// clang-format off
#define VF_DETAIL_PROVIDED(type, self)                                                             \
    ((void)sizeof(struct {                                                                         \
         _Static_assert(__builtin_types_compatible_p(__typeof__(self), vf_resource)                \
                            ? sizeof(((type *)0)->impl) >= sizeof(vf_impl)                         \
                            : __builtin_types_compatible_p(__typeof__(*(self).impl),               \
                                                           __typeof__(((type *)0)->impl)),         \
                        VF_DETAIL_WRONG_IMPL);                                                     \
         char unused;                                                                              \
     }), VF_AS_RESOURCE(self))
// clang-format on
#endif

#endif
