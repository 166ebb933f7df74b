/* The vf_detail_class of a C++ type, by which VF_PROVIDER knows the type that VF_NEW made. */
#ifndef VFAKE_DETAIL_CPP_CLASS_H
#define VFAKE_DETAIL_CPP_CLASS_H

extern "C++" {
namespace vf_detail_cpp {

void is_vtable(const vf_impl &);

template <class T>
using if_has_vtable =
    decltype(vf_detail_cpp::is_vtable((static_cast<T *>(nullptr)->*&T::impl).base));

template <class T, class = void> struct class_facts {
    static constexpr vf_detail_class facts = {};
};

template <class T> struct class_facts<T, if_has_vtable<T>> {
    template <class Holder, class Impl>
    static constexpr const vf_detail_class *facts_of_holder(Impl Holder::*) {
        return &class_facts<Holder>::facts;
    }

    static const vf_impl *impl_of(const void *object) {
        return &static_cast<const T *>(object)->impl.base;
    }

    /* No place sees both types, so only a handler can say that one is the other's base. */
    static constexpr vf_detail_class with_handler(vf_detail_class known) {
#ifdef __cpp_exceptions
        if constexpr (!__is_same(decltype(&T::impl), decltype(T::impl) T::*)) {
            // NOLINTBEGIN(*-catch-by-reference,*-err09-cpp,*-err61-cpp)
            known.throw_pointer = [] { throw static_cast<T *>(nullptr); };
            known.catches_pointer = [](void (*throw_pointer)()) {
                try {
                    throw_pointer();
                } catch (T *) {
                    return true;
                } catch (...) {
                }
                return false;
            };
            // NOLINTEND(*-catch-by-reference,*-err09-cpp,*-err61-cpp)
        }
#endif
        return known;
    }

    static const vf_detail_class facts;
};

template <class T>
const vf_detail_class class_facts<T, if_has_vtable<T>>::facts =
    with_handler({facts_of_holder(&T::impl), impl_of, nullptr, nullptr});

template <class T> struct unqualified { using type = T; };
template <class T> struct unqualified<const T> { using type = T; };

template <class T> const vf_detail_class *class_of() {
    return &class_facts<typename unqualified<T>::type>::facts;
}

} // namespace vf_detail_cpp
}

#endif
