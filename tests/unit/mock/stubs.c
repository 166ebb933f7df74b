#include <errno.h>
#include <string.h>

#include "camera.h"

VF_SUITE("unit.mock.stubs");

VF_TEST(the_design_page_example) {
    MOCK_CAMERA;
    VF_STUB(mock->position, .returns = {3, 0, 4});
    VF_STUB(mock->save, .returns = 0);
    VF_STUB(mock->save, .when.path = VF_EQ("/full"), .returns = -1, .sets_errno = ENOSPC);
    camera_move_to(cam, camera_position(cam));
    VF_ASSERT_EQ(camera_save(cam, "a.cam"), 0);
    VF_ASSERT_EQ(camera_save(cam, "/full"), -1);
    VF_ASSERT_EQ(errno, ENOSPC);

    VF_ASSERT_EQ(mock->move_to.count, 1);
    VF_ASSERT_EQ(mock->move_to.calls[0].self.handle, 7);
    VF_ASSERT_EQ(VF_CALL(mock->move_to, 0).to.x, 3.0f);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_EQ("a.cam"));
}

static void assert_saves(camera cam, const int *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        VF_ASSERT_EQ(camera_save(cam, "a"), expected[i], "call %zu", i);
}

VF_TEST(counted_stubs_answer_first_in_order_then_the_newest) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .returns = 8);
    VF_STUB(mock->save, .times = 2, .returns = 1);
    VF_STUB(mock->save, .returns = 9);
    VF_STUB(mock->save, .times = 1, .returns = 2);
    assert_saves(cam, VF_ITEMS(int, 1, 1, 2, 9, 9));
    VF_STUB(mock->save, .times = 1, .returns = 3);
    assert_saves(cam, VF_ITEMS(int, 3, 9));
}

VF_TEST(counted_stubs_can_be_used_out_of_order) {
    MOCK_CAMERA;
    for (int level = 0; level < 5; level++)
        VF_STUB(mock->zoom, .when.level = VF_EQ(level), .times = 1, .returns = 10 + level);
    const int levels[] = {2, 4, 3, 1};
    for (size_t i = 0; i < 4; i++) VF_ASSERT_EQ(camera_zoom(cam, levels[i], 0), 10 + levels[i]);
    VF_STUB(mock->zoom, .times = 1, .returns = 99);
    VF_ASSERT_EQ(camera_zoom(cam, 2, 0), 99);
    VF_ASSERT_EQ(camera_zoom(cam, 0, 0), 10);
}

#define TIMES(n) .times = (n)

VF_TEST(times_that_comes_to_zero_never_answers) {
    MOCK_CAMERA;
    int none = 0;
    size_t no_size = 0;
    VF_STUB(mock->save, .returns = 5);
    VF_STUB(mock->save, .times = none, .returns = -1);
    VF_STUB(mock->save, .returns = -2, .times = no_size);
    VF_STUB(mock->save, TIMES(none), .returns = -3);
    assert_saves(cam, VF_ITEMS(int, 5, 5));
}

VF_TEST(the_word_times_elsewhere_is_no_count) {
    MOCK_CAMERA;
    const struct { int times; } plan = {.times = 4};
    VF_STUB(mock->save, .when.path = VF_NE("\", .times = 0, '"),
            .returns = plan.times + '"' - '\"');
    assert_saves(cam, VF_ITEMS(int, 4, 4));
}

VF_TEST(after_counts_matching_calls_whoever_answers_them) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .returns = 0);
    VF_STUB(mock->save, .after = 1, .times = 1, .returns = 1);
    VF_STUB(mock->save, .after = 2, .times = 1, .returns = 2);
    VF_STUB(mock->save, .when.path = VF_EQ("a"), .after = 4, .returns = 3);
    assert_saves(cam, VF_ITEMS(int, 0, 1, 2));
    VF_ASSERT_EQ(camera_save(cam, "other"), 0);
    assert_saves(cam, VF_ITEMS(int, 0, 3, 3));
}

VF_TEST(errno_is_left_alone_unless_set) {
    MOCK_CAMERA;
    VF_STUB(mock->save);
    errno = EDOM;
    for (int i = 0; i < 100000; i++) camera_save(cam, "grows the history");
    VF_ASSERT_EQ(errno, EDOM);
    VF_STUB(mock->save, .sets_errno = 0);
    camera_save(cam, "");
    VF_ASSERT_EQ(errno, 0);
}

static int zoom_by_context(camera self, int level, uint64_t ticks) {
    const int inner = level > 0 ? camera_zoom(self, level - 1, ticks) : 0;
    return inner + *(const int *)vf_stub_context();
}

