#include <vfake/fakes/factory.h>
#include <vfake/test.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "port/platform.h"
#include "real.h"
#include "support/meter.h"
#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.fake_factory");

static const vf_fake_factory_options lenient = {.allow_survivors = true};
static const texture_impl no_methods;
static int destroyed;

static int fake_width(texture self) { return *(int *)VF_OBJECT(self); }

static void count_destroyed(void *object) { destroyed += *(int *)object; }

static texture_pool *fake_textures(vf_factory *factory) {
    static const texture_impl methods = {.width = fake_width};
    return VF_POOL(factory, texture, .impl = &methods, .object_size = sizeof(int),
                   .destroy = count_destroyed);
}

static texture made(texture_pool *pool, const char *name) {
    texture it = {0};
    VF_ASSERT_OK(VF_CREATE(pool, &it, .name = name, .object = VF_COPY((int){64})));
    return it;
}

static void free_factory(void *factory) { vf_factory_free(factory); }

static vf_factory *new_real_factory(void) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    return factory;
}

VF_TEST(its_resources_have_objects_names_lifetimes_and_dependencies) {
    vf_factory *fakes = vf_fake_factory_new(NULL);
    texture_pool *textures = fake_textures(fakes);
    const texture brick = made(textures, "brick");
    texture atlas, found;
    VF_ASSERT_OK(VF_CREATE(textures, &atlas, .uses = VF_USES(brick)));
    VF_ASSERT_EQ(texture_width(brick), 64);
    VF_ASSERT_EQ(VF_FACTORY_OF(brick), fakes);
    VF_ASSERT_OK(VF_ACCEPT(atlas, brick));
    VF_ASSERT_OK(VF_FIND(textures, "brick", &found));
    VF_ASSERT(texture_equal(found, brick));
    VF_ASSERT_STATUS(texture_dispose(brick), VF_ERR_IN_USE);
    VF_ASSERT_OK(texture_dispose(atlas));
    VF_ASSERT_OK(texture_dispose(brick));
    VF_ASSERT_STATUS(texture_dispose(brick), VF_ERR_DISPOSED);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, texture_width(brick));
}

/* ---- Refusal ---- */

VF_TEST(a_real_factory_refuses_a_fake_that_has_the_handle_of_its_own_resource) {
    vf_factory *factory = new_real_factory();
    texture_pool *textures = real_textures(factory);
    const texture real = made(textures, "real"),
                  fake = made(fake_textures(vf_fake_factory_new(NULL)), "brick");
    texture user;
    VF_ASSERT_EQ(fake.handle, real.handle);
    VF_ASSERT_STATUS(VF_CREATE(textures, &user, .uses = VF_USES(fake)), VF_ERR_FAKE);
    VF_ASSERT_CONTAINS(vf_last_error(), "texture \"brick\" #1 is a fake, and a real factory");
    VF_ASSERT_STATUS(real_accept(real, fake), VF_ERR_FAKE);
    VF_ASSERT_STATUS(VF_FACTORY_USE(factory, real, fake), VF_ERR_FAKE);
    VF_ASSERT_STATUS(VF_FACTORY_UNUSE(factory, fake, real), VF_ERR_FAKE);
    VF_ASSERT_OK(texture_dispose(fake));
    VF_ASSERT_STATUS(vf_factory_accept(factory, VF_AS_RESOURCE(fake)), VF_ERR_FAKE);
}

VF_TEST(it_refuses_the_resources_of_every_other_provider) {
    const texture fake = made(fake_textures(vf_fake_factory_new(&lenient)), "");
    VF_ASSERT_STATUS(VF_ACCEPT(fake, made(real_textures(new_real_factory()), "")), VF_ERR_FOREIGN);
    VF_ASSERT_STATUS(VF_ACCEPT(fake, made(fake_textures(vf_fake_factory_new(&lenient)), "")),
                     VF_ERR_FOREIGN);
    VF_ASSERT_STATUS(VF_ACCEPT(fake, texture_create_custom(fake.handle, VF_NEW(texture_impl))),
                     VF_ERR_FAKE);
    VF_ASSERT_CONTAINS(vf_last_error(), "a fake factory takes only its own");
}

