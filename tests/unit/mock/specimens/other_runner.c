/* Mocks under a runner of our own, and then with none. */
#include <stdio.h>
#include <string.h>

#include "../camera.h"
#include "scope/scope.h"

VF_MOCK_FUNCTION(void, beep, (int, pitch));

static void on_failure(const char *report) { printf("failed: %s", strstr(report, "VF_STUB")); }

/* As a stray thread might. */
static void beep_between_clean_up_and_end(void) {
    static vf_outcome outcome;
    vf_scope_begin(&(vf_scope){.outcome = &outcome});
    vf_scope_clean_up();
    beep(9);
    vf_scope_end();
}

int main(void) {
    beep_between_clean_up_and_end();
    vf_test_begin(on_failure);
    VF_STUB(beep_mock, .times = 1);
    vf_test_end();

    MOCK_CAMERA;
    beep(0);
    for (int test = 1; test <= 2; test++) {
        vf_test_begin(on_failure);
        if (test == 1) {
            beep(test);
            VF_ASSERT_CALLED(beep_mock, 1);
            VF_STUB(mock->save, .times = 1);
        } else {
            VF_STUB(mock->save, .times = 2);
        }
        vf_test_end();
        printf("after test %d, %zu beeps\n", test, beep_mock.count);
    }
    VF_STUB(mock->save, .returns = 5);
    printf("with no runner, save gives %d\n", camera_save(cam, ""));
    VF_STUB(mock->load, .times = 1);
    return 0;
}
