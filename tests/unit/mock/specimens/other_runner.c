/* Mocks under a runner of our own, and then with none. */
#include <stdio.h>
#include <string.h>

#include "../camera.h"

VF_MOCK_FUNCTION(void, beep, (int, pitch));

static void on_failure(const char *report) { printf("failed: %s", strstr(report, "VF_STUB")); }

int main(void) {
    MOCK_CAMERA;
    beep(0);
    for (int test = 1; test <= 2; test++) {
        vf_test_begin(on_failure);
        beep(test);
        VF_ASSERT_CALLED(beep_mock, 1);
        if (test == 1) VF_STUB(mock->save, .times = 1);
        vf_test_end();
        printf("after test %d, %zu beeps\n", test, beep_mock.count);
    }
    VF_STUB(mock->save, .returns = 5);
    printf("with no runner, save gives %d\n", camera_save(cam, ""));
    VF_STUB(mock->load, .times = 1);
    return 0;
}
