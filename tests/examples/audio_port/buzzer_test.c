/* Runs the audio library's contract, from libaudio-testing.a, on this project's provider.
 * tests/ecosystem/audio_gtest does the same from GoogleTest. */
#include <vfake/test.h>

#include "../audio/testing/audio_testing.h"
#include "buzzer.h"

static void free_factory(void *factory) { vf_factory_free(factory); }

VF_TEST_EACH(the_buzzer_keeps_the_contract, audio_rules) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    mixer subject;
    VF_ASSERT_OK(buzzer_open(factory, VF_NEW(bool), &subject));
    row->check(subject);
}
