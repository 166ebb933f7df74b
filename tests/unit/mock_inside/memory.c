/* How much memory a mock takes, and what is left of it afterwards. */
#include <stdlib.h>

#include "../mock/camera.h"
#include "meter.h"
#include "support/failure.h"

VF_SUITE("unit.mock_inside.memory");

static camera_mock *warm_mock(void) {
    camera_mock_free(camera_mock_new());
    meter = (meter_readings){0};
    return camera_mock_new();
}

VF_TEST(a_short_life_takes_one_allocation) {
    camera_mock *mock = warm_mock();
    VF_STUB(mock->zoom, .when.level = VF_EQ(1), .returns = 1);
    camera_zoom(camera_create_custom(1, &mock->impl), 1, 0);
    VF_ASSERT_CALLED(mock->zoom, 1, .level = VF_EQ(1));
    VF_ASSERT_EQ(meter.allocations, 1);
}

VF_TEST(copies_come_in_growing_chunks_and_text_is_packed) {
    enum { CALLS = 1000, LENGTH = 999 };
    _Alignas(64) char text[LENGTH + 1] = "";
    for (int i = 0; i < LENGTH; i++) text[i] = 'x';
    camera_mock *mock = warm_mock();
    const camera cam = camera_create_custom(1, &mock->impl);
    VF_LENIENT(mock->save);
    camera_save(cam, text);
    VF_ASSERT_LT(meter.bytes, 8192);
    for (int i = 1; i < CALLS; i++) camera_save(cam, text);
    VF_ASSERT_LT(meter.allocations, 40);
    VF_ASSERT_LT(meter.largest, 100000);

    text[1] = '\0';
    camera_save(cam, text);
    camera_save(cam, text);
    VF_ASSERT_EQ(mock->save.calls[CALLS + 1].path - mock->save.calls[CALLS].path,
                 sizeof(void *) + sizeof "x");
}

VF_TEST(freed_mocks_leave_nothing_for_the_end_of_the_test) {
    camera_mock_free(warm_mock());
    for (int i = 1; i < 1000; i++) camera_mock_free(camera_mock_new());
    VF_ASSERT_EQ(meter.allocations, 1000);
}

static camera_mock *freed;

static void check_the_freed_mock(void) { VF_ASSERT_CALLED(freed->save, 0); }

VF_TEST(a_freed_mock_is_refused_while_its_memory_lasts) {
    freed = camera_mock_new();
    const camera cam = camera_create_custom(1, &freed->impl);
    check_the_freed_mock();
    meter.holds_frees = true;
    camera_mock_free(freed);
    vf_defer(free, meter.held);
    VF_ASSERT_CONTAINS(failure_of(check_the_freed_mock), "after _mock_free");
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_save(cam, ""));
    VF_ASSERT_PANICS(VF_ERR_INVALID, camera_mock_free(freed));
}

typedef struct {
    _Alignas(32) char byte;
} aligned;

VF_MOCK_FUNCTION(void, place, (aligned, value));

VF_TEST(an_over_aligned_history_keeps_one_block_as_it_grows) {
    for (int i = 0; i < 3; i++) place((aligned){0});
    const long blocks = meter.blocks;
    for (int i = 0; i < 100; i++) place((aligned){0});
    VF_ASSERT_EQ(meter.blocks, blocks);
}
