/* The same call again and again has every effect each time. */
#include <errno.h>
#include <string.h>

#include "camera.h"
#include "support/failure.h"

VF_SUITE("unit.mock.repeated_calls");

enum { CALLS = 9 };

typedef struct {
    int64_t words[8];
} wide;

VF_MOCK_FUNCTION(int64_t, pair, (int64_t, a), (int64_t *, out));
VF_MOCK_FUNCTION(void, quiet, (int64_t, a), (int64_t, b));
VF_MOCK_FUNCTION(int, narrow, (int, a));
VF_MOCK_FUNCTION(int, broad, (wide, a));
VF_MOCK_FUNCTION(wide, generous, (int64_t, a), (int64_t, b));

static int64_t doubles(int64_t a, int64_t *out) { return *out = 2 * a; }

VF_TEST(each_call_has_every_effect) {
    int64_t out = 0;
    VF_STUB(pair_mock, VF_SETS(out, 5));
    for (int i = 0; i < CALLS; i++, out = 0) VF_ASSERT(pair(i, &out) == 0 && out == 5);
    VF_STUB(pair_mock, .does = doubles);
    for (int i = 0; i < CALLS; i++) VF_ASSERT_EQ(pair(i, &out), 2 * i);
    VF_STUB(pair_mock, .sets_errno = EIO);
    for (int i = 0; i < CALLS; i++, errno = 0) VF_ASSERT(pair(i, &out) == 0 && errno == EIO);
}

VF_TEST(records_and_results_of_any_size) {
    VF_STUB(narrow_mock, .returns = 1);
    VF_STUB(broad_mock, .returns = 1);
    VF_STUB(generous_mock, .returns.words[7] = 7);
    VF_STUB(quiet_mock);
    for (int i = 0; i < CALLS; i++) narrow(i);
    for (int i = 0; i < CALLS; i++) broad((wide){.words[5] = i});
    for (int i = 0; i < CALLS; i++) quiet(i, 0);
    for (int i = 0; i < CALLS; i++) VF_ASSERT_EQ(generous(0, 0).words[7], 7);
    for (int i = 0; i < CALLS; i++) {
        VF_ASSERT_EQ(VF_CALL(narrow_mock, i).a, i);
        VF_ASSERT_EQ(VF_CALL(broad_mock, i).a.words[5], i);
        VF_ASSERT_EQ(VF_CALL(quiet_mock, i).a, i);
    }
}

VF_TEST(text_is_copied_each_time) {
    MOCK_CAMERA;
    char path[] = "0";
    VF_STUB(mock->save);
    for (int i = 0; i < CALLS; i++, path[0]++) camera_save(cam, path);
    for (int i = 0; i < CALLS; i++) VF_ASSERT_EQ(*VF_CALL(mock->save, i).path, '0' + i);
}

VF_TEST(any_matcher_is_asked_each_time) {
    VF_STUB(pair_mock, .returns = 1);
    VF_STUB(pair_mock, .when.out = VF_NULL, .returns = 2);
    for (int i = 0; i < CALLS; i++) VF_ASSERT_EQ(pair(0, &(int64_t){0}), 1);
}

VF_TEST(a_fault_stub_can_be_limited, .sweep = true, .faults = "narrow") {
    VF_STUB(narrow_mock, .returns = 0);
    VF_STUB(narrow_mock, .fault = true, .times = 1, .returns = 1);
    int faults = 0;
    for (int i = 0; i < 3; i++) faults += narrow(0);
    VF_ASSERT_EQ(faults, vf_faulted());
}

static camera zoomed;

static void zoom(void) { camera_zoom(zoomed, 0, 0); }

VF_TEST(a_disposed_handle_is_noticed_amid_others, .variants = "stubbed_before,stubbed_after") {
    MOCK_CAMERA;
    VF_STUB(mock->zoom);
    VF_ASSERT_OK(camera_dispose(zoomed = camera_create_custom(8, &mock->impl)));
    if (strcmp(vf_variant(), "stubbed_after") == 0) VF_STUB(mock->zoom);
    camera_zoom(cam, 0, 0);
    VF_ASSERT_CONTAINS(failure_of(zoom), "disposed");
}
