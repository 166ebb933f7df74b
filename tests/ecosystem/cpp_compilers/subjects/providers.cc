// Calls VF_PROVIDER in the case that the argument names. A wrong struct panics.
#include <vfake/check/scope.h>

#include <string_view>

VF_RESOURCE(door, (int, floor));

namespace fakes {
struct plain {
    door_impl impl;
    long floor;
};

template <class T> struct generic {
    door_impl impl;
    T floor;

    generic *provider() { return VF_PROVIDER(generic, door_create_custom(0, &impl)); }
};
} // namespace fakes

using fakes::plain;
using alias = plain;

struct same_size {
    door_impl impl;
    long floor;
};

struct smaller {
    door_impl impl;
};

struct derived : plain {};
struct sibling : plain {};
struct grandchild : derived {};

struct polymorphic : plain {
    virtual ~polymorphic() = default;
};

struct fixture {
    plain front;
};

template <int> class closed {
    door_impl impl;

  public:
    door resource() { return door_create_custom(0, &impl); }
    static closed *of(door self) { return VF_PROVIDER(closed, self); }
};

#define FINDS(type, object) (VF_PROVIDER(type, door_create_custom(0, &(object)->impl)) == (object))

static bool finds_each_right_struct() {
    plain *fake = VF_NEW(fakes::plain, .floor = 3);
    auto *generic = VF_NEW(fakes::generic<int>);
    grandchild *young = VF_NEW(grandchild);
    polymorphic *shifted = VF_NEW(polymorphic);
    fixture *outer = VF_NEW(fixture);
    auto *shut = VF_NEW(closed<1>);
    return closed<1>::of(shut->resource()) == shut && FINDS(plain, fake) && FINDS(alias, fake) &&
           FINDS(const plain, fake) && generic->provider() == generic && FINDS(plain, young) &&
           FINDS(grandchild, young) &&
#ifdef __cpp_exceptions
           FINDS(derived, young) &&
#endif
           FINDS(plain, shifted) && FINDS(plain, &outer->front);
}

#define NAMES(type, made) VF_PROVIDER(type, door_create_custom(0, &VF_NEW(made)->impl))

int main(int, char **arguments) {
    const std::string_view name = arguments[1];
    vf_test_begin(nullptr);
    if (name == "same_size") NAMES(same_size, plain);
    if (name == "smaller") NAMES(smaller, plain);
    if (name == "derived") NAMES(derived, plain);
    if (name == "sibling") NAMES(sibling, grandchild);
    if (name == "closed") closed<1>::of(VF_NEW(closed<2>)->resource());
    const bool passed = name != "right" || finds_each_right_struct();
    vf_test_end();
    return !passed;
}
