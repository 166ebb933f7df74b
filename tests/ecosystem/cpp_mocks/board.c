#include "board.h"

VF_MOCK_FUNCTION_DEFINE(double, scale, (char, unit), (long double, by), (vec3, along));
VF_MOCK_FUNCTION_DEFINE(void, delay, (int, ms));

void stub_store_in_c(int result) {
    VF_STUB(store_mock, .when.item = VF_FIELD(struct item, id, VF_EQ(7)), .returns = result);
}

void stub_save_in_c(camera_mock *mock, int result) { VF_STUB(mock->save, .returns = result); }

int last_stored_id_in_c(void) { return VF_LAST_CALL(store_mock).item->id; }

void blink_forever(void) {
    for (;;) delay(500);
}