VF_TEST(does_may_call_the_mock_and_keeps_its_context) {
    MOCK_CAMERA;
    int one = 1, hundred = 100;
    VF_STUB(mock->zoom, .does = zoom_by_context, .context = &one);
    VF_STUB(mock->zoom, .when.level = VF_EQ(0), .does = zoom_by_context, .context = &hundred);
    VF_ASSERT_EQ(camera_zoom(cam, 3, 0), 103);
    VF_ASSERT_EQ(mock->zoom.count, 4);
    VF_ASSERT_EQ(vf_stub_context(), NULL);
}

VF_TEST(lenient_calls_return_zeroes) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    VF_STUB(mock->save, .returns = 3);
    VF_ASSERT_EQ(camera_position(cam).z, 0);
    VF_ASSERT_EQ(camera_zoom(cam, 1, 1), 0);
    VF_ASSERT_EQ(camera_save(cam, ""), 3);
}

VF_TEST(out_parameters_are_set_from_a_copy) {
    MOCK_CAMERA;
    vec3 centre = {1, 2, 3};
    VF_STUB(mock->measure, VF_SETS(width, 640), VF_SETS(centre, centre), .returns = true);
    centre = (vec3){0};
    int64_t width = -1;
    VF_ASSERT(camera_measure(cam, &width, &centre));
    VF_ASSERT_EQ(width, 640);
    VF_ASSERT_EQ(centre.z, 3);
    VF_ASSERT(camera_measure(cam, NULL, NULL));

    VF_STUB(mock->measure, VF_SETS(centre, {4, 5, 6}));
    camera_measure(cam, NULL, &centre);
    VF_ASSERT_EQ(centre.y, 5);
}

VF_TEST(a_buffer_is_filled_within_its_size_from_a_copy) {
    MOCK_CAMERA;
    char data[] = "hello", buffer[] = "........";
    VF_STUB(mock->read, VF_FILLS(buffer, room, data, strlen(data)));
    data[0] = 'j';
    camera_read(cam, buffer, 3);
    VF_ASSERT_EQ(buffer, "hel.....");
    camera_read(cam, buffer, 8);
    VF_ASSERT_EQ(buffer, "hello...");
}

VF_TEST(the_member_is_evaluated_once) {
    camera_mock *mocks[] = {camera_mock_new()}, **next = mocks;
    VF_STUB((*next++)->save, .returns = 1);
    VF_ASSERT_EQ(next - mocks, 1);
}

VF_TEST(a_fault_stub_is_silent_outside_a_sweep) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .returns = 0);
    VF_STUB(mock->save, .fault = true, .times = 1, .returns = -1);
    assert_saves(cam, VF_ITEMS(int, 0, 0));
}

VF_TEST(a_sweep_fires_fault_stubs_and_forgives_unused_ones, .sweep = true,
        .faults = "camera.save") {
    MOCK_CAMERA;
    VF_STUB(mock->save, .fault = true, .returns = -1, .sets_errno = EIO);
    VF_STUB(mock->save, .times = 3, .returns = 0);
    int saved = 0;
    while (saved < 3 && camera_save(cam, "a") == 0) saved++;
    VF_ASSERT_EQ(saved < 3, vf_faulted());
    if (vf_faulted()) VF_ASSERT_EQ(errno, EIO);
}

VF_TEST(a_run_of_calls_sees_new_stubs_and_other_arguments) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .returns = 1);
    VF_STUB(mock->zoom, .when.level = VF_GT(0), .when.ticks = VF_NE(5), .returns = 2);
    for (int i = 0; i < 100; i++)
        VF_ASSERT_EQ(camera_zoom(cam, i % 3, (uint64_t)i), i % 3 && i != 5 ? 2 : 1);
    VF_STUB(mock->zoom, .returns = 3, .sets_errno = EIO);
    errno = 0;
    VF_ASSERT_EQ(camera_zoom(cam, 1, 0), 3);
    VF_ASSERT_EQ(errno, EIO);
    VF_STUB(mock->zoom, .times = 1, .returns = 4);
    VF_STUB(mock->zoom, .returns = 5);
    VF_ASSERT_EQ(camera_zoom(cam, 1, 0), 4);
    VF_ASSERT_EQ(camera_zoom(cam, 1, 0), 5);
    for (int i = 0; i < 100; i++) {
        VF_ASSERT_SAME(VF_CALL(mock->zoom, i).self, cam);
        VF_ASSERT_EQ(VF_CALL(mock->zoom, i).level, i % 3);
        VF_ASSERT_EQ(VF_CALL(mock->zoom, i).ticks, i);
    }
}

VF_TEST(a_stub_on_another_parameter_hides_no_older_one) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .when.level = VF_EQ(1), .returns = 10);
    VF_STUB(mock->zoom, .when.ticks = VF_EQ(1), .returns = 20);
    VF_ASSERT_EQ(camera_zoom(cam, 1, 0), 10);
    VF_ASSERT_EQ(camera_zoom(cam, 0, 1), 20);
}
