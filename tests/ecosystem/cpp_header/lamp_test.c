#include <vfake/factory.h>
#include <vfake/test.h>

#include <string.h>

#include "lamp.h"
#include "support/shell.h"

VF_SUITE("ecosystem.cpp");

VF_TEST(c_calls_a_provider_written_in_cpp) {
    const lamp it = new_cpp_lamp(10);
    lamp_dim(it, 3);
    VF_ASSERT_EQ(lamp_level(it), 7);
    VF_ASSERT_EQ(lamp_description(it).text, "lamp \"written in C++\" #9");
    VF_ASSERT_EQ(erased_handle(it), 9);
    VF_ASSERT_OK(lamp_dispose(it));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, lamp_level(it));
}

static int level(lamp self) { return *(int *)VF_OBJECT(self); }

static void dim(lamp self, int by) { *(int *)VF_OBJECT(self) -= by; }

static void free_factory(void *factory) { vf_factory_free(factory); }

VF_TEST(cpp_calls_a_real_resource_and_its_own_is_refused) {
    static const lamp_impl impl = {.level = level, .dim = dim};
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    lamp_pool *lamps = VF_POOL(factory, lamp, .impl = &impl, .object_size = sizeof(int));
    lamp real;
    VF_ASSERT_OK(VF_CREATE(lamps, &real, .object = VF_COPY((int){10})));
    VF_ASSERT_EQ(level_after_dimming(real, 4), 6);
    VF_ASSERT_STATUS(VF_ACCEPT(real, new_cpp_lamp(1)), VF_ERR_FAKE);
}

static shell_result compile(const char *path) {
    return shell("LC_ALL=C %s -std=c++17 " USER_WARNINGS " -Werror -Iinclude -O2 -c %s -o %s/out.o",
                 vf_variant(), path, scratch_folder());
}

VF_TEST(is_silent_under, .variants = "g++,clang++") {
    const shell_result result = compile("tests/ecosystem/cpp_header/lamp.cc");
    VF_ASSERT_EQ(result.output, "");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(too_many_parameters_are_one_error_under, .variants = "g++,clang++") {
    const char *source = "#include <vfake/resource.h>\nVF_RESOURCE(big, (int, sum";
    for (int i = 0; i < 17; i++) source = vf_format("%s, (int, p%d)", source, i);
    const char *output = compile(scratch_file("big.cc", vf_format("%s));\n", source))).output;
    VF_ASSERT_CONTAINS(output, "big_sum has more than 16 parameters");
    VF_ASSERT_LACKS(strstr(output, "error: ") + 1, "error: ", "%s", output);
}