VF_TEST(real_code_cannot_look_into_a_fake) {
    const texture fake = made(fake_textures(vf_fake_factory_new(&lenient)), "brick");
    VF_ASSERT_PANICS(VF_ERR_FAKE, real_width(fake));
    VF_ASSERT_CONTAINS(vf_last_error(), "real_width: texture \"brick\" #1 is a fake");
    VF_ASSERT_PANICS(VF_ERR_FAKE, real_factory_of(fake));
    VF_ASSERT_PANICS(VF_ERR_FAKE, real_accept(fake, fake));
}

VF_TEST(a_real_library_runs_on_it_and_makes_fakes) {
    const texture brick = made(real_textures(vf_fake_factory_new(&lenient)), "brick");
    VF_ASSERT_EQ(texture_width(brick), 64);
    VF_ASSERT_STATUS(vf_factory_accept(new_real_factory(), VF_AS_RESOURCE(brick)), VF_ERR_FAKE);
}

VF_TEST(a_real_pool_may_be_made_in_a_file_of_fakes) {
    VF_ASSERT_EQ(real_width(made(fake_textures(new_real_factory()), "")), 64);
}

VF_TEST(a_pool_never_passes_between_a_real_factory_and_a_fake_one) {
    for (int round = 0; round < 3; round++) {
        vf_factory *fakes = vf_fake_factory_new(&lenient);
        const texture fake = made(real_textures(fakes), "");
        VF_ASSERT_STATUS(vf_factory_accept(new_real_factory(), VF_AS_RESOURCE(fake)), VF_ERR_FAKE);
        vf_factory_free(fakes);
        vf_factory *factory = vf_factory_new(NULL);
        const texture real = made(real_textures(factory), "");
        VF_ASSERT_OK(vf_factory_accept(factory, VF_AS_RESOURCE(real)));
        VF_ASSERT_STATUS(vf_factory_accept(factory, VF_AS_RESOURCE(fake)), VF_ERR_FAKE);
        VF_ASSERT_DISPOSED(fake);
        vf_factory_free(factory);
    }
}

/* ---- The end of the test ---- */

static texture outliving;

static void dispose_outliving(void *unused) {
    (void)unused;
    VF_ASSERT_OK(texture_dispose(outliving));
}

static void dispose_in_a_deferred_call(void) {
    vf_defer(dispose_outliving, NULL);
    outliving = made(fake_textures(vf_fake_factory_new(NULL)), "brick");
}

static void leave_an_allowed_survivor(void) {
    outliving = made(fake_textures(vf_fake_factory_new(&lenient)), "brick");
}

static void free_it_early(void) {
    vf_factory *fakes = vf_fake_factory_new(&lenient);
    outliving = made(fake_textures(fakes), "brick");
    VF_ASSERT_EQ(vf_factory_free(fakes), 1);
}

static const struct {
    const char *name;
    void (*body)(void);
} tidy_ends[] = {{"deferred", dispose_in_a_deferred_call},
                 {"allowed", leave_an_allowed_survivor},
                 {"early", free_it_early}};

/* A pool's vtable outlives its factory, so the first factory's stays allocated. */
VF_TEST_EACH(it_ends_with_the_test_and_hides_its_memory_from_mocks, tidy_ends) {
    vf_factory *first = vf_fake_factory_new(NULL);
    fake_textures(first);
    vf_factory_free(first);
    destroyed = 0;
    assert_passes(row->body);
    VF_ASSERT_EQ(destroyed, 64);
    VF_ASSERT_DISPOSED(outliving);
}

VF_TEST(no_mock_of_malloc_sees_a_new_pool) {
    vf_factory *fakes = vf_fake_factory_new(NULL);
    const size_t before = meter.unmarked_calls;
    VF_ASSERT(VF_POOL(fakes, texture, .impl = &no_methods));
    VF_ASSERT_EQ(meter.unmarked_calls, before);
}

