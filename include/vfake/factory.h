/* The real factory: what a library builds its resources on. C11 and C++17. In C++ each option
 * is `.member = value`, and an object is still plain bytes.
 *
 * Wherever a resource is passed in, it is refused, with nothing changed and the reason in
 * vf_last_error(), if it is zeroed (VF_ERR_INVALID), a fake
 * (VF_ERR_FAKE), disposed (VF_ERR_DISPOSED) or another factory's (VF_ERR_FOREIGN).
 *
 * Every call is safe from several threads, except that vf_factory_free must be the only call on its
 * factory and that factory's resources, and so can't come from one of its callbacks. Objects and
 * names are not locked: don't dispose a resource while another thread is inside one of its methods
 * or reads its name. Callbacks and the allocator run with no lock held. A forked child never
 * inherits a lock from another thread. */
#ifndef VFAKE_FACTORY_H
#define VFAKE_FACTORY_H

#include <vfake/allocator.h>
#include <vfake/resource.h>

VF_DETAIL_BEGIN_C

typedef struct vf_factory vf_factory;

/* A resource that vf_factory_free found live. All are reported before any is disposed. The callback
 * may use them, but creating or disposing is VF_ERR_INVALID. The text lasts until it returns. */
typedef struct vf_survivor {
    vf_resource resource;
    const char *type;
    const char *name;       /* "" if it has none */
    const char *created_at; /* "file:line" of its VF_CREATE */
} vf_survivor;

typedef struct vf_factory_options {
    /* For objects and bookkeeping; it must outlive the factory. The default is malloc. Pools'
     * vtables always come from malloc, since they outlive both. */
    vf_allocator allocator;
    void (*on_survivor)(const vf_survivor *survivor, void *context);
    void *context;
} vf_factory_options;

/* `options` may be NULL, and is copied. Returns NULL if memory runs out. */
vf_factory *vf_factory_new(const vf_factory_options *options);

/* Disposes the survivors, users before what they use, frees the factory and its pools, and returns
 * the number of survivors. A cycle is cut at one edge. NULL is ignored. Its resources stay safe to
 * touch, and are disposed; its pools must not be used again. */
size_t vf_factory_free(vf_factory *factory);

/* An on_survivor that prints a line to `stream`, a FILE *, or to stderr if that is NULL. */
void vf_print_survivor(const vf_survivor *survivor, void *stream);

/* ---- Pools ---- */

/* texture_pool *VF_POOL(factory, texture, .impl = &vtable, .object_size = n, .destroy = function)
 *
 * A source of real resources of one type, owned by the factory. `.impl` is copied and may be
 * incomplete; the pool fills its `base`. `.destroy` gets the object when its resource is disposed,
 * before what that resource uses can go; it may dispose those itself. Returns NULL on failure. A
 * NULL factory or pool is refused by the calls that take one, so one check after VF_CREATE is
 * enough.
 *
 * With `.shared = true`, running this VF_POOL again with the same factory and options gives the
 * same pool. That suits an `open` function that has nowhere to keep one. */
#define VF_POOL(factory, type, ...) \
    VF_DETAIL_POOL(factory, type##_pool, type##_impl, #type, __VA_ARGS__)

/* An object's first value. */
typedef struct vf_copy {
    const void *bytes;
    size_t size;
} vf_copy;

/* Of a variable or a compound literal. */
#define VF_COPY(...) VF_DETAIL_COPY(__VA_ARGS__)

typedef struct vf_uses {
    const vf_resource *items;
    size_t count;
} vf_uses;

/* Up to 100 resources of any types. For more, fill a vf_uses by hand. */
#define VF_USES(...)                                       \
    VF_DETAIL_USES(VF_DETAIL_METHOD_COUNT(~, __VA_ARGS__), \
                   VF_DETAIL_EACH_METHOD(VF_DETAIL_USE, ~, __VA_ARGS__))

typedef struct vf_create_options {
    const char *site; /* filled by VF_CREATE */
    const char *name; /* copied; NULL and "" are no name */
    vf_copy object;   /* must be the pool's object_size; without it the object is zeroed */
    vf_uses uses;     /* they can't be disposed until this one is */
} vf_create_options;

/* vf_status VF_CREATE(pool, &resource, .name = "wall", .object = VF_COPY(x), .uses = VF_USES(a))
 *
 * On failure `resource` is left alone, and `.destroy` is not called: what the object points at is
 * still the caller's. Disposing gives VF_ERR_IN_USE while it has users. Disposing again changes
 * nothing and gives VF_ERR_DISPOSED. */
#define VF_CREATE(pool, ...)                                                                       \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_CREATE_PLAIN, \
                         VF_DETAIL_CREATE)                                                         \
    (pool, __VA_ARGS__)

/* The object of a real resource, valid until it is disposed; NULL if object_size is 0. It is
 * aligned as malloc's blocks are. Takes no lock. Panics on a resource that is zeroed, fake or
 * disposed. */
#define VF_OBJECT(self) vf_detail_object(VF_AS_RESOURCE(self), __func__, VF_DETAIL_IS_FAKES_FILE)

/* The factory of a real resource. Panics as VF_OBJECT does. */
#define VF_FACTORY_OF(self) \
    vf_detail_factory_of(VF_AS_RESOURCE(self), __func__, VF_DETAIL_IS_FAKES_FILE)

/* vf_status VF_ACCEPT(self, other): for a real method that is handed a resource. VF_OK if `other`
 * is live and of the factory of `self`. */
#define VF_ACCEPT(self, other)                                                      \
    vf_detail_accept(VF_AS_RESOURCE(self), VF_AS_RESOURCE(other), #other, __func__, \
                     VF_DETAIL_IS_FAKES_FILE)

