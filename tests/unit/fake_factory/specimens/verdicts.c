/* All but the last two tests fail on purpose; ../fake_factory.c says how. */
#include <vfake/data.h>
#include <vfake/fakes/factory.h>
#include <vfake/test.h>

#include <stdlib.h>

VF_RESOURCE(texture);

static const texture_impl no_methods;
static vf_factory *fakes;
static texture_pool *textures;

static vf_status load(texture *out) { return VF_CREATE(textures, out, .name = "brick"); }

VF_BEFORE_EACH {
    fakes = vf_fake_factory_new(NULL);
    textures = VF_POOL(fakes, texture, .impl = &no_methods);
}

__attribute__((noinline)) static void forget_a_texture(void) { VF_ASSERT_OK(load(&(texture){0})); }

VF_TEST(leak) { forget_a_texture(); }

VF_TEST(leak_of_many) {
    for (volatile int i = 0; i < 1000; i++) forget_a_texture();
}

#define THRICE(call) call, call, call

VF_TEST(leaks_from_twelve_places) {
    THRICE(forget_a_texture()), THRICE(forget_a_texture()), THRICE(forget_a_texture()),
        THRICE(forget_a_texture());
}

VF_TEST(leak_at_an_early_free) {
    forget_a_texture();
    vf_factory_free(fakes);
}

VF_TEST(leak_after_a_death_test_used_the_handle) {
    texture it;
    VF_ASSERT_EXITS(0, "", (load(&it), texture_dispose(it), _Exit(0)));
    forget_a_texture();
}

VF_TEST(leak_after_a_failure) {
    forget_a_texture();
    vf_fail("it stopped here");
}

VF_TEST(leak_when_a_creation_fails, .sweep = true) {
    texture first, second;
    vf_count_check();
    if (load(&first) != VF_OK || load(&second) != VF_OK) return;
    texture_dispose(first);
    texture_dispose(second);
}

VF_TEST(leak_in_some_runs, .runs = 100) {
    texture it;
    VF_ASSERT_OK(load(&it));
    if (vf_any_int(0, 9) < 5) texture_dispose(it);
}

static void fail_to_destroy(void *object) {
    (void)object;
    vf_fail("destroy failed");
}

VF_TEST(failure_in_destroy) {
    vf_factory *lenient = vf_fake_factory_new(&(vf_fake_factory_options){.allow_survivors = true});
    textures = VF_POOL(lenient, texture, .impl = &no_methods, .destroy = fail_to_destroy);
    forget_a_texture();
    vf_factory_free(lenient);
}

static void load_and_dispose(void) {
    texture it;
    VF_ASSERT_EQ(VF_COUNT(textures), 0);
    if (load(&it) == VF_OK) VF_ASSERT_OK(texture_dispose(it));
}

VF_TEST(tidy_sweep, .sweep = true) { load_and_dispose(); }

VF_TEST(tidy_property, .runs = 50) {
    for (int64_t left = vf_any_int(1, 5); left > 0; left--) load_and_dispose();
}