VF_TEST(what_a_death_test_disposes_is_no_leak_and_stays_usable) {
    texture_pool *textures = fake_textures(vf_fake_factory_new(NULL));
    const texture brick = made(textures, "brick");
    VF_ASSERT_EXITS(3, "", (made(textures, "the child's"), texture_dispose(brick), _Exit(3)));
    VF_ASSERT_EQ(texture_width(brick), 64);
    VF_ASSERT_EQ(VF_COUNT(textures), 1);
}

static void *create_and_dispose(void *textures) {
    for (int i = 0; i < 500; i++) texture_dispose(made(textures, "busy"));
    return NULL;
}

VF_TEST(threads_may_share_it) {
    texture_pool *textures = VF_POOL(vf_fake_factory_new(NULL), texture, .impl = &no_methods,
                                     .object_size = sizeof(int));
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, create_and_dispose, textures), 0);
    create_and_dispose(textures);
    pthread_join(thread, NULL);
    VF_ASSERT_EQ(VF_COUNT(textures), 0);
}

/* ---- Verdicts ---- */

static const struct {
    const char *name, *says, *lacks;
} verdicts[] = {
    {"leak", "verdicts.c:14: leak: texture \"brick\" #1 was never disposed", "more"},
    {"leak_of_many", "and 999 more from here were never disposed", "other places"},
    {"leaks_from_twelve_places", "leak: and 2 more from other places", "from here"},
    {"leak_at_an_early_free", "was never disposed", "crash"},
    {"leak_after_a_death_test_used_the_handle", "was never disposed", "child"},
    {"leak_after_a_failure", "it stopped here", "never disposed"},
    {"leak_when_a_creation_fails", "\"texture.create\"", "VF_ERR_"},
    {"leak_in_some_runs", "was never disposed", "from here"},
    {"failure_in_destroy", "destroy failed", "crash"},
};

VF_TEST_EACH((fails, .variants = "--jobs=1,--no-fork"), verdicts) {
    if (!VF_READS_CODE && strstr(row->name, "places")) vf_skip("this platform has no stacks");
    const shell_result run =
        shell(SPECIMEN("unit/fake_factory", "verdicts") " %s verdicts.%s", vf_variant(), row->name);
    VF_ASSERT_EQ(run.status, 1, "%s", run.output);
    VF_ASSERT_CONTAINS(run.output, row->says);
    VF_ASSERT_LACKS(run.output, row->lacks);
}

VF_TEST(a_leak_names_the_callers_too) {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
    VF_ASSERT_CONTAINS(shell(SPECIMEN("unit/fake_factory", "verdicts") " verdicts.leak").output,
                       "at forget_a_texture");
}

VF_TEST(one_tests_leak_is_no_other_tests) {
    const shell_result run = shell(SPECIMEN("unit/fake_factory", "verdicts") " --no-fork");
    VF_ASSERT_CONTAINS(run.output, "2 passed, 9 failed");
}

VF_TEST(a_sweep_fails_each_creation_but_no_refusal, .sweep = true) {
    texture_pool *textures = fake_textures(vf_fake_factory_new(&lenient));
    texture it = {0};
    VF_ASSERT_STATUS(VF_CREATE(textures, &it, .uses = VF_USES(it)), VF_ERR_INVALID);
    VF_ASSERT_OK(VF_CREATE(real_textures(new_real_factory()), &(texture){0}));
    VF_ASSERT(!vf_faulted());
    const vf_status status = VF_CREATE(textures, &it);
    VF_ASSERT_STATUS(status, vf_faulted() ? VF_ERR_NO_MEMORY : VF_OK);
    VF_ASSERT_EQ(VF_COUNT(textures), vf_faulted() ? 0 : 1);
    VF_ASSERT_EQ(it.impl == NULL, vf_faulted());
}
