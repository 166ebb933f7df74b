// The fakes' constructors and controls, from C++17 and without vfake's runner.
#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/factory.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>

#include <cstdio>
#include <string>

#define CHECK(condition) ((condition) ? void() : vf_record_failure(VF_HERE, "%s", #condition))

static void use_clock() {
    vf_fake_clock_options options{};
    options.monotonic = VF_SECOND;
    vf_fake_clock *fake = vf_fake_clock_new(&options);
    int ticks = 0;
    vf_fake_clock_every(
        fake, VF_SECOND, [](void *count) { ++*static_cast<int *>(count); }, &ticks);
    vf_fake_clock_fail(fake, "sleep");
    CHECK(vf_clock_sleep(vf_fake_clock_resource(fake), VF_MINUTE) == -EINTR);
    CHECK(ticks == 30);
}

static void use_allocator() {
    vf_fake_allocator *fake = vf_fake_allocator_new(nullptr);
    const vf_allocator allocator = vf_fake_allocator_resource(fake);
    vf_fake_allocator_fail(fake, "allocate", ENOMEM, 1, VF_EVERY_TIME);
    vf_allocator_free(allocator, vf_allocator_allocate(allocator, 8));
    CHECK(!vf_allocator_allocate(allocator, 8));
    CHECK(vf_fake_allocator_counts(fake).peak_bytes == 8);
}

static void use_stream() {
    vf_fake_stream *fake = vf_fake_stream_new(nullptr);
    const vf_stream stream = vf_fake_stream_resource(fake);
    vf_fake_stream_expect(fake, "pi");
    vf_fake_stream_expect_bytes(fake, "ng", 2);
    vf_fake_stream_expect_shutdown(fake);
    vf_fake_stream_fail(fake, "write", EINTR);
    CHECK(vf_stream_write_all(stream, "ping", 4) == 0 && vf_stream_shutdown(stream) == 0);
    CHECK(std::string(vf_fake_stream_written(fake, nullptr)) == "ping");
}

static void use_random() {
    vf_fake_random *fake = vf_fake_random_new(nullptr);
    int64_t roll = 0;
    vf_fake_random_script(fake, 6);
    CHECK(vf_random_between(vf_fake_random_resource(fake), 1, 6, &roll) == 0 && roll == 6);
}

VF_RESOURCE(texture, (int, width));

struct extent {
    int width, height;
};

static int fake_width(texture self) { return static_cast<extent *>(VF_OBJECT(self))->width; }

static void use_factory() {
    texture_impl methods{};
    methods.width = fake_width;
    vf_factory *fakes = vf_fake_factory_new(nullptr);
    texture_pool *textures =
        VF_POOL(fakes, texture, .object_size = sizeof(extent), .impl = &methods);
    texture brick{}, plain{}, atlas{}, found{}, all[3];
    CHECK(VF_CREATE(textures, &brick, .object = VF_COPY(extent{64, 32}),
                    .name = std::string(40, 'b').c_str()) == VF_OK);
    CHECK(VF_CREATE(textures, &plain) == VF_OK);
    CHECK(VF_CREATE(textures, &atlas, .uses = VF_USES(brick, plain)) == VF_OK);
    CHECK(texture_width(brick) == 64 && VF_FACTORY_OF(brick) == fakes);
    CHECK(VF_FIND(textures, std::string(40, 'b').c_str(), &found) == VF_OK);
    CHECK(VF_ACCEPT(brick, found) == VF_OK && texture_equal(found, brick));
    CHECK(VF_FACTORY_USE(fakes, brick, plain) == VF_OK && VF_LIST(textures, all, 3) == 3);
    CHECK(texture_dispose(plain) == VF_ERR_IN_USE);
    for (const texture each : {atlas, brick, plain}) CHECK(texture_dispose(each) == VF_OK);
    CHECK(VF_COUNT(textures) == 0);
}

static void use_results() {
    static const vf_operation operations[] = {{"mixer.open", 0, false}};
    vf_failures failures = VF_FAILURES(operations);
    vf_status status = VF_ERR_NO_MEMORY;
    const char *text = "";
    extent size{};
    VF_PLAN_FAILURE(&failures, "open", VF_RESULT(VF_ERR_IN_USE), 1);
    CHECK(!VF_FAILS(&failures, 0, &status));
    CHECK(VF_FAILS(&failures, 0, &status) && status == VF_ERR_IN_USE);
    VF_PLAN_FAILURE(&failures, "open", VF_RESULT(nullptr));
    VF_PLAN_FAILURE(&failures, "open", VF_RESULT(extent{1, 2}));
    CHECK(VF_FAILS(&failures, 0, &text) && !text);
    CHECK(VF_FAILS(&failures, 0, &size) && size.height == 2);
}

static bool a_leak_reaches_the_runner() {
    static std::string heard;
    const texture_impl methods{};
    texture brick{};
    vf_test_begin([](const char *report) { heard = report; });
    VF_CREATE(VF_POOL(vf_fake_factory_new(nullptr), texture, .impl = &methods), &brick,
              .name = "meant");
    vf_test_end();
    return heard.find("leak: texture \"meant\"") != std::string::npos;
}

int main() {
    if (!a_leak_reaches_the_runner()) return 1;
    for (void (*test)() :
         {use_clock, use_allocator, use_stream, use_random, use_factory, use_results}) {
        vf_test_begin(nullptr);
        test();
        vf_test_end();
    }
    std::puts("the fakes work from C++");
}
