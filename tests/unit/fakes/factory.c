#include <vfake/factory.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

VF_SUITE("unit.fakes");

VF_TEST(a_real_factory_refuses_them) {
    const vf_resource fakes[] = {
        VF_AS_RESOURCE(vf_fake_allocator_resource(vf_fake_allocator_new(NULL))),
        VF_AS_RESOURCE(vf_fake_clock_resource(vf_fake_clock_new(NULL))),
        VF_AS_RESOURCE(vf_fake_random_resource(vf_fake_random_new(NULL))),
        VF_AS_RESOURCE(vf_fake_stream_resource(vf_fake_stream_new(NULL)))};
    vf_factory *factory = vf_factory_new(NULL);
    for (int i = 0; i < 4; i++) VF_ASSERT_STATUS(vf_factory_accept(factory, fakes[i]), VF_ERR_FAKE);
    vf_factory_free(factory);
}
