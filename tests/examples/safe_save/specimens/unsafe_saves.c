/* These three fail, on purpose. Run build/tests/examples/safe_save/specimens/unsafe_saves to read
 * why. */
#include <vfake/test.h>

#include "../save.h"
#include "../survives.h"

VF_TEST(in_place) { assert_survives_power_cuts(save_in_place); }

VF_TEST(by_rename) { assert_survives_power_cuts(save_by_rename); }

VF_TEST(with_file_sync) { assert_survives_power_cuts(save_with_file_sync); }