/* The same check, given the factory. */
vf_status vf_factory_accept(vf_factory *factory, vf_resource resource);

/* ---- Dependencies ---- */

/* Records one use: `used` can't be disposed until each use is undone or its user is disposed. A
 * resource can't use itself (VF_ERR_INVALID). A longer cycle holds until one of its uses is undone
 * or the factory is freed. */
vf_status vf_factory_use(vf_factory *factory, vf_resource user, vf_resource used);

/* Undoes one use; VF_ERR_NOT_FOUND if there is none. */
vf_status vf_factory_unuse(vf_factory *factory, vf_resource user, vf_resource used);

/* The same two, given (factory, user, used) with resources of any types. */
#define VF_FACTORY_USE(factory, user, used) \
    vf_factory_use(factory, VF_AS_RESOURCE(user), VF_AS_RESOURCE(used))
#define VF_FACTORY_UNUSE(factory, user, used) \
    vf_factory_unuse(factory, VF_AS_RESOURCE(user), VF_AS_RESOURCE(used))

/* ---- The directory ---- */

/* size_t VF_LIST(pool, array, capacity): stores the pool's first `capacity` live resources in
 * creation order, and returns how many are live. */
#define VF_LIST(pool, array, capacity) \
    vf_detail_list(VF_DETAIL_POOL_FOR(pool, array), array, capacity)

/* size_t VF_COUNT(pool): how many of the pool's resources are live. */
#define VF_COUNT(pool) vf_detail_list(VF_DETAIL_ANY_POOL(pool), NULL, 0)

/* vf_status VF_FIND(pool, "brick", &resource): VF_ERR_NOT_FOUND, or VF_ERR_AMBIGUOUS if several
 * live resources of the pool have the name. On failure `resource` is left alone. */
#define VF_FIND(pool, name, out) vf_detail_find(VF_DETAIL_POOL_FOR(pool, out), name, out)

/* ---- Called by the macros above ---- */

typedef struct vf_detail_pool_options {
    const vf_impl *impl;
    size_t object_size;
    void (*destroy)(void *object);
    bool shared;
} vf_detail_pool_options;

typedef struct vf_detail_pool_kind {
    const char *type;
    size_t impl_size;
    unsigned line;
    bool is_in_fakes_file;
} vf_detail_pool_kind;

/* <vfake/fakes/factory.h> makes this true. */
#define VF_DETAIL_IS_FAKES_FILE false

/* A factory with an overseer is a fake one. These run with no lock held, and get its `context`. */
typedef struct vf_detail_overseer {
    void *(*allocate_pool)(size_t size); /* The block is zeroed, and `free` releases it. */
    bool (*may_create)(const char *type);
    void (*created)(void *context, vf_resource resource);
    void (*disposed)(void *context, vf_resource resource);
    void (*ending)(void *context); /* vf_factory_free has reported the survivors. */
} vf_detail_overseer;

/* Call it before the factory has a pool. */
void vf_detail_oversee(vf_factory *factory, const vf_detail_overseer *overseer);

#define VF_DETAIL_USE(unused, resource) VF_AS_RESOURCE(resource),
#ifndef __cplusplus
#define VF_DETAIL_USES(count, ...) ((vf_uses){(const vf_resource[]){__VA_ARGS__}, count})
#define VF_DETAIL_COPY(...) ((vf_copy){&(__VA_ARGS__), sizeof(__typeof__(__VA_ARGS__))})
#define VF_DETAIL_ANY_POOL(pool) VF_DETAIL_POOL_FOR(pool, (pool)->resource)
// clang-format off
#define VF_DETAIL_POOL(factory, pool_type, impl_type, name, ...)                                   \
    ((pool_type *)vf_detail_pool_new(                                                              \
        factory, &(vf_detail_pool_kind){name, sizeof(impl_type), __LINE__, VF_DETAIL_IS_FAKES_FILE}, \
        &(union {                                                                                  \
            struct {                                                                               \
                const impl_type *impl;                                                             \
                size_t object_size;                                                                \
                void (*destroy)(void *object);                                                     \
                bool shared;                                                                       \
            };                                                                                     \
            vf_detail_pool_options erased;                                                         \
        }){__VA_ARGS__}.erased))
#define VF_DETAIL_POOL_FOR(pool, out)                                                              \
    ((void)sizeof __extension__({                                                                  \
        _Static_assert(_Generic((__typeof__(&*(out)))0, __typeof__((pool)->resource): 1, default: 0), \
                       "the pool holds another type of resource");                                 \
        0;                                                                                         \
    }), (pool))
// clang-format on
#define VF_DETAIL_CREATE_PLAIN(pool, out) VF_DETAIL_CREATE(pool, out, )
#define VF_DETAIL_CREATE(pool, out, ...)                 \
    vf_detail_create(VF_DETAIL_POOL_FOR(pool, out), out, \
                     &(vf_create_options){.site = VF_HERE, __VA_ARGS__})
#endif

void *vf_detail_pool_new(vf_factory *factory, const vf_detail_pool_kind *kind,
                         const vf_detail_pool_options *options);
vf_status vf_detail_create(void *typed_pool, void *out, const vf_create_options *options);
void *vf_detail_object(vf_resource self, const char *function, bool is_in_fakes_file);
vf_factory *vf_detail_factory_of(vf_resource self, const char *function, bool is_in_fakes_file);
vf_status vf_detail_accept(vf_resource self, vf_resource other, const char *spelled,
                           const char *function, bool is_in_fakes_file);
size_t vf_detail_list(void *typed_pool, void *array, size_t capacity);
vf_status vf_detail_find(void *typed_pool, const char *name, void *out);

VF_DETAIL_END_C

#ifdef __cplusplus
#include <vfake/detail/cpp/factory.h>
#endif

#endif
