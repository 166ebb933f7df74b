/* Whatever is done with a mock takes its lock, gives it back, and in the end leaves no memory. */
#include <pthread.h>

#include "../mock/camera.h"
#include "meter.h"
#include "mock/registry.h"
#include "mock/state.h"
#include "support/failure.h"

VF_SUITE("unit.mock_inside.manners");

VF_MOCK_PRINTF(void, note);

static camera_mock *mock;
static camera cam;

static void assert_left_in_order(const char *what) {
    const bool locked = vf_mock_lock.taken;
    const unsigned own_depth = vf_own_depth; /* or --wrap mocks would miss the user's calls */
    VF_ASSERT(!locked && own_depth == 0, "after %s", what);
}

#define POLITELY(...)                                     \
    do {                                                  \
        meter.locks = 0;                                  \
        __VA_ARGS__;                                      \
        assert_left_in_order(#__VA_ARGS__);               \
        VF_ASSERT_GT(meter.locks, 0, "%s", #__VA_ARGS__); \
    } while (0)

static bool is_unlocked(const void *argument, void *context) {
    assert_left_in_order("the start of a predicate");
    meter.locks = 0; /* it must be taken again */
    return argument != context;
}

static bool is_never_disposed(vf_resource self) { return !is_unlocked(&self, NULL); }

static void *do_nothing(void *unused) { return unused; }

static void make_locks_real(void) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, do_nothing, NULL), 0);
    pthread_join(thread, NULL);
}

static int load_nothing(camera self, const char *path) { return self.impl && path; }

static void use_every_feature(void) {
    static const camera_impl inner = {.base.is_disposed = is_never_disposed};
    POLITELY(mock = camera_spy_new(&inner));
    cam = camera_create_custom(1, &mock->impl);
    POLITELY(VF_LENIENT(mock));
    POLITELY(VF_SPY(mock->load, load_nothing));
    POLITELY(VF_STUB(mock->expose, .when.seconds = VF_EQ(1.0), .fault = true));
    for (int i = 0; i < 200; i++) {
        POLITELY(VF_STUB(mock->zoom, .when.level = VF_EQ(i), .times = 1));
        POLITELY(camera_zoom(cam, i, 0));
        POLITELY(camera_save(cam, "some text"));
    }
    POLITELY((void)VF_CALL(mock->zoom, 0));
    POLITELY(VF_CALL_COUNT(mock->zoom, .level = VF_WHERE(is_unlocked)));
    POLITELY(VF_ASSERT_CALLED(mock->save, 200));
    POLITELY(VF_ASSERT_CALLED_WITHIN(mock->save, 1, 1));
    POLITELY(VF_ASSERT_IN_ORDER(VF_CALLS(mock->zoom)));
    POLITELY(VF_ASSERT_NO_OTHER_CALLS(mock));
    POLITELY(VF_FORGET_CALLS(mock->save));
    POLITELY(camera_mock_free(mock));

    mock = camera_mock_new();
    for (vf_handle handle = 0; handle < 50; handle++)
        POLITELY(camera_dispose(camera_create_custom(handle, &mock->impl)));
    POLITELY(camera_mock_free(mock));
}

VF_TEST(of_what_passes) {
    make_locks_real();
    use_every_feature();
    const long blocks = meter.blocks;
    use_every_feature();
    VF_ASSERT_EQ(meter.blocks, blocks);
    vf_mock_type_find("camera", NULL);
    assert_left_in_order("finding a type");
}

VF_TEST(of_formatting) {
    make_locks_real();
    note("first");
    const long blocks = meter.blocks;
    POLITELY(note("second"));
    VF_ASSERT_EQ(meter.blocks, blocks);
}

VF_TEST(of_the_end_of_a_test) {
    make_locks_real();
    note("first");
    POLITELY(vf_scope_clean_up());
    VF_ASSERT_EQ(note_mock.count, 0);
}

static void other_calls(void) { VF_ASSERT_NO_OTHER_CALLS(mock); }
static void disorder(void) { VF_ASSERT_IN_ORDER(VF_CALLS(mock->send), VF_CALLS(mock->send)); }
static void wait_in_vain(void) { VF_ASSERT_CALLED_WITHIN(mock->send, 2, 0.001); }
static void free_the_mock(void) { camera_mock_free(mock); }

static long blocks_left_by(void (*failing)(void)) {
    const long blocks = meter.blocks;
    mock = camera_mock_new();
    camera_send(camera_create_custom(1, &mock->impl), "", 0);
    VF_STUB(mock->save, .times = 1);
    meter.locks = 0;
    VF_ASSERT(failure_of(failing));
    if (failing == wait_in_vain) VF_ASSERT_GT(meter.locks, 1);
    VF_ASSERT(failure_of(free_the_mock));
    return meter.blocks - blocks;
}

VF_TEST(of_what_fails) {
    enum { REPORTS = 2 };
    make_locks_real();
    blocks_left_by(other_calls);
    VF_ASSERT_EQ(blocks_left_by(other_calls), REPORTS);
    VF_ASSERT_EQ(blocks_left_by(disorder), REPORTS);
    VF_ASSERT_EQ(blocks_left_by(wait_in_vain), REPORTS);
}
