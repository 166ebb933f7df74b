/* What the macros of <vfake/factory.h> expand to in C++. A macro sets its options and makes its
 * call in one expression, so that the options' temporaries last through the call. */
#ifndef VFAKE_DETAIL_CPP_FACTORY_H
#define VFAKE_DETAIL_CPP_FACTORY_H

extern "C++" {
namespace vf_detail_cpp {

template <class Impl> struct pool_options {
    const Impl *impl;
    size_t object_size;
    void (*destroy)(void *object);
    bool shared;
};

template <class Pool, class Impl>
Pool *new_pool(vf_factory *factory, const vf_detail_pool_kind &kind,
               const pool_options<Impl> &typed) {
    const vf_detail_pool_options erased = {reinterpret_cast<const vf_impl *>(typed.impl),
                                           typed.object_size, typed.destroy, typed.shared};
    return static_cast<Pool *>(vf_detail_pool_new(factory, &kind, &erased));
}

template <class Out, class Pool> Pool *pool_for(Pool *pool) {
    static_assert(__is_same(Out, decltype(pool->resource)),
                  "the pool holds another type of resource");
    return pool;
}

template <class Pool, class = decltype(Pool::resource)> Pool *any_pool(Pool *pool) { return pool; }

template <class T> vf_copy copy_of(const T &object) {
    static_assert(
        __is_trivially_copyable(T),
        "a pool's object is plain bytes; hold a pointer to this one, and delete it in .destroy");
    return {&object, sizeof(T)};
}

template <size_t count> vf_uses uses_of(const vf_resource (&items)[count]) {
    return {items, count};
}

} // namespace vf_detail_cpp
}

// clang-format off
/* clang takes a temporary's text for dangling, though the call is in the same expression. */
#ifdef __clang__
#define VF_DETAIL_BEGIN_TEMPORARIES _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wdangling\"")
#define VF_DETAIL_END_TEMPORARIES _Pragma("clang diagnostic pop")
#else
#define VF_DETAIL_BEGIN_TEMPORARIES
#define VF_DETAIL_END_TEMPORARIES
#endif
#define VF_DETAIL_SET_OPTION(options, option) (void)(options option),
#define VF_DETAIL_POOL(...) VF_DETAIL_POOL_AS(VF_DETAIL_CAT(vf_pool_, VF_DETAIL_COUNTER), __VA_ARGS__)
#define VF_DETAIL_POOL_AS(options, factory, pool_type, impl_type, name, ...)                       \
    ([&](vf_detail_cpp::pool_options<impl_type> options) {                                         \
        return VF_DETAIL_EACH_METHOD(VF_DETAIL_SET_OPTION, options, __VA_ARGS__)                   \
            vf_detail_cpp::new_pool<pool_type>(                                                    \
                factory, {name, sizeof(impl_type), __LINE__, VF_DETAIL_IS_FAKES_FILE}, options);   \
    }({}))
#define VF_DETAIL_CREATE_PLAIN(pool, out) VF_DETAIL_CREATE(pool, out, .name = nullptr)
#define VF_DETAIL_CREATE(pool, out, ...)                                                           \
    ([&](vf_create_options vf_options_) {                                                          \
        VF_DETAIL_BEGIN_TEMPORARIES                                                                \
        return VF_DETAIL_EACH_METHOD(VF_DETAIL_SET_OPTION, vf_options_, .site = VF_HERE, __VA_ARGS__) \
            vf_detail_create(VF_DETAIL_POOL_FOR(pool, out), out, &vf_options_);                    \
        VF_DETAIL_END_TEMPORARIES                                                                  \
    }({}))
// clang-format on
#define VF_DETAIL_POOL_FOR(pool, out) vf_detail_cpp::pool_for<decltype(&*(out))>(pool)
#define VF_DETAIL_ANY_POOL(pool) vf_detail_cpp::any_pool(pool)
#define VF_DETAIL_COPY(...) vf_detail_cpp::copy_of(__VA_ARGS__)
#define VF_DETAIL_USES(count, ...) vf_detail_cpp::uses_of({__VA_ARGS__})

#endif
