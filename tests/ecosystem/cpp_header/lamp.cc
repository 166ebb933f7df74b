#include "lamp.h"

#include <vfake/factory.h>

#include <string>
#include <type_traits>

static_assert(std::is_trivially_copyable_v<lamp> && std::is_standard_layout_v<lamp_impl>);

namespace {

struct cpp_lamp {
    lamp_impl impl{};
    int level = 0;
    bool disposed = false;
    std::string name = "written in C++";
};

cpp_lamp the_lamp;

int guarded_level(lamp self) {
    VF_REQUIRE_LIVE(self);
    return VF_PROVIDER(cpp_lamp, self)->level;
}

} // namespace

lamp new_cpp_lamp(int level) {
    the_lamp = cpp_lamp{};
    the_lamp.level = level;
    lamp_impl &impl = the_lamp.impl;
    impl.level = guarded_level;
    impl.dim = [](lamp self, int by) { VF_PROVIDER(cpp_lamp, self)->level -= by; };
    impl.base.name = [](vf_resource self) { return VF_PROVIDER(cpp_lamp, self)->name.c_str(); };
    impl.base.is_disposed = [](vf_resource self) { return VF_PROVIDER(cpp_lamp, self)->disposed; };
    impl.base.dispose = [](vf_resource self) {
        VF_PROVIDER(cpp_lamp, self)->disposed = true;
        return VF_OK;
    };
    return lamp_create_custom(9, &impl);
}

int level_after_dimming(lamp it, int by) {
    lamp_dim(it, by);
    return lamp_level(it);
}

vf_handle erased_handle(lamp it) { return VF_AS_RESOURCE(it).handle; }
